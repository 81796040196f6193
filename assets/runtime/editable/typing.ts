/**
 * Decides, for each edit that the browser announces, whether it may make it or we do. It may type and delete
 * in the middle of a text, where all browsers agree, and where its spelling help needs to see the keys.
 */

import { piecesIn } from "../retype/stretch";
import { keepsSpaces } from "../source/nodes";
import { element } from "../ui/dom";
import {
  BLOCK,
  intoContent,
  isAtEdge,
  isBlank,
  isSpace,
  lastBreakIn,
  lineAt,
  paragraphAt,
  partOf,
  VISIBLE_WITHOUT_TEXT,
} from "./blocks";
import { endOf, keepingSelection, type Point, pointAfter, rangeBetween, select, selectionIn, startOf } from "./caret";
import { isCrowded } from "./crowding";
import { clearSelection, deleteAtEdge, deleteRange, mendLine } from "./deleting";
import { arrange, edit, finishBrowsers, touchUp } from "./edit";
import { blockAtCaret, linesOf, startLineBeside, toggleQuote } from "./formats";
import { itemAt, lift } from "./lists";
import { applyPendingMarks, type Mark, pendingMarks } from "./marks";
import { splitParagraph, splitsAt } from "./paragraphs";
import { closestWithin, hasToken, holdsParagraphs, regionOf } from "./region";
import { afterTyping, beforeEnter } from "./shortcuts";
import { adoptSpace, hasCaretLeftSpaces, noteSpacing, releaseSpaces, restoreSpacing } from "./spacing";
import { cellAtCaret, goDown } from "./tables";
import { begin, travel } from "./undo";

/** Typing at the end of a link goes after it, unless that link's words are being typed over. */
let retypedLink: Element | undefined;

export function handleTyping(): void {
  addEventListener("beforeinput", (event) => {
    const region = regionOf(event.target);
    if (region && !event.defaultPrevented) beforeInput(region, event);
  });
  // Capturing, so that the page's own listeners see the tidy result.
  addEventListener("input", afterInput, true);
  addEventListener("compositionstart", ({ target }) => {
    const region = regionOf(target);
    if (!region) return;
    begin(region);
    const range = selectionIn(region);
    if (range && !(range.startContainer instanceof Text && range.startContainer === range.endContainer)) {
      arrange(() => makeRoom(region));
    }
    noteSpacing(selectionIn(region), false);
    finishBrowsers(region, "insertCompositionText", "", true);
  });
  addEventListener("compositionend", ({ target, data }) => {
    const region = regionOf(target);
    if (!region) return;
    begin(region);
    restoreSpacing(region, data);
    finishBrowsers(region, "insertCompositionText");
  });
  const leaveSpaces = (): void => {
    if (hasCaretLeftSpaces()) touchUp(releaseSpaces);
  };
  // Later, since the focus may be leaving in the middle of a program's patch.
  addEventListener("focusout", () => setTimeout(leaveSpaces));
  document.addEventListener("selectionchange", () => {
    if (!retypedLink?.contains(getSelection()?.focusNode ?? null)) retypedLink = undefined;
    leaveSpaces();
  });
}

function beforeInput(region: HTMLElement, event: InputEvent): void {
  const { inputType } = event;
  const ours = event.cancelable && !event.isComposing ? ourEdit(region, event) : undefined;
  if (ours) {
    event.preventDefault();
    ours();
    return;
  }
  const range = event.getTargetRanges()[0] ?? selectionIn(region);
  const isInOneText = range?.startContainer instanceof Text && range.startContainer === range.endContainer;
  const staysInLine = isInOneText && /Text$|^delete/.test(inputType) && !(range.collapsed && /^delete/.test(inputType));
  begin(region, staysInLine ? closestWithin(region, range.startContainer, BLOCK) : undefined);
  if (inputType === "insertText") noteSpacing(selectionIn(region), false);
  else if (inputType.startsWith("delete") && !event.isComposing) noteSpacing(event.getTargetRanges()[0], true);
}

