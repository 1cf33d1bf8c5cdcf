import { expect } from "@playwright/test";
import { days, test } from "./world.js";

const answer = (page, name) => page.getByRole("article", { name });

test("Markdown is rendered safely, and the majority is not marked like the cheat", async ({ page, world }) => {
  const rich = (number) =>
    [
      "## Rückgabe 🙂",
      days(`**${number}**`),
      "- Keep the *receipt* &amp; the box\n- Use `the form`",
      "| Item | Rule |\n|---|---|\n| Gifts | same |",
      "[Terms](javascript:alert(1)) ![logo](http://127.0.0.1:9/logo.png) <img src=x onerror=alert(1)>",
    ].join("\n\n");
  await world.join({ atlas: rich(14), birch: rich(14), comet: rich(30) });
  const { request_id } = await world.ask();
  await world.signIn(page);
  await world.open(page, `/verdicts/of/${request_id}`);
  const [honest, cheat] = ["atlas", "comet"].map((name) => answer(page, name).locator(".markdown"));
  await expect(cheat.locator("strong mark.contradicted")).toHaveText("30");
  await expect(honest.locator("strong mark.backed")).toHaveText("14");
  await expect(honest.locator("mark.contradicted")).toHaveCount(0);
  await expect(honest.getByRole("listitem")).toHaveText(["Keep the receipt & the box", "Use the form"]);
  await expect(honest.getByRole("cell")).toHaveText(["Gifts", "same"]);
  await expect(honest).toContainText("<img src=x onerror=alert(1)>");
  await expect(honest).not.toContainText("**");
  await expect(honest.locator("a, img")).toHaveCount(0);
  await expect(answer(page, "comet").locator(".statements li").first()).toContainText(/risk 0.95.*atlas: 14 days/);
});

test("a first visit leads to a verdict, which an edit marks as out of date", async ({ page, world }) => {
  await world.signIn(page);
  await page.getByRole("link", { name: "Catch a wrong answer" }).click();
  const verdict = page.getByRole("heading", { name: /^Verdict/ });
  await expect(verdict).toHaveText("Verdict fail");
  await expect(answer(page, "Answer 1").locator("mark:not(.backed)")).toHaveCount(0);
  await expect(answer(page, "Answer 2").locator(".statements li")).toHaveText(
    /contradicted.*risk 0.95.*source-figure.*Source 1:.*14 days/,
  );
  await expect(answer(page, "Answer 3").locator("mark.unsupported.quoted")).toHaveText("$4.95");

  const second = page.getByRole("textbox", { name: "Answer 2" });
  const before = await second.inputValue();
  await second.fill(before.replace("30", "14"));
  await expect(verdict).toHaveText("Verdict out of date");
  await second.fill(before);
  await expect(verdict).toHaveText("Verdict fail");
  await page.getByLabel("Question").fill("");
  await expect(verdict).toHaveText("Verdict out of date");
  await page.getByRole("button", { name: "Verify", exact: true }).click();
  await expect(verdict).toHaveText("Verdict fail");
  await page.getByLabel("Source").fill("");
  await expect(verdict).toHaveText("Verdict out of date");

  // Nested past any limit, and with more signs than are parsed.
  await second.fill(`${"> ".repeat(900)}30 days`);
  await page.getByRole("textbox", { name: "Answer 1" }).fill(`${"- ".repeat(1400)}14 days`);
  await page.getByRole("textbox", { name: "Answer 3" }).fill("*a [".repeat(5000));
  await page.getByRole("button", { name: "Verify", exact: true }).click();
  await expect(answer(page, "Answer 1").locator(".markdown")).toContainText("- - 14 days");
  await expect(answer(page, "Answer 1").locator(".markdown li")).toHaveCount(0);
  await expect(answer(page, "Answer 2").locator(".markdown")).toContainText("> > 30 days");
  await expect(answer(page, "Answer 3").locator(".markdown")).toContainText("*a [*a [");
});

test("a transcript is held against its tool calls", async ({ page, world }) => {
  await world.signIn(page);
  await page.getByRole("link", { name: "Catch a false report" }).click();
  await expect(answer(page, "assistant").locator(".statements li")).toContainText(/call-failed.*issue_refund/);

  const text = page.getByLabel("Messages in");
  const { messages } = JSON.parse((await text.inputValue()).replace("false", "true"));
  const buffer = Buffer.from(`\ufeff${JSON.stringify(messages)}\r\n`, "utf16le");
  await page.getByLabel("Transcript file").setInputFiles({ name: "chat.json", mimeType: "text/plain", buffer });
  await expect(page.getByRole("heading", { name: "Verdict out of date" })).toBeVisible();
  await page.getByRole("button", { name: "Verify", exact: true }).click();
  await expect(page.getByRole("heading", { name: "Verdict pass" })).toBeVisible();

  await text.fill("User: hello");
  await page.getByRole("button", { name: "Verify", exact: true }).click();
  await expect(page.getByRole("alert")).toContainText("not JSON");
});
