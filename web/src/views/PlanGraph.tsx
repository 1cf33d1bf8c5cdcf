import { Fragment, useState, type ReactNode } from "react";
import { Link } from "wouter";
import type { Shapes } from "../api";
import { Graph, type Box, type Line } from "../Graph";
import { count, tone } from "../parts";

type Plan = Shapes["PlanStatus"];

/** A symbol or a file that keeps a plan from being allowed. */
interface Trouble {
  path: string;
  symbol?: string | null;
  what: string;
  tone: string;
  by?: string | null;
}

/** What is fine about a plan, in one file. */
interface FineFile {
  path: string;
  symbols: string[];
  isWritten: boolean;
}

/** The most boxes of each kind that one plan gets. Its own page lists every symbol. */
const MOST_BOXES = 8;
/** If nothing in the graph is broken, a plan with no more files than this starts unfolded. */
const FEW_FILES = 3;

export const pathOf = (reference: string): string => reference.split("#")[0] ?? reference;
const keyOf = ({ path, symbol }: Pick<Trouble, "path" | "symbol">): string => `${path}#${symbol ?? ""}`;

function troublesOf({ claims, replan, decision }: Plan): Trouble[] {
  const troubles = new Map<string, Trouble>();
  for (const { path, symbol, state } of claims.filter((claim) => claim.state !== "valid")) {
    troubles.set(keyOf({ path, symbol }), { path, symbol, what: state, tone: tone(state) });
  }
  for (const change of (replan?.changes ?? []).toReversed()) {
    const { path, symbol, code } = change;
    // Each side of a collision names the other, and they share one box.
    const by = code === "critical-overlap" ? undefined : change.by;
    const claimed = troubles.get(keyOf(change));
    troubles.set(keyOf(change), { path, symbol, what: code, tone: claimed?.tone ?? tone(decision), by });
  }
  return [...troubles.values()].toSorted((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad"));
}

function fineFilesOf({ claims, writes }: Plan, troubles: Trouble[]): FineFile[] {
  const valid = Map.groupBy(
    claims.filter((claim) => claim.state === "valid"),
    (claim) => claim.path,
  );
  const written = new Set(writes.map(pathOf).filter((path) => !troubles.some((trouble) => trouble.path === path)));
  return [...new Set([...valid.keys(), ...written])].map((path) => ({
    path,
    symbols: valid.get(path)?.map((claim) => claim.symbol) ?? [],
    isWritten: written.has(path),
  }));
}

/** A long path breaks after a slash, and is never cut: its end is what tells it from the others. */
function Path({ path }: { path: string }): ReactNode {
  return path.split(/(?<=\/)/).map((part, at) => (
    <Fragment key={at}>
      {part}
      <wbr />
    </Fragment>
  ));
}

function TroubleBox({ path, symbol, what, by }: Trouble): ReactNode {
  return (
    <>
      <small>
        {what}
        {by && by !== "unknown" && ` · ${by}`}
      </small>
      {symbol && <strong>{symbol}</strong>}
      <code>
        <Path path={path} />
      </code>
    </>
  );
}

function FineBox({ path, symbols, isWritten }: FineFile): ReactNode {
  const more = symbols.length - MOST_BOXES;
  return (
    <>
      <small>{[symbols.length > 0 && "valid", isWritten && "writes"].filter(Boolean).join(" · ")}</small>
      {symbols.length > 0 && (
        <span>
          {symbols.slice(0, MOST_BOXES).join(", ")}
          {more > 0 && ` and ${more} more`}
        </span>
      )}
      <code>
        <Path path={path} />
      </code>
    </>
  );
}

interface PlanBoxProps {
  plan: Plan;
  href?: string;
  files: number;
  isUnfolded: boolean;
  onToggle: () => void;
}

function PlanBox({ plan, href, files, isUnfolded, onToggle }: PlanBoxProps): ReactNode {
  return (
    <>
      <small>plan · {plan.decision}</small>
      <strong>{href ? <Link href={href}>{plan.actor}</Link> : plan.actor}</strong>
      {plan.description && <span className="clipped">{plan.description}</span>}
      {files > 0 && (
        <button className="link" aria-expanded={isUnfolded} onClick={onToggle}>
          {isUnfolded ? "Fold" : "Show"} what is fine ({count(files, "file")})
        </button>
      )}
    </>
  );
}

/**
 * Plans on the left. On the right is what breaks them, with one box for all the plans that it breaks. What is fine is
 * folded, and when unfolded stays beside its own plan, so that its lines cross no others.
 */
export function PlanGraph({ plans, href }: { plans: Plan[]; href?: (plan: string) => string | undefined }): ReactNode {
  const [unfolded, setUnfolded] = useState<Record<string, boolean>>({});
  const isAllFine = plans.every((plan) => plan.decision === "allow");
  const boxes = new Map<string, Box>();
  const lines: Line[] = [];
  let row = 1;

  for (const plan of plans) {
    const [id, firstRow] = [`plan ${plan.plan}`, row];
    const link = (to: string, tone: string, content: ReactNode, isDashed = false): void => {
      if (!boxes.has(to)) boxes.set(to, { id: to, side: "right", row: row++, tone, content });
      lines.push({ from: id, to, tone, isDashed });
    };
    const linkRest = (kind: string, rest: number, tone: string): void => {
      if (rest > 0) link(`${id} ${kind}`, tone, `And ${count(rest, `more ${kind}`)}`);
    };
    const troubles = troublesOf(plan);
    const files = fineFilesOf(plan, troubles);
    const isUnfolded = unfolded[plan.plan] ?? (isAllFine && files.length <= FEW_FILES);
    const onToggle = (): void => setUnfolded({ ...unfolded, [plan.plan]: !isUnfolded });
    const content = <PlanBox {...{ plan, isUnfolded, onToggle }} href={href?.(plan.plan)} files={files.length} />;
    boxes.set(id, { id, side: "left", row: firstRow, tone: tone(plan.decision), content });

    for (const trouble of troubles.slice(0, MOST_BOXES)) {
      link(`trouble ${keyOf(trouble)} ${trouble.what} ${trouble.by}`, trouble.tone, <TroubleBox {...trouble} />);
    }
    linkRest("problem", troubles.length - MOST_BOXES, "doubt");
    if (isUnfolded) {
      for (const file of files.slice(0, MOST_BOXES)) {
        const isReliedOn = file.symbols.length > 0;
        link(`${id} file ${file.path}`, isReliedOn ? "good" : "plain", <FineBox {...file} />, !isReliedOn);
      }
      linkRest("file", files.length - MOST_BOXES, "plain");
    }
    row = Math.max(row, firstRow + 1);
  }
  return <Graph label="Plans and what they rely on" boxes={[...boxes.values()]} lines={lines} />;
}
