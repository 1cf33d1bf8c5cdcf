import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { api, useChange, useIsOperator, useRead } from "../api";
import { Badge, Card, Empty, Field, Loaded, Page, Pager, Problem, Table, When, to } from "../parts";
import { Answers, Legend } from "./Answers";

export function Verdicts(): ReactNode {
  const [before, setBefore] = useState<string>();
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
          verifications.length === 0 ? (
            <Empty command='nexus ask "How long is the notice period?"'>
              No verdict yet. Once two agents are registered, ask them:
            </Empty>
          ) : (
            <Card title="Newest first">
              <Table
                rows={verifications}
                columns={[
                  ["Verdict", (row) => <Badge of={row.verdict} />],
                  [
                    "Question",
                    (row) => (
                      <>
                        <Link className="clipped" href={to("/verdicts/of", row.verification_id)}>
                          {row.query || row.request_id}
                        </Link>
                        <small className="quiet clipped">{row.contradictions[0]}</small>
                      </>
                    ),
                  ],
                  ["Answers", (row) => `${row.agents_responded} of ${row.agents_queried}`, "number wide"],
                  ["Time", (row) => <When at={row.created_at} />, "number wide"],
                ]}
              />
              <Pager at={before} next={next} go={setBefore} />
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

export function Trial(): ReactNode {
  const [query, setQuery] = useState("");
  const [texts, setTexts] = useState(["", "", ""]);
  const [source, setSource] = useState("");
  const answers = texts.map((text, at) => ({ agent: `Answer ${at + 1}`, text }));
  const trial = useChange(() =>
    api.POST("/api/verifier", {
      body: { query, answers: answers.filter(({ text }) => text.trim()), sources: source.trim() ? [source] : [] },
    }),
  );
  return (
    <Page title="Try the verifier" lead="Nothing here is paid or logged." back={["/verdicts", "Verdicts"]}>
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          trial.mutate();
        }}
      >
        <Field label="Question">
          {(id) => <input id={id} required value={query} onChange={(event) => setQuery(event.target.value)} />}
        </Field>
        <div className="answers">
          {answers.map(({ agent, text }, at) => (
            <Field key={agent} label={agent}>
              {(id) => (
                <textarea
                  id={id}
                  rows={4}
                  required={at === 0}
                  value={text}
                  onChange={(event) => setTexts(texts.with(at, event.target.value))}
                />
              )}
            </Field>
          ))}
        </div>
        <Field label="Source (optional)">
          {(id) => <textarea id={id} rows={3} value={source} onChange={(event) => setSource(event.target.value)} />}
        </Field>
        <Problem error={trial.error} />
        <div className="row">
          <button className="primary" disabled={trial.isPending}>
            {trial.isPending ? "Verifying…" : "Verify"}
          </button>
          <button type="button" disabled={texts.length >= 10} onClick={() => setTexts([...texts, ""])}>
            Add an answer
          </button>
        </div>
      </form>
      <div aria-live="polite">
        {trial.data && (
          <Card
            title={
              <>
                Verdict <Badge of={trial.data.verdict} />
              </>
            }
            aside={<Legend />}
          >
            <Answers
              highlighted={trial.data.highlighted}
              findings={trial.data.contradictions}
              standing={(agent) => trial.data.standings[agent]}
            />
            {trial.data.verdict === "pass" && trial.data.highlighted.sources.length === 0 && (
              <p className="quiet">With no source, pass means that the answers agree, not that they are true.</p>
            )}
          </Card>
        )}
      </div>
    </Page>
  );
}
