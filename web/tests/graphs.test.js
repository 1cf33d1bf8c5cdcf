import { expect } from "@playwright/test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "./world.js";

const FOLDER = "packages/storefront/src/features/checkout/payments";
const source = (more = "") => `export function pay(order: string${more}): boolean {\n  return order !== "";\n}\n`;

test("a graph opens on what is broken, with whole paths and lines that stay apart", async ({ page, world }) => {
  mkdirSync(join(world.folder, FOLDER), { recursive: true });
  const names = ["card", "wallet", ...Array.from({ length: 12 }, (_, at) => `other${at}`)];
  names.forEach((name) => world.write(`${FOLDER}/${name}.ts`, source()));
  const uses = names.map((name) => `${FOLDER}/${name}.ts#pay`);
  const [plan] = [0, 1, 2, 3, 4].map((at) => world.declare(`agent-${at}`, "--uses", ...uses));
  world.declare("bystander", "--uses", "billing.ts#charge");
  for (const name of ["card", "wallet"]) world.write(`${FOLDER}/${name}.ts`, source(", currency: string"));
  await world.signIn(page);
  await world.open(page, "/plans");

  const graph = page.locator(".graph");
  await expect(graph.locator(".box.left")).toHaveCount(5);
  await expect(graph.locator(".box.right")).toHaveText([/payments\/card\.ts$/, /payments\/wallet\.ts$/]);
  const ends = () => graph.locator("path").evaluateAll((paths) => paths.map((path) => path.getAttribute("d")));
  await expect.poll(async () => new Set((await ends()).map((curve) => curve?.split(" ").at(-1))).size).toBe(10);
  await page.getByRole("button", { name: "Show 1 plan that is fine" }).click();
  await expect(graph).toContainText("bystander");

  for (const width of [1440, 390]) {
    await page.setViewportSize({ width, height: 800 });
    await world.open(page, `/plans/${plan}`);
    await expect(graph.locator(".box")).toHaveCount(3);
    for (const box of await graph.locator(".box").all()) await expect(box).toBeInViewport({ ratio: 1 });
    const isCut = (boxes) => boxes.some((box) => box.scrollWidth > box.clientWidth);
    expect(await graph.locator(".box").evaluateAll(isCut)).toBe(false);
  }
  await page.getByRole("button", { name: "Show what is fine (12 files)" }).click();
  await expect(graph).toContainText("other0.ts");
  await page.getByRole("link", { name: "See its evidence" }).click();
  await expect(page.getByRole("heading", { name: "The plan of agent-0", level: 1 })).toBeVisible();
});

test("a plan that was never stopped has no link to evidence", async ({ page, world }) => {
  const tool_input = { file_path: join(world.folder, "shop.ts"), content: "export const shop = 1;\n" };
  const hook = (event) => world.hook("one", event, { tool_name: "Write", tool_input });
  hook("PreToolUse");
  world.write("shop.ts", tool_input.content);
  hook("PostToolUse");
  await world.signIn(page);
  await world.open(page, `/plans/${world.nexus("status").plans[0].plan}`);
  await expect(page.getByText("This log has no entry about it.")).toBeVisible();
  await expect(page.getByRole("link", { name: "evidence" })).toHaveText(["Evidence"]);
});
