import { expect } from "@playwright/test";
import { type Asker, openAsker } from "../requests.ts";
import { bench, row } from "./measure.ts";

const PROSE =
  "## Part\n\nSome **bold words**, `code` and a [link](https://a.example), in a line of prose.\n\n- one\n- two\n\n";
const repeated = (unit: string, bytes: number) => unit.repeat(bytes / unit.length);
const asEvents = (text: string) =>
  Array.from(text.matchAll(/.{1,5}/gs), ([chunk], seq) => JSON.stringify({ type: "stream", seq, target: "$", chunk }));

const SHAPES: [name: string, protocol: string, content: (bytes: number) => string][] = [
  ["prose", "text", (bytes) => repeated(PROSE, bytes)],
  ["prose in 5-byte events", "htmd", (bytes) => asEvents(repeated(PROSE, bytes)).join("\n")],
  ["one paragraph", "text", (bytes) => repeated("a word and **two more**. ", bytes)],
  ["one code block", "text", (bytes) => `\`\`\`\n${repeated("const total = price * count;\n", bytes)}`],
  ["one table", "text", (bytes) => `| a | b |\n|---|---|\n${repeated("| a few words | **42** |\n", bytes)}`],
];

for (const [name, protocol, content] of SHAPES) {
  bench(`A long answer: ${name}`, async ({ app, page }) => {
    await openAsker(app, page, "cat answer", `--protocol=${protocol}`);
    row("", "sent to done", "longest task");
    for (const bytes of [250_000, 1_000_000]) {
      app.file("answer", content(bytes));
      await page.reload();
      const { state, ms, longest } = await page.evaluate(async () => {
        const { clay, out } = window as Asker;
        const longTasks: PerformanceEntry[] = [];
        const tasks = new PerformanceObserver((list) => longTasks.push(...list.getEntries()));
        await new Promise(requestAnimationFrame);
        tasks.observe({ type: "longtask" });
        const start = performance.now();
        const { state } = await clay.wire.send({}, { into: out }).done;
        const longest = Math.max(0, ...[...longTasks, ...tasks.takeRecords()].map(({ duration }) => duration));
        return { state, ms: Math.round(performance.now() - start), longest };
      });
      expect(state).toBe("done");
      row(`${bytes / 1000} KB`, ms, longest || "under 50");
    }
  });
}
