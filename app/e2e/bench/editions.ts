import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { asPage } from "../app.ts";
import { now } from "./measure.ts";
import { edition } from "./pages.ts";

/** Reports each new edition: when it was in the DOM, and when the frame that shows it had been rendered. */
export function watchEditions() {
  const marks = document.getElementsByTagName("mark");
  const now = () => performance.timeOrigin + performance.now();
  let last: string;
  new MutationObserver(() => {
    const text = marks[0]?.textContent;
    if (!text || text === last) return;
    last = text;
    const inDom = now();
    requestAnimationFrame(() =>
      scheduler.postTask(() => console.log(JSON.stringify({ text, inDom, rendered: now() })), {
        priority: "user-blocking",
      }),
    );
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

/** Writes an edition to the file, and returns the times until it was in the DOM and until it was rendered. */
export async function showEdition(page, doc, source, number) {
  const next = edition(source, number);
  const seen = page.waitForEvent("console", (message) => message.text().startsWith(`{"text":"${number}"`));
  const start = now();
  writeFileSync(doc.path, next);
  const { inDom, rendered } = JSON.parse((await seen).text());
  return [inDom - start, rendered - start];
}

export async function saveMany(doc, source, count) {
  const url = await doc.route("save");
  for (let i = 1; i <= count; i++) expect((await asPage(url, edition(source, i))).status).toBe(200);
}
