/** A list with pages never shows the whole order that a sort has given it. The rows that show tell what it went by. */

import { textsIn } from "./marked-up";
import { own, textOf } from "./nodes";
import { controlIn } from "./row-marks";
import { namesOf } from "./search-field";

export function saysItSorts(path: EventTarget[]): boolean {
  const [target] = path;
  const label = target instanceof HTMLSelectElement ? namesOf(target) : controlIn(path);
  return (
    /sort|\border\b/i.test(label) ||
    path.some((node) => node instanceof HTMLTableCellElement && node.localName === "th")
  );
}

function cellsOf(row: Element): string[] {
  const cellText = (cell: Element): string =>
    cell.querySelector<HTMLInputElement>("input:not([type=checkbox]), select")?.value ?? textOf(cell);
  const texts = own(row).matches("tr")
    ? [...own(row).children].map(cellText)
    : textsIn(row)
        .map(textOf)
        .filter((text) => text.trim());
  return texts.map((text) => text.trim());
}

const FIGURE = /^\D{0,3}-?\d[\d,]*(\.\d+)?\D{0,4}$/;
const figureIn = (text: string): number => Number(text.replace(/[^\d.-]/g, ""));
const compare = (a = "", b = ""): number =>
  FIGURE.test(a) && FIGURE.test(b) ? figureIn(a) - figureIn(b) : a.localeCompare(b);

/** All rows in the one order by a cell that has the shown ones as they are, and side by side if the list `isPaged`. */
export function sortedLike(
  shown: Element[],
  all: Element[],
  isPaged: boolean,
  path: EventTarget[],
): Element[] | undefined {
  const cells = new Map(all.map((row) => [row, cellsOf(row)]));
  const heading = path.find((node) => node instanceof HTMLTableCellElement);
  const columns = heading ? [heading.cellIndex] : [...(cells.get(shown[0]) ?? []).keys()];
  const isShown = new Set(shown);
  const orders = columns
    .flatMap((column) =>
      [1, -1].map((way) => all.toSorted((a, b) => way * compare(cells.get(a)?.[column], cells.get(b)?.[column]))),
    )
    .filter((order) => {
      const from = order.indexOf(shown[0]);
      const some = isPaged ? order.slice(from, from + shown.length) : order.filter((row) => isShown.has(row));
      return shown.length > 1 && shown.every((row, i) => row === some[i]) && order.some((row, i) => row !== all[i]);
    });
  return orders.every((order) => order.every((row, i) => row === orders[0][i])) ? orders[0] : undefined;
}
