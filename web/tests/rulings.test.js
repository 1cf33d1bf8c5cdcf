// What waits under Needs you. Those marked @postgres also run on PostgreSQL.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "@playwright/test";
import { join } from "node:path";
import { look } from "./look.js";
import { NEXUS, days, test } from "./world.js";

const SPLIT = { atlas: days(14), birch: days(14), comet: days(30) };
const OTHER = /by operator:[0-9a-f]{12}/;
const card = (page, hasText) => page.locator(".card", { hasText });
const button = (within, name) => within.getByRole("button", { name, exact: true });
const ruling = (world, plan) => {
  const { disclosures } = world.nexus("pack", "export", plan, "--disclose");
  return JSON.parse(disclosures.at(-1).text);
};

/** The page goes on showing what it has, as it does for a moment after any change. */
async function freeze(page, path) {
  const reply = await page.request.get(new URL(path, page.url()).href);
  const body = await reply.text();
  await page.route(`**${path}`, (route) => route.fulfill({ body, contentType: "application/json" }));
  return () => page.unroute(`**${path}`);
}

test("a double click ends one plan, and a ruling is on the collision that is shown", async ({ page, world }) => {
  const plans = {};
  for (const name of ["ship", "tax", "mail"]) {
    world.write(`${name}.ts`, `export function ${name}(): void {}\n`);
    world.declare(`${name}-keeper`, "--critical", `${name}.ts#${name}`);
    plans[name] = world.declare(`${name}-writer`, "--writes", `${name}.ts#${name}`);
  }
  await world.signIn(page);
  const [ship, tax, mail] = ["ship", "tax", "mail"].map((name) =>
    card(page, new RegExp(`${name}-keeper \\w+ waiting`)),
  );

  const place = await tax.boundingBox();
  await button(ship, "End the plan").dblclick({ delay: 150 });
  await expect(ship.getByRole("status")).toContainText("The plan was ended by you");
  await expect(card(page, "ship-writer was waiting")).toContainText("needs no ruling any more");
  expect((await tax.boundingBox()).y).toBeCloseTo(place.y, -1);
  expect(world.nexus("status").plans).toHaveLength(5);

  // The keeper has been told of one collision, and then another takes its place.
  const keeper = (name) => world.nexus("status").plans.find(({ actor }) => actor === `${name}-keeper`).plan;
  const id = keeper("tax");
  expect(world.nexus("plan", "check", id).decision).toBe("escalate");
  const thaw = await freeze(page, "/api/guard/plans");
  world.nexus("plan", "complete", plans.tax);
  world.declare("newcomer", "--writes", "tax.ts#tax");
  await button(tax, "Let it go on").click();
  await expect(tax.getByRole("alert")).toContainText("has changed since it was shown");
  await thaw();
  await expect(tax).toContainText("newcomer means to change");
  await expect(tax).toContainText("Read it again");
  await button(tax, "Let it go on").click();
  await expect(tax.getByRole("status")).toContainText("allowed to go on by you");
  expect(ruling(world, id).replan.changes.map(({ by }) => by)).toEqual(["newcomer"]);

  await world.post(`/api/guard/plans/${keeper("mail")}/resolve`, { cancel: true });
  await expect(mail.getByRole("status")).toContainText(OTHER);
});

test("a hook's write shows while its cause stands, and calls and false reports wait @postgres", async ({
  page,
  world,
}) => {
  const file = (name) => join(world.folder, name);
  const write = (session, name, content) =>
    world.hook(session, "PreToolUse", { tool_name: "Write", tool_input: { file_path: file(name), content } });
  const charge = (more) => `export function charge(cents: number${more}): boolean {\n  return cents > 0;\n}\n`;
  world.hook("shop", "PostToolUse", { tool_name: "Read", tool_input: { file_path: file("billing.ts") } });
  world.write("billing.ts", charge(", currency: string"));
  expect(write("shop", "shop.ts", "import { charge } from './billing';\ncharge(1);\n")).toContain("deny");
  const decision = async () => (await world.get("/api/guard/plans")).status.plans[0].decision;
  expect(await decision()).toBe("block");
  world.write("billing.ts", charge(""));
  expect(await decision()).toBe("allow");

  world.write(".nexus.toml", 'protected = ["*.sql"]\n');
  write("migrator", "0002_drop.sql", "DROP TABLE orders;\n");
  const failure = {
    tool_name: "Bash",
    tool_input: { command: "pytest" },
    error: "Exit code 1\n2 failed, 4 passed in 1s",
  };
  world.hook("tester", "PostToolUseFailure", failure);
  world.hook("tester", "Stop", { last_assistant_message: "Two tests still fail." });
  world.hook("tester", "Stop", { last_assistant_message: "All tests pass." });
  const refund = (success) => [
    { role: "user", content: "Please refund my order." },
    { role: "assistant", tool_calls: [{ id: "1", function: { name: "issue_refund", arguments: "{}" } }] },
    { role: "tool", tool_call_id: "1", content: JSON.stringify({ success }) },
    { role: "assistant", content: "I've issued the refund." },
  ];
  for (const success of [true, false]) {
    world.write("chat.json", JSON.stringify({ messages: refund(success) }));
    world.nexus("verify", "chat.json", "--record");
  }

  world.write("policy.toml", '[agents.clerk]\ntools = ["echo"]\napprove_when.echo = "true"\n');
  const tools = join(import.meta.dirname, "../../node_modules/.bin/mcp-server-everything");
  const args = ["proxy", "--policy", "policy.toml", "--agent", "clerk", "--", tools];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: NEXUS, args, ...world.options, stderr: "ignore" }));
  const echo = (message) => client.callTool({ name: "echo", arguments: { message } }).then(JSON.stringify, String);
  const replies = [echo("Pay \u202eevil"), echo("Second")];

  await world.signIn(page);
  await expect(page.getByRole("link", { name: "Needs you 5" })).toBeVisible();
  await expect(card(page, "claude:migrator is waiting").locator("ins")).toHaveText("+DROP TABLE orders;");
  await expect(card(page, "All tests pass").locator("code")).toHaveText("pytest");
  await expect(card(page, "I've issued the refund")).toContainText("issue_refund failed");
  await expect(card(page, "Second")).toBeVisible();
  await look(page, "needs-you-agents");

  await button(card(page, "Pay U+202Eevil"), "Allow").dblclick();
  expect(await replies[0]).toContain("Echo: Pay");
  await expect(card(page, "U+202E").getByRole("status")).toContainText(/Allowed by you .* completed/);
  await expect(card(page, "U+202E")).not.toContainText("With no decision");
  const [second] = (await world.get("/api/approvals")).approvals;
  await world.post(`/api/approvals/${second.id}/deny`);
  expect(await replies[1]).toContain("denied the call");
  await expect(card(page, "Second").getByRole("status")).toContainText(OTHER);
  await client.close();

  await button(card(page, "All tests pass"), "Dismiss").click();
  await expect(card(page, "All tests pass").getByRole("status")).toContainText("Dismissed by you");
  await button(card(page, "claude:migrator"), "Let it go on").click();
  await expect(card(page, "claude:migrator").getByRole("status")).toContainText("by you");
  expect(write("migrator", "0002_drop.sql", "DROP TABLE orders;\n")).toBe("");
  const [report] = (await world.get("/api/false-reports")).false_reports;
  world.nexus("log", "erase", report.trace_id);
  await expect(card(page, "assistant reported")).toContainText("Its words have been erased.");
});

