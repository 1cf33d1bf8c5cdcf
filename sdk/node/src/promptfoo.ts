import { type FailOn, fails } from "./results.js";
import { Verifier, type VerifierOptions } from "./verifier.js";

/** An assertion's `config`. */
export interface AssertionConfig extends VerifierOptions {
  /** The mildest verdict that fails the test. By default, anything but `pass` does. */
  failOn?: FailOn;
}

interface AssertionContext {
  prompt?: string;
  vars: Record<string, unknown>;
  config?: AssertionConfig;
}

const QUESTIONS = ["query", "question", "user_input", "input"];
const CONTEXTS = ["context", "contexts", "sources", "source", "retrieved_contexts", "retrieval_context"];

/** One for each set of options, so that a run loads the models and reads its documents once. */
const verifiers = new Map<string, Verifier>();

/** A promptfoo assertion. It holds the output against the variable `context`, as an answer to the variable `query`. */
export async function promptfooAssertion(
  output: unknown,
  { prompt = "", vars, config = {} }: AssertionContext,
): Promise<{ pass: boolean; score: number; reason: string }> {
  const { failOn = "inconclusive", fields = {}, sources, model } = config;
  const key = JSON.stringify([sources, model]);
  const verifier = verifiers.get(key) ?? new Verifier({ sources, model });
  verifiers.set(key, verifier);

  const question = (fields.query ? [fields.query] : QUESTIONS).find((name) => name in vars);
  // The verifier says so if two of these are rivals.
  const contexts = CONTEXTS.filter((name) => name in vars).map((name) => [name, vars[name]]);
  const [result] = await verifier.verifyBatch([
    {
      query: question === undefined ? prompt : vars[question],
      answer: output,
      ...(fields.sources ? { sources: vars[fields.sources] ?? [] } : Object.fromEntries(contexts)),
    },
  ]);
  const pass = !fails(result, failOn);
  return { pass, score: Number(pass), reason: result.reason };
}
