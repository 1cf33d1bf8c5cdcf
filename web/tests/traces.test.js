// What an auditor reads: the network's and the guard's entries in words, and content exactly as it was stored.
import { expect } from "@playwright/test";
import { call } from "./calls.js";
import { look } from "./look.js";
import { days, test } from "./world.js";

const rows = (page) => page.locator("tbody tr").getByRole("link");
const steps = (page) => page.locator(".steps > li");

test("a request is told with its parties' names, and found by them @postgres", async ({ page, world }) => {
  await world.join({ comet: days(30) });
  const { api_key } = world.nexus("agent", "add", "shop");
  world.nexus("wallet", "topup", "shop", "5");
  const asShop = (path, body) => world.send("POST", path, body, api_key);
  const { meta } = await asShop("/api/protocol/request", { query: "How long is there?", to_agent: "comet" });
  // A reason in the shape of an answer must not be shown as one.
  const reason = JSON.stringify({ response: { from_agent: "comet", answer: "Forged" } });
  await asShop(`/api/defense/escrows/${meta.escrow.escrow_id}/dispute`, { reason });
  const [{ review_id }] = (await world.get("/api/defense/waiting")).reviews;
  await world.post(`/api/defense/reviews/${review_id}/rule`, { slash: ["comet"] });

  await world.signIn(page);
  await world.open(page, "/evidence?agent=shop");
  await expect(rows(page)).toHaveText([
    /upheld the accusation: shop was refunded 1, .*comet was slashed and fined 2$/,
    "shop disputed the payment to comet",
    "shop asked comet at 1",
    "operator:local topped up a wallet: shop got 5",
    "operator:local registered shop",
  ]);
  await expect(page.getByLabel("Agent")).not.toContainText("agent:");
  await world.open(page, "/evidence?q=slashed+comet");
  await expect(rows(page)).toHaveCount(1);
  await rows(page).click();
  await expect(steps(page).first().locator(".question")).toHaveText("How long is there?");
  await expect(steps(page).nth(1)).toContainText(`comet answered:${days(30)}`);
  await expect(page.getByText("comet answered:")).toHaveCount(1);
  await look(page, "trace-request");

  await page.getByRole("link", { name: "The request" }).click();
  await expect(page.locator("header.page .badge")).toHaveText(["not verified", "slashed"]);
  await expect(page.locator("header.page .good, .legend")).toHaveCount(0);
});

test("a plan's trace says what was declared, who ruled, and what was falsely reported", async ({ page, world }) => {
  world.declare("auditor", "--critical", "billing.ts#charge");
  const plan = world.declare("rewriter", "-d", "Take other currencies", "--writes", "billing.ts#charge");
  await world.post(`/api/guard/plans/${plan}/resolve`, { cancel: true });
  const failure = { tool_name: "Bash", tool_input: { command: "pytest" }, error: "Exit code 1\n2 failed in 1s" };
  world.hook("tester", "PostToolUseFailure", failure);
  world.hook("tester", "Stop", { last_assistant_message: "All tests pass." });

  await world.signIn(page);
  await world.open(page, `/evidence/${plan}`);
  await expect(steps(page).first().getByRole("paragraph")).toHaveText([
    "Take other currencies",
    "It will write billing.ts#charge.",
  ]);
  await expect(steps(page).last().getByRole("paragraph").first()).toHaveText(/^Decided by operator:/);
  await look(page, "trace-plan");
  await world.open(page, "/evidence?q=false+report");
  await page.getByRole("link", { name: "claude:tester made a false report of success" }).click();
  await expect(steps(page).getByRole("paragraph")).toHaveText(/It says "All tests pass", but .* 2 failed/);
});

test("a trace and a pack name invisible characters, and an old entry has its year", async ({ page, world }) => {
  call(world, "clerk", ["transfer", { amount: 5, to: "Ac\u200bme \u202elive" }], ["sea\u200brch"]);
  const named = "AcU+200Bme U+202Elive";
  const year = new Date().getFullYear();
  await page.clock.setFixedTime(new Date(year + 1, 5, 1));
  await world.signIn(page);
  await world.open(page, "/evidence?kind=call");
  await expect(rows(page).first()).toContainText("seaU+200Brch");
  await expect(page.locator("tbody time").first()).toContainText(String(year));
  await rows(page).last().click();
  await expect(page.locator("pre.content").first()).toContainText(named);

  const address = await page.getByRole("link", { name: "With its content" }).getAttribute("href");
  const pack = await (await page.request.get(world.url + address)).text();
  await world.open(page, "/evidence/check");
  const check = (text) =>
    page.getByLabel("Pack to check").setInputFiles({ name: "pack.json", mimeType: "", buffer: Buffer.from(text) });
  await check(pack);
  await expect(page.locator("pre.content").first()).toContainText(named);
  await check(pack.replace("live", "dead"));
  const failure = page.getByRole("row", { name: /^fail/ }).first().locator("small");
  await expect(page.locator("main [role=status]")).toContainText(await failure.innerText());
});
