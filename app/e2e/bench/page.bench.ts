import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { freePort, Running } from "../app.ts";
import { caretAfter, host, html, plain, visit } from "../fixtures.ts";
import { showEdition, watchEditions } from "./editions.ts";
import { bench, median, pause, ratio, row, sample, spread, timed, usage } from "./measure.ts";
import { dashboard, shapes, sized } from "./pages.ts";

async function timeWrites(page, doc, source, rounds) {
  const results = await sample(rounds, async (round) => {
    await page.waitForLoadState();
    await pause(250 + source.length / 2000 + ((round * 7) % 17)); // let the page rest, and vary the place in a frame
    return showEdition(page, doc, source, round + 1).catch(async () => {
      row(`round ${round} was never shown`, page.url());
      await page.reload();
    });
  });
  return [0, 1].map((i) => results.filter(Boolean).map((result) => result[i]));
}

async function compareWithVite(app, page, cases, pageOf) {
  await page.addInitScript(watchEditions);
  const port = await freePort();
  const root = dirname(app.file("vite/index.html", "").path);
  const vite = new Running(
    spawn("node", [
      join(import.meta.dirname, "../node_modules/vite/bin/vite.js"),
      root,
      "--port",
      String(port),
      "--host",
      "127.0.0.1",
    ]),
  );
  try {
    await vite.printed(/ready in/);
    row("", "ours, in DOM", "Vite, in DOM", "sooner", "ours, rendered", "Vite, rendered", "sooner");
    for (const [shape, bytes] of cases) {
      const [name, rounds] = [`${shape.replaceAll(" ", "-")}-${bytes}.html`, bytes < 1e6 ? 30 : 12];
      const source = pageOf(shapes[shape](bytes));
      const doc = await app.open(`n/${name}`, source);
      await visit(page, doc);
      const ours = await timeWrites(page, doc, source, rounds);

      const untagged = source.replace(/<script src.*\n/, "");
      const copy = app.file(`vite/${name}`, untagged);
      await pause(500);
      await page.goto(`http://127.0.0.1:${port}/${name}`);
      const theirs = await timeWrites(page, copy, untagged, rounds);
      row(
        `${shape}, ${sized(bytes)}`,
        ...[0, 1].flatMap((i) => [spread(ours[i]), spread(theirs[i]), ratio(theirs[i], ours[i])]),
      );
    }
  } finally {
    await vite.stop();
  }
}

bench("File write to visible change", ({ app, page }) => {
  const cases = [["paragraphs", 5e3], ["paragraphs", 1e5], ...Object.keys(shapes).map((shape) => [shape, 1e6])];
  return compareWithVite(app, page, cases, html);
});

bench("A plain page with scripts: write to visible", ({ app, page }) => {
  const cases = [5e3, 1e5, 1e6].map((bytes) => ["paragraphs", bytes]);
  return compareWithVite(app, page, cases, (body) => plain(dashboard + body));
});

bench("clay.wire.send to done", async ({ app, page, context }) => {
  const scripts = {
    "a bash and perl edit": `echo working; perl -pi -e 's/<mark>(\\d+)/"<mark>" . ($1 + 1)/e' "$HTMLCLAY_WIRE_FILE"; echo edited`,
    "a reply with no edit": `echo '{"redpen":1,"reply":"nothing to do"}'`,
  };
  const ours = html(shapes.paragraphs(5e3));
  const sources = { "": ours, ", 1 MB": html(shapes.paragraphs(1e6)) };
  if (process.env.CLAYJS_DIR) sources[", ClayJS"] = ours.replace("/_/clay.js", "https://clayjs.com/v1/clay.js");
  row("", "script alone", "send to done", "added");
  for (const [variant, source] of Object.entries(sources)) {
    if (source.includes("clayjs.com")) await host(context, "https://clayjs.com/", process.env.CLAYJS_DIR);
    for (const [name, script] of Object.entries(scripts)) {
      const doc = await app.open(`n/${name}${variant}.htmlclay`, source);
      const env = { ...app.env, HTMLCLAY_WIRE_FILE: app.file("copy.html", source).path };
      await app.serve(doc, script);
      await page.goto(doc.url);
      const results = await sample(30, async () => {
        await pause(150);
        const alone = await timed(() => once(spawn("bash", ["-c", script], { env, stdio: "ignore" }), "exit"));
        await pause(50);
        const whole = await page.evaluate(async () => {
          await clay.ready;
          const start = performance.now();
          const end = await clay.wire.send({}).done;
          if (end.state !== "done") throw new Error(end.error);
          return performance.now() - start;
        });
        return [alone, whole];
      });
      const [alone, whole] = [0, 1].map((i) => results.map((result) => result[i]));
      row(name + variant, spread(alone), spread(whole), (median(whole) - median(alone)).toFixed(1));
    }
  }
});

