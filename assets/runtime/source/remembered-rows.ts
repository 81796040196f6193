/**
 * A script can only bring back rows of the file that it has remembered. So only then may it be filtering when it takes some out.
 * One that reads the rows anew and writes back fewer has the page for its data, and has deleted the others.
 */

import { MARKUP, type Reads } from "../early/reads";
import { watch } from "../early/wrap";
import type { Copy } from "./copy";
import type { ListChange } from "./list-change";
import { EVERYTHING } from "./next-load";
import { own } from "./nodes";
import { kindOf } from "./rendering";
import { keyOf, rowsOf } from "./row-marks";

export class RememberedRows {
  /** The elements that the running action has looked up. */
  #asked = new WeakSet<Node>();
  readonly #lists = new WeakSet<Node>();

  constructor(
    private readonly copy: Copy,
    private readonly reads: Reads,
  ) {
    const note = (_: Node, found: ArrayLike<Node>, selector?: string): void => {
      // Our own searches go by attributes.
      if (window.event && !`${selector}`.match(/\[(editable|persist|html|clay)/))
        for (const node of Array.from(found)) this.#asked.add(node);
    };
    const kinds = [Document, Element, HTMLTableSectionElement] as { prototype: Node }[];
    watch(kinds, "children rows querySelectorAll", note);
    const begin = (): void => {
      this.#asked = new WeakSet();
    };
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, begin, true);
  }

  /** Call before changes are taken in, since a row that is drawn anew leaves its twin to the new one. */
  note(records: MutationRecord[]): void {
    const lists = new Set(
      records.flatMap(({ target, removedNodes }) =>
        [...removedNodes].some((node) => node instanceof Element) ? target : [],
      ),
    );
    for (const list of lists) if (this.copy.twinOf(list) && this.has(list)) this.#lists.add(list);
  }

  /** Whether the load has gone through a list's rows. */
  has(list: Node): boolean {
    if (this.#lists.has(list)) return true;
    const isRow = (node: Node): boolean => own(this.copy.twinOf(node) ?? node).parentNode === this.copy.twinOf(list);
    const searches = [...(this.reads.of.get(list) ?? [])].filter(([what]) => what !== MARKUP && what !== EVERYTHING);
    const rows = rowsOf(this.copy.twinOf(list) as Node).flatMap((copied) => this.copy.twinOf(copied) ?? []);
    const enough = rows.length === 1 ? 1 : 2;
    if (searches.some(([, found]) => found.filter(isRow).length >= enough)) return true;
    return rows.filter((row) => this.reads.of.has(row)).length >= enough;
  }

  /** Whether the script is seen to hold rows: it shows fewer than the file has, or puts back some that it has not looked up. */
  holdsRows({ list, before, saved, isRedraw }: ListChange): boolean {
    const shown = new Set(before);
    const isHeld = (row: Element): boolean => shown.has(row) && !this.#asked.has(row);
    return saved.length > before.length || (isRedraw && rowsOf(list).some(isHeld));
  }

  /** Whether an action that takes rows out has done so for good, though no button says so. */
  showsDeletion({ list, lost }: ListChange, records: MutationRecord[], countsLookUps = true): boolean {
    if (lost.length === 0) return false;
    if (window.event instanceof KeyboardEvent && window.event.key === "Delete") return true;
    // A script that only empties the list takes its rows out one by one.
    const isSetAnew = records.some(
      ({ target, addedNodes, removedNodes }) =>
        target === list && removedNodes.length > 0 && removedNodes.length + addedNodes.length > 1,
    );
    if (countsLookUps && isSetAnew && lost.every((row) => this.#asked.has(row))) return true;
    const others = records.filter(({ target }) => !own(list).contains(target));
    const namesIn = (side: "addedNodes" | "removedNodes"): Set<string> =>
      new Set(
        others.flatMap((record) =>
          [...record[side]]
            .filter(
              (node) => node instanceof Element && (own(node).matches("li, tr") || kindOf(node) === kindOf(lost[0])),
            )
            .map(keyOf),
        ),
      );
    const [came, went] = [namesIn("addedNodes"), namesIn("removedNodes")];
    return lost.every((row) => came.has(keyOf(row)) && !went.has(keyOf(row)));
  }
}
