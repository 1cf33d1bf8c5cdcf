import type { ReactNode } from "react";
import { Link } from "wouter";
import { Refusal, useDossier, type Shapes } from "../api";
import { Badge, Card, Empty, Loaded, Page, Prose, Table, When, figure, to } from "../parts";
import { Answers, Legend } from "./Answers";
import { Accusation, Ruled, headline } from "./ReviewWords";

function Whereabouts({ escrow }: { escrow: Shapes["Escrow"] }): ReactNode {
  if (escrow.status === "released") return "Paid to the provider";
  if (escrow.status === "refunded") return "Back with the consumer";
  if (escrow.review_id) return <Link href={to("/reviews", escrow.review_id)}>Waits for a ruling</Link>;
  return escrow.release_at ? (
    <>
      Will be paid at <When at={escrow.release_at} />, unless disputed
    </>
  ) : (
    "Waits for the answer"
  );
}

function Reviews({ reviews }: { reviews: Shapes["Review"][] }): ReactNode {
  return (
    <Card title="Reviews">
      {reviews.map((review) => (
        <div key={review.review_id} className="proposed">
          <h3>
            <Badge of={review.status} /> <Link href={to("/reviews", review.review_id)}>{headline(review)}</Link>
          </h3>
          <Accusation review={review} />
          {review.status !== "pending" && <Ruled review={review} />}
        </div>
      ))}
    </Card>
  );
}

function Consumer({ consumer_id, consumer_name }: Shapes["Dossier"]): ReactNode {
  if (consumer_name === "treasury") return "A spot check, which the treasury pays for";
  return (
    <span>
      Asked by{" "}
      <Link href={to("/agents", consumer_id)}>{consumer_name === "operator" ? "the operator" : consumer_name}</Link>
    </span>
  );
}

function Story({ dossier }: { dossier: Shapes["Dossier"] }): ReactNode {
  const { verification, response, highlighted, escrows, providers, reviews, slashes } = dossier;
  const provider = (id: string): ReactNode => (
    <Link href={to("/agents", id)}>{providers.find(({ agent_id }) => agent_id === id)?.name ?? id}</Link>
  );
  const isSlashed = (name: string): boolean =>
    providers.some((own) => own.name === name && slashes.some((slash) => slash.agent_id === own.agent_id));
  const answer = (agent: string): Shapes["Answer"] | undefined =>
    verification?.answers.find((own) => own.agent_name === agent);
  const failures =
    verification?.answers.filter((own) => own.error).map((own) => `${own.agent_name}: ${own.error}`) ?? [];
  const error = !verification && response?.error;
  return (
    <>
      <Card title="Answers" aside={verification && <Legend />}>
        {error && (
          <p className="notice bad">
            <Prose text={error} />
          </p>
        )}
        <Answers
          highlighted={highlighted}
          findings={[...(verification?.contradictions ?? []), ...failures]}
          standing={(agent) => answer(agent)?.standing}
          below={(agent) => (
            <small className="quiet">
              {answer(agent) && `Claimed confidence ${answer(agent)?.confidence} `}
              {isSlashed(agent) && <Badge of="slashed" />}
            </small>
          )}
        />
        {verification?.verdict === "pass" && verification.basis === "agreement" && (
          <p className="quiet">With no source, pass means that the answers agree, not that they are true.</p>
        )}
      </Card>
      {reviews.length > 0 && <Reviews reviews={reviews} />}
      <Card title="Where the money went" aside={<Consumer {...dossier} />}>
        <Table
          rows={escrows}
          empty={<Empty>This request cost nothing.</Empty>}
          columns={[
            ["Provider", (escrow) => provider(escrow.provider_id)],
            ["Escrow", (escrow) => <Badge of={escrow.status} />, "wide"],
            ["Now", (escrow) => <Whereabouts escrow={escrow} />],
            ["Credits", (escrow) => figure(escrow.amount), "number"],
          ]}
        />
      </Card>
      {slashes.length > 0 && (
        <Card title="Slashes">
          <Table
            rows={slashes}
            columns={[
              ["Provider", (slash) => provider(slash.agent_id)],
              ["Reason", (slash) => slash.reason || "none given"],
              ["Trust", (slash) => `${slash.trust_before.toFixed(2)} → ${slash.trust_after.toFixed(2)}`, "number"],
              ["Fine", (slash) => figure(slash.credits_lost), "number"],
            ]}
          />
        </Card>
      )}
    </>
  );
}

/** That a request was settled says nothing of its answer. */
function standingOf({ verification, state }: Shapes["Dossier"]): string {
  if (verification) return verification.verdict;
  return state === "settled" ? "not verified" : state;
}

export function Request({ id }: { id: string }): ReactNode {
  const dossier = useDossier(id);
  const { data, error } = dossier;
  if (error instanceof Refusal && error.status === 404) {
    return (
      <Page title="Request" back={["/verdicts", "Verdicts"]}>
        <Empty>No request here has the id {id}. An operator&apos;s own slash may name something else.</Empty>
      </Page>
    );
  }
  return (
    <Page
      title={data?.query.slice(0, 300) || "Request"}
      back={["/verdicts", "Verdicts"]}
      lead={
        data && (
          <>
            <Badge of={standingOf(data)} /> {data.slashes.length > 0 && <Badge of="slashed" />}{" "}
            {data.response && <When at={data.response.created_at} />}
          </>
        )
      }
      actions={
        data && (
          <Link className="button" href={to("/evidence", data.trace_id)}>
            See the evidence
          </Link>
        )
      }
    >
      <Loaded query={dossier}>{(dossier) => <Story dossier={dossier} />}</Loaded>
    </Page>
  );
}
