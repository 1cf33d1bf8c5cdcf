import type { ReactNode } from "react";
import { api, byId, useRead, type Shapes } from "../api";
import { Graph } from "../Graph";
import { Badge, Card, Loaded, Page, When } from "../parts";

const DRAWN = 200;

function Causes({ entries }: { entries: Shapes["Line"][] }): ReactNode {
  const depths = new Map<string, number>();
  for (const { hash, parents } of entries)
    depths.set(hash, Math.max(-1, ...parents.map((parent) => depths.get(parent) ?? -1)) + 1);
  return (
    <Graph
      label="What caused what"
      boxes={entries.map(({ hash, index, kind, summary }) => ({
        id: hash,
        column: depths.get(hash) ?? 0,
        kind: `${index} · ${kind}`,
        label: summary,
        tone: "plain",
      }))}
      arrows={entries.flatMap(({ hash, parents }) =>
        parents.filter((parent) => depths.has(parent)).map((from) => ({ from, to: hash, tone: "plain" })),
      )}
    />
  );
}

export function Trace({ id }: { id: string }): ReactNode {
  const trace = useRead(["trace", id], () => api.GET("/api/evidence/traces/{id}", byId(id)));
  const pack = `/api/evidence/packs/${encodeURIComponent(id)}`;
  return (
    <Page
      title="Trace"
      lead={id}
      back={["/evidence", "Evidence"]}
      actions={
        trace.data && (
          <>
            <a className="button primary" href={pack} download="pack.json">
              Download the pack
            </a>
            <a className="button" href={`${pack}?disclose=true`} download="pack-disclosed.json">
              With its content
            </a>
          </>
        )
      }
    >
      <Loaded query={trace}>
        {({ entries }) => (
          <>
            <Card title="What caused what" aside={entries.length > DRAWN && `The first ${DRAWN} entries`}>
              <Causes entries={entries.slice(0, DRAWN)} />
            </Card>
            <Card title="Entries">
              {entries.map(({ index, kind, summary, time, envelope }) => (
                <details key={index}>
                  <summary>
                    <Badge of={kind} /> {summary}{" "}
                    <span className="quiet">
                      <When at={time} />
                    </span>
                  </summary>
                  <pre>{JSON.stringify(envelope, null, 2)}</pre>
                </details>
              ))}
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
