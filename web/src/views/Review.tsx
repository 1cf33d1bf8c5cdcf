import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { ActionButton, Outcome, useAction, useHasSettled, type Action } from "../actions";
import { api, byId, useDossier, useIsOperator, useWallet, type Shapes } from "../api";
import { Badge, Card, Field, Loaded, Problem, Prose, When, count, to } from "../parts";
import { Answers } from "./Answers";
import { Accusation, Ruled, award, credits, headline, payAtStake, stakes } from "./ReviewWords";

type Provider = Shapes["Reviewed"];
type Fate = "pay" | "refund" | "slash";

function choices({ kind }: Shapes["Review"]): Record<Fate, string> {
  if (kind === "hold") return { pay: "Pay", refund: "Refund", slash: "Slash" };
  return { pay: `Reject the ${kind}`, refund: `Uphold the ${kind}`, slash: "Uphold and slash" };
}

function fateOf({ is_cleared, is_slashed }: Provider, { status }: Shapes["Review"]): Fate | undefined {
  if (status === "expired") return undefined;
  if (is_slashed) return "slash";
  return is_cleared ? "pay" : "refund";
}

const WITH_NO_RULING: Record<Shapes["Presumption"], string> = {
  supported: "it is paid: another backs it",
  unproven: "it is paid: nothing singles it out",
  unconfirmed: "it is paid only if its provider has a trust of 0.4",
  outvoted: "it is refunded: it is outvoted",
};

function effect(fate: Fate, provider: Provider, { kind, accuser_name, fee_paid }: Shapes["Review"]): string {
  const pay = payAtStake(provider);
  const fee = fee_paid > 0 ? `, and ${accuser_name} ${fate === "pay" ? "loses the fee" : "gets the fee back"}` : "";
  if (fate === "pay")
    return kind === "challenge" || pay === 0 ? `The answer stands${fee}` : `${provider.name} gets ${credits(pay)}`;
  if (fate === "refund") return pay > 0 ? `${credits(pay)} back to the consumer${fee}` : `It earns no trust${fee}`;
  if (provider.fine == null) return "The same: it has been slashed for this answer already";
  return `Also fines it ${credits(provider.fine)}, and cuts trust`;
}

interface ChoiceProps {
  review: Shapes["Review"];
  provider: Provider;
  chosen: Fate | undefined;
  choose?: (fate: Fate) => void;
}

/** Without `choose` it cannot be changed. */
function Choice({ review, provider, chosen, choose }: ChoiceProps): ReactNode {
  const labels = choices(review);
  return (
    <div role="radiogroup" aria-label={`Ruling on ${provider.name}`} className="choice">
      {(Object.keys(labels) as Fate[]).map((fate) => (
        <label key={fate}>
          <input
            type="radio"
            name={`${review.review_id}/${provider.agent_id}`}
            aria-label={labels[fate]}
            aria-description={effect(fate, provider, review)}
            checked={chosen === fate}
            disabled={!choose}
            onChange={() => choose?.(fate)}
          />
          <span>
            {labels[fate]} <small className="quiet">{effect(fate, provider, review)}</small>
          </span>
        </label>
      ))}
    </div>
  );
}

function AskedAgain({ again }: { again: Action<Shapes["Verification"], void> }): ReactNode {
  if (!again.data) return null;
  const { error, agents_responded, verification_id } = again.data;
  return (
    <Outcome tone="doubt">
      <Link href={to("/verdicts/of", verification_id)}>Asking again</Link> did not decide it:{" "}
      {error ? <Prose text={error} /> : `${count(agents_responded, "more provider")} answered`}.{" "}
      <ActionButton className="link" onClick={again.reset}>
        Let me try again
      </ActionButton>
    </Outcome>
  );
}

function WhoPays(): ReactNode {
  const { data } = useWallet("operator");
  return (
    <small className="quiet">
      Further providers are paid from <Link href="/agents/operator">the operator&apos;s wallet</Link>
      {data && `, which has ${credits(data.balance)}`}.
    </small>
  );
}

