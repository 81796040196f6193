import { defineConfig } from "@playwright/test";
import tests, { findChromium } from "../playwright.config.ts";

export default defineConfig({
  testMatch: "*.bench.ts",
  globalSetup: "../build-binary.ts",
  outputDir: "../test-results/bench",
  timeout: 900_000,
  expect: { timeout: 120_000 },
  workers: 1,
  reporter: "./reporter.ts",
  use: { ...tests.use, launchOptions: { executablePath: findChromium() }, actionTimeout: 20_000 },
});
