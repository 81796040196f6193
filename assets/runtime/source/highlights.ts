/** A search may mark what it has found. Those marks are no part of a row's name, and stay out of the file. */

import type { Copy } from "./copy";
import { childrenOf, closest, own, TAKES_WORK, textOf } from "./nodes";
import { kindOf } from "./rendering";
import { isSearchField } from "./search-field";

const MARKS = "mark, span, b, strong, em, u";
const highlights = new WeakSet<Node>();

export const isHighlight = (node: Node): boolean => highlights.has(node);

const marksIn = (node: Node): Element[] =>
  node instanceof Element ? [node, ...own(node).querySelectorAll(MARKS)].filter((one) => own(one).matches(MARKS)) : [];

const highlightsIn = (node: Node): Element[] => marksIn(node).filter(isHighlight);

/** Takes what scripts have drawn while fields hold these texts. A mark has one of them, and is of a kind that the file lacks there. */
export function noteHighlights(copy: Copy, records: MutationRecord[], fields: Set<HTMLInputElement>): void {
  if (!records.some(({ addedNodes }) => addedNodes.length > 0)) return;
  const textsOf = (some: HTMLInputElement[]): Set<string> =>
    new Set(
      some.flatMap(({ value }) => [value, ...value.split(/\s+/)]).flatMap((text) => text.trim().toLowerCase() || []),
    );
  const [wanted, searched] = [
    textsOf([...fields]),
    textsOf([...fields].filter(({ value }) => value).filter(isSearchField)),
  ];
  const kinds = new Map<Node, Set<string>>();
  for (const { target, addedNodes } of wanted.size > 0 ? records : []) {
    const place = copy.twinOf(target);
    if (!place || (closest(target, TAKES_WORK) && own(document.activeElement as Node).contains(target))) continue;
    for (const mark of [...addedNodes].flatMap(marksIn)) {
      if (copy.twinOf(mark) || own(mark).childElementCount > 0 || !wanted.has(textOf(mark).toLowerCase())) continue;
      if (!kinds.has(place)) kinds.set(place, new Set(marksIn(place).map(kindOf)));
      const isOnlyMark = mark.localName === "mark" || /highlight|\bhl\b|match/.test(mark.className);
      if ((isOnlyMark || searched.has(textOf(mark).toLowerCase())) && !kinds.get(place)?.has(kindOf(mark)))
        highlights.add(mark);
    }
  }
}

/** Leaves out the changes that only put marks in an element's text, or take them out. */
export function withoutHighlighting(copy: Copy, records: MutationRecord[]): MutationRecord[] {
  const marking = records.filter(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes].some(isHighlight));
  const isSame = (target: Node): boolean => copy.twinOf(target)?.textContent === textOf(target);
  const targets = new Set(marking.map(({ target }) => target).filter(isSame));
  return targets.size > 0
    ? records.filter(({ target, type }) => type === "attributes" || !targets.has(target))
    : records;
}

/** Takes the marks out of the file's form of these nodes. Gives the elements of the page that then show their text in another form. */
export function unsaveHighlights(copy: Copy, nodes: Node[]): Set<Node> {
  const parents = new Set<Node>();
  for (const mark of nodes.flatMap(highlightsIn)) {
    const twin = copy.twinOf(mark);
    if (!twin || !own(mark).parentNode) continue;
    own(twin).replaceWith(...childrenOf(twin));
    copy.unlink(twin);
    parents.add(own(mark).parentNode as Node);
  }
  for (const parent of parents) {
    const twin = copy.twinOf(parent) as Node;
    for (const text of childrenOf(twin)) if (text instanceof Text) copy.unlink(text);
    own(twin).normalize();
  }
  return parents;
}
