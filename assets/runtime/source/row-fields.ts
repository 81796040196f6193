/**
 * A template has one field for all its rows, so what the person puts in each is set aside under the row's name.
 * A library may draw a row anew at any time, or use its nodes for another item. So each change is followed by a new look.
 */

import type { Changes } from "../changes";
import { isField } from "../place";
import { type Aside, FIELD, ROW } from "./aside";
import { isPersisted } from "./controls";
import { contentOfField, fillField, spell } from "./field-content";
import { childrenOf, closest, own, parentOf, TAKES_WORK } from "./nodes";
import { sendChange } from "./restored-controls";
import { markOf, rowsOf, saysItDeletes } from "./row-marks";
import { RowNames } from "./row-names";
import { collapsed, hasModel } from "./template-syntax";
import { shownText } from "./words";

type Key = { [ROW]: string; [FIELD]: string };

/** One field of one item. */
interface Slot {
  key: Key;
  kind: string;
  /** What its row is called now. The key has the name that a load gives it. */
  name: string;
  field?: Element;
  /** What the library drew in the field, what that held at the last look, and what the file had then. */
  drawn: Node[];
  held: string;
  saved?: string;
}

const idOf = (row: string | null, field: string | null): string => `${row}\n${field}`;
const idOfKey = (key: Key): string => idOf(key[ROW], key[FIELD]);
const withoutFigures = (name: string): string => name.replace(/[\d.,]+/g, "");

export class RowFields {
  /** Hears that a control is saved from which a library gets its data back. */
  onModelKept?: () => void;
  readonly #names: RowNames;
  readonly #fields = new Map<Element, Slot | undefined>();
  readonly #slots = new Map<string, Slot>();
  /** What the latest action was aimed at, and the rows in which it or we have changed a field. */
  #path: EventTarget[] = [];
  #filled = new WeakSet<Element>();
  readonly #stored: string[] = [];
  #timer: number | undefined;

