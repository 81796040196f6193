import { readFileSync, statSync } from "node:fs";
import { awaitFile, caretAfter, expect, html, shared, test, visit } from "./fixtures.ts";

const specification = shared("spec/wire-cli.txt");

test("the specification's page and robot run unchanged, with no internet", async ({ app, page }) => {
  test.skip(!specification, "the specification is not beside this clone");
  const text = readFileSync(specification, "utf8");
  const source = /<!DOCTYPE html>\n<html lang="en" autosave>.*?<\/html>\n/s.exec(text)[0];
  const robot = /#!\/bin\/bash\necho "working on it"\nNOW.*?\$NOW"\n/s.exec(text)[0];
  const doc = await app.open("notes/robot-notes.htmlclay", source);
  await app.serve(doc, ["bash", app.file("robot.sh", robot).path]);
  await visit(page, doc);

  await caretAfter(page, "#notes p");
  await page.keyboard.type(" Mine.");
  await page.fill("#said", "add a line");
  await page.keyboard.press("Enter");
  await expect(page.locator("#log li")).toHaveCount(2);
  await expect(page.locator("#ask + p")).toContainText("added a line at");

  await caretAfter(page, "#notes p");
  await page.keyboard.type(" More.");
  await expect.poll(() => doc.read()).toContain("More.");
  const line = /<li>The robot was here.*\n {2}/.exec(doc.read())[0];
  expect(doc.read()).toBe(
    source.replace("</ul>", `${line}</ul>`).replace("Click and type.", "Click and type. Mine. More."),
  );
});

test("the runtime stands in for a library that can't be loaded, and leaves no trace", async ({ app, page }) => {
  const source = `<!doctype html>
<html autosave><body>
<h1 editable>Title</h1>
<script src="https://clayjs.com/v1/clay.js?plugins=sync,wire"></script>
<script>window.seen = typeof clay.ready.then + typeof clay.wire.send</script>
</body></html>`;
  const doc = await app.open("n/a.htmlclay", source);
  await visit(page, doc);
  expect(await page.evaluate("seen")).toBe("functionfunction");
  await caretAfter(page, "h1");
  await page.keyboard.type("s");
  await expect.poll(() => doc.read()).toBe(source.replace("Title", "Titles"));
});

test("the runtime stays out of the way of a library that loads", async ({ app, page }) => {
  await page.route("https://clayjs.com/**", (route) =>
    route.fulfill({ contentType: "text/javascript", body: "window.clay = 'theirs'" }),
  );
  const doc = await app.open("n/a.html", '<html><script src="https://clayjs.com/v1/clay.js"></script></html>');
  await page.goto(doc.url);
  expect(await page.evaluate("[clay, document.scripts.length]")).toEqual(["theirs", 1]);
});

for (const plugins of ["sync,wire", "wire"]) {
  test(`done comes with the change on screen (${plugins})`, async ({ app, page }) => {
    const doc = await app.open("n/a.htmlclay", html("<p>before</p>", { plugins }));
    await app.serve(doc, 'sed -i s/before/after/ "$HTMLCLAY_WIRE_FILE"');
    await visit(page, doc);
    const ask = () =>
      page.evaluate("clay.wire.send({}).done.then((end) => [end.state, document.querySelector('p').textContent])");
    expect(await ask()).toEqual(["done", "after"]);
    // With its timers frozen, the page can't have waited for a change that never comes.
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    expect(await ask()).toEqual(["done", "after"]);
  });
}

test("opening a page changes no byte, whatever its scripts do on load", async ({ app, page }) => {
  const source = html(
    `<p editable>text</p><script>document.body.append("built")</script><script>addEventListener("load", () => document.body.append("late"))</script>`,
  );
  const doc = await app.open("n/a.htmlclay", source);
  const written = statSync(doc.path).mtimeMs;
  await page.clock.install();
  await visit(page, doc);
  await page.clock.runFor(20_000);
  await page.close();
  await expect.poll(async () => (await app.status()).files[0].tabs).toBe(0);
  expect([doc.read(), statSync(doc.path).mtimeMs]).toEqual([source, written]);
});

