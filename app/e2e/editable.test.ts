import type { Page } from "@playwright/test";
import { expectAccessible } from "./accessibility.ts";
import { openMarked, perform } from "./editing.ts";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";

const toolbar = (page: Page) => page.getByRole("toolbar", { name: "Formatting" });

test("the toolbar formats the selection and shows its state", async ({ app, page }) => {
  const { doc } = await openMarked(app, page, "<main><h1>Title</h1><div editable><p>one |two| three</p></div></main>");
  for (const name of ["Bold", "Italic", "Numbered list"]) {
    await toolbar(page).getByRole("button", { name, pressed: false }).click();
    await expect(toolbar(page).getByRole("button", { name, pressed: true })).toBeVisible();
  }
  await expect.poll(() => doc.read()).toContain("<ol>\n    <li>one <i><b>two</b></i> three</li>\n  </ol>");
  await expectAccessible(page);
  await toolbar(page).getByRole("button", { name: "More" }).click();
  await expectAccessible(page);
  await page.getByRole("option", { name: "Table" }).click();
  await toolbar(page).getByRole("button", { name: "Rows and columns" }).click();
  await page.getByRole("option", { name: "Delete column" }).click();
  await expect(page.locator("th")).toHaveCount(2);
});

test("a link is made, refused, changed and removed from the keyboard", async ({ app, page }) => {
  const { region } = await openMarked(app, page, "<p editable>see |this| page</p>");
  await perform(page, "{Ctrl+k}", "javascript:void 0", "{Enter}");
  await expect(page.getByLabel("Link address")).toBeFocused();
  await perform(page, "{Escape}", "{Ctrl+k}", "example.com/a", "{Enter}");
  expect(await region.innerHTML()).toBe('see <a href="https://example.com/a">this</a> page');

  await caretAfter(page, "a", "th");
  await perform(page, "{Ctrl+k}", "other.htmlclay", "{Enter}");
  expect(await region.innerHTML()).toBe('see <a href="other.htmlclay">this</a> page');
  await perform(page, "{Ctrl+k}", "{Tab}", "{Tab}", "{Enter}", "!");
  expect(await region.innerHTML()).toBe("see th!is page");
});

test("tokens decide when the toolbar shows", async ({ app, page }) => {
  const body =
    '<h1 editable>a</h1><p id="never" editable="no-toolbar">b</p><p id="some" editable="toolbar-on-select">c</p>';
  await visit(page, await app.open("page.htmlclay", html(body)));
  await page.locator("h1").focus();
  await expect(toolbar(page).getByRole("button")).toHaveCount(5);

  await page.locator("#never").focus();
  await perform(page, "{Ctrl+a}", "{Ctrl+b}");
  await expect(page.locator("#never b")).toHaveText("b");
  await expect(toolbar(page)).toBeHidden();

  await page.locator("#some").focus();
  await perform(page, "{Ctrl+a}");
  await expect(toolbar(page)).toBeVisible();
  await perform(page, "{End}");
  await expect(toolbar(page)).toBeHidden();
});

test("elements follow the attribute as a program adds and removes it", async ({ app, page }) => {
  const doc = await app.open("page.htmlclay", html('<p id="a" editable>a</p><p id="b">b</p>'));
  await visit(page, doc);
  doc.write(html('<p id="a">a</p><p id="b" editable>b</p><section><p id="c" editable>c</p></section>'));
  await expect(page.locator("[contenteditable]")).toHaveText(["b", "c"]);
  await caretAfter(page, "#c");
  await perform(page, "d");
  await expect.poll(() => doc.read()).toContain('<p id="c" editable>cd</p>');
  expect(doc.read()).not.toContain("contenteditable");
});

test("undo takes back my typing and leaves a program's edit of the same paragraph", async ({ app, page }) => {
  const { doc, region } = await openMarked(app, page, "<p editable>one two|</p>");
  await perform(page, " mine");
  await expect.poll(() => doc.read()).toContain("one two mine");
  doc.replace("one two", "theirs one two");
  await expect(region).toHaveText("theirs one two mine");

  await perform(page, "{Ctrl+z}", "!");
  await expect.poll(() => doc.read()).toContain(">theirs one two!<");
});

