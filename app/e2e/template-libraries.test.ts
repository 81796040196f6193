// A template in a page's markup outlives the use of what a real library draws from it.
import type { Page } from "@playwright/test";
import type { App } from "./app.ts";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { codeOf, libraries } from "./template-libraries.ts";

const GONE = "will be gone after a reload";
/** Beside the library's part, the page keeps a list in its DOM. */
const OWN_LIST = `<ol id="own"></ol><button id="append" onclick="own.insertAdjacentHTML('beforeend', '<li>x</li>')">Append</button>`;

async function start(app: App, page: Page, { file, body, code }, query = "") {
  app.file("n/library.js", codeOf(file));
  const source = html(`${body}\n${OWN_LIST}\n<script src="library.js"></script><script>${code}</script>`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc, query);
  const saved = async () => {
    expect(await page.evaluate("clay.save()")).toMatchObject({ ok: true });
    return doc.read();
  };
  return { doc, source, saved };
}

async function expectFirstState(page: Page) {
  await expect(page.locator("#sum.shut:not(.open)")).toHaveText("Sum: 0 of 1");
  await expect(page.locator("#app li")).toHaveText(["a row"]);
  await expect(page.locator("#shut")).toBeVisible();
}

async function typeIn(page: Page, selector: string, text: string) {
  await page.click(selector);
  await page.keyboard.press("End");
  await page.keyboard.type(text);
}

for (const [name, library] of Object.entries(libraries)) {
  test.describe(name, () => {
    test("using the app saves only the page's own list, and says so", async ({ app, page }) => {
      const { doc, source, saved } = await start(app, page, library);
      await expectFirstState(page);
      for (const id of ["count", "add", "add", "toggle", "pop", "append", "toggle", "toggle"])
        await page.click(`#${id}`);
      await expect(page.locator("#sum.open")).toHaveText("Sum: 1 of 2");
      await expect(page.getByText(GONE)).toBeVisible();
      expect(await saved()).toBe(source.replace("</ol>", "<li>x</li></ol>"));
      await visit(page, doc);
      await expectFirstState(page);
    });

    test("a script's save before any input spares the template", async ({ app, page }) => {
      const { doc, source, saved } = await start(app, page, library);
      const first = await saved();
      expect(first.split("<body>")[1]).toBe(source.split("<body>")[1]);
      await visit(page, doc);
      expect(await saved()).toBe(first);
    });

    test("typing is saved where the file has the text once", async ({ app, page }) => {
      const { doc, source, saved } = await start(app, page, library);
      await page.click("#toggle");
      await typeIn(page, "#note", "s");
      await typeIn(page, "#more", " words");
      await typeIn(page, "#field", "kept");
      for (const id of ["toggle", "toggle"]) await page.click(`#${id}`);
      await expect(page.locator("#note, #more")).toHaveText(["More words", "Notes"]);
      await expect(page.locator("#field")).toHaveValue("kept");
      await typeIn(page, "#more", "!");
      const tidy = (text: string) => text.replace(/\s*(Notes?)\s*/, "$1");
      const typed = tidy(source)
        .replace("Note<", "Notes<")
        .replace("More<", "More words!<")
        .replace("persist", 'persist value="kept"');
      expect(tidy(await saved())).toBe(typed);
      await expect(page.getByText(GONE)).toBeHidden();
      await typeIn(page, "#app li i", "s");
      await expect(page.getByText(GONE)).toBeVisible();
      expect(tidy(await saved())).toBe(typed);
      await visit(page, doc);
      await expectFirstState(page);
    });

    for (const query of ["", "?editmode=false"]) {
      test(`an outside edit of the template shows ${query}`, async ({ app, page }) => {
        const { doc } = await start(app, page, library, query);
        doc.replace("Sum: ", "Total: ");
        await expect(page.locator("#sum")).toHaveText("Total: 0 of 1");
        doc.replace(" rows", " lines");
        await expect(page.locator("h2")).toHaveText("1 lines");
        doc.replace("row</i>", "row</i>!");
        await expect(page.locator("#app li")).toHaveText(["a row!"]);
        doc.replace("Less", "Fewer");
        await expect(page.locator("#app aside")).toHaveText("Fewer");
        for (const id of ["add", "toggle", "toggle"]) await page.click(`#${id}`);
        await expect(page.locator("#app li, #app aside, #sum")).toHaveText([
          "Total: 0 of 2",
          "Fewer",
          "a row!",
          "b1 row!",
        ]);
      });
    }
  });
}

test("typing beside a placeholder keeps it", async ({ app, page }) => {
  const body = `<main ng-app ng-init="who = 'Ann'"><p editable>Dear {{who}}, hello</p><input ng-model="who"></main>`;
  const { source, saved } = await start(app, page, { ...libraries.AngularJS, body });
  await typeIn(page, "input", "a");
  await caretAfter(page, "p");
  await page.keyboard.type(" there");
  await expect(page.locator("p")).toHaveText("Dear Anna, hello there");
  expect(await saved()).toBe(source.replace("hello", "hello there"));
});

test("a page whose DOM is its data keeps what it does through Alpine", async ({ app, page }) => {
  const row = `<li x-data @click="$el.remove()">x</li>`;
  const body = `<main x-data="{ n: +$el.dataset.n }" data-n="0" :data-n="n"><b x-text="n">0</b><ul x-ref="list">${row}</ul>
<button id="count" @click="n++">Count</button><button id="add" @click="$refs.list.innerHTML += '<li>y</li>'">Add</button></main>`;
  const { source, saved } = await start(app, page, { ...libraries.Alpine, body });
  for (const selector of ["#count", "#add", "text=x"]) await page.click(selector);
  expect(await saved()).toBe(source.replace('"0"', '"1"').replace(">0<", ">1<").replace(row, "<li>y</li>"));
});

test("rows that a script fills in from a pattern with placeholders are saved", async ({ app, page }) => {
  const body = `<ul id="list"><li id="pattern">{{text}}</li></ul><button id="add">Add</button>`;
  const code = `const pattern = document.querySelector("#pattern"); pattern.remove();
    add.onclick = () => list.insertAdjacentHTML("beforeend", "<li>" + Mustache.render(pattern.innerHTML, { text: "tea" }))`;
  const { source, saved } = await start(app, page, { ...libraries.Mustache, body, code });
  await page.click("#add");
  expect(await saved()).toBe(source.replace("</li></ul>", "</li><li>tea</li></ul>"));
});
