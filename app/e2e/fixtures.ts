import { existsSync } from "node:fs";
import { join } from "node:path";
import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { App, type Doc } from "./app.ts";

export { expect };

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
export async function appFixture({}, use: (app: App) => Promise<void>) {
  const app = new App();
  await app.start();
  await use(app);
  await app.dispose();
}

/** The tests' browser reaches this machine only. */
export const stayOnThisMachine = (context: BrowserContext) =>
  context.route(
    (url) => url.protocol !== "file:" && !/(^|\.)localhost$/.test(url.hostname),
    (route) => route.abort(),
  );

/** Headless Chromium has a pointer at (0, 0), which it sometimes reports as moving. A page would take that for a person. */
function ignoreParkedPointer() {
  addEventListener("pointermove", (event) => event.x || event.y || event.stopImmediatePropagation(), true);
}

export const test = base.extend<{ app: App }>({
  context: async ({ context }, use) => {
    await stayOnThisMachine(context);
    await context.addInitScript(ignoreParkedPointer);
    await use(context);
  },
  app: appFixture,
});

export const repository = join(import.meta.dirname, "../..");

/** The path of outside test data, or undefined in a clone that has none beside it. */
export function shared(name: string) {
  const path = join(repository, "../shared", name);
  return existsSync(path) ? path : undefined;
}

/** A small page on our runtime. */
export function html(body: string, { plugins = "sync,wire", root = "autosave", head = "" } = {}) {
  return `<!DOCTYPE html>
<html lang="en" ${root}>
<head>
<meta charset="utf-8">
<title>Test page</title>${head}
</head>
<body>
${body}
<script src="/_/clay.js?plugins=${plugins}"></script>
</body>
</html>
`;
}

/** Loads a document of our runtime, and waits until its socket is in step. */
export async function visit(page: Page, doc: Doc, query = "") {
  // The page that is being left may still open a socket.
  const inStep = page
    .waitForEvent("framenavigated", (frame) => frame === page.mainFrame())
    .then(() => page.waitForEvent("websocket", (socket) => socket.url().endsWith("/_/socket")))
    .then((socket) =>
      socket.waitForEvent("framereceived", ({ payload }) => String(payload).includes('"type":"update"')),
    );
  await page.goto(doc.url + query);
  await inStep;
}

/** Focuses the editable around `selector`, and puts the caret after `text`, or else at the end. */
export async function caretAfter(page: Page, selector: string, text?: string) {
  await page.locator(selector).evaluate((element, text) => {
    element.closest<HTMLElement>("[contenteditable]")?.focus({ preventScroll: true });
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    let place: [Node, number] | undefined;
    for (let node = walker.nextNode() as Text | null; node; node = walker.nextNode() as Text | null) {
      if (text === undefined) place = [node, node.length];
      else if (!place && node.data.includes(text)) place = [node, node.data.indexOf(text) + text.length];
    }
    if (!place) throw new Error(`no ${text} in ${element.outerHTML}`);
    getSelection()?.collapse(...place);
  }, text);
}

/** A line of bash that waits until the test calls `app.file(name, "")`. */
export const awaitFile = (name: string) => `until [ -e "$HOME/${name}" ]; do sleep 0.01; done`;

/** Serves a folder in place of a library's own site. */
export function host(context: BrowserContext, origin: string, folder: string) {
  return context.route(`${origin}**`, (route) => {
    const path = join(folder, new URL(route.request().url()).pathname.replace(/^\/v1/, ""));
    return existsSync(path) ? route.fulfill({ path, headers: { "access-control-allow-origin": "*" } }) : route.abort();
  });
}

/** A small page that doesn't name the runtime. */
export const plain = (body: string, head = "") =>
  `<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">${head}\n<title>Test page</title>\n</head>\n<body>\n${body}\n</body>\n</html>\n`;

/** Counts the page's loads from now on. */
export function reloadsOf(page: Page) {
  let count = 0;
  page.on("load", () => count++);
  return () => count;
}
