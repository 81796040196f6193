import { defineConfig } from "@playwright/test";
import base from "../playwright.config.ts";
import { AGENTS, type RealAgent } from "./real.ts";

export default defineConfig<{ agent: RealAgent }>({
  ...base,
  testMatch: "*.real.ts",
  globalSetup: "../build-binary.ts",
  outputDir: `../${base.outputDir}`,
  timeout: 120_000,
  expect: { timeout: 40_000 },
  workers: 1,
  projects: AGENTS.map((agent) => ({ name: agent.name, use: { agent } })),
});
