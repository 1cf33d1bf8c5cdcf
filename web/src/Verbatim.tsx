// Text that a person approves must be shown as it is: nothing in it may hide, or reorder what is around it.
import type { ReactNode } from "react";

const HIDDEN = /((?![\t\n])[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/u;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;
/** Deeper levels are indented no further. */
const DEPTH = 20;

export function Verbatim({ text }: { text: string }): ReactNode {
  const name = (letter: string): string => `U+${letter.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  return text.split(HIDDEN).map((piece, at) =>
    at % 2 ? (
      <span key={at} className="badge doubt" title="An invisible character">
        {name(piece)}
      </span>
    ) : (
      piece
    ),
  );
}

/** Lays JSON out without parsing it, which would round long numbers and drop repeated members. */
export function indented(json: string): string {
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(Math.max(0, Math.min(depth, DEPTH)))}`;
  const pieces = (json.match(JSON_TOKEN) ?? []).map((token) => {
    switch (token) {
      case "{":
      case "[":
        depth += 1;
        return token + newLine();
      case "}":
      case "]":
        depth -= 1;
        return newLine() + token;
      case ",":
        return token + newLine();
      case ":":
        return ": ";
      default:
        return token;
    }
  });
  return pieces.join("");
}
