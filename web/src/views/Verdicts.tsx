import type { ReactNode } from "react";
import { Link } from "wouter";
import { useFilters } from "../address";
import { api, useIsOperator, useRead } from "../api";
import { Badge, Card, Empty, Loaded, Page, Pager, Prose, Table, When, to } from "../parts";
import { withoutBold } from "./answers/Markdown";

export function Verdicts(): ReactNode {
  const [{ before }, setFilters] = useFilters();
  const page = useRead(["verifications", before], () =>
    api.GET("/api/protocol/verifications", { params: { query: { limit: 25, before } } }),
  );
  return (
    <Page
      title="Verdicts"
      lead="Who was right about what, and where the money went."
      actions={
        useIsOperator() && (
          <Link className="button primary" href="/verdicts/try">
            Try the verifier
          </Link>
        )
      }
    >
      <Loaded query={page}>
        {({ verifications, next }) =>
          verifications.length === 0 && !before ? (
            <Empty command='nexus ask "How long is the notice period?"'>
              No verdict yet. Once two agents are registered, ask them:
            </Empty>
          ) : (
            <Card title="Newest first">
              <Table
                rows={verifications}
                columns={[
                  ["Verdict", (row) => <Badge of={row.verdict} />, "narrow"],
                  [
                    "Question",
                    (row) => (
                      <>
                        <Link className="clipped" href={to("/verdicts/of", row.verification_id)}>
                          {row.query || `Request ${row.request_id}, whose content was erased`}
                        </Link>
                        <small className="quiet clipped">
                          <Prose text={withoutBold(row.contradictions[0] ?? "")} />
                        </small>
                      </>
                    ),
                  ],
                  ["Answers", (row) => `${row.agents_responded} of ${row.agents_queried}`, "number wide"],
                  ["Time", (row) => <When at={row.created_at} />, "number time"],
                ]}
              />
              <Pager at={before} next={next} go={(before) => setFilters({ before })} />
            </Card>
          )
        }
      </Loaded>
      <p className="quiet">
        These are the network&apos;s. Those of <code>nexus verify --record</code> are{" "}
        <Link href="/evidence?kind=verdict">in the log</Link>.
      </p>
    </Page>
  );
}