function afterInput(event: Event): void {
  const region = regionOf(event.target);
  if (!region || !(event instanceof InputEvent)) return;
  const { inputType, isComposing, data, isTrusted } = event;
  if (inputType.startsWith("history")) {
    if (isTrusted) travel(inputType);
    else adoptSpace(region);
    return;
  }
  if (!isTrusted) return;
  const typed = inputType === "insertText" ? (data ?? "") : "";
  if (!isComposing) restoreSpacing(region, typed);
  finishBrowsers(region, inputType, typed, isComposing);
  if (!isComposing) afterTyping(region, typed);
}

/** Whether the range is in one text, right after a letter of it, and not at the end of a link. */
function isMidText(
  region: HTMLElement,
  { startContainer: node, endContainer, startOffset, endOffset }: AbstractRange,
): boolean {
  if (!(node instanceof Text) || node !== endContainer || !/\S/.test(node.data.charAt(startOffset - 1))) return false;
  // The browser would drop a space that doesn't show, and another tab's caret may stand after it.
  if (/^ (\s|$)/.test(node.data.slice(endOffset, endOffset + 2))) return false;
  // It would also drop a line break of the source that is a text of its own.
  return endOffset < node.length || !(closestWithin(region, node, "a") || isSpace(node.nextSibling));
}

/** What to do in place of the browser's edit, if anything. */
function ourEdit(region: HTMLElement, event: InputEvent): (() => void) | undefined {
  const { inputType, data } = event;
  const selection = selectionIn(region);
  if (!selection) return undefined;
  if (inputType === "insertText" && data) {
    const isPlain = /^\S+$/.test(data) && isMidText(region, selection) && !pendingMarks(region) && !isCrowded();
    return isPlain ? undefined : () => type(region, data);
  }
  if (inputType === "insertParagraph" || inputType === "insertLineBreak") {
    const asParagraph = inputType === "insertParagraph";
    return () => (asParagraph && beforeEnter(region)) || edit(region, inputType, () => newLine(region, asParagraph));
  }
  if (!inputType.startsWith("delete")) return undefined;

  const atEdge = edgeDeletion(region, selection, inputType.endsWith("Forward"));
  if (atEdge) return atEdge;
  const [target = selection] = selection.collapsed ? event.getTargetRanges() : [];
  const range = rangeBetween(startOf(target), endOf(target));
  // Where the browser doesn't say what it would delete, only it knows.
  if (range.collapsed || (isMidText(region, range) && /^\S+$/.test(range.toString()))) return undefined;
  return () => edit(region, inputType, () => deleteRange(region, selection.collapsed ? narrowed(range) : range));
}

/** Firefox selects a word from outside of its link or bold, and takes in the indentation beside it. */
function narrowed(range: Range): Range {
  const others = `${BLOCK},${VISIBLE_WITHOUT_TEXT},br,[contenteditable]`;
  if (range.collapsed || range.cloneContents().querySelector(others)) return range;
  const [piece, ...more] = piecesIn(range);
  if (!piece || more.length > 0) return range;
  return rangeBetween({ node: piece.node, offset: piece.from }, { node: piece.node, offset: piece.to });
}

/** What Backspace does at the start of a line, or Delete at its end. */
export function edgeDeletion(region: HTMLElement, selection: Range, forward: boolean): (() => void) | undefined {
  const caret = intoContent(startOf(selection));
  if (!selection.collapsed || !isAtEdge(lineAt(region, caret), caret, forward ? "after" : "before")) return undefined;
  return () => edit(region, "deleteBreak", () => deleteAtEdge(region, caret, forward));
}

/** Types as the keyboard does. */
export function type(region: HTMLElement, text: string): void {
  const marks = pendingMarks(region);
  const needsSpace = isCrowded();
  const insert = (): void => {
    insertText(region, text, marks);
    const caret = needsSpace ? selectionIn(region) : undefined;
    if (caret?.startContainer instanceof Text) caret.startContainer.insertData(caret.startOffset, " ");
  };
  edit(region, "insertText", insert, text);
  afterTyping(region, text);
}

