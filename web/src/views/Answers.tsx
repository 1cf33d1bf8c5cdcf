import type { ReactNode } from "react";
import type { Shapes } from "../api";
import { Badge } from "../parts";

function Marked({ pieces }: Shapes["Passage"]): ReactNode {
  return (
    <p className="words">
      {pieces.map(({ text, mark }, at) =>
        mark ? (
          <mark key={at} className={mark} title={mark}>
            {text}
          </mark>
        ) : (
          text
        ),
      )}
    </p>
  );
}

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
          <article key={answer.title}>
            <header>
              <h3>{answer.title}</h3>
              {standing(answer.title) && <Badge of={standing(answer.title) ?? ""} />}
            </header>
            <Marked {...answer} />
            {below?.(answer.title)}
          </article>
        ))}
      </div>
      {sources.map((source) => (
        <blockquote key={source.title}>
          <h3>{source.title}</h3>
          <Marked {...source} />
        </blockquote>
      ))}
      {findings.length > 0 && (
        <ul className="findings">
          {findings.map((finding, at) => (
            <li key={at}>{finding}</li>
          ))}
        </ul>
      )}
    </>
  );
}

export function Legend(): ReactNode {
  return (
    <>
      <mark className="agrees">agrees</mark>
      <mark className="conflicts">conflicts</mark>
    </>
  );
}
