/** Writes the person's actions on the lists in a script's memory to the file. See entries.ts. */

import type { Causes } from "../early/cause";
import type { Aim } from "./aim";
import { type Answer, followAnswer, isOnlyCounted } from "./answered-lists";
import { type Aside, STEPS } from "./aside";
import { codeOf, type Entry, piecesWithSteps, UNSEEN } from "./entries";
import { DELETED, valuesOf, withoutDeleted, withValue } from "./entry-groups";
import { type Base, entryFor, isMarking, withNewName } from "./entry-maker";
import { isKeptByPage } from "./kept-by-page";
import { type ListParts, MemoryLists } from "./memory-lists";
import { textOf } from "./nodes";
import { hasText, storesOnLeaving } from "./page-data";
import { lineOf } from "./row-looks";
import { AFTER, controlIn, markOf, removedFrom, saysItDeletes, stemOf } from "./row-marks";
import { shownBy } from "./step-maker";
import type { Write } from "./stored";
import { Trail } from "./trail";
import { isView, type Use } from "./uses";
import { hasLetters, plainly } from "./words";

/** A load does each entry again, and the script draws its list each time. */
const MOST_ENTRIES = 2000;
const MOST_STATES = 20;

interface Parts extends ListParts {
  aim: Aim;
  aside: Aside;
  causes: Causes;
}

export class EntryLog {
  /** Hears that only a load can tell the script of an Undo. */
  onUndo?: () => void;
  readonly lists: MemoryLists;
  readonly trail: Trail;
  /** Pieces that go with the next write. */
  readonly needless = new Set<Element>();
  #base: Base | undefined;
  /** The latest action that has an entry, with the uses that led up to it. A script may go on answering it. */
  #last: { uses: Use[]; base: Base } | undefined;
  /** The log that has led to each of the latest states. One that comes again, as by an Undo, needs no more. */
  readonly #logs = new Map<string, Entry[]>();
  #written: { log: Entry[]; text: string } | undefined;
  /** The page keeps its lists by its own means. */
  #hasStored: boolean | undefined;
  /** Entered texts that an action has deleted, such as a card in a column. */
  readonly #erased = new Set<string>();
  #isEditing = false;
  #words: string | undefined;

