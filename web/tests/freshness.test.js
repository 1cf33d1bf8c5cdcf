// A view shows the log as it is now.
import { expect } from "@playwright/test";
import { days, test } from "./world.js";

test("a view that is opened again starts from what is there now", async ({ page, world }) => {
  await world.join({ atlas: days(14), birch: days(14), comet: days(30) });
  const [decided, changed] = [await world.ask(), await world.ask()];
  await world.signIn(page);
  await expect(page.getByRole("button", { name: "Rule" })).toHaveCount(2);
  await world.open(page, "/trends");
  await world.post(`/api/defense/reviews/${decided.review_id}/rule`, { pay: ["atlas"] });
  await world.post(`/api/defense/escrows/${changed.answers[0].escrow_id}/release`);
  await world.open(page, "/");
  await expect(page.getByRole("button", { name: "Rule" })).toHaveCount(1);
  await expect(page.locator(".queued")).toHaveCount(1);
  await expect(page.getByText("has changed since you opened the page")).toHaveCount(0);
});

test("news does not wait for a slow check of the plans", async ({ page, world }) => {
  await world.signIn(page);
  await world.open(page, "/agents/operator");
  await page.route("**/api/guard/plans", () => {});
  await page.waitForRequest("**/api/guard/plans");
  world.nexus("wallet", "topup", "operator", "7");
  // Sooner than the view would read itself again.
  await expect(page.getByRole("cell", { name: "+7" })).toBeVisible({ timeout: 10_000 });
});
