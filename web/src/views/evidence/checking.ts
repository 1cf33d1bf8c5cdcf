// Runs the offline checker's worker and WebAssembly on a file. The file never leaves the browser.
import { useEffect, useState } from "react";
import { refusal } from "../../api";
import { reach } from "../../connection";

/** What checker/lib.rs emits. */
export interface PackReport {
  verified: boolean;
  checks: { name: string; status: string; detail: string }[];
  steps: { time: string; kind: string; summary: string }[];
  disclosures: { part: string; text?: string }[] | null;
  period: {
    did: string;
    since: string;
    until: string;
    entries: number;
    totals: { calls: number; cost: string; outcomes: Record<string, number> };
    losses: string[];
  } | null;
}

export interface Given {
  pack?: File;
  /** With none, the keys of this log and its peers are used. */
  keys: File[];
}

export interface Checking {
  /** From 0 to 1. */
  done?: number;
  report?: PackReport;
  /** Why the pack is not verified, if it could not even be read. */
  error?: string;
  /** Why the check could not be run. */
  failure?: Error;
}

async function download(path: string): Promise<Blob> {
  const response = await reach(path);
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => undefined));
  return response.blob();
}

async function start(worker: Worker, { pack, keys }: Given): Promise<void> {
  const program = await (await download("/static/checker.wasm")).arrayBuffer();
  const trusted = keys.length > 0 ? keys : [await download("/api/evidence/keys?peers=true")];
  worker.postMessage({ program, keys: trusted, pack }, [program]);
}

export function useChecking(given: Given): Checking {
  const [latest, setLatest] = useState<[Given, Checking]>();
  useEffect(() => {
    if (!given.pack) return;
    let isCurrent = true;
    const tell = (checking: Checking): void => {
      if (isCurrent) setLatest([given, checking]);
    };
    const worker = new Worker("/static/checker.js");
    worker.onerror = () => tell({ failure: new Error("the checker could not be started") });
    worker.onmessage = ({ data }) => {
      if (!data.calls) tell(data);
      if (data.report || data.error) worker.terminate();
    };
    start(worker, given).catch((failure) => tell({ failure }));
    return () => {
      isCurrent = false;
      worker.terminate();
    };
  }, [given]);
  // The result for other files must not show for a moment beside these.
  return latest?.[0] === given ? latest[1] : { done: given.pack && 0 };
}
