import { readdirSync, readFileSync } from "node:fs";
import { test as base } from "@playwright/test";
import { appFixture } from "../fixtures.ts";

export { setTimeout as pause } from "node:timers/promises";

/** Without the tests' request interception, which would slow Vite's reloads and turn off the cache. */
export const bench = base.extend({ app: appFixture });

/** A clock that pages share. */
export const now = () => performance.timeOrigin + performance.now();

export async function timed(run) {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

/** Runs `measure` after two warm-up rounds, and returns what it gave each time. */
export async function sample(rounds, measure) {
  const results = [];
  for (let round = 0; round < rounds + 2; round++) results.push(await measure(round));
  return results.slice(2);
}

const quantile = (values, q) => values.toSorted((a, b) => a - b)[Math.ceil(q * values.length) - 1];
export const median = (values) => quantile(values, 0.5);
export const spread = (values) => `${median(values).toFixed(1)} (${quantile(values, 0.95).toFixed(1)})`;
export const ratio = (values, others) => `${(median(values) / median(others)).toFixed(1)}×`;

export function row(label, ...cells) {
  console.log(`  ${String(label).padEnd(38)}${cells.map((cell) => String(cell).padStart(18)).join("")}`);
}

const field = (path, name) => Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(readFileSync(path, "utf8"))[1]);

/** Linux only. */
export function usage(pid) {
  const threads = readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`);
  const sum = (read) => threads.reduce((total, thread) => total + read(thread), 0);
  return {
    megabytes: (field(`/proc/${pid}/status`, "VmRSS") * 1024) / 1e6,
    peakMegabytes: (field(`/proc/${pid}/status`, "VmHWM") * 1024) / 1e6,
    wakeUps: sum((thread) => field(`${thread}/status`, "voluntary_ctxt_switches")),
    cpuMs: sum((thread) => Number(readFileSync(`${thread}/schedstat`, "utf8").split(" ")[0])) / 1e6,
  };
}