test("typing one word changes that line only", async ({ app, page }) => {
  const source = [
    "<!doctype HTML>",
    "<!-- by hand -->",
    "<HTML autosave lang=en>",
    "<title>T &amp; U</title>",
    "<DIV editable class='a  b'>",
    "  <P>Caf&eacute; &copy; first",
    "  <p>second<BR/>line",
    "  <UL><li>one<li>two</UL>",
    "</DIV>",
    "<table><tr><td>1<td>2</table>",
    "<svg viewBox='0 0 1 1'><path d='M0 0'/></svg><pre>",
    "kept</pre><b><i>misnested</b></i>",
    "<div><template shadowrootmode=open><slot></slot></template>host</div>",
    "<script src=/_/clay.js?plugins=sync></script>",
    "",
  ].join("\r\n");
  const doc = await app.open("n/a.htmlclay", source);
  await visit(page, doc);
  await caretAfter(page, "p >> nth=0", "first");
  await page.keyboard.type("ly");
  await expect.poll(() => doc.read()).toBe(source.replace("first", "firstly"));
});

test("persist and regions decide what is saved", async ({ app, page }) => {
  const body = (v) => `<input id=kept persist${v.value}><input id=plain><input id=secret type=password persist>
<input type=checkbox persist${v.checked}>
<textarea persist>${v.text}</textarea>
<select persist><option${v.first}>a</option><option${v.second}>b</option></select>
<p id=frozen clay="freeze">authored</p><p id=bare freeze>authored</p>
<p id=quiet no-watch>${v.quiet}</p>`;
  const doc = await app.open(
    "n/a.htmlclay",
    html(body({ value: "", checked: "", text: "", first: " selected", second: "", quiet: "0" })),
  );
  await visit(page, doc);
  for (const field of ["#kept", "#plain", "#secret", "textarea"]) await page.fill(field, "typed");
  await page.check("[type=checkbox]");
  await page.selectOption("select", "b");
  await page.evaluate(() => {
    for (const id of ["frozen", "bare", "quiet"]) document.getElementById(id).textContent = "1";
    document.body.insertAdjacentHTML(
      "afterbegin",
      '<p clay="no-save">a</p><p no-snapshot>b</p><grammarly-extension></grammarly-extension>',
    );
    document.body.setAttribute("data-gr-ext-installed", "");
  });
  expect(await page.evaluate("clay.save()")).toMatchObject({ ok: true });
  expect(doc.read().replaceAll('=""', "")).toBe(
    html(
      body({ value: ' value="typed"', checked: " checked", text: "typed", first: "", second: " selected", quiet: "1" }),
    ),
  );
  expect(await page.evaluate("clay.save()")).toMatchObject({ ok: true, msgType: "skipped" });

  doc.replace('value="typed"', 'value="outside"');
  await expect(page.locator("#kept")).toHaveValue("outside");
  doc.replace(">typed<", ">typed outside<");
  await expect(page.locator("textarea")).toHaveValue("typed outside");
  await expect(page.locator("#frozen")).toHaveText("1");
  await expect(page.locator("[clay=no-save]")).toHaveText("a");
});

test("text that would end a script or a comment stays inside it", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html('<script id="data" type="application/json">[]</script>'));
  await visit(page, doc);
  const notes = ["</script><img src=x>", "<!-- <script>", "😀"];
  await page.evaluate((notes) => {
    document.getElementById("data").textContent = JSON.stringify(notes);
    document.body.append(new Comment("--><img src=x>"));
    return clay.save();
  }, notes);
  await visit(page, doc);
  expect(await page.evaluate("[JSON.parse(data.textContent), document.images.length]")).toEqual([notes, 0]);
});

