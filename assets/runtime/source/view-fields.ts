/** A search box or a choice of period changes what the page shows, and none of its data. */

import { type Field, isField } from "../place";
import type { Copy } from "./copy";
import { childrenOf, closest, own, parentOf } from "./nodes";

export class ViewFields {
  /** The field of the file that the latest action has changed, and the value that it gave it. */
  #changed: { field: Field; value: string } | undefined;
  /** Unsaved fields that have hidden rows of the file. */
  readonly #filters = new WeakSet<Field>();
  /** The unsaved fields that the person has typed in, any of which may be a search. */
  readonly typedIn = new Set<HTMLInputElement>();

  constructor(private readonly copy: Copy) {
    const end = ({ isTrusted }: Event): void => {
      if (isTrusted) this.#changed = undefined;
    };
    for (const type of ["keydown", "pointerdown", "submit", "drop"]) addEventListener(type, end, true);
    const change = ({ target: field, isTrusted }: Event): void => {
      if (isTrusted && isField(field) && copy.twinOf(field) && !/^(checkbox|file)$/.test(field.type))
        this.#changed = { field, value: field.value };
      if (field instanceof HTMLInputElement && /^(text|search)$/.test(field.type) && !field.hasAttribute("persist"))
        this.typedIn.add(field);
    };
    addEventListener("input", change, true);
  }

  /** Whether the running code answers a change of a field. One that the script has reset since has been used up, as for a new row. */
  get isAdjusting(): boolean {
    return this.#changed !== undefined && this.#changed.field.value === this.#changed.value;
  }

  /** Whether that field may search a list. A select or a saved field only does if the script has the rows to bring back. */
  isSearching(list: Node, isRemembered: boolean): boolean {
    const field = this.#changed?.field;
    if (!field || !this.isAdjusting || own(list).contains(field) || field.matches("[type=number], [type=range]"))
      return false;
    return isRemembered || field.matches("input:not([persist], [type=radio])");
  }

  /** The next load starts with an empty search box. So the rows that it hides, and its count of the others, stay as the file has them. */
  withoutFiltering(records: MutationRecord[]): MutationRecord[] {
    const field = this.#changed?.field;
    if (!field || !this.isAdjusting || field.hasAttribute("persist")) return records;
    if (!this.#filters.has(field) && !records.some((record) => this.#hidesRow(record, field))) return records;
    this.#filters.add(field);
    const isText = (node: Node): boolean => node instanceof Text;
    return records.filter(
      ({ target, addedNodes, removedNodes }) =>
        closest(target, "script") || ![...addedNodes, ...removedNodes].every(isText),
    );
  }

  #hidesRow({ target: row, attributeName }: MutationRecord, field: Field): boolean {
    if (!(row instanceof Element) || !/^(class|style|hidden)$/.test(attributeName ?? "")) return false;
    if (!this.copy.twinOf(row) || own(row).contains(field) || getComputedStyle(row).display !== "none") return false;
    return childrenOf(parentOf(row) ?? row).some((other) => other !== row && own(other).nodeName === own(row).nodeName);
  }
}
