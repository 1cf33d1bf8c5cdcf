import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { ActionButton, Outcome, useAction, useHasSettled } from "../actions";
import { api, byId, useIsOperator, usePlans, useRead, type Shapes } from "../api";
import { Badge, Card, Loaded, Problem, Prose, When, to } from "../parts";
import { Person, useToneOf } from "../Person";
import { Verbatim } from "../Verbatim";
import { Packet } from "./Packet";

type Plan = Shapes["PlanStatus"];

const ENDINGS: Record<string, string> = {
  resolved: "The plan was allowed to go on",
  cancelled: "The plan was ended",
  completed: "Its actor completed the plan",
};

function DiffLine({ line }: { line: string }): ReactNode {
  const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : line.startsWith("@") ? "small" : "span";
  return (
    <Line>
      <Verbatim text={line} />
    </Line>
  );
}

function Write({
  write: { path, diff, is_cut },
  isShared,
}: {
  write: Shapes["ProposedWrite"];
  isShared: boolean;
}): ReactNode {
  const whyNoText = isShared
    ? "A linked clone shares no code. `nexus status --json` shows the write there."
    : "Its text is not known: a command writes it, or git ignores the file and so the guard keeps no copy.";
  return (
    <div className="proposed">
      <h3>
        It wants to write{" "}
        <code>
          <Verbatim text={path} />
        </code>
      </h3>
      {diff ? (
        <pre className="exact" tabIndex={0}>
          {diff.split("\n").map((line, at) => (
            <DiffLine key={at} line={line} />
          ))}
        </pre>
      ) : (
        <p className="quiet">
          <Prose text={diff === "" ? "The write changes no line." : whyNoText} />
        </p>
      )}
      {is_cut && <p className="notice doubt">The write is longer than what is shown here.</p>}
    </div>
  );
}

function Ending({ ending }: { ending: Shapes["PlanEnding"] | undefined }): ReactNode {
  const tone = useToneOf(ending?.by);
  if (!ending) return <Outcome tone="plain">This needs no ruling any more: its cause, or the plan, is gone.</Outcome>;
  return (
    <Outcome tone={tone}>
      {ENDINGS[ending.step]}
      {ending.by && (
        <>
          {" "}
          by <Person name={ending.by} />
        </>
      )}{" "}
      at <When at={ending.at} />.
    </Outcome>
  );
}

function HowItEnded({ id, since }: { id: string; since: string }): ReactNode {
  const endings = useRead(["endings", id, since], () =>
    api.GET("/api/guard/plans/{id}/endings", { params: { path: { id }, query: { since } } }),
  );
  return <Loaded query={endings}>{({ endings }) => <Ending ending={endings[0]} />}</Loaded>;
}

/** An escalation as it was last on screen, and since when that one has been. */
interface Seen {
  plan: Plan;
  since: string;
  replacesAnother: boolean;
}

function Ruling({ seen: { plan, since, replacesAnother }, isWaiting }: { seen: Seen; isWaiting: boolean }): ReactNode {
  const rule = useAction((body: { cancel: boolean; shown: Plan["escalation"] }) =>
    api.POST("/api/guard/plans/{id}/resolve", { ...byId(plan.plan), body }),
  );
  const isReady = useHasSettled(plan.escalation) && !rule.isPending;
  const isOperator = useIsOperator();
  const isShared = !plan.worktree;
  const isProtected = plan.replan?.changes.some(({ code }) => code === "protected-path");
  return (
    <div className="stack">
      {plan.proposed?.map((write, at) => (
        <Write key={at} write={write} isShared={isShared} />
      ))}
      {!isWaiting && <HowItEnded id={plan.plan} since={since} />}
      {!isWaiting && isShared && (
        <p className="quiet">A linked clone takes a ruling in when it next calls the server.</p>
      )}
      {isWaiting && !isOperator && <p className="quiet">An operator decides this.</p>}
      {isWaiting && isOperator && (
        <div className="row ruling">
          <ActionButton
            className="primary"
            disabled={!isReady}
            onClick={() => rule.run({ cancel: false, shown: plan.escalation })}
          >
            Let it go on
          </ActionButton>
          <ActionButton disabled={!isReady} onClick={() => rule.run({ cancel: true, shown: plan.escalation })}>
            End the plan
          </ActionButton>
          {isProtected && (
            <small className="quiet">Going on also allows this plan&apos;s later writes to these files.</small>
          )}
        </div>
      )}
      {isWaiting && replacesAnother && (
        <Outcome tone="doubt">This has changed since you opened the page. Read it again before you rule.</Outcome>
      )}
      <Problem error={rule.error} />
    </div>
  );
}

/** The ruling on a plan while it is escalated, and afterwards how that ended. Nothing, for any other plan. */
export function PlanRuling({ id }: { id: string }): ReactNode {
  const { data } = usePlans();
  const plan = data?.status.plans.find(({ plan, decision }) => plan === id && decision === "escalate");
  const [seen, setSeen] = useState<Seen>();
  if (data && plan && (!seen || seen.plan.escalation !== plan.escalation)) {
    setSeen({ plan, since: data.at, replacesAnother: seen !== undefined });
  }
  return seen && <Ruling seen={seen} isWaiting={plan !== undefined} />;
}

export function Escalation({ plan, isWaiting }: { plan: Plan; isWaiting: boolean }): ReactNode {
  return (
    <Card
      title={
        <>
          <Badge of={isWaiting ? "escalate" : "closed"} />{" "}
          <Link href={to("/plans", plan.plan)}>
            {plan.actor} {isWaiting ? "is" : "was"} waiting
          </Link>
        </>
      }
    >
      {plan.description && <p className="question">{plan.description}</p>}
      {plan.replan && <Packet replan={plan.replan} />}
      <PlanRuling id={plan.plan} />
    </Card>
  );
}
