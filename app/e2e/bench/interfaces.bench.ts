// RELEASED names the binary of the released version. The two then take turns.
import { App, asPage } from "../app.ts";
import { caretAfter, html, visit } from "../fixtures.ts";
import { saveMany, showEdition, watchEditions } from "./editions.ts";
import { bench, median, pause, ratio, row, sample, spread, timed, usage } from "./measure.ts";
import { edition, shapes, sized } from "./pages.ts";

/** What a user can do with a page that has some history. Each step that returns a number has timed itself. */
async function stepsFor(app, page, bytes, versions) {
  const source = html(`<h1 editable>Title</h1>\n${shapes.paragraphs(bytes)}`);
  const [doc, shown] = [await app.open("n/a.htmlclay", source), await app.open("n/shown.htmlclay", source)];
  await saveMany(doc, source, versions);
  for (const each of [doc, shown]) await app.serve(each, `sed -i 's/Edition/Edition of note/' "$HTMLCLAY_WIRE_FILE"`);
  const [meta, list] = [await doc.route("meta"), await doc.route("versions")];
  const posted = await app.open("n/posted.htmlclay", source);
  const save = await posted.route("save");
  await page.addInitScript(watchEditions);
  await visit(page, shown);
  const inPage = (call) => page.evaluate(`(async (t) => { ${call}; return performance.now() - t })(performance.now())`);
  return {
    "a write, until it is rendered": async (round) => (await showEdition(page, shown, source, round + 1))[1],
    "clay.wire.send, with a sed edit": () => inPage("await clay.wire.send({}).done"),
    "clay.save, of a typed word": async () => {
      await caretAfter(page, "[editable]");
      await page.keyboard.insertText(" word");
      return inPage("await clay.save()");
    },
    "POST /_/save": (round) => asPage(save, edition(source, round + 1)),
    "GET the page": () => asPage(doc.url),
    "GET /_/meta": () => asPage(meta),
    "GET /_/versions": () => asPage(list),
    "--version": () => app.run("--version"),
    status: () => app.run("status"),
    open: () => app.run("open", "--no-browser", doc.path),
    "wire where": () => app.run("wire", "where", doc.path),
    "wire ask, with a sed edit": () => app.run("wire", "ask", doc.path, "edit"),
    undo: () => app.run("undo", doc.path),
    history: () => app.run("history", doc.path),
    "diff from the first version": () => app.run("diff", doc.path, "1"),
    restore: (round) => app.run("restore", doc.path, String(50 + round)),
    "first open, then close": async (round) => app.run("close", (await app.open(`n/${round}.html`, source)).path),
    "history page, to its diff": async () => {
      await page.goto(`${app.homeUrl}history?file=${doc.path}`);
      await page.locator("ins").first().waitFor({ state: "attached" });
    },
  };
}

/** Returns the time of a step, and the processor time that it cost the app. */
async function measure(app, step, round) {
  const before = usage(app.process.child.pid).cpuMs;
  let own: unknown;
  const time = await timed(async () => {
    own = await step(round);
  });
  await pause(40 + ((round * 7) % 17)); // for what the app does afterwards, and to vary the place in a frame
  return [typeof own === "number" ? own : time, usage(app.process.child.pid).cpuMs - before];
}

for (const [bytes, versions] of [
  [1e4, 100],
  [1e5, 100],
  [1e6, 1000],
]) {
  bench(`Every interface, on ${sized(bytes)} with ${versions} versions`, async ({ app, context }) => {
    const released = process.env.RELEASED && new App({ ...process.env, HTMLCLAY_BIN: process.env.RELEASED });
    if (released) await released.start();
    const apps = released ? [app, released] : [app];
    const steps = [];
    for (const each of apps) steps.push(await stepsFor(each, await context.newPage(), bytes, versions));
    row("", "time", "the app's CPU", ...(released ? ["released, time", "its CPU", "ours by released"] : []));
    for (const name of Object.keys(steps[0]).filter((name) => name.includes(process.env.STEP ?? ""))) {
      const results = await sample(Number(process.env.ROUNDS ?? 20), async (round) => {
        const turns = [];
        const order = round % 2 ? [...apps.keys()].reverse() : apps.keys();
        for (const i of order) turns[i] = await measure(apps[i], steps[i][name], round);
        return turns;
      });
      const column = (side, i) => results.map((turns) => turns[side][i]);
      const cells = apps.flatMap((_, side) => [spread(column(side, 0)), median(column(side, 1)).toFixed(1)]);
      row(name, ...cells, ...(released ? [ratio(column(0, 0), column(1, 0))] : []));
    }
    if (released) await released.dispose();
  });
}