test("without autosave, only the person saves", async ({ app, page }) => {
  const doc = await app.open(
    "n/a.htmlclay",
    html("<p editable>text</p><button trigger-save>Save</button>", { root: "" }),
  );
  await visit(page, doc);
  await page.evaluate(
    "window.events = []; document.addEventListener('clay:save-saved', (event) => events.push(event.detail.msg))",
  );
  await caretAfter(page, "p");
  await page.keyboard.type("1");
  await page.keyboard.press("Control+s");
  await expect.poll(() => doc.read()).toContain(">text1<");
  await page.keyboard.type("2");
  await page.click("button");
  await expect.poll(() => page.evaluate("events")).toEqual(["Saved", "Saved"]);

  await caretAfter(page, "p");
  await page.keyboard.type("3");
  const warning = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await warning).accept();
  await expect.poll(async () => (await app.status()).files[0].tabs).toBe(0);
  expect(doc.read()).toContain(">text12<");
});

test("closing an autosave page right after typing loses nothing", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html("<p editable>text</p>"));
  await visit(page, doc);
  await caretAfter(page, "p");
  await page.keyboard.type(" last");
  await page.goto("about:blank");
  await expect.poll(() => doc.read()).toContain(">text last<");
});

test("view mode shows what is saved, and saves nothing", async ({ app, page }) => {
  const doc = await app.open(
    "n/a.htmlclay",
    html("<p editable>text</p><script>document.body.append('built')</script>"),
  );
  await visit(page, doc, "?editmode=false");
  expect(
    await page.evaluate("[clay.isEditMode, typeof clay.save, document.querySelector('p').isContentEditable]"),
  ).toEqual([false, "undefined", false]);
  doc.replace(">text<", ">changed<");
  await expect(page.locator("p")).toHaveText("changed");
  expect(await page.innerText("body")).toContain("built");
});

test("a new script and style take effect; a changed script reloads the page in place", async ({ app, page }) => {
  const counter = (step) =>
    `<script>addEventListener("ping", () => { window.count = (window.count ?? 0) + ${step} })</script>`;
  const doc = await app.open("n/a.htmlclay", html('<div style="height:3000px"></div><p editable>some text</p>'));
  await app.serve(doc, awaitFile("go"));
  await visit(page, doc);
  const ping = () => page.evaluate("dispatchEvent(new Event('ping')), window.count");
  doc.replace("<div", `<style>p { color: rgb(1, 2, 3) }</style>${counter(1)}<div`);
  await expect(page.locator("p")).toHaveCSS("color", "rgb(1, 2, 3)");
  expect(await ping()).toBe(1);

  await caretAfter(page, "p", "some");
  await page.keyboard.type(" typed");
  const scrolled = await page.evaluate("scrollY");
  const reloaded = page.waitForEvent("load");
  doc.replace(counter(1), counter(10));
  await reloaded;
  expect(await ping()).toBe(10);
  await expect.poll(() => page.evaluate("scrollY")).toBe(scrolled);
  await expect(page.locator("p")).toBeFocused();
  await page.keyboard.type("!");
  await expect.poll(() => doc.read()).toContain("some typed! text");
});

test("a page with a Content-Security-Policy and no html tag works", async ({ app, page }) => {
  const source = `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="default-src 'self'"><p editable>${"padding ".repeat(200)}café</p><script src="/_/clay.js?plugins=sync"></script>`;
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await caretAfter(page, "p", "café");
  await page.keyboard.type("s");
  await page.keyboard.press("Control+s");
  await expect.poll(() => doc.read()).toBe(source.replace("café", "cafés"));
});

test("Windows-1252 and UTF-16 files display, and stay what they are", async ({ app, page }) => {
  const source = (charset, text) => html(`<p editable>${text}</p>`).replace("utf-8", charset);
  const files = [
    ["latin1", source("windows-1252", "café"), source("windows-1252", "caféñ&#26481;")],
    ["utf16le", `\ufeff${source("utf-16", "café")}`, `\ufeff${source("utf-16", "caféñ東")}`],
  ];
  for (const [encoding, before, after] of files) {
    const doc = await app.open(`n/${encoding}.html`, Buffer.from(before, encoding));
    await visit(page, doc);
    await caretAfter(page, "p", "café");
    await page.keyboard.insertText("ñ東");
    await expect.poll(() => readFileSync(doc.path, encoding)).toBe(after);
  }
});
