import { execSync } from "node:child_process";

export default {
  testDir: "tests",
  testMatch: process.env.BENCHMARK ? "*.bench.js" : "*.test.js",
  outputDir: "../target/playwright",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    launchOptions: {
      executablePath:
        process.env.CHROMIUM ?? execSync("command -v chromium || command -v google-chrome").toString().trim(),
    },
  },
};
