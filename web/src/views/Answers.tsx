import type { ReactNode } from "react";
import type { Shapes } from "../api";
import { Badge, Prose } from "../parts";
import { Markdown, PlainText, withoutBold } from "./answers/Markdown";
import { Statements } from "./answers/Statements";

interface Props {
  highlighted: Shapes["Highlighted"];
  findings: string[];
  standing: (agent: string) => string | null | undefined;
  below?: (agent: string) => ReactNode;
}

/** The answers side by side, with the sources and the findings. */
export function Answers({ highlighted: { answers, sources }, findings, standing, below }: Props): ReactNode {
  return (
    <>
      <div className="answers">
        {answers.map((answer) => (
          <article key={answer.title} aria-label={answer.title}>
            <header>
              <h3>{answer.title}</h3>
              {standing(answer.title) && <Badge of={standing(answer.title) ?? ""} />}
            </header>
            <Markdown pieces={answer.pieces} />
            <div className="reasons">
              <Statements statements={answer.statements} />
            </div>
            {below?.(answer.title)}
          </article>
        ))}
      </div>
      {sources.map((source, at) => (
        <blockquote key={at} className="source">
          <h3>{source.title}</h3>
          <p>
            <PlainText pieces={source.pieces} />
          </p>
        </blockquote>
      ))}
      {findings.length > 0 && (
        <ul className="findings">
          {findings.map((finding, at) => (
            <li key={at}>
              <Prose text={withoutBold(finding)} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function Legend(): ReactNode {
  return (
    <span className="row legend">
      <mark className="backed" title="A source, a call or the other answers bear it out">
        backed
      </mark>
      <mark className="unsupported" title="Nothing bears it out, and nothing says otherwise">
        unsupported
      </mark>
      <mark className="doubtful" title="Something speaks against it, but does not show that it is wrong">
        doubtful
      </mark>
      <mark className="contradicted" title="A source, a call or the majority says otherwise">
        contradicted
      </mark>
    </span>
  );
}
