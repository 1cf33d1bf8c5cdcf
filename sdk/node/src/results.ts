/** What the verifier says of a case. The members are those of `nexus verify --json`. */

export type Verdict = "pass" | "suspicious" | "fail" | "inconclusive";
export type Standing = "supported" | "contradicted" | "evasive" | "undecided";
export type FailOn = Exclude<Verdict, "pass">;

/** Words of an agent's answer, or of the source at an index. `span` counts UTF-8 bytes. */
export interface Quote {
  text: string;
  span: [number, number];
  agent?: string;
  source?: number;
  file?: string;
  page?: number;
}

export interface Statement {
  span: [number, number];
  standing: Standing;
  risk: number;
  rule: string;
  /** The words that are most in doubt. */
  words?: Quote;
  /** What the statement was held against. */
  passage?: Quote;
}

export interface AgentResult {
  agent: string;
  standing: Standing;
  statements: Statement[];
}

export interface Finding {
  code: string;
  rule: string;
  severity: "error" | "warning";
  agents: string[];
  message: string;
  next: string;
  evidence: Quote[];
}

export interface Report {
  id: unknown;
  verdict: Verdict;
  score: number;
  basis: "sources" | "agreement";
  best: string | null;
  agents: AgentResult[];
  findings: Finding[];
  /** If the case had no sources: its members that hold text and were not read. */
  unread?: string[];
}

export interface Result extends Report {
  passed: boolean;
  /** The verdict and its findings, in one line. */
  reason: string;
}

export function resultOf(report: Report): Result {
  const messages = report.findings.map((finding) => finding.message).join("; ");
  const reason = messages ? `${report.verdict}: ${messages}` : report.verdict;
  return { ...report, passed: report.verdict === "pass", reason };
}

const WORST_FIRST: Verdict[] = ["fail", "suspicious", "inconclusive", "pass"];

/** Whether the verdict is `failOn` or a worse one. */
export function fails(report: Report, failOn: FailOn): boolean {
  const limit = WORST_FIRST.slice(0, -1).indexOf(failOn);
  if (limit < 0) throw new TypeError(`failOn is ${failOn}: use fail, suspicious or inconclusive`);
  return WORST_FIRST.indexOf(report.verdict) <= limit;
}
