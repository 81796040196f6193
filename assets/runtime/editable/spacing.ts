/**
 * Keeps the spaces and line breaks of the source around typing. Left alone, Chromium joins the
 * source's lines when the caret touches a line break, and turns the indentation into visible `&nbsp;`.
 */
import { keepsSpaces } from "../source/nodes";
import type { Character } from "../source/propped";
import { isAtEdge, lineAt, partOf } from "./blocks";
import { select, selectionIn, startOf } from "./caret";

const NBSP = "\u00a0";
const COLLAPSES = /[ \t\n]/;

/** A text as it stood around an edit: `head`, `spaceBefore`, the edit, `spaceAfter`, `tail`. */
interface Surroundings {
  node: Text;
  head: string;
  spaceBefore: string;
  spaceAfter: string;
  tail: string;
}

/** One character of a text. It keeps its place when a program edits the text around it. */
class Place {
  private readonly range = new Range();

  constructor(
    readonly node: Text,
    offset: number,
  ) {
    this.range.setStart(node, Math.max(0, Math.min(offset, node.length)));
    this.range.setEnd(node, Math.min(offset + 1, node.length));
  }

  /** -1 once the character is gone. */
  get offset(): number {
    return this.range.collapsed || this.range.endContainer !== this.node ? -1 : this.range.endOffset - 1;
  }
}

let surroundings: Surroundings | undefined;
/** Spaces by the caret that would collapse. Each is a no-break space until the next edit. */
let propped: Place[] = [];

export const proppedSpaces = (): Character[] => propped.filter(isPropped);

/** Call before the browser replaces `range` with typed text, or deletes it. */
export function noteSpacing(range: AbstractRange | undefined, deleting: boolean): void {
  surroundings = undefined;
  const node = range?.startContainer;
  if (!range || !(node instanceof Text) || node !== range.endContainer || !node.parentElement) return;
  const { data } = node;
  if (deleting && !/[^ \t\n]/.test(data.slice(range.startOffset, range.endOffset))) return;
  if (keepsSpaces(node.parentElement)) return;

  // A run of spaces shows as one, so a place inside it is the place after it.
  const [start, end] = [range.startOffset, range.endOffset].map((offset) =>
    COLLAPSES.test(data.charAt(offset - 1)) ? offset + data.slice(offset).search(/[^ \t\n]|$/) : offset,
  );
  const [headEnd, tailStart] = [
    data.slice(0, start).trimEnd().length,
    data.length - data.slice(end).trimStart().length,
  ];
  let plain = data;
  for (const { offset } of propped.filter((place) => place.node === node && isPropped(place))) {
    plain = `${plain.slice(0, offset)} ${plain.slice(offset + 1)}`;
    if (offset < headEnd || offset >= tailStart) swap(node, offset, " ");
  }
  const [spaceBefore, spaceAfter] = [plain.slice(headEnd, start), plain.slice(end, tailStart)];
  surroundings = { node, head: plain.slice(0, headEnd), spaceBefore, spaceAfter, tail: plain.slice(tailStart) };
  // In case the text lands in a new element, where the indentation can't be put back.
  if (tailStart < data.length && /^[ \t\n]{2,}$/.test(spaceAfter)) node.deleteData(end + 1, spaceAfter.length - 1);
}

/** Call after any edit, with the text that it typed. */
export function restoreSpacing(region: HTMLElement, typed: string): void {
  const [around, earlier] = [surroundings, propped];
  surroundings = undefined;
  propped = [];
  const restored = around && restore(region, around, typed) ? around.node : undefined;
  for (const place of earlier) if (place.node !== restored && isPropped(place)) unprop(place);

  const caret = !restored && typed.endsWith(" ") ? selectionIn(region) : undefined;
  if (caret?.startContainer instanceof Text) propped.push(new Place(caret.startContainer, caret.startOffset - 1));
}

/** Notes the spaces at the ends of a text that the browser itself has just propped up. */
export function noteProppedEnds(records: MutationRecord[]): void {
  for (const { target: node, oldValue } of records) {
    if (!(node instanceof Text) || !oldValue) continue;
    if (node.data.startsWith(NBSP) && COLLAPSES.test(oldValue[0])) propped.push(new Place(node, 0));
    if (node.data.endsWith(NBSP) && COLLAPSES.test(oldValue.slice(-1))) propped.push(new Place(node, node.length - 1));
  }
}

