/** Tab and Shift+Tab indent list items and move between cells. Anywhere else they leave the region, as usual. */
import { intoContent } from "./blocks";
import { selectionIn, startOf } from "./caret";
import { edit } from "./journal";
import { canShift, itemAt, shift } from "./lists";
import { closestWithin, regionOf } from "./region";

export function handleTab(event: KeyboardEvent): void {
  if (event.key !== "Tab" || event.ctrlKey || event.altKey || event.metaKey || event.defaultPrevented) return;
  const region = regionOf(event.target);
  const range = region && selectionIn(region);
  if (!region || !range) return;
  const caret = intoContent(startOf(range));
  const item = itemAt(region, caret);
  if (item && canShift(region, item, event.shiftKey)) {
    event.preventDefault();
    edit(region, event.shiftKey ? "formatOutdent" : "formatIndent", () => shift(region, item, range, event.shiftKey));
    return;
  }
  const cell = closestWithin(region, caret.node, "td,th");
  const next = cell && cellBeside(cell, event.shiftKey ? "previousElementSibling" : "nextElementSibling");
  if (next && region.contains(next)) {
    event.preventDefault();
    getSelection()?.selectAllChildren(next);
    next.scrollIntoView({ block: "nearest" });
  }
}

function cellBeside(
  cell: HTMLElement,
  side: "previousElementSibling" | "nextElementSibling",
): Element | null | undefined {
  const row = cell.parentElement as HTMLTableRowElement;
  const forward = side === "nextElementSibling";
  const nextRow = cell.closest("table")?.rows[row.rowIndex + (forward ? 1 : -1)];
  return cell[side] ?? (forward ? nextRow?.firstElementChild : nextRow?.lastElementChild);
}
