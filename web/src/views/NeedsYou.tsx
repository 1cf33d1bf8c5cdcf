import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { api, byId, useChange, useDossier, useIsOperator, usePlans, useRead, type Shapes } from "../api";
import { Badge, Card, Empty, Field, Loaded, Page, Pager, Problem, When, count, figure, to } from "../parts";
import { Answers } from "./Answers";
import { FirstVisit } from "./FirstVisit";
import { Packet, PlanRuling } from "./Packet";

const FATES = ["Pay", "Refund", "Slash"] as const;
type Fate = (typeof FATES)[number];

function Hearing({ review, dossier }: { review: Shapes["Review"]; dossier: Shapes["Dossier"] }): ReactNode {
  const [fates, setFates] = useState<Record<string, Fate>>({});
  const [ruling, setRuling] = useState("");
  const given = (fate: Fate): string[] => review.agents.filter((agent) => fates[agent] === fate);
  const rule = useChange(() =>
    api.POST("/api/defense/reviews/{id}/rule", {
      ...byId(review.review_id),
      body: { pay: given("Pay"), slash: given("Slash"), ruling },
    }),
  );
  const again = useChange(() => api.POST("/api/defense/reviews/{id}/verify", { ...byId(review.review_id), body: {} }));
  const mayRule = useIsOperator() && review.status === "pending";
  const answer = (name: string): Shapes["Answer"] | undefined =>
    dossier.verification?.answers.find((own) => own.agent_name === name);
  const choice = (agent: string | undefined, name: string): ReactNode =>
    mayRule &&
    agent &&
    review.agents.includes(agent) && (
      <div role="radiogroup" aria-label={`Ruling on ${name}`} className="choice">
        {FATES.map((fate) => (
          <label key={fate}>
            <input
              type="radio"
              name={`${review.review_id}/${agent}`}
              checked={fates[agent] === fate}
              onChange={() => setFates({ ...fates, [agent]: fate })}
            />
            {fate}
          </label>
        ))}
      </div>
    );
  const isErased = dossier.highlighted.answers.length === 0;
  const isBusy = rule.isPending || again.isPending;
  return (
    <>
      <p className="question">{dossier.query || "The content of this request has been erased."}</p>
      <Answers
        highlighted={dossier.highlighted}
        findings={dossier.verification?.contradictions ?? []}
        standing={(name) => answer(name)?.standing}
        below={(name) => choice(dossier.verification ? answer(name)?.agent_id : review.agents[0], name)}
      />
      {isErased &&
        review.agents.map((agent) => (
          <div key={agent} className="row">
            <Link href={to("/agents", agent)}>{agent}</Link>
            {choice(agent, agent)}
          </div>
        ))}
      <Problem error={rule.error ?? again.error} />
      {again.data && review.status === "pending" && (
        <p role="status" className="notice doubt">
          Asking again did not decide it:{" "}
          {again.data.error ?? `${count(again.data.agents_responded, "more provider")} answered`}.
        </p>
      )}
      {mayRule && (
        <form
          className="row bottom"
          onSubmit={(event) => {
            event.preventDefault();
            rule.mutate();
          }}
        >
          <Field label="Reason (optional)">
            {(id) => (
              <input id={id} maxLength={500} value={ruling} onChange={(event) => setRuling(event.target.value)} />
            )}
          </Field>
          <button className="primary" disabled={isBusy || review.agents.some((agent) => !fates[agent])}>
            Rule
          </button>
          <button type="button" disabled={isBusy || isErased} onClick={() => again.mutate()}>
            Ask more providers
          </button>
        </form>
      )}
    </>
  );
}

function Review({ review }: { review: Shapes["Review"] }): ReactNode {
  const lapse =
    review.kind === "hold" ? "the supported are paid, and the outvoted are refunded" : "the provider keeps its pay";
  return (
    <Card
      title={
        <>
          <Badge of={review.kind} />{" "}
          <Link href={to("/reviews", review.review_id)}>
            {review.amount > 0 ? `${count(review.amount, "credit")} at stake` : "No credit at stake"}
          </Link>
        </>
      }
      aside={<Link href={to("/verdicts/of", review.task_id)}>The request</Link>}
    >
      <p className="quiet">
        {review.reason && <>Reason: {review.reason}. </>}
        {review.status === "pending" ? (
          <>
            With no ruling by <When at={review.expires_at} />, {lapse}.
          </>
        ) : (
          <>
            <Badge of={review.status} /> {review.ruling}
          </>
        )}
        {review.fee_paid > 0 && ` The challenger paid ${figure(review.fee_paid)}.`}
      </p>
      <Loaded query={useDossier(review.task_id)}>{(dossier) => <Hearing review={review} dossier={dossier} />}</Loaded>
    </Card>
  );
}

export function OneReview({ id }: { id: string }): ReactNode {
  const review = useRead(["review", id], () => api.GET("/api/defense/reviews/{id}", byId(id)));
  return (
    <Page title="Review" back={["/", "Needs you"]}>
      <Loaded query={review}>{(review) => <Review review={review} />}</Loaded>
    </Page>
  );
}

export function NeedsYou(): ReactNode {
  const [before, setBefore] = useState<string>();
  const reviews = useRead(["reviews", before], () =>
    api.GET("/api/defense/reviews", { params: { query: { status: "pending", limit: 10, before } } }),
  );
  const plans = usePlans();
  const escalated = plans.data?.status.plans.filter((plan) => plan.decision === "escalate");
  return (
    <Page title="Needs you" lead="What Nexus will not decide without a person.">
      <FirstVisit />
      <Problem error={plans.error} />
      {escalated?.map((plan) => (
        <Card
          key={plan.plan}
          title={
            <>
              <Badge of="escalate" /> <Link href={to("/plans", plan.plan)}>{plan.actor} is waiting</Link>
            </>
          }
        >
          {plan.description && <p className="question">{plan.description}</p>}
          {plan.replan && <Packet replan={plan.replan} />}
          <PlanRuling plan={plan.plan} />
        </Card>
      ))}
      <Loaded query={reviews}>
        {({ reviews, next }) => (
          <>
            {reviews.map((review) => (
              <Review key={review.review_id} review={review} />
            ))}
            {reviews.length === 0 && escalated?.length === 0 && (
              <Empty command="nexus demo">
                Nothing needs you. Escalated plans, held escrows, disputes and challenges appear here. To see the whole
                story, run:
              </Empty>
            )}
            <Pager at={before} next={next} go={setBefore} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