/** Writes only where the browser's result differs, since each write makes it lay the page out again. */
function restore(region: HTMLElement, around: Surroundings, typed: string): boolean {
  const { node, head, tail } = around;
  const middle = node.data.slice(head.length, node.length - tail.length);
  const inPlace =
    selectionIn(region)?.startContainer === node && node.data.startsWith(head) && node.data.endsWith(tail);
  if (!inPlace || middle.trim() !== typed.trim() || !(head || tail || typed.trim())) return false;

  const [before, after, proppedAt] = keptVisible(around, typed);
  if (middle !== before + after) {
    node.replaceData(head.length, middle.length, before + after);
    select({ node, offset: head.length + before.length });
  }
  if (proppedAt !== undefined) propped.push(new Place(node, proppedAt));
  return true;
}

/** What belongs on either side of the caret, with a no-break space where a plain one would not show. */
function keptVisible(
  { node, head, spaceBefore, spaceAfter, tail }: Surroundings,
  typed: string,
): [before: string, after: string, proppedAt?: number] {
  const before = spaceBefore + typed;
  if (typed === " " && COLLAPSES.test(spaceBefore.slice(-1))) return [spaceBefore + NBSP, spaceAfter];

  const nothingFollows = !spaceAfter && !tail && !/^\S/.test(node.nextSibling?.textContent ?? "");
  if (before.endsWith(" ") && (COLLAPSES.test(spaceAfter.charAt(0)) || nothingFollows || head + before === typed)) {
    return [before.slice(0, -1) + NBSP, spaceAfter, head.length + before.length - 1];
  }
  if (!head && !before && !node.previousSibling && spaceAfter.startsWith(" ")) {
    return ["", NBSP + spaceAfter.slice(1), 0];
  }
  return [before, spaceAfter];
}

function isPropped({ node, offset }: Place): boolean {
  return node.isConnected && node.data[offset] === NBSP;
}

function unprop({ node, offset }: Place): void {
  swap(node, offset, " ");
}

/** Replaces one character. In two moves, so that the caret and other ranges stay. */
function swap(node: Text, offset: number, character: string): void {
  node.insertData(offset, character);
  node.deleteData(offset + 1, 1);
}

/** Makes plain again the spaces that were propped up for the caret. */
export function releaseSpaces(): void {
  surroundings = undefined;
  for (const place of propped.splice(0)) if (isPropped(place)) unprop(place);
}

export function hasCaretLeftSpaces(): boolean {
  const focus = getSelection()?.focusNode ?? null;
  return propped.some(({ node }) => !node.parentNode?.contains(focus) || !document.activeElement?.contains(node));
}

/** After an edit of our own, props up a space by the caret that would not show. */
export function propSpaces(region: HTMLElement, inputType: string): void {
  const range = selectionIn(region);
  const node = range?.startContainer;
  if (!range?.collapsed || !(node instanceof Text) || keepsSpaces(node.parentElement ?? region)) return;
  const caret = startOf(range);
  const line = lineAt(region, caret);
  const prop = (offset: number): void => {
    swap(node, offset, NBSP);
    propped.push(new Place(node, offset));
    select(caret);
  };
  const isTyped = inputType === "insertText";
  const [before, after] = [node.data.slice(0, caret.offset), partOf(line, caret, "after")];
  const startsLine = isAtEdge(line, caret, "before");
  if (before.endsWith(" ") && (isTyped || !(startsLine || /\n[ \t]*$/.test(before)))) {
    after.normalize();
    const isFollowed = after.firstChild && after.firstChild.nodeName !== "BR" && !/^[ \t\n]/.test(after.textContent);
    // A second space is meant to stay.
    if (isTyped && !startsLine && COLLAPSES.test(before.slice(-2, -1))) swap(node, caret.offset - 1, NBSP);
    else if (startsLine || !isFollowed) prop(caret.offset - 1);
  } else if (startsLine && inputType.startsWith("delete") && /^ \S/.test(node.data.slice(caret.offset))) {
    prop(caret.offset);
  }
}

/** Undo may bring back a space as it was propped up. */
export function adoptSpace(region: HTMLElement): void {
  const range = selectionIn(region);
  const node = range?.startContainer;
  if (!range || !(node instanceof Text) || !/^([ \t\n]|$)/.test(node.data.slice(range.startOffset))) return;
  if (node.data[range.startOffset - 1] === NBSP) propped.push(new Place(node, range.startOffset - 1));
}
