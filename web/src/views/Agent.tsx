import type { ReactNode } from "react";
import { ActionButton, Outcome, useAction } from "../actions";
import { Refusal, api, byId, useIsOperator, useRead, useWallet, type Shapes } from "../api";
import { Badge, Card, Empty, Loaded, Page, Problem, Prose, Stat, Table, Trend, When, figure } from "../parts";
import { TrustLedger, useMarks } from "./TrustLedger";
import { About, Transfers, Wallet } from "./Wallet";

const NEWCOMERS_TRUST = 0.5;

/** Whether requests go to it, which its status alone does not say. */
export function Health({ agent }: { agent: Shapes["Agent"] }): ReactNode {
  if (agent.capabilities.length === 0) return <Badge of="consumer" />;
  return agent.not_asked_because ? <span className="badge bad">not asked</span> : <Badge of={agent.status} />;
}

function Reinstate({ agent }: { agent: Shapes["Agent"] }): ReactNode {
  const reinstate = useAction(() => api.POST("/api/trust/reinstate/{id}", byId(agent.id)));
  const mayReinstate = useIsOperator() && agent.trust_score < NEWCOMERS_TRUST;
  return (
    <>
      {mayReinstate && (
        <div className="notice plain row">
          <p>Its trust is below a newcomer&apos;s. Reinstating gives it 0.50 again, and its slashes stop counting.</p>
          <ActionButton disabled={reinstate.isPending} onClick={() => reinstate.run()}>
            Reinstate
          </ActionButton>
        </div>
      )}
      {reinstate.data && !mayReinstate && (
        <Outcome>Reinstated, with a trust of {reinstate.data.trust_after.toFixed(2)}.</Outcome>
      )}
      <Problem error={reinstate.error} />
    </>
  );
}

function Record({ agent }: { agent: Shapes["Agent"] }): ReactNode {
  const { id } = agent;
  const wallet = useWallet(id).data;
  const marks = useMarks(id).data?.toReversed() ?? [];
  const hindrance = agent.warning ?? agent.not_asked_because;
  const slashes = useRead(["slashes", id], () =>
    api.GET("/api/defense/slashes", { params: { query: { agent_id: id, limit: 20 } } }),
  );
  return (
    <>
      {hindrance && (
        <p className="notice doubt">
          It is not asked, because <Prose text={hindrance} />.
        </p>
      )}
      <Reinstate agent={agent} />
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
      {(agent.capabilities.length > 0 || marks.length > 0) && <TrustLedger id={id} />}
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
                ["Reason", (slash) => <About request={slash.request_id}>{slash.reason || "none given"}</About>],
                ["Time", (slash) => <When at={slash.created_at} />, "time"],
                ["Trust", (slash) => `${slash.trust_before.toFixed(2)} → ${slash.trust_after.toFixed(2)}`, "number"],
                ["Lost", (slash) => figure(slash.credits_lost), "number"],
              ]}
            />
          )}
        </Loaded>
      </Card>
      <Transfers id={id} />
    </>
  );
}

export function Agent({ id }: { id: string }): ReactNode {
  const agent = useRead(["agent", id], () => api.GET("/api/registry/agents/{id}", byId(id)));
  const { data } = agent;
  if (agent.error instanceof Refusal && agent.error.status === 404) return <Wallet id={id} />;
  return (
    <Page
      title={data?.name ?? "Agent"}
      back={["/agents", "Agents"]}
      lead={
        data && (
          <>
            <Health agent={data} />{" "}
            {[data.endpoint && data.protocol, data.endpoint, data.description].filter(Boolean).join(" · ")}
          </>
        )
      }
    >
      <Loaded query={agent}>{(agent) => <Record agent={agent} />}</Loaded>
    </Page>
  );
}
