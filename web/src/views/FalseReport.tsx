import type { ReactNode } from "react";
import { Link } from "wouter";
import { ActionButton, Outcome, useAction } from "../actions";
import { api, byId, useIsOperator, useRead, type Shapes } from "../api";
import { Card, Loaded, Problem, Prose, When, to } from "../parts";
import { Person, useToneOf } from "../Person";

type Report = Shapes["FalseReport"];

const FINDERS: Record<Report["found_by"], string> = {
  stop_hook: "The stop hook found this at the end of a turn, and told the agent or its user.",
  verdict: "A recorded verdict found this.",
};

function Dismissal({ id }: { id: string }): ReactNode {
  const report = useRead(["false report", id], () => api.GET("/api/false-reports/{id}", byId(id)));
  const tone = useToneOf(report.data?.dismissed_by);
  return (
    <Loaded query={report}>
      {({ dismissed_by, dismissed_at }) =>
        dismissed_by &&
        dismissed_at && (
          <Outcome tone={tone}>
            Dismissed by <Person name={dismissed_by} /> at <When at={dismissed_at} />. Its evidence stays in the log.
          </Outcome>
        )
      }
    </Loaded>
  );
}

export function FalseReport({ report, isWaiting }: { report: Report; isWaiting: boolean }): ReactNode {
  const dismiss = useAction(() => api.POST("/api/false-reports/{id}/dismiss", byId(report.id)));
  const isOperator = useIsOperator();
  return (
    <Card
      title={
        <>
          <span className={`badge ${isWaiting ? "bad" : "plain"}`}>false report</span> {report.agents.join(", ")}{" "}
          reported what its calls do not show
        </>
      }
      aside={<Link href={to("/evidence", report.trace_id)}>Its evidence</Link>}
    >
      {report.contradictions.map((sentence, at) => (
        <blockquote key={at}>
          <Prose text={sentence} />
        </blockquote>
      ))}
      <p className="quiet">
        <When at={report.created_at} />. {FINDERS[report.found_by]}
        {report.contradictions.length === 0 && " Its words have been erased."}
      </p>
      {!isWaiting && <Dismissal id={report.id} />}
      {isWaiting && isOperator && (
        <div className="row ruling">
          <ActionButton disabled={dismiss.isPending} onClick={() => dismiss.run()}>
            Dismiss
          </ActionButton>
        </div>
      )}
      <Problem error={dismiss.error} />
    </Card>
  );
}
