import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { call } from "./calls.js";
import { days, test } from "./world.js";

// A zone in which it is now another day than in UTC, and far from midnight.
const timezoneId = new Date().getUTCHours() < 11 ? "Etc/GMT+12" : "Etc/GMT-14";
const dayThere = (later) =>
  new Date(Date.now() + later * 86_400_000).toLocaleDateString("sv", { timeZone: timezoneId });
test.use({ timezoneId });

const rows = (page) => page.locator(".card", { hasText: "The log" }).locator("tbody tr");
const file = (name, text) => ({ name, mimeType: "application/json", buffer: Buffer.from(text) });

async function search(page, words) {
  await page.getByLabel("Search the log").fill(words);
  await page.keyboard.press("Enter");
}

async function download(page, name) {
  const [saved] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
  return readFileSync(await saved.path(), "utf8");
}

async function signInAsViewer(page, world) {
  await page.goto(world.url);
  await page.getByLabel("Token").fill(world.nexus("token", "create", "--role", "viewer").token);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("heading", { name: "Needs you" })).toBeVisible();
}

test("calls are filtered, added up and exported", { tag: "@postgres" }, async ({ page, world }) => {
  const searches = Array.from({ length: 26 }, () => ["search"]);
  call(world, "clerk", ["transfer", { amount: 120 }], ["transfer", { amount: 900 }], ["search", { fails: true }]);
  call(world, "scout", ["transfer", { amount: 5 }], ...searches);
  world.nexus("wallet", "topup", "operator", "1");
  await signInAsViewer(page, world);
  await world.open(page, "/evidence");
  const totals = page.getByRole("group", { name: "Totals" });
  await expect(totals).toContainText("30 calls 27 completed1 failed2 refused at a cost of 122.7");
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(rows(page)).toHaveCount(7);
  await page.goBack();
  await expect(rows(page)).toHaveCount(25);
  await page.getByRole("button", { name: "Next page" }).click();

  for (const [words, found] of [
    ["Refused", [/scout calls transfer.*forbidden-tool/, /clerk calls transfer.*over-call-cap/]],
    ["search clerk", [/failed.*clerk calls search/]],
    ["up topped", [/topped up/]],
    [world.nexus("report", "--agent", "clerk", "--tool", "search").trace_id.slice(-12), [/clerk calls search/]],
  ]) {
    await search(page, words);
    await expect(rows(page)).toHaveText(found);
  }

  await page.getByRole("button", { name: "Clear the filters" }).click();
  await page.getByLabel("Agent").selectOption("clerk");
  await page.getByLabel("Tool").selectOption("transfer");
  await page.getByLabel("Kind").selectOption("call");
  await expect(totals).toContainText("2 calls 1 completed1 refused at a cost of 120");
  await page.getByLabel("Outcome").selectOption("refused");
  await page.getByLabel("Last day").fill(dayThere(-1));
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.getByLabel("First day").fill(dayThere(0));
  await expect(page.getByRole("alert")).toHaveText("The last day is before the first.");
  await page.getByLabel("Last day").fill(dayThere(0));
  await rows(page).getByRole("link").click();
  await expect(page.getByRole("heading", { name: "clerk calls transfer", level: 1 })).toBeVisible();
  await page.goBack();
  await page.reload();
  await expect(rows(page)).toHaveText([/over-call-cap/]);
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(rows(page).locator("time")).toBeInViewport();
  expect((await download(page, "as CSV")).trim().split("\n")).toHaveLength(2);

  const pack = await download(page, "period's pack");
  await page.getByRole("link", { name: "Check a pack" }).click();
  const sent = [];
  page.on("request", (request) => request.method() === "GET" || sent.push(request.url()));
  const status = page.locator("main [role=status]");
  // Padded past what the server takes in a body.
  await page.getByLabel("Pack to check").setInputFiles(file("pack.json", pack + " ".repeat(5 << 20)));
  await expect(status).toContainText("Verified against the keys that this server gave");
  await expect(page.locator(".facts")).toContainText("30 calls");
  await page.getByLabel("Pack to check").setInputFiles(file("pack.json", pack.replace("FAILED", "COMPLETED")));
  await expect(status).toContainText("Not verified");
  await expect(page.locator(".facts")).toHaveCount(0);
  await page.getByLabel("Keys to trust").setInputFiles(file("keys.json", "{}"));
  await page.getByLabel("Pack to check").setInputFiles(file("pack.json", pack));
  await expect(status).toContainText("is not in the trust file");
  expect(sent).toEqual([]);
});

