import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { NexusError, defaultUrl, send } from "./http.js";
import { type Report, type Result, resultOf } from "./results.js";
import type { Answers } from "./verifier.js";

const RETRY_MILLISECONDS = [500, 1000, 2000, 4000];

/** Further members of a request. */
export interface Options {
  capability?: string;
  budget?: number;
  sources?: string[];
  min_agents?: number;
  [member: string]: unknown;
}

export interface Response {
  request_id: string;
  status: "completed" | "failed" | "rejected" | "timeout";
  from_agent: string;
  answer: string;
  confidence: number;
  cost: number;
  error: string | null;
  meta: Record<string, unknown>;
}

export interface JudgedAnswer {
  agent_id: string;
  agent_name: string;
  answer: string;
  standing: "supported" | "contradicted" | "evasive" | "undecided" | null;
  settlement: "paid" | "held" | "refunded" | "slashed";
  amount: number;
  escrow_id: string | null;
}

export interface Verification {
  request_id: string;
  trace_id: string;
  verdict: "pass" | "suspicious" | "fail" | "inconclusive";
  best_answer: string | null;
  answers: JudgedAnswer[];
  contradictions: string[];
  review_id: string | null;
  error: string | null;
}

export class NexusClient {
  readonly #send: (method: string, path: string, body?: object) => Promise<string>;

  /** `key` is an agent's key, or an operator or verifier token. */
  constructor(nexusUrl = defaultUrl(), key = process.env.NEXUS_KEY) {
    if (!key) throw new Error("give `key` or NEXUS_KEY, from `nexus agent add NAME`");
    this.#send = (method, path, body) => send(nexusUrl, key, method, path, body, 900);
  }

  #submit<T>(path: string, given: object): Promise<T> {
    // Under one id, a retry cannot be charged twice.
    return this.#post(path, { request_id: randomUUID(), ...given });
  }

  async #post<T>(path: string, request: object): Promise<T> {
    for (const pause of RETRY_MILLISECONDS) {
      try {
        return JSON.parse(await this.#send("POST", path, request));
      } catch (cause) {
        if (cause instanceof NexusError && ![429, 502, 503].includes(cause.status)) throw cause;
        await sleep(pause);
      }
    }
    return JSON.parse(await this.#send("POST", path, request));
  }

  /** Asks one provider. */
  request(query: string, options: Options = {}): Promise<Response> {
    return this.#submit("/api/protocol/request", { query, ...options });
  }

  /** Has the server verify these answers, and asks nobody. It needs a verifier or operator token. */
  verify(query: string, options: Options & { answers: Answers }): Promise<Result>;
  /** Asks several providers, and settles on the verdict. */
  verify(query: string, options?: Options): Promise<Verification>;
  async verify(query: string, options: Options = {}): Promise<Result | Verification> {
    if ("answers" in options || "answer" in options) {
      return resultOf(await this.#post<Report>("/api/verify", { query, ...options }));
    }
    return this.#submit<Verification>("/api/protocol/verify", { query, ...options });
  }

  async balance(agent: string): Promise<number> {
    return JSON.parse(await this.#send("GET", `/api/payments/wallets/${encodeURIComponent(agent)}`)).balance;
  }

  /** Stops a payment until there is a ruling. Returns the review's id. */
  async dispute(escrowId: string, reason: string): Promise<string> {
    const result = JSON.parse(
      await this.#send("POST", `/api/defense/escrows/${encodeURIComponent(escrowId)}/dispute`, { reason }),
    );
    if (result.error) throw new NexusError(409, result.error);
    return result.review_id;
  }

  /** The request's Dispute Pack, as the text that `nexus pack verify` reads. */
  pack(requestId: string, { disclose = false } = {}): Promise<string> {
    return this.#send("GET", `/api/evidence/packs/${encodeURIComponent(requestId)}?disclose=${disclose}`);
  }
}
