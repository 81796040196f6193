/** Does the steps of entries, and checks that the script makes of each the row that the file has. */

import { FIELDS } from "../caption";
import type { Changes } from "../changes";
import { COUNTED, type Entry, type Piece } from "./entries";
import { holds, own, parentOf, remove, TAKES_WORK, textOf } from "./nodes";
import { wordsInData } from "./page-data";
import { wayBackFrom } from "./pager";
import type { Quiet } from "./quiet";
import { BOX, lineOf, outlineOf, standingOf, successorOf } from "./row-looks";
import { AFTER, beyond, keyOf, markOf, rowsOf } from "./row-marks";
import { isMessage, isTicked } from "./row-matching";
import { type Act, controlOf, holdFields, identityOf, perform, type Step, targetOf } from "./steps";
import { plainly, shownText, wordsIn } from "./words";

export interface Done extends Piece {
  list: Element;
  /** The file's row. */
  saved?: Element;
}

export class Replay {
  readonly done: Done[] = [];
  /** No script has answered any step. */
  hadNoAnswer = true;
  readonly #act: Act;
  /** The names that each list had before any step. */
  readonly #first: Map<Element, string[]>;
  /** What leads from the view of the running entry to the first. */
  readonly #wayBack: string[] = [];
  readonly #data = wordsInData();

  /** `changes` counts the changes of the page so far. */
  constructor(
    private readonly page: Pick<Changes, "copy" | "recording">,
    private readonly lists: Element[],
    private readonly quiet: Quiet,
    private readonly changes: () => number,
  ) {
    this.#act = (run): Promise<void> => quiet.act(run, () => page.recording.causes?.enter("rendering"));
    const drawn = (list: Element): Element[] => rowsOf(list).filter((row) => !markOf(page.copy.twinOf(row), AFTER));
    this.#first = new Map(lists.map((list) => [list, drawn(list).map(keyOf)]));
  }

  /** Gives those after which the script has something else than it should. */
  async all(pieces: Piece[]): Promise<Piece[]> {
    const { copy } = this.page;
    const free = new Map(this.lists.map((list) => [list, Map.groupBy(rowsOf(copy.twinOf(list) as Node), lineOf)]));
    const restoreFields = holdFields(this.lists);
    const due = pieces.flatMap((piece) => {
      const [list, { row, was }] = [piece.list as Element, piece.entry];
      const rows = (row !== undefined && free.get(list)?.get(row)) || [];
      const index = rows.findIndex((one) => was !== undefined || markOf(one, AFTER));
      const saved = index < 0 ? undefined : rows.splice(index, 1)[0];
      return (row === undefined || saved) && !this.#hasAlready(piece, saved) ? { piece, list, saved } : [];
    });
    // The rows of a list that no load wipes give way to those that the script makes.
    const standing = due.flatMap(({ saved }) => (saved && markOf(saved, AFTER) && copy.shown(saved)) || []);
    const places = standing.map((row) => [parentOf(row) as Node, own(row).nextSibling] as const);
    standing.forEach(remove);
    const failed: Piece[] = [];
    for (const { piece, list, saved } of due) {
      const [count, page] = [this.#count(), this.#pageText(list)];
      const isRight = await this.#one(piece.entry, list, saved);
      const isAnswered = this.#count() > count;
      const isTaken = isRight ?? (isAnswered && this.#mayBeHidden(piece.entry, list, saved, page));
      if (isTaken) this.done.push({ ...piece, list, saved });
      else if (isAnswered) failed.push(piece);
      this.hadNoAnswer &&= !isAnswered;
      await restoreFields(this.#act);
      await this.#turnBack();
    }
    if (this.hadNoAnswer)
      for (const [i, [parent, next]] of [...places.entries()].reverse())
        own(parent).insertBefore(standing[i], next && parentOf(next) === parent ? next : null);
    this.hadNoAnswer &&= due.length > 0;
    for (const list of this.lists) await this.#tickRowsOfScript(list);
    return failed;
  }

  #count(): number {
    this.page.recording.flush();
    return this.changes();
  }

  get #rows(): Element[] {
    return this.lists.flatMap(rowsOf);
  }

  /** A program may have put the row in the script's own data. */
  #hasAlready({ list, entry }: Piece, saved: Element | undefined): boolean {
    if (entry.words) {
      const known = [shownText(this.page.copy.twinOf(document.body) as Node), ...[...document.scripts].map(textOf)];
      return (
        entry.words.split(" · ").every((text) => plainly(known.join(" ")).includes(plainly(text))) && !entry.namesakes
      );
    }
    const name = saved && markOf(saved, AFTER) ? keyOf(saved) : "";
    if (!name || name === entry.was) return false;
    const drawn = this.#first.get(list as Element)?.filter((other) => other === name) ?? [];
    return drawn.length > (entry.namesakes ?? 0) || wordsIn(name).every((word) => this.#data.has(word));
  }

  /** Reports whether the result is right, or undefined if the list doesn't show it. */
  async #one(entry: Entry, list: Element, saved: Element | undefined): Promise<boolean | undefined> {
    const { quiet } = this;
    const find = (): Element | undefined => this.#rows.find((one) => keyOf(one) === entry.was);
    for (const step of entry.view ?? []) if (!find()) await this.#turn(step);
    const before = rowsOf(list);
    let row = entry.was === undefined ? undefined : find();
    const isScripts = (one: Element): boolean => this.#first.get(list)?.includes(keyOf(one)) === true;
    if ((entry.was !== undefined && !row) || (entry.all && beyond(before.filter(isScripts), entry.all).length > 0))
      return false;
    quiet.hasDrawnLots = false;
    quiet.hasReadClock = false;
    for (const [i, step] of entry.steps.entries()) {
      const rows = this.#rows;
      const standing = row && standingOf(row, rows);
      const rowNow = (): Element | undefined => standing && successorOf(standing, this.#rows);
      quiet.answers = [...(step.answers ?? [])];
      quiet.setClock(step.at);
      const isDone = await perform(step, rowNow, this.#act);
      quiet.setClock(undefined);
      if (!isDone) return false;
      row = standing || i > 0 ? rowNow() : this.#gained(rows, saved);
    }
    if (entry.isGone) return row === undefined || isMessage(row, []);
    if (entry.isUnseen) return entry.words ? undefined : true;
    if (!row || !saved) return row && true;
    // One step may have made several rows, of which the person has deleted some since.
    const others = rowsOf(list).length > before.length + 1 ? beyond(rowsOf(list), before.map(keyOf)) : [];
    const inFile = others.length > 0 ? rowsOf(this.page.copy.twinOf(list) as Node).map(keyOf) : [];
    if (beyond(others, inFile).length > 0 || !this.#isAsSaved(row, saved)) return false;
    await this.#tick(row, saved, true);
    return true;
  }

  async #turn(step: Step): Promise<void> {
    const control = step.do === "click" ? controlOf(step) : undefined;
    const way = control && wayBackFrom(control);
    if (way) this.#wayBack.unshift(targetOf(identityOf(way)));
    await perform(step, () => undefined, this.#act);
  }

  async #turnBack(): Promise<void> {
    for (const on of this.#wayBack.splice(0)) await perform({ do: "click", on }, () => undefined, this.#act);
  }

  /** The row that a step has added. */
  #gained(before: Element[], saved: Element | undefined): Element | undefined {
    const rows = this.#rows;
    // Most are the first or the last, and a long list is slow to go through.
    const isAtEnd = (at: number): boolean =>
      saved !== undefined &&
      lineOf(rows.at(at) as Node) === lineOf(saved) &&
      lineOf(before.at(at) as Node) !== lineOf(saved);
    const end = rows.length === before.length + 1 && before.length > 0 ? [-1, 0].find(isAtEnd) : undefined;
    if (end !== undefined) return rows.at(end);
    const [old, now] = [new Set(before), new Set(rows)];
    const [fresh, gone] = [rows.filter((row) => !old.has(row)), before.filter((row) => !now.has(row))];
    const byLine = beyond(fresh, gone.map(lineOf), lineOf);
    const gained = byLine.length === 1 ? byLine : beyond(fresh, gone.map(keyOf));
    const isLike = (row: Element): boolean => saved !== undefined && keyOf(row) === keyOf(saved);
    return gained.find(isLike) ?? gained.find((row) => !isMessage(row, []));
  }

  #isAsSaved(row: Element, saved: Element): boolean {
    const { hasDrawnLots, hasReadClock } = this.quiet;
    if (hasDrawnLots && !hasReadClock) return lineOf(row) === lineOf(saved);
    return keyOf(row) === keyOf(saved) && (hasReadClock || outlineOf(row) === outlineOf(saved));
  }

  #pageText(list: Element): string {
    return markOf(this.page.copy.twinOf(list), COUNTED) === null ? "" : textOf(document.body);
  }

