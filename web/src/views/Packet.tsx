import type { ReactNode } from "react";
import type { Shapes } from "../api";
import { Prose } from "../parts";

function Side({ title, text, other }: { title: "Before" | "After"; text: string; other: string }): ReactNode {
  const kept = new Set(other.split("\n"));
  const Changed = title === "Before" ? "del" : "ins";
  return (
    <div>
      <small className="quiet">{title}</small>
      <pre>
        {text
          .split("\n")
          .map((line, at) => (kept.has(line) ? <span key={at}>{line}</span> : <Changed key={at}>{line}</Changed>))}
      </pre>
    </div>
  );
}

/** What broke a plan, who did it, and what to do. */
export function Packet({ replan }: { replan: Shapes["Replan"] }): ReactNode {
  return (
    <>
      {replan.changes.map(({ code, message, by, before, after, likely }, at) => (
        <div key={at} className="change">
          <p>
            <Prose text={message} />
          </p>
          <p className="quiet">
            <code>{code}</code>
            {by && (
              <>
                {" "}
                by <strong>{by}</strong>
              </>
            )}
            {likely && (
              <>
                , likely now <code>{likely}</code>
              </>
            )}
          </p>
          {(before || after) && (
            <div className="diff">
              <Side title="Before" text={before ?? ""} other={after ?? ""} />
              <Side title="After" text={after ?? ""} other={before ?? ""} />
            </div>
          )}
        </div>
      ))}
      {replan.more && (
        <p className="quiet">
          <Prose text={replan.more} />
        </p>
      )}
    </>
  );
}
