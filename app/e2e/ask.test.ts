import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expectAccessible } from "./accessibility.ts";
import type { App } from "./app.ts";
import { awaitFile, caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { edit, reply } from "./requests.ts";

const BODY = `<main>
<h1>Pantry</h1>
<div id="shelf" editable><p>Flour and salt</p><p>One apple a day</p></div>
<ul data-id="list"><li>Oats</li><li>Rice</li></ul>
</main>`;

async function openPantry(app: App, page: Page, handler?: string, ...flags: string[]) {
  const head = "\n<style>html { color-scheme: light dark; background: Canvas }</style>";
  const doc = await app.open("my pantry.htmlclay", html(BODY, { plugins: "sync,ask", head }));
  if (handler) await app.serve(doc, handler, ...flags);
  await visit(page, doc);
  return doc;
}

const panel = (page: Page) => page.getByRole("dialog", { name: "Ask" });
const button = (page: Page, name: string) => panel(page).getByRole("button", { name, exact: true });
const status = (page: Page) => panel(page).getByRole("status").last();

async function say(page: Page, words: string) {
  await expect(button(page, "Send")).toBeEnabled();
  await panel(page).getByRole("textbox").fill(words);
  await page.keyboard.press("Enter");
}

test("it sends what was said, the target and the thread", async ({ app, page }) => {
  await openPantry(app, page, `cat > request.json; ${reply("Noted")}; ${reply(", **thanks**", true)}`);
  const ask = async (words: string) => {
    await say(page, words);
    await expect(panel(page).locator("article").last()).toContainText(`${words}Noted, thanksDone`);
    return JSON.parse(readFileSync(join(app.home, "request.json"), "utf8"));
  };
  await caretAfter(page, "#shelf", "One ");
  for (const _ of "apple") await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("Control+j");
  await expect(panel(page)).toContainText("“apple”");
  const first = await ask("Which kind?");
  expect(first.text).toBe("Which kind?");
  expect(first.payload).toEqual({
    said: "Which kind?",
    target: { selector: "#shelf > p:nth-of-type(2)", text: "apple" },
  });

  await page.getByText("Rice").click();
  expect((await ask("And this")).payload).toEqual({
    said: "And this",
    thread: [{ you: "Which kind?", agent: "Noted, **thanks**" }],
    target: { selector: '[data-id="list"] > li:nth-of-type(2)', text: "" },
  });

  await button(page, "Ask about the whole page").click();
  await button(page, "Clear the conversation").click();
  expect((await ask("<b>All</b>")).payload).toEqual({ said: "<b>All</b>" });
});

test("it shows progress, highlights the change, undoes it, and saves nothing of its own", async ({ app, page }) => {
  const doc = await openPantry(
    app,
    page,
    `echo Slicing; ${awaitFile("go")}; ${edit("apple", "pear")}; ${reply("Swapped")}`,
  );
  const before = doc.read();
  await page.getByText("One apple").click();
  await page.keyboard.press("Control+j");
  await say(page, "Swap the fruit");
  await expect(status(page)).toHaveText("Slicing");
  await expect(button(page, "Send")).toBeDisabled();
  await expectAccessible(page);

  const highlighted = page.waitForFunction(() => {
    const glow = document.getAnimations().find(({ id }) => id === "htmlclay-changed");
    glow?.pause();
    return (glow?.effect as KeyframeEffect | undefined)?.target?.outerHTML;
  });
  app.file("go", "");
  expect(await (await highlighted).jsonValue()).toBe("<p>One pear a day</p>");
  await expect(status(page)).toHaveText("Done");
  await expectAccessible(page);

  await caretAfter(page, "#shelf", "salt");
  await page.keyboard.type("!");
  await button(page, "Undo").click();
  await expect(status(page)).toHaveText("Undone");
  await expect.poll(() => doc.read()).toBe(before.replace("salt", "salt!"));
  await button(page, "Redo").click();
  await expect(page.locator("#shelf")).toContainText("One pear a day");
});

test("Undo is offered after a failure or a cancel only if the file changed", async ({ app, page }) => {
  const handler = `case $(cat) in
    *'"said":"fail"'*) exit 1;;
    *'"said":"spoil"'*) ${edit("Oats", "Soot")}; exit 1;;
    *) trap 'finish' TERM; finish() { ${edit("Rice", "Ice")}; exit; }; echo Waiting; ${awaitFile("never")};;
  esac`;
  await openPantry(app, page, handler);
  await page.keyboard.press("Control+j");
  await say(page, "fail");
  await expect(status(page)).toHaveText("Failed: exit status 1");
  await expect(button(page, "Undo")).toHaveCount(0);
  await expectAccessible(page);

  await say(page, "spoil");
  await expect(page.locator("li")).toHaveText(["Soot", "Rice"]);
  await button(page, "Undo").click();
  await expect(page.locator("li")).toHaveText(["Oats", "Rice"]);

  await say(page, "wait");
  await expect(status(page)).toHaveText("Waiting");
  await button(page, "Cancel").click();
  await expect(status(page)).toHaveText("Cancelled. The page was changed.");
  await button(page, "Undo").click();
  await expect(status(page)).toHaveText("Undone");
  await expect(page.locator("li")).toHaveText(["Oats", "Rice"]);
});

test("with no program attached it shows the command, and keeps what was typed", async ({ app, page }) => {
  const doc = await openPantry(app, page);
  await page.getByRole("button", { name: "Ask" }).click();
  await expect(panel(page)).toContainText(`htmlclay wire serve '${doc.path}' --`);
  await page.keyboard.type("Hello");
  await page.keyboard.press("Enter");
  await expectAccessible(page);
  await page.reload();
  await expect(panel(page)).toContainText("No program is attached");

  await app.serve(doc, reply("Hi"));
  await expect(panel(page)).not.toContainText("No program is attached");
  await page.keyboard.press("Enter");
  await expect(panel(page).locator("article")).toContainText("HelloHiDone");
});

test("the keyboard opens it, works it and leaves the caret where it was", async ({ app, page }) => {
  await openPantry(app, page, `echo Waiting; ${awaitFile("never")}`);
  await expectAccessible(page);
  await caretAfter(page, "#shelf", "Flour");
  await page.keyboard.press("Control+j");
  await expect(button(page, "Send")).toBeEnabled();
  await page.keyboard.type("one");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("two");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(status(page)).toHaveText("Waiting");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Shift+Tab");
  await expect(button(page, "Cancel")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(status(page)).toHaveText("Cancelled");
  await page.keyboard.press("Escape");
  await expect(panel(page)).toBeHidden();
  await page.keyboard.type(", yeast");
  await expect(page.locator("#shelf p").first()).toHaveText("Flour, yeast and salt");
});

test("it picks up its request after a reload, and keeps the conversation after another", async ({ app, page }) => {
  const handler = `printf 'Let me '; ${awaitFile("go")}; ${edit("apple", "pear")}; printf '**see**.'`;
  await openPantry(app, page, handler, "--protocol=text");
  await page.keyboard.press("Control+j");
  await say(page, "Swap the fruit");
  await expect(panel(page).locator(".answer")).toHaveText("Let me");
  await page.reload();
  await expect(panel(page).locator(".answer")).toHaveText("Let me");
  await expect(button(page, "Cancel")).toBeVisible();
  app.file("go", "");
  await expect(status(page)).toHaveText("Done");
  await page.reload();
  await expect(panel(page).locator(".answer")).toHaveText("Let me see.");
  await button(page, "Undo").click();
  await expect(page.getByText("One apple a day")).toBeVisible();
});

test("closed, it tells how a request ended until it is opened", async ({ app, page }) => {
  const { path: script } = app.file("deep/down/fail.sh", `${awaitFile("go")}; exit 1`);
  const doc = await openPantry(app, page);
  await app.serve(doc, ["bash", script]);
  await page.keyboard.press("Control+j");
  await expect(panel(page).getByTitle(`bash ${script}`)).toHaveText("bash …/fail.sh");
  await say(page, "Try");
  await page.keyboard.press("Escape");
  const launcher = page.getByRole("button", { name: "Ask" });
  await expect(launcher).toHaveText(/^Working Ask/);
  app.file("go", "");
  await expect(launcher).toHaveText(/^Failed Ask/);
  await expectAccessible(page);
  await launcher.click();
  await page.keyboard.press("Escape");
  await expect(launcher).toHaveText(/^Ask/);
});

test("a new item glows, and not the list around it", async ({ app, page }) => {
  const doc = await openPantry(app, page, `echo Waiting; ${awaitFile("never")}`);
  doc.replace("<li>Rice</li>", "<li>Rice</li>\n");
  await expect.poll(() => page.locator("ul").innerHTML()).toContain("\n");
  await page.keyboard.press("Control+j");
  await say(page, "Add beans");
  await expect(status(page)).toHaveText("Waiting");
  const glowing = page.waitForFunction(() => {
    const glows = document.getAnimations().filter(({ id }) => id === "htmlclay-changed");
    return glows.length > 0 && glows.map(({ effect }) => (effect as KeyframeEffect).target?.outerHTML);
  });
  doc.replace("<li>Rice</li>\n", "<li>Rice</li>\n  <li>Beans</li>\n");
  expect(await (await glowing).jsonValue()).toEqual(["<li>Beans</li>"]);
});
