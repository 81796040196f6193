import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { plain } from "../fixtures.ts";
import { bench, median, row, sample, spread } from "./measure.ts";
import { dashboard, shapes, sized } from "./pages.ts";

bench("First paint of a plain page", async ({ app, page, browser }) => {
  let source = "";
  const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(source));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const bare = `http://bare.localhost:${(server.address() as AddressInfo).port}/`;
  /** The time to the first paint, and how much of it the page's thread ran, which a busy machine doesn't change. */
  const firstPaint = async (url: string) => {
    await browser.startTracing(page, { categories: ["devtools.timeline"] });
    await page.goto(url);
    const clock = await page.evaluate(
      () =>
        new Promise((resolve) => {
          const report = (list) => resolve(list.getEntries()[0].startTime);
          new PerformanceObserver(report).observe({ type: "paint", buffered: true });
        }),
    );
    const events = JSON.parse(String(await browser.stopTracing())).traceEvents.toSorted((a, b) => a.ts - b.ts);
    const start = events.find(({ name, args }) => name === "ParseHTML" && args.beginData?.url === url);
    const paint = events.find(({ name, pid, ts }) => name === "Paint" && pid === start.pid && ts > start.ts);
    return [clock, (paint.tts - start.tts) / 1000];
  };
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline'">`;
  row("", "ours", "a bare server", "added", "thread, ours", "thread, bare", "added");
  for (const [bytes, head] of [
    [5e3, ""],
    [1e5, ""],
    [1e5, policy],
  ] as const) {
    source = plain(dashboard + shapes.paragraphs(bytes), head);
    const doc = await app.open(`n/${bytes}${head.length}.html`, source);
    const rounds = Number(process.env.ROUNDS ?? 20);
    const ours = await sample(rounds, () => firstPaint(doc.url));
    const theirs = await sample(rounds, () => firstPaint(bare));
    const cells = [0, 1].flatMap((i) => {
      const [a, b] = [ours, theirs].map((results) => results.map((result) => result[i]));
      return [spread(a), spread(b), (median(a) - median(b)).toFixed(1)];
    });
    row(sized(bytes) + (head && ", with a policy"), ...cells);
  }
  server.close();
});
