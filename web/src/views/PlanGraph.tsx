import type { ReactNode } from "react";
import type { Shapes } from "../api";
import { Graph, type Arrow, type Box } from "../Graph";
import { tone } from "../parts";

const TONES = ["plain", "good", "doubt", "bad"];
const STATES = ["valid", "unknown", "invalidated"];

interface Props {
  plans: Shapes["PlanStatus"][];
  /** How many claims and writes of each plan are drawn, the gravest first. */
  most: number;
  href?: (plan: string) => string;
}

/** Actors, their plans, the symbols that those rely on, and the files. Dashed arrows are writes. */
export function PlanGraph({ plans, most, href }: Props): ReactNode {
  const boxes = new Map<string, Box>();
  const arrows = new Map<string, Arrow>();
  const add = (
    column: number,
    name: string,
    box: Omit<Box, "id" | "column">,
    from?: string,
    isDashed = false,
  ): string => {
    const id = JSON.stringify([column, name]).replace(/[^\w]/g, (other) => `-${other.charCodeAt(0)}-`);
    if (TONES.indexOf(box.tone) > TONES.indexOf(boxes.get(id)?.tone ?? "")) boxes.set(id, { id, column, ...box });
    if (from) arrows.set(from + id, { from, to: id, tone: isDashed ? "plain" : box.tone, isDashed });
    return id;
  };
  for (const { plan, actor, description, decision, claims, writes } of plans) {
    const own = add(
      1,
      plan,
      { kind: `plan · ${decision}`, label: description || plan, tone: tone(decision), href: href?.(plan) },
      add(0, actor, { kind: "actor", label: actor, tone: "plain" }),
    );
    for (const { path, symbol, state } of claims
      .toSorted((a, b) => STATES.indexOf(b.state) - STATES.indexOf(a.state))
      .slice(0, most)) {
      const used = add(2, `${path}#${symbol}`, { kind: `symbol · ${state}`, label: symbol, tone: tone(state) }, own);
      add(3, path, { kind: "file", label: path, tone: tone(state) }, used);
    }
    for (const write of writes.slice(0, most)) {
      const path = write.split("#")[0] ?? write;
      add(3, path, { kind: "file", label: path, tone: "plain" }, own, true);
    }
    if (claims.length > most)
      add(2, plan, { kind: "symbols", label: `${claims.length - most} more`, tone: "plain", href: href?.(plan) }, own);
  }
  return <Graph label="Plans and what they rely on" boxes={[...boxes.values()]} arrows={[...arrows.values()]} />;
}
