import type { ReactNode } from "react";
import type { Shapes } from "../../api";
import { Answers } from "../Answers";

/** A case's answers, as its verdict marks them. */
export function Judged({ verdict, basis, standings, contradictions, highlighted }: Shapes["Judged"]): ReactNode {
  return (
    <>
      <Answers highlighted={highlighted} findings={contradictions} standing={(agent) => standings[agent]} />
      {verdict === "pass" && basis === "agreement" && (
        <p className="quiet">With no source, pass means that the answers agree, not that they are true.</p>
      )}
    </>
  );
}
