/** Puts pasted items in lists of the right kind, depth and numbering. */
import { element } from "../../ui/dom";
import { styleOf } from "./looks";

const LIST_TYPES: Record<string, string> = {
  "lower-alpha": "a",
  "lower-latin": "a",
  "upper-alpha": "A",
  "upper-latin": "A",
  "lower-roman": "i",
  "upper-roman": "I",
};

/** How deep an item says that it is, as Word and Quill write it. */
export function levelOf(item: Element): number {
  const stated = /^[1-9]$/.exec(item.getAttribute("data-aria-level") ?? "");
  return stated ? Number(stated) - 1 : Number(/ql-indent-(\d)/.exec(item.className)?.[1] ?? 0);
}

/** An empty list of the kind that an item is in, starting at that item's number. */
export function listLike(source: Element, item: Element, number: number): HTMLElement {
  if (!source.matches("ol") || /bullet|checked/.test(item.getAttribute("data-list") ?? "")) return element("ul");
  const look = styleOf(item, "list-style-type") || styleOf(source, "list-style-type");
  const type = /^[aAiI]$/.exec(source.getAttribute("type") ?? "")?.[0] ?? LIST_TYPES[look];
  const list = element("ol", { type: typeof type === "string" ? type : undefined });
  const isReversed = source.hasAttribute("reversed");
  if (isReversed) list.reversed = true;
  if (isReversed ? source.hasAttribute("start") : number !== 1)
    list.start = isReversed ? (source as HTMLOListElement).start : number;
  return list;
}

/** Adds an item at a depth of the last list among the blocks from `from` on, or else in the list `fresh`. */
export function addItem(
  blocks: HTMLElement[],
  from: number,
  depth: number,
  fresh: HTMLElement,
  item: HTMLElement,
): void {
  let list: Element | null | undefined = blocks.length > from ? blocks.at(-1) : undefined;
  let parent: Element | undefined;
  for (let level = 0; level < depth && list?.matches("ul,ol") && list.lastElementChild; level++) {
    parent = list.lastElementChild;
    list = parent.lastElementChild;
  }
  const countsOn =
    list instanceof HTMLOListElement &&
    fresh instanceof HTMLOListElement &&
    list.type === fresh.type &&
    (list.reversed || list.start + list.children.length === fresh.start);
  if (list && (countsOn || (list.matches("ul") && fresh.matches("ul")))) list.append(item);
  else fresh.append(item);
  if (!fresh.hasChildNodes()) return;
  if (parent) parent.append(fresh);
  else blocks.push(fresh);
}
