// Whether the server answered the last time that it was asked.
import { useSyncExternalStore } from "react";

let isReachable = true;
const listeners = new Set<() => void>();

function note(hasAnswered: boolean): void {
  if (isReachable === hasAnswered) return;
  isReachable = hasAnswered;
  listeners.forEach((listener) => listener());
}

export function onReachabilityChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** `fetch` fails with a `TypeError` when no answer comes. */
export const isUnreachable = (error: unknown): boolean => error instanceof TypeError;

/** As `fetch`, and notes whether an answer came. */
export async function reach(input: RequestInfo, init?: RequestInit): Promise<Response> {
  try {
    const response = await fetch(input, init);
    note(true);
    return response;
  } catch (error) {
    if (isUnreachable(error)) note(false);
    throw error;
  }
}

export const useIsReachable = (): boolean => useSyncExternalStore(onReachabilityChange, () => isReachable);
