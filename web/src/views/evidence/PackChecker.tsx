import { useState, type ReactNode } from "react";
import { FileDrop } from "../../FileDrop";
import { Badge, Card, Page, Problem, Prose, Table, When, count, figure, tone } from "../../parts";
import { useChecking, type Checking, type Given, type PackReport } from "./checking";
import { Stored } from "./Content";
import { Outcomes, amount } from "./Timeline";

const ROWS_SHOWN = 200;

function Status({ done, report, error, hasOwnKeys }: Checking & { hasOwnKeys: boolean }): ReactNode {
  if (report?.verified) {
    return (
      <p className="notice good">
        <strong>Verified</strong> against {hasOwnKeys ? "the keys that you chose" : "the keys that this server gave"}.
      </p>
    );
  }
  if (report || error) {
    const failure = report?.checks.find(({ status }) => tone(status) === "bad");
    return (
      <p className="notice bad">
        <strong>Not verified</strong>: {error ? <Prose text={error} /> : "do not rely on anything in this pack"}.
        {failure && (
          <span className="block">
            <Prose text={failure.detail} />
          </span>
        )}
      </p>
    );
  }
  return (
    done !== undefined && (
      <p className="row">
        Checking… <progress aria-label="Checked so far" value={done} />
      </p>
    )
  );
}

function Period({ did, since, until, entries, totals, losses }: NonNullable<PackReport["period"]>): ReactNode {
  const moment = (time: string): string =>
    new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });
  return (
    <Card title="What the pack shows">
      {losses.map((loss, at) => (
        <p key={at} className="notice bad">
          A loss is on record: {loss}.
        </p>
      ))}
      <dl className="facts">
        <dt>Log</dt>
        <dd>
          <code>{did}</code>
        </dd>
        <dt>Period</dt>
        <dd>
          From {Date.parse(since) === 0 ? "its start" : moment(since)} until {moment(until)}
        </dd>
        <dt>Entries</dt>
        <dd>{figure(entries)}, with none changed or left out</dd>
        <dt>Calls</dt>
        <dd className="row">
          {count(totals.calls, "call")} <Outcomes counts={totals.outcomes} />{" "}
          {totals.calls > 0 && <span>at a cost of {amount(totals.cost)}</span>}
        </dd>
      </dl>
    </Card>
  );
}

function Steps({ steps, disclosures }: PackReport): ReactNode {
  const isCut = Math.max(steps.length, disclosures?.length ?? 0) > ROWS_SHOWN;
  return (
    <Card title="What its signers state" aside={isCut && `The first ${ROWS_SHOWN}`}>
      <Table
        rows={steps.slice(0, ROWS_SHOWN)}
        columns={[
          ["Kind", (step) => <Badge of={step.kind} />, "narrow"],
          ["What happened", (step) => <Prose text={step.summary} />],
          ["Time", (step) => <When at={step.time} />, "number time"],
        ]}
      />
      {disclosures?.slice(0, ROWS_SHOWN).map(({ part, text }, at) => (
        <details key={at}>
          <summary>Disclosed: {part}</summary>
          <Stored text={text} />
        </details>
      ))}
    </Card>
  );
}

function Checks({ checks }: PackReport): ReactNode {
  return (
    <Card title="What was checked">
      <Table
        rows={checks}
        columns={[
          ["Result", (check) => <Badge of={check.status} />, "narrow"],
          [
            "Check",
            (check) => (
              <>
                {check.name}
                <small className="quiet block">
                  <Prose text={check.detail} />
                </small>
              </>
            ),
          ],
        ]}
      />
    </Card>
  );
}

export function PackChecker(): ReactNode {
  const [given, setGiven] = useState<Given>({ keys: [] });
  const checking = useChecking(given);
  const { report } = checking;
  return (
    <Page
      title="Check a pack"
      lead="A pack of any size is checked here in your browser, and is sent nowhere."
      back={["/evidence", "Evidence"]}
    >
      <section className="card">
        <div className="halves">
          <FileDrop label="Pack to check" onFiles={([pack]) => setGiven({ ...given, pack })}>
            {given.pack?.name ?? "Drop a pack here, or choose a file"}
          </FileDrop>
          <FileDrop label="Keys to trust" multiple onFiles={(keys) => setGiven({ ...given, keys })}>
            {given.keys.map(({ name }) => name).join(", ") || "Optional: keys of your own, in place of this server's"}
          </FileDrop>
        </div>
        <Problem error={checking.failure ?? null} />
        <div role="status">
          <Status {...checking} hasOwnKeys={given.keys.length > 0} />
        </div>
        <p className="quiet">
          This page comes from the server whose log it checks. To rely on nothing of that server, keep{" "}
          <a href="/static/check.html" download>
            the offline checker
          </a>{" "}
          and the keys from a time or a source that you trust.
        </p>
      </section>
      {report?.verified && (report.period ? <Period {...report.period} /> : <Steps {...report} />)}
      {report && <Checks {...report} />}
    </Page>
  );
}
