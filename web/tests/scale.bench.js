// How long each view takes to open, with 100,000 log entries: BENCHMARK=1 npm test
import { expect } from "@playwright/test";
import { call } from "./calls.js";
import { VIEWS, days, test } from "./world.js";

/** Prints the times in order. The first opening of Evidence after a start has to read the log, which is timed apart. */
async function timeViews(page, world, paths) {
  await world.signIn(page);
  for (const path of paths) {
    const times = [];
    for (let round = 0; round < 5; round++) {
      await page.goto("about:blank");
      const start = performance.now();
      await page.goto(`${world.url}/#${path}`);
      await page.waitForFunction(() => document.querySelector("main h1") && !document.querySelector(".loading"));
      times.push(Math.round(performance.now() - start));
      await expect(page.getByRole("alert")).toHaveCount(0);
      if (await page.getByText("Still counting").isVisible()) {
        await page.waitForFunction(() => !document.body.textContent.includes("Still counting"), null, { timeout: 0 });
        console.log(`${path} has counted the whole log after ${Math.round(performance.now() - start)} ms`);
      }
    }
    console.log(`${path} opens in ${times.toSorted((a, b) => a - b).join(", ")} ms`);
  }
  const { log_size } = await page.evaluate(() => fetch("/api/session").then((reply) => reply.json()));
  expect(log_size).toBeGreaterThan(100_000);
}

test("a network of 1,000 agents", async ({ page, world }) => {
  test.setTimeout(900_000);
  await world.join(Object.fromEntries(Array.from({ length: 997 }, (_, at) => [`agent-${at}`, days(14)])), 5);
  await world.join({ atlas: days(14), birch: days(14), comet: days(14) }, 0.001);
  await world.post("/api/payments/wallets/operator/topup", { amount: 10_000 });
  for (let round = 0; round < 50; round++) await world.ask();
  const { request_id, trace_id } = await world.ask();
  await world.post("/api/payments/wallets/birch/topup", { amount: 1 });
  const challenge = { request_id, challenger_id: "birch", target_id: "atlas" };
  const { review_id } = await world.post("/api/defense/challenges", challenge);
  const plan = world.declare("checkout", "--uses", "billing.ts#charge");
  const ask = async () => {
    for (let round = 0; round < 3_100; round++)
      await world.post("/api/protocol/request", { query: "?", to_agent: "atlas" });
  };
  await Promise.all(Array.from({ length: 16 }, ask));
  while ((await world.post("/api/defense/escrows/release-mature")).released);
  await timeViews(page, world, [
    ...VIEWS,
    "/reviews",
    `/reviews/${review_id}`,
    `/plans/${plan}`,
    "/verdicts/try",
    `/verdicts/of/${request_id}`,
    "/agents/atlas",
    "/agents/operator",
    "/evidence?q=comet+pass",
    "/evidence?agent=birch",
    `/evidence/${trace_id}`,
    "/evidence/check",
  ]);
});

test("35,000 tool calls", async ({ page, world }) => {
  test.setTimeout(900_000);
  const calls = Array.from({ length: 200 }, (_, at) => ["transfer", { amount: at % 10 ? 5 : 900 }]);
  for (let round = 0; round < 175; round++) call(world, "clerk", ...calls);
  await timeViews(page, world, [
    "/evidence",
    "/evidence?q=refused+clerk",
    "/evidence?q=0a1b2c3d4e",
    "/trends?range=90d",
  ]);
});