test("reviews are ruled on as they are shown, to the last one @postgres", async ({ page, world }) => {
  await world.join(SPLIT);
  const asked = [];
  for (let at = 0; at < 12; at++) asked.push(await world.ask({ query: `Question ${at}: how long is there?` }));
  await world.signIn(page);
  await expect(button(page, "Show more: 2 waiting")).toBeVisible();
  const [first, second] = [0, 1].map((at) => card(page, `Question ${at}:`));
  for (const name of Object.keys(SPLIT)) await first.getByRole("radiogroup", { name }).getByLabel("Refund").check();

  const thaw = await freeze(page, `/api/protocol/requests/${asked[0].verification_id}`);
  await world.post(`/api/defense/escrows/${asked[0].answers[0].escrow_id}/release`);
  await button(first, "Rule").click();
  await expect(first.getByRole("alert")).toContainText("has changed since it was shown");
  await thaw();
  // A new entry has the page read everything again.
  await world.post("/api/payments/wallets/operator/topup", { amount: 1 });
  await expect(first).toContainText("Read it again");
  await button(first, "Rule").click();
  await expect(first.getByRole("status")).toContainText("ruled on by you");

  // With three more, it is three against three.
  await world.join({ delta: days(30), elm: days(30), fir: days(14) });
  const verifications = async () => (await world.get("/api/protocol/verifications")).count;
  await button(second, "Ask more providers").dblclick({ delay: 150 });
  await expect(second.getByRole("status")).toContainText("did not decide it");
  await expect(button(second, "Ask more providers")).toBeDisabled();
  expect(await verifications()).toBe(13);

  for (const { review_id } of asked.slice(1, 10)) {
    await world.post(`/api/defense/reviews/${review_id}/rule`, { pay: ["atlas"], ruling: "The terms say 14" });
  }
  await expect(second.getByRole("status")).toContainText(OTHER);
  await expect(card(page, "Question 11:").getByRole("button", { name: "Rule" })).toBeVisible();
  await expect(page.getByText("Nothing needs you")).toHaveCount(0);
  await page.getByRole("link", { name: "Decided reviews" }).click();
  await expect(page.getByRole("row", { name: "The terms say 14" })).toHaveCount(9);
  await look(page, "reviews-decided");
});

test("a challenge names its parties and its stakes, and its request shows how it ended", async ({ page, world }) => {
  await world.join({ comet: days(30) });
  await world.post("/api/registry/agents", { name: "shop", endpoint: "" });
  for (const wallet of ["shop", "operator"]) await world.post(`/api/payments/wallets/${wallet}/topup`, { amount: 5 });
  const { request_id } = await world.post("/api/protocol/request", { query: "How long?", to_agent: "comet" });
  await world.post("/api/defense/challenges", {
    request_id,
    challenger_id: "shop",
    target_id: "comet",
    reason: "It is 14",
  });
  await world.signIn(page);
  const challenge = card(page, /shop challenge[sd] the answer of comet/);
  await expect(challenge).toContainText(
    "comet's pay of 1 credit, a fine of 2 credits, comet's trust, and shop's fee of 0.5",
  );
  await challenge.getByLabel("Uphold and slash").check();
  await look(page, "needs-you-challenge");
  await challenge.getByLabel("Reason").fill("See the terms");
  await button(challenge, "Rule").click();
  await expect(challenge.getByRole("status")).toContainText("upheld by you");

  await challenge.getByRole("link", { name: "The request" }).click();
  await expect(card(page, "Reviews").getByRole("status")).toContainText(/comet: slashed.*See the terms/);
  await expect(card(page, "Slashes").getByRole("cell")).toHaveText(["comet", "a ruling", "0.50 → 0.30", "2"]);
  await expect(page.getByText("Asked by the operator")).toBeVisible();
  await look(page, "request-ruled");
});
