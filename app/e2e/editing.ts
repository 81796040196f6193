import type { Page } from "@playwright/test";
import type { App } from "./app.ts";
import { html, visit } from "./fixtures.ts";

/** Styles that a browser would copy into the markup when it moves text between these elements. */
export const EDITING_STYLES = "<style>h2 { color: brown } p { line-height: 1.7 } code { background: #eee }</style>";

/** Opens a page with this body, and selects from its first `|` to its last. The marks are not in the file. */
export async function openMarked(app: App, page: Page, marked: string) {
  const doc = await app.open("page.htmlclay", html(marked.replaceAll("|", ""), { head: EDITING_STYLES }));
  await visit(page, doc);
  await page.evaluate(() => Reflect.get(window, "clay").ready.then(() => {}));
  await page.evaluate(selectMarked, ["[editable]", marked] as [string, string]);
  return { doc, region: page.locator("[editable]").first() };
}

/** Focuses a region, selects what `marked` has between its marks, and gives the region's markup. It runs in the page. */
export function selectMarked([selector, marked]: [string, string]) {
  const region = document.querySelector(selector) as HTMLElement;
  const pattern = new DOMParser().parseFromString(marked, "text/html").querySelector("[editable]") as Element;
  const points: [Node, number][] = [];
  const walk = (from: Node, live: Node) => {
    let index = 0;
    for (const child of from.childNodes) {
      const isOnlyMark = child.nodeValue === "|";
      if (isOnlyMark) points.push([live, index]);
      else if (child.nodeValue === null) walk(child, live.childNodes[index]);
      else
        for (const [earlier, mark] of [...child.nodeValue.matchAll(/\|/g)].entries())
          points.push([live.childNodes[index], mark.index - earlier]);
      if (!isOnlyMark) index++;
    }
  };
  walk(pattern, region);
  region.focus();
  if (points.length) getSelection()?.setBaseAndExtent(...points[0], ...points[points.length - 1]);
  return region.innerHTML;
}

/** Text to type, a key in braces, or something to paste. */
export type Action = string | { html?: string; text?: string };

export async function perform(page: Page, ...actions: Action[]) {
  for (const action of actions) {
    if (typeof action !== "string") await page.evaluate(pasteInPage, action);
    else if (action.startsWith("{")) await page.keyboard.press(action.slice(1, -1).replace("Ctrl", "ControlOrMeta"));
    else await page.keyboard.type(action);
  }
}

/** An event of our own making, since a test can't fill the real clipboard in every browser. It runs in the page. */
export function pasteInPage({ html = "", text = "" }: { html?: string; text?: string }) {
  const value = new DataTransfer();
  value.setData("text/html", html);
  value.setData("text/plain", text);
  const event = new Event("paste", { bubbles: true, cancelable: true });
  document.activeElement?.dispatchEvent(Object.defineProperty(event, "clipboardData", { value }));
}
