/** Tells whether a node that a load has drawn is one of the file's, as that was before the person worked in it. */

import { isHighlight } from "./highlights";
import { textsIn } from "./marked-up";
import { childrenOf, holds, isBlank, own, TAKES_WORK, textOf } from "./nodes";
import { isBlock } from "./page-data";
import { kindOf } from "./rendering";
import { hasLetters, wordsIn } from "./words";

/** Attributes that work changes. */
const STATE = /^(class|style|contenteditable|checked|selected|open|aria-.*|clay-drawn)$/;

/** A drawn node is compared with this many of its name, so that a long list takes linear time. */
const CANDIDATES = 20;

const idOf = (node: Node): string | null => (node instanceof Element && own(node).getAttribute("id")) || null;
const withoutFigures = (node: Node): string => textOf(node).replace(/[\d.,]+/g, "");

export const filledChildrenOf = (node: Node): Node[] => childrenOf(node).filter((child) => !isBlank(child));

/** No two elements of a page mean to share an id. */
export function hasSameId(one: Node, other: Node): boolean {
  const [id, otherId] = [one, other].map(
    (node) => idOf(node) ?? (node instanceof Element && own(node).querySelector("[id]:not(svg *)")?.getAttribute("id")),
  );
  return Boolean(id) && id === otherId;
}

/** Whether an element's content is the person's to write. */
export const holdsWork = (node: Node): boolean =>
  node instanceof Element && own(node).matches(TAKES_WORK) && !(node instanceof HTMLSelectElement);

/** What an element is known by: its id, its first fixed words, or the key of its field. A blank row has nothing, and may be meant as one more. */
export function nameOf(node: Node): string | null {
  if (!(node instanceof Element) || own(node).matches("style, script, link")) return null;
  const label = node instanceof HTMLButtonElement || node instanceof HTMLOptionElement ? `=${textOf(node)}` : "";
  const name = idOf(node) ?? (label || firstWords(node, hasLetters) || keyOfField(node));
  return name ? `${own(node).localName} ${name}` : null;
}

function firstWords(node: Node, isName: (text: string) => boolean): string {
  if (node instanceof Text) return isName(node.data) ? node.data.trim() : "";
  if (holdsWork(node) || (node instanceof Element && own(node).matches("button, select"))) return "";
  let run = "";
  for (const child of childrenOf(node)) {
    const isText = child instanceof Text || isHighlight(child);
    if (isText) run += textOf(child);
    if (isText && (isHighlight(child) || isHighlight(own(child).nextSibling ?? child))) continue;
    const words = isName(run) ? run.trim() : isText ? "" : firstWords(child, isName);
    if (words) return words;
    run = "";
  }
  return isName(run) ? run.trim() : "";
}

/** Such as the number or the `data-day` of a box in a calendar. */
function keyOfField(element: Element): string {
  if (!holds(element, TAKES_WORK)) return "";
  const attributes = [element, ...own(element).querySelectorAll(TAKES_WORK)].flatMap((part) => [
    ...own(part).attributes,
  ]);
  const keys = attributes.filter(({ name }) => /^(data-|id$|name$)/.test(name)).map(({ value }) => value);
  return keys.join("") + firstWords(element, (text) => /\d/.test(text));
}

/** Whether all that the saved node has beyond its earlier form is in fields that the script leaves to the file. */
export function onlyFillsIn(drawn: Node, saved: Node): boolean {
  const texts = [drawn as Element, ...own(drawn as Element).querySelectorAll("*")].filter(
    (part) => holdsWork(part) && !holds(part, "[persist]"),
  );
  const rowsOf = (node: Node): number =>
    holdsWork(node) ? 0 : childrenOf(node).reduce((sum, child) => sum + rowsOf(child), 1);
  // A first text that the page's code spells out comes from no data.
  const isFixed = (text: string): boolean =>
    [...document.scripts].some((script) => !isBlock(script) && textOf(script).includes(`>${text}<`));
  return (
    texts.every((part) => textsIn(part).every((text) => isBlank(text) || isFixed(text.data))) &&
    rowsOf(drawn) === rowsOf(saved)
  );
}

/** Gives the drawn node for each saved one that has its name and passes the test. */
export function pairByName(
  drawn: Node[],
  saved: Node[],
  keyOf: (node: Node) => string | null,
  isSame: (drawn: Node, saved: Node) => boolean,
): Map<Node, Node> {
  const pairs = new Map<Node, Node>();
  const tags = new Set(drawn.map((node) => own(node).nodeName));
  const byKey = Map.groupBy(saved, (old) => (tags.has(own(old).nodeName) ? keyOf(old) : null));
  byKey.delete(null);
  if (byKey.size === 0) return pairs;
  for (const node of drawn) {
    const likes = byKey.get(keyOf(node)) ?? [];
    const index = likes.slice(0, CANDIDATES).findIndex((old) => isSame(node, old));
    if (index >= 0) pairs.set(likes.splice(index, 1)[0] as Node, node);
  }
  return pairs;
}

/** Whether the saved node has all of the drawn one. Only a count of zero may differ, since another figure may be a date. */
export function isEarlierForm(drawn: Node, saved: Node): boolean {
  if (own(drawn).nodeName !== own(saved).nodeName || idOf(drawn) !== idOf(saved)) return false;
  if (!(drawn instanceof Element && saved instanceof Element)) {
    // A sign such as a star is a mark.
    if (wordsIn(textOf(drawn) + textOf(saved)).length === 0) return true;
    const isZero = /^[^1-9]*\b0\b[^1-9]*$/.test(textOf(drawn));
    return isZero ? withoutFigures(drawn) === withoutFigures(saved) : textOf(drawn) === textOf(saved);
  }
  const isState = (name: string): boolean =>
    STATE.test(name) || (name === "value" && holds(drawn, "input[persist]:not([type=radio], [type=checkbox])"));
  const hasAttributes = [...own(drawn).attributes].every(
    ({ name, value }) => isState(name) || own(saved).getAttribute(name) === value,
  );
  if (!hasAttributes || ![...own(drawn).classList].every((name) => own(saved).classList.contains(name))) return false;
  if (holdsWork(drawn)) return true;
  const children = filledChildrenOf(drawn);
  return pairInOrder(children, childrenOf(saved)).size === children.length;
}

/** Pairs the children of two nodes that are the same thing. A line such as "Nothing yet" gets no pair, since its script will remove it. */
export function pairChildren(drawn: Node[], saved: Node[]): Map<Node, Node> {
  const pairs = pairInOrder(drawn, saved);
  const paired = new Set(pairs.values());
  const isSame = (node: Node, old: Node): boolean =>
    !(node instanceof Element) ||
    idOf(node) !== null ||
    holds(node, ":has(*)") ||
    withoutFigures(node) === withoutFigures(old) ||
    isEarlierForm(node, old);
  const others = pairByName(
    drawn.filter((node) => !paired.has(node)),
    saved.filter((old) => !pairs.has(old) && !isBlank(old)),
    (node) => own(node).nodeName + kindOf(node),
    isSame,
  );
  return new Map([...pairs, ...others]);
}

/** Gives the drawn node for each saved one that has an earlier form. It stops at the first drawn one that is none. */
export function pairInOrder(drawn: Node[], saved: Node[]): Map<Node, Node> {
  const pairs = new Map<Node, Node>();
  for (const old of saved) {
    const node = drawn[pairs.size];
    if (node && isEarlierForm(node, old)) pairs.set(old, node);
  }
  return pairs;
}
