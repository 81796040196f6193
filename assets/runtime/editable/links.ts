/** Making, changing and removing links. */
import { element } from "../ui/dom";
import { unwrap } from "./blocks";
import { keepingSelection, pointAfter, select, selectionIn } from "./caret";
import { closestWithin } from "./region";

export function isSafeAddress(address: string): boolean {
  return /^(https?|mailto|tel):$/.test(URL.parse(address, location.href)?.protocol ?? "");
}

/** Completes what people leave out of an address: `example.com` and `me@example.com` aren't file names. */
export function completeAddress(typed: string): string {
  if (/^[^\s/:@]+@[^\s/:@]+$/.test(typed)) return `mailto:${typed}`;
  const host = /^([\w-]+\.)+([a-z]{2,})(?=$|[/?#:])/i.exec(typed);
  return host && !/^(html?|htmlclay|pdf|png|jpe?g|svg|txt)$/i.test(host[2]) ? `https://${typed}` : typed;
}

export function selectedLink(region: HTMLElement): HTMLElement | undefined {
  const range = selectionIn(region);
  return range && closestWithin(region, range.commonAncestorContainer, "a");
}

/** Links the selection to `href`, or unlinks it when that is empty. A bare caret gets the address as its text. */
export function setLink(region: HTMLElement, href: string): void {
  const range = selectionIn(region);
  const link = selectedLink(region);
  // A parser doesn't keep a link inside a link.
  if (!range || region.closest("a")) return;
  if (link && href) link.setAttribute("href", href);
  else if (link) keepingSelection(range, () => unwrap(link));
  else if (!range.collapsed) document.execCommand(href ? "createLink" : "unlink", false, href);
  else if (href) {
    const added = element("a", { href }, href.replace(/^mailto:/, ""));
    range.insertNode(added);
    select(pointAfter(added));
  }
}
