import { useContext, type ReactNode } from "react";
import { SessionContext } from "./api";

const NAMES = new Map([
  ["verifier", "further providers"],
  ["nexus", "Nexus"],
  ["operator:local", "the operator at the command line"],
]);

/** Whoever the log names as having decided something. */
export function Person({ name }: { name: string }): ReactNode {
  const isOwn = useContext(SessionContext)?.name === name;
  return <strong title={name}>{isOwn ? "you" : (NAMES.get(name) ?? name)}</strong>;
}

/** Another's decision must not look like one's own success. */
export function useToneOf(name: string | null | undefined): string {
  return useContext(SessionContext)?.name === name ? "good" : "doubt";
}