  constructor(private readonly parts: Parts) {
    this.lists = new MemoryLists(parts);
    this.trail = new Trail((list) => this.lists.isDrawn(list));
    this.trail.onBegin = (): void => this.#begin();
    this.trail.onTurn = (): void => this.#logs.clear();
    this.trail.onAsked = (use): void => {
      if (this.#last?.uses.at(-1) === use) this.#write(this.#last.base.log);
    };
    // A script may take what is typed in a row, and show no sign of it.
    this.trail.onRowField = (use): void => {
      if (use.row && this.lists.all.has(use.row.list) && !this.#isStored) this.#take(use, true);
    };
  }

  /** Call once an answer is in the copy. Reports whether it has an entry, or needs none. */
  note(answer: Answer): boolean {
    const { lists } = answer;
    if (this.#isStored && this.needless.size > 0) this.#write([]);
    if (this.#isStored) return false;
    const use = this.parts.aim.isUndo ? undefined : this.trail.latest;
    if (answer.records.length === 0) return false;
    if (use)
      use.isStored ||= isKeptByPage(
        this.parts,
        use,
        answer.saved,
        this.lists.theirs.length > 0 || answer.gained.some((row) => markOf(this.parts.copy.twinOf(row), AFTER)),
      );
    if (use?.isStored) return true;
    followAnswer(this.lists, this.trail, use, answer);
    if (this.lists.all.size === 0) return false;
    if (use && !isView(use) && this.#take(use, isOnlyCounted(this.lists, use, answer))) return true;
    // Our own Undo has put rows back, of which the script knows nothing.
    const isUndo = this.parts.aim.isUndo && lists.some(({ list }) => this.lists.all.has(list));
    if (isUndo && this.#base) this.#logs.set(this.#base.state, this.#base.log);
    const undone = isUndo ? (this.#logs.get(this.lists.state) ?? this.#last?.base.log) : undefined;
    if (isUndo) {
      this.#last = undefined;
      this.trail.end();
    }
    if (undone && this.lists.areCounted) this.onUndo?.();
    if (undone || lists.length > 0) this.#write(this.#nameUnseen(undone ?? this.#log));
    return false;
  }

  /** Takes what the page has stored by its own means. If that is about these lists, an entry would do its action twice. */
  takeStored({ after }: Write): void {
    const names = [...this.lists.rows.map(stemOf), ...this.#log.flatMap(({ from = [] }) => from)].filter(Boolean);
    // What is stored of a mark has no name to be known by. But it follows that action, or a press of Save.
    const use = this.trail.latest;
    const isOfMark =
      this.#log.at(-1)?.result && (use === this.#last?.uses.at(-1) || /\bsave/i.test(controlIn(use?.path ?? [])));
    if (!isOfMark && !names.some((name) => hasText(after, name))) return;
    this.#hasStored = true;
    this.#write([]);
  }

  /** For a new row that the list doesn't show, and whose words have been set aside. Reports whether it has an entry. */
  noteUnseenRow(list: Element, words: string): boolean {
    const use = this.#isStored ? undefined : this.trail.latestWork;
    this.lists.follow(list, [], [], true);
    if (!use || !this.lists.all.has(list)) return false;
    this.#words = words;
    this.#logs.clear();
    return this.#take(use, true);
  }

  get #isStored(): boolean {
    this.#hasStored ??= storesOnLeaving(this.parts.causes);
    return this.#hasStored || this.parts.repeats.lists.read.size > 0;
  }

  /** With the entries of rows that have been deleted in this tab, since an Undo may bring one back. */
  get #log(): Entry[] {
    const inFile = piecesWithSteps(this.parts.copy).flatMap(({ piece, entry }) =>
      entry.isHeld || this.needless.has(piece) ? [] : entry,
    );
    return this.#written?.text === JSON.stringify(inFile) ? this.#written.log : inFile;
  }

  #now(): Base {
    const { state, figures, theirs, size, all } = this.lists;
    const rows = theirs.map((row) => ({ name: stemOf(row), line: lineOf(row) }));
    const removed = [...all].flatMap((list) => removedFrom(this.parts.copy.twinOf(list))).length;
    return { log: this.#log, state, figures, rows, size, removed };
  }

  /** An edit in a row takes several actions. One that is given up leaves nothing. */
  #begin(): void {
    this.lists.noteBoards();
    const isEditing = this.#isEdit();
    if (this.#isEditing && !isEditing) this.trail.forget();
    this.#isEditing = isEditing;
    if (!isEditing) this.#base = this.#now();
  }

  #isEdit(): boolean {
    const [drafts, rows] = this.lists.size;
    const [oldDrafts, oldRows] = this.#base?.size ?? [drafts, rows];
    return drafts > oldDrafts && rows <= oldRows;
  }

  /** Reports whether the use has an entry now. */
  #take(use: Use, isSure: boolean): boolean {
    const last = this.#last?.uses.at(-1);
    // Each key that is typed in a field takes the place of the last.
    const isSame =
      last === use ||
      (use.row !== undefined &&
        use.gesture === "change" &&
        last?.gesture === "change" &&
        last.control.element === use.control.element);
    // Another writer has changed the log since, which a late answer to the last action must not undo.
    if (isSame && this.#log !== this.#written?.log) return last === use;
    const base = isSame ? this.#last?.base : this.#base;
    const now = this.#now();
    if (!base || use.hasAsked || this.#isEdit() || now.log.length >= MOST_ENTRIES) return false;
    const isUnseen = now.state === base.state;
    if (isUnseen && (now.figures === base.figures || !base.figures) && !isSure && !isSame) return false;
    if (!isSame) this.#words = isSure ? this.#words : undefined;
    const isMark = isMarking(base, now) && !this.#words;
    const lead = isSame
      ? (this.#last?.uses.slice(0, -1) as Use[])
      : [...this.trail.leadOf(use), ...(isMark ? this.trail.takeTurns() : [])].sort((a, b) => a.at - b.at);
    if (isSame && last !== use) use.row = last?.row;
    this.#last = { uses: [...lead, use], base };
    this.trail.forget(use);
    this.#isEditing = false;

    const entry = {
      ...entryFor(this.#last.uses, [base, now], this.lists, this.trail, this.#words),
      code: codeOf(this.parts.copy),
    };
    const isErased = (text: string): boolean =>
      hasLetters(text) && hasText(base.state, text) && !hasText(now.state, text);
    const texts = saysItDeletes(use.path) && !entry.gone ? valuesOf(base.log.flatMap(({ steps }) => steps)) : [];
    for (const text of texts.filter(isErased)) this.#erased.add(text);
    for (const text of valuesOf(entry.steps)) this.#erased.delete(text);
    // A script may count the moves, also those that have changed nothing.
    const isBack = !(isMark && this.lists.hasCells) && !entry.gone && !isSure && !isUnseen;
    this.#logs.set(base.state, base.log);
    if (isUnseen) this.#logs.clear();
    if (this.#logs.size > MOST_STATES) this.#logs.delete(this.#logs.keys().next().value as string);
    this.#write((isBack && this.#logs.get(now.state)) || withNewName(base, entry));
    this.#base = { ...now, log: this.#log };
    return true;
  }

  /** A row that was added out of view may show now. */
  #nameUnseen(log: Entry[]): Entry[] {
    const named = new Set(log.flatMap(({ to = [] }) => to));
    const rows = this.lists.theirs.filter((row) => !named.has(stemOf(row)));
    return log.map((entry) => {
      const row =
        entry.words && rows.find((one) => plainly(shownBy(one)).includes(plainly(`${entry.words}`.split(" · ")[0])));
      return row ? { ...entry, words: undefined, to: [stemOf(row)], line: lineOf(row) } : entry;
    });
  }

  #write(all: Entry[]): void {
    const { aside, copy } = this.parts;
    const { theirs, scripts, rows } = this.lists;
    const erased = [...this.#erased].filter((text) => ![...rows, ...theirs].some((row) => textOf(row).includes(text)));
    const left = withoutDeleted(all, new Set([...[...theirs, ...rows].map(stemOf), ...scripts]));
    const log = erased.reduce((so, text) => withValue(so, text, DELETED), left);
    this.#written = { log: all, text: JSON.stringify(log) };
    const pieces = piecesWithSteps(copy).flatMap(({ piece, entry }) => (entry.isHeld ? [] : piece));
    const texts = log.map((entry) => JSON.stringify(entry));
    const wanted = new Set(texts);
    // Most changes add or drop one. Any other takes the place of the next piece.
    for (let extra = pieces.length - texts.length, i = 0; extra > 0 && i < pieces.length; i++)
      if (!wanted.has(textOf(pieces[i].content)) && extra--) aside.drop(pieces.splice(i--, 1)[0]);
    for (const [i, text] of texts.entries())
      if (!pieces[i] || textOf(pieces[i].content) !== text)
        aside.write({ [STEPS]: "", [UNSEEN]: log[i].words ? "" : null }, [new Text(text)], pieces[i]);
    for (const piece of pieces.slice(texts.length)) aside.drop(piece);
    this.needless.clear();
    this.lists.mark(log.length > 0, !this.#isStored);
  }
}
