export { NexusAdapter, type AdapterOptions, type Answer, type Handler } from "./adapter.js";
export { NexusClient, type JudgedAnswer, type Options, type Response, type Verification } from "./client.js";
export { NexusError } from "./http.js";
export { VerifyError } from "./process.js";
export { promptfooAssertion, type AssertionConfig } from "./promptfoo.js";
export { fails } from "./results.js";
export type { AgentResult, FailOn, Finding, Quote, Report, Result, Standing, Statement, Verdict } from "./results.js";
export { Verifier, verify, verifyBatch, type Answers, type Contexts, type VerifierOptions } from "./verifier.js";
