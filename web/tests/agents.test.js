// Agents and wallets, and a page whose server goes away.
import { expect } from "@playwright/test";
import { look } from "./look.js";
import { days, test } from "./world.js";

test("an agent says why it is not asked and why its trust fell, and is reinstated", async ({ page, world }) => {
  await world.join({ atlas: days(14), comet: days(30) });
  const capabilities = [{ name: "support" }];
  const endpoint = `http://127.0.0.1:${world.providers.address().port}/no-answer`;
  await world.post("/api/registry/agents", { name: "mute", endpoint, capabilities });
  await world.post("/api/protocol/request", { query: "How long?", to_agent: "mute" });
  for (const request_id of ["a", "b", "c"]) {
    await world.post("/api/defense/slash", { agent_id: "comet", request_id, reason: "Invented terms" });
  }
  await world.signIn(page);
  await world.open(page, "/agents");
  await expect(page.getByRole("row", { name: "comet" })).toContainText("not asked its trust is too low");
  await page.getByRole("link", { name: "mute" }).click();
  await expect(page.getByRole("row", { name: /The call failed|sent an error or nothing/ })).toContainText("−0.");
  await page.goBack();

  await page.getByLabel("Filter agents").fill("SUPPORT com");
  await page.getByRole("link", { name: "comet" }).click();
  await expect(page.getByRole("row", { name: "It was slashed" })).toHaveCount(3);
  await look(page, "agent-expelled");
  await page.getByRole("button", { name: "Reinstate" }).click();
  await expect(page.getByRole("row", { name: "The operator reinstated it" })).toContainText("0.50");
  await page.goBack();
  await expect(page.getByRole("heading", { name: "1 of 3 registered" })).toBeVisible();
  await expect(page.getByRole("row", { name: "comet" })).toContainText("online");
  await page.getByRole("link", { name: "comet" }).click();
  await page.getByRole("link", { name: "← Agents" }).click();
  await expect(page.getByLabel("Filter agents")).toHaveValue("SUPPORT com");
});

test("a top-up is paid once, and signing out needs no server @postgres", async ({ page, world }) => {
  const balance = async () => (await world.get("/api/payments/wallets/operator")).balance;
  const [amount, topUp] = [page.getByLabel("Credits to add"), page.getByRole("button", { name: "Top up" })];
  await world.signIn(page);
  await world.open(page, "/agents");
  await page.getByRole("link", { name: "The operator's wallet" }).click();
  await amount.fill("5");
  await topUp.dblclick();
  await expect(page.getByText("Added 5 credits, which made 5.")).toBeVisible();

  // The server takes it, and its answer is lost.
  const loseAnswer = (route) => route.fetch({ headers: { origin: world.url } }).then(() => route.abort());
  await page.route("**/topup", loseAnswer, { times: 1 });
  await amount.fill("5");
  await topUp.click();
  await expect(page.getByRole("alert")).toHaveText("No answer came to that. The server is back now, so try again.");
  expect(await balance()).toBe(10);
  await topUp.click();
  await expect(page.getByText("Added 5 credits, which made 10.")).toBeVisible();
  expect(await balance()).toBe(10);

  await world.stop();
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("status")).toContainText("the data is cleared. The server cannot be reached");
  await expect(page.getByText("Balance")).toHaveCount(0);
  await world.start();
  await page.reload();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await expect(page.getByRole("status")).toHaveCount(0);
  expect((await page.request.get(`${world.url}/api/session`)).status()).toBe(401);

  await page.goto(`${world.url}/docs`);
  await page.getByLabel("Search").fill("wallet POST");
  await expect(page.locator("main summary:visible")).toHaveText([/topup/]);
});
