import { expect } from "@playwright/test";
import { html, visit } from "../fixtures.ts";
import type { Asker } from "../requests.ts";
import { bench, row, usage } from "./measure.ts";

const LINES = {
  "short lines": "working",
  "lines of 4 KB": "x".repeat(4000),
  replies: JSON.stringify({ redpen: 1, reply: "All is well." }),
  "endless answers": JSON.stringify({ redpen: 1, reply: "All is well. ", append: true }),
};

for (const [name, line] of Object.entries(LINES)) {
  bench(`Eight programs print flat out for 5 s: ${name}`, async ({ app, page }) => {
    const doc = await app.open("flood.htmlclay", html("<p editable>Mine</p>", { plugins: "sync,wire,ask" }));
    const serve = await app.serve(doc, ["bash", "-c", 'timeout 5 yes "$0"; echo last', line]);
    await visit(page, doc);
    await page.keyboard.press("Control+j");
    await page.getByRole("dialog", { name: "Ask" }).getByRole("textbox").fill("go");
    await page.keyboard.press("Enter");
    const { states, ms, longest, heap } = await page.evaluate(async () => {
      const { wire } = (window as Asker).clay;
      let longest = 0;
      new PerformanceObserver((list) => {
        longest = Math.max(longest, ...list.getEntries().map(({ duration }) => duration));
      }).observe({ type: "longtask" });
      const start = performance.now();
      for (let i = 0; i < 7; i++) wire.send();
      const ends = await Promise.all(wire.list().map(({ id }) => wire.attach(id).done));
      const ms = Math.round(performance.now() - start);
      await new Promise((resolve) => setTimeout(resolve));
      return {
        states: ends.map(({ state, error }) => error ?? state),
        ms,
        longest,
        heap: performance.memory.usedJSHeapSize,
      };
    });
    const peak = (running) => usage(running.child.pid).peakMegabytes.toFixed(0);
    row("", "to the last end", "longest task", "tab's heap, MB", "app's peak, MB", "serve's peak, MB");
    row(name, ms, longest || "under 50", (heap / 1e6).toFixed(0), peak(app.process), peak(serve));
    for (const state of states) expect(state).toMatch(line.includes("append") ? /^done$|large/ : /^done$/);
  });
}
