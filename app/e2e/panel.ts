/** What the tests of the ask panel share. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { App } from "./app.ts";
import { html, visit } from "./fixtures.ts";

const BODY = `<main>
<h1>Pantry</h1>
<div id="shelf" editable><p>Flour and salt</p><p>One apple a day</p></div>
<ul data-id="list"><li>Oats</li><li>Rice</li></ul>
</main>`;

export async function openPantry(app: App, page: Page, handler?: string, ...flags: string[]) {
  const head = "\n<style>html { color-scheme: light dark; background: Canvas }</style>";
  const doc = await app.open("pages/my pantry.htmlclay", html(BODY, { plugins: "sync,ask", head }));
  if (handler) await app.serve(doc, handler, ...flags);
  await visit(page, doc);
  return doc;
}

export const panel = (page: Page) => page.getByRole("dialog", { name: "Ask" });
export const button = (page: Page, name: string) => panel(page).getByRole("button", { name, exact: true });
export const status = (page: Page) => panel(page).getByRole("status").last();

export async function say(page: Page, words: string) {
  await panel(page).getByRole("textbox").fill(words);
  await page.keyboard.press("Enter");
}

/** A line of bash that keeps the request for `lastRequest`. */
export const RECORD = "cat > request.json";
export const lastRequest = (app: App) => JSON.parse(readFileSync(join(app.home, "request.json"), "utf8"));

/** Says something, and waits until that request is done. */
export async function ask(page: Page, words: string) {
  const earlier = await panel(page).locator("article").count();
  await say(page, words);
  await panel(page).locator("article").nth(earlier).and(page.locator("[data-state=done]")).waitFor();
}
