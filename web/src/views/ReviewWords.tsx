// What a review is about and how it ended, in words. Its card, its request and the list of reviews share these.
import type { ReactNode } from "react";
import { Outcome } from "../actions";
import type { Shapes } from "../api";
import { When, count } from "../parts";
import { Person, useToneOf } from "../Person";

type Review = Shapes["Review"];
type Provider = Shapes["Reviewed"];

export const credits = (amount: number): string => count(amount, "credit");
const listed = (items: string[]): string => new Intl.ListFormat("en").format(items);
const names = (providers: Provider[]): string => listed(providers.map(({ name }) => name));

/** The pay that a ruling against it takes, even if that has been paid out already. */
export const payAtStake = ({ pay, escrow }: Provider): number => (escrow === "refunded" ? 0 : pay);

export function headline({ kind, status, accuser_name, providers, amount }: Review): string {
  const isOpen = status === "pending";
  if (kind === "challenge")
    return `${accuser_name} ${isOpen ? "challenges" : "challenged"} the answer of ${names(providers)}`;
  if (kind === "dispute")
    return `${accuser_name} ${isOpen ? "disputes" : "disputed"} the payment to ${names(providers)}`;
  const atStake = providers.reduce((sum, provider) => sum + payAtStake(provider), 0);
  if (isOpen && atStake > 0) return `${credits(atStake)} at stake for ${names(providers)}`;
  return `${amount > 0 ? `${credits(amount)} for` : "The answers of"} ${names(providers)}`;
}

/** Why there is a hold, or what an accusation can cost each side. */
export function stakes({ kind, reason, providers, accuser_name, fee_paid }: Review): string {
  if (kind === "hold") return `Why it is held: ${reason}.`;
  const all = providers.flatMap((provider) => [
    payAtStake(provider) > 0 && `${provider.name}'s pay of ${credits(payAtStake(provider))}`,
    provider.fine ? `a fine of ${credits(provider.fine)}` : false,
    `${provider.name}'s trust`,
  ]);
  all.push(fee_paid > 0 && `${accuser_name}'s fee of ${credits(fee_paid)}`);
  return `At stake: ${listed(all.filter((stake) => typeof stake === "string"))}.`;
}

/** An accuser's own words are set apart, so that they cannot pass for ours. */
export function Accusation({ review: { kind, reason, accuser_name } }: { review: Review }): ReactNode {
  if (!reason || kind === "hold") return null;
  return (
    <p>
      {accuser_name} says:{" "}
      <q>
        <bdi>{reason}</bdi>
      </q>
    </p>
  );
}

export function award({ is_slashed, is_cleared, escrow }: Provider, { kind, status }: Review): string {
  if (is_slashed) return "slashed";
  if (kind === "challenge" && status !== "upheld") return "cleared";
  if (is_cleared) return escrow === "refunded" ? "cleared" : "paid";
  if (status !== "expired") return "refunded";
  return escrow === "released" ? "paid" : (escrow ?? "closed");
}

export function Ruled({ review }: { review: Review }): ReactNode {
  const { kind, status, ruled_by, resolved_at, ruling, reward_paid, accuser_name } = review;
  const tone = useToneOf(ruled_by);
  const isExpired = status === "expired";
  const awards = review.providers.map((provider) => `${provider.name}: ${award(provider, review)}`);
  return (
    <Outcome tone={tone}>
      The {kind} {isExpired ? "lapsed" : status === "ruled" ? "was ruled on" : `was ${status}`}
      {ruled_by && !isExpired && (
        <>
          {" "}
          by <Person name={ruled_by} />
        </>
      )}
      {resolved_at && (
        <>
          {" "}
          at <When at={resolved_at} />
        </>
      )}
      . {ruled_by && `${awards.join(", ")}. `}
      {reward_paid > 0 && `${accuser_name} got ${credits(reward_paid)}. `}
      {ruling && `Reason: ${ruling}`}
    </Outcome>
  );
}
