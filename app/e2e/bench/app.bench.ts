import { closeSync, fsyncSync, openSync, renameSync, writeSync } from "node:fs";
import { request } from "node:http";
import { expect } from "@playwright/test";
import { asPage } from "../app.ts";
import { html } from "../fixtures.ts";
import { saveMany } from "./editions.ts";
import { bench, pause, ratio, row, sample, spread, timed, usage } from "./measure.ts";
import { edition, shapes, sized } from "./pages.ts";

bench("Save over HTTP", async ({ app }) => {
  row("", "save", "bare write", "ratio");
  for (const bytes of [2e3, 5e5]) {
    const source = html(shapes.paragraphs(bytes));
    const doc = await app.open(`n/${bytes}.html`, source);
    const url = await doc.route("save");
    const bare = app.file("bare/page.html", source).path;
    const results = await sample(60, async (round) => {
      const body = Buffer.from(edition(source, round + 1));
      await pause(50);
      const save = await timed(() => asPage(url, body));
      expect(doc.read()).toBe(String(body));
      await pause(50);
      const write = await timed(() => {
        const file = openSync(`${bare}.new`, "w");
        writeSync(file, body);
        fsyncSync(file);
        closeSync(file);
        renameSync(`${bare}.new`, bare);
      });
      return [save, write];
    });
    const [saves, writes] = [0, 1].map((i) => results.map((result) => result[i]));
    row(sized(bytes), spread(saves), spread(writes), ratio(saves, writes));
  }
});

bench("Start to first page", async ({ app }) => {
  const source = html(shapes.paragraphs(5e3));
  const doc = await app.open("n/a.htmlclay", source);
  for (const versions of [1, 10_000]) {
    await saveMany(doc, source, versions - 1);
    const times = await sample(20, async () => {
      await app.process.stop();
      await pause(50);
      return timed(async () => {
        await app.start();
        expect((await asPage(doc.url)).status).toBe(200);
      });
    });
    row(`${versions} stored versions`, spread(times));
  }
});

bench("200 files open and subscribed, idle for a minute", async ({ app }) => {
  const paths = Array.from(
    { length: 200 },
    (_, i) => app.file(`n${i % 10}/${i}.htmlclay`, html(shapes.paragraphs(5e3))).path,
  );
  const urls = (await app.run("open", "--no-browser", ...paths)).trim().split("\n");
  const streams = await Promise.all(
    urls.map((url, i) => {
      const options = {
        host: "127.0.0.1",
        port: app.port,
        path: `/_/wire/subscribe?file=${paths[i]}`,
        headers: { host: new URL(url).host },
      };
      return new Promise((resolve) => request(options, resolve).end());
    }),
  );
  await pause(5000);
  const before = usage(app.process.child.pid);
  await pause(60_000);
  const after = usage(app.process.child.pid);
  row("", "CPU", "wake-ups", "memory");
  row(
    "",
    `${((after.cpuMs - before.cpuMs) / 600).toFixed(3)}%`,
    after.wakeUps - before.wakeUps,
    `${after.megabytes.toFixed(1)} MB`,
  );
  for (const stream of streams) stream.destroy();
});
