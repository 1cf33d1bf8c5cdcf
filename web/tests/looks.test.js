// Every view, empty and full, wide and narrow. The pictures go to target/screenshots.
import { expect } from "@playwright/test";
import { join } from "node:path";
import { call } from "./calls.js";
import { look } from "./look.js";
import { VIEWS, days, test } from "./world.js";

async function tour(page, world, state, paths) {
  for (const [name, path] of Object.entries({
    ...Object.fromEntries(VIEWS.map((path) => [path.slice(1) || "needs-you", path])),
    ...paths,
  })) {
    await world.open(page, path);
    await look(page, `${state}-${name}`);
  }
}

test("empty", async ({ page, world }) => {
  await page.goto(world.url);
  await expect(page.getByLabel("Token")).toBeVisible();
  await look(page, "empty-sign-in");
  await world.signIn(page);
  await tour(page, world, "empty", { try: "/verdicts/try", check: "/evidence/check" });
  await page.goto(`${world.url}/docs`);
  await expect(page.getByText("GET /health")).toBeVisible();
  await look(page, "empty-docs");
});

test("full", async ({ page, world }) => {
  await world.join({ comet: days(30), atlas: days(14), birch: days("fourteen") });
  await world.post("/api/payments/wallets/comet/topup", { amount: 20 });
  await world.ask();
  await world.join({ delta: days(14) });
  const { request_id, trace_id } = await world.ask({
    min_agents: 4,
    sources: [`Our terms apply to every order. ${days(14)}`],
  });
  await world.ask();
  await world.post("/api/policy/routing", { name: "affordable", rules: { max_price: 5, min_trust: 0.2 } });

  call(
    world,
    "clerk",
    ["transfer", { amount: 120, to: "Acme" }],
    ["search"],
    ["transfer", { amount: 900, to: "Acme" }],
  );

  const names = ["charge", "refund", "invoice", "notify", "archive", "convert", "reserve", "ship"];
  const source = (name, more = "") =>
    `export function ${name}(order: string${more}): boolean {\n  return order !== "";\n}\n`;
  names.forEach((name) => world.write(`${name}.ts`, source(name)));
  const used = (at) => `${names[at % 8]}.ts#${names[at % 8]}`;
  const declare = (at) =>
    world.declare(
      `agent-${at % 12}`,
      "-d",
      `Build page ${at} of the shop`,
      "--uses",
      used(at),
      used(at * 3 + 1),
      "--writes",
      `page${at}.ts`,
    );
  const [plan] = Array.from({ length: 48 }, (_, at) => declare(at));
  world.declare("audit-agent", "-d", "Audit every charge", "--critical", "billing.ts#charge");
  world.declare("billing-agent", "-d", "Take other currencies", "--writes", "billing.ts#charge");
  await world.signIn(page);
  world.write("charge.ts", source("charge", ", currency: string"));
  await tour(page, world, "full", {
    plan: `/plans/${plan}`,
    demo: "/plans/demo/rename",
    request: `/verdicts/of/${request_id}`,
    agent: "/agents/comet",
    trace: `/evidence/${trace_id}`,
    call: `/evidence/${world.nexus("report", "--outcome", "refused").trace_id}`,
  });
  await world.open(page, "/verdicts/try?example=1");
  await expect(page.getByRole("heading", { name: "Verdict fail" })).toBeVisible();
  await look(page, "full-try");
  await world.open(page, "/evidence/check");
  const buffer = await (await page.request.get(`${world.url}/api/evidence/period`)).body();
  await page.getByLabel("Pack to check").setInputFiles({ name: "pack.json", mimeType: "application/json", buffer });
  await expect(page.getByText("What the pack shows")).toBeVisible();
  await look(page, "full-check");
});

test("the picture to copy to docs/dashboard.png", async ({ page, world }) => {
  await world.join({ atlas: days(14), birch: days("fourteen"), comet: days(30) });
  await world.ask();
  world.declare("audit-agent", "-d", "Audit every charge", "--critical", "billing.ts#charge");
  world.declare("billing-agent", "-d", "Take other currencies", "--writes", "billing.ts#charge");
  await page.setViewportSize({ width: 1440, height: 1330 });
  await world.signIn(page);
  await expect(page.getByRole("button", { name: "Let it go on" })).toHaveCount(2);
  await expect(page.getByText("which has 7 credits")).toBeInViewport();
  await page.screenshot({ path: join(import.meta.dirname, "../../target/screenshots/dashboard.png") });
});
