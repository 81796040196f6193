import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { plain } from "../fixtures.ts";
import { bench, median, row, sample, spread } from "./measure.ts";
import { dashboard, shapes, sized } from "./pages.ts";

bench("First paint of a plain page", async ({ app, page }) => {
  let source = "";
  const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(source));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const bare = `http://bare.localhost:${(server.address() as AddressInfo).port}/`;
  const firstPaint = async (url: string) => {
    await page.goto(url); // so that the timed load stays in one process
    await page.waitForTimeout(150 + source.length / 2000);
    await page.goto(url);
    return page.evaluate(
      () =>
        new Promise((resolve) => {
          const report = (list) => resolve(list.getEntries()[0].startTime);
          new PerformanceObserver(report).observe({ type: "paint", buffered: true });
        }),
    );
  };
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline'">`;
  row("", "ours", "a bare server", "added");
  for (const [bytes, head] of [
    [5e3, ""],
    [1e5, ""],
    [1e6, ""],
    [1e5, policy],
  ] as const) {
    source = plain(dashboard + shapes.paragraphs(bytes), head);
    const doc = await app.open(`n/${bytes}${head.length}.html`, source);
    const pairs = await sample(bytes < 1e6 ? 20 : 8, async () => [await firstPaint(doc.url), await firstPaint(bare)]);
    const [ours, theirs] = [0, 1].map((i) => pairs.map((pair) => pair[i]));
    row(
      sized(bytes) + (head && ", with a policy"),
      spread(ours),
      spread(theirs),
      (median(ours) - median(theirs)).toFixed(1),
    );
  }
  server.close();
});
