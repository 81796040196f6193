/** The keys that the browser doesn't turn into an edit by itself. */

import { matchesKey } from "../key-names";
import { lostLineAtCaret } from "../saving";
import { boxOf, contentEnd, contentStart, intoContent, isAtEdge, lineAt } from "./blocks";
import { rangeBetween, select, selectionIn, startOf } from "./caret";
import { shiftCode } from "./code";
import type { Command } from "./commands";
import { edit } from "./edit";
import { blockAtCaret, changeLines, startLineBeside } from "./formats";
import { canShift, itemAt, shift } from "./lists";
import { hasMark, markNextLetters, pendingMarks } from "./marks";
import { holdsParagraphs, regionOf } from "./region";
import { addRow, cellAtCaret, cellBelow, cellBeside, enterCell, selectCell } from "./tables";
import { edgeDeletion, type } from "./typing";

/** The region that has been edited since it got the focus, and since Escape. */
let writtenIn: HTMLElement | undefined;

export function handleKeys(commands: Command[]): void {
  addEventListener("input", ({ target }) => {
    writtenIn = regionOf(target);
  });
  addEventListener("focusin", () => {
    writtenIn = undefined;
  });
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing) return;
    if (event.key === "Escape") writtenIn = undefined;
    const region = regionOf(event.target);
    const answer = region && (commandKey(event, region, commands) ?? movingKey(event, region));
    if (!answer) return;
    event.preventDefault();
    // With its line gone, the caret has nothing for a command to act on.
    if (!lostLineAtCaret() || event.key.startsWith("Arrow")) answer();
  });
  document.addEventListener("selectionchange", keepCaretAfterBox);
}

type Answer = (() => void) | undefined;

function commandKey(event: KeyboardEvent, region: HTMLElement, commands: Command[]): Answer {
  const named = commands.filter(({ key }) => matchesKey(key, event));
  const command = named.find((each) => each.appliesTo(region));
  // Where bold doesn't apply, the browser must not make its own.
  return command || named[0]?.group === "text" ? () => command?.run(region) : undefined;
}

function movingKey(event: KeyboardEvent, region: HTMLElement): Answer {
  // WebKit on Linux has no name for Shift+Tab.
  const isTab = event.key === "Tab" || event.code === "Tab";
  const range = (isTab || /^(Backspace|Arrow)/.test(event.key)) && selectionIn(region);
  if (!range || event.ctrlKey || event.altKey || event.metaKey) return undefined;
  if (isTab) return tabKey(region, range, event.shiftKey);
  if (event.shiftKey || !range.collapsed) return undefined;
  // At the very start of a region, WebKit announces no edit.
  if (event.key === "Backspace") return edgeDeletion(region, range, false);
  if (event.key === "ArrowUp" || event.key === "ArrowDown")
    return verticalKey(region, range, event.key === "ArrowDown");
  const [caret, item] = [startOf(range), blockAtCaret(region)];
  // Code that ends a line has no place after it for the caret.
  const endsCode = event.key === "ArrowRight" && !pendingMarks(region) && !blockAtCaret(region, "pre");
  if (endsCode && hasMark(region, "code") && isAtEdge(lineAt(region, caret), caret, "after"))
    return () => markNextLetters(region, "code", false);
  // From before the box, the browser goes on to the line above.
  if (event.key === "ArrowLeft" && item && boxOf(item) && isAtEdge(lineAt(region, caret), caret, "before"))
    select({ node: item, offset: 0 });
  return undefined;
}

/**
 * Tab indents items and code, and moves between cells. Anywhere else it leaves the region, as usual.
 * One Tab too many must not take a writer out of a list or code, so there it leaves only after Escape.
 */
function tabKey(region: HTMLElement, range: Range, back: boolean): Answer {
  const item = itemAt(region, intoContent(startOf(range))) ?? blockAtCaret(region, "li");
  if (item && canShift(region, item, back)) {
    const change = (): void =>
      changeLines(region, (lines) =>
        shift(
          region,
          lines.filter((line) => line.matches("li")),
          back,
        ),
      );
    return () => edit(region, back ? "formatOutdent" : "formatIndent", change);
  }
  const code = blockAtCaret(region, "pre");
  if (code && !back && range.collapsed) return () => type(region, "  ");
  if (code && (!range.collapsed || writtenIn === region))
    return () => edit(region, back ? "formatOutdent" : "formatIndent", () => shiftCode(code, range, back));
  const cell = cellAtCaret(region);
  const next = cell && cellBeside(cell, !back);
  if (next) return () => selectCell(next);
  if (item && !cell && writtenIn === region) return () => {};
  if (back) return undefined;
  if (cell && !cell.closest("tfoot")) {
    return () => edit(region, "formatBlock", () => enterCell(addRow(cell, true).cells[0] ?? cell));
  }
  // The browser goes on from the last box. Else it would stop at the first, where the next space would tick it.
  [...region.querySelectorAll("li")]
    .flatMap((each) => boxOf(each) ?? [])
    .at(-1)
    ?.focus({ preventScroll: true });
  return undefined;
}

/** Up and Down keep to a table's column, and pass a rule. Past a table, code or a rule at the region's edge, they make a line to type in. */
function verticalKey(region: HTMLElement, range: Range, down: boolean): Answer {
  const [cell, block] = [cellAtCaret(region), blockAtCaret(region)];
  const holder = cell ?? block;
  if (!holder || !isInOuterRow(holder, range, down)) return undefined;
  const next = cell && cellBelow(cell, down);
  if (next) return () => enterCell(next);
  const side = down ? "nextElementSibling" : "previousElementSibling";
  const closed = holder[side]?.matches("hr") ? holder[side] : (cell?.closest("table") ?? holder.closest("pre"));
  if (!closed || closed === region || !holdsParagraphs(region)) return undefined;
  const beyond = closed[side];
  if (beyond && !beyond.matches("table,pre,hr")) {
    const place = intoContent(down ? contentStart(beyond) : contentEnd(beyond));
    return closed.matches("pre") ? undefined : () => select(place);
  }
  return () => edit(region, "insertParagraph", () => startLineBeside(closed, down ? "after" : "before"));
}

/** Whether the caret is in the first or the last row of a block's text, as it wraps on the screen. */
function isInOuterRow(block: Element, caret: Range, down: boolean): boolean {
  const rest = down
    ? rangeBetween(startOf(caret), { node: block, offset: block.childNodes.length })
    : rangeBetween({ node: block, offset: 0 }, startOf(caret));
  if (block.matches("pre")) return !(down ? /\n./s : /\n/).test(rest.toString());
  const rows = [...rest.getClientRects()];
  return rows.every((row) => row.top < rows[0].bottom - 1);
}

function keepCaretAfterBox(): void {
  const selection = getSelection();
  const node = selection?.isCollapsed ? selection.focusNode : null;
  const item = node instanceof Element ? node : node?.parentElement;
  if (!node || !item || !boxOf(item) || !regionOf(item)) return;
  const start = contentStart(item);
  if (rangeBetween(start).comparePoint(node, selection?.focusOffset ?? 0) < 0) select(start);
}
