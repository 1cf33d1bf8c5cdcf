// Answers each line `[call, arguments]` with the seconds that the Node SDK took, and `null` with its calls' names.
import { createInterface } from "node:readline";
import * as sdk from "nexus-trust-sdk";

const objects = { Verifier: new sdk.Verifier(), NexusClient: new sdk.NexusClient() };

function names() {
  const found = Object.keys(sdk).filter((name) => /^[a-z]/.test(name));
  for (const owner of [sdk.Verifier, sdk.NexusClient, sdk.NexusAdapter]) {
    const members = Object.getOwnPropertyNames(owner.prototype).filter((name) => name !== "constructor");
    found.push(...members.map((name) => `${owner.name}.${name}`));
  }
  return found;
}

async function seconds(name, args) {
  const [member, owner] = name.split(".").reverse();
  const start = performance.now();
  await (objects[owner] ?? sdk)[member](...args);
  return (performance.now() - start) / 1000;
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  console.log(JSON.stringify(message === null ? names() : await seconds(...message)));
}
