// The real binary, on a scratch repository and home, with scripted providers.
import { test as base, expect } from "@playwright/test";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const NEXUS = process.env.NEXUS ?? join(import.meta.dirname, "../../target/release/nexus");
export const QUESTION = "How long do customers have to ask for a refund?";
export const days = (number) =>
  `Customers have ${number} days from delivery to ask for a refund, which is paid within 5 days.`;
export const VIEWS = ["/", "/plans", "/verdicts", "/agents", "/evidence", "/trends"];

class World {
  folder = mkdtempSync(join(tmpdir(), "nexus-web-"));
  options = {
    cwd: this.folder,
    env: { ...process.env, NEXUS_HOME: join(this.folder, ".git/home"), NEXUS_MODEL: "none" },
  };
  answers = [];
  providers = createServer((request, reply) =>
    reply.end(JSON.stringify({ answer: this.answers[request.url.split("/")[1]], confidence: 0.9 })),
  );

  /** With NEXUS_TEST_POSTGRES, which scripts/postgres.py sets, the log is in a new database of that server. */
  constructor() {
    const server = process.env.NEXUS_TEST_POSTGRES;
    const database = `test_${randomUUID().replaceAll("-", "")}`;
    if (server) execFileSync("psql", [server, "--quiet", "--command", `CREATE DATABASE ${database}`]);
    this.options.env.NEXUS_DATABASE_URL = server ? `${server}/${database}` : "";
  }

  nexus(...args) {
    return JSON.parse(spawnSync(NEXUS, [...args, "--json"], this.options).stdout);
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  async start() {
    const args = ["ui", "--json", "--listen", this.url ? new URL(this.url).port : "0"];
    this.server = spawn(NEXUS, args, { ...this.options, stdio: ["ignore", "pipe", "inherit"] });
    const started = JSON.parse((await once(createInterface(this.server.stdout), "line"))[0]);
    [this.url, this.link] = [started.url, started.sign_in];
  }

  async stop() {
    this.server.kill("SIGKILL");
    await once(this.server, "exit");
  }

  /** As Claude Code's hook, in the session with this name. Returns the hook's reply. */
  hook(session, event, payload) {
    const input = JSON.stringify({ session_id: session, cwd: this.folder, hook_event_name: event, ...payload });
    return spawnSync(NEXUS, ["hook", "claude"], { ...this.options, input }).stdout.toString();
  }

  get(path) {
    return this.send("GET", path);
  }

  post(path, body = {}) {
    return this.send("POST", path, body);
  }

  /** As an operator other than the one in the browser, unless `key` is given. */
  async send(method, path, body, key) {
    this.token ??= this.nexus("token", "create", "--role", "operator").token;
    const reply = await fetch(this.url + path, {
      method,
      headers: { authorization: `Bearer ${key ?? this.token}` },
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  }

  async join(answers, price = 1) {
    for (const [name, answer] of Object.entries(answers)) {
      const endpoint = `http://127.0.0.1:${this.providers.address().port}/${this.answers.push(answer) - 1}`;
      await this.post("/api/registry/agents", {
        name,
        endpoint,
        capabilities: [{ name: "support", price_per_request: price }],
      });
    }
  }

  async ask(options = {}) {
    await this.post("/api/payments/wallets/operator/topup", { amount: 10 });
    return this.post("/api/protocol/verify", { query: QUESTION, ...options });
  }

  declare(actor, ...options) {
    return this.nexus("plan", "declare", "--actor", actor, ...options).plan;
  }

  async signIn(page) {
    await page.goto(this.link);
    await expect(page.getByRole("heading", { name: "Needs you" })).toBeVisible();
  }

  async open(page, path) {
    await page.goto(`${this.url}/#${path}`);
    await expect(page.locator("main h1")).toBeVisible();
    await expect(page.getByText("Loading…")).toHaveCount(0);
  }
}

export const test = base.extend({
  world: async ({ page }, use) => {
    const [world, faults] = [new World(), []];
    execFileSync("git", ["init", "--quiet"], world.options);
    world.write("billing.ts", "export function charge(cents: number): boolean {\n  return cents > 0;\n}\n");
    await once(world.providers.listen(0, "127.0.0.1"), "listening");
    await world.start();
    // With DASHBOARD, the page comes from that build's folder, so that a change of it needs no new binary.
    if (process.env.DASHBOARD) {
      await page
        .context()
        .route("**/static/app.*", (route) =>
          route.fulfill({ path: process.env.DASHBOARD + new URL(route.request().url()).pathname }),
        );
    }
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on(
      "request",
      (request) => /^http/.test(request.url()) && !request.url().startsWith(world.url) && faults.push(request.url()),
    );
    await use(world);
    await world.stop();
    world.providers.close().closeAllConnections();
    rmSync(world.folder, { recursive: true });
    expect(faults).toEqual([]);
  },
});
