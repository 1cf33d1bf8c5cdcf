import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { api, useChange, useIsOperator, useRead } from "../api";
import { Badge, Card, Empty, Loaded, Page, Pager, Problem, Table, When, figure, to } from "../parts";

const KINDS = ["plan", "intent", "acceptance", "execution", "request", "verdict", "settlement", "registry"];

function Search(): ReactNode {
  const [filter, setFilter] = useState({ q: "", kind: "" });
  const [before, setBefore] = useState<number>();
  const page = useRead(["entries", filter, before], () =>
    api.GET("/api/evidence/entries", { params: { query: { ...filter, before, limit: 25 } } }),
  );
  const search = (form: HTMLFormElement): void => {
    const given = new FormData(form);
    setFilter({ q: String(given.get("q")).trim(), kind: String(given.get("kind")) });
    setBefore(undefined);
  };
  return (
    <Card
      title="The log"
      aside={
        <form
          role="search"
          className="row"
          onSubmit={(event) => {
            event.preventDefault();
            search(event.currentTarget);
          }}
        >
          <input type="search" name="q" aria-label="Search the log" placeholder="A name, an id or a step" />
          <select name="kind" aria-label="Kind of entry" onChange={(event) => event.target.form?.requestSubmit()}>
            <option value="">Any kind</option>
            {KINDS.map((kind) => (
              <option key={kind}>{kind}</option>
            ))}
          </select>
          <button>Search</button>
        </form>
      }
    >
      <Loaded query={page}>
        {({ entries, next }) => (
          <>
            <Table
              rows={entries}
              empty={
                filter.q || filter.kind ? (
                  <Empty>No entry matches{next != null && " among these. The next page searches older ones"}.</Empty>
                ) : (
                  <Empty command="nexus proxy -- YOUR-MCP-SERVER">
                    The log is empty. Sign a receipt for every tool call with:
                  </Empty>
                )
              }
              columns={[
                ["Entry", (entry) => entry.index, "number wide"],
                ["Kind", (entry) => <Badge of={entry.kind} />],
                [
                  "What happened",
                  (entry) => (
                    <Link className="clipped" href={to("/evidence", entry.trace_id)}>
                      {entry.summary || entry.trace_id}
                    </Link>
                  ),
                ],
                ["Time", (entry) => <When at={entry.time} />, "number wide"],
              ]}
            />
            <Pager at={before} next={next} go={setBefore} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Checker(): ReactNode {
  const check = useChange(async (file: File) => api.POST("/api/evidence/check", { body: { pack: await file.text() } }));
  if (!useIsOperator())
    return (
      <Card title="Check a pack">
        <Empty command="nexus pack verify pack.json --trust keys.json">Anyone can check a pack offline:</Empty>
      </Card>
    );
  return (
    <Card
      title="Check a pack"
      aside={<span role="status">{check.data && <Badge of={check.data.verified ? "verified" : "refused"} />}</span>}
    >
      <label className="drop">
        {check.variables
          ? `${check.variables.name}${check.isPending ? ": checking…" : ""}`
          : "Drop a pack here, or choose a file"}
        <input
          type="file"
          aria-label="Pack to check"
          onChange={({ target }) => {
            if (target.files?.[0]) check.mutate(target.files[0]);
            target.value = "";
          }}
        />
      </label>
      <Problem error={check.error} />
      <Table
        rows={check.data?.checks ?? []}
        columns={[
          ["Result", (own) => <Badge of={own.status} />],
          [
            "Check",
            (own) => (
              <>
                {own.name}
                <small className="quiet block">{own.detail}</small>
              </>
            ),
          ],
        ]}
      />
    </Card>
  );
}

function Checkpoint(): ReactNode {
  return (
    <Card
      title="Checkpoint"
      aside={
        <a href="/api/evidence/keys" download="keys.json">
          Download the keys
        </a>
      }
    >
      <Loaded query={useRead(["checkpoint"], () => api.GET("/api/evidence/checkpoint"))}>
        {({ checkpoint, size, anchors }) => (
          <>
            <details>
              <summary>Signed over {figure(size)} entries</summary>
              <pre>{checkpoint}</pre>
            </details>
            <Table
              rows={anchors}
              empty={
                <p className="notice doubt">
                  No witness or anchor has seen this log, so whoever holds its key could rewrite it. Add one with{" "}
                  <code>nexus peer add</code> or <code>nexus anchor</code>.
                </p>
              }
              columns={[
                ["Witness or anchor", (anchor) => anchor.service],
                ["Entries seen", (anchor) => figure(anchor.size), "number"],
              ]}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function Evidence(): ReactNode {
  return (
    <Page title="Evidence" lead="Every decision, call, verdict and payment, signed into one log.">
      <div className="halves">
        <Checkpoint />
        <Checker />
      </div>
      <Search />
    </Page>
  );
}
