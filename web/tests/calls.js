// Tool calls through the real proxy, to a small MCP server.
import { execFileSync } from "node:child_process";
import { NEXUS } from "./world.js";

const POLICY = `
[tools]
transfer.price_from = "/amount"
"*".price = 0.1

[agents.clerk]
tools = ["transfer", "search"]
per_call = 500

[agents.scout]
tools = ["search"]
`;

const SERVER = `
require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, params } = JSON.parse(line);
  const tools = ["transfer", "search"].map((name) => ({ name, inputSchema: { type: "object" } }));
  const result = { tools, content: [{ type: "text", text: "done" }], isError: params?.arguments?.fails === true };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});
`;

/** Each call is a tool's name and its arguments, as an object or as JSON. */
export function call(world, agent, ...calls) {
  world.write("policy.toml", POLICY);
  world.write("ledger.cjs", SERVER);
  const lines = calls.map(([name, given = {}], id) => {
    const params = `{"name":${JSON.stringify(name)},"arguments":${typeof given === "string" ? given : JSON.stringify(given)}}`;
    return `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":${params}}\n`;
  });
  const args = ["proxy", "--policy", "policy.toml", "--agent", agent, "--", process.execPath, "ledger.cjs"];
  execFileSync(NEXUS, args, { ...world.options, input: lines.join(""), stdio: ["pipe", "ignore", "ignore"] });
}
