// Real pages that nobody here wrote. CORPUS names a folder whose pages.txt lists them, one path a line.
// The first folder of each path holds all that the page loads.
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import type { Page } from "@playwright/test";
import { App } from "./app.ts";
import { test as base, caretAfter, expect, stayOnThisMachine, visit } from "./fixtures.ts";

const corpus = process.env.CORPUS ?? "";
const names = corpus ? readFileSync(join(corpus, "pages.txt"), "utf8").trim().split("\n") : [];
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const TEMPLATE_SYNTAX = /\{\{.*?\}\}|<%.*?%>|\b(ng|v|x|rv)-[a-z]+|data-bind/g;
const NOTE = '<p id="corpus-note" editable style="position:fixed;top:0;left:0;z-index:99999">Note</p>';

/** One app and one window serve all pages, which is several times as fast. */
const test = base.extend<object, { shared: { app: App; page: Page; errors: Set<string> } }>({
  shared: [
    async ({ browser }, use) => {
      const [app, context] = [new App(), await browser.newContext()];
      await app.start();
      await stayOnThisMachine(context);
      const page = await context.newPage();
      await use({ app, page, errors: errorsOf(page) });
      await context.close();
      await app.dispose();
    },
    { scope: "worker" },
  ],
});

/** Collects the page's errors, without what depends on the server. */
function errorsOf(page: Page) {
  const errors = new Set<string>();
  const add = (text: string) =>
    errors.add(
      text
        .replace(/https?:\/\/[\w.]*localhost:\d+/g, "")
        .replace(/status of \d+.*/, "")
        .split("\n")[0],
    );
  page.on("pageerror", ({ message }) => add(message));
  page.on(
    "console",
    (message) => message.type() === "error" && !/favicon/.test(message.location().url) && add(message.text()),
  );
  page.on("dialog", (dialog) => dialog.dismiss());
  return errors;
}

/** Resolves with the number of elements once that has stood still for some frames. */
const settled = (page: Page) =>
  page.evaluate(async () => {
    const count = () => document.body.querySelectorAll("*:not(script, #corpus-note)").length;
    for (let last = count(), still = 0, frames = 0; still < 4 && frames < 60; frames++) {
      await new Promise(requestAnimationFrame);
      [still, last] = [count() === last ? still + 1 : 0, count()];
    }
    return count();
  });

/** A page may log a line more or less, as its storage fills or a download goes on. */
async function expectSameElements(page: Page, expected: number) {
  const difference = async () => Math.abs((await settled(page)) - expected);
  await expect.poll(difference, "the number of elements").toBeLessThanOrEqual(Math.ceil(expected / 100));
}

/** Types in the first field, and presses the first button. */
async function tryOut(page: Page) {
  const briefly = { timeout: 700, noWaitAfter: true };
  const field = page.locator("textarea, input:is([type=text], :not([type]))").filter({ visible: true }).first();
  if (await field.count()) await field.pressSequentially("zebra\n", briefly).catch(() => {});
  const button = page.locator("body button").filter({ visible: true }).first();
  if (await button.count()) await button.click(briefly).catch(() => {});
}

async function fromPlainServer(page: Page, errors: Set<string>, name: string, rounds = 1) {
  const server = createServer((request, response) => {
    const path = join(corpus, decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname));
    if (!existsSync(path) || !statSync(path).isFile()) return void response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" })
      .end(readFileSync(path));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  errors.clear();
  await page.goto(`http://localhost:${(server.address() as AddressInfo).port}/${name}`);
  await page.waitForLoadState("networkidle", { timeout: 5000 }).catch(() => {}); // for modules that load one another
  const elements = await settled(page);
  if (rounds > 1) await tryOut(page);
  for (let more = 1; more < rounds; more++) await settled(page).catch(() => {});
  server.close().closeAllConnections();
  return { errors: [...errors], elements };
}

/** The first word of the longest text that is on screen and that the source has once, with what follows it. */
const proseIn = (page: Page, source: string) =>
  page.evaluate((source) => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const markup = source.replace(/<script[\s\S]*?<\/script>/gi, "");
    const isOnScreen = (node: Node) => {
      const range = new Range();
      range.selectNode(node);
      return (
        node.parentElement?.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
        range.getBoundingClientRect().width > 0
      );
    };
    let best = "";
    for (let node = walker.nextNode(), looked = 0; node && looked < 400; node = walker.nextNode(), looked++) {
      const line = (node.textContent ?? "").trim().split("\n")[0];
      const isProse = isOnScreen(node) && !node.parentElement.closest("textarea, option, [contenteditable], svg");
      if (!isProse || line.length <= best.length || !/^\w+ \w/.test(line)) continue;
      if (source.split(line).length === 2 && markup.includes(line) && !markup.includes(`"${line}`)) {
        best = line;
        Object.assign(window, { corpusText: node });
      }
    }
    return best;
  }, source);

