// How long each view takes to open, with 100,000 log entries and 1,000 agents: BENCHMARK=1 npm test
import { expect } from "@playwright/test";
import { VIEWS, days, test } from "./world.js";

test("scale", async ({ page, world }) => {
  test.setTimeout(900_000);
  await world.join(Object.fromEntries(Array.from({ length: 997 }, (_, at) => [`agent-${at}`, days(14)])), 5);
  await world.join({ atlas: days(14), birch: days(14), comet: days(14) }, 0.001);
  await world.post("/api/payments/wallets/operator/topup", { amount: 10_000 });
  for (let round = 0; round < 50; round++) await world.ask();
  const ask = async () => {
    for (let round = 0; round < 3_100; round++)
      await world.post("/api/protocol/request", { query: "?", to_agent: "atlas" });
  };
  await Promise.all(Array.from({ length: 16 }, ask));
  while ((await world.post("/api/defense/escrows/release-mature")).released);
  await world.signIn(page);
  for (const path of [...VIEWS, "/agents/atlas"]) {
    const times = [];
    for (let round = 0; round < 5; round++) {
      await page.goto("about:blank");
      const start = performance.now();
      await page.goto(`${world.url}/#${path}`);
      await page.waitForFunction(() => document.querySelector("main h1") && !document.querySelector(".loading"));
      times.push(Math.round(performance.now() - start));
    }
    console.log(`${path} opens in ${times.toSorted((a, b) => a - b).join(", ")} ms`);
  }
  const { log_size } = await page.evaluate(() => fetch("/api/session").then((reply) => reply.json()));
  expect(log_size).toBeGreaterThan(100_000);
});
