import { useEffect, useState, type ReactNode } from "react";
import { useFilters } from "../address";
import { api, type Shapes } from "../api";
import { BarChart, type Series, type Span } from "../BarChart";
import { dayOf, startOf } from "../days";
import { Loaded, Page } from "../parts";
import { Gaps, useCovering } from "./evidence/coverage";

type Sums = Shapes["Sums"];

const RANGES = { "24h": "24 hours", "14d": "14 days", "90d": "90 days" };
type Range = keyof typeof RANGES;
const HOUR = 3_600_000;

/** The first moment of each hour or day of the range, and the first after it. */
function timesOf(range: Range, now: Date): Date[] {
  const length = parseInt(range);
  const offsets = Array.from({ length: length + 1 }, (_, at) => at + 1 - length);
  if (range !== "24h") return offsets.flatMap((days) => startOf(dayOf(now), days) ?? []);
  const thisHour = now.getTime() - ((now.getMinutes() * 60 + now.getSeconds()) * 1000 + now.getMilliseconds());
  return offsets.map((hours) => new Date(thisHour + hours * HOUR));
}

/** The time, as of the last minute, so that a page that is left open moves on. */
function useNow(): Date {
  const [now, setNow] = useState(() => new Date());
  useEffect(() => {
    const timer = setInterval(() => setNow(new Date()), 60_000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

function Charts({ range, times, sums }: { range: Range; times: Date[]; sums: Sums[] }): ReactNode {
  const spans = (filters: Record<string, string>): Span[] =>
    times.slice(0, -1).map((start) => ({
      label:
        range === "24h"
          ? start.toLocaleTimeString(undefined, { timeStyle: "short", hourCycle: "h23" })
          : start.toLocaleDateString(undefined, { month: "short", day: "numeric" }),
      href: `/evidence?${new URLSearchParams({ ...filters, from: dayOf(start), to: dayOf(start) })}`,
    }));
  const series = (name: string, tone: string, value: (sums: Sums) => number): Series => ({
    name,
    tone,
    values: sums.map(value),
  });
  const counted = (kind: string, outcome: string, tone: string): Series =>
    series(outcome, tone, ({ outcomes }) => outcomes[kind]?.[outcome] ?? 0);
  const otherCalls = ({ outcomes }: Sums): number =>
    Object.entries(outcomes.call ?? {})
      .filter(([outcome]) => !["completed", "failed", "refused"].includes(outcome))
      .reduce((sum, [, number]) => sum + number, 0);
  return (
    <div className="halves">
      <BarChart
        title="Verdicts"
        spans={spans({ kind: "verdict" })}
        series={[
          counted("verdict", "pass", "good"),
          counted("verdict", "inconclusive", "plain"),
          counted("verdict", "suspicious", "doubt"),
          counted("verdict", "fail", "bad"),
        ]}
        empty="No verdict was logged in this time."
      />
      <BarChart
        title="Blocks"
        spans={spans({ kind: "plan" })}
        series={[counted("plan", "blocked", "doubt"), counted("plan", "escalated", "bad")]}
        empty="No agent ran into a block in this time."
      />
      <BarChart
        title="Tool calls"
        spans={spans({ kind: "call" })}
        series={[
          counted("call", "completed", "good"),
          series("other", "plain", otherCalls),
          counted("call", "failed", "doubt"),
          counted("call", "refused", "bad"),
        ]}
        empty="No call went through a proxy in this time."
      />
      <BarChart
        title="Refusals"
        spans={spans({ outcome: "refused" })}
        series={[counted("call", "refused", "bad")]}
        empty="No call was refused in this time."
      />
      <BarChart
        title="Spend on tools"
        spans={spans({ kind: "call" })}
        series={[series("spent", "accent", ({ cost }) => Number(cost))]}
        empty="No call had a price in this time."
      />
      <BarChart
        title="Spend on providers"
        spans={spans({ kind: "settlement" })}
        series={[series("credits paid", "accent", ({ credits_paid }) => Number(credits_paid))]}
        empty="No provider was paid in this time."
      />
    </div>
  );
}

export function Trends(): ReactNode {
  const [filters, setFilters] = useFilters();
  const range = Object.hasOwn(RANGES, filters.range ?? "") ? (filters.range as Range) : "14d";
  const times = timesOf(range, useNow());
  const query = { times: times.map((time) => time.toISOString()).join(",") };
  const trends = useCovering(["trends", query], () => api.GET("/api/evidence/trends", { params: { query } }));
  return (
    <Page
      title="Trends"
      lead="Counted from the signed log, in your time zone. A bar leads to its day's entries."
      actions={
        <div className="switch" role="group" aria-label="Period">
          {Object.entries(RANGES).map(([name, title]) => (
            <button key={name} aria-pressed={name === range} onClick={() => setFilters({ range: name })}>
              {title}
            </button>
          ))}
        </div>
      }
    >
      <Loaded query={trends}>
        {({ spans, coverage }) =>
          !trends.isPlaceholderData && (
            <>
              <Gaps coverage={coverage} />
              <Charts range={range} times={times} sums={spans} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
