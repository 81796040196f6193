/**
 * Follows which item each field of a template's rows belongs to. A library may draw a row anew at any time,
 * or use its nodes for another item. In doubt it is another, so that nothing is overwritten.
 */

import { parentOf } from "./nodes";
import { rowsOf, saysItDeletes } from "./row-marks";
import { type Name, type RowNames, WITHIN } from "./row-names";

/** What the file knows a field's content by. */
export interface Key {
  row: string;
  field: string;
}

/** One field of one item. */
export interface Slot {
  /** From the name that a load gives it. It may have another by now. */
  key: Key;
  name: Name;
  field?: Element;
}

/** What the latest action was aimed at, and the rows in which it or we have changed a field. */
export interface Action {
  path: EventTarget[];
  filled: Set<Element>;
}

export const idOf = ({ row, field }: Key): string => `${row}\n${field}`;
export const keyOf = ({ view, rows, kind }: Name): Key => ({
  row: [view, ...rows].filter(Boolean).join(WITHIN),
  field: kind,
});
const idOfName = (name: Name): string => idOf(keyOf(name));

export class RowSlots {
  readonly shown = new Map<Element, Slot>();
  readonly #all = new Map<string, Slot>();

  constructor(private readonly names: RowNames) {}

  /** Takes all the fields that the page has now, in its order. Gives the slots that have lost their field, with that. */
  update(fields: Element[], action: Action): Map<Slot, Element> {
    const names = this.names.nameAll(fields);
    const taken = new Set([...this.#all.values()].map(({ name }) => idOfName(name)));
    const left = new Map<Slot, Element>();
    for (const [field, slot] of this.shown) {
      const name = names.get(field);
      if (name && (idOfName(name) === idOfName(slot.name) || this.#isRenamed(field, slot.name, name, action, taken))) {
        slot.name = name;
        continue;
      }
      left.set(slot, field);
      slot.field = undefined;
      this.shown.delete(field);
    }
    const free = Map.groupBy(
      [...this.#all.values()].filter(({ field }) => !field),
      ({ name }) => idOfName(name),
    );
    const fresh = [...names].filter(
      ([field, name]) => !this.shown.has(field) && !this.#give(free.get(idOfName(name))?.shift(), field, name),
    );
    const used = fresh.length > 0 ? [...left].filter(([, field]) => action.path.includes(this.names.rowOf(field))) : [];
    const counts = new Map<string, number>();
    for (const [field, name] of fresh) {
      const hasMoved = ([{ field, name: old }]: [Slot, Element]): boolean =>
        !field &&
        old.view === name.view &&
        old.kind === name.kind &&
        Boolean(name.rows.at(-1)) &&
        old.rows.at(-1) === name.rows.at(-1);
      const slot = used.find(hasMoved)?.[0] ?? { key: this.#freeKey(name, counts), name };
      this.#all.set(idOf(slot.key), slot);
      this.#give(slot, field, name);
    }
    return left;
  }

  get shownKeys(): Set<string> {
    return new Set([...this.shown.values()].map(({ key }) => idOf(key)));
  }

  has(key: Key): boolean {
    return this.#all.has(idOf(key));
  }

  /** Without `key`, it gets that of its present name. */
  rekey(slot: Slot, key?: Key): void {
    this.#all.delete(idOf(slot.key));
    slot.key = key ?? this.#freeKey(slot.name);
    this.#all.set(idOf(slot.key), slot);
  }

  #give(slot: Slot | undefined, field: Element, name: Name): boolean {
    if (slot) this.shown.set(field, Object.assign(slot, { field, name }));
    return slot !== undefined;
  }

  #isRenamed(field: Element, old: Name, name: Name, { path, filled }: Action, taken: Set<string>): boolean {
    const row = this.names.rowOf(field);
    if (old.kind !== name.kind) return false;
    if (filled.has(row)) return true;
    // A heading may have a total, or a title that is being typed.
    if (old.view !== name.view) return filled.size > 0 && old.rows.join() === name.rows.join();
    if (this.names.patternOf(field)?.isKeyed) return true;
    if (taken.has(idOfName(name)) || saysItDeletes(path)) return false;
    // The only row may have a button that shows the next.
    return (
      path.includes(row) &&
      rowsOf(parentOf(row) as Node).some((other) => other !== row && other.nodeName === row.nodeName)
    );
  }

  /** Rows with one name are counted. `counts` spares a long list the counting from one. */
  #freeKey(name: Name, counts = new Map<string, number>()): Key {
    for (let count = (counts.get(idOfName(name)) ?? 0) + 1; ; count++) {
      const key = { ...keyOf(name), field: count > 1 ? `${name.kind} #${count}` : name.kind };
      counts.set(idOfName(name), count);
      if (!this.has(key)) return key;
    }
  }
}
