/**
 * A page of another folder can't load this page's pictures. So a copy or a drag takes their content along,
 * in an attribute of the clipboard's HTML.
 */

import { NOT_THE_PAGES } from "./address";
import type { Session } from "./session";

export const PICTURE_CONTENT = "data-htmlclay-picture";

/** With more, the clipboard's HTML would be too long to paste. */
const MOST_BYTES = 12_000_000;

export function carryCopiedPictures(session: Session): void {
  const carry = (event: Event): void => {
    if (session.link !== "open") return;
    const data = event instanceof DragEvent ? event.dataTransfer : (event as ClipboardEvent).clipboardData;
    const html = data?.getData("text/html") ?? "";
    if (/<img/i.test(html)) {
      const holder = document.createElement("template");
      holder.innerHTML = html;
      if (fill([...holder.content.querySelectorAll("img")])) data?.setData("text/html", holder.innerHTML);
    } else if (event.type === "copy" && !event.defaultPrevented) {
      // The browser writes the selection's markup once this event is over.
      const selected = [...document.images].filter((picture) => getSelection()?.containsNode(picture));
      if (selected.length === 0) return;
      session.changes?.unobserved(() => fill(selected));
      setTimeout(() => session.changes?.unobserved(empty));
    }
  };
  // A listener that is added as the event begins is its last.
  for (const type of ["copy", "cut", "dragstart"])
    addEventListener(type, () => addEventListener(type, carry, { once: true }), true);
  // The browser's own paste, into a `contenteditable`, keeps attributes.
  addEventListener("input", (event) => /^insertFrom/.test((event as InputEvent).inputType) && empty(), true);
}

function empty(): void {
  for (const picture of document.querySelectorAll(`[${PICTURE_CONTENT}]`)) picture.removeAttribute(PICTURE_CONTENT);
}

/** Reports whether any of them is ours. */
function fill(pictures: HTMLImageElement[]): boolean {
  let room = MOST_BYTES;
  for (const picture of pictures) {
    const url = URL.parse(picture.getAttribute("src") || "about:blank", document.baseURI);
    const file = url?.origin === location.origin && url.protocol === "http:" && room > 0 ? read(url) : undefined;
    if (!file) continue;
    room -= file.bytes.length;
    if (room >= 0) picture.setAttribute(PICTURE_CONTENT, `data:${file.type};base64,${btoa(file.bytes)}`);
  }
  return room < MOST_BYTES;
}

/** The clipboard can't wait for a promise. */
function read(url: URL): { type: string; bytes: string } | undefined {
  try {
    const request = new XMLHttpRequest();
    url.hash = NOT_THE_PAGES;
    request.open("GET", url, false);
    request.overrideMimeType("text/plain; charset=x-user-defined");
    request.send();
    const type = /^image\/[\w.+-]+/.exec(request.getResponseHeader("Content-Type") ?? "")?.[0];
    const bytes = request.responseText.replace(/[\uf780-\uf7ff]/g, (high) =>
      String.fromCharCode(high.charCodeAt(0) & 0xff),
    );
    return type && request.status === 200 ? { type, bytes } : undefined;
  } catch {
    return undefined; // The page's policy forbids it.
  }
}
