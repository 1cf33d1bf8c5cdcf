import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { join } from "node:path";

/** Checks the page with axe, wide and narrow, and leaves its pictures in target/screenshots. */
export async function look(page, name) {
  for (const [width, colorScheme] of [
    [1440, "light"],
    [390, "dark"],
  ]) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).analyze();
    await page.screenshot({
      path: join(import.meta.dirname, `../../target/screenshots/${name}-${width}.png`),
      fullPage: true,
    });
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    expect.soft(serious.map(({ id, nodes }) => `${name} ${width} ${id} ${nodes[0].html}`)).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(width);
  }
  await page.setViewportSize({ width: 1440, height: 900 });
}
