// Runs a list of calls with the official TypeScript client, and prints everything that it saw.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const { server, calls } = JSON.parse(process.argv[2]);
const client = new Client({ name: "test", version: "1" }, { capabilities: { sampling: {}, elicitation: {}, tasks: {} } });
client.setRequestHandler(CreateMessageRequestSchema, () => ({
  model: "none",
  role: "assistant",
  content: { type: "text", text: "sampled" },
}));
client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { name: "Ada" } }));
const transport = Array.isArray(server)
  ? new StdioClientTransport({ command: server[0], args: server.slice(1), stderr: "ignore" })
  : new StreamableHTTPClientTransport(new URL(server));
await client.connect(transport);

const { tools } = await client.listTools();
const seen = { server: client.getServerVersion(), tools, results: [] };
if (client.getServerCapabilities().resources) {
  seen.resources = await client.listResources();
  seen.prompt = await client.getPrompt({ name: "simple-prompt" });
}
for (const [name, args] of calls) {
  const call = { name, arguments: args };
  if (tools.find((tool) => tool.name === name)?.execution?.taskSupport === "required") {
    for await (const step of client.experimental.tasks.callToolStream(call, undefined, { task: {} })) {
      if (step.type === "result") seen.results.push(step.result);
    }
  } else {
    const onprogress = ({ progress }) => (seen.firstProgress ??= progress);
    seen.results.push(await client.callTool(call, undefined, { onprogress }));
  }
}
await transport.terminateSession?.();
await client.close();
console.log(JSON.stringify(seen));
