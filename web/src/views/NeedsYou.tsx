import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useContext, useMemo, useState, type ReactNode } from "react";
import { Link } from "wouter";
import { SessionContext, api, result, useIsOperator, usePlans, type Shapes } from "../api";
import { useKept, type Kept } from "../kept";
import { Empty, Loaded, Page, count, figure } from "../parts";
import { Steady } from "../Steady";
import { Approval } from "./Approval";
import { Escalation } from "./Escalation";
import { FalseReport } from "./FalseReport";
import { FirstVisit } from "./FirstVisit";
import { Review } from "./Review";

/** How many reviews, and how many false reports, are shown at first. The server gives at most `MOST`. */
const BATCH = 10;
const MOST = 1000;

type Item = { key: string } & (
  | { kind: "call"; call: Shapes["WaitingCall"] }
  | { kind: "plan"; plan: Shapes["PlanStatus"] }
  | { kind: "report"; report: Shapes["FalseReport"] }
  | { kind: "review"; review: Shapes["Review"] }
);
type Kind = Item["kind"];

const TITLES: Record<Kind, string> = {
  call: "Calls to approve",
  plan: "Escalated plans",
  report: "False reports",
  review: "Reviews",
};

/** How many of each kind wait, whether or not they are on the page. */
export function useWaiting(session: Shapes["Session"] | undefined): Record<Kind, number> {
  const plans = usePlans().data?.status.plans;
  return {
    call: session?.waiting_calls ?? 0,
    plan: plans?.filter((plan) => plan.decision === "escalate").length ?? 0,
    report: session?.false_reports ?? 0,
    review: session?.pending_reviews ?? 0,
  };
}

function Card({ item, isWaiting }: Kept<Item>): ReactNode {
  switch (item.kind) {
    case "call":
      return <Approval call={item.call} isWaiting={isWaiting} />;
    case "plan":
      return <Escalation plan={item.plan} isWaiting={isWaiting} />;
    case "report":
      return <FalseReport report={item.report} isWaiting={isWaiting} />;
    case "review":
      return <Review review={item.review} />;
  }
}

function Tally({ waiting }: { waiting: Record<Kind, number> }): ReactNode {
  const jumpTo = (kind: Kind): void => document.querySelector<HTMLElement>(`[data-waiting=${kind}]`)?.focus();
  return (
    <div className="tally">
      {(Object.keys(TITLES) as Kind[]).map((kind) => (
        <button key={kind} disabled={waiting[kind] === 0} onClick={() => jumpTo(kind)}>
          {TITLES[kind]} <strong>{figure(waiting[kind])}</strong>
        </button>
      ))}
    </div>
  );
}

function Queue({ items, showMore }: { items: Item[]; showMore?: () => void }): ReactNode {
  const [kept, clear] = useKept(items);
  const waiting = useWaiting(useContext(SessionContext));
  const isOperator = useIsOperator();
  const shown = items.filter(({ kind }) => kind === "review" || kind === "report").length;
  const more = waiting.review + waiting.report - shown;
  const hiddenCalls = isOperator ? 0 : waiting.call;
  return (
    <>
      {kept.length > 0 && <Tally waiting={waiting} />}
      {kept.map((one) => (
        <Steady
          key={one.item.key}
          className="queued"
          tabIndex={-1}
          data-waiting={one.isWaiting ? one.item.kind : undefined}
        >
          <Card {...one} />
        </Steady>
      ))}
      {hiddenCalls > 0 && (
        <p className="notice plain">
          Waiting for an operator, who alone sees the arguments: {count(hiddenCalls, "tool call")}.
        </p>
      )}
      {items.length === 0 && hiddenCalls === 0 && (
        <Empty>
          Nothing needs you. Calls that wait for approval, escalated plans, false reports of success and reviews appear
          here.
        </Empty>
      )}
      <div className="row end">
        {more > 0 && showMore && <button onClick={showMore}>Show more: {figure(more)} waiting</button>}
        {kept.some(({ isWaiting }) => !isWaiting) && <button onClick={clear}>Clear what is decided</button>}
      </div>
    </>
  );
}

export function NeedsYou(): ReactNode {
  const [limit, setLimit] = useState(BATCH);
  const isOperator = useIsOperator();
  const plans = usePlans();
  // The lists are oldest first, so a new item never pushes out one that waits.
  const lists = useQuery({
    queryKey: ["waiting", limit],
    queryFn: async () => {
      const page = { params: { query: { limit } } };
      const [calls, reports, reviews] = await Promise.all([
        isOperator ? result(api.GET("/api/approvals")) : { approvals: [] },
        result(api.GET("/api/false-reports", page)),
        result(api.GET("/api/defense/waiting", page)),
      ]);
      return { calls: calls.approvals, reports: reports.false_reports, reviews: reviews.reviews };
    },
    placeholderData: keepPreviousData,
    refetchInterval: 5000,
  });
  const [others, inFlight] = [lists.data, plans.data?.status.plans];
  const items = useMemo(
    (): Item[] => [
      ...(others?.calls ?? []).map((call) => ({ key: `call ${call.id}`, kind: "call" as const, call })),
      ...(inFlight ?? [])
        .filter((plan) => plan.decision === "escalate")
        .map((plan) => ({ key: `plan ${plan.plan}`, kind: "plan" as const, plan })),
      ...(others?.reports ?? []).map((report) => ({ key: `report ${report.id}`, kind: "report" as const, report })),
      ...(others?.reviews ?? []).map((review) => ({
        key: `review ${review.review_id}`,
        kind: "review" as const,
        review,
      })),
    ],
    [others, inFlight],
  );
  const showMore = limit < MOST ? () => setLimit(limit + BATCH) : undefined;
  const queue = <Queue items={items} showMore={showMore} />;
  return (
    <Page
      title="Needs you"
      lead="What Nexus will not decide without a person."
      actions={
        <Link className="button" href="/reviews?state=decided">
          Decided reviews
        </Link>
      }
    >
      <FirstVisit />
      {/* Only both lists together can show that nothing waits. */}
      <Loaded query={plans}>{() => null}</Loaded>
      <Loaded query={lists}>{() => !plans.isPending && (inFlight || items.length > 0) && queue}</Loaded>
    </Page>
  );
}
