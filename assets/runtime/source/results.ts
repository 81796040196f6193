/** A chart of a table's rows, or the years of a loan, is worked out from the rest of the page. Its rows are not the person's. */

import type { Entered } from "./entered";
import type { ListChange } from "./list-change";
import { isAttached, own, textOf } from "./nodes";
import { isItem, rowsOf } from "./row-marks";
import { hasLetters, newWords, shownWords, wordsIn } from "./words";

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
  has(change: ListChange, records: MutationRecord[]): boolean {
    const { list, before, gained, lost, isRedraw } = change;
    const figures = this.#figures.slice(this.#seen.get(list) ?? 0);
    this.#seen.set(list, this.#figures.length);
    const isDrawnAnew = isRedraw || (before.length === 0 && gained.length > 1);
    if (!isDrawnAnew || [...before, ...gained].some(isItem)) return false;
    const entered = gained.filter((row) => namesIn(row).some((word) => this.entered.has(word)));
    if (entered.length === 0 && figures.some((field) => this.entered.isStillIn(field) && !isLogged(field, change)))
      return true;
    if (entered.some((row) => shownWords(row).every(hasLetters))) return false;
    const items = itemsBeside(list, records);
    // A row for an item that is gone, as in a list of what is done, has the only copy of its words.
    return items.length > 0 && areNamed(gained, items.filter(isAttached)) && areNamed(lost, items);
  }
}

/** Whether all that has changed is one more row with an unsaved field's figure, as in a log of weights. */
function isLogged(field: HTMLInputElement, { list, before, gained, lost }: ListChange): boolean {
  if (field.hasAttribute("persist") || gained.length !== 1 || lost.length > 0) return false;
  return textOf(gained[0]).includes(field.value) && newWords(before, rowsOf(list)).length === 0;
}

/** The rows of other lists in which the action has added, moved or removed an item. */
function itemsBeside(list: Node, records: MutationRecord[]): Node[] {
  const elsewhere = records.filter(({ target }) => !own(list).contains(target));
  const items = elsewhere.flatMap(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes]).filter(isItem);
  const lists = new Set(elsewhere.map(({ target }) => target));
  return items.length > 0 ? [...items, ...[...lists].flatMap(rowsOf).filter(isItem)] : [];
}

function areNamed(rows: Node[], items: Node[]): boolean {
  const names = new Set(items.flatMap(namesIn));
  return rows.flatMap(namesIn).every((word) => names.has(word));
}

function namesIn(row: Node): string[] {
  const fields = row instanceof Element ? [...own(row).querySelectorAll("input")] : [];
  return [...shownWords(row), ...fields.flatMap(({ value }) => wordsIn(value))].filter(hasLetters);
}
