// Opens the checker's page from a file in Chromium with no network, gives it each pack, and prints what it shows.
import AxeBuilder from "@axe-core/playwright";
import { chromium } from "@playwright/test";
import { pathToFileURL } from "node:url";
import config from "../../web/playwright.config.js";

const [checker, keys, ...packs] = process.argv.slice(2);
const browser = await chromium.launch(config.use.launchOptions);
const page = await (await browser.newContext({ offline: true })).newPage();
const requests = [];
page.on("request", (request) => /^(file|blob):/.test(request.url()) || requests.push(request.url()));

await page.goto(pathToFileURL(checker).href);
await page.getByLabel("Keys").setInputFiles(keys);
for (const pack of packs) {
  await page.getByLabel("Pack").setInputFiles(pack);
  await page.getByRole("status").filter({ hasText: /^(Verified|Not verified)/ }).waitFor({ timeout: 900_000 });
  await page.screenshot({ path: `${pack}.png` });
  const { violations } = await new AxeBuilder({ page }).analyze();
  const seen = { status: await page.getByRole("status").innerText(), text: await page.locator("main").innerText() };
  console.log(JSON.stringify({ ...seen, requests, violations: violations.map(({ id }) => id) }));
}
await browser.close();
