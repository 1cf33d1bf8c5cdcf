// Only the server can end a session, since a page cannot touch its cookie. Until the server has, this browser remembers
// that it is signed out, and shows nothing.
import { useSyncExternalStore } from "react";
import { cache } from "./api";
import { reach } from "./connection";

const KEY = "signing-out";
const RETRY_MILLISECONDS = 2000;

const isSigningOut = (): boolean => localStorage.getItem(KEY) !== null;

function subscribe(onChange: () => void): () => void {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
}

export const useIsSigningOut = (): boolean => useSyncExternalStore(subscribe, isSigningOut);

/** Asks the server to end the session, if that is still to do. Tabs take turns, so none ends a later session. */
export async function finishSigningOut(): Promise<void> {
  const finish = async (): Promise<void> => {
    if (!isSigningOut()) return;
    const reply = await reach("/auth/session", { method: "DELETE" });
    if (!reply.ok && reply.status !== 401) throw new Error(`The server answered with HTTP ${reply.status}.`);
    await cache.resetQueries();
    localStorage.removeItem(KEY);
    dispatchEvent(new Event("storage"));
  };
  // A page that comes over plain HTTP has no locks.
  await ("locks" in navigator ? navigator.locks.request(KEY, finish) : finish());
}

export function keepSigningOut(): void {
  finishSigningOut().catch(() => setTimeout(keepSigningOut, RETRY_MILLISECONDS));
}

export function signOut(): void {
  localStorage.setItem(KEY, "");
  // Other tabs get this event by themselves.
  dispatchEvent(new Event("storage"));
  void cache.resetQueries();
  keepSigningOut();
}