bench("A handler's token to the page", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html("<div></div>"));
  await app.serve(
    doc,
    [
      "node",
      "-e",
      "let n = 0; const t = setInterval(() => { console.log(performance.timeOrigin + performance.now(), '\\n'); if (++n > 100) clearInterval(t) }, 37)",
    ],
    "--protocol=text",
  );
  await visit(page, doc);
  const delays = await page.evaluate(async () => {
    const into = document.querySelector("div");
    const delays = new Map();
    new MutationObserver(() => {
      const printed = Number(into.textContent.match(/\d{13}(\.\d+)?/g)?.at(-1));
      if (printed && !delays.has(printed)) delays.set(printed, performance.timeOrigin + performance.now() - printed);
    }).observe(into, { subtree: true, childList: true, characterData: true });
    await clay.wire.send({}, { into }).done;
    return [...delays.values()];
  });
  row("printed to in the DOM", spread(delays));
});

async function longTasksWhileTyping(page) {
  await caretAfter(page, "mark");
  await page.keyboard.type(" ");
  await pause(2000);
  await page.evaluate(() => {
    window.tasks = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({
      type: "longtask",
    });
  });
  for (const burst of ["words typed at a brisk pace ", "then a pause for the autosave ", "and the end"]) {
    await page.keyboard.type(burst, { delay: 80 });
    await pause(900);
  }
  const tasks = await page.evaluate("tasks");
  return tasks.length ? `${tasks.length}, up to ${Math.max(...tasks)}` : "none";
}

bench("Typing 69 keys in a 1 MB page with autosave on: tasks over 50 ms", async ({ app, page }) => {
  row("", "ours", "with no script");
  for (const shape of ["paragraphs", "table", "deep nesting"]) {
    const body = shapes[shape](1e6);
    const regions = {
      "all editable": `<main editable>${body}</main>`,
      "one line editable": `${body.replace(/<\/?mark>/g, "")}<p editable><mark>0</mark></p>`,
    };
    for (const [extent, content] of Object.entries(regions)) {
      const doc = await app.open(`n/${shape} ${extent}.htmlclay`, html(content));
      await visit(page, doc);
      const ours = await longTasksWhileTyping(page);
      await expect.poll(() => doc.read().includes("and the end")).toBe(true);
      await page.goto(
        (
          await app.open(
            `n/bare ${shape} ${extent}.html`,
            `<!DOCTYPE html>${content.replace(" editable", " contenteditable")}`,
          )
        ).url,
      );
      row(`${shape}, ${extent}`, ours, await longTasksWhileTyping(page));
    }
  }
});

for (const shape of ["paragraphs", "inline images"]) {
  bench(`A 50 MB page of ${shape}`, async ({ app, page }) => {
    // Hidden, since Chromium takes minutes to lay out half a million paragraphs.
    const source = html(`<p editable>Title</p><main hidden>${shapes[shape](50e6)}</main>`);
    const step = async (name, run) =>
      row(name, (await timed(run)).toFixed(0), `${(usage(app.process.child.pid).peakMegabytes / 50).toFixed(1)}×`);
    const doc = app.file("n/a.htmlclay", source);
    page.setDefaultTimeout(300_000);
    row("", "time", "app's peak memory");
    await step("open and load", async () => visit(page, Object.assign(doc, await app.open("n/a.htmlclay"))));
    await step("type a word and save", async () => {
      await caretAfter(page, "p >> nth=0");
      await page.keyboard.type(" typed");
      expect(await page.evaluate("clay.save()")).toMatchObject({ ok: true });
    });
    await step("an outside edit", async () => {
      const applied = page.evaluate(
        "new Promise((resolve) => document.addEventListener('clay:sync-applied', () => resolve()))",
      );
      doc.replace("<mark>0", "<mark>1");
      await applied;
    });
  });
}
