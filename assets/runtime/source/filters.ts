/** Keeps in the file the rows that a filter, a search or another page of a list leaves out. */

import type { Changes } from "../changes";
import { linkAlike } from "./alike";
import type { Copy } from "./copy";
import type { ListChange } from "./list-change";
import { own, parentOf, remove } from "./nodes";
import { beyond, keyOf, rowsOf } from "./row-marks";
import { shownWords } from "./words";

export class Filters {
  readonly #copy: Copy;
  /** The rows that each list has stopped showing, though they were not deleted. */
  readonly #hidden = new Map<Node, Element[]>();
  /** The row of the file that was last deleted from each list, and where it stood. */
  readonly #deleted = new WeakMap<Node, { copied: Element; index: number }>();
  /** Lists that have been worked on with rows hidden, whose order the page has yet to show. */
  readonly #unsure = new WeakSet<Node>();

  constructor(private readonly page: Pick<Changes, "copy" | "rendering" | "recording">) {
    this.#copy = page.copy;
  }

  hiddenIn(list: Node): Element[] {
    return this.#hidden.get(list) ?? [];
  }

  isOn(list: Node): boolean {
    return this.hiddenIn(list).length > 0;
  }

  /** Those that hide rows. */
  get lists(): Node[] {
    return [...this.#hidden.keys()].filter((list) => this.isOn(list));
  }

  /** The file's row for each hidden one that it has. */
  hiddenCopies(list: Node): Map<Element, Element> {
    const unshown = this.isOn(list)
      ? rowsOf(this.#copy.twinOf(list) as Node).filter((copied) => !this.#copy.shown(copied))
      : [];
    const linked = new Set(this.hiddenIn(list).map((row) => this.#copy.twinOf(row)));
    const [all, byKey] = [
      new Set(unshown),
      Map.groupBy(
        unshown.filter((copied) => !linked.has(copied)),
        keyOf,
      ),
    ];
    return new Map(
      this.hiddenIn(list).flatMap((row): [Element, Element][] => {
        const twin = this.#copy.twinOf(row);
        const copied = twin && all.has(twin) ? twin : byKey.get(keyOf(row))?.shift();
        return copied ? [[row, copied]] : [];
      }),
    );
  }

  /** Whether a change that deletes nothing only picks other rows to show. */
  onlyPicks({ list, before, saved, gained, lost, isRedraw }: ListChange): boolean {
    if (gained.length + lost.length === 0 || !(isRedraw || before.length === 0)) return false;
    const others = beyond(gained, this.hiddenIn(list).map(keyOf));
    return beyond(others, lost.length > 0 ? beyond(saved, before.map(keyOf)).map(keyOf) : []).length === 0;
  }

  note({ list, gained }: ListChange, leftOut: Element[]): void {
    this.#hidden.set(list, [...beyond(this.hiddenIn(list), gained.map(keyOf)), ...leftOut]);
    // A script that holds them may change them while they are out.
    for (const row of leftOut) if (this.#copy.twinOf(row)) this.page.recording.watch(row);
  }

  forget(list: Node, rows: Element[]): void {
    const gone = new Set(rows);
    this.#hidden.set(
      list,
      this.hiddenIn(list).filter((row) => !gone.has(row)),
    );
  }

  /** Call before a change that is work is carried to the copy. */
  noteDeleted({ list, saved, lost }: ListChange): void {
    if (lost.length !== 1) return;
    const index = saved.findIndex((copied) =>
      this.#copy.twinOf(lost[0]) ? this.#copy.twinOf(lost[0]) === copied : keyOf(copied) === keyOf(lost[0]),
    );
    if (index >= 0) this.#deleted.set(list, { copied: saved[index], index });
  }

  /** For an Undo after which the filter hides the row that was deleted. Reports whether there was one. */
  bringBack(list: Node): boolean {
    const [{ copied, index = 0 } = {}, twin] = [this.#deleted.get(list), this.#copy.twinOf(list) as Element];
    if (!copied || rowsOf(twin).some((other) => keyOf(other) === keyOf(copied))) return false;
    this.#deleted.delete(list);
    insertAt(twin, copied, index);
    this.#hidden.set(list, [...this.hiddenIn(list), this.#copy.twinOf(copied) ?? copied]);
    this.#unsure.add(list);
    return true;
  }

  /** Call once the rows that a filter has picked are taken in. Reports whether that has changed the file. */
  takePicked(list: Node): boolean {
    const twin = this.#copy.twinOf(list) as Element;
    const hidden = new Set(this.hiddenCopies(list).values());
    const unshown = Map.groupBy(
      rowsOf(twin).filter((copied) => !this.#copy.shown(copied) && !hidden.has(copied)),
      keyOf,
    );
    for (const row of rowsOf(list)) {
      const linked = this.#copy.twinOf(row);
      if (linked && !this.page.rendering.gapped.has(row)) continue;
      const copied = linked ?? (keyOf(row) ? unshown.get(keyOf(row))?.shift() : undefined);
      if (copied?.nodeName === row.nodeName) linkAlike(this.page, row, copied);
    }
    if (this.isOn(list) || !this.#unsure.delete(list)) return false;
    const order = this.#shownOrder(list);
    const isShown = new Set(order);
    const places = rowsOf(twin).filter((copied) => isShown.has(copied));
    if (places.every((copied, i) => copied === order[i])) return false;
    const marks = places.map((copied) => own(twin).insertBefore(new Comment(), copied));
    for (const [i, mark] of marks.entries()) mark.replaceWith(order[i]);
    return true;
  }

  /** Call once a change has been carried to the copy, which has then taken the list as the page shows it. */
  restore({ list, saved, gained }: ListChange): void {
    const hidden = this.hiddenIn(list);
    const twin = this.#copy.twinOf(list) as Element;
    const shown = Map.groupBy(
      rowsOf(twin).filter((copied) => this.#copy.shown(copied)),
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
      const isShown = this.#copy.shown(copied) !== undefined;
      if (!isShown && wanted.get(keyAmongHidden(copied))?.pop()) {
        if (previous) own(previous).after(copied);
        else if (!parentOf(copied)) own(twin).prepend(copied);
      } else if (!isShown && like) {
        remove(copied);
      }
      previous = parentOf(copied) === twin ? copied : (like?.shift() ?? previous);
    }
    if (hidden.length === 0) return;
    this.#unsure.add(list);
    if (gained.length === 1) this.#place(list, gained[0]);
  }

  /** Among hidden rows, one that comes back goes where it was, and a new first or last row goes first or last. */
  #place(list: Node, row: Element): void {
    const [twin, copied, deleted] = [
      this.#copy.twinOf(list) as Element,
      this.#copy.twinOf(row),
      this.#deleted.get(list),
    ];
    if (!copied || parentOf(copied) !== twin) return;
    const [order, others] = [this.#shownOrder(list), rowsOf(twin).filter((other) => other !== copied)];
    const at = order.indexOf(copied);
    const first = at > 0 ? others.indexOf(order[at - 1]) + 1 : 0;
    const last = at < order.length - 1 ? others.indexOf(order[at + 1]) : others.length;
    const isBack = deleted && keyOf(deleted.copied) === keyOf(copied);
    const index = isBack ? deleted.index : at === order.length - 1 ? last : first;
    insertAt(twin, copied, Math.max(first, Math.min(last, index)));
  }

  #shownOrder(list: Node): Element[] {
    const twin = this.#copy.twinOf(list);
    return rowsOf(list)
      .flatMap((row) => this.#copy.twinOf(row) ?? [])
      .filter((copied) => parentOf(copied) === twin);
  }
}

/** Makes a row the one with this index. */
function insertAt(list: Element, row: Element, index: number): void {
  const others = rowsOf(list).filter((other) => other !== row);
  if (rowsOf(list)[Math.min(index, others.length)] === row) return;
  if (others[index]) own(others[index]).before(row);
  else if (others.length > 0) own(others[others.length - 1]).after(row);
  else own(list).prepend(row);
}