for (const name of names) {
  test(name, async ({ shared: { app, page, errors } }) => {
    const expected = await fromPlainServer(page, errors, name);
    const folder = name.split("/")[0];
    if (!existsSync(join(app.home, folder))) {
      cpSync(join(corpus, folder), join(app.home, folder), { recursive: true });
      await app.run("open", "--no-browser", folder);
    }
    const doc = await app.open(name);
    const original = doc.read();
    const withNote = (source: string, more = "") => {
      const end = source.toLowerCase().lastIndexOf("</body>");
      return end < 0 ? source + NOTE + more : source.slice(0, end) + NOTE + more + source.slice(end);
    };
    errors.clear();

    await test.step("as a plain page", async () => {
      await visit(page, doc);
      await expectSameElements(page, expected.elements);
      let loads = 0;
      page.once("load", () => loads++);
      const prose = await proseIn(page, original);
      let source = original;
      if (prose) {
        await page.keyboard.press("Control+e");
        await expect(page.getByRole("switch", { name: "Edit text" })).toBeChecked();
        await page.evaluate((prose) => {
          (document.activeElement as HTMLElement).blur();
          getSelection()?.collapse(corpusText, corpusText.data.indexOf(prose) + prose.indexOf(" "));
        }, prose);
        await page.keyboard.type(" typed");
        source = original.replace(prose, () => prose.replace(" ", " typed "));
        await expect.poll(() => doc.read(), "Edit text changes one word").toBe(source);
        await page.keyboard.press("Escape");
        source = original.replace(prose, () => prose.replace(" ", " outsider "));
      } else {
        source = withNote(original).replace(">Note<", ">outsider<");
      }
      doc.write(source);
      await expect(page.getByText("outsider").first()).toBeAttached();
      await page.waitForTimeout(1000); // a reload waits for a pause in typing
      await page.waitForLoadState();
      await settled(page).catch(() => {});
      console.log(`${name}: ${prose ? "retyped" : "no prose"}, ${loads > 0 ? "reloaded" : "patched"}`);
      expect(doc.read() === source, "the file is as it was written").toBe(true);
    });

    await test.step("with the runtime's tag and autosave", async () => {
      const tagged = withNote(original, '<script src="/_/clay.js?plugins=sync"></script>');
      let source = /<html/i.test(tagged.split(/<script/i)[0])
        ? tagged.replace(/<html/i, "<html autosave")
        : tagged.replace(/(<!doctype.*?>|^)/i, "$1<html autosave>");
      await page.goto(new URL("/_/meta", doc.url).href);
      doc.write(source);
      for (const word of ["one", "two", "ten"]) {
        await visit(page, doc);
        await expectSameElements(page, expected.elements);
        expect(doc.read() === source, "opening writes nothing").toBe(true);
        await caretAfter(page, "#corpus-note");
        await page.keyboard.type(word);
        await page.keyboard.press("Control+s");
        source = source.replace(/(id="corpus-note".*?)<\/p>/, `$1${word}</p>`);
        await expect.poll(() => doc.read(), `${word} is the whole diff`).toBe(source);
      }
    });

    const seen = [...errors];
    await test.step("used, saved and loaded again", async () => {
      const before = doc.read();
      await tryOut(page);
      const zebras = async () => (await page.locator("body").innerText()).split("zebra").length - 1;
      const [used, shown] = [await settled(page).catch(() => 0), await zebras()];
      await page.evaluate("clay.save()").catch(() => {}); // the click may have led away
      await page.goto("about:blank");
      errors.clear();
      await visit(page, doc);
      await expect
        .poll(() => settled(page), "no more elements than before, or after the use")
        .toBeLessThanOrEqual(Math.ceil(Math.max(used, expected.elements) * 1.01));
      expect(await zebras(), "what was entered is not doubled").toBeLessThanOrEqual(Math.max(shown, 1));
      expect(doc.read().match(TEMPLATE_SYNTAX), "templates are as they were").toEqual(before.match(TEMPLATE_SYNTAX));
      seen.push(...errors);
    });
    await page.evaluate("localStorage.clear(), sessionStorage.clear()");
    // Some errors come late or with use, also from a plain server.
    const isNew = (error: string) => !expected.errors.includes(error);
    if (seen.some(isNew)) expected.errors.push(...(await fromPlainServer(page, errors, name, 20)).errors);
    expect(seen.filter(isNew)).toEqual([]);
  });
}
