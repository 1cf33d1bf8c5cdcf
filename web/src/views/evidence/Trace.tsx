import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Refusal, api, useRead, type Shapes } from "../../api";
import { Badge, Card, Empty, Loaded, Page, Prose, When, figure, to } from "../../parts";
import { Verbatim } from "../../Verbatim";
import { Judged } from "../answers/Judged";
import { Content } from "./Content";
import { amount } from "./Timeline";

type Trace = Shapes["Trace"];
type Entry = Shapes["Line"];

/** The members of an envelope that this view reads. */
interface Envelope {
  actor?: string;
  message?: string;
  note?: string;
  why?: string;
  facts?: { request_id?: string };
}

const ENTRIES_SHOWN = 100;
const TITLES: Record<string, string> = { plan: "A plan", request: "A request", verdict: "A verdict" };
const OUTCOMES: Record<string, string> = {
  completed: "The tool gave a result.",
  failed: "The tool reported an error.",
  refused: "It never reached the tool.",
  "not-delivered": "The tool's server could not be reached, or turned it away.",
  unknown: "The outcome was never seen, so the tool may have run.",
  "input-required": "The tool asked the user, and no answer has come.",
  waiting: "It waits for a person.",
  running: "It has no outcome yet.",
};

const envelope = (entry: Entry | undefined): Envelope => (entry?.envelope ?? {}) as Envelope;
const filtered = (name: string, value: string): string => `/evidence?${new URLSearchParams({ [name]: value })}`;

export const isMissing = (error: unknown): boolean => error instanceof Refusal && error.status === 404;

export function useTrace(id: string, disclose: boolean): UseQueryResult<Trace> {
  return useRead(["trace", id, disclose], () =>
    api.GET("/api/evidence/traces/{id}", { params: { path: { id }, query: { disclose } } }),
  );
}

function Call({ call, entries }: { call: Shapes["CallRow"]; entries: Entry[] }): ReactNode {
  const last = (kind: string): Entry | undefined => entries.findLast((entry) => entry.kind === kind);
  const ruling = call.outcome === "waiting" ? last("hold") : (last("acceptance") ?? last("denial"));
  const why = envelope(ruling).message ?? ruling?.summary;
  return (
    <dl className="facts">
      <dt>Who</dt>
      <dd>
        <Link href={filtered("agent", call.agent)}>
          <Verbatim text={call.agent} />
        </Link>
      </dd>
      <dt>What</dt>
      <dd>
        <Link href={filtered("tool", call.tool)}>
          <code>
            <Verbatim text={call.tool} />
          </code>
        </Link>
        {call.server && <> on {call.server}</>}
      </dd>
      <dt>Outcome</dt>
      <dd>
        <Badge of={call.outcome} /> {OUTCOMES[call.outcome]} {envelope(last("execution")).note}
      </dd>
      {why && (
        <>
          <dt>Why</dt>
          <dd className="sentence">
            <Prose text={why} /> {call.reason && <span className="quiet">({call.reason})</span>}
          </dd>
        </>
      )}
      {call.decided_by && (
        <>
          <dt>Decided by</dt>
          <dd>{call.decided_by}</dd>
        </>
      )}
      <dt>Cost</dt>
      <dd>{amount(call.cost)}</dd>
    </dl>
  );
}

function Step({ trace, at, entry }: { trace: Trace; at: number; entry: Entry }): ReactNode {
  const causes = entry.parents.map((parent) => trace.entries.findIndex(({ hash }) => hash === parent));
  const earlierCauses = causes.filter((cause) => cause >= 0 && cause !== at - 1);
  const verdict = trace.verdicts.find(({ index }) => index === entry.index);
  return (
    <li>
      <header>
        <h3>
          <Badge of={entry.kind} /> <Prose text={entry.summary} />
        </h3>
        <small className="quiet">
          {earlierCauses.length > 0 && `Follows from step ${earlierCauses.map((cause) => cause + 1).join(", ")} · `}
          <When at={entry.time} />
        </small>
      </header>
      {verdict && (
        <>
          <p className="question">{verdict.judged.query}</p>
          <Judged {...verdict.judged} />
        </>
      )}
      {trace.contents
        .filter(({ index }) => index === entry.index)
        .map((content) => (
          <Content key={String(content.part)} entry={entry} content={content} />
        ))}
      <details>
        <summary className="quiet">Signed entry {entry.index}</summary>
        <pre>
          <Verbatim text={JSON.stringify(entry.envelope, null, 2)} />
        </pre>
      </details>
    </li>
  );
}

function Story({ trace }: { trace: Trace }): ReactNode {
  const [call, ...moreCalls] = trace.calls;
  const hasContent = trace.contents.length + trace.verdicts.length > 0;
  return (
    <>
      {trace.is_erased && (
        <p className="notice doubt">
          {hasContent ? "Some of its" : "Its"} content was erased. The signed entries stay, and their pack still
          verifies.
        </p>
      )}
      {trace.content_error && <p className="notice bad sentence">{trace.content_error}</p>}
      {call && moreCalls.length === 0 && (
        <Card title="The call">
          <Call call={call} entries={trace.entries} />
        </Card>
      )}
      <Card
        title="Step by step"
        aside={
          trace.entries.length > ENTRIES_SHOWN &&
          `The first ${ENTRIES_SHOWN} of ${figure(trace.entries.length)}. The pack has them all`
        }
      >
        <ol className="steps">
          {trace.entries.slice(0, ENTRIES_SHOWN).map((entry, at) => (
            <Step key={entry.index} trace={trace} at={at} entry={entry} />
          ))}
        </ol>
      </Card>
    </>
  );
}

function titleOf({ calls: [call, ...moreCalls], entries: [first] }: Trace): string {
  if (call && moreCalls.length === 0) return `${call.agent} calls ${call.tool}`.slice(0, 200);
  if (first?.kind === "plan") return `The plan of ${envelope(first).actor}`;
  return TITLES[first?.kind ?? ""] ?? "Trace";
}

function Downloads({ id, trace }: { id: string; trace: Trace }): ReactNode {
  const pack = `/api/evidence/packs/${encodeURIComponent(id)}`;
  const [first] = trace.entries;
  const request = first?.kind === "request" && envelope(first).facts?.request_id;
  const mayHaveContent = trace.entries.length > ENTRIES_SHOWN && !trace.is_erased;
  return (
    <>
      {request && <Link href={to("/verdicts/of", request)}>The request</Link>}
      <a className="button primary" href={pack} download="pack.json">
        Download the pack
      </a>
      {(trace.contents.length + trace.verdicts.length > 0 || mayHaveContent) && (
        <a className="button" href={`${pack}?disclose=true`} download="pack-disclosed.json">
          With its content
        </a>
      )}
    </>
  );
}

export function Trace({ id }: { id: string }): ReactNode {
  const trace = useTrace(id, true);
  return (
    <Page
      title={trace.data ? titleOf(trace.data) : "Trace"}
      lead={id}
      back={["/evidence", "Evidence"]}
      actions={trace.data && <Downloads id={id} trace={trace.data} />}
    >
      {isMissing(trace.error) ? (
        <Empty>
          {trace.error?.message.includes("archive")
            ? "This trace has moved to an archive pack."
            : "The log has no trace with this id."}
        </Empty>
      ) : (
        <Loaded query={trace}>{(trace) => <Story trace={trace} />}</Loaded>
      )}
    </Page>
  );
}
