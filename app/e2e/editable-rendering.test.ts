// What scripts do for show stays out of the file when editing takes its element out, puts it back or copies it.
import type { Page } from "@playwright/test";
import { perform } from "./editing.ts";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";

const SECTION = `<section>
    <p class="a" x-cloak="on">Due <time>2027-01-01</time></p>
    <ul id="list"><li id="pattern">Row</li></ul>
    <pre><code>let a</code></pre>
  </section>`;
const source = (...blocks: string[]) =>
  html(`<div editable>
  ${blocks.join("\n  ")}
</div>
<script>
  const $ = (selector) => document.querySelector(selector);
  for (const block of document.querySelectorAll("p, section")) block.classList.add("shown");
  $("[x-cloak]").removeAttribute("x-cloak");
  $("time").firstChild.data = "soon";
  pattern.remove();
  list.append(Object.assign(document.createElement("li"), { textContent: "drawn" }));
  $("code").innerHTML = "<em>let</em> a";
</script>`);
const [FIRST, LAST] = ['<p id="first">First</p>', '<p id="last">Last</p>'];

const saved = async (page: Page, doc: { read(): string }) => {
  expect(await page.evaluate("clay.save()")).toMatchObject({ ok: true });
  return doc.read();
};
const selectSection = (page: Page) =>
  page.locator("[editable] section").evaluate((section) => {
    section.parentElement.focus();
    getSelection().selectAllChildren(section);
  });

test("Undo, Redo, cut, paste, Enter and a new kind of block save nothing that is for show", async ({ app, page }) => {
  const doc = await app.open("n/a.html", source(FIRST, SECTION, LAST));
  await visit(page, doc);
  await page.evaluate("clay.ready.then(() => {})");
  await page.evaluate(() => document.querySelector("#first").insertAdjacentHTML("afterend", "<nav>Contents</nav>"));
  await caretAfter(page, "#first");
  await perform(page, "{Ctrl+a}", "{Backspace}", "{Ctrl+z}", "{Ctrl+y}", "{Ctrl+z}");
  expect.soft(await saved(page, doc), "Undo").toBe(source(FIRST, SECTION, LAST));
  await page.locator("[editable] nav").evaluate((nav) => nav.remove());

  await selectSection(page);
  await perform(page, "{Ctrl+x}");
  await caretAfter(page, "#last");
  await perform(page, "{Ctrl+v}");
  await expect(page.locator("#last + section.shown")).toHaveText(/Due soon\s+drawn\s+let a/);
  expect.soft(await saved(page, doc), "cut and paste").toBe(source(FIRST, LAST, SECTION));

  await caretAfter(page, "code");
  await perform(page, "{Enter}", "b");
  await caretAfter(page, "#first");
  await perform(page, "{Enter}", "More");
  await expect(page.locator("#first + .shown")).toHaveText("More");
  await caretAfter(page, "#last");
  await perform(page, "{Ctrl+Alt+2}");
  expect(await saved(page, doc)).toBe(
    source(FIRST, "<p>More</p>", '<h2 id="last">Last</h2>', SECTION.replace("let a", "let a\nb")),
  );
});

test("a copy keeps a text that a script fills in only for the original", async ({ app, page }) => {
  const body = `<div editable><section><p>Sum: <b id="sum">…</b></p><p>End</p></section><p id="last">Last</p></div>`;
  const doc = await app.open("n/a.html", html(`${body}<script>sum.textContent = 42</script>`));
  await visit(page, doc);
  await page.evaluate("clay.ready.then(() => {})");
  await selectSection(page);
  await perform(page, "{Ctrl+c}");
  await caretAfter(page, "#last");
  await perform(page, "{Ctrl+v}");
  expect((await saved(page, doc)).match(/<b[ >].*?<\/b>/g)).toEqual(['<b id="sum">…</b>', "<b>42</b>"]);
});

test("a card that comes back has what was done to it meanwhile, and nothing that is for show", async ({
  app,
  page,
}) => {
  const body = `<main id="box"><p class="card" data-n="1">Card</p></main><button id="out">Out</button><button id="back">Back</button>
<script>
  const card = box.firstChild; card.title = "for show"; card.append(document.createElement("hr"));
  card.onmouseenter = card.onmouseleave = () => card.classList.toggle("hover");
  card.onclick = () => card.classList.add("done");
  out.onclick = () => card.remove();
  back.onclick = () => { card.dataset.n++; box.append(card) };
</script>`;
  const doc = await app.open("n/a.html", html(body));
  await visit(page, doc);
  await page.evaluate("clay.ready.then(() => {})");
  await page.click(".card");
  await page.hover("#out");
  await perform(page, "{Ctrl+z}");
  await page.click("#out");
  await perform(page, "{Ctrl+z}");
  expect.soft(await saved(page, doc)).toBe(html(body));
  await page.click("#out");
  await page.click("#back");
  expect(await saved(page, doc)).toBe(html(body.replace('"1"', '"2"')));
});

test("typing leaves alone what the page's observer draws meanwhile", async ({ app, page }) => {
  const script = `new MutationObserver(() => { bar.style.width = text.textContent.length + "px" })
    .observe(text, { subtree: true, characterData: true })`;
  const doc = await app.open("n/a.html", html(`<p id="text" editable>ab</p><hr id="bar"><script>${script}</script>`));
  await visit(page, doc);
  await page.evaluate("clay.ready.then(() => {})");
  await caretAfter(page, "#text");
  await perform(page, "c");
  await expect(page.locator("#bar")).toHaveAttribute("style", "width: 3px;");
});
