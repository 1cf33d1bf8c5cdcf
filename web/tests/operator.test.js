import { expect } from "@playwright/test";
import { VIEWS, days, test } from "./world.js";

const SPLIT = { atlas: days(14), birch: days(14), comet: days(30) };

test("a visitor is asked to sign in, and a link works once", async ({ page, world }) => {
  await world.join(SPLIT);
  await page.goto(`${world.url}/#/agents`);
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await expect(page.getByText("atlas")).toHaveCount(0);
  await world.signIn(page);
  await page.keyboard.press("4");
  await expect(page.getByRole("link", { name: "atlas" })).toBeVisible();
  // Signed in, it does no harm to open the link again.
  await world.signIn(page);
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await page.goto(world.link);
  await expect(page.getByRole("alert")).toHaveText("This link has been used, or has expired.");
});

test("a plan goes stale without a reload, and an escalation is ruled on", async ({ page, world }) => {
  world.declare("checkout", "--critical", "billing.ts#charge", "--writes", "shop.ts");
  await world.signIn(page);
  await world.open(page, "/plans");
  await expect(page.locator(".graph")).toContainText("plan · allow");
  world.write("billing.ts", "export function charge(cents: number, currency: string): boolean {\n  return true;\n}\n");
  await expect(page.locator(".graph")).toContainText("plan · block");
  await page.getByRole("cell").getByRole("link", { name: "checkout" }).click();
  await expect(page.locator("ins")).toContainText("currency: string");

  world.declare("rewriter", "--writes", "billing.ts#charge");
  await world.open(page, "/");
  await page.locator(".card", { hasText: "rewriter is waiting" }).getByRole("button", { name: "End the plan" }).click();
  await expect(page.getByText("Nothing needs you.")).toBeVisible();
});

test("a ruling on a held escrow moves the balances", async ({ page, context, world }) => {
  await world.join(SPLIT);
  await world.signIn(page);
  const agents = await context.newPage();
  await world.open(agents, "/agents");
  await page.bringToFront();
  const credits = (name) => agents.getByRole("row", { name }).getByRole("cell").last();
  await world.ask();
  await expect(page.locator("mark.contradicted.quoted")).toHaveText("30 days");
  await expect(credits("atlas")).toHaveText("0");
  for (const [name, fate] of Object.entries({ atlas: "Pay", birch: "Pay", comet: "Slash" })) {
    await page.getByRole("radiogroup", { name }).getByLabel(fate).check();
  }
  await page.getByRole("button", { name: "Rule" }).click();
  await expect(credits("atlas")).toHaveText("1");
  await expect(agents.getByRole("row", { name: "comet" })).toContainText("0.3");
  await expect(page.getByText("Nothing needs you.")).toBeVisible();
});

test("a viewer can change nothing", async ({ page, world }) => {
  await world.join(SPLIT);
  const { review_id } = await world.ask();
  await world.post("/api/policy/routing", { name: "cheap", rules: { max_price: 5 } });
  await page.goto(world.url);
  await page.getByLabel("Token").fill(world.nexus("token", "create", "--role", "viewer").token);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByText("3 credits at stake")).toBeVisible();
  for (const path of [...VIEWS, "/agents/atlas"]) {
    await world.open(page, path);
    await expect(page.getByRole("button", { name: /Rule|Ask more|Top up|Switch|go on|End the/ })).toHaveCount(0);
  }
  const rule = (id) =>
    fetch(`/api/defense/reviews/${id}/rule`, { method: "POST", body: "{}" }).then((reply) => reply.status);
  expect(await page.evaluate(rule, review_id)).toBe(403);
});

test("markup stays text, and another site cannot use the cookie", async ({ page, world }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await world.join({ [markup]: `${days(30)} ${markup}`, atlas: days(14) });
  const { request_id } = await world.ask({ min_agents: 2, query: markup });
  world.write("routes.ts", `app.get('/${markup}', (request, reply) => reply.json({ id }));\n`);
  world.declare(markup, "--uses", `routes.ts#GET /${markup}`);
  await world.signIn(page);
  for (const path of [...VIEWS.filter((path) => path !== "/trends"), `/verdicts/of/${request_id}`]) {
    await world.open(page, path);
    await expect(page.locator("main")).toContainText(markup);
    await expect(page.locator("img")).toHaveCount(0);
  }
  page.removeAllListeners("request");
  await page.goto(`http://127.0.0.1:${world.providers.address().port}/0`);
  const forged = { method: "POST", mode: "no-cors", credentials: "include", body: '{"amount": 5}' };
  await page.evaluate(
    ([url, init]) => fetch(url, init).then(() => null),
    [`${world.url}/api/payments/wallets/atlas/topup`, forged],
  );
  expect((await world.post("/api/payments/wallets/atlas/topup", { amount: 1 })).balance).toBe(1);
});

test("the socket says that it is down, and misses no event", async ({ page, world }) => {
  const heard = [];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => heard.push(JSON.parse(payload).data.index)),
  );
  await world.signIn(page);
  await world.open(page, "/evidence");
  world.nexus("wallet", "topup", "operator", "1");
  await expect.poll(() => heard).toEqual([0]);
  await world.stop();
  await expect(page.getByText("reconnecting")).toBeVisible();
  world.nexus("wallet", "topup", "operator", "2");
  await world.start();
  await expect.poll(() => heard).toEqual([0, 1]);
  await expect(page.getByText("Signed over 2 entries")).toBeVisible();
});

test("a demo and the API can be tried", async ({ page, world }) => {
  await world.signIn(page);
  for (const [demo, decision] of Object.entries({ hotfix: "warn", rename: "warn", route: "block", race: "escalate" })) {
    await world.open(page, `/plans/demo/${demo}`);
    await page.getByRole("button", { name: "Next" }).click();
    await expect(page.locator(".graph")).toContainText(`plan · ${decision}`);
  }
  expect(world.nexus("status").plans).toEqual([]);
  await page.goto(`${world.url}/docs`);
  const health = page.locator("details", { hasText: "GET /health" });
  await health.getByText("GET /health").click();
  await health.getByRole("button", { name: "Send" }).click();
  await expect(health.getByRole("status")).toContainText('"status": "ok"');
});
