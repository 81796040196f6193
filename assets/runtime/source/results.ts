/** A chart of a table's rows, or the years of a loan, is worked out from the rest of the page. Its rows are not the person's. */

import type { Entered } from "./entered";
import type { ListChange } from "./list-change";
import { own } from "./nodes";
import { isItem, rowsOf } from "./row-marks";
import { hasLetters, shownWords, wordsIn } from "./words";

export class Results {
  /** The fields of figures that the person has changed, less those that start empty, and how many each list has followed. */
  readonly #figures: HTMLInputElement[] = [];
  readonly #seen = new WeakMap<Node, number>();

  constructor(private readonly entered: Entered) {
    const note = ({ target }: Event): void => {
      if (target instanceof HTMLInputElement && target.type === "number" && target.defaultValue !== "")
        this.#figures.push(target);
    };
    addEventListener("input", note, true);
  }

  /** `records` are all that the action has changed. */
  has({ list, before, gained, lost }: ListChange, records: MutationRecord[]): boolean {
    const figures = this.#figures.slice(this.#seen.get(list) ?? 0);
    this.#seen.set(list, this.#figures.length);
    if ([...before, ...gained].some(isItem)) return false;
    const entered = gained.filter((row) => namesIn(row).some((word) => this.entered.has(word)));
    if (entered.length === 0 && figures.some((field) => this.entered.isStillIn(field))) return true;
    if (entered.some((row) => shownWords(row).every(hasLetters))) return false;
    const names = new Set(itemsBeside(list, records).flatMap(namesIn));
    return names.size > 0 && [...gained, ...lost].flatMap(namesIn).every((word) => names.has(word));
  }
}

/** The rows of other lists in which the action has added, moved or removed an item. */
function itemsBeside(list: Node, records: MutationRecord[]): Node[] {
  const elsewhere = records.filter(({ target }) => !own(list).contains(target));
  const items = elsewhere.flatMap(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes]).filter(isItem);
  const lists = new Set(elsewhere.map(({ target }) => target));
  return items.length > 0 ? [...items, ...[...lists].flatMap(rowsOf).filter(isItem)] : [];
}

function namesIn(row: Node): string[] {
  const fields = row instanceof Element ? [...own(row).querySelectorAll("input")] : [];
  return [...shownWords(row), ...fields.flatMap(({ value }) => wordsIn(value))].filter(hasLetters);
}
