/** Turns a page's filters off and on again, before anything is painted, to see what an action has done to the rows that they hide. */

import type { Recording } from "../early/recording";
import type { Aim } from "./aim";
import type { DrawnLists } from "./drawn-lists";
import type { FilterState } from "./filter-controls";
import type { HeldList } from "./held-list";
import { holds } from "./nodes";
import { saysItDeletes } from "./row-marks";

export class LookBehind {
  /** Hears that rows have been deleted from the file's list. */
  onChange?: (list: Element) => void;
  /** Hears that a list shows with no filter on. */
  onWhole?: (held: HeldList) => void;
  /** The lists to look at, each with what to do if that tells nothing. */
  readonly #due = new Map<HeldList, () => void>();
  /** While the filters are off: the lists that have been drawn so. */
  #drawn: Set<HeldList> | undefined;

  constructor(private readonly parts: { aim: Aim; drawn: DrawnLists; filter: FilterState; recording: Recording }) {
    parts.aim.onEnd = (): void => this.flush();
  }

  get isLooking(): boolean {
    return this.#drawn !== undefined;
  }

  noteDrawn(held: HeldList): void {
    this.#drawn?.add(held);
  }

  soon(held: HeldList, otherwise: () => void): void {
    if (this.#due.size === 0) setTimeout(() => this.flush());
    this.#due.set(held, otherwise);
  }

  flush(): void {
    const due = [...this.#due];
    this.#due.clear();
    // A filter may turn to the first page, and a redraw takes a field away.
    const isFree = ({ isPaged, list }: HeldList): boolean =>
      !isPaged && !holds(list, ":is(input, textarea, [contenteditable]):focus");
    const lists = due.map(([held]) => held);
    const known = lists.length > 0 && lists.every(isFree) && this.parts.filter.isOn ? this.#look(lists) : [];
    for (const [held, otherwise] of due) if (!known.includes(held)) otherwise();
  }

  /** Gives the lists of which all is known now. */
  #look(lists: HeldList[]): HeldList[] {
    const { aim, drawn, filter, recording } = this.parts;
    recording.causes?.enter("rendering");
    const seen = new Set<HeldList>();
    this.#drawn = seen;
    // Emptying an empty list changes nothing.
    const timesSet = (): number => lists.reduce((sum, { list }) => sum + drawn.timesSet(list), 0);
    let times = timesSet();
    const hasDrawn = (): boolean => {
      recording.flush();
      const has = seen.size > 0 || timesSet() > times;
      times = timesSet();
      seen.clear();
      return has;
    };
    let known: HeldList[] = [];
    filter.whileOff(hasDrawn, () => {
      for (const held of lists) {
        this.onWhole?.(held);
        const isUsed = held.hidden.every((copied) => held.changedUnseen.has(copied));
        if (held.hidden.length === 0 || !(isUsed || (saysItDeletes(aim.path) && held.showsAllItHas))) continue;
        held.delete(held.hidden);
        this.onChange?.(held.list);
      }
      known = lists.filter(({ hidden }) => hidden.length === 0);
    });
    recording.flush();
    this.#drawn = undefined;
    return known;
  }
}