  constructor(
    private readonly page: Pick<Changes, "copy" | "recording">,
    private readonly aside: Aside,
  ) {
    this.#names = new RowNames(page.copy);
    const begin = (event: Event): void => {
      if (!event.isTrusted || this.#fields.size === 0) return;
      this.flush();
      this.#path = event.composedPath();
      this.#filled = new WeakSet();
      for (const [field, slot] of this.#fields) if (slot && isField(field)) slot.held = spell(contentOfField(field));
    };
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, begin, true);
  }

  /** Takes the fields that a library has just made, and that stand for none of the file's. */
  add(fields: Element[]): void {
    for (const field of fields)
      if (!this.#fields.has(field) && !closest(parentOf(field) as Node, TAKES_WORK)) this.#fields.set(field, undefined);
    if (this.#fields.size > 0) this.#timer ??= setTimeout(() => this.#look());
  }

  /** Takes changes by the person. Returns those that are not edits in such a field. */
  takeEdits(records: MutationRecord[]): MutationRecord[] {
    const editor = document.activeElement as Element;
    if (!this.#fields.has(editor) || isField(editor)) return records;
    const others = records.filter(({ target }) => !own(editor).contains(target));
    if (others.length < records.length) this.#keep(editor);
    return others;
  }

  /** Call when the person has changed a control, or a script has for them. */
  takeControls(used?: Element): void {
    if (this.#fields.size === 0) return;
    if (used && this.#fields.has(used)) this.#keep(used);
    // Only a radio button changes others.
    if (used && !used.matches("[type=radio]")) return;
    this.#look();
    for (const [field, slot] of this.#fields)
      if (isField(field) && slot?.held !== spell(contentOfField(field))) this.#keep(field);
  }

  takePatch(): void {
    if (this.#fields.size > 0) queueMicrotask(() => this.#look());
  }

  /** Takes what the page has stored by its own means. */
  takeStored(data: string): void {
    if (this.#fields.size > 0) this.#stored.push(data);
    this.add([]);
  }

  flush(): void {
    if (this.#timer) this.#look();
  }

  /** The next load draws a row by the name that the page has stored. */
  #followStoredNames(data: string, pieces: Map<string, HTMLTemplateElement>): void {
    for (const slot of this.#fields.values()) {
      const isStored = slot?.name
        .split(" / ")
        .every((name) => name && data.includes(JSON.stringify(name).slice(1, -1)));
      if (!slot || slot.name === slot.key[ROW] || !isStored) continue;
      const piece = pieces.get(idOfKey(slot.key));
      this.#slots.delete(idOfKey(slot.key));
      slot.key = this.#freeKey(slot.name, slot.kind);
      this.#slots.set(idOfKey(slot.key), slot);
      if (piece) this.aside.write(slot.key, childrenOf(piece), piece);
    }
  }

  #keep(field: Element): void {
    if (!this.#fields.get(field)) this.#assign([field], this.#names.namer());
    const slot = this.#fields.get(field) as Slot;
    if (isField(field) && !(field instanceof HTMLSelectElement || isPersisted(field))) return;
    const content = contentOfField(field);
    // A field reports its change again as it is left, which is in the next action.
    if (slot.saved === spell(content)) return;
    if (this.#path.includes(field) || field === document.activeElement) this.#filled.add(this.#names.rowOf(field));
    slot.held = spell(content);
    slot.saved = slot.held;
    this.aside.write(slot.key, content, this.#pieces().get(idOfKey(slot.key)));
    if (this.#hasModel(field)) this.onModelKept?.();
    this.add([]);
  }

  #pieces(): Map<string, HTMLTemplateElement> {
    return new Map(this.aside.all(ROW).map((piece) => [idOf(markOf(piece, ROW), markOf(piece, FIELD)), piece]));
  }

  #look(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const nameOf = this.#names.namer();
    const pieces = this.#pieces();
    const taken = new Set([...this.#slots.values()].map(({ name, kind }) => idOf(name, kind)));
    const left = new Map<Element, Slot>();
    for (const [field, slot] of this.#fields) {
      const isThere = own(field).isConnected && !this.page.copy.twinOf(field);
      if (!isThere) this.#fields.delete(field);
      if (!slot) continue;
      const name = isThere ? nameOf(field) : undefined;
      const isSame =
        name !== undefined &&
        this.#names.kindOf(field) === slot.kind &&
        (name === slot.name || this.#isRenamed(field, slot, name, taken.has(idOf(name, slot.kind))));
      if (isSame) slot.name = name;
      else left.set(field, slot);
    }
    for (const [field, slot] of left) {
      slot.field = undefined;
      if (!this.#fields.has(field)) continue;
      this.#fields.set(field, undefined);
      if (slot.saved === spell(contentOfField(field)) && !this.#hasModel(field)) this.#show(field, slot.drawn);
    }
    this.#assign(
      [...this.#fields].flatMap(([field, slot]) => (slot ? [] : field)),
      this.#names.namer(),
    );
    for (const [field, slot] of left) {
      const piece = pieces.get(idOfKey(slot.key));
      if (piece && this.#isDeleted(field, slot)) this.aside.drop(piece);
    }
    for (const [field, slot] of this.#fields)
      this.#showSaved(field, slot as Slot, pieces.get(idOfKey((slot as Slot).key)));
    if (this.#stored.length > 0) this.#followStoredNames(this.#stored.splice(0).join(), pieces);
  }

  /** Whether a row with other words is still the same item's. If in doubt it isn't, so that nothing is overwritten. */
  #isRenamed(field: Element, slot: Slot, name: string, isAnothers: boolean): boolean {
    const row = this.#names.rowOf(field);
    if (this.#filled.has(row)) return true;
    if (isAnothers || saysItDeletes(this.#path)) return false;
    const isOneOfMany = rowsOf(parentOf(row) as Node).some((other) => other !== row && other.nodeName === row.nodeName);
    if (isOneOfMany && this.#path.includes(row)) return true;
    const hasKeptValue = this.#hasModel(field) && slot.saved === spell(contentOfField(field));
    return hasKeptValue && withoutFigures(name) === withoutFigures(slot.name);
  }

  #isDeleted(field: Element, { name, field: successor }: Slot): boolean {
    if (successor || !saysItDeletes(this.#path) || !this.#path.includes(this.#names.rowOf(field))) return false;
    return name
      ? !collapsed(shownText(document.body)).includes(name.split(" / ").at(-1) as string)
      : !own(field).isConnected;
  }

  /** A component's field may have a model too. */
  #hasModel(field: Element): boolean {
    const source = this.#names.sourceOf(field);
    return isField(field) && (!source || hasModel(source));
  }

  /** Those that this tab has seen under their name get their slot back, before any other takes it. */
  #assign(fields: Element[], nameOf: (field: Element) => string): void {
    const free = Map.groupBy(
      [...this.#slots.values()].filter(({ field }) => !field),
      ({ name, kind }) => idOf(name, kind),
    );
    const known = fields.map((field) => {
      const slot = free.get(idOf(nameOf(field), this.#names.kindOf(field)))?.shift();
      if (slot) slot.field = field;
      return slot;
    });
    const counts = new Map<string, number>();
    for (const [i, field] of fields.entries()) {
      const [name, kind, drawn] = [nameOf(field), this.#names.kindOf(field), contentOfField(field)];
      const key = known[i]?.key ?? this.#freeKey(name, kind, counts);
      const slot = { key, kind, name, field, drawn, held: spell(drawn) };
      this.#slots.set(idOfKey(key), slot);
      this.#fields.set(field, slot);
    }
  }

  /** Rows with one name are counted. `counts` spares a long list the counting from one. */
  #freeKey(name: string, kind: string, counts = new Map<string, number>()): Key {
    for (let count = (counts.get(idOf(name, kind)) ?? 0) + 1; ; count++) {
      const key = { [ROW]: name, [FIELD]: count > 1 ? `${kind} #${count}` : kind };
      counts.set(idOf(name, kind), count);
      if (!this.#slots.get(idOfKey(key))?.field) return key;
    }
  }

  /** A library may fill in an editor's text again, over what was typed. A control is left to its model. */
  #showSaved(field: Element, slot: Slot, piece: HTMLTemplateElement | undefined): void {
    const content = piece?.isConnected ? childrenOf(piece) : undefined;
    const saved = content && spell(content);
    if (saved !== slot.saved || (content && !isField(field))) this.#show(field, content ?? slot.drawn);
    if (saved !== slot.saved) slot.held = spell(contentOfField(field));
    slot.saved = saved;
  }

  #show(field: Element, content: Node[]): void {
    if (spell(contentOfField(field)) === spell(content)) return;
    const { recording } = this.page;
    recording.flush();
    recording.causes?.enter("rendering");
    fillField(field, content);
    recording.skip();
    this.#filled.add(this.#names.rowOf(field));
    if (isField(field) && !field.matches("[type=radio]:not(:checked)")) sendChange(field);
    this.add([]);
  }
}
