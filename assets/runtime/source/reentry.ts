/** On load, has a page's script do the person's actions again through its own controls, so that it knows their rows. See entries.ts. */

import { storageKey } from "../address";
import type { Changes } from "../changes";
import type { Reads } from "../early/reads";
import { STEPS } from "./aside";
import { dueEntries } from "./due-entries";
import { type Entry, hasOtherFigures, listsWithEntries, type Piece, piecesWithSteps, UNSEEN } from "./entries";
import { hasResult } from "./entry-results";
import { listOf } from "./list-change";
import type { MarkedLists } from "./marked-lists";
import { hasFoundSource, wasFound } from "./next-load";
import { own, parentOf, remove } from "./nodes";
import { canBeQuiet, Quiet } from "./quiet";
import { Replay } from "./replay";
import { lineOf } from "./row-looks";
import { AFTER, beyond, hasMarks, keyOf, markOf, removedFrom, rowsOf, stemOf, withoutFigures } from "./row-marks";
import { takeBackSideEffects } from "./side-effects";

/** In the tab's storage: the names of the rows that have gone wrong, for this many entries. */
const FAILED = "failed-steps";
/** A list that each load draws gets this long after another. */
const PATIENCE_MS = 1000;

/** Its result may be out of view. */
const changesView = ({ steps }: Entry): boolean => steps.length > 1 || steps.some(({ fill }) => fill);

export interface Outcome {
  lists: Element[];
  done: Piece[];
  undone: Piece[];
  /** Those whose result the script has by other means. */
  needless: Piece[];
}

export class Reentry {
  /** Hears of each list in a script's memory before the entries are done. */
  onStart?: (list: Element) => void;
  /** It has to call `handOn`, which tells the rest of the runtime what has been drawn. */
  onEnd = (_outcome: Outcome, handOn: () => void): void => handOn();
  /** The lists whose turn is to come, with what has been drawn in them. Nobody else gets that until then. */
  readonly #waiting = new Map<Node | null, MutationRecord[]>();
  readonly #pieces: Piece[];
  /** Where the person was, if we have reloaded the page. Another reload has to hand that on. */
  readonly #place = stored("place");
  #needless: Piece[] = [];
  #isDue = false;

  constructor(
    private readonly page: Pick<Changes, "copy" | "recording" | "rendering">,
    private readonly lists: MarkedLists,
  ) {
    this.#pieces = piecesWithSteps(page.copy);
    if (page.recording.causes?.actedAt !== undefined) return;
    for (const list of listsWithEntries(page.copy)) this.#waiting.set(list, []);
    if (this.#waiting.size === 0) return;
    this.#soon();
    const giveUp = ({ isTrusted }: Event): void => {
      if (isTrusted) this.#end([], []);
    };
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, giveUp, true);
  }

