import { useState } from "react";

/** How many items that have left stay on the page. */
const DEPARTED = 30;

export interface Kept<T> {
  item: T;
  /** It is still in the server's list. If not, `item` is as it was last seen there. */
  isWaiting: boolean;
}

function merged<T extends { key: string }>(kept: Kept<T>[], waiting: T[]): Kept<T>[] {
  const latest = new Map(waiting.map((item) => [item.key, item]));
  const known = new Set(kept.map(({ item }) => item.key));
  const all = [
    ...kept.map(({ item }) => ({ item: latest.get(item.key) ?? item, isWaiting: latest.has(item.key) })),
    ...waiting.filter(({ key }) => !known.has(key)).map((item) => ({ item, isWaiting: true })),
  ];
  const dropped = new Set(all.filter(({ isWaiting }) => !isWaiting).slice(0, -DEPARTED));
  return all.filter((one) => !dropped.has(one));
}

/**
 * A list in which nothing moves under the pointer: what leaves `waiting` keeps its place, and what is new goes last.
 * `waiting` must keep its identity between renders. The second result drops what has left.
 */
export function useKept<T extends { key: string }>(waiting: T[]): [Kept<T>[], () => void] {
  const [state, setState] = useState({ waiting, kept: merged([], waiting) });
  if (state.waiting !== waiting) setState({ waiting, kept: merged(state.kept, waiting) });
  return [state.kept, () => setState({ waiting, kept: merged([], waiting) })];
}