test("undo doesn't take a program's words out with a paragraph that I added", async ({ app, page }) => {
  const { doc, region } = await openMarked(app, page, "<div editable><p>one|two</p></div>");
  await perform(page, "{Enter}");
  await expect.poll(() => doc.read()).toContain("<p>two</p>");
  doc.replace("<p>two", "<p>two theirs");
  await expect(region).toContainText("theirs");

  await perform(page, "{Ctrl+z}");
  await expect(page.getByText("That edit was skipped")).toBeVisible();
  expect(await region.innerHTML()).toMatch(/<p>one<\/p>\s*<p>two theirs<\/p>/);
});

test("the Undo and Redo of the browser's menu work", async ({ app, page }) => {
  const { region } = await openMarked(app, page, "<div editable><p>one|</p></div>");
  await perform(page, " two", "{Ctrl+Shift+8}");
  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.dispatchKeyEvent", { type: "keyDown", commands: ["undo"] });
  expect(await region.innerHTML()).toBe("<p>one two</p>");
  await browser.send("Input.dispatchKeyEvent", { type: "keyDown", commands: ["redo"] });
  expect(await region.innerHTML()).toMatch(/<ul>\s*<li>one two<\/li>/);
});

test("an IME composition keeps the source's lines and is one step", async ({ app, page }) => {
  const { region } = await openMarked(app, page, "<p editable>one|\n   two</p>");
  const browser = await page.context().newCDPSession(page);
  for (const text of ["n", "に"])
    await browser.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  await browser.send("Input.insertText", { text: "日" });
  expect(await region.innerHTML()).toBe("one日\n   two");
  await perform(page, "{Ctrl+z}");
  expect(await region.innerHTML()).toBe("one\n   two");
});

/** Pastes or drops a file whose content is a small picture. */
function give(page: Page, how: "paste" | "drop", name: string, type: string) {
  return page
    .locator("[editable] p")
    .last()
    .evaluate(
      async (target, { how, name, type }) => {
        const canvas = new OffscreenCanvas(7, 7);
        canvas.getContext("2d");
        const data = new DataTransfer();
        data.items.add(new File([await canvas.convertToBlob()], name, { type }));
        const { right, top } = target.getBoundingClientRect();
        const init = {
          bubbles: true,
          cancelable: true,
          clipboardData: data,
          dataTransfer: data,
          clientX: right - 5,
          clientY: top + 5,
        };
        target.dispatchEvent(how === "paste" ? new ClipboardEvent(how, init) : new DragEvent(how, init));
      },
      { how, name, type },
    );
}

test("pasted and dropped images are stored, and other files are refused", async ({ app, page }) => {
  const { doc } = await openMarked(app, page, "<div editable><p>a|b</p><p>c</p></div>");
  await give(page, "paste", "pasted.png", "image/png");
  await expect(page.getByAltText("pasted")).toHaveJSProperty("naturalWidth", 7);
  await give(page, "drop", "dropped.png", "image/png");
  await expect(page.getByAltText("dropped")).toHaveJSProperty("naturalWidth", 7);
  await expect
    .poll(() => doc.read())
    .toMatch(/<p>a<img src="[^":]+" alt="pasted">b<\/p><p>c<img src="[^":]+" alt="dropped"><\/p>/);

  await give(page, "drop", "notes.zip", "application/zip");
  await expect(page.getByRole("alert")).toContainText("notes.zip was not added. Only images");
});

test("Tab leaves a region, where it has nothing to indent", async ({ app, page }) => {
  await openMarked(app, page, "<div editable><ul><li><input type=checkbox> one|</li></ul></div><button>next</button>");
  await perform(page, "{Tab}");
  await expect(page.getByRole("button", { name: "next" })).toBeFocused();
  await caretAfter(page, "[editable] li");
  await perform(page, "s", "{Tab}", "!", "{Escape}", "{Tab}");
  await expect(page.getByRole("button", { name: "next" })).toBeFocused();
  await expect(page.locator("li")).toHaveText("ones!");
});

test("a click ticks a box, and Undo and programs untick it", async ({ app, page }) => {
  const { doc } = await openMarked(app, page, '<ul editable><li><input type="checkbox"> milk|</li></ul>');
  const box = page.getByRole("checkbox");
  await box.click();
  await expect.poll(() => doc.read()).toContain('<input type="checkbox" checked=""> milk');
  await perform(page, "{Ctrl+z}");
  await expect(box).not.toBeChecked();
  await expect.poll(() => doc.read()).not.toContain("checked");
  await box.click();
  await expect.poll(() => doc.read()).toContain("checked");
  doc.replace(' checked=""', "");
  await expect(box).not.toBeChecked();
});

