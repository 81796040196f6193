/** Where the toolbar's panel stands in the window. */
import { elementAt } from "../source/nodes";

const GAP = 10;

/** Below the caret or the button, or above it where there is no room. */
export function placeMenu(panel: HTMLElement, caret: DOMRect): void {
  const height = panel.offsetHeight;
  const top = caret.bottom + height + GAP < innerHeight ? caret.bottom + GAP / 2 : caret.top - height - GAP / 2;
  moveTo(panel, caret.left, Math.max(GAP, Math.min(top, innerHeight - height - GAP)));
}

/** Above a selection, or at the top right of a region, where it stays while the region scrolls by. */
export function placeBar(panel: HTMLElement, box: DOMRect, isSelection: boolean): void {
  const { offsetWidth: width, offsetHeight: height } = panel;
  const left = isSelection ? box.left + (box.width - width) / 2 : box.right - width;
  const above = box.top - height - GAP;
  const fitsBelow = box.top >= 0 && box.height < 3 * height;
  moveTo(panel, left, above >= 0 ? above : fitsBelow ? box.bottom + GAP : Math.min(GAP, box.bottom - height));
}

function moveTo({ offsetWidth, style }: HTMLElement, left: number, top: number): void {
  style.left = `${Math.max(GAP, Math.min(left, document.documentElement.clientWidth - offsetWidth - GAP))}px`;
  style.top = `${top}px`;
}

/** A caret in an empty line has no box of its own. */
export function rectOf(range: Range): DOMRect {
  return range.getClientRects()[0] ?? (elementAt(range.startContainer) as Element).getBoundingClientRect();
}
