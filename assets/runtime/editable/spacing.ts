/**
 * Keeps the spaces and line breaks of the source around typing. Left alone, Chromium joins the
 * source's lines when the caret touches a line break, and turns the indentation into visible `&nbsp;`.
 */
import { select, selectionIn } from "./caret";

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

interface Place {
  node: Text;
  offset: number;
}

let surroundings: Surroundings | undefined;
/** Spaces by the caret that would collapse. Each is a no-break space until the next edit. */
let propped: Place[] = [];

/** Call before the browser replaces `range` with typed text, or deletes it. */
export function noteSpacing(range: AbstractRange | undefined, deleting: boolean): void {
  surroundings = undefined;
  const node = range?.startContainer;
  if (!range || !(node instanceof Text) || node !== range.endContainer || !node.parentElement) return;
  const { data } = node;
  if (deleting && !/[^ \t\n]/.test(data.slice(range.startOffset, range.endOffset))) return;
  if (getComputedStyle(node.parentElement).whiteSpaceCollapse !== "collapse") return;

  // A run of spaces shows as one, so a place inside it is the place after it.
  const [start, end] = [range.startOffset, range.endOffset].map((offset) =>
    COLLAPSES.test(data.charAt(offset - 1)) ? skip(data, offset, COLLAPSES) : offset,
  );
  const head = data.slice(0, start).trimEnd();
  const tail = data.slice(end).trimStart();
  const plain = propped
    .filter((place) => place.node === node && data[place.offset] === NBSP)
    .reduce((text, { offset }) => `${text.slice(0, offset)} ${text.slice(offset + 1)}`, data);
  const [spaceBefore, spaceAfter] = [plain.slice(head.length, start), plain.slice(end, data.length - tail.length)];
  surroundings = { node, head, spaceBefore, spaceAfter, tail };
  if (tail && /^[ \t\n]{2,}$/.test(spaceAfter)) node.deleteData(end + 1, spaceAfter.length - 1);
}

/** Call after any edit, with the text that it typed. */
export function restoreSpacing(region: HTMLElement, typed: string): void {
  const around = surroundings;
  surroundings = undefined;
  const restored = around && restore(region, around, typed);
  for (const place of propped) {
    if (place.node.isConnected && place.node.data[place.offset] === NBSP) replaceKeepingCaret(region, place, " ");
  }
  propped = [];

  const range = selectionIn(region);
  const node = range?.startContainer;
  if (!range?.collapsed || !(node instanceof Text)) return;
  const [before, after] = [range.startOffset - 1, range.startOffset].map((offset) => ({ node, offset }));
  const collapses = (offset: number): boolean => COLLAPSES.test(node.data.charAt(offset));
  if (!restored) {
    if (typed.endsWith(" ") && node.data[before.offset] === NBSP) propped.push(before);
  } else if (typed === " " && collapses(before.offset - 1)) {
    replaceKeepingCaret(region, before, NBSP);
  } else if (node.data[before.offset] === " ") {
    if (collapses(after.offset) || endsLine(after) || (typed && before.offset === 0)) propped.push(before);
  } else if (after.offset === 0 && !node.previousSibling && node.data[0] === " ") {
    propped.push(after);
  }
  for (const place of propped) replaceKeepingCaret(region, place, NBSP);
}

/** Notes the spaces at the ends of a text that the browser itself has just propped up. */
export function noteProppedEnds(records: MutationRecord[]): void {
  for (const { target: node, oldValue } of records) {
    if (!(node instanceof Text) || !oldValue) continue;
    if (node.data.startsWith(NBSP) && COLLAPSES.test(oldValue[0])) propped.push({ node, offset: 0 });
    if (node.data.endsWith(NBSP) && COLLAPSES.test(oldValue.slice(-1))) propped.push({ node, offset: node.length - 1 });
  }
}

function restore(region: HTMLElement, around: Surroundings, typed: string): boolean {
  const { node, head, spaceBefore, spaceAfter, tail } = around;
  const middle = node.data.slice(head.length, node.length - tail.length);
  const inPlace =
    selectionIn(region)?.startContainer === node && node.data.startsWith(head) && node.data.endsWith(tail);
  if (!inPlace || middle.trim() !== typed.trim() || !(head || tail || typed.trim())) return false;
  const wanted = spaceBefore + typed + spaceAfter;
  if (middle !== wanted) {
    node.replaceData(head.length, middle.length, wanted);
    select({ node, offset: head.length + spaceBefore.length + typed.length });
  }
  return true;
}

function endsLine({ node, offset }: Place): boolean {
  return offset === node.length && !/^\S/.test(node.nextSibling?.textContent ?? "");
}

function replaceKeepingCaret(region: HTMLElement, { node, offset }: Place, space: string): void {
  const caret = selectionIn(region);
  const atCaret = caret?.collapsed && caret.startContainer === node && caret.startOffset === offset + 1;
  if (node.data[offset] !== space) node.replaceData(offset, 1, space);
  if (atCaret) select({ node, offset: offset + 1 });
}

function skip(text: string, from: number, pattern: RegExp): number {
  let offset = from;
  while (pattern.test(text.charAt(offset))) offset++;
  return offset;
}
