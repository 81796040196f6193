import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  try {
    return execFileSync(
      "sh",
      ["-c", "command -v chromium || command -v chromium-browser || command -v google-chrome"],
      { encoding: "utf8" },
    ).trim();
  } catch {
    throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to the browser's path.");
  }
}

// Workers inherit this, so runs side by side keep their results apart.
process.env.TEST_RUN ??= String(process.pid);

export default defineConfig({
  testMatch: "*.test.ts",
  globalSetup: "./build-binary.ts",
  outputDir: `test-results/${process.env.TEST_RUN}`,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  workers: 2,
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { launchOptions: { executablePath: findChromium() }, viewport: { width: 1100, height: 700 } },
});
