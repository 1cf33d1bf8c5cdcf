import { useContext, useState, type ReactNode } from "react";
import { Link } from "wouter";
import { SessionContext, api, byId, usePlans, useRead, type Shapes } from "../api";
import { Badge, Card, Empty, Loaded, Page, Pager, Stat, Table, Trend, When, to } from "../parts";
import { Packet, PlanRuling } from "./Packet";
import { PlanGraph } from "./PlanGraph";

type Plan = Shapes["PlanStatus"];
const GRAVITY = ["allow", "warn", "block", "escalate"];
const DEMOS = { hotfix: "Hotfix", rename: "Rename", route: "Route change", race: "Two actors racing" };
const DRAWN = 5;
const href = (plan: string): string => to("/plans", plan);

function Replan({ plan, children }: { plan: Plan; children?: ReactNode }): ReactNode {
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
          <strong>Next:</strong> {plan.replan.instruction}
        </p>
        {children}
      </Card>
    )
  );
}

function One({ plan, all }: { plan: Plan; all: Plan[] }): ReactNode {
  const touches = (writer: Plan, reader: Plan): boolean =>
    writer.writes.some((write) => reader.claims.some(({ path }) => write.split("#")[0] === path));
  const near = all.filter((other) => other !== plan && (touches(other, plan) || touches(plan, other)));
  return (
    <>
      <Replan plan={plan}>{plan.decision === "escalate" && <PlanRuling plan={plan.plan} />}</Replan>
      <Card
        title="This plan and its neighbours"
        aside={plan.worktree && <Link href={to("/evidence", plan.plan)}>Its evidence</Link>}
      >
        <PlanGraph plans={[plan, ...near.slice(0, DRAWN - 1)]} most={8} href={href} />
      </Card>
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
    </>
  );
}

function All({ status, history }: Shapes["Plans"]): ReactNode {
  const [skipped, setSkipped] = useState<number>();
  const hasRepository = useContext(SessionContext)?.has_repository;
  const plans = status.plans.toSorted((a, b) => GRAVITY.indexOf(b.decision) - GRAVITY.indexOf(a.decision));
  const start = skipped !== undefined && skipped < plans.length ? skipped : 0;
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
      <Card
        title="Who relies on what"
        aside={
          plans.length > DRAWN
            ? `Plans ${start + 1} to ${Math.min(start + DRAWN, plans.length)}, the gravest first`
            : "Dashed arrows are writes"
        }
      >
        <PlanGraph plans={plans.slice(start, start + DRAWN)} most={3} href={href} />
        <Pager at={skipped} next={start + DRAWN < plans.length ? start + DRAWN : null} go={setSkipped} />
      </Card>
      <Card title="Plans">
        <Table
          rows={plans}
          columns={[
            ["Decision", (plan) => <Badge of={plan.decision} />],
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
              <One plan={plan} all={status.plans} />
            ) : (
              <Empty>
                This plan is not in flight. <Link href={to("/evidence", id)}>See its evidence</Link>.
              </Empty>
            )
          }
        </Loaded>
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
              title={<span aria-live="polite">{frames[at]?.caption}</span>}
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
              <PlanGraph plans={frames[at]?.status.plans ?? []} most={8} />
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
