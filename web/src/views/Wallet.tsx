import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { ActionButton, Outcome, useAction } from "../actions";
import { useFilters } from "../address";
import { api, byId, useIsOperator, useRead, useWallet, type Shapes } from "../api";
import { Card, Empty, Field, Loaded, Page, Pager, Problem, Stat, Table, When, count, figure, to } from "../parts";

const KINDS: Record<Shapes["TransferKind"], string> = {
  topup: "Top-up",
  escrow_reserve: "Reserved for an answer",
  escrow_release: "Paid for its answer",
  refund: "Refund",
  clawback: "Pay taken back",
  slash: "Fine",
  challenge_fee: "Fee for a challenge",
  challenge_reward: "Reward for a challenge",
};

/** Words that lead to their request, if there was one. */
export function About({ request, children }: { request: string; children: ReactNode }): ReactNode {
  return request ? <Link href={to("/verdicts/of", request)}>{children}</Link> : children;
}

function TopUp({ id }: { id: string }): ReactNode {
  const [amount, setAmount] = useState("");
  const topUp = useAction((amount: number, request_id) =>
    api.POST("/api/payments/wallets/{id}/topup", { ...byId(id), body: { amount, request_id } }),
  );
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        topUp.run(Number(amount), () => setAmount(""));
      }}
    >
      <div className="row bottom top-up">
        <Field label="Credits to add">
          {(field) => (
            <input
              id={field}
              type="number"
              min="0.000001"
              max="10000"
              step="any"
              required
              readOnly={topUp.isPending}
              value={amount}
              onChange={(event) => setAmount(event.target.value)}
            />
          )}
        </Field>
        <ActionButton type="submit" disabled={topUp.isPending || !amount}>
          Top up
        </ActionButton>
      </div>
      {topUp.data && (
        <Outcome>
          Added {count(topUp.data.added, "credit")}, which made {figure(topUp.data.balance)}.
        </Outcome>
      )}
      <Problem error={topUp.error} />
    </form>
  );
}

/** `id` is the wallet's own, which its transfers name. */
export function Transfers({ id }: { id: string }): ReactNode {
  const [{ transfers: before }, setFilters] = useFilters();
  const transfers = useRead(["transfers", id, before], () =>
    api.GET("/api/payments/transactions/{id}", { params: { path: { id }, query: { limit: 15, before } } }),
  );
  const kind = (row: Shapes["Transfer"]): ReactNode => (
    <About request={row.tx_type === "topup" ? "" : row.request_id}>{KINDS[row.tx_type]}</About>
  );
  return (
    <Card title="Transfers">
      {useIsOperator() && <TopUp id={id} />}
      <Loaded query={transfers}>
        {({ transactions, next }) => (
          <>
            <Table
              rows={transactions}
              empty={<Empty>No credit has moved yet.</Empty>}
              columns={[
                ["Kind", kind],
                ["Time", (row) => <When at={row.created_at} />, "time"],
                ["Amount", (row) => `${row.to_agent === id ? "+" : "−"}${figure(row.amount)}`, "number"],
                ["Balance", (row) => figure(row.balance_after), "number"],
              ]}
            />
            <Pager at={before} next={next} go={(transfers) => setFilters({ transfers })} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

/** The page of a wallet that is no listed agent's: the operator's, a peer's, or that of an agent that was removed. */
export function Wallet({ id }: { id: string }): ReactNode {
  const wallet = useWallet(id);
  const name = wallet.data?.agent_name;
  const isOperators = id === "operator" || name === "operator";
  return (
    <Page
      title={isOperators ? "The operator's wallet" : (name ?? "Wallet")}
      lead={
        isOperators
          ? "It pays for the operator's own requests, and for asking more providers about a review."
          : name && "No listed agent has this wallet."
      }
      back={["/agents", "Agents"]}
    >
      <Loaded query={wallet}>
        {({ agent_id, balance, total_spent, total_earned }) => (
          <>
            <div className="stats">
              <Stat label="Balance">{figure(balance)}</Stat>
              <Stat label="Spent">{figure(total_spent)}</Stat>
              {!isOperators && <Stat label="Earned">{figure(total_earned)}</Stat>}
            </div>
            <Transfers id={agent_id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