test("a trace is told in words, and offers no content once that is erased", async ({ page, world }) => {
  call(world, "clerk", ["transfer", '{"amount":900,"account":12345678901234567890123,"note":"<img src=x>"}']);
  const { trace_id } = world.nexus("report");
  await signInAsViewer(page, world);
  await world.open(page, `/evidence/${trace_id}`);
  await expect(page.getByRole("definition")).toHaveText([/clerk/, /transfer/, /never reached/, /500/, "0"]);
  await expect(page.locator("pre.content")).toContainText(
    /"account": 12345678901234567890123,\s+"note": "<img src=x>"/,
  );

  const pack = await download(page, "With its content");
  world.nexus("log", "erase", trace_id);
  await expect(page.getByText("Its content was erased")).toBeVisible();
  await expect(page.getByRole("link", { name: "With its content" })).toHaveCount(0);
  await expect(page.locator("pre.content")).toHaveCount(0);

  await world.open(page, "/evidence/check");
  for (const [text, result] of [
    [pack, /^Verified/],
    [pack.replace("img src=x", "img src=y"), /^Not verified/],
    [`\ufeff${pack}`, /^Verified/],
    ["hello", /^Not verified: not a pack/],
  ]) {
    await page.getByLabel("Pack to check").setInputFiles(file("pack.json", text));
    await expect(page.locator("main [role=status]")).toHaveText(result);
  }
  const policy = (await page.request.get(world.url)).headers()["content-security-policy"];
  expect(policy).not.toMatch(/unsafe|blob/);
});

test("trends count each kind by local day, and lead to its entries", { tag: "@postgres" }, async ({ page, world }) => {
  call(world, "clerk", ["transfer", { amount: 120 }], ["transfer", { amount: 900 }]);
  await world.join({ atlas: days(14), birch: days(14), comet: days(30) });
  const { review_id, answers } = await world.ask({ request_id: "50%+#?&" });
  const pay = answers.filter(({ agent_name }) => agent_name !== "comet").map(({ agent_id }) => agent_id);
  await world.post(`/api/defense/reviews/${review_id}/rule`, { pay, slash: [] });
  world.declare("auditor", "--critical", "billing.ts#charge");
  world.nexus("plan", "check", world.declare("rewriter", "--writes", "billing.ts#charge"));
  await world.signIn(page);
  await world.open(page, "/trends");
  const chart = (name) => page.locator(".card", { has: page.getByRole("heading", { name }) });
  for (const range of ["24 hours", "90 days"]) {
    await page.getByRole("button", { name: range }).click();
    await expect(page.locator(".key")).toHaveText([
      "1 fail",
      "1 escalated",
      "1 completed",
      "1 refused",
      "1 refused",
      "120 spent",
      "2 credits paid",
    ]);
  }
  await chart("Verdicts").locator(".bar").last().click();
  await expect(page.getByLabel("First day")).toHaveValue(dayThere(0));
  await expect(rows(page)).toHaveText([/fail: atlas supported, birch supported, comet contradicted/]);
  await rows(page).getByRole("link").click();
  await expect(page.getByRole("article", { name: "comet" }).locator("mark.contradicted.quoted")).toHaveText("30 days");
  await page.getByRole("link", { name: "The request" }).click();
  await page.getByRole("link", { name: "See the evidence" }).click();
  expect(await download(page, "With its content")).toContain("50%+#?&");

  // One entry paid atlas and birch, and its sum must not pass for the pay of either.
  const totals = page.getByRole("group", { name: "Totals" });
  await world.open(page, "/evidence?kind=settlement");
  await expect(totals).toContainText("2 in credits paid");
  await page.getByLabel("Agent").selectOption("atlas");
  await expect(totals).toHaveText("1 entry");
});