  /** Whether the script has taken a row that its first view leaves out, as on a later page. */
  #mayBeHidden(entry: Entry, list: Element, saved: Element | undefined, pageText: string): boolean {
    // A script empties the fields that it has taken.
    const isLeft = (field: Element): boolean =>
      (field as HTMLInputElement).value?.trim() === entry.words?.split(" · ")[0];
    if (!saved) return entry.words !== undefined && ![...document.querySelectorAll(FIELDS)].some(isLeft);
    return (
      entry.steps.length === 1 && !isTicked(saved) && !holds(saved, TAKES_WORK) && this.#pageText(list) !== pageText
    );
  }

  /** The file has a tick as a row's state, and not as a step. */
  async #tick(row: Element, saved: Element, mayUntick: boolean): Promise<void> {
    const boxes = [...own(saved).querySelectorAll<HTMLInputElement>(BOX)];
    let now: Element | undefined = row;
    for (const [i, { defaultChecked }] of boxes.entries()) {
      const box: HTMLInputElement | undefined = now && own(now).querySelectorAll<HTMLInputElement>(BOX)[i];
      const isOn = defaultChecked || (boxes.length === 1 && isTicked(saved));
      if (!now || !box || box.checked === isOn || !(isOn || mayUntick)) continue;
      const standing = standingOf(now, this.#rows);
      await this.#act(() => box.click());
      now = successorOf(standing, this.#rows);
    }
  }

  async #tickRowsOfScript(list: Element): Promise<void> {
    const { copy } = this.page;
    const saved = rowsOf(copy.twinOf(list) as Node).filter((row) => !markOf(row, AFTER) && !copy.shown(row));
    for (const [name, likes] of Map.groupBy(saved, keyOf)) {
      for (const [i, copied] of likes.entries()) {
        if (!name || !isTicked(copied) || wordsIn(name).every((word) => this.#data.has(word))) continue;
        const row = rowsOf(list).filter((one) => keyOf(one) === name)[i];
        if (row) await this.#tick(row, copied, false);
      }
    }
  }
}
