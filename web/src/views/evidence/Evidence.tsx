import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, useRead } from "../../api";
import { Card, Loaded, Page, Table, figure } from "../../parts";
import { Timeline } from "./Timeline";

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
              <summary>Signed over {size === 1 ? "1 entry" : `${figure(size)} entries`}</summary>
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
    <Page
      title="Evidence"
      lead="Every decision, call, verdict and payment, signed into one log."
      actions={
        <Link className="button" href="/evidence/check">
          Check a pack
        </Link>
      }
    >
      <Timeline />
      <Checkpoint />
    </Page>
  );
}
