import type { ReactNode } from "react";
import { Link } from "wouter";
import { ActionButton, useAction } from "../actions";
import { useFilters } from "../address";
import { api, byId, useIsOperator, useRead, useWallet, useWallets, type Shapes } from "../api";
import { Badge, Card, Empty, Loaded, Page, Pager, Problem, Prose, Table, count, figure, hasWords, to } from "../parts";
import { Health } from "./Agent";

const PAGE = 25;

function groupOf(agent: Shapes["Agent"]): string {
  if (agent.capabilities.length === 0) return "consumers";
  return agent.not_asked_because ? "not-asked" : "asked";
}

function Roster({ agents }: { agents: Shapes["Agent"][] }): ReactNode {
  const [{ q: text = "", show, page }, setFilters] = useFilters();
  const balances = new Map(useWallets().data?.wallets.map((wallet) => [wallet.agent_id, figure(wallet.balance)]));
  const offers = (agent: Shapes["Agent"]): string => agent.capabilities.map(({ name }) => name).join(", ");
  const found = agents
    .filter((agent) => hasWords(`${agent.name} ${offers(agent)}`, text))
    .filter((agent) => !show || show === groupOf(agent));
  // The page in the address may be past the end by now.
  const pages = Math.ceil(found.length / PAGE);
  const at = Math.max(1, Math.min(Math.floor(Number(page)) || 1, pages));
  return (
    <Card
      title={`${found.length < agents.length ? `${figure(found.length)} of ` : ""}${figure(agents.length)} registered`}
      aside={
        <>
          <input
            type="search"
            aria-label="Filter agents"
            placeholder="Name or capability"
            value={text}
            onChange={(event) => setFilters({ q: event.target.value, page: undefined })}
          />
          <select
            aria-label="Show"
            value={show ?? ""}
            onChange={(event) => setFilters({ show: event.target.value, page: undefined })}
          >
            <option value="">All</option>
            <option value="asked">Asked</option>
            <option value="not-asked">Not asked</option>
            <option value="consumers">Consumers</option>
          </select>
        </>
      }
    >
      <Table
        rows={found.slice((at - 1) * PAGE, at * PAGE)}
        empty={<Empty>No agent matches.</Empty>}
        columns={[
          ["Agent", (agent) => <Link href={to("/agents", agent.id)}>{agent.name}</Link>],
          [
            "Health",
            (agent) => (
              <>
                <Health agent={agent} /> <small className="quiet reason">{agent.not_asked_because}</small>
              </>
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
      <Pager
        at={at > 1 ? at : undefined}
        next={at < pages ? at + 1 : null}
        go={(page) => setFilters({ page: page?.toString() })}
      />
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
  const toggle = useAction(({ id, enabled }: { id: string; enabled: boolean }) =>
    api.POST("/api/policy/routing/{id}/toggle", { ...byId(id), body: { enabled } }),
  );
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
                      <ActionButton
                        disabled={toggle.isPending}
                        onClick={() => toggle.run({ id: policy.policy_id, enabled: !policy.enabled })}
                      >
                        Switch {policy.enabled ? "off" : "on"}
                      </ActionButton>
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
                    <Badge of={peer.status} /> <Prose text={peer.error ?? ""} />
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
  const wallet = useWallet("operator").data;
  return (
    <Page
      title="Agents"
      lead="Who is in the network, and how far each is trusted."
      actions={
        <Link className="button" href="/agents/operator">
          The operator&apos;s wallet{wallet && `: ${count(wallet.balance, "credit")}`}
        </Link>
      }
    >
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
