import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useFilters } from "../address";
import { api, useRead, type Shapes } from "../api";
import { Card, Empty, Loaded, Pager, Table, When, figure } from "../parts";
import { About } from "./Wallet";

type Mark = Shapes["Mark"];

const READ = 200;
const ROWS = 15;

const REASONS: Record<Mark["reason"], string> = {
  success: "It answered, and nobody checked",
  verified_success: "Its answer was borne out",
  failure: "The call failed",
  declined: "It refused, or sent an error or nothing",
  unproven: "Its answer proved nothing either way",
  doubted: "Other answers stood, and its own did not",
  wrong: "A source or a quorum contradicted it",
  revoked: "What an answer had earned was taken back",
  slash: "It was slashed",
  reinstated: "The operator reinstated it",
};

/** Newest first. */
export const useMarks = (id: string, before?: string): UseQueryResult<Mark[]> =>
  useRead(["marks", id, before], () =>
    api.GET("/api/trust/ledger/{id}", { params: { path: { id }, query: { limit: READ, before } } }),
  );

/** Marks in a row that have one reason, and changed nothing. */
interface Run {
  newest: Mark;
  oldest: Mark;
  length: number;
}

function runsOf(marks: Mark[]): Run[] {
  const runs: Run[] = [];
  for (const mark of marks) {
    const last = runs.at(-1);
    if (last?.newest.reason === mark.reason && last.newest.delta === 0 && mark.delta === 0) {
      last.oldest = mark;
      last.length += 1;
    } else {
      runs.push({ newest: mark, oldest: mark, length: 1 });
    }
  }
  return runs;
}

function Reason({ newest, length }: Run): ReactNode {
  return (
    <>
      <About request={newest.request_id}>{REASONS[newest.reason]}</About>
      {length > 1 && <span className="quiet"> ({figure(length)} times)</span>}
    </>
  );
}

function Change({ delta }: Mark): ReactNode {
  if (delta === 0) return <span className="quiet">none</span>;
  return (
    <span
      className={`badge ${delta > 0 ? "good" : "bad"}`}
    >{`${delta > 0 ? "+" : "−"}${Math.abs(delta).toFixed(2)}`}</span>
  );
}

function Rows({ marks }: { marks: Mark[] }): ReactNode {
  const [{ marks: before }, setFilters] = useFilters();
  const runs = runsOf(marks);
  const shown = runs.slice(0, ROWS);
  const hasMore = runs.length > ROWS || marks.length === READ;
  return (
    <>
      <Table
        rows={shown}
        empty={<Empty>{before ? "There is nothing earlier." : "It has not been asked yet."}</Empty>}
        columns={[
          ["Reason", (run) => <Reason {...run} />],
          ["Time", ({ newest }) => <When at={newest.created_at} />, "time"],
          ["Change", ({ newest }) => <Change {...newest} />, "number"],
          ["Trust", ({ newest }) => newest.trust_after.toFixed(2), "number"],
        ]}
      />
      <Pager at={before} next={hasMore ? shown.at(-1)?.oldest.entry_id : null} go={(marks) => setFilters({ marks })} />
    </>
  );
}

export function TrustLedger({ id }: { id: string }): ReactNode {
  const [filters] = useFilters();
  return (
    <Card title="Trust ledger" aside="It starts at 0.50">
      <Loaded query={useMarks(id, filters.marks)}>{(marks) => <Rows marks={marks} />}</Loaded>
    </Card>
  );
}
