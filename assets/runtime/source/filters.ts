/** Keeps in the file the rows that a filter, a search or another page of a list leaves out. */

import type { Copy } from "./copy";
import type { ListChange } from "./list-change";
import { own, parentOf, remove } from "./nodes";
import { beyond, keyOf, rowsOf } from "./row-marks";
import { shownWords } from "./words";

export class Filters {
  /** The rows that each list has stopped showing, though they were not deleted. */
  readonly #hidden = new Map<Node, Element[]>();

  constructor(private readonly copy: Copy) {}

  isOn(list: Node): boolean {
    return (this.#hidden.get(list)?.length ?? 0) > 0;
  }

  /** Those that hide rows. */
  get lists(): Element[] {
    return [...this.#hidden.keys()].filter((list) => this.isOn(list)) as Element[];
  }

  /** The hidden rows of a list, each with the file's row if it has one. */
  hiddenIn(list: Node): Map<Element, Element[]> {
    const rows = this.#hidden.get(list) ?? [];
    const unshown =
      rows.length > 0 ? rowsOf(this.copy.twinOf(list) as Node).filter((copied) => !this.copy.shown(copied)) : [];
    const byKey = Map.groupBy(unshown, keyOf);
    return new Map(rows.map((row) => [row, byKey.get(keyOf(row))?.splice(0, 1) ?? []]));
  }

  /** Whether a change that deletes nothing only picks other rows to show. */
  onlyPicks({ list, before, saved, gained, lost, isRedraw }: ListChange): boolean {
    if (gained.length + lost.length === 0 || !(isRedraw || before.length === 0)) return false;
    const hidden = (this.#hidden.get(list) ?? []).map(keyOf);
    const others = beyond(gained, hidden);
    return beyond(others, lost.length > 0 ? beyond(saved, before.map(keyOf)).map(keyOf) : []).length === 0;
  }

  note({ list, gained }: ListChange, leftOut: Element[]): void {
    this.#hidden.set(list, [...beyond(this.#hidden.get(list) ?? [], gained.map(keyOf)), ...leftOut]);
  }

  set(list: Node, hidden: Element[]): void {
    this.#hidden.set(list, hidden);
  }

  /** Takes hidden rows out of the file. Gives them with the file's rows. */
  drop(list: Node, rows: Element[]): [Element, Element[]][] {
    const { gone = [], kept = [] } = Object.groupBy(this.hiddenIn(list), ([row]) =>
      rows.includes(row) ? "gone" : "kept",
    );
    for (const [, copies] of gone) copies.forEach(remove);
    this.#hidden.set(
      list,
      kept.map(([row]) => row),
    );
    return gone;
  }

  /** Call once a change has been carried to the copy, which has then taken the list as the page shows it. */
  restore({ list, saved }: ListChange): void {
    const hidden = this.#hidden.get(list) ?? [];
    const twin = this.copy.twinOf(list) as Element;
    const shown = Map.groupBy(
      rowsOf(twin).filter((copied) => this.copy.shown(copied)),
      keyOf,
    );
    const wanted = Map.groupBy(hidden, keyOf);
    // A script may draw a row with more words than the file has.
    const keyAmongHidden = (copied: Element): string => {
      const words = shownWords(copied);
      if (wanted.has(keyOf(copied)) || shown.has(keyOf(copied)) || words.length === 0) return keyOf(copied);
      return keyOf(hidden.find((row) => words.every((word) => shownWords(row).includes(word))) ?? copied);
    };
    let previous: Element | undefined;
    for (const copied of saved) {
      const like = shown.get(keyOf(copied));
      const isShown = this.copy.shown(copied) !== undefined;
      if (!isShown && wanted.get(keyAmongHidden(copied))?.pop()) {
        if (previous) own(previous).after(copied);
        else if (!parentOf(copied)) own(twin).prepend(copied);
      } else if (!isShown && like) {
        remove(copied);
      }
      previous = parentOf(copied) === twin ? copied : (like?.shift() ?? previous);
    }
  }
}
