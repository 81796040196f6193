import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { App } from "./app.ts";

interface Heard {
  pid: number;
  method: string;
  params: { cwd: string; modeId: string; prompt: { text: string }[] };
  /** In milliseconds since 1970. */
  at: number;
}

/** Makes scripted-agent.mjs the agent of a folder, named from home. */
export const useScriptedAgent = (app: App, folder = "pages") =>
  app.run("agent", "use", folder, "--", process.execPath, join(import.meta.dirname, "scripted-agent.mjs"));

/** The calls of one method that the agent has had so far. */
export function heard(app: App, method: string): Heard[] {
  const log = join(app.home, "agent.log");
  const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line)).filter((entry) => entry.method === method);
}
