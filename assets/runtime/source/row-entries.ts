/** Writes the steps by which the person adds, changes or removes a row of a script's list to the file. See entries.ts. */

import type { Changes } from "../changes";
import { isField } from "../place";
import { type Aside, ENTERED, STEPS } from "./aside";
import { setAttribute } from "./attributes";
import type { DrawnLists } from "./drawn-lists";
import { COUNTED, type Entry, type Piece, piecesWithSteps, UNSEEN } from "./entries";
import { changedFigures } from "./figures";
import { surelyFilters } from "./filter-controls";
import { folded } from "./folding";
import type { HeldLists } from "./held-lists";
import type { ListChange } from "./list-change";
import type { NextLoad } from "./next-load";
import { closest, holds, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { BOX, lineOf, lookOf, type Standing, standingOf, successorOf } from "./row-looks";
import {
  AFTER,
  beyond,
  controlIn,
  hasMarks,
  keyOf,
  markOf,
  REMOVED,
  removedFrom,
  rowsOf,
  saysItDeletes,
} from "./row-marks";
import { isTicked } from "./row-matching";
import { isSearchField } from "./search-field";
import { identityOf, type Step, targetOf } from "./steps";
import { shownBy, Trail, type Use } from "./trail";
import { plainly, shownText } from "./words";

const MOST_TURNS = 40;
const DRAFT = "input:not([persist], [type=checkbox], [type=radio]), textarea:not([persist])";

/** The row in which the person has used a control, as it was then. */
interface Used extends Standing {
  list: Element;
  look: string;
  /** What it said in the file, if it was one of the person's. */
  line?: string;
  drafts: number;
  isTicked: boolean;
}

interface Parts extends Pick<Changes, "copy" | "rendering"> {
  aside: Aside;
  drawn: DrawnLists;
  nextLoad: NextLoad;
  held: HeldLists;
}

const draftsIn = (row: Element): number => own(row).querySelectorAll(DRAFT).length;

/** Such as a pager, which a script draws from its list. */
const isBarOfControls = (list: Element): boolean =>
  rowsOf(list).length > 1 &&
  rowsOf(list).every((row) => !keyOf(row) || !holds(row, ":not(button, a, li, span)")) &&
  rowsOf(list).every((row) => holds(row, "button, a") && surelyFilters([row.querySelector("button, a") ?? row]));

export class RowEntries {
  readonly #trail: Trail<Used>;
  /** The lists that have or may get entries, each with what the person's rows said and the names of the removed ones. */
  readonly #lists = new Map<Element, { rows: { line: string; name: string }[]; removed: string[] }>();
  /** How the row of a piece looked before each run of its steps, and where that run begins. */
  readonly #looks = new WeakMap<Element, Map<string, number>>();
  /** The uses that have been made into steps. */
  readonly #spent = new WeakSet<Use<Used>>();

  /** The latest that a script has answered, other than a filter's. */
  #answered: Use<Used> | undefined;
  /** The way to the rows that show now, and the last use in it. */
  #view: Step[] = [];
  #turn: Use<Used> | undefined;
  /** The pieces that stand for a change which one of the file's rows still lacks. */
  readonly unseen = new Map<HTMLTemplateElement, Element>();

  constructor(private readonly parts: Parts) {
    const { copy } = parts;
    for (const copied of copy.root.querySelectorAll(`:has(> [${AFTER}]), [${REMOVED}]`))
      this.#remember(copy.twinOf(copied) as Element);
    const hasScripts = (): boolean => [...document.scripts].some(({ src }) => !src.includes("/_/"));
    this.#trail = new Trail((path) => this.#usedIn(path), hasScripts);
  }

  /** Call once an answer to the person is in the copy. `records` are all its changes. With `isLost`, they have been told that it won't come back. */
  note(changes: ListChange[], gained: Element[], records: MutationRecord[], isLost: boolean): void {
    const use = this.#trail.latest;
    if (use && !surelyFilters(use.path)) this.#answered = use;
    const lists = new Set([...changes.map(({ list }) => list), ...gained.map((row) => parentOf(row) as Element)]);
    const used = use && this.#subjectOf(use);
    if (used) lists.add(used.list);
    for (const list of lists) this.#follow(list, gained, records);
    if (this.#lists.size === 0 || !(lists.size > 0 || this.#hasChanged())) return;
    const pieces = piecesWithSteps(this.parts.copy);
    const isOpen = use !== undefined && !this.#spent.has(use) && !surelyFilters(use.path);
    const isExplained =
      isOpen && ((used && this.#noteRow(use, used, pieces, isLost)) || this.#noteOutside(use, pieces));
    if (isExplained && use.gesture !== "change") this.#spent.add(use);
    if (isExplained) this.#trail.uses = [];
    this.#settle(Boolean(isExplained));
  }

  /** For a new row that a list doesn't show, and whose words have been set aside. Reports whether a load will make it again. */
  noteUnseenRow(list: Element | undefined, words: string): boolean {
    const use = this.#lastWork;
    if (!use || !list) return false;
    const inFile = plainly(shownText(this.parts.copy.twinOf(document.body) as Node));
    const namesakes = inFile.includes(plainly(words.split(" · ")[0])) ? 1 : undefined;
    this.#write(list, { words, isUnseen: true, namesakes, steps: [{ ...this.#stepOf(use, words), at: use.at }] });
    return true;
  }

  /** The same for a change that has taken one of the file's rows out of view. */
  noteUnseenChange(list: Element, copied: Element): boolean {
    const use = this.#lastWork;
    const lead = use ? this.#leadOf(use) : [];
    if (!lead[0]?.row) return false;
    const steps = lead.map((one) => this.#stepOf(one, typedIn(one), one.row?.row));
    this.unseen.set(this.#write(list, { was: lead[0].row.name, row: lineOf(copied), isUnseen: true, steps }), copied);
    return true;
  }

  /** Call when the latest use has only brought other rows into view. */
  noteTurn(): void {
    const use = this.#trail.latest;
    if (
      !use ||
      use === this.#turn ||
      use.gesture === "blur" ||
      saysItDeletes(use.path) ||
      /\badd\b|\+/i.test(controlIn(use.path))
    )
      return;
    this.#turn = use;
    const { element } = use.control;
    const on = targetOf(use.control);
    const isSearch = isField(element) && use.gesture !== "click";
    if (isSearch && !(element instanceof HTMLSelectElement || isSearchField(element))) return;
    const step: Step = { do: use.gesture, on, fill: isSearch ? [[on, element.value]] : undefined };
    this.#view = [...this.#view.filter((other) => !(isSearch && other.on === on)), step].slice(-MOST_TURNS);
  }

  get #lastWork(): Use<Used> | undefined {
    const last = this.#trail.uses.findLast(({ path }) => !surelyFilters(path));
    return last && last.at > (this.#answered?.at ?? 0) ? last : this.#answered;
  }

  #usedIn(path: EventTarget[]): Used | undefined {
    const { copy, drawn } = this.parts;
    const isList = (list: Node | null): boolean =>
      list instanceof Element &&
      (this.#lists.has(list) || drawn.rows.has(list) || drawn.emptied.has(list) || this.parts.held.has(list));
    const rows = path.filter((node): node is Element => node instanceof Element && isList(parentOf(node)));
    const row = rows.find((one) => this.#lists.has(parentOf(one) as Element)) ?? rows[0];
    if (!row) return undefined;
    const [list, twin] = [parentOf(row) as Element, copy.twinOf(row)];
    return {
      ...standingOf(row, this.#rowsWith(list)),
      list,
      look: lookOf(row),
      line: twin && markOf(twin, AFTER) ? lineOf(twin) : undefined,
      drafts: draftsIn(row),
      isTicked: isTicked(row),
    };
  }

  #rowsWith(list: Element): Element[] {
    return [...new Set([list, ...this.#lists.keys()])].flatMap(rowsOf);
  }

  /** The row that a use is about. Editing it may have begun with an earlier one, and go on in a form elsewhere. */
  #subjectOf(use: Use<Used>): Used | undefined {
    return this.#leadOf(use)[0].row;
  }

  #leadOf(use: Use<Used>): Use<Used>[] {
    const earlier = this.#trail.uses.filter((other) => other !== use);
    const isStart = ({ row }: Use<Used>): boolean =>
      row !== undefined && (!use.row || (row.index === use.row.index && row.drafts < use.row.drafts));
    const start = earlier.findLast(isStart);
    return start && !start.control.element.matches(BOX) ? [start, use] : [use];
  }

  /** A list counts if each load draws it without the file's rows, or works out a figure without looking at them. */
  #follow(list: Element, gained: Element[], records: MutationRecord[]): void {
    const { copy, drawn, nextLoad, rendering } = this.parts;
    const twin = copy.twinOf(list);
    if (!twin || isBarOfControls(list) || closest(list, TAKES_WORK) || this.parts.held.has(list)) return;
    const rows = gained.filter((row) => parentOf(row) === list && copy.twinOf(row));
    const figures = changedFigures(records, list, gained);
    const isOfLoad = (figure: Node): boolean => rendering.changes.has(figure) || !copy.twinOf(figure);
    const isSummed =
      rows.length === 1 &&
      figures.some(isOfLoad) &&
      !nextLoad.findsRows(rows[0]) &&
      !records.some(({ target, attributeName }) => attributeName?.startsWith("data-") && !own(list).contains(target));
    const isDrawn = hasMarks(twin) || (drawn.isOverwritten(list) && drawn.rows.has(list));
    if (!this.#lists.has(list) && !(drawn.isOverwritten(list) ? isDrawn : isSummed)) return;
    if (!this.#lists.has(list)) this.#lists.set(list, { rows: [], removed: [] });
    if (!drawn.isOverwritten(list) && !isSummed && markOf(twin, COUNTED) === null) return;
    if (!drawn.isOverwritten(list))
      for (const row of rows.map((one) => copy.twinOf(one) as Element))
        if (!markOf(row, AFTER))
          setAttribute(row, AFTER, `${rowsOf(list).filter((one) => drawn.numbers.has(one)).length}`);
    if (hasMarks(twin) && (figures.length > 0 || document.querySelector("canvas"))) setAttribute(twin, COUNTED, "");
  }

  #theirs(list: Element): Element[] {
    return rowsOf(this.parts.copy.twinOf(list) as Node).filter((row) => markOf(row, AFTER));
  }

  #remember(list: Element): void {
    const rows = this.#theirs(list).map((row) => ({ line: lineOf(row), name: keyOf(row) }));
    this.#lists.set(list, { rows, removed: removedFrom(this.parts.copy.twinOf(list)) });
  }

  /** What has become of the person's rows of a list since it was remembered. */
  #changeOf(list: Element): { fresh: Element[]; gone: string[]; drifted: Map<string, Element>; removed: string[] } {
    const { rows, removed } = this.#lists.get(list) ?? { rows: [], removed: [] };
    const theirs = this.#theirs(list);
    const fresh = beyond(
      theirs,
      rows.map(({ line }) => line),
      lineOf,
    );
    const byName = Map.groupBy(
      beyond(rows, theirs.map(lineOf), ({ line }) => line),
      ({ name }) => name,
    );
    const drifted = new Map(
      fresh.flatMap(
        (row) =>
          byName
            .get(keyOf(row))
            ?.splice(0, 1)
            .map(({ line }) => [line, row] as const) ?? [],
      ),
    );
    const moved = new Set(drifted.values());
    return {
      fresh: fresh.filter((row) => !moved.has(row)),
      gone: [...byName.values()].flat().map(({ line }) => line),
      drifted,
      removed: beyond(removedFrom(this.parts.copy.twinOf(list)), removed, (name) => name),
    };
  }

  #hasChanged(): boolean {
    return [...this.#lists.keys()].some((list) => {
      const { fresh, gone, drifted } = this.#changeOf(list);
      return fresh.length + gone.length + drifted.size > 0;
    });
  }

  /** Reports whether the use has done anything to that row. */
  #noteRow(use: Use<Used>, used: Used, pieces: Piece[], isLost: boolean): boolean {
    if (!this.#lists.has(used.list)) return false;
    const { copy } = this.parts;
    const [lead, change] = [this.#leadOf(use), this.#changeOf(used.list)];
    const isMine = ({ list, entry }: Piece): boolean =>
      list === used.list &&
      (used.line === undefined ? entry.was === used.name && !entry.isGone : entry.row === used.line);
    const piece = pieces.findLast(isMine);
    const now = successorOf(use.row ?? used, this.#rowsWith(used.list));
    const isRemoved = used.line === undefined ? change.removed.includes(used.name) : change.gone.includes(used.line);
    const row = isRemoved && saysItDeletes(use.path) ? undefined : now;
    if (row && (draftsIn(row) > used.drafts || lookOf(row) === used.look)) return false;
    if (!row && !isRemoved && (!use.row || saysItDeletes(use.path))) return false;
    const steps = lead.map((one) =>
      this.#stepOf(one, row ? shownBy(row) : `${used.look} ${typedIn(one)}`, one.row?.row),
    );
    const was = piece ? piece.entry.was : used.line === undefined ? used.name : undefined;
    if (!row && isRemoved) {
      if (piece) this.parts.aside.drop(piece.piece);
      if (was !== undefined) this.#write(used.list, { was, isGone: true, steps });
      return true;
    }
    const twin = copy.twinOf(row);
    const isKept = !row || markOf(twin, AFTER) || piece || (!isLost && isTicked(row) !== used.isTicked);
    if (!isKept || (!piece && was === undefined)) return true;
    const entry: Entry = { ...piece?.entry, was, steps: piece?.entry.steps ?? [], isUnseen: row ? undefined : true };
    if (row) entry.row = twin && markOf(twin, AFTER) ? lineOf(twin) : undefined;
    const looks = (piece && this.#looks.get(piece.piece)) ?? new Map<string, number>();
    const last = entry.steps.at(-1);
    const isAgain = use.gesture === "change" && last?.do === "change" && last.on === steps[0].on;
    if (!isAgain && !looks.has(used.look)) looks.set(used.look, entry.steps.length);
    // Steps that lead back to an earlier look are of no use.
    const back = row && parentOf(row) === used.list ? looks.get(lookOf(row)) : undefined;
    entry.steps =
      back === undefined ? [...entry.steps.slice(0, isAgain ? -1 : undefined), ...steps] : entry.steps.slice(0, back);
    const shorter =
      row && used.line && back === undefined && folded(piece?.entry.steps ?? [], steps, used.line, lineOf(row));
    if (shorter) entry.steps = shorter;
    for (const [look, from] of looks)
      if (from >= entry.steps.length || shorter || (row && parentOf(row) !== used.list)) looks.delete(look);
    if (entry.steps.length > 0)
      this.#looks.set(this.#write(row ? (parentOf(row) as Element) : used.list, entry, piece), looks);
    else if (piece) this.parts.aside.drop(piece.piece);
    return true;
  }

  /** The same for a control that adds a row, changes one of the person's, or removes several of the script's. */
  #noteOutside(use: Use<Used>, pieces: Piece[]): boolean {
    const { copy, drawn } = this.parts;
    const changes = [...this.#lists.keys()].map((list) => ({ list, ...this.#changeOf(list) }));
    for (const { list, fresh, gone, drifted, removed } of changes) {
      const [row] = fresh.filter((one) => !this.#unseenPiece(one, pieces));
      const [[line, changed] = []] = drifted;
      const old = row
        ? gone.length === 1 && fresh.length === 1
          ? gone[0]
          : undefined
        : drifted.size === 1 && gone.length + removed.length === 0
          ? line
          : undefined;
      const piece = pieces.find((one) => one.list === list && old !== undefined && one.entry.row === old);
      const saved = row ?? (piece && changed);
      if (!saved) continue;
      const step = this.#stepOf(use, shownBy(copy.twinOf(saved) ?? saved));
      const namesakes =
        [...(drawn.rows.get(list)?.values() ?? [])].filter((name) => name === keyOf(saved)).length || undefined;
      const was = fresh.length === 1 && removed.length === 1 ? removed[0] : undefined;
      const entry = piece?.entry ?? { was, namesakes, steps: [] };
      this.#write(
        list,
        { ...entry, row: lineOf(saved), steps: [...entry.steps, piece ? step : { ...step, at: use.at }] },
        piece,
      );
      return true;
    }
    for (const { list, removed } of changes) this.#noteRemoved(use, list, removed);
    return changes.some(({ gone, removed }) => gone.length + removed.length > 0);
  }

  /** A row's own button is surer than one that may take other rows along. */
  #noteRemoved(use: Use<Used>, list: Element, names: string[]): void {
    const rows = [...(this.parts.drawn.rows.get(list) ?? [])];
    const rest = names.filter((was) => {
      const row = rows.find(([, name]) => name === was)?.[0] as Element | undefined;
      const buttons = [...(row ? own(row).querySelectorAll("button, a") : [])].filter((one) => saysItDeletes([one]));
      if (buttons.length === 1)
        this.#write(list, { was, isGone: true, steps: [{ do: "click", on: targetOf(identityOf(buttons[0]), row) }] });
      return buttons.length !== 1;
    });
    if (rest.length > 0 && rowsOf(this.parts.copy.twinOf(list) as Node).length <= 1)
      this.#write(list, { isGone: true, all: rest, steps: [this.#stepOf(use, "")] });
  }

  #unseenPiece(row: Element, pieces: Piece[]): Piece | undefined {
    return pieces.find(
      ({ entry }) => entry.words && plainly(shownBy(row)).includes(plainly(entry.words.split(" · ")[0])),
    );
  }

  /** Has each entry follow its row, or go with it. Only what a step has done may change the figures of other rows. */
  #settle(isExplained: boolean): void {
    const { aside, copy } = this.parts;
    const pieces = piecesWithSteps(copy);
    for (const list of this.#lists.keys()) {
      const { fresh, drifted } = this.#changeOf(list);
      const mine = pieces.filter((piece) => piece.list === list);
      for (const row of fresh) {
        const piece = this.#unseenPiece(row, mine);
        if (piece) piece.entry = { steps: piece.entry.steps, row: lineOf(row) };
        if (piece) this.#write(list, piece.entry, piece);
      }
      const free = Map.groupBy(this.#theirs(list), lineOf);
      const removed = removedFrom(copy.twinOf(list));
      for (const piece of mine.toReversed()) {
        const { row, was, isGone, isUnseen } = piece.entry;
        if (isGone && was !== undefined && !removed.includes(was)) aside.drop(piece.piece);
        if (row === undefined || free.get(row)?.pop()) continue;
        const now = drifted.get(row);
        if (now && (isExplained || isUnseen || isOnlyRetimed(row, lineOf(now))))
          this.#write(list, { ...piece.entry, row: lineOf(now), isUnseen: undefined }, piece);
        else aside.drop(piece.piece);
      }
      this.#remember(list);
    }
  }

  /** Drops the entries whose words have gone, and the marks of lists that have no entry. */
  tidy(): void {
    const { aside, copy } = this.parts;
    if (!copy.root.querySelector(`[${STEPS}], [${COUNTED}]`)) return;
    for (const [piece, copied] of this.unseen)
      if (piece.isConnected && !this.parts.held.isUnseen(copied)) aside.drop(piece);
    const words = aside.all(ENTERED).map(({ content }) => textOf(content));
    const pieces = piecesWithSteps(copy);
    for (const { piece, entry, list } of pieces)
      if (!list || (entry.words && !words.includes(entry.words))) aside.drop(piece);
    for (const twin of copy.root.querySelectorAll(`:is([${STEPS}], [${COUNTED}]):not(template)`)) {
      if (pieces.some(({ piece, list }) => piece.isConnected && list === copy.twinOf(twin))) continue;
      setAttribute(twin, STEPS, null);
      if (!hasMarks(twin)) setAttribute(twin, COUNTED, null);
    }
  }

  #stepOf(use: Use<Used>, shown: string, row?: Element): Step {
    const lists = [...this.#lists.keys()];
    const isListed = (field: Element): boolean =>
      lists.some((list) => own(list).contains(field)) ||
      (!field.isConnected &&
        closest(field, "li, tr") !== null &&
        !use.path.includes(closest(field, "li, tr") as Element));
    return this.#trail.stepOf(use, shown, isListed, row);
  }

  #write(list: Element, entry: Entry, old?: Piece): HTMLTemplateElement {
    const { aside, copy, drawn } = this.parts;
    const twin = copy.twinOf(list) as Element;
    const taken = [...copy.root.querySelectorAll(`[${STEPS}]`)].map((one) => Number(markOf(one, STEPS)) || 0);
    if (!markOf(twin, STEPS)) setAttribute(twin, STEPS, `${Math.max(0, ...taken) + 1}`);
    const waits = entry.waits ?? (drawn.isDrawnByLoad(list) || undefined);
    const text = JSON.stringify({
      ...entry,
      view: old ? entry.view : entry.was !== undefined && this.#view.length > 0 ? this.#view : undefined,
      waits,
      isHeld: this.parts.held.has(list) || undefined,
      wipes: (!waits && drawn.isOverwritten(list)) || undefined,
    });
    if (old && text === textOf(old.piece.content) && old.list === list) return old.piece;
    return aside.write(
      { [STEPS]: markOf(twin, STEPS), [UNSEEN]: entry.words ? "" : null },
      [new Text(text)],
      old?.piece,
    );
  }
}

/** What was typed in the row's own fields. A row that has gone out of view shows it elsewhere. */
const typedIn = ({ fields, row, answers }: Use<Used>): string =>
  [...[...fields].flatMap(([field, { state }]) => (row && own(row.row).contains(field) ? state : [])), ...answers].join(
    " ",
  );

/** Whether two lines differ only as "2 min ago" and "just now" do. */
function isOnlyRetimed(...lines: string[]): boolean {
  const timeless = (line: string): string =>
    line.replace(
      /just now|today|yesterday|overdue|tomorrow|(in )?(\d+|an?) ?(s|m|h|d|sec|min|hour|day|week|month|year)\w*( ago| left)?\b/gi,
      "",
    );
  return timeless(lines[0]) === timeless(lines[1]);
}
