import { useContext, useState, type ReactNode } from "react";
import { Link } from "wouter";
import { useFilters } from "../address";
import { SessionContext, api, byId, usePlans, useRead, type Shapes } from "../api";
import { Badge, Card, Empty, Loaded, Page, Pager, Prose, Stat, Table, Trend, When, count, to } from "../parts";
import { PlanRuling } from "./Escalation";
import { isMissing, useTrace } from "./evidence/Trace";
import { Packet } from "./Packet";
import { PlanGraph, pathOf } from "./PlanGraph";

type Plan = Shapes["PlanStatus"];
const GRAVITY = ["allow", "warn", "block", "escalate"];
const DEMOS = { hotfix: "Hotfix", rename: "Rename", route: "Route change", race: "Two actors racing" };
const DRAWN = 6;
const gravestFirst = (a: Plan, b: Plan): number => GRAVITY.indexOf(b.decision) - GRAVITY.indexOf(a.decision);
const href = (plan: string): string => to("/plans", plan);

function Replan({ plan }: { plan: Plan }): ReactNode {
  return (
    plan.replan && (
      <Card
        title={
          <>
            <Badge of={plan.decision} /> Replan packet for {plan.actor}
          </>
        }
      >
        <Packet replan={plan.replan} />
        <p>
          <strong>Next:</strong> <Prose text={plan.replan.instruction} />
        </p>
      </Card>
    )
  );
}

/** A session is only logged once the guard has had something to say, and a linked clone keeps a log of its own. */
function EvidenceLink({ plan }: { plan: string }): ReactNode {
  const trace = useTrace(plan, false);
  if (isMissing(trace.error)) return "This log has no entry about it.";
  return trace.data && <Link href={to("/evidence", plan)}>See its evidence</Link>;
}

/** The other plans that write what this one relies on, or rely on a file that it uses or writes. */
function neighboursOf(plan: Plan, all: Plan[]): Plan[] {
  const reads = (own: Plan): string[] => own.claims.map((claim) => claim.path);
  const files = new Set([...reads(plan), ...plan.writes.map(pathOf)]);
  const isNear = (other: Plan): boolean =>
    [...reads(other), ...other.writes.map(pathOf)].some((path) => files.has(path));
  return all.filter((other) => other !== plan && isNear(other)).toSorted(gravestFirst);
}

function Obstacles({ plan, all }: { plan: Plan; all: Plan[] }): ReactNode {
  const [showsNeighbours, setShowsNeighbours] = useState(false);
  const neighbours = neighboursOf(plan, all);
  return (
    <Card
      title={plan.decision === "allow" ? "Nothing stands in its way" : "What is in its way"}
      aside={<EvidenceLink plan={plan.plan} />}
    >
      <PlanGraph
        plans={[plan, ...neighbours.slice(0, showsNeighbours ? DRAWN - 1 : 0)]}
        href={(other) => (other === plan.plan ? undefined : href(other))}
      />
      {neighbours.length > 0 && (
        <p>
          <button className="link" aria-expanded={showsNeighbours} onClick={() => setShowsNeighbours(!showsNeighbours)}>
            {showsNeighbours ? "Fold" : "Show"} {count(neighbours.length, "other plan")} in the same files
          </button>
          {showsNeighbours && neighbours.length >= DRAWN && (
            <span className="quiet"> The {DRAWN - 1} gravest are drawn.</span>
          )}
        </p>
      )}
    </Card>
  );
}

function Claims({ plan }: { plan: Plan }): ReactNode {
  return (
    <Card
      title="What it relies on"
      aside={
        <>
          Declared <When at={plan.declared} />
        </>
      }
    >
      <Table
        rows={plan.claims}
        empty={<Empty>It has pinned no symbol, so only its writes are checked.</Empty>}
        columns={[
          ["Symbol", (claim) => <code>{claim.symbol}</code>],
          ["File", (claim) => claim.path],
          ["Weight", (claim) => claim.weight, "wide"],
          ["State", (claim) => <Badge of={claim.state} />],
        ]}
      />
    </Card>
  );
}

/** The plans that are in trouble or, if there are none or it is asked for, all of them. `plans` has the gravest first. */
function Overview({ plans }: { plans: Plan[] }): ReactNode {
  const [filters, setFilters] = useFilters();
  const troubled = plans.filter((plan) => plan.decision !== "allow");
  const shown = troubled.length === 0 || filters.fine ? plans : troubled;
  const skipped = Number(filters.skip);
  const start = skipped > 0 && skipped < shown.length ? skipped : 0;
  const end = Math.min(start + DRAWN, shown.length);
  const fine = plans.length - troubled.length;
  return (
    <Card
      title={troubled.length > 0 ? "What is in whose way" : "Who relies on what"}
      aside={shown.length > DRAWN && `${start + 1} to ${end} of ${shown.length}, the gravest first`}
    >
      <PlanGraph plans={shown.slice(start, end)} href={href} />
      <div className="summary-bar">
        <span>
          {troubled.length > 0 && fine > 0 && (
            <button
              className="link"
              aria-expanded={Boolean(filters.fine)}
              onClick={() =>
                setFilters(
                  filters.fine
                    ? { fine: undefined, skip: undefined }
                    : { fine: "1", skip: troubled.length < DRAWN ? undefined : String(troubled.length) },
                )
              }
            >
              {filters.fine ? "Fold" : "Show"} {count(fine, "plan")} that {fine === 1 ? "is" : "are"} fine
            </button>
          )}
        </span>
        <Pager
          at={start || undefined}
          next={end < shown.length ? end : null}
          go={(skip) => setFilters({ skip: skip?.toString() })}
        />
      </div>
    </Card>
  );
}

