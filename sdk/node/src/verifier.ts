import { resolve } from "node:path";
import { Process, VerifyError } from "./process.js";
import type { Result } from "./results.js";

/** One answer, several, or each agent's by its name. */
export type Answers = string | readonly string[] | Readonly<Record<string, string>>;
/** Texts, or LangChain's or LlamaIndex's documents. An empty list backs nothing. With none, answers are compared. */
export type Contexts = string | readonly (string | object)[];

export interface VerifierOptions {
  /** Files and folders that every case is held against. */
  sources?: string | readonly string[];
  /** As for `--model`. */
  model?: string;
  /** As for `--field`: `{ sources: "passages" }`. */
  fields?: Readonly<Record<string, string>>;
}

/** Keeps one `nexus` process from its first case on, so the models are loaded once. */
export class Verifier {
  readonly #options: string[];
  #process: Process | undefined;

  constructor({ sources = [], model, fields = {} }: VerifierOptions = {}) {
    this.#options = [
      ...[sources].flat().map((path) => `--source=${resolve(path)}`),
      ...Object.entries(fields).map(([role, name]) => `--field=${role}=${name}`),
      ...(model === undefined ? [] : [`--model=${model}`]),
    ];
  }

  /** Holds the answer against the contexts or, with none, several answers against each other. */
  async verify(question: string, answer: Answers, contexts?: Contexts, options?: { schema?: object }): Promise<Result> {
    // One text is never searched for a list, as a table's cell would be.
    const answers = typeof answer === "string" ? [answer] : answer;
    const sources = typeof contexts === "string" ? [contexts] : contexts;
    return this.#submit([{ query: question, answers, sources, schema: options?.schema }])[0];
  }

  /** Verifies cases in any form that `nexus verify` reads. */
  async verifyBatch(cases: Iterable<object>): Promise<Result[]> {
    const outcomes = await Promise.allSettled(this.#submit([...cases]));
    return outcomes.map((outcome, index) => {
      if (outcome.status === "fulfilled") return outcome.value;
      throw new VerifyError(`the case at index ${index}: ${outcome.reason.message}`);
    });
  }

  /** Ends the process and frees its models. The next case starts another. */
  close(): void {
    this.#process?.close();
  }

  #submit(cases: object[]): Promise<Result>[] {
    // `[].every(...)` is true, so an empty result would read as a success.
    if (cases.length === 0) throw new VerifyError("there are no cases to verify");
    const lines = cases.map((each) => JSON.stringify(each));
    if (!this.#process?.isUsable) this.#process = new Process(this.#options);
    return this.#process.submit(lines);
  }
}

const shared = new Verifier();
export const verify: Verifier["verify"] = shared.verify.bind(shared);
export const verifyBatch: Verifier["verifyBatch"] = shared.verifyBatch.bind(shared);
