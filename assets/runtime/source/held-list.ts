/**
 * A list whose rows a script has taken from the file, and draws again from memory: all of them, or those that a filter, a search
 * or a page picks. The file keeps every row. Each drawing is compared with the last, and only the difference is saved.
 */

import type { Absent } from "./absent";
import { type Linker, linkAlike } from "./alike";
import type { Copy } from "./copy";
import { innerRowsOf, keepInnerRows } from "./inner-rows";
import { holds, own, parentOf } from "./nodes";
import { DRAFT } from "./row-looks";
import { keyOf, markOf, rowsOf } from "./row-marks";
import { contentOfRow, formOf, isMessage, nameOfRow, pairRows, wordsOfRow } from "./row-matching";
import { insertAt, reorder, takeOut } from "./row-places";

/** Whether a field stands in for a row's words. That form of it is not for the file. */
const isBeingEdited = (row: Element, copied: Element): boolean =>
  holds(row, DRAFT) && !holds(copied, DRAFT) && !wordsOfRow(row).includes(keyOf(copied).replace(/\P{L}/gu, ""));

/** What a drawing answers. */
export interface Cause {
  /** It only picks rows to show. */
  isPick: boolean;
  /** The number of the action. */
  action: number;
  isRedraw: boolean;
  /** For a sort: all rows in its order, if those that show tell it. */
  sorted?: (shown: Element[], all: Element[]) => Element[] | undefined;
  /** Whether a row that a group no longer shows is gone from it. */
  isGone: (row: Element) => boolean;
  /** How the page's known filters are set. */
  filters: string;
  /** The file's row in which the person has acted, if any. */
  used?: Element;
  /** Whether a row has words that this action has taken from a field. */
  isEntered: (row: Element) => boolean;
  /** Whether the next load draws a new row by itself. */
  isStored: (row: Element) => boolean;
  /** Whether a row that no longer shows is deleted. */
  isDeleted: (copied: Element) => boolean;
}

export interface Keeper extends Linker {
  absent: Absent;
  /** Gives a row of the page a new twin, or its old one as the row is now. */
  twinFor: (row: Element) => Element;
}

/** How a row of the file was when the script last drew it, or else when the list was first seen. */
interface Seen {
  content: string;
  form?: string;
  /** How often the person had worked on the list by then. */
  works: number;
}

export class HeldList {
  /** The file's rows that show, in the page's order. */
  shown: Element[];
  /** Those that left the page by the person's change of them, which the file therefore lacks. */
  readonly changedUnseen = new Set<Element>();
  /** The script puts the same nodes back, and so changes them where they are. */
  holdsNodes = false;
  /** It leaves rows out with no filter on. */
  isPaged = false;
  readonly added = new WeakSet<Element>();
  readonly #copy: Copy;
  readonly #twin: Element;
  readonly #seen = new WeakMap<Element, Seen>();
  /** The rows that the person has deleted, the latest last, and where they stood. */
  readonly #deleted = new Map<Element, number>();
  /** The names that the file has had. One that it lacks now has been taken out by another writer. */
  readonly #names = new Set<string>();
  /** The most rows that have shown at once, the known filters at the last drawing, and the rows that only those have hidden. */
  #mostShown = 0;
  #filters = "";
  readonly #filteredOut = new WeakSet<Element>();
  /** Groups that have kept rows which they did not show. */
  readonly #partial = new WeakSet<Element>();
  /** Rows that another writer has added, and that the script has not drawn. It may know nothing of them. */
  readonly #arrived = new WeakSet<Element>();
  /** The action that has added each row. It may draw that row again, which is no second one. */
  readonly #addedBy = new WeakMap<Element, number>();
  #works = 0;
  /** Rows were moved while others were hidden, so the order is known only once all show. */
  #isOrderOpen = false;

