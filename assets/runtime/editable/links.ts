/** Making, changing and removing links. */
import { element } from "../ui/dom";
import { unwrap } from "./blocks";
import { keepingSelection, pointAfter, select, selectionIn } from "./caret";
import { addMark, removeMark } from "./marks";
import { closestWithin } from "./region";

/** Endings that are far more often a file's than a country's or a company's. */
const FILE_ENDING =
  /^(html?|htmlclay|htmd|md|markdown|txt|rtf|pdf|png|jpe?g|gif|webp|avif|svg|csv|tsv|json|xml|ya?ml|toml|log|zip|gz|tar|(doc|xls|ppt)x?|od[tsp]|mp[34]|mov|wav|webm|css|m?js|ts|py|go|rb|ics|epub)$/i;

export function isSafeAddress(address: string): boolean {
  return /^(https?|mailto|tel):$/.test(URL.parse(address, location.href)?.protocol ?? "");
}

/** Completes what people leave out of an address: `example.com` and `me@example.com` aren't file names. */
export function completeAddress(typed: string): string {
  if (/^[^\s/:@]+@[^\s/:@]+$/.test(typed)) return `mailto:${typed}`;
  if (/^(([\w-]+\.)*localhost|\d+(\.\d+){3}|[a-z][\w-]*(?<!tel)(?=:\d))(:\d+)?($|[/?#])/i.test(typed))
    return `http://${typed}`;
  const [, ending, port] = /^(?:[\w-]+\.)+([a-z][a-z\d]+)(:\d+)?(?=$|[/?#])/i.exec(typed) ?? [];
  const isFile = !port && FILE_ENDING.test(ending) && !typed.includes("/") && !typed.startsWith("www.");
  return ending && !isFile ? `https://${typed}` : typed;
}

/** The web addresses in a text, less the punctuation that follows them. */
export function addressesIn(text: string): { address: string; index: number }[] {
  return [...text.matchAll(/\b(https?:\/\/|www\.)[^\s<>"]+/g)].map(({ 0: found, index }) => {
    const count = (bracket: string): number => found.split(bracket).length;
    // A closing bracket belongs to the address only if that opened it.
    const unopened: Record<string, number> = { ")": count(")") - count("("), "]": count("]") - count("[") };
    let end = found.length;
    while (/[.,;:!?'*]/.test(found[end - 1]) || unopened[found[end - 1]]-- > 0) end--;
    return { address: found.slice(0, end), index };
  });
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
  else if (!range.collapsed) {
    removeMark(region, "a");
    if (href) addMark(region, "a", element("a", { href }));
  } else if (href) {
    const added = element("a", { href }, href.replace(/^mailto:/, ""));
    range.insertNode(added);
    select(pointAfter(added));
  }
}
