import { defineConfig } from "@playwright/test";
import { program } from "./app.ts";

export function findChromium(...preferred: string[]) {
  const path = process.env.CHROMIUM || program(...preferred, "chromium", "chromium-browser", "google-chrome");
  if (!path) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to the browser's path.");
  return path;
}

// Workers inherit this, so runs side by side keep their results apart.
process.env.TEST_RUN ??= String(process.pid);

export default defineConfig({
  testMatch: "*.test.ts",
  globalSetup: "./build-binary.ts",
  outputDir: `test-results/${process.env.TEST_RUN}`,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  // A test waits about as long as it works.
  workers: 4,
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    // The full browser draws a window for each test, which costs more than most tests do.
    launchOptions: { executablePath: findChromium("chromium-headless-shell") },
    viewport: { width: 1100, height: 700 },
  },
});
