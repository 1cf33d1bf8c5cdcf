export { NexusAdapter, type AdapterOptions, type Answer, type Handler } from "./adapter.js";
export { NexusClient, type JudgedAnswer, type Options, type Response, type Verification } from "./client.js";
export { NexusError } from "./http.js";
