/** What one edit did to the DOM, in a form that can be taken back after others have edited too. */

import { commonEnds } from "../common-ends";
import { changedValue, setAttribute } from "../source/attributes";
import { withPlainSpaces } from "../source/marked-up";

type TextChange = { kind: "text"; node: CharacterData; at: number; removed: string; inserted: string } & Context;
type Context = { lead: string; trail: string };
type ChildChange = { kind: "children"; record: MutationRecord };

export type Change =
  | TextChange
  | ChildChange
  | { kind: "attribute"; element: Element; name: string; before: string | null; after: string | null }
  /** Guards a new node: taking it out must not take someone else's words or pictures along. */
  | { kind: "created"; node: Node; moved: Set<Node>; content: string };

const CONTEXT_LENGTH = 12;
/** Stands for both ends of a text, so that an end counts as context. */
const EDGE = "\0";

export function changesOf(records: MutationRecord[]): Change[] {
  const laterText = new Map<Node, string>();
  const laterValues = new Map<Element, Map<string, string | null>>();
  const changes: Change[] = [];
  for (const record of [...records].reverse()) {
    const { target, oldValue, attributeName } = record;
    if (target instanceof CharacterData) {
      const [before, after] = [oldValue ?? "", laterText.get(target) ?? target.data];
      laterText.set(target, before);
      if (before !== after) changes.push(textChange(target, before, after));
    } else if (target instanceof Element && attributeName) {
      const later = laterValues.get(target) ?? new Map<string, string | null>();
      const after = later.has(attributeName) ? (later.get(attributeName) ?? null) : target.getAttribute(attributeName);
      laterValues.set(target, later.set(attributeName, oldValue));
      changes.push({ kind: "attribute", element: target, name: attributeName, before: oldValue, after });
    } else {
      changes.push({ kind: "children", record });
    }
  }
  const moved = new Set(placedBy(records, false));
  const guards = createdBy(records).map(
    (node): Change => ({ kind: "created", node, moved, content: ownContent(node, moved) }),
  );
  return [...changes.reverse(), ...guards];
}

/** The words and pictures in a node. What was moved into it goes back with whatever it has by then, so only its place counts. */
function ownContent(node: Node, moved: Set<Node>): string {
  if (moved.has(node)) return EDGE;
  if (node instanceof Text) return withPlainSpaces(node.data);
  const source = node instanceof Element && node.hasAttribute("src") ? "\ufffc" : "";
  return source + [...node.childNodes].map((child) => ownContent(child, moved)).join("");
}

/** The nodes that are in the page now and were not before. Moved nodes don't count. */
export const createdBy = (records: MutationRecord[]): Node[] => placedBy(records, true);

function placedBy(records: MutationRecord[], areNew: boolean): Node[] {
  const isNew = new Map<Node, boolean>();
  for (const { removedNodes, addedNodes } of records) {
    for (const node of removedNodes) isNew.set(node, isNew.get(node) ?? false);
    for (const node of addedNodes) isNew.set(node, isNew.get(node) ?? true);
  }
  return [...isNew.keys()].filter((node) => isNew.get(node) === areNew && node.isConnected);
}

function textChange(node: CharacterData, before: string, after: string): TextChange {
  const { head: at, tail } = commonEnds(before, after);
  const end = after.length - tail;
  return {
    kind: "text",
    node,
    at,
    removed: before.slice(at, before.length - tail),
    inserted: after.slice(at, end),
    lead: (EDGE + after.slice(Math.max(0, at - CONTEXT_LENGTH), at)).slice(-CONTEXT_LENGTH),
    trail: (after.slice(end, end + CONTEXT_LENGTH) + EDGE).slice(0, CONTEXT_LENGTH),
  };
}

/**
 * Takes `changes` back, newest first, and tells how far the edited place has moved in each text.
 * It stops halfway, with undefined, at a change that someone has since written over.
 */
export function revert(changes: Change[]): Map<Node, number> | undefined {
  const shifts = new Map<Node, number>();
  for (const change of [...changes].reverse()) {
    if (!revertOne(change, shifts)) return undefined;
  }
  return shifts;
}

function revertOne(change: Change, shifts: Map<Node, number>): boolean {
  switch (change.kind) {
    case "text": {
      const at = locate(change, change.at + (shifts.get(change.node) ?? 0));
      if (at === undefined) return false;
      change.node.replaceData(at, change.inserted.length, change.removed);
      shifts.set(change.node, at - change.at);
      return true;
    }
    case "attribute": {
      const { element, name, before, after } = change;
      setAttribute(element, name, changedValue(name, element.getAttribute(name), after, before));
      return true;
    }
    case "children":
      return revertChildren(change);
    case "created":
      return ownContent(change.node, change.moved) === change.content;
  }
}

/** Finds the inserted text by what stood on either side of it, nearest to where it is expected. */
function locate({ node, inserted, lead, trail }: TextChange, expected: number): number | undefined {
  const text = withPlainSpaces(EDGE + node.data + EDGE);
  const nearest = (before: string, after: string): number | undefined => {
    const wanted = withPlainSpaces(before + inserted + after);
    const from = expected + EDGE.length - before.length;
    const found = [text.lastIndexOf(wanted, from), text.indexOf(wanted, from)].filter((index) => index >= 0);
    found.sort((a, b) => Math.abs(a - from) - Math.abs(b - from));
    return found.length ? found[0] + before.length - EDGE.length : undefined;
  };
  return nearest(lead, trail) ?? nearest(lead, "") ?? nearest("", trail);
}

function revertChildren({ record }: ChildChange): boolean {
  const { target, addedNodes, removedNodes, previousSibling, nextSibling } = record;
  for (const node of addedNodes) {
    if (node.parentNode !== target) return false;
    target.removeChild(node);
  }
  const fallback = nextSibling?.parentNode === target ? nextSibling : previousSibling ? null : target.firstChild;
  const before = previousSibling?.parentNode === target ? previousSibling.nextSibling : fallback;
  for (const node of removedNodes) {
    if (node.contains(target)) return false;
    target.insertBefore(node, before);
  }
  return true;
}
