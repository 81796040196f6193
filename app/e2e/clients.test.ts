import { join } from "node:path";
import { awaitFile, caretAfter, expect, host, test } from "./fixtures.ts";

/** Loads a page, and waits until its library has a sync stream. */
async function tabOn(context, doc) {
  const tab = await context.newPage();
  const streaming = tab.waitForResponse(/\/_\/(live-sync\/stream|sync\?)/);
  await tab.goto(doc.url);
  await streaming;
  return tab;
}

test("hyperclayjs saves, syncs between tabs, and erases no outside edit", async ({ app, context }) => {
  await host(context, "https://hyperclayjs.example/", join(import.meta.dirname, "node_modules/hyperclayjs"));
  const doc = await app.open(
    "n/a.html",
    `<!DOCTYPE html><html><body><p id="mine" contenteditable>text</p><p id="theirs">rest</p>
<script type="module">await import("https://hyperclayjs.example/src/hyperclay.js?preset=minimal&features=live-sync")</script></body></html>`,
  );
  const [one, two] = [await tabOn(context, doc), await tabOn(context, doc)];
  doc.replace("rest", "outside");
  await caretAfter(one, "#mine");
  await one.keyboard.type("-one");
  await one.keyboard.press("Control+s");
  await expect.poll(() => doc.read()).toContain("text-one");
  await expect(two.locator("#mine")).toHaveText("text-one");

  await one.locator("#mine").blur(); // the library leaves a focused element alone
  await caretAfter(two, "#mine");
  for (const _ of "-one") await two.keyboard.press("Backspace");
  await two.keyboard.type("!");
  await two.keyboard.press("Control+s");
  await expect.poll(() => doc.read()).toContain(">text!<");
  await expect(one.locator("#mine")).toHaveText("text!");
  expect(doc.read()).toContain("outside");
  expect(doc.read()).not.toContain("token");
});

test("the sync worker carries twenty tabs on one stream, and lets a hidden one catch up", async ({ app, context }) => {
  const doc = await app.open(
    "n/a.html",
    `<html><p>first</p><script>
const { port } = new SharedWorker("/_/sync/worker.js", "clay-sync");
const got = [];
port.onmessage = ({ data }) => got.push(data.type === "frame" ? /<p>(\\w+)/.exec(JSON.parse(data.data).data.html)[1] : (data.state ?? data.type));
port.postMessage({ v: 1, type: "subscribe", document: location.href, lane: "live", since: 0 });
</script></html>`,
  );
  const tabs = [];
  const got = (tab) => expect.poll(() => tab.evaluate("got"));
  while (tabs.length < 20) {
    tabs.push(await context.newPage());
    await tabs.at(-1).goto(doc.url);
    await got(tabs.at(-1)).toContain("open");
  }
  const [hidden, ...visible] = tabs;
  await hidden.evaluate("port.postMessage({ v: 1, type: 'hidden' }), port.postMessage({ v: 1, type: 'ping' })");
  await got(hidden).toContain("pong");
  doc.replace("first", "second");
  for (const tab of visible) await got(tab).toContain("second");
  doc.replace("second", "third");
  await got(visible[0]).toContain("third");
  await hidden.evaluate("got.length = 0, port.postMessage({ v: 1, type: 'visible' })");
  await got(hidden).toEqual(["third"]);

  await app.open("n/b.html", "<html></html>");
  await app.run("close", doc.path);
  await got(hidden).toContain("gone");
});

// ClayJS is not ours to ship. Set CLAYJS_DIR to a checkout of it to run these.
if (process.env.CLAYJS_DIR) {
  const source = `<!DOCTYPE html>
<html autosave><head><meta charset="utf-8"></head><body>
<h1 id="title" editable>Title</h1>
<p id="robot">before</p>
<script src="https://clayjs.com/v1/clay.js?plugins=sync,wire"></script>
</body></html>`;
  test.beforeEach(({ context }) => host(context, "https://clayjs.com/", process.env.CLAYJS_DIR));

  test("ClayJS is done without its 4 s wait, also when the handler wrote long before", async ({ app, context }) => {
    const doc = await app.open("n/a.htmlclay", source);
    await app.serve(doc, `sed -i s/before/after/ "$HTMLCLAY_WIRE_FILE"; ${awaitFile("exit")}`);
    const tab = await tabOn(context, doc);
    // Only the app's second announcement can end the request now.
    await tab.evaluate("{ const start = setTimeout; setTimeout = (run, ms) => (ms === 4000 ? 0 : start(run, ms)) }");
    const done = tab.evaluate("clay.wire.send({}).done");
    await expect(tab.locator("#robot")).toHaveText("after");
    app.file("exit", "");
    expect(await done).toMatchObject({ state: "done" });
    expect(doc.read()).not.toContain("standin");
  });

  test("ClayJS cancels, and gets a streamed answer as status lines", async ({ app, context }) => {
    const doc = await app.open("n/a.htmlclay", source);
    const handler = await app.serve(doc, `echo the answer; ${awaitFile("never")}`, "--protocol=text");
    const tab = await tabOn(context, doc);
    await tab.evaluate("void (window.request = clay.wire.send({}))");
    await expect.poll(() => tab.evaluate("clay.wire.get(request.id).text")).toMatch(/^{"redpen":1,.*the answer/);
    await tab.evaluate("request.cancel()");
    await handler.printed(/\] cancelled/);
  });

  test("ClayJS saves and syncs between two tabs", async ({ app, context }) => {
    const doc = await app.open("n/a.htmlclay", source);
    const [one, two] = [await tabOn(context, doc), await tabOn(context, doc)];
    await one.click("#title");
    await one.keyboard.press("End");
    await one.keyboard.type("s");
    await expect(two.locator("#title")).toHaveText("Titles");
    await expect.poll(() => doc.read()).toContain(">Titles<");
    expect(doc.read()).not.toMatch(/token|standin/);
  });
}
