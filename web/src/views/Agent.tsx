import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { api, byId, useChange, useIsOperator, useRead, type Shapes } from "../api";
import { Badge, Card, Empty, Field, Loaded, Page, Problem, Stat, Table, Trend, When, figure, to } from "../parts";

const about = (request: string, words: string): ReactNode =>
  request ? <Link href={to("/verdicts/of", request)}>{words}</Link> : words;

function Wallet({ id }: { id: string }): ReactNode {
  const [amount, setAmount] = useState("");
  const transfers = useRead(["transfers", id], () =>
    api.GET("/api/payments/transactions/{id}", { params: { path: { id }, query: { limit: 20 } } }),
  );
  const topUp = useChange(() =>
    api.POST("/api/payments/wallets/{id}/topup", { ...byId(id), body: { amount: Number(amount) } }),
  );
  return (
    <Card title="Latest transfers">
      <Loaded query={transfers}>
        {({ transactions }) => (
          <Table
            rows={transactions}
            empty={<Empty>No credit has moved yet.</Empty>}
            columns={[
              ["Kind", (row) => about(row.tx_type === "topup" ? "" : row.request_id, row.tx_type.replace("_", " "))],
              ["Time", (row) => <When at={row.created_at} />, "wide"],
              ["Amount", (row) => `${row.to_agent === id ? "+" : "−"}${figure(row.amount)}`, "number"],
              ["Balance", (row) => figure(row.balance_after), "number"],
            ]}
          />
        )}
      </Loaded>
      <Problem error={topUp.error} />
      {useIsOperator() && (
        <form
          className="row bottom"
          onSubmit={(event) => {
            event.preventDefault();
            topUp.mutate(undefined, { onSuccess: () => setAmount("") });
          }}
        >
          <Field label="Credits to add">
            {(field) => (
              <input
                id={field}
                type="number"
                min="0"
                max="10000"
                step="any"
                required
                value={amount}
                onChange={(event) => setAmount(event.target.value)}
              />
            )}
          </Field>
          <button disabled={topUp.isPending}>Top up</button>
        </form>
      )}
    </Card>
  );
}

function Record({ agent }: { agent: Shapes["Agent"] }): ReactNode {
  const { id } = agent;
  const wallet = useRead(["wallet", id], () => api.GET("/api/payments/wallets/{id}", byId(id))).data;
  const marks =
    useRead(["marks", id], () =>
      api.GET("/api/trust/ledger/{id}", { params: { path: { id }, query: { limit: 200 } } }),
    ).data?.toReversed() ?? [];
  const slashes = useRead(["slashes", id], () =>
    api.GET("/api/defense/slashes", { params: { query: { agent_id: id, limit: 20 } } }),
  );
  return (
    <>
      {agent.warning && <p className="notice doubt">It is not called, because {agent.warning}.</p>}
      <div className="stats">
        <Stat label="Trust over time">
          {agent.trust_score.toFixed(2)}
          <Trend
            label="Trust"
            values={[marks[0]?.trust_before ?? agent.trust_score, ...marks.map((mark) => mark.trust_after)]}
          />
        </Stat>
        <Stat label="Balance">{wallet ? figure(wallet.balance) : "…"}</Stat>
        <Stat label="Earned">{wallet ? figure(wallet.total_earned) : "…"}</Stat>
        <Stat label="Answers that earned pay">
          {figure(agent.successful_interactions)} of {figure(agent.total_interactions)}
        </Stat>
      </div>
      <Card title="Capabilities" aside={`Circuit breaker ${agent.breaker.replace("_", " ")}`}>
        <Table
          rows={agent.capabilities}
          empty={<Empty>It only asks.</Empty>}
          columns={[
            ["Name", (own) => own.name],
            ["Description", (own) => own.description, "wide"],
            ["Languages", (own) => own.languages.join(", ").replace("*", "any")],
            ["Price", (own) => figure(own.price_per_request), "number"],
          ]}
        />
      </Card>
      <Card title="Slashes">
        <Loaded query={slashes}>
          {({ slashes }) => (
            <Table
              rows={slashes}
              empty={<Empty>It has never been slashed.</Empty>}
              columns={[
                ["Reason", (slash) => about(slash.request_id, slash.reason || "none given")],
                ["Time", (slash) => <When at={slash.created_at} />, "wide"],
                ["Trust", (slash) => `${slash.trust_before.toFixed(2)} → ${slash.trust_after.toFixed(2)}`, "number"],
                ["Lost", (slash) => figure(slash.credits_lost), "number"],
              ]}
            />
          )}
        </Loaded>
      </Card>
      <Wallet id={id} />
    </>
  );
}

export function Agent({ id }: { id: string }): ReactNode {
  const agent = useRead(["agent", id], () => api.GET("/api/registry/agents/{id}", byId(id)));
  const { data } = agent;
  return (
    <Page
      title={data?.name ?? "Agent"}
      back={["/agents", "Agents"]}
      lead={
        data?.endpoint && (
          <>
            <Badge of={data.status} /> {[data.protocol, data.endpoint, data.description].filter(Boolean).join(" · ")}
          </>
        )
      }
    >
      <Loaded query={agent}>{(agent) => <Record agent={agent} />}</Loaded>
    </Page>
  );
}
