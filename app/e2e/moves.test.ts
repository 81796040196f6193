import type { Page } from "@playwright/test";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";

const editable = (body: string) => html(`<main contenteditable>${body}</main>`);
const lines = (page: Page) => page.locator("main > *").allTextContents();
const plain = (text: string) => text.replaceAll("&nbsp;", " ").replaceAll("\u00a0", " ");

/** Holds back what a tab sends while `hold` is in force, so that its edits cross another's. */
async function slowLine(page: Page) {
  let waiting: (() => void)[] | undefined;
  await page.routeWebSocket(/\/_\/socket/, (tab) => {
    const app = tab.connectToServer();
    const pass = (send: () => void) => (waiting ? waiting.push(send) : send());
    tab.onMessage((message) => pass(() => app.send(message)));
    app.onMessage((message) => pass(() => tab.send(message)));
  });
  return {
    hold() {
      waiting = [];
    },
    release() {
      const sends = waiting ?? [];
      waiting = undefined;
      for (const send of sends) send();
    },
  };
}

test("rows that a program sorts and restyles keep my typing, the caret and their listeners", async ({ app, page }) => {
  const table = (names: string[], attributes = "") =>
    html(
      `<table contenteditable><tbody>\n${names.map((name) => `<tr${attributes}><td>${name}</td><td>Invoice sent</td></tr>\n`).join("")}</tbody></table>`,
      { root: "" },
    );
  const doc = await app.open("n/a.htmlclay", table(["Dune", "Cyan", "Borg", "Acme"]));
  await visit(page, doc);
  await page.locator("tr").evaluateAll((rows) => {
    for (const row of rows) {
      const name = row.firstChild?.textContent;
      row.addEventListener("ask", () => Object.assign(row, { answer: name }));
    }
  });
  await caretAfter(page, "tr:has-text('Dune')", "sent");
  await page.keyboard.type(" PAID");

  doc.write(table(["Acme", "Borg", "Cyan", "Dune"], ' class="row"'));
  await expect(page.locator("tr.row")).toHaveCount(4);
  await page.keyboard.type(" today");
  await page.keyboard.press("Control+s");
  await expect.poll(() => plain(doc.read())).toContain('<tr class="row"><td>Dune</td><td>Invoice sent PAID today</td>');
  expect(doc.read().match(/PAID/g)).toHaveLength(1);
  const answers = await page
    .locator("tr")
    .evaluateAll((rows) => rows.map((row) => row.dispatchEvent(new Event("ask")) && Reflect.get(row, "answer")));
  expect(answers).toEqual(["Acme", "Borg", "Cyan", "Dune"]);
});

test("an editable, a field and a frame that a program wraps keep their state", async ({ app, page }) => {
  const parts = [
    '<div class="note" contenteditable><p>Dear Ann,</p></div>',
    '<input name="search">',
    '<iframe srcdoc="a frame"></iframe>',
  ];
  const doc = await app.open("n/a.htmlclay", html(parts.join("\n")));
  await visit(page, doc);
  await page.locator("input[name=search]").fill("a draft");
  await expect(page.frameLocator("iframe[srcdoc]").locator("body")).toHaveText("a frame");
  await page.evaluate("frames[0].loadedOnce = true");
  await caretAfter(page, ".note p", "Dear");

  const cards = parts.toReversed().map((part) => `<section><div class="body">${part}</div></section>`);
  doc.write(html(`<main>${cards.join("\n")}</main>`));
  await expect(page.locator("main section .body > *")).toHaveCount(3);
  await page.keyboard.type("est");
  await expect.poll(() => doc.read()).toContain('<div class="body"><div class="note" contenteditable><p>Dearest Ann,');
  await expect(page.locator("input[name=search]")).toHaveValue("a draft");
  expect(await page.evaluate("frames[0].loadedOnce")).toBe(true);
});

test("a field keeps the focus and its caret when the element around it gets another name", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html('<div><h2>Find a book</h2><input name="search"></div>'));
  await visit(page, doc);
  await page.locator("input[name=search]").pressSequentially("ac");
  await page.keyboard.press("ArrowLeft");

  doc.write(html('<section><h2>Find a book</h2><input name="search"></section>'));
  await expect(page.locator("section input")).toBeVisible();
  await page.keyboard.type("b");
  await expect(page.locator("section input")).toHaveValue("abc");
});

test("the caret follows its words when an item moves and its text is wrapped", async ({ app, page }) => {
  const list = (names: string[], item: (text: string) => string) =>
    editable(`<ul>${names.map((name) => `<li>${item(`Send a card to ${name}`)}</li>`).join("\n")}</ul>`);
  const doc = await app.open("n/a.htmlclay", list(["Ann", "Bob", "Eve"], String));
  await visit(page, doc);
  await caretAfter(page, "li:has-text('Eve')", "Send a");

  doc.write(list(["Eve", "Ann", "Bob"], (text) => `<span>${text}</span>`));
  await expect(page.locator("li span")).toHaveCount(3);
  await page.keyboard.type(" big");
  await expect.poll(() => plain(doc.read())).toContain("<ul><li><span>Send a big card to Eve</span></li>");
});

for (const [cut, left] of [
  [" and then the rest", "The first words!"],
  ["The first words and then the rest", "!"],
]) {
  test(`the caret stays in its paragraph when a program cuts "${cut}"`, async ({ app, page }) => {
    const source = "<p>The first words and then the rest</p>\n<p>Next, and then the rest</p>";
    const doc = await app.open("n/a.htmlclay", editable(source));
    await visit(page, doc);
    await caretAfter(page, "p >> nth=0");

    doc.replace(cut, left === "!" ? "<br>" : "");
    await expect(page.locator("p >> nth=0")).not.toContainText("rest");
    await page.keyboard.type("!");
    expect(await lines(page)).toEqual([left, "Next, and then the rest"]);
  });
}

for (const order of ["in turn", "at once"]) {
  test(`two tabs that press Enter at one place ${order} get a line each`, async ({ app, page, context }) => {
    const doc = await app.open("n/a.htmlclay", editable("<p>Shared</p><p>Last</p>"));
    const other = await context.newPage();
    const line = await slowLine(other);
    await visit(page, doc);
    await other.goto(doc.url);
    doc.replace("Last", "End");
    for (const tab of [page, other]) {
      await expect.poll(() => lines(tab)).toEqual(["Shared", "End"]);
      await caretAfter(tab, "p >> nth=0");
    }

    if (order === "at once") line.hold();
    await page.keyboard.press("Enter");
    if (order === "in turn") await expect.poll(() => lines(other)).toHaveLength(3);
    await other.keyboard.press("Enter");
    line.release();
    for (const tab of [page, other]) await expect.poll(() => lines(tab)).toHaveLength(4);

    if (order === "at once") line.hold();
    await page.keyboard.type("apples");
    await expect.poll(() => doc.read()).toContain("apples");
    if (order === "in turn") await expect.poll(() => lines(other)).toContain("apples");
    await other.keyboard.type("pe");
    line.release();
    await expect.poll(() => lines(other)).toContain("apples");
    await other.keyboard.type("ars");
    for (const tab of [page, other]) {
      await expect.poll(async () => (await lines(tab)).toSorted()).toEqual(["End", "Shared", "apples", "pears"]);
    }
  });
}
