import { useContext, type ReactNode } from "react";
import { Link } from "wouter";
import { SessionContext, useIsOperator } from "../api";
import { Card } from "../parts";

interface StartProps {
  title: string;
  /** Where an example runs at once, and what the way there says. */
  example?: [href: string, label: string];
  command: string;
  children: ReactNode;
}

function Start({ title, example, command, children }: StartProps): ReactNode {
  return (
    <li>
      <h3>{title}</h3>
      <p>{children}</p>
      {example && (
        <Link className="button primary" href={example[0]}>
          {example[1]}
        </Link>
      )}
      <small className="quiet">With your own:</small>
      <code>{command.split(/( )/).map((word, at) => (at % 2 ? word : <span key={at}>{word}</span>))}</code>
    </li>
  );
}

/** While the log is empty: a result of each part in one click, and the command that gets the same for real. */
export function FirstVisit(): ReactNode {
  const session = useContext(SessionContext);
  const isOperator = useIsOperator();
  if (session?.log_size !== 0) return null;
  return (
    <Card title="Start here" aside="The examples change nothing">
      <ul className="starts">
        <Start
          title="Check an answer"
          example={isOperator ? ["/verdicts/try?example=1", "Catch a wrong answer"] : undefined}
          command="nexus verify -q QUESTION answer.txt --source terms.md"
        >
          Three agents answer one question. See which statements the source backs, and which it contradicts.
        </Start>
        <Start
          title="Guard a plan"
          example={["/plans/demo/route", "Stop a stale plan"]}
          command={session.has_repository ? "nexus init" : `nexus login ${location.origin}`}
        >
          One agent changes the code that another relies on. See the guard stop the second before it writes.
        </Start>
        <Start
          title="Know what the tools did"
          example={isOperator ? ["/verdicts/try?of=transcript&example=1", "Catch a false report"] : undefined}
          command="nexus proxy -- YOUR-MCP-SERVER"
        >
          An agent says that a refund was issued, and its tool says otherwise. The proxy signs each call as evidence.
        </Start>
      </ul>
    </Card>
  );
}
