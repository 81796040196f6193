import type { Page } from "@playwright/test";
import type { App } from "./app.ts";
import { html, visit } from "./fixtures.ts";

/** Styles that a browser would copy into the markup when it moves text between these elements. */
const head = "<style>h2 { color: brown } p { line-height: 1.7 } code { background: #eee }</style>";

/** Opens a page with this body, and selects from its first `|` to its last. The marks are not in the file. */
export async function openMarked(app: App, page: Page, marked: string) {
  const doc = await app.open("page.htmlclay", html(marked.replaceAll("|", ""), { head }));
  await visit(page, doc);
  await page.locator("[editable]").first().focus();
  await page.evaluate((marked) => {
    const texts = (root: Node) => {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      const found: Text[] = [];
      while (walker.nextNode()) found.push(walker.currentNode as Text);
      return found;
    };
    const region = (root: Document) => root.querySelector("[editable]") as Element;
    const live = texts(region(document));
    const points = texts(region(new DOMParser().parseFromString(marked, "text/html"))).flatMap((text, index) =>
      [...text.data.matchAll(/\|/g)].map((mark, earlier): [Node, number] => [live[index], mark.index - earlier]),
    );
    if (points.length) getSelection()?.setBaseAndExtent(...points[0], ...points[points.length - 1]);
  }, marked);
  return { doc, region: page.locator("[editable]").first() };
}

/** Text to type, a key in braces, or something to paste. */
export type Action = string | { html?: string; text?: string };

export async function perform(page: Page, ...actions: Action[]) {
  for (const action of actions) {
    if (typeof action !== "string") await paste(page, action);
    else if (action.startsWith("{")) await page.keyboard.press(action.slice(1, -1).replace("Ctrl", "ControlOrMeta"));
    else await page.keyboard.type(action);
  }
}

/** An event of our own making, since tests that run side by side would share the real clipboard. */
function paste(page: Page, content: { html?: string; text?: string }) {
  return page.evaluate(({ html = "", text = "" }) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/html", html);
    clipboardData.setData("text/plain", text);
    document.activeElement?.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, content);
}
