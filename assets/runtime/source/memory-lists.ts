/** The lists whose rows a script keeps only in memory, and how they stand. */

import type { Changes } from "../changes";
import { STEPS } from "./aside";
import { setAttribute } from "./attributes";
import { formOfCells, isBoard } from "./boards";
import type { DrawnLists } from "./drawn-lists";
import { COUNTED, type Drawing, numbersOf, type Result } from "./entries";
import { resultOf } from "./entry-results";
import { changedFigures } from "./figures";
import { surelyFilters } from "./filter-controls";
import type { FilterState } from "./filter-state";
import type { HeldLists } from "./held-lists";
import type { NextLoad } from "./next-load";
import { closest, holds, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import type { RememberedRows } from "./remembered-rows";
import { topOfRendering } from "./rendering";
import type { Repeats } from "./repeats";
import { DRAFT, lookOf, PICKED } from "./row-looks";
import { AFTER, DRAWN, hasMarks, markOf, rowsOf, stemOf, withoutFigures } from "./row-marks";
import { isMessage } from "./row-matching";
import { codeIn } from "./template-patterns";
import { FIGURES, figureIn } from "./words";

export interface ListParts extends Pick<Changes, "copy" | "rendering"> {
  drawn: DrawnLists;
  nextLoad: NextLoad;
  held: HeldLists;
  remembered: RememberedRows;
  repeats: Repeats;
  filter: FilterState;
}

/** Such as a pager, which a script draws from its list. */
const isBarOfControls = (list: Element): boolean =>
  rowsOf(list).length > 1 &&
  own(list).querySelectorAll(PICKED).length < 2 &&
  rowsOf(list).every(
    (row) =>
      holds(row, "button, a") &&
      !holds(row, ":not(button, a, li, span)") &&
      surelyFilters([row.querySelector("button, a") ?? row]),
  );

export class MemoryLists {
  readonly #all = new Set<Element>();
  readonly #ofTyping = new WeakSet<Node>();
  readonly #ofFile = new WeakSet<Node>();
  #boards = new Map<Element, string>();
  readonly #tallies = new WeakSet<Node>();
  readonly #figures = new Set<Node>();

  constructor(private readonly parts: ListParts) {
    const isCounted = parts.copy.root.querySelector(`[${COUNTED}]`) !== null;
    for (const copied of parts.copy.root.querySelectorAll(
      `[${STEPS}]:not(template)${isCounted ? `, :has(> [${AFTER}])` : ""}`,
    ))
      this.all.add(parts.copy.twinOf(copied) as Element);
  }

  /** A list may leave the file, with the part that it is in. */
  get all(): Set<Element> {
    for (const list of this.#all) if (!this.parts.copy.twinOf(list)) this.#all.delete(list);
    return this.#all;
  }

  /** Whether a script draws the rows of this element. */
  isDrawn(list: Node | null): boolean {
    const { drawn, held } = this.parts;
    return (
      list instanceof Element &&
      (this.all.has(list) || drawn.rows.has(list) || drawn.emptied.has(list) || held.has(list))
    );
  }

  isInDrawn(node: Node): boolean {
    const parent = parentOf(node);
    return parent !== null && (this.isDrawn(parent) || this.isInDrawn(parent));
  }

  /** Takes the answer to typing outside the lists. A count of the letters changes too when a row is added. */
  noteTyping(records: MutationRecord[]): void {
    for (const figure of changedFigures(records, document.head, []))
      if (!this.#figures.has(figure)) this.#ofTyping.add(figure);
  }

  /**
   * Takes a list that an action has changed. It is one of these if each load draws it without the file's rows and the action
   * `isWork`, or if the load works out a figure without looking at its rows.
   */
  follow(list: Element, gained: Element[], records: MutationRecord[], isWork: boolean): void {
    const { copy, drawn, held, nextLoad, rendering } = this.parts;
    const twin = copy.twinOf(list);
    if (!twin || closest(list, TAKES_WORK) || held.has(list) || isBarOfControls(list)) return;
    if (!this.all.has(list) && this.#comesFromFile(gained, records)) this.#ofFile.add(list);
    const hasRows = rowsOf(list).length > 0 || drawn.rows.has(list);
    if (this.#ofFile.has(list) || !(hasRows || this.all.has(list))) return;
    const rows = gained.filter((row) => parentOf(row) === list && copy.twinOf(row));
    const figures = changedFigures(records, list, gained).filter((figure) => !this.#ofTyping.has(figure));
    const isOverwritten = drawn.isOverwritten(list);
    const isSummed = (): boolean =>
      rows.length === 1 &&
      !rowsOf(twin).some(
        (row) =>
          row !== copy.twinOf(rows[0]) &&
          !markOf(row, AFTER) &&
          stemOf(row) &&
          !codeIn(copy.root).includes(stemOf(row)),
      ) &&
      figures.some((figure) => rendering.changes.has(figure) || !copy.twinOf(figure)) &&
      !nextLoad.findsRows(rows[0]) &&
      !records.some(({ target, attributeName }) => attributeName?.startsWith("data-") && !own(list).contains(target));
    if (!this.all.has(list) && !(isOverwritten ? isWork || hasMarks(twin) : isSummed())) return;
    this.all.add(list);
    for (const figure of figures) this.#figures.add(figure);
    for (const row of isOverwritten ? [] : rows.map((one) => copy.twinOf(one) as Element))
      if (!markOf(row, AFTER))
        setAttribute(row, AFTER, `${rowsOf(list).filter((one) => drawn.numbers.has(one)).length}`);
  }

  /** Takes a list in which the person has marked a row. */
  followMarked(list: Element): void {
    const { drawn, held, nextLoad } = this.parts;
    const isScripts = drawn.rows.has(list) && !drawn.isRead(list) && !held.has(list) && !closest(list, TAKES_WORK);
    if (!isScripts || this.all.has(list) || this.#ofFile.has(list) || isBarOfControls(list)) return;
    // A script that draws its rows only into an empty list leaves them to the file from now on.
    const [first] = drawn.rows.get(list)?.keys() ?? [];
    if (nextLoad.seedsWith(first, list).length === 0) this.all.add(list);
  }

  followTally(tally: Element): void {
    if (this.all.has(tally) || this.#figures.has(tally) || this.isInDrawn(tally) || !this.parts.copy.twinOf(tally))
      return;
    this.all.add(tally);
    this.#tallies.add(tally);
  }

  readonly #isTally = (list: Element): boolean =>
    this.#tallies.has(list) || markOf(this.parts.copy.twinOf(list), STEPS) === "tally";

  readonly #isNameless = (list: Element): boolean => this.#isTally(list) || isBoard(list);

  get hasCells(): boolean {
    return [...this.all].some(this.#isNameless);
  }

  get result(): Result {
    const result = resultOf([...this.all], this.#isTally);
    return this.parts.filter.isOn ? [result[0]] : result;
  }

  /** Call before an action. */
  noteBoards(): void {
    const { drawn } = this.parts;
    const boards = [...drawn.lists].filter((list) => !drawn.isRead(list) && isBoard(list));
    this.#boards = new Map(boards.map((board) => [board, formOfCells(board)]));
  }

  /** Those that have changed since. */
  get changedBoards(): Element[] {
    return [...this.#boards].flatMap(([board, form]) => (formOfCells(board) === form ? [] : board));
  }

  /** Whether a row has moved here from a list that the script reads from the file. It will read this one too, which was empty. */
  #comesFromFile(gained: Element[], records: MutationRecord[]): boolean {
    const { copy, remembered } = this.parts;
    const names = new Set(gained.map(stemOf).filter(Boolean));
    return [...Map.groupBy(records, ({ target }) => target)].some(([list, together]) => {
      const hasLost = (node: Node): boolean =>
        names.has(stemOf(node)) && !rowsOf(list).some((row) => stemOf(row) === stemOf(node));
      const twin = copy.twinOf(list);
      return (
        twin &&
        !hasMarks(twin) &&
        together.some(({ removedNodes }) => [...removedNodes].some(hasLost)) &&
        remembered.has(list)
      );
    });
  }

  /** Marks the lists while the file has entries for them, and their figures while only the script's memory has the rows. */
  mark(hasEntries: boolean, isInMemory: boolean): void {
    const { copy, drawn } = this.parts;
    for (const list of this.all) {
      const twin = copy.twinOf(list) as Element;
      setAttribute(twin, STEPS, hasEntries ? (markOf(twin, STEPS) ?? this.#drawingOf(list)) : null);
    }
    for (const list of this.parts.repeats.lists.read)
      for (const row of drawn.numbers.has(rowsOf(list)[0] ?? list) && !drawn.emptied.has(list)
        ? []
        : rowsOf(copy.twinOf(list) as Node))
        for (const name of [AFTER, DRAWN]) setAttribute(row, name, null);
    const hasWork = isInMemory && [...this.all].some((list) => hasMarks(copy.twinOf(list) as Node));
    for (const figure of hasWork ? this.#figures : []) {
      const place = copy.twinOf(figure) ? figure : parentOf(topOfRendering(copy, figure) ?? document);
      const isAround = (list: Element): boolean => place !== list && own(place as Node).contains(list);
      if (place instanceof Element && ![...this.all].some(isAround))
        setAttribute(copy.twinOf(place) as Element, COUNTED, markOf(copy.twinOf(place), COUNTED) ?? "");
    }
    for (const copied of hasWork ? [] : copy.root.querySelectorAll(`[${COUNTED}]`)) setAttribute(copied, COUNTED, null);
  }

  #drawingOf(list: Element): Drawing {
    const { drawn } = this.parts;
    if (this.#isTally(list)) return "tally";
    if (drawn.isDrawnByLoad(list)) return "load";
    return drawn.isOverwritten(list) ? "whole" : "row";
  }

  /** Call last, after any answer to the person. */
  noteFigures(): void {
    const { copy } = this.parts;
    for (const copied of copy.root.querySelectorAll(`[${COUNTED}]`))
      setAttribute(copied, COUNTED, copied.hasAttribute(STEPS) ? "" : numbersOf(copy.shown(copied) ?? copied));
  }

  get areCounted(): boolean {
    return this.#figures.size > 0;
  }

  get rows(): Element[] {
    return [...this.all].flatMap(rowsOf);
  }

  /** The person's rows in the file. */
  get theirs(): Element[] {
    const lists = [...this.all].map((list) => rowsOf(this.parts.copy.twinOf(list) as Node));
    return lists.flatMap((rows) =>
      rows.filter((row) => markOf(row, AFTER) && !(rows.length === 1 && isMessage(row, []))),
    );
  }

  /** The names of the script's own rows. */
  get scripts(): string[] {
    return [...this.all].flatMap((list) => [...(this.parts.drawn.rows.get(list)?.values() ?? [])]).map(withoutFigures);
  }

  /** Whether a figure is too big to be a count of the rows. */
  get hasSum(): boolean {
    const figures = this.figures.match(FIGURES) ?? [];
    return figures.some((text) => figureIn(text) > this.rows.length + this.theirs.length || text.includes("."));
  }

  /** All that the rows show of the script's data. */
  get state(): string {
    return JSON.stringify([
      [...this.all].map((list) => (this.#isNameless(list) ? formOfCells(list) : rowsOf(list).map(lookOf))),
      this.theirs.map(stemOf),
    ]);
  }

  get figures(): string {
    return [...this.#figures]
      .filter((one) => own(one).isConnected && !this.all.has(one as Element))
      .map(textOf)
      .join("\n");
  }

  /** The fields in the rows, and the rows. More of the first alone means that a row is being edited. */
  get size(): [drafts: number, rows: number] {
    return [[...this.all].reduce((sum, list) => sum + own(list).querySelectorAll(DRAFT).length, 0), this.rows.length];
  }
}