  constructor(
    readonly list: Element,
    private readonly keeper: Keeper,
    before: Element[],
  ) {
    this.#copy = keeper.copy;
    this.#twin = keeper.copy.twinOf(list) as Element;
    const linked = new Set(before.map((row) => this.#copy.twinOf(row)));
    this.shown = this.#copies.filter((copied) => linked.has(copied));
    for (const copied of this.#copies) {
      this.#seen.set(copied, { content: contentOfRow(copied), works: 0 });
      this.#names.add(nameOfRow(copied));
    }
  }

  get hidden(): Element[] {
    const shown = new Set(this.shown);
    return this.#copies.filter((copied) => !shown.has(copied));
  }

  /** Those of the hidden rows that the script knows. */
  get leftOut(): Element[] {
    return this.hidden.filter((copied) => !this.#arrived.has(copied));
  }

  /** With the known filters off: whether a row that doesn't show can only have been deleted. */
  get showsAllItHas(): boolean {
    const hasRoom = this.shown.length < this.#mostShown;
    return !this.isPaged && hasRoom && this.hidden.every((copied) => this.#filteredOut.has(copied));
  }

  /** Takes a drawing that nobody has asked for, or that has been saved another way. Reports whether all its rows are the file's. */
  link(isStored: (row: Element) => boolean): boolean {
    const rows = rowsOf(this.list);
    const pairs = this.#pair(rows, { isPick: true, action: -1, isEntered: () => false });
    const isKnown = (row: Element): boolean => pairs.has(row) || this.#isScripts(row, rows) || isStored(row);
    if (!rows.every(isKnown)) return false;
    for (const [row, copied] of pairs) if (parentOf(copied) === this.#twin) this.#show(row, copied);
    this.shown = rows.flatMap((row) => pairs.get(row) ?? []).filter((copied) => parentOf(copied) === this.#twin);
    return true;
  }

  /** Takes a drawing that answers the person. Gives the rows that the file has gained, and whether it has changed. */
  take(cause: Cause): { gained: Element[]; hasChanged: boolean } {
    const rows = rowsOf(this.list);
    const before = this.shown.filter((copied) => parentOf(copied) === this.#twin);
    const pairs = this.#pair(rows, cause);
    const others = rows.filter((row) => !pairs.has(row) && (cause.isEntered(row) || !this.#isScripts(row, rows)));
    const renamed = this.#pairRenamed(others, pairs, before, cause);
    if (!cause.isPick) this.#works++;
    if (cause.isRedraw) this.#noteHolding(pairs);

    const stays = new Set(pairs.values());
    if (cause.isRedraw) for (const copied of stays) this.#arrived.delete(copied);
    const lost = before.filter((copied) => !stays.has(copied));
    const deleted = lost.filter(
      (copied) =>
        (cause.isDeleted(copied) && (!this.#arrived.has(copied) || copied === cause.used || !cause.isRedraw)) ||
        (others.length > 0 && isMessage(copied, []) && this.#copies.length === 1),
    );
    this.delete(deleted);
    const { used } = cause;
    if (used && lost.includes(used) && !deleted.includes(used) && !this.holdsNodes) this.changedUnseen.add(used);

    const gained = rows.filter((row) =>
      pairs.has(row)
        ? parentOf(pairs.get(row) as Element) !== this.#twin
        : others.includes(row) && !cause.isStored(row),
    );
    const moved = this.#isReordered(
      before,
      rows.flatMap((row) => pairs.get(row) ?? []),
    );
    let hasChanged = deleted.length + gained.length > 0;
    for (const [row, copied] of pairs) {
      if (parentOf(copied) !== this.#twin) continue;
      const isNew = this.#copy.twinOf(row) !== copied && (renamed.has(row) || this.#hasChanged(row, copied, cause));
      if (isNew && !isBeingEdited(row, copied)) pairs.set(row, this.#replace(copied, row, cause));
      hasChanged ||= isNew;
      this.changedUnseen.delete(copied);
    }
    for (const row of gained) {
      pairs.set(row, this.#add(row, rows, pairs));
      this.#addedBy.set(pairs.get(row) as Element, cause.action);
    }
    for (const [row, copied] of pairs) this.#show(row, copied);
    this.shown = rows.flatMap((row) => pairs.get(row) ?? []);

    this.#mostShown = Math.max(this.#mostShown, before.length);
    for (const copied of this.shown) this.#filteredOut.delete(copied);
    for (const copied of lost) if (cause.filters !== this.#filters) this.#filteredOut.add(copied);
    this.#filters = cause.filters;
    const isWhole = this.shown.length === this.#copies.length;
    const isSort = moved && (!cause.isPick || cause.sorted !== undefined);
    const order =
      (!isWhole && cause.sorted?.(this.shown, this.#copies)) ||
      ((isSort || (isWhole && this.#isOrderOpen)) && this.shown);
    if (order) hasChanged = reorder(this.#twin, order) || hasChanged;
    this.#isOrderOpen =
      !isWhole && (this.#isOrderOpen || isSort || (!cause.isPick && (lost.length === 0 || gained.length > 0)));
    return { gained, hasChanged };
  }

  /** Takes work that the next drawing may show. It has changed these rows. */
  noteWork(copies: Element[]): void {
    this.#works++;
    for (const copied of copies) this.changedUnseen.add(copied);
  }

  delete(copies: Element[]): void {
    const places = new Map(copies.length > 0 ? rowsOf(this.#twin).map((copied, i) => [copied, i]) : []);
    for (const copied of copies) {
      this.#deleted.set(copied, places.get(copied) as number);
      this.changedUnseen.delete(copied);
      takeOut(copied);
      const row = this.#copy.twinOf(copied);
      if (row) this.keeper.absent.note(row);
    }
  }

  /** Call with the rows that the page had before a drawing. Another writer may have added some. */
  noteShown(before: Element[]): void {
    const [known, linked] = [new Set(this.shown), new Set(before.map((row) => this.#copy.twinOf(row)))];
    const added = this.#copies.filter((copied) => linked.has(copied) && !known.has(copied));
    for (const copied of added) this.#arrived.add(copied);
    if (added.length > 0) this.shown = this.#copies.filter((copied) => linked.has(copied) || known.has(copied));
  }

  /** For an Undo after which the filter hides the row that was deleted. Reports whether there was one. */
  bringBack(): boolean {
    const [copied, index] = [...this.#deleted].at(-1) ?? [];
    if (!copied) return false;
    this.#deleted.delete(copied);
    insertAt(this.#twin, copied, index as number);
    return true;
  }

  get #copies(): Element[] {
    return rowsOf(this.#twin).filter((copied) => !own(copied).matches("script, style, template"));
  }

  #pair(
    rows: Element[],
    { isPick, action, used, isEntered }: Pick<Cause, "isPick" | "action" | "used" | "isEntered">,
  ): Map<Element, Element> {
    const isOurs = (copied: Element | undefined): copied is Element =>
      copied !== undefined && (parentOf(copied) === this.#twin || this.#deleted.has(copied));
    const pairs = new Map(
      rows.flatMap((row): [Element, Element][] =>
        [this.#copy.twinOf(row)].filter(isOurs).map((copied) => [row, copied]),
      ),
    );
    // Of two rows that are alike, the one that was used has gone or changed.
    const shown = this.shown.filter(isOurs).sort((a, b) => Number(a === used) - Number(b === used));
    const [hidden, deleted] = [this.hidden, [...this.#deleted.keys()].reverse()];
    // Such a script makes a node only for a new row.
    if (this.holdsNodes && pairs.size > 0 && !isPick) hidden.length = 0;
    pairRows(rows, pairs, [
      [contentOfRow, shown],
      [contentOfRow, isPick ? hidden : []],
      [wordsOfRow, shown],
      [wordsOfRow, isPick ? hidden : []],
      [nameOfRow, shown],
      [wordsOfRow, hidden.filter((copied) => this.#addedBy.get(copied) === action)],
      [contentOfRow, hidden, isEntered],
      [wordsOfRow, hidden, isEntered],
      [nameOfRow, hidden, isEntered],
      [nameOfRow, deleted, isEntered],
    ]);
    return pairs;
  }

  /** A message, or a row that the script remembers and another writer has taken out. */
  #isScripts(row: Element, rows: Element[]): boolean {
    if (rows.length === 1 && isMessage(row, [...this.#copies, ...this.#deleted.keys()])) return true;
    const name = nameOfRow(row);
    return name !== "" && this.#names.has(name) && !this.#copies.some((copied) => nameOfRow(copied) === name);
  }

  /** Pairs rows under a new name with those that they were. Takes them out of `others`. */
  #pairRenamed(
    others: Element[],
    pairs: Map<Element, Element>,
    before: Element[],
    { isPick, used }: Cause,
  ): Set<Element> {
    const stays = new Set(pairs.values());
    const lost = isPick ? [] : before.filter((copied) => !stays.has(copied) && !this.#arrived.has(copied));
    const rows = rowsOf(this.list);
    const isInPlace =
      lost.length === others.length && others.every((row, i) => rows.indexOf(row) === before.indexOf(lost[i]));
    const unseen = [...this.changedUnseen].filter((copied) => !stays.has(copied) && !before.includes(copied));
    const olds =
      isInPlace && lost.length > 0
        ? lost
        : used && lost.includes(used) && others.length === 1
          ? [used]
          : isPick
            ? unseen
            : [];
    const renamed = others.splice(0, olds.length);
    for (const [i, row] of renamed.entries()) pairs.set(row, olds[i]);
    return new Set(renamed);
  }

  #hasChanged(row: Element, copied: Element, { used }: Cause): boolean {
    const seen = this.#seen.get(copied);
    // A group's form depends on the filter, so it may have changed while it looked the same.
    if (this.#works > 0 && innerRowsOf(copied).length > 0)
      return (
        this.#partial.has(copied) ||
        contentOfRow(row) !== contentOfRow(copied) ||
        (copied === used && formOf(row) !== seen?.form)
      );
    if (!seen || seen.works === this.#works) return false;
    if (seen.form !== undefined) return formOf(row) !== seen.form;
    return (
      contentOfRow(row) !== seen.content ||
      (copied === used && formOf(row) !== formOf(copied)) ||
      markOf(row, "class") !== markOf(copied, "class")
    );
  }

  #noteHolding(pairs: Map<Element, Element>): void {
    if (pairs.size > 0) this.holdsNodes = [...pairs].some(([row, copied]) => this.#copy.twinOf(row) === copied);
  }

  #isReordered(before: Element[], now: Element[]): boolean {
    const [old, stays] = [new Set(before), new Set(now)];
    const common = before.filter((copied) => stays.has(copied));
    return now.filter((copied) => old.has(copied)).some((copied, i) => copied !== common[i]);
  }

  #show(row: Element, copied: Element): void {
    if (this.#copy.twinOf(row) === copied && this.#seen.get(copied)?.form === undefined) return;
    if (this.#copy.twinOf(row) !== copied) linkAlike(this.keeper, row, copied);
    this.#seen.set(copied, { content: "", form: formOf(row), works: this.#works });
  }

  #replace(copied: Element, row: Element, { isGone }: Cause): Element {
    const old = this.#copy.twinOf(copied);
    const names = new Set(old && innerRowsOf(old).map(nameOfRow));
    const wasShown = new Set(innerRowsOf(copied).filter((inner) => names.has(nameOfRow(inner))));
    const twin = this.keeper.twinFor(row);
    own(copied).replaceWith(twin);
    this.#copy.unlinkAll(copied);
    if (keepInnerRows(copied, twin, isGone, wasShown)) this.#partial.add(twin);
    if (this.added.has(copied)) this.added.add(twin);
    this.#seen.set(twin, { content: "", form: "", works: this.#works });
    this.#names.delete(nameOfRow(copied));
    return twin;
  }

  /** Among hidden rows, one that comes back goes where it was, and a new first or last row goes first or last. */
  #add(row: Element, rows: Element[], pairs: Map<Element, Element>): Element {
    const [old, copies, at] = [pairs.get(row), rowsOf(this.#twin), rows.indexOf(row)];
    const indexOf = (other: Element): number => copies.indexOf(pairs.get(other) as Element);
    const isPlaced = (other: Element): boolean => parentOf(pairs.get(other) ?? other) === this.#twin;
    const [previous, next] = [rows.slice(0, at).findLast(isPlaced), rows.slice(at + 1).find(isPlaced)];
    const [first, last] = [previous ? indexOf(previous) + 1 : 0, next ? indexOf(next) : copies.length];
    const wasAt = old && this.#deleted.get(old);
    const isHeld = old === this.#copy.twinOf(row);
    if (old) this.#deleted.delete(old);
    const twin = this.keeper.twinFor(row);
    insertAt(this.#twin, twin, Math.max(first, Math.min(last, wasAt ?? (next ? first : last))));
    if (!old) this.added.add(twin);
    if (!isHeld || !old) this.#seen.set(twin, { content: "", form: "", works: this.#works });
    return twin;
  }
}
