import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";
import { html, plain } from "../fixtures.ts";
import { bench, median, pause, row, sample, spread } from "./measure.ts";
import { dashboard, shapes, sized } from "./pages.ts";

bench("First paint of a plain page", async ({ app, page }) => {
  let source = "";
  const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(source));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const bare = `http://bare.localhost:${(server.address() as AddressInfo).port}/`;
  const firstPaint = async (url: string) => {
    await page.goto("about:blank");
    await pause(100);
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
    [1e5, policy],
  ] as const) {
    source = plain(dashboard + shapes.paragraphs(bytes), head);
    const doc = await app.open(`n/${bytes}${head.length}.html`, source);
    const rounds = Number(process.env.ROUNDS ?? 40);
    // In turns, so that both meet the same load on the machine.
    const pairs = await sample(rounds, async () => [await firstPaint(doc.url), await firstPaint(bare)]);
    const [ours, theirs] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
    row(
      sized(bytes) + (head && ", with a policy"),
      spread(ours),
      spread(theirs),
      (median(ours) - median(theirs)).toFixed(1),
    );
  }
  server.close();
});

bench("What watching costs a page's own scripts", async ({ app, page }) => {
  const work = {
    "Walk 20,000 cells, reading each": `for (const row of document.querySelectorAll("tr"))
      for (let cell = row.firstChild; cell; cell = cell.nextSibling) cell.textContent + cell.getAttribute("class")`,
    "100,000 searches by id": `for (let i = 0; i < 1e5; i++) document.getElementById("r" + (i % 5000))`,
    "100,000 awaits": "for (let i = 0; i < 1e5; i++) await Promise.resolve()",
  };
  const rows = Array.from({ length: 5000 }, (_, i) => `<tr id="r${i}"><td>${i}<td>a<td>b<td>c`).join("");
  row("", "as a file", "plain", "self-saving");
  for (const [name, code] of Object.entries(work)) {
    const body = `<table hidden>${rows}</table>
      <script>took = (async () => { const start = performance.now(); ${code}; return performance.now() - start })()</script>`;
    const docs = [await app.open("n/plain.html", plain(body)), await app.open("n/saving.html", html(body))];
    const results = await sample(7, async () => {
      const times = [];
      for (const url of [pathToFileURL(docs[0].path).href, docs[0].url, docs[1].url]) {
        await page.goto(url);
        times.push(await page.evaluate("took"));
      }
      await page.goto("about:blank");
      return times;
    });
    row(name, ...[0, 1, 2].map((i) => spread(results.map((times) => times[i]))));
  }
});
