/** A script knows nothing of a row that we have brought back, so the row's own button and box would do nothing. */

import { storageKey } from "../address";
import { showNotice } from "../ui/notice";
import { holds, remove } from "./nodes";
import { AFTER, keyOf, saysItDeletes } from "./row-marks";

/** A script gets this long to draw the rows after all. */
const DRAWING_MS = 1000;

/** Whether this tab has yet to say a thing. */
export function isFirstInTab(name: string, said: string): boolean {
  try {
    if (sessionStorage[storageKey(name)] === said) return false;
    sessionStorage[storageKey(name)] = said;
  } catch {
    // Storage is forbidden, so each load says it.
  }
  return true;
}

/** Says once in a tab why a filter may not apply to a row. */
export function explainReturnedRows(isReturned: (node: Node) => boolean): void {
  setTimeout(() => {
    if (![...document.querySelectorAll(`[${AFTER}]`)].some(isReturned) || !isFirstInTab("returned", "told")) return;
    const text =
      "The rows that you added are back, but the page's script keeps its list in memory, so it can't edit or filter them. Ask for the data to be kept in the file.";
    showNotice("returned", { text, tone: "info" });
  }, DRAWING_MS);
}

/** The page's own data decides about a row, also against a deletion that the script has never heard of. */
export function tellOfRestoredRows(names: string[]): void {
  if (names.length === 0 || !isFirstInTab("restored", names.join())) return;
  const text = `You had deleted these rows, but the page's own data has them, so they show again: ${names.join("; ")}.`;
  showNotice("restored", { text, tone: "warning", sticky: true });
}

/** Has the button that deletes such a row delete it, and a tick in it saved. */
export function serveReturnedRows(isReturned: (node: Node) => boolean): void {
  const rowIn = (path: EventTarget[]): number => path.findIndex((node) => node instanceof Element && isReturned(node));
  const click = (event: Event): void => {
    const path = event.composedPath();
    const index = rowIn(path);
    if (index <= 0 || !saysItDeletes(path.slice(0, index)) || (path[0] as HTMLElement).isContentEditable) return;
    // A part of the row with words of its own, such as a card in a column, has its own button.
    const [row, ...parts] = path.slice(0, index + 1).reverse() as Node[];
    if (parts.some((part) => holds(part, ":has(button, a)") && keyOf(part) && keyOf(part) !== keyOf(row))) return;
    // The button may have the number of another row, which the script would drop.
    event.stopPropagation();
    event.preventDefault();
    remove(row);
  };
  addEventListener("click", click, true);
  const change = (event: Event): void => {
    const box = event.target;
    if (box instanceof HTMLInputElement && box.type === "checkbox" && rowIn(event.composedPath()) >= 0)
      box.defaultChecked = box.checked;
  };
  addEventListener("change", change, true);
}