test("pictures and links keep their addresses when dragged or pasted, and what is left out is said", async ({
  app,
  page,
}) => {
  app.file("pics/a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>');
  const picture = '<img src="./pics/a.svg" alt="a" class="x">';
  const { doc } = await openMarked(app, page, `<div editable><p>one${picture}</p><p id="two">two|</p></div>`);
  await page.getByAltText("a").dragTo(page.locator("#two"), { targetPosition: { x: 300, y: 10 } });
  await expect.poll(() => doc.read()).toContain(`<p>one</p><p id="two">two${picture}</p>`);

  const [here, elsewhere] = [new URL(doc.url), `http://other.localhost:${app.port}/b.png`];
  const dot = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";
  const links = `<a href="${new URL("sub/b.md?q", here)}">b</a><a href="${here}#two">c</a>`;
  await perform(page, {
    html: `${links}<img src="${new URL("pics/a.svg", here)}"><img src="${elsewhere}"><img src="${dot}"><video></video>`,
  });
  await expect
    .poll(() => doc.read())
    .toMatch(
      /<a href="sub\/b.md\?q">b<\/a><a href="#two">c<\/a><img src=".\/pics\/a.svg" alt=""><img src="[^":]+\.gif"/,
    );
  expect(doc.read()).not.toContain("localhost");
  await expect(page.getByText(/left out a picture .* and a video/)).toBeVisible();
});

test("Undo takes back what a page's button did, unless the page keeps data of its own", async ({ app, page }) => {
  const body = `<ul><li>a</li><li>b</li></ul><script type="application/json" id="data">0</script>
<button onclick="setTimeout(() => document.querySelector('li').remove(), 20)">Delete</button>
<button onclick="data.textContent++">Count</button>`;
  const doc = await app.open("page.htmlclay", html(body));
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  await visit(page, doc);
  await page.getByRole("button", { name: "Delete" }).click();
  await expect.poll(() => doc.read()).toContain("<ul><li>b</li></ul>");
  doc.replace("<li>b", "<li>b theirs");
  await expect(page.locator("li")).toHaveText(["b theirs"]);
  await perform(page, "{Ctrl+z}");
  await expect.poll(() => doc.read()).toContain("<ul><li>a</li><li>b theirs</li></ul>");

  await page.getByRole("button", { name: "Count" }).click();
  await perform(page, "{Ctrl+z}");
  await expect(page.getByText("can't be undone here")).toBeVisible();

  // The editor comes with the first `editable`.
  expect(loaded.join()).not.toContain("editor.js");
  let sendEditor = () => {};
  const caretIsSet = new Promise<void>((resolve) => (sendEditor = resolve));
  await page.route(/editor\.js/, (route) => caretIsSet.then(() => route.continue()));
  doc.replace("<ul>", "<div editable><p>c</p></div><ul>");
  await page.locator("[contenteditable] p").click();
  await perform(page, "{Home}");
  sendEditor();
  await expect(toolbar(page)).toBeVisible();
  await perform(page, "## ");
  await expect.poll(() => doc.read()).toContain("<h2>c</h2>");
});

test("what was cut keeps everything after a reload and in another tab, unless the clipboard was changed", async ({
  app,
  page,
  context,
}) => {
  const section = '<h2 id="s" class="x">|a</h2><p lang="fr"><span class="y">b</span>.|</p>';
  const whole = section.replaceAll("|", "");
  const { doc } = await openMarked(app, page, `<div editable>${section}<p id="end">c</p></div>`);
  const body = () => /<div editable>(.*)<\/div>/.exec(doc.read().replace(/\n */g, ""))?.[1];
  await perform(page, "{Ctrl+x}");
  await expect.poll(body).toBe('<p id="end">c</p>');
  const other = await context.newPage();
  for (const tab of [page, other]) {
    await visit(tab, doc);
    await tab.evaluate(() => Reflect.get(window, "clay").ready.then(() => {}));
    await caretAfter(tab, "#end");
    await perform(tab, "{Ctrl+v}");
    await expect.poll(body).toBe(`<p id="end">c</p>${whole}`);
    await perform(tab, "{Ctrl+z}");
    await expect.poll(body).toBe('<p id="end">c</p>');
  }

  await other.evaluate(() => {
    const { getData } = DataTransfer.prototype;
    DataTransfer.prototype.getData = function (type) {
      return getData.call(this, type).replace("lang=", "onclick=");
    };
  });
  await perform(other, "{Ctrl+v}");
  await expect.poll(body).toBe('<p id="end">c</p><h2>a</h2><p>b.</p>');
});
