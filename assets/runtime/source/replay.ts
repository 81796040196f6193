/** Does the steps of entries again, and checks that the script has made of them the rows that the file has. */

import { FIELDS } from "../caption";
import type { Changes } from "../changes";
import { codeOf, type Entry } from "./entries";
import { valuesOf } from "./entry-groups";
import { drawnRowsOf, hasResult } from "./entry-results";
import { textOf } from "./nodes";
import { hasFetched, keepsOwnData } from "./page-data";
import { wayBackFrom } from "./pager";
import type { Quiet } from "./quiet";
import { isAsSaved, lineOf, rowLike } from "./row-looks";
import { beyond, rowsOf, stemOf, withoutFigures } from "./row-marks";
import { isMessage } from "./row-matching";
import { type Act, controlOf, holdFields, identityOf, perform, type Spot, targetOf } from "./steps";

export class Replay {
  readonly done = new Set<Entry>();
  /** The names of the rows that the script has made otherwise than the file has them. */
  readonly wrong = new Set<string>();
  /** The names of those that it has taken and doesn't show, and whether it shows only so many. */
  readonly #unshown = new Set<string>();
  #isCapped = false;
  /** No script has answered any step. */
  hadNoAnswer = true;
  readonly #act: Act;
  /** What leads from the view of the running entry to the first. */
  readonly #wayBack: string[] = [];

  /** `changes` counts the changes of the page so far. With `isChanged`, some entries are left out. */
  constructor(
    private readonly page: Pick<Changes, "copy" | "recording">,
    private readonly lists: Element[],
    private readonly quiet: Quiet,
    private readonly changes: () => number,
    private readonly isChanged: boolean,
  ) {
    this.#act = (run): Promise<void> => quiet.act(run, () => page.recording.causes?.enter("rendering"));
  }

  async all(entries: Entry[]): Promise<void> {
    const restore = holdFields(this.lists);
    const [start, first] = [this.#count(), this.lists.flatMap(rowsOf).map(stemOf)];
    for (const entry of entries) {
      const size = this.#size;
      if (await this.#one(entry, entry === entries.at(-1))) this.done.add(entry);
      if (entry === entries.at(-1) && !this.#isAsItWas(entries)) this.wrong.add("");
      const [name] = entry.to ?? [];
      const isNew = name !== undefined && entry.from === undefined;
      if (this.done.has(entry) && !(isNew && this.#size > size)) {
        if (name !== undefined && !this.lists.some((list) => rowsOf(list).some((row) => stemOf(row) === name)))
          this.#unshown.add(name);
        else this.#isCapped ||= (isNew && size > 1) || (!entry.gone && !entry.removes && this.#size < size);
      }
      await restore(this.#act, entry.view !== undefined);
      for (const on of this.#wayBack.splice(0)) await perform({ do: "click", on }, this.#rowOf, this.#act);
    }
    this.hadNoAnswer = this.#count() === start;
    this.#check(entries, first);
    if (this.quiet.isStuck) this.wrong.add("");
    await restore(this.#act, true);
  }

  /** Whether the script has a row of this name that it doesn't show. */
  mayHide(name: string): boolean {
    return this.#unshown.has(name) || (this.#isCapped && [...this.done].some(({ to }) => to?.includes(name)));
  }

  #isAsItWas(entries: Entry[]): boolean {
    const parts = keepsOwnData() ? 3 : this.quiet.hasReadClock ? 1 : 2;
    // Other code may draw the same data in another way.
    const isSame = !this.isChanged && entries.at(-1)?.code === codeOf(this.page.copy);
    return !isSame || hasResult(this.page.copy, this.lists, entries, parts) !== false;
  }

  get #size(): number {
    return this.lists.reduce((sum, list) => sum + list.childElementCount, 0);
  }

  #count(): number {
    this.page.recording.flush();
    return this.changes();
  }

  readonly #rowOf = ({ row, nth }: Spot): Element | undefined =>
    row === undefined
      ? undefined
      : rowLike(
          this.lists.flatMap((list) => drawnRowsOf(this.page.copy, list)),
          row,
          nth,
        );

  /** Reports whether the script has taken it. */
  async #one({ steps, view = [], from, to, words }: Entry, isLast: boolean): Promise<boolean> {
    const { quiet } = this;
    const first = steps.find(({ row }) => row !== undefined);
    for (const step of view) {
      if (!first || this.#rowOf(first)) break;
      const control = step.do === "click" ? controlOf(step) : undefined;
      const way = control && wayBackFrom(control);
      if (way) this.#wayBack.unshift(targetOf(identityOf(way)));
      await perform(step, this.#rowOf, this.#act);
    }
    // Data from the network may have this change already.
    if (first && !to && hasFetched() && lineOf(this.#rowOf(first) ?? document.head) !== first.row) return false;
    const [count, size] = [this.#count(), this.#size];
    let isDone = false;
    for (const step of steps) {
      const isNew = from === undefined && (to ?? words) !== undefined;
      quiet.begin(step, isLast && step === steps.at(-1) ? (isNew ? "item" : "none") : "all");
      isDone = await perform(step, this.#rowOf, this.#act);
    }
    quiet.begin({}, "none");
    if (!isDone || from !== undefined || !(to ?? words)) return isDone;
    // A script that refuses a row leaves its fields as they are.
    const [text] = valuesOf(steps.slice(-1)).filter((value) => (words ?? to?.[0])?.includes(value));
    const isLeft = (field: Element): boolean => (field as HTMLInputElement).value.trim() === text;
    const isOutside = (field: Element): boolean => !this.lists.some((list) => list.contains(field));
    const hasRow =
      !to ||
      this.lists.some(
        (list) =>
          withoutFigures(textOf(list)).includes(to[0].replace(/^=/, "")) ||
          rowsOf(list).some((row) => stemOf(row) === to[0]),
      );
    if (to && !hasRow && this.#size > size) this.wrong.add(to[0]);
    return (
      this.#count() > count &&
      ((to && hasRow) || ![...document.querySelectorAll(FIELDS)].filter(isOutside).some(isLeft))
    );
  }

  /** `first` has the names of the script's own rows. */
  #check(entries: Entry[], first: string[]): void {
    const { copy } = this.page;
    const code = codeOf(copy);
    // Other code, or another day, may draw the same data in another way.
    const isStrict =
      code !== undefined &&
      entries.every((entry) => entry.code === code && this.done.has(entry)) &&
      !this.quiet.hasReadClock &&
      !this.isChanged;
    const names = new Set([...this.done].flatMap(({ to = [] }) => to));
    const values = valuesOf(entries.flatMap(({ steps }) => steps));
    const saved = Map.groupBy(
      this.lists.flatMap((list) => rowsOf(copy.twinOf(list) as Node)),
      stemOf,
    );
    for (const [name, rows] of Map.groupBy(this.lists.flatMap(rowsOf), stemOf)) {
      const likes = saved.get(name) ?? [];
      if (!names.has(name) || (rows.length === 1 && isMessage(rows[0], []))) continue;
      const others = beyond(rows, likes.map(lineOf), lineOf).filter(
        (row) => !likes.some((copied) => isAsSaved(row, copied, values, isStrict)),
      );
      const own = first.filter((one) => one === name).length;
      if (others.length > (isStrict ? 0 : own) || rows.length > likes.length + own) this.wrong.add(name);
    }
  }
}
