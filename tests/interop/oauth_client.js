// Logs in to the MCP server at the given URL with the official TypeScript client, and prints what its tool returns.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const redirectUrl = "editor://login/callback";
const saved = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl, "https://editor.example/callback"] },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => (saved.verifier = verifier),
  async redirectToAuthorization(url) {
    while (url.protocol === "http:") {
      url = new URL((await fetch(url, { redirect: "manual" })).headers.get("location"));
    }
    saved.code = url.searchParams.get("code");
  },
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(process.argv[2]), { authProvider });

const refused = newTransport();
await new Client({ name: "test", version: "1" }).connect(refused).catch((error) => {
  if (!saved.code) throw error;
});
await refused.finishAuth(saved.code);

const client = new Client({ name: "test", version: "1" });
await client.connect(newTransport());
console.log((await client.callTool({ name: "secret" })).content[0].text);
await client.close();
