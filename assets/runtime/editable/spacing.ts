/**
 * Keeps the spaces and line breaks of the source around typing. Left alone, Chromium joins the
 * source's lines when the caret touches a line break, and turns the indentation into visible `&nbsp;`.
 */
import { type Point, select, selectionIn } from "./caret";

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

let surroundings: Surroundings | undefined;
/** A space by the caret that would collapse. It is a no-break space until the next edit. */
let propped: { node: Text; offset: number } | undefined;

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
  const [spaceBefore, spaceAfter] = [data.slice(head.length, start), data.slice(end, data.length - tail.length)];
  surroundings = { node, head, spaceBefore, spaceAfter, tail };
  if (tail && /^[ \t\n]{2,}$/.test(spaceAfter)) node.deleteData(end + 1, spaceAfter.length - 1);
}

/** Call after any edit, with the text that it typed. */
export function restoreSpacing(region: HTMLElement, typed: string): void {
  const around = surroundings;
  surroundings = undefined;
  const restored = around && restore(region, around, typed);
  if (propped?.node.data[propped.offset] === NBSP) replaceKeepingCaret(region, propped, " ");
  propped = undefined;

  const range = selectionIn(region);
  const node = range?.startContainer;
  if (!range?.collapsed || !(node instanceof Text) || !(restored || typed.endsWith(" "))) return;
  const caret = range.startOffset;
  const isSpaceAt = (offset: number): boolean => COLLAPSES.test(node.data.charAt(offset));
  if (!restored) {
    if (node.data[caret - 1] === NBSP) propped = { node, offset: caret - 1 };
  } else if (typed === " " && isSpaceAt(caret - 2)) {
    replaceKeepingCaret(region, { node, offset: caret - 1 }, NBSP);
  } else if (node.data[caret - 1] === " " && (isSpaceAt(caret) || endsLine(node, caret) || (typed && caret === 1))) {
    propped = { node, offset: caret - 1 };
  } else if (!typed && !around.head && !node.previousSibling && node.data[caret] === " ") {
    propped = { node, offset: caret };
  }
  if (propped) replaceKeepingCaret(region, propped, NBSP);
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

function endsLine(node: Text, offset: number): boolean {
  return offset === node.length && !/^\S/.test(node.nextSibling?.textContent ?? "");
}

function replaceKeepingCaret(region: HTMLElement, { node, offset }: Point & { node: Text }, space: string): void {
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
