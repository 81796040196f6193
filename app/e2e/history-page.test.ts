import { renameSync, rmSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expectAccessible } from "./accessibility.ts";
import { type App, Doc } from "./app.ts";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";

const filler = (word: string) => Array.from({ length: 60 }, (_, i) => `<p>${word} line ${i}</p>`).join("\n");
const source = html(
  `${filler("upper")}\n<h1>The red fox</h1><img alt="Dot" src="looks/dot.svg">\n${filler("lower")}\n<script>document.body.replaceChildren("ran")</script>`,
  { head: '<link rel="stylesheet" href="looks/style.css">' },
);

/** A file that was opened, then changed by a program, then by an editor. */
async function openHistory(app: App, page: Page) {
  app.file("looks/style.css", "h1 { color: rgb(1, 2, 3) }");
  app.file("looks/dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  const doc = await app.open("a b#1.htmlclay", source);
  await app.serve(doc, ["sh", "-c", 'perl -pi -e s/red/blue/ "$HTMLCLAY_WIRE_FILE"']);
  await app.run("wire", "ask", doc.path, "make it <i>blue</i>");
  doc.replace("fox", "whale");
  await expect.poll(() => app.history(doc)).toHaveLength(3);
  await page.goto(app.homeUrl);
  await page.getByRole("link", { name: "History" }).click();
  return doc;
}

test("the timeline says who changed what, word by word", async ({ app, page }) => {
  await openHistory(app, page);
  await expect(page.getByRole("option")).toHaveText([
    /Changed outside/,
    /make it <i>blue<\/i>.*perl/,
    /As it was opened/,
  ]);
  await expect(page.locator("del, ins")).toHaveText(["fox", "whale"]);

  await page.getByRole("listbox").press("ArrowDown");
  await expect(page.locator("del, ins")).toHaveText(["red", "blue"]);
  await expectAccessible(page);
  await page.reload();
  await expect(page.getByRole("option", { selected: true })).toContainText("make it");

  const diff = page.getByRole("region", { name: "Changes to the source" });
  await expect(diff).toContainText("upper line 59");
  await expect(diff).not.toContainText("upper line 3<");
  await diff
    .getByRole("button", { name: /unchanged lines/ })
    .first()
    .click();
  await diff.getByRole("button").click();
  expect(await diff.textContent()).toBe(source.replace("red", "redblue"));

  await page.getByRole("option").last().click();
  await expect(page.getByText("This is the oldest version")).toBeVisible();
  await page.getByLabel("Changes since").check();
  await expect(page.locator("ins")).toContainText(["blue"]);
  await expect(diff).toContainText("whale");
});

test("a version is previewed with its files and without its scripts, and restored", async ({ app, page }) => {
  const doc = await openHistory(app, page);
  await page.getByRole("listbox").press("End");
  await page.getByLabel("Preview").check();
  await expect(page.frameLocator("iframe").getByRole("heading")).toHaveText("The red fox");
  await expect(page.frameLocator("iframe").getByRole("heading")).toHaveCSS("color", "rgb(1, 2, 3)");
  await expect(page.frameLocator("iframe").getByRole("img")).toHaveJSProperty("naturalWidth", 9);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Restore this version" }).click();
  await expect(page.getByRole("option", { selected: true })).toContainText("Restored");
  await expect(page.getByRole("option")).toHaveCount(4);
  expect(doc.read()).toBe(source);
});

test("the timeline groups typing, filters, and follows the file live, also when it is closed", async ({
  app,
  page,
  context,
}) => {
  const doc = await app.open("pages/page.htmlclay", html('<div id="text" editable><p>Red</p></div>'));
  await app.serve(doc, ["sh", "-c", 'perl -pi -e s/Red/Blue/ "$HTMLCLAY_WIRE_FILE"']);
  const tab = await context.newPage();
  await visit(tab, doc);
  const type = async (...words: string[]) => {
    for (const word of words) {
      await caretAfter(tab, "#text");
      await tab.keyboard.type(` ${word}`);
      await tab.evaluate("clay.save()");
    }
  };
  const rows = page.getByRole("option");
  await page.goto(`${app.homeUrl}history?file=${doc.path}`);
  await type("one", "two", "three");
  await expect(rows).toHaveText([/Edited in the page.*\d saves/, /As it was opened/]);
  await expect(page.locator("ins")).toHaveText(" one two three");
  await app.run("wire", "ask", doc.path, "Bluer");
  await expect(rows).toHaveCount(3);
  await rows.nth(1).click();
  await type("four");
  await expect(rows).toHaveText([/Edited in the page/, /Bluer/, /saves/, /opened/]);
  await expect(rows.nth(2)).toHaveAttribute("aria-selected", "true");
  await page.getByLabel("Programs only").check();
  await expect(rows).toHaveText([/Bluer/]);
  await expect(page.locator("del, ins")).toHaveText(["Red", "Blue"]);
  await page.getByLabel("Every save").check();
  await expect(rows).toHaveCount((await app.history(doc)).length);

  await rows.first().click();
  renameSync(doc.path, doc.path.replace("page.", "leaf."));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("History of leaf.htmlclay");
  const renamed = new Doc(doc.path.replace("page.", "leaf."));
  await app.run("close", renamed.path);
  renamed.replace("four", "five");
  await expect(page.locator("#version")).toContainText(/Changed outside\s*Version \d+ · the file as it is now/);
  await expect(page.locator("del, ins")).toHaveText(["four", "five"]);
  rmSync(renamed.path);
  await expect(page.locator("#version")).not.toContainText("as it is now");
  await page.getByRole("button", { name: "Bring it back" }).click();
  await expect(rows.first()).toContainText("Restored");
  expect(renamed.read()).toContain("Blue one two three five");
});

test("10,000 versions and a huge diff put only a screenful in the page", async ({ app, page }) => {
  const time = new Date().toISOString();
  const versions = Array.from({ length: 10_000 }, (_, i) => ({ number: 10_000 - i, time, size: 1, who: "page" }));
  const spans = Array.from({ length: 50_000 }, (_, i) => ({ kind: i % 2 ? "added" : "same", text: "word " }));
  await page.route("**/api/history?*", (route) => route.fulfill({ json: versions }));
  await page.route("**/api/diff?*", (route) => route.fulfill({ json: spans }));
  await page.goto(`${app.homeUrl}history?file=/page.html&version=5000`);
  await expect(page.getByRole("option", { name: "#5000 ", selected: true })).toBeInViewport();
  await expect(page.getByRole("button", { name: "Show more changes" })).toBeAttached();
  expect(await page.locator("*").count()).toBeLessThan(2000);

  await page.getByRole("listbox").press("End");
  await expect(page.getByRole("option", { name: "#1 ", selected: true })).toBeInViewport();
});

test("a file with no history gets an explanation", async ({ app, page }) => {
  await page.goto(`${app.homeUrl}history?file=${app.home}/unknown.html`);
  await expect(page.getByRole("alert")).toContainText("history");
  await expectAccessible(page);
});
