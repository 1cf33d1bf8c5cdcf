import type { ReactNode } from "react";
import type { Shapes } from "../../api";
import { count } from "../../parts";
import { withoutBold } from "./Markdown";

type Statement = Shapes["Statement"];

const MOST_SHOWN = 100;
const stands = ({ mark }: Statement): boolean => mark === "backed" || mark === "unchecked";

/** As "2 backed statements, 1 unchecked statement". */
function tally(statements: Statement[]): string {
  const groups = [...Map.groupBy(statements, ({ mark }) => mark)];
  return groups.map(([mark, group]) => count(group.length, `${mark} statement`)).join(", ");
}

function List({ statements }: { statements: Statement[] }): ReactNode {
  return (
    <ul className="statements">
      {statements.slice(0, MOST_SHOWN).map(({ text, mark, risk, rule, reason, passage }, at) => (
        <li key={at} className={mark}>
          <div className="row">
            <span className="badge">{mark}</span>
            <span title="How likely it is that the evidence does not bear it out">risk {risk.toFixed(2)}</span>
            <code>{rule}</code>
          </div>
          <q className="clipped">{withoutBold(text)}</q>
          {reason && <p className="quiet sentence">{reason}.</p>}
          {passage && (
            <p className="passage">
              <strong>{mark === "unsupported" ? `Nearest in ${passage.from}` : passage.from}:</strong>{" "}
              {withoutBold(passage.text)}
            </p>
          )}
        </li>
      ))}
      {statements.length > MOST_SHOWN && <li className="unchecked">And {statements.length - MOST_SHOWN} more.</li>}
    </ul>
  );
}

/** Why each statement stood or fell. Those with nothing against them are folded. */
export function Statements({ statements }: { statements: Statement[] }): ReactNode {
  const fallen = statements.filter((statement) => !stands(statement)).toSorted((a, b) => b.risk - a.risk);
  const standing = statements.filter(stands);
  return (
    <>
      {fallen.length > 0 && <List statements={fallen} />}
      {standing.length > 0 && (
        <details>
          <summary className="quiet">{tally(standing)}</summary>
          <List statements={standing} />
        </details>
      )}
    </>
  );
}
