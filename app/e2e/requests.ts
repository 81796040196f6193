/** What the tests of clay.wire, of answers and of the ask panel share. */
import type { Page } from "@playwright/test";
import type { Handle, Snapshot, Wire } from "../../assets/runtime/wire/types.ts";
import type { App } from "./app.ts";
import { html, visit } from "./fixtures.ts";

/** The globals of a page from `openAsker`. */
export type Asker = typeof window & {
  clay: { wire: Wire };
  out: HTMLElement;
  request: Handle;
  heard: Snapshot[];
};

/** A line of bash that changes a word of the file. */
export const edit = (from: string, to: string) => `perl -pi -e 's/${from}/${to}/' "$HTMLCLAY_WIRE_FILE"`;

/** A line of bash that prints a reply in words. */
export const reply = (text: string, append?: true) =>
  `printf '%s\\n' '${JSON.stringify({ redpen: 1, reply: text, append })}'`;

const LISTENER = `<script>
  window.heard = [];
  addEventListener("DOMContentLoaded", () => clay.wire.on((snapshot) => heard.push(snapshot)));
</script>`;

/** Opens a page that has a place for answers and notes every state, and attaches a handler if there is one. */
export async function openAsker(app: App, page: Page, handler?: string, ...flags: string[]) {
  const body = '<p id="mine" editable>Mine</p>\n<p id="fruit">apple</p>\n<div id="out"></div>';
  const doc = await app.open("asker.htmlclay", html(body, { head: LISTENER }));
  if (handler) await app.serve(doc, handler, ...flags);
  await visit(page, doc);
  return doc;
}

/** Sends a request whose answer goes into #out, and leaves its handle in `request`. */
export const send = (page: Page, options = {}) =>
  page.evaluate((options) => {
    const asker = window as Asker;
    asker.request = asker.clay.wire.send({ said: "go" }, { into: asker.out, ...options });
    return asker.request.id;
  }, options);

export const outcome = (page: Page) => page.evaluate(() => (window as Asker).request.done);

/** The states that the page's listener has heard, without repeats. */
export const states = (page: Page) =>
  page.evaluate(() =>
    (window as Asker).heard.map(({ state }) => state).filter((state, index, all) => state !== all[index - 1]),
  );
