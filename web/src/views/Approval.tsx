import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { ActionButton, Outcome, useAction } from "../actions";
import { api, byId, useRead, type Shapes } from "../api";
import { Badge, Card, Field, Loaded, Problem, Prose, When, to } from "../parts";
import { Person, useToneOf } from "../Person";
import { Verbatim, indented } from "../Verbatim";

type Call = Shapes["WaitingCall"];

/** The call's own trace says who decided, and what the proxy then did. */
function Decision({ entries }: { entries: Shapes["Line"][] }): ReactNode {
  const consent = entries.find(({ kind }) => kind === "consent");
  const signed = consent?.envelope as { person: string; decision: string } | undefined;
  const end = entries.findLast(({ kind }) => kind === "acceptance" || kind === "execution");
  const isAllowed = signed?.decision.toLowerCase() === "accepted";
  const isRefusedAnyway = isAllowed && end?.kind === "acceptance" && end.summary.startsWith("refused");
  const tone = useToneOf(signed?.person);
  return (
    <Outcome tone={isRefusedAnyway ? "bad" : tone}>
      {consent && signed ? (
        <>
          {isAllowed ? "Allowed" : "Denied"} by <Person name={signed.person} /> at <When at={consent.time} />.
        </>
      ) : (
        "Nobody decided, and the call no longer waits."
      )}
      {end && (isAllowed || !signed) && (
        <>
          {" "}
          Outcome: <Prose text={end.summary} />
        </>
      )}
    </Outcome>
  );
}

function HowItEnded({ call }: { call: Call }): ReactNode {
  const trace = useRead(["approval", call.id], () => api.GET("/api/evidence/traces/{id}", byId(call.trace_id)));
  return <Loaded query={trace}>{({ entries }) => <Decision entries={entries} />}</Loaded>;
}

export function Approval({ call, isWaiting }: { call: Call; isWaiting: boolean }): ReactNode {
  const [reason, setReason] = useState("");
  const decide = useAction((verb: "allow" | "deny") =>
    api.POST(`/api/approvals/{id}/${verb}`, { ...byId(call.id), body: { reason: reason || undefined } }),
  );
  return (
    <Card
      title={
        <>
          <Badge of={isWaiting ? "hold" : "closed"} /> <Verbatim text={call.agent} /> {isWaiting ? "wants" : "wanted"}{" "}
          to call{" "}
          <code>
            <Verbatim text={call.tool} />
          </code>
          {call.server && (
            <>
              {" "}
              on <Verbatim text={call.server} />
            </>
          )}
          {Number(call.cost) > 0 && `, at a cost of ${call.cost}`}
        </>
      }
      aside={<Link href={to("/evidence", call.trace_id)}>Its evidence</Link>}
    >
      <p className="quiet">
        It {isWaiting ? "needs" : "needed"} a person: <Prose text={call.why} />.{" "}
        {isWaiting && (
          <>
            With no decision by <When at={call.expires_at} />, it is refused.
          </>
        )}
      </p>
      {call.arguments == null ? (
        <p className="notice doubt">Its arguments have been erased.</p>
      ) : (
        <pre className="exact" tabIndex={0}>
          <Verbatim text={indented(call.arguments)} />
        </pre>
      )}
      <div className="stack ruling">
        {isWaiting ? (
          <div className="row bottom">
            <Field label="Reason (optional)">
              {(id) => (
                <input id={id} maxLength={500} value={reason} onChange={(event) => setReason(event.target.value)} />
              )}
            </Field>
            <ActionButton className="primary" disabled={decide.isPending} onClick={() => decide.run("allow")}>
              Allow
            </ActionButton>
            <ActionButton disabled={decide.isPending} onClick={() => decide.run("deny")}>
              Deny
            </ActionButton>
          </div>
        ) : (
          <HowItEnded call={call} />
        )}
      </div>
      <Problem error={decide.error} />
    </Card>
  );
}
