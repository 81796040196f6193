import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Doc } from "./app.ts";
import { caretAfter, expect, html, plain, test, visit } from "./fixtures.ts";
import { panel } from "./panel.ts";

const DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

test("a page's tab, typing, storage and handler follow its folder, and then the page alone", async ({ app, page }) => {
  const doc = await app.open("notes/a.htmlclay", html("<p editable>text</p>"));
  app.file("work/other.html", "");
  const handler = await app.serve(doc, 'echo "$HTMLCLAY_WIRE_FILE"', "--protocol=text");
  await visit(page, doc);
  await page.evaluate("localStorage.kept = 'yes'");
  const { origin } = new URL(doc.url);

  async function moveWhileTyping(from, to, file, words) {
    await caretAfter(page, "p");
    renameSync(join(app.home, from), join(app.home, to));
    const reloaded = page.waitForEvent("load", (loaded) => !loaded.url().includes("/_/carry"));
    await page.keyboard.type(words);
    await reloaded;
    await page.evaluate("clay.ready");
    expect(new URL(page.url()).pathname).toBe(`/${file}`);
    expect(readFileSync(join(app.home, file), "utf8")).toContain(`${words}</p>`);
    await expect.poll(() => handler.stderr).toContain(`${file})`);
    expect(await app.run("wire", "ask", file, "where")).toContain(join(app.home, file));
  }

  await moveWhileTyping("notes", "journal", "journal/a.htmlclay", " one");
  expect(await page.evaluate("[location.origin, localStorage.kept]")).toEqual([origin, "yes"]);
  await moveWhileTyping("journal/a.htmlclay", "work/b.htmlclay", "work/b.htmlclay", " two");
  expect(new URL(page.url()).origin).not.toBe(origin);

  await app.run("quit");
  await app.process.exited;
  const restarted = moveWhileTyping("work/b.htmlclay", "journal/c.htmlclay", "journal/c.htmlclay", " three");
  await expect(page.locator("p")).toHaveText("text one two three");
  await app.start();
  await restarted;
});

test("an open choice and a pinned comment follow a page to another folder", async ({ app, page }) => {
  const doc = await app.open(
    "notes/a.htmlclay",
    html("<h1>Doors</h1><p editable>red</p>", { plugins: "ask", root: "" }),
  );
  await visit(page, doc);
  await page.locator("p[editable]").selectText();
  await page.keyboard.type("blue");
  doc.replace(">red", ">green");
  const useOther = page.getByRole("button", { name: "Use the other version" });
  await expect(useOther).toBeVisible();
  await page.keyboard.press("Control+j");
  await page.getByText("Doors").click();
  await panel(page).getByRole("textbox").fill("Shorter");
  await page.keyboard.press("Control+Enter");
  await expect.poll(() => page.evaluate("localStorage.length")).toBe(0);

  const moved = new Doc(join(app.home, "work/b.htmlclay"));
  mkdirSync(join(app.home, "work"));
  renameSync(doc.path, moved.path);
  await expect(page).toHaveURL(/work\/b.htmlclay$/);
  await useOther.click();
  await expect(page.locator("p[editable]")).toHaveText("green");
  expect(moved.read()).toContain(">green</p>");
  await page.keyboard.press("Control+j");
  await expect(page.getByRole("list", { name: "Comments" })).toContainText("DoorsShorter");
});

test("pictures are stored beside the page, and no address of ours reaches the file", async ({ app, page }) => {
  const doc = await app.open("my notes/a.html", html("<div editable><p>one</p><p>two</p></div><button>Copy</button>"));
  await visit(page, doc);
  await caretAfter(page, "p >> nth=0");
  await page.evaluate((dot) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([Uint8Array.fromBase64(dot)], "dot.png", { type: "image/png" }));
    document.activeElement.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
    document.querySelector("button").onclick = ({ target }) => {
      const { src } = document.images[0];
      target.insertAdjacentHTML("afterend", `<a href="${location.href}#top"><img srcset="${src} 1x"></a>`);
      target.style.backgroundImage = `url(${src})`;
    };
  }, DOT);
  await expect.poll(() => doc.read()).toMatch(/one<img src="assets-a\/dot-\w{32}\.png"/);

  await page.evaluate(() => getSelection().getRangeAt(0).selectNode(document.images[0]));
  await page.keyboard.press("Control+x");
  await caretAfter(page, "p >> nth=1");
  await page.keyboard.press("Control+v");
  await page.getByRole("button", { name: "Copy" }).click();
  await expect
    .poll(() => doc.read())
    .toMatch(/two<img [^>]*src="assets-a\/dot-.*href="#top"><img srcset="assets-a\/dot-/s);
  expect(doc.read()).not.toContain("localhost");

  cpSync(join(app.home, "my notes"), join(app.home, "sent"), { recursive: true });
  rmSync(join(app.home, "my notes"), { recursive: true });
  await visit(page, await app.open("sent/a.html"));
  expect(await page.evaluate(() => [...document.images].map((image) => image.naturalWidth))).toEqual([1, 1]);
});

test("pictures in a selection that is pasted from another folder's page come along", async ({ app, page }) => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"><title>é</title></svg>';
  app.file("from/dot.png", Buffer.from(DOT, "base64"));
  app.file("from/mark.svg", svg);
  const target = await app.open("to/a.html", html("<div editable><p>Here:</p></div>"));
  const sources = [
    html('<div editable><p>A <img src="dot.png"> dot</p></div>'),
    plain('<p>A <img src="mark.svg"> mark</p>'),
  ];
  for (const [index, content] of sources.entries()) {
    const source = await app.open(`from/${index}.html`, content);
    await visit(page, source);
    await page.locator("p >> nth=0").click();
    await expect(page.locator(index ? "htmlclay-retype" : "[contenteditable]")).toBeAttached();
    await page.locator("p >> nth=0").selectText();
    await page.keyboard.press("Control+c");
    await expect(page.locator("img[data-htmlclay-picture]")).toHaveCount(0);
    await visit(page, target);
    await expect(page.locator("[contenteditable]")).toBeAttached();
    await caretAfter(page, "div[editable]");
    await page.keyboard.press("Control+v");
    await expect.poll(() => target.read().match(/<img src="assets-a\//g)?.length).toBe(index + 1);
    expect(source.read()).toBe(content);
  }
  const stored = [...target.read().matchAll(/<img src="(.*?)"/g)].map(([, name]) => join(app.home, "to", name));
  expect([readFileSync(stored[0], "base64"), readFileSync(stored[1], "utf8")]).toEqual([DOT, svg]);
  expect(target.read()).not.toMatch(/localhost|data:|data-htmlclay/);

  const own = await app.open("from/own.html", html("<p contenteditable>Here:</p>"));
  await visit(page, own);
  await page.evaluate("clay.ready");
  await caretAfter(page, "p");
  await page.keyboard.press("Control+v");
  await expect.poll(() => own.read()).toContain('src="mark.svg"');
  expect(own.read()).not.toContain("data-htmlclay");
});
