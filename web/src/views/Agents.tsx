import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { api, byId, useChange, useIsOperator, useRead, useWallets, type Shapes } from "../api";
import { Badge, Card, Empty, Loaded, Page, Pager, Problem, Table, figure, to } from "../parts";

const PAGE = 25;

function Roster({ agents }: { agents: Shapes["Agent"][] }): ReactNode {
  const [text, setText] = useState("");
  const [start, setStart] = useState<number>();
  const balances = new Map(useWallets().data?.wallets.map((wallet) => [wallet.agent_id, figure(wallet.balance)]));
  const offers = (agent: Shapes["Agent"]): string => agent.capabilities.map(({ name }) => name).join(", ");
  const found = agents.filter((agent) => `${agent.name} ${offers(agent)}`.toLowerCase().includes(text.toLowerCase()));
  const end = (start ?? 0) + PAGE;
  return (
    <Card
      title={`${figure(found.length)} registered`}
      aside={
        <input
          type="search"
          aria-label="Filter agents"
          placeholder="Name or capability"
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            setStart(undefined);
          }}
        />
      }
    >
      <Table
        rows={found.slice(start, end)}
        empty={<Empty>No agent matches.</Empty>}
        columns={[
          ["Agent", (agent) => <Link href={to("/agents", agent.id)}>{agent.name}</Link>],
          [
            "Health",
            (agent) =>
              agent.capabilities.length === 0 ? (
                <Badge of="consumer" />
              ) : agent.trust_score < 0.1 ? (
                <span className="badge bad">not trusted</span>
              ) : agent.breaker === "open" ? (
                <span className="badge bad">breaker open</span>
              ) : (
                <Badge of={agent.status} />
              ),
          ],
          ["Capabilities", offers, "wide"],
          [
            "Trust",
            (agent) => (
              <>
                <meter className="wide" value={agent.trust_score} low={0.1} high={0.3} optimum={1} aria-label="Trust" />{" "}
                {agent.trust_score.toFixed(2)}
              </>
            ),
            "number",
          ],
          ["Credits", (agent) => balances.get(agent.id), "number"],
        ]}
      />
      <Pager at={start} next={end < found.length ? end : null} go={setStart} />
    </Card>
  );
}

function Clusters({ agents }: { agents: Shapes["Agent"][] }): ReactNode {
  const clusters = [
    ...Map.groupBy(
      agents.filter((agent) => agent.cluster),
      (agent) => agent.cluster,
    ).values(),
  ].filter((cluster) => cluster.length > 1);
  return (
    <Card title="Clusters" aside="Enrolled agents that are much alike count as one voice">
      <Table
        rows={clusters}
        empty={<Empty>No agents are flagged as alike.</Empty>}
        columns={[
          [
            "Members",
            (cluster) => (
              <div className="row">
                {cluster.slice(0, 12).map((agent) => (
                  <Link key={agent.id} href={to("/agents", agent.id)}>
                    {agent.name}
                  </Link>
                ))}
              </div>
            ),
          ],
          ["Size", (cluster) => cluster.length, "number"],
        ]}
      />
    </Card>
  );
}

function Policies(): ReactNode {
  const policies = useRead(["policies"], () => api.GET("/api/policy/routing"));
  const toggle = useChange((id: string) => api.POST("/api/policy/routing/{id}/toggle", byId(id)));
  const isOperator = useIsOperator();
  return (
    <Card title="Policies">
      <Problem error={toggle.error} />
      <Loaded query={policies}>
        {({ policies }) => (
          <Table
            rows={policies}
            empty={
              <Empty>
                No policy limits routing. Add one with <a href="/docs">POST /api/policy/routing</a>.
              </Empty>
            }
            columns={[
              ["Policy", (policy) => policy.name],
              [
                "Rules",
                (policy) =>
                  Object.entries(policy.rules)
                    .map(([rule, value]) => `${rule.replaceAll("_", " ")} ${value}`)
                    .join("; "),
              ],
              [
                "State",
                (policy) => (
                  <>
                    <Badge of={policy.enabled ? "on" : "off"} />{" "}
                    {isOperator && (
                      <button onClick={() => toggle.mutate(policy.policy_id)}>
                        Switch {policy.enabled ? "off" : "on"}
                      </button>
                    )}
                  </>
                ),
                "number",
              ],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Peers(): ReactNode {
  return (
    <Card title="Peers">
      <Loaded query={useRead(["peers"], () => api.GET("/api/federation/peers"))}>
        {({ peers }) => (
          <Table
            rows={peers}
            empty={
              <Empty command="nexus peer add NAME URL --keys FILE">
                No other server shares agents or witnesses this log. Add one with:
              </Empty>
            }
            columns={[
              ["Peer", (peer) => peer.name],
              [
                "Status",
                (peer) => (
                  <>
                    <Badge of={peer.status} /> {peer.error}
                  </>
                ),
              ],
              ["Agents", (peer) => peer.agent_count, "number wide"],
              ["It claims", (peer) => figure(peer.claimed), "number wide"],
              ["Owed to it", (peer) => `${figure(peer.owed)} of ${figure(peer.credit_limit)}`, "number"],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function Agents(): ReactNode {
  return (
    <Page title="Agents" lead="Who is in the network, and how far each is trusted.">
      <Loaded query={useRead(["agents"], () => api.GET("/api/registry/agents"))}>
        {(agents) =>
          agents.length === 0 ? (
            <Empty command="nexus agent add gemma --url http://localhost:11434/v1 --model gemma3">
              No agent is registered. Any OpenAI-compatible model will do:
            </Empty>
          ) : (
            <>
              <Roster agents={agents} />
              <Clusters agents={agents} />
            </>
          )
        }
      </Loaded>
      <Policies />
      <Peers />
    </Page>
  );
}