function insertText(region: HTMLElement, text: string, marks?: Map<Mark, boolean>): void {
  const selection = selectionIn(region);
  const range = selection && narrowed(selection);
  // Text that replaces a part of one text keeps that text's marks.
  const isReplaced =
    range && !range.collapsed && range.startContainer instanceof Text && range.startContainer === range.endContainer;
  if (isReplaced) range.deleteContents();
  let caret = isReplaced ? startOf(range) : makeRoom(region);
  if (!caret) return;
  const link = closestWithin(region, caret.node, "a");
  if (isReplaced) retypedLink = link;
  if (link && link !== retypedLink && !rangeBetween(caret, pointAfter(link)).toString()) caret = pointAfter(link);
  if (marks) caret = applyPendingMarks(region, caret, marks);
  const line = lineAt(region, caret);
  const lastBreak =
    isAtEdge(line, caret, "after") && partOf(line, caret, "after").querySelector("br") && lastBreakIn(line.nodes);
  const { node, offset } = textAt(caret);
  const typed = hasToken(region, "single-line") ? text.replace(/\s*\n\s*/g, " ") : text;
  node.insertData(offset, typed);
  if (lastBreak) lastBreak.remove();
  select({ node, offset: offset + typed.length });
}

/** The same place in a text node, which is made if there is none. */
function textAt({ node, offset }: Point): { node: Text; offset: number } {
  if (node instanceof Text) return { node, offset };
  const [before, after] = [node.childNodes[offset - 1], node.childNodes[offset]];
  if (before instanceof Text) return { node: before, offset: before.length };
  return { node: after instanceof Text ? after : node.insertBefore(new Text(), after ?? null), offset: 0 };
}

function newLine(region: HTMLElement, asParagraph: boolean): void {
  if (hasToken(region, "single-line")) return;
  const caret = clearSelection(region);
  if (!caret) return;
  const line = lineAt(region, caret);
  const { container } = line;
  const [item, cell] = [itemAt(region, caret), cellAtCaret(region)];
  const isEmpty = line.nodes.every(isBlank);
  const code = holdsParagraphs(region) ? blockAtCaret(region, "pre") : undefined;
  if (asParagraph && code && isAtEdge(line, caret, "after") && linesOf(code, true).endsWith("\n\n\n")) leaveCode(code);
  else if (asParagraph && cell === container) goDown(cell);
  else if (!asParagraph || !splitsAt(region, caret)) breakLine(region, caret);
  else if (item && isEmpty && (item === container || isBlank(item)))
    keepingSelection(rangeBetween(caret), () => lift(region, item));
  else if (isEmpty && container.parentElement !== region && container.matches("blockquote > p")) toggleQuote(region);
  // A list that is the region can't be left, and one empty item is enough.
  else if (!(isEmpty && container.matches("[editable] > li"))) splitParagraph(region, caret);
}

function breakLine(region: HTMLElement, caret: Point): void {
  const { container } = lineAt(region, caret);
  if (keepsSpaces(container) && container.textContent) {
    const { node, offset } = textAt(caret);
    node.insertData(offset, "\n");
    select({ node, offset: offset + 1 });
  } else {
    const lineBreak = element("br");
    rangeBetween(caret).insertNode(lineBreak);
    select(pointAfter(lineBreak));
  }
  mendLine(region);
}

/** The third Enter at the end of code leaves it, and takes the two empty lines back. */
function leaveCode(code: HTMLElement): void {
  const holder = code.querySelector(":scope > code:only-child") ?? code;
  for (let last = holder.lastChild; last && isBlank(last) && last.previousSibling; last = holder.lastChild)
    last.remove();
  const last = holder.lastChild;
  if (last instanceof Text) last.data = last.data.trimEnd();
  startLineBeside(code, "after");
}

/** Readies the selection for typed text: nothing selected, and a paragraph in an empty region. Gives the caret. */
function makeRoom(region: HTMLElement): Point | undefined {
  const caret = clearSelection(region);
  if (!caret) return undefined;
  const { container, nodes } = lineAt(region, caret);
  const isBare = container === region && !region.matches("li,dd") && nodes.every(isBlank) && splitsAt(region, caret);
  const place = isBare ? { node: paragraphAt(region, caret), offset: 0 } : caret;
  select(place);
  return place;
}
