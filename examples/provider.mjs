// A provider: NEXUS_TOKEN=… node provider.mjs NAME PORT ANSWER
import { createServer } from "node:http";
import { NexusAdapter } from "nexus-trust-sdk";

const [name, port, answer] = process.argv.slice(2);
const adapter = new NexusAdapter({ name, endpoint: `http://127.0.0.1:${port}` });
adapter.handle("general", { price: 1 }, () => ({ answer, confidence: 0.9 }));
createServer(adapter.listener).listen(Number(port), "127.0.0.1", () => adapter.start());
