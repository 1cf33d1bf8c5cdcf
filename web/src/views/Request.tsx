import type { ReactNode } from "react";
import { Link } from "wouter";
import { useDossier, useWallets, type Shapes } from "../api";
import { Badge, Card, Empty, Loaded, Page, Table, When, figure, to } from "../parts";
import { Answers, Legend } from "./Answers";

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

function Story({ verification, response, highlighted, escrows, consumer_id }: Shapes["Dossier"]): ReactNode {
  const wallets = useWallets().data?.wallets;
  const name = (id: string): string => wallets?.find((wallet) => wallet.agent_id === id)?.agent_name ?? id;
  const answer = (agent: string): Shapes["Answer"] | undefined =>
    verification?.answers.find((own) => own.agent_name === agent);
  const failures =
    verification?.answers.filter((own) => own.error).map((own) => `${own.agent_name}: ${own.error}`) ?? [];
  const error = !verification && response?.error;
  return (
    <>
      <Card title="Answers" aside={<Legend />}>
        {error && <p className="notice bad">{error}</p>}
        <Answers
          highlighted={highlighted}
          findings={[...(verification?.contradictions ?? []), ...failures]}
          standing={(agent) => answer(agent)?.standing}
          below={(agent) =>
            answer(agent) && (
              <small className="quiet">
                Claimed confidence {answer(agent)?.confidence}{" "}
                {answer(agent)?.settlement === "slashed" && <Badge of="slashed" />}
              </small>
            )
          }
        />
        {verification?.verdict === "pass" && verification.basis === "agreement" && (
          <p className="quiet">With no source, pass means that the answers agree, not that they are true.</p>
        )}
      </Card>
      <Card title="Where the money went" aside={`Asked by ${name(consumer_id)}`}>
        <Table
          rows={escrows}
          empty={<Empty>This request cost nothing.</Empty>}
          columns={[
            ["Provider", (escrow) => <Link href={to("/agents", escrow.provider_id)}>{name(escrow.provider_id)}</Link>],
            ["Escrow", (escrow) => <Badge of={escrow.status} />, "wide"],
            ["Now", (escrow) => <Whereabouts escrow={escrow} />],
            ["Credits", (escrow) => figure(escrow.amount), "number"],
          ]}
        />
      </Card>
    </>
  );
}

export function Request({ id }: { id: string }): ReactNode {
  const dossier = useDossier(id);
  const { data } = dossier;
  return (
    <Page
      title={data?.query.slice(0, 300) || "Request"}
      back={["/verdicts", "Verdicts"]}
      lead={
        data && (
          <>
            <Badge of={data.verification?.verdict ?? data.state} />{" "}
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
      <Loaded query={dossier}>{(dossier) => <Story {...dossier} />}</Loaded>
    </Page>
  );
}
