/** Decides, for each edit that the browser announces, whether it may make it or we do. */
import { intoContent, isBlank, lineAt, paragraphAt, removeBlock } from "./blocks";
import { endOf, rangeBetween, select, selectionIn, startOf } from "./caret";
import { begin, edit, finish, travel } from "./journal";
import { itemAt, leaveList } from "./lists";
import { clearSelection, contentBefore, deleteAcross, reachOf, splitParagraph, splitsAt } from "./paragraphs";
import { hasToken, regionOf } from "./region";
import { noteSpacing, restoreSpacing } from "./spacing";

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
    makeRoom(region);
    noteSpacing(selectionIn(region), false);
    finish(region, "insertCompositionText", true);
  });
  addEventListener("compositionend", ({ target, data }) => {
    const region = regionOf(target);
    if (!region) return;
    begin(region);
    restoreSpacing(region, data);
    finish(region, "insertCompositionText");
  });
}

function beforeInput(region: HTMLElement, event: InputEvent): void {
  const { inputType } = event;
  const ours = event.cancelable ? ourEdit(region, event) : undefined;
  if (ours) {
    event.preventDefault();
    edit(region, inputType, ours);
    return;
  }
  begin(region);
  if (inputType === "insertText") {
    makeRoom(region);
    noteSpacing(selectionIn(region), false);
  } else if (inputType.startsWith("delete") && !event.isComposing) {
    noteSpacing(event.getTargetRanges()[0], true);
  }
}

function afterInput(event: Event): void {
  const region = regionOf(event.target);
  if (!region || !event.isTrusted || !(event instanceof InputEvent)) return;
  const { inputType, isComposing, data } = event;
  if (inputType.startsWith("history")) {
    travel(inputType);
    return;
  }
  if (!isComposing) restoreSpacing(region, inputType === "insertText" ? (data ?? "") : "");
  finish(region, inputType, isComposing);
}

/** The edit to make in place of the browser's, if any. */
function ourEdit(region: HTMLElement, event: InputEvent): (() => void) | undefined {
  const { inputType } = event;
  const selection = selectionIn(region);
  if (!selection) return undefined;
  if (inputType === "insertParagraph" || inputType === "insertLineBreak") {
    return () => newLine(region, inputType === "insertParagraph");
  }
  if (!inputType.startsWith("delete")) return undefined;

  const caret = startOf(selection);
  const item = selection.collapsed && inputType.endsWith("Backward") ? itemAt(region, caret) : undefined;
  if (item && isAtStart(item, selection)) return () => leaveList(region, item);
  const [target = selection] = selection.collapsed ? event.getTargetRanges() : [];
  const range = rangeBetween(startOf(target), endOf(target));
  // Beside a rule, the browser names only the space up to it.
  const rule = [
    range.startContainer.childNodes[range.startOffset - 1],
    range.endContainer.childNodes[range.endOffset],
  ].find((node) => node instanceof HTMLHRElement);
  if (rule && selection.collapsed) return () => removeBlock(region, rule);
  const reach = reachOf(region, range);
  if (reach === "blocks") return () => deleteAcross(region, range);
  // The browser would unwrap the paragraph after a table, and remove a region's last paragraph.
  const nothingToDelete =
    selection.collapsed && (reach === "cells" || (isBlank(region) && region.querySelectorAll("br").length < 2));
  return nothingToDelete ? () => {} : undefined;
}

function isAtStart(item: HTMLElement, caret: Range): boolean {
  const before = contentBefore(item, startOf(caret));
  return isBlank(before) && !before.querySelector("br");
}

function newLine(region: HTMLElement, asParagraph: boolean): void {
  if (hasToken(region, "single-line")) return;
  const caret = clearSelection(region);
  if (!caret) return;
  const item = itemAt(region, caret);
  if (!asParagraph || !splitsAt(region, caret)) document.execCommand("insertLineBreak");
  else if (item && isBlank(item)) leaveList(region, item);
  else splitParagraph(region, caret);
}

/** Readies the selection for typed text: no blocks to join, and a paragraph in an empty region. */
function makeRoom(region: HTMLElement): void {
  const range = selectionIn(region);
  if (range && !range.collapsed && reachOf(region, range) === "blocks") deleteAcross(region, range);
  const left = selectionIn(region);
  if (!left?.collapsed) return;
  const caret = intoContent(startOf(left));
  const { container, nodes } = lineAt(region, caret);
  if (container === region && !region.matches("li,dd") && nodes.every(isBlank) && splitsAt(region, caret)) {
    select({ node: paragraphAt(region, caret), offset: 0 });
  }
}
