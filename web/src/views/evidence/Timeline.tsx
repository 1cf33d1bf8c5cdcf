import type { ReactNode } from "react";
import { Link } from "wouter";
import { useFilters, type Filters as Chosen } from "../../address";
import { api, type Shapes } from "../../api";
import { dayOf, startOf } from "../../days";
import { Badge, Card, Empty, Loaded, Pager, Prose, Table, When, count, figure, to, tone } from "../../parts";
import { Verbatim } from "../../Verbatim";
import { Gaps, isWhole, useCovering } from "./coverage";
import { FILTERS, Filters } from "./Filters";

interface Period {
  since?: string;
  until?: string;
}

/** An amount keeps all its digits. */
export const amount = (decimal: string): string =>
  new Intl.NumberFormat("en", { maximumFractionDigits: 28 }).format(decimal as Intl.StringNumericLiteral);

function periodOf({ from, to }: Chosen): Period | string {
  const since = from ? startOf(from) : undefined;
  const until = to ? startOf(to, 1) : undefined;
  if ((from && !since) || (to && !until)) return "The address has a day that does not exist. Choose the days again.";
  if (since && until && until <= since) return "The last day is before the first.";
  return { since: since?.toISOString(), until: until?.toISOString() };
}

function address(path: string, query: Record<string, string | undefined>): string {
  return `${path}?${new URLSearchParams(Object.entries(query).filter((pair): pair is [string, string] => !!pair[1]))}`;
}

export function Outcomes({ counts }: { counts: Record<string, number | undefined> }): ReactNode {
  return Object.entries(counts).map(([outcome, number = 0]) => (
    <span key={outcome} className={`badge ${tone(outcome)}`}>
      {figure(number)} {outcome}
    </span>
  ));
}

function Totals({ rows, outcomes, cost, credits_paid }: Shapes["Sums"]): ReactNode {
  const calls = Object.values(outcomes.call ?? {}).reduce((sum, number) => sum + number, 0);
  const others = rows - calls;
  // One entry can pay many providers, so the sum over those that name an agent is not that agent's.
  const [{ agent, q }] = useFilters();
  const showsPay = credits_paid !== "0" && !agent && !q;
  return (
    <div className="totals" role="group" aria-label="Totals">
      {calls > 0 && (
        <p className="row">
          <strong>{count(calls, "call")}</strong> <Outcomes counts={outcomes.call ?? {}} />{" "}
          <span>at a cost of {amount(cost)}</span>
        </p>
      )}
      {others > 0 && (
        <p className="row">
          <strong>
            {figure(others)} {calls > 0 && "other "}
            {others === 1 ? "entry" : "entries"}
          </strong>{" "}
          {showsPay && <span>with {amount(credits_paid)} in credits paid to providers</span>}
        </p>
      )}
    </div>
  );
}

function Downloads({ period, page }: { period: Period; page: Shapes["TimelinePage"] }): ReactNode {
  const [{ q, agent, tool, outcome, from, to }] = useFilters();
  // A pack cannot have what has moved to an archive, or what is yet to come.
  const since = page.coverage.archived_before ?? period.since;
  const end = period.until && new Date(period.until) < new Date() ? new Date(period.until) : new Date();
  if (since && new Date(since) >= end) return null;
  const name = `${from ?? "start"}-to-${to ?? dayOf(new Date())}`;
  return (
    <>
      {page.totals.outcomes.call && !q && (
        <a href={address("/api/calls/csv", { ...period, since, agent, tool, outcome })} download={`calls-${name}.csv`}>
          These calls as CSV
        </a>
      )}
      <a
        className="button"
        href={address("/api/evidence/period", { ...period, since })}
        download={`pack-${name}.json`}
        title="Every entry of these days, whatever the other filters say, with the proof that none is left out"
      >
        {from || to ? "Download the period's pack" : "Download the log's pack"}
      </a>
    </>
  );
}

function WhatHappened({ trace_id, call, summary }: Shapes["TimelineRow"]): ReactNode {
  const details = [
    call?.reason,
    call?.decided_by && `decided by ${call.decided_by}`,
    call && call.cost !== "0" && `cost ${amount(call.cost)}`,
  ].filter(Boolean);
  return (
    <>
      <Link className="clipped" href={to("/evidence", trace_id)}>
        {call ? (
          <>
            <bdi>
              <Verbatim text={call.agent} />
            </bdi>{" "}
            calls{" "}
            <code>
              <Verbatim text={call.tool} />
            </code>
            {call.server && <> on {call.server}</>}
          </>
        ) : (
          <Prose text={summary || trace_id} />
        )}
      </Link>
      {details.length > 0 && <small className="quiet block">{details.join(" · ")}</small>}
    </>
  );
}

function Results({ period, page }: { period: Period; page: Shapes["TimelinePage"] }): ReactNode {
  const [filters, setFilters] = useFilters();
  const isFiltered = FILTERS.some((name) => filters[name]);
  let empty = <Empty>Nothing matches all of these filters.</Empty>;
  if (!isWhole(page)) empty = <Empty>Nothing matches among the newest entries so far.</Empty>;
  else if (filters.before && page.totals.rows > 0) empty = <Empty>There is nothing older.</Empty>;
  else if (!isFiltered) {
    empty = (
      <Empty command="nexus proxy -- YOUR-MCP-SERVER">The log is empty. Sign a receipt for every tool call with:</Empty>
    );
  }
  return (
    <>
      <Gaps coverage={page.coverage} />
      {page.may_miss_ids && (
        <p className="notice doubt">
          Only the newest entries were searched for this id, so older rows may be missing. A trace&apos;s whole id is
          found anywhere.
        </p>
      )}
      {(isFiltered || page.totals.rows > 0) && (
        <div className="summary-bar">
          <Totals {...page.totals} />
          <div className="row">
            <Downloads period={period} page={page} />
          </div>
        </div>
      )}
      <Table
        rows={page.rows}
        empty={empty}
        columns={[
          ["Kind or outcome", (row) => <Badge of={row.call?.outcome ?? row.kind} />, "narrow"],
          ["What happened", (row) => <WhatHappened {...row} />],
          ["Time", (row) => <When at={row.time} />, "number time"],
        ]}
      />
      <Pager at={filters.before} next={page.next?.toString()} go={(before) => setFilters({ before })} />
    </>
  );
}

/** The log, with one row for each call. */
export function Timeline(): ReactNode {
  const [filters, setFilters] = useFilters();
  const { q, agent, tool, outcome, kind } = filters;
  const periodOrFault = periodOf(filters);
  const period = typeof periodOrFault === "string" ? {} : periodOrFault;
  const query = { q, agent, tool, outcome, kind, ...period, before: Number(filters.before) || undefined };
  const page = useCovering(["timeline", query], () => api.GET("/api/evidence/timeline", { params: { query } }));
  const clear = (): void => setFilters(Object.fromEntries([...FILTERS, "before"].map((name) => [name, undefined])));
  return (
    <Card
      title="The log"
      aside={
        FILTERS.some((name) => filters[name]) && (
          <button className="link" onClick={clear}>
            Clear the filters
          </button>
        )
      }
    >
      <Filters choices={page.data?.choices} />
      {typeof periodOrFault === "string" ? (
        <p role="alert" className="notice bad">
          {periodOrFault}
        </p>
      ) : (
        <div className="stack" aria-busy={page.isPlaceholderData}>
          <Loaded query={page}>{(page) => <Results period={period} page={page} />}</Loaded>
        </div>
      )}
    </Card>
  );
}
