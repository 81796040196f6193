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
import { keyOf, rowsOf } from "./row-marks";

const ROWS = /^(:scope\s*>\s*)?(li|tr|\.[\w-]+)$/;

export class RememberedRows {
  /** How many rows each list had when the running action first asked for them. */
  #asked = new WeakMap<Node, number>();

  constructor(
    private readonly copy: Copy,
    private readonly reads: Reads,
  ) {
    const note = (list: Node, rows: ArrayLike<Node>): void => {
      if (window.event && !this.#asked.has(list)) this.#asked.set(list, rows.length);
    };
    watch([Element, HTMLTableSectionElement] as { prototype: Node }[], "children rows", note);
    watch([Element], "querySelectorAll", (list, rows: NodeList, selector) => ROWS.test(selector) && note(list, rows));
    const begin = (): void => {
      this.#asked = new WeakMap();
    };
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, begin, true);
  }

  /** Whether the load has gone through a list's rows. */
  has(list: Node): boolean {
    const isRow = (node: Node): boolean => own(this.copy.twinOf(node) ?? node).parentNode === this.copy.twinOf(list);
    const searches = [...(this.reads.of.get(list) ?? [])].filter(([what]) => what !== MARKUP && what !== EVERYTHING);
    if (searches.some(([, found]) => found.filter(isRow).length > 1)) return true;
    const rows = rowsOf(this.copy.twinOf(list) as Node).flatMap((copied) => this.copy.twinOf(copied) ?? []);
    return rows.filter((row) => this.reads.of.has(row)).length > 1;
  }

  /** Whether an action that takes rows out has done so for good, though no button says so. */
  showsDeletion({ list, before, lost }: ListChange, records: MutationRecord[]): boolean {
    if (lost.length === 0) return false;
    if (window.event instanceof KeyboardEvent && window.event.key === "Delete") return true;
    // A script that only empties the list takes its rows out one by one.
    const isSetAnew = records.some(
      ({ target, addedNodes, removedNodes }) =>
        target === list && removedNodes.length > 0 && removedNodes.length + addedNodes.length > 1,
    );
    if (isSetAnew && this.#asked.get(list) === before.length) return true;
    const others = records.filter(({ target }) => !own(list).contains(target));
    const namesIn = (side: "addedNodes" | "removedNodes"): Set<string> =>
      new Set(
        others.flatMap((record) =>
          [...record[side]].filter((node) => /^(li|tr)$/i.test(own(node).nodeName)).map(keyOf),
        ),
      );
    const [came, went] = [namesIn("addedNodes"), namesIn("removedNodes")];
    return lost.every((row) => came.has(keyOf(row)) && !went.has(keyOf(row)));
  }
}