function Hearing({ review, dossier }: { review: Shapes["Review"]; dossier: Shapes["Dossier"] }): ReactNode {
  const [fates, setFates] = useState<Record<string, Fate>>({});
  const [ruling, setRuling] = useState("");
  const [first] = useState(review);
  const given = (fate: Fate): string[] => review.agents.filter((agent) => fates[agent] === fate);
  const rule = useAction((body: { pay: string[]; slash: string[]; ruling: string; shown: string }) =>
    api.POST("/api/defense/reviews/{id}/rule", { ...byId(review.review_id), body }),
  );
  const again = useAction((_: void, request_id) =>
    api.POST("/api/defense/reviews/{id}/verify", { ...byId(review.review_id), body: { request_id } }),
  );
  const isOpen = review.status === "pending";
  const isOperator = useIsOperator();
  const isBusy = !useHasSettled(review.fingerprint) || rule.isPending || again.isPending;
  const shown = dossier.highlighted.answers.map(({ title }) => title);

  const below = (provider: Provider | undefined): ReactNode => {
    if (!provider) return null;
    const { agent_id, presumption } = provider;
    // On a card that is decided on screen, the choices stay as they were put.
    const asFirstSeen = first.providers.find((own) => own.agent_id === agent_id) ?? provider;
    return (
      <>
        {isOperator && first.status === "pending" && (
          <Choice
            review={review}
            provider={isOpen ? provider : asFirstSeen}
            chosen={isOpen ? fates[agent_id] : fateOf(provider, review)}
            choose={isOpen ? (fate) => setFates({ ...fates, [agent_id]: fate }) : undefined}
          />
        )}
        <small className="quiet fate">
          {isOpen ? (
            presumption && `With no ruling ${WITH_NO_RULING[presumption]}.`
          ) : (
            <Badge of={award(provider, review)} />
          )}
        </small>
      </>
    );
  };
  return (
    <>
      <p className="question">{dossier.query || "The content of this request has been erased."}</p>
      <Answers
        highlighted={dossier.highlighted}
        findings={dossier.verification?.contradictions ?? []}
        standing={(name) => dossier.verification?.answers.find((own) => own.agent_name === name)?.standing}
        below={(name) => below(review.providers.find((provider) => provider.name === name))}
      />
      {review.providers
        .filter(({ name }) => !shown.includes(name))
        .map((provider) => (
          <div key={provider.agent_id}>
            <Link href={to("/agents", provider.agent_id)}>{provider.name}</Link>
            {below(provider)}
          </div>
        ))}
      {!isOpen && <Ruled review={review} />}
      {isOpen && isOperator && (
        <form
          className="stack ruling"
          onSubmit={(event) => {
            event.preventDefault();
            rule.run({ pay: given("pay"), slash: given("slash"), ruling, shown: review.fingerprint });
          }}
        >
          <div className="row bottom">
            <Field label="Reason (optional)">
              {(id) => (
                <input id={id} maxLength={500} value={ruling} onChange={(event) => setRuling(event.target.value)} />
              )}
            </Field>
            <ActionButton
              type="submit"
              className="primary"
              disabled={isBusy || review.agents.some((agent) => !fates[agent])}
            >
              Rule
            </ActionButton>
            <ActionButton
              disabled={isBusy || shown.length === 0 || again.data !== undefined}
              onClick={() => again.run()}
            >
              {again.isPending ? "Asking…" : "Ask more providers"}
            </ActionButton>
          </div>
          <WhoPays />
        </form>
      )}
      {isOpen && review.fingerprint !== first.fingerprint && (
        <Outcome tone="doubt">
          What is at stake has changed since you opened the page. Read it again before you rule.
        </Outcome>
      )}
      {isOpen && <AskedAgain again={again} />}
      <Problem error={rule.error} />
      {isOpen && <Problem error={again.error} />}
    </>
  );
}

/** The review and its answers come from one reading of the request, so a ruling is on both as they are shown. */
export function Review({ review: listed }: { review: Shapes["Review"] }): ReactNode {
  const dossier = useDossier(listed.task_id);
  const review = dossier.data?.reviews.find(({ review_id }) => review_id === listed.review_id) ?? listed;
  const isOpen = review.status === "pending";
  const isHold = review.kind === "hold";
  return (
    <Card
      title={
        <>
          <span className={`badge ${isOpen ? "doubt" : "plain"}`}>{review.kind}</span>{" "}
          <Link href={to("/reviews", review.review_id)}>{headline(review)}</Link>
        </>
      }
      aside={<Link href={to("/verdicts/of", review.task_id)}>The request</Link>}
    >
      <Accusation review={review} />
      <p className="quiet">
        {isOpen ? (
          <>
            {stakes(review)} With no ruling by <When at={review.expires_at} />,{" "}
            {isHold ? "each answer fares as it says below" : `the ${review.kind} fails`}.
          </>
        ) : (
          <>
            It was opened at <When at={review.created_at} />.
          </>
        )}
      </p>
      <Loaded query={dossier}>{(dossier) => <Hearing review={review} dossier={dossier} />}</Loaded>
    </Card>
  );
}
