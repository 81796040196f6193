/** The words by which a person tells a field from its like. */

import { own } from "./source/nodes";

export const FIELDS = "input, textarea, select";
const LONGEST = 200;

export function captionOf(field: Element): string {
  const { labels, type } = field as HTMLInputElement;
  let words = [...(labels ?? [])].map(wordsIn).join("");
  // A table's row names its fields, whatever their labels say.
  const row = own(field).closest("tr");
  if (row) words += wordsIn(row);
  const side = /^(checkbox|radio)$/.test(type) ? "nextSibling" : "previousSibling";
  for (let node: Node | null = field; node && node !== document.body && !words; node = own(node).parentNode) {
    if (node !== field && own(node as Element).querySelectorAll(FIELDS).length === 1) words = wordsIn(node);
    for (let beside = own(node)[side]; beside && !words; beside = own(beside)[side]) words = wordsIn(beside);
  }
  return words.slice(0, LONGEST);
}

function wordsIn(node: Node): string {
  if (node instanceof Text) return node.data.replace(/\s+/g, "");
  if (!(node instanceof Element) || own(node).matches("script, style, textarea, select, output")) return "";
  return [...own(node).childNodes].map(wordsIn).join("");
}