  /** Takes what rendering has done, and returns what needn't wait. */
  holdBack(records: MutationRecord[]): MutationRecord[] {
    if (this.#waiting.size === 0) return records;
    return records.filter((record) => {
      const list = listOf(this.page.copy, record);
      const held = record.type === "childList" ? this.#waiting.get(list) : undefined;
      if (held?.push(record) === 1) setTimeout(() => this.#run(), PATIENCE_MS);
      if (held) this.#soon();
      return !held || !this.#isInMemory(list as Node);
    });
  }

  get #lists(): Element[] {
    return [...this.#waiting.keys()] as Element[];
  }

  /** Otherwise the script reads it from the file, and each of its drawings counts. */
  #isInMemory(list: Node): boolean {
    return hasMarks(this.page.copy.twinOf(list) as Node);
  }

  /** A list that was empty may turn out to be one whose rows the script takes from the file. Or the script has been changed to. */
  #isRead(list: Element): boolean {
    const { copy, recording } = this.page;
    if (markOf(copy.twinOf(list), STEPS) === "tally") return recording.reads?.texts.has(list) === true;
    // A script that only appends may keep its total in the page too.
    if (
      markOf(copy.twinOf(list), STEPS) === "row" &&
      this.#lists.every((one) => markOf(copy.twinOf(one), STEPS) === "row")
    )
      if (!hasOtherFigures(copy) && !this.#pieces.some(({ entry }) => entry.result)) return true;
    // In an export our own reads can't be told from the page's.
    if ("htmlclayExport" in self) return false;
    const theirs = rowsOf(copy.twinOf(list) as Node).flatMap(
      (copied) => (markOf(copied, AFTER) && copy.twinOf(copied)) || [],
    );
    if (this.#pieces.every(({ entry }) => entry.result) && this.#pieces.length > 0)
      return hasFoundSource(copy, recording.reads as Reads, list);
    const shown = rowsOf(list).map(keyOf);
    const isFound =
      theirs.some((row) => wasFound(recording.reads, row)) || hasFoundSource(copy, recording.reads as Reads, list);
    return (
      theirs.length > 0 &&
      isFound &&
      beyond(theirs, shown).length < theirs.length &&
      !this.#pieces.some(({ entry }) => entry.to && entry.namesakes)
    );
  }

  /** In a task of its own, since the page is muffled meanwhile. A tab in the background has no frames. */
  #soon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    const isDrawn = ([list, held]: [Node | null, MutationRecord[]]): boolean =>
      held.length > 0 || ![STEPS, UNSEEN].some((name) => markOf(this.page.copy.twinOf(list), name) === "load");
    const run = (): void => {
      if (!this.#isDue) return;
      this.#isDue = false;
      this.page.recording.flush();
      if ([...this.#waiting].every(isDrawn)) void this.#run();
    };
    requestAnimationFrame(run);
    setTimeout(run);
  }

  /** Undefined where storage is forbidden, since nothing could be started over there. */
  get #failed(): string[] | undefined {
    const text = stored(FAILED);
    const [size, ...names] = text?.split("\n") ?? [];
    return text === undefined ? undefined : size === this.#size ? names : [];
  }

  get #size(): string {
    return `${this.page.copy.root.textContent?.length} ${this.#pieces.length}`;
  }

  async #run(): Promise<void> {
    const { copy, recording } = this.page;
    const [lists, failed] = [this.#lists, this.#failed];
    const read = lists.filter((list) => this.#isRead(list));
    for (const list of read) this.lists.read.add(list);
    const log =
      failed && lists.length > 0 && canBeQuiet()
        ? this.#pieces.flatMap(({ entry }) => (entry.isHeld || read.length === 0 ? entry : []))
        : [];
    const { due, needless } = dueEntries(copy, lists, log, failed ?? []);
    // The script may have got the result from the markup, from its own data or from a program.
    if (hasResult(copy, lists, log) && !log.some(changesView) && !hasOtherFigures(copy)) {
      for (const entry of log) needless.add(entry);
      due.clear();
    }
    this.#needless = this.#pieces.filter(({ entry }) => needless.has(entry) || (read.length > 0 && !entry.isHeld));
    if (due.size === 0) return this.#end([], []);
    const inMemory = lists.filter((list) => this.#isInMemory(list));
    for (const list of inMemory) this.onStart?.(list);
    const first = new Map(
      inMemory.map((list) => [
        list,
        rowsOf(list)
          .filter((row) => !copy.twinOf(row))
          .map(keyOf),
      ]),
    );

    const { replay, records } = await this.#replay([...due.values()], inMemory, due.size === log.length);
    if (replay.wrong.size > 0) this.#startOver(failed?.length || replay.wrong.has("") ? [""] : [...replay.wrong]);
    // The script may only begin to listen once the page has loaded.
    if (replay.hadNoAnswer && document.readyState !== "complete")
      return addEventListener("load", () => setTimeout(() => this.#soon()));
    for (const [list, before] of first) this.#noteKnown(list, before, replay);
    recording.flush();
    this.#end(
      this.#pieces.filter(({ entry }) => replay.done.has(due.get(entry) as Entry)),
      records,
      this.#pieces.filter(({ entry }) => due.has(entry) || entry.isHeld),
    );
  }

  /** Says which of the person's rows the script has now. `before` names those that it had drawn at first. */
  #noteKnown(list: Element, before: string[], replay: Replay): void {
    const { copy } = this.page;
    const drawn = rowsOf(list).map(keyOf);
    const theirs = rowsOf(copy.twinOf(list) as Node).filter((row) => markOf(row, AFTER));
    const ofScript = rowsOf(copy.twinOf(list) as Node).filter((row) => !markOf(row, AFTER));
    // A row that has been renamed may have the name of one that the script had at first.
    const made = beyond(
      rowsOf(list),
      ofScript.length > 0 ? ofScript.map(keyOf) : beyond(before, removedFrom(copy.twinOf(list)), (name) => name),
    );
    const unmade = new Set(
      beyond(beyond(theirs, made.map(lineOf), lineOf), beyond(made, theirs.map(lineOf), lineOf).map(stemOf), stemOf),
    );
    const known = theirs.filter((row) => !unmade.has(row) || replay.mayHide(stemOf(row)));
    const dropped = beyond(before, beyond(drawn, known.map(keyOf), String), String);
    // The script decides about a row on which it has got the press again. That may only have moved it out of a filter.
    const pressed = new Set([...replay.done].flatMap(({ removes, from }) => (removes && from) || []));
    const kept = beyond(removedFrom(copy.twinOf(list)), dropped, String).filter((name) =>
      pressed.has(withoutFigures(name)),
    );
    this.lists.noteKnown(list, known, [...dropped, ...kept]);
  }

  /** Gives what it has changed, which nobody has heard of yet. */
  async #replay(
    entries: Entry[],
    inMemory: Element[],
    isAll: boolean,
  ): Promise<{ replay: Replay; records: MutationRecord[] }> {
    const { copy, recording } = this.page;
    const { listener } = recording;
    // Of a list's many drawings only the last matters, and those that take the file's rows out.
    const [kept, last] = [[] as MutationRecord[], new Map<Node, MutationRecord>()];
    let count = 0;
    recording.listener = (batch): void => {
      for (const record of batch.records.filter(({ attributeName }) => attributeName !== "novalidate")) {
        const isList = inMemory.includes(record.target as Element) && record.type === "childList";
        if (!(isList && last.has(record.target)) && own(record.target).isConnected) kept.push(record);
        if (isList && record.addedNodes.length > 0) last.set(record.target, record);
        count++;
      }
    };
    // The rows of a list that no load wipes give way to those that the script makes.
    const standing = inMemory.flatMap(rowsOf).filter((row) => markOf(copy.twinOf(row), AFTER));
    const places = standing.map((row) => [parentOf(row) as Node, own(row).nextSibling] as const);
    standing.forEach(remove);
    const [quiet, focused] = [new Quiet(), document.activeElement];
    const replay = new Replay(this.page, this.#lists, quiet, () => count, !isAll);
    try {
      await replay.all(entries);
    } finally {
      quiet.end();
      for (const [i, [parent, next]] of replay.hadNoAnswer ? [...places.entries()].reverse() : [])
        own(parent).insertBefore(standing[i], next && parentOf(next) === parent ? next : null);
      recording.flush();
      takeBackSideEffects(this.page, kept, this.#lists, isAll && replay.done.size === entries.length);
      recording.flush();
      recording.listener = listener;
    }
    if (focused !== document.activeElement) (document.activeElement as HTMLElement).blur();
    (focused as HTMLElement).focus?.({ preventScroll: true });
    return { replay, records: [...new Set([...kept, ...last.values()])] };
  }

  #end(done: Piece[], records: MutationRecord[], due = this.#pieces): void {
    const [lists, { recording }] = [this.#lists, this.page];
    if (lists.length === 0) return;
    const held = lists.flatMap((list) => (this.#isInMemory(list) && this.#waiting.get(list)) || []);
    this.#waiting.clear();
    for (const list of lists) this.lists.join(list, true);
    this.onEnd(
      {
        lists,
        done,
        undone: due.filter((piece) => !done.includes(piece) && !this.#needless.includes(piece)),
        needless: this.#needless,
      },
      () => {
        if (held.length + records.length > 0)
          recording.listener?.({ records: [...held, ...records], author: "rendering" });
        recording.flush("rendering");
      },
    );
  }

  /** The script now has something else than the file says, and only a load makes it forget that. An empty name stands for all. */
  #startOver(names: string[]): void {
    sessionStorage.setItem(storageKey(FAILED), [this.#size, ...names].join("\n"));
    if (this.#place) sessionStorage.setItem(storageKey("place"), this.#place);
    location.reload();
  }
}

/** Undefined where storage is forbidden. */
function stored(name: string): string | undefined {
  try {
    return sessionStorage.getItem(storageKey(name)) ?? "";
  } catch {
    return undefined;
  }
}
