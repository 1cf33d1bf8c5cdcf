import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { NexusError, defaultUrl, send } from "./http.js";
import { Signatures } from "./signatures.js";

const BODY_BYTES = 8 << 20;
const RETRY_SECONDS = 2;

export interface Answer {
  answer: string;
  /** From 0 to 1. A wrong answer is slashed harder the higher this is. */
  confidence?: number;
  /** Less than the listed price, to give a discount. */
  cost?: number;
  sources?: string[];
  meta?: Record<string, unknown>;
}

/** Gets the query, and the request's constraints and context as one object. */
export type Handler = (query: string, params: Record<string, unknown>) => string | Answer | Promise<string | Answer>;

export interface AdapterOptions {
  name: string;
  endpoint: string;
  nexusUrl?: string;
  /** An enrol or operator token, by default from NEXUS_TOKEN. */
  token?: string;
  /** Each registration revokes the agent's last key, so several workers share the key of `nexus agent add` instead. */
  apiKey?: string;
  description?: string;
  heartbeatSeconds?: number;
}

/** Registers, sends heartbeats, and answers signed calls. */
export class NexusAdapter {
  readonly #options: AdapterOptions;
  readonly #token: string | undefined;
  readonly #capabilities: object[] = [];
  readonly #handlers = new Map<string, Handler>();
  readonly #signatures = new Signatures();
  #key: string | undefined;
  #isRunning = false;

  constructor(options: AdapterOptions) {
    this.#options = options;
    this.#key = options.apiKey;
    this.#token = options.apiKey ? undefined : (options.token ?? process.env.NEXUS_TOKEN);
    if (!this.#key && !this.#token)
      throw new Error("give `token` or NEXUS_TOKEN, from `nexus token create --role enrol`");
  }

  /** Offers a capability. */
  handle(
    capability: string,
    { price = 0, ...listing }: { price?: number; [member: string]: unknown },
    handler: Handler,
  ): this {
    this.#capabilities.push({ name: capability, price_per_request: price, ...listing });
    this.#handlers.set(capability, handler);
    return this;
  }

  /** Registers and stays online, in the background. */
  start(): void {
    if (this.#isRunning) return;
    this.#isRunning = true;
    void this.#stayOnline();
  }

  stop(): void {
    this.#isRunning = false;
  }

  async #stayOnline(): Promise<void> {
    const { name, endpoint, description = "", nexusUrl = defaultUrl(), heartbeatSeconds = 20 } = this.#options;
    const listing = { endpoint, description, capabilities: this.#capabilities };
    const [all, own] = ["/api/registry/agents", `/api/registry/agents/${encodeURIComponent(name)}`];
    let isListed = false;
    while (this.#isRunning) {
      let pause = heartbeatSeconds;
      try {
        if (!isListed && this.#token) {
          const agent = JSON.parse(await send(nexusUrl, this.#token, "POST", all, { ...listing, name, reclaim: true }));
          this.#key = agent.api_key;
          if (agent.warning) console.warn(`Nexus will not call ${name}: ${agent.warning}`);
        } else if (!isListed) {
          await send(nexusUrl, this.#key ?? "", "PATCH", own, listing);
        }
        isListed = true;
        await send(nexusUrl, this.#key ?? "", "POST", `${own}/heartbeat`);
      } catch (cause) {
        // Registering again would undo the operator's removal of this agent, or take it from its successor.
        if (isListed && cause instanceof NexusError && cause.status === 401) {
          this.#key = undefined;
          return console.error(`the key of ${name} was revoked; restart to register again`);
        }
        console.warn(`${name} is not in touch with Nexus: ${String(cause)}`);
        pause = RETRY_SECONDS;
      }
      await sleep(pause * 1000, undefined, { ref: false });
    }
  }

  /** For `http.createServer`, or for POST /nexus/handle in front of any body parser. */
  readonly listener = (request: IncomingMessage, response: ServerResponse): void => {
    this.#answer(request)
      .then(([status, body]) =>
        response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body)),
      )
      .catch(() => response.destroy());
  };

  async #answer(request: IncomingMessage): Promise<[number, object]> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of request) {
      if ((size += chunk.length) > BODY_BYTES) return [413, { status: "rejected", error: "the call is too large" }];
      chunks.push(chunk);
    }
    const body = Buffer.concat(chunks);
    const header = (name: string): string => String(request.headers[`x-nexus-${name}`] ?? "");
    const error = this.#signatures.fault(this.#key, header("timestamp"), header("signature"), body);
    if (error) return [401, { status: "rejected", error }];
    const call = JSON.parse(body.toString());
    const handler = this.#handlers.get(call.capability);
    if (!handler) return [200, { status: "failed", error: "this agent has no such capability" }];
    try {
      const result = await handler(call.query, { ...call.constraints, ...call.context });
      return [200, { status: "completed", ...(typeof result === "string" ? { answer: result } : result) }];
    } catch (cause) {
      // Its text may hold secrets, and would reach the consumer.
      console.error(`the handler of ${call.capability} failed`, cause);
      return [200, { status: "failed", error: "the handler failed" }];
    }
  }
}