function All({ status, history }: Shapes["Plans"]): ReactNode {
  const hasRepository = useContext(SessionContext)?.has_repository;
  const plans = status.plans.toSorted(gravestFirst);
  if (plans.length === 0) {
    return hasRepository ? (
      <Empty command="nexus init">No plan is in flight. Put the guard into this repository&apos;s agents with:</Empty>
    ) : (
      <Empty command={`nexus login ${location.origin}`}>No plan is in flight. Link a clone to this project with:</Empty>
    );
  }
  return (
    <>
      <div className="stats">
        <Stat label="Plans in flight">{plans.length}</Stat>
        <Stat label="Stopped">{plans.filter((plan) => GRAVITY.indexOf(plan.decision) > 1).length}</Stat>
        <Stat label="AGI: drift of the plans">
          {status.agi.toFixed(2)}
          <Trend label="AGI" values={history.map(({ agi }) => agi)} />
        </Stat>
        <Stat label="ADI: share of files drifted">
          {status.adi.toFixed(2)}
          <Trend label="ADI" values={history.map(({ adi }) => adi)} />
        </Stat>
      </div>
      <Overview plans={plans} />
      <Card title="Plans">
        <Table
          rows={plans}
          columns={[
            ["Decision", (plan) => <Badge of={plan.decision} />, "narrow"],
            ["Actor", (plan) => <Link href={href(plan.plan)}>{plan.actor}</Link>],
            ["About", (plan) => plan.description || plan.writes.slice(0, 3).join(", "), "wide"],
            [
              "Valid",
              (plan) => `${plan.claims.filter((claim) => claim.state === "valid").length} of ${plan.claims.length}`,
              "number",
            ],
            ["AGI", (plan) => plan.agi.toFixed(2), "number wide"],
          ]}
        />
      </Card>
    </>
  );
}

export function Plans({ id }: { id?: string }): ReactNode {
  const plans = usePlans();
  const plan = plans.data?.status.plans.find((plan) => plan.plan === id);
  if (id) {
    return (
      <Page
        title={plan ? plan.description || `The plan of ${plan.actor}` : "Plan"}
        lead={
          plan && (
            <>
              <Badge of={plan.decision} /> {plan.actor} · {id}
            </>
          )
        }
        back={["/plans", "Plans"]}
      >
        <Loaded query={plans}>
          {({ status }) =>
            plan ? (
              <>
                <Obstacles plan={plan} all={status.plans} />
                <Replan plan={plan} />
              </>
            ) : (
              <Empty>
                This plan is not in flight. <EvidenceLink plan={id} />
              </Empty>
            )
          }
        </Loaded>
        {/* It outlives the plan, to say who ended it. */}
        <PlanRuling id={id} />
        {plan && <Claims plan={plan} />}
      </Page>
    );
  }
  return (
    <Page title="Plans" lead="What each agent relies on, against the code as it is now.">
      <Loaded query={plans}>{(data) => <All {...data} />}</Loaded>
      <Card title="Demo scenarios" aside="Played in a scratch repository">
        <div className="row">
          {Object.entries(DEMOS).map(([name, title]) => (
            <Link key={name} className="button" href={`/plans/demo/${name}`}>
              {title}
            </Link>
          ))}
        </div>
      </Card>
    </Page>
  );
}

export function Demo({ id }: { id: string }): ReactNode {
  const [at, setAt] = useState(0);
  const frames = useRead(["demo", id], () => api.GET("/api/guard/demos/{id}", byId(id)), Infinity);
  return (
    <Page title={DEMOS[id as keyof typeof DEMOS] ?? "Demo"} back={["/plans", "Plans"]}>
      <p className="notice doubt">
        This is a demo. The real guard plays it in a scratch repository, and yours is not touched.
      </p>
      <Loaded query={frames}>
        {(frames) => (
          <>
            <Card
              title={
                <span aria-live="polite">
                  <Prose text={frames[at]?.caption ?? ""} />
                </span>
              }
              aside={
                <>
                  Step {at + 1} of {frames.length}
                  <button disabled={at === 0} onClick={() => setAt(at - 1)}>
                    Back
                  </button>
                  <button className="primary" disabled={at + 1 === frames.length} onClick={() => setAt(at + 1)}>
                    Next
                  </button>
                </>
              }
            >
              <PlanGraph plans={frames[at]?.status.plans ?? []} />
            </Card>
            {frames[at]?.status.plans.map((plan) => (
              <Replan key={plan.plan} plan={plan} />
            ))}
          </>
        )}
      </Loaded>
    </Page>
  );
}
