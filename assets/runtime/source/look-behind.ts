/**
 * Turns a page's filters off and on again, and goes through its pages, before anything is painted. That shows what an
 * action has done to the rows that are out of view.
 */

import type { Recording } from "../early/recording";
import type { Aim } from "./aim";
import type { DrawnLists } from "./drawn-lists";
import type { FilterState } from "./filter-state";
import type { HeldList } from "./held-list";
import { pressInPlace, setAddress } from "./in-place";
import { holds, textOf } from "./nodes";
import { Pager } from "./pager";
import { Quiet } from "./quiet";
import { saysItDeletes } from "./row-marks";
import { holdLines } from "./side-effects";

export class LookBehind {
  /** Hears that rows have been deleted from the file's list. */
  onChange?: (list: Element) => void;
  /** Hears that a list shows with no filter on. */
  onWhole?: (held: HeldList) => void;
  /** The lists to look at, each with what to do if that tells nothing. */
  readonly #due = new Map<HeldList, () => void>();
  /** While the filters are off: the lists that have been drawn so. */
  #drawn: Set<HeldList> | undefined;
  /** What is around the controls that the person has turned lists by, and the lists whose script turns a page only later. */
  readonly #bars = new WeakSet<EventTarget>();
  readonly #slow = new WeakSet<Node>();

  constructor(private readonly parts: { aim: Aim; drawn: DrawnLists; filter: FilterState; recording: Recording }) {
    parts.aim.onEnd = (): void => this.flush();
  }

  get isLooking(): boolean {
    return this.#drawn !== undefined;
  }

  noteDrawn(held: HeldList): void {
    this.#drawn?.add(held);
  }

  /** Call when the person has turned a list to other rows. */
  noteTurn(list: Element): void {
    const { path } = this.parts.aim;
    for (const around of path.slice(0, 4)) this.#bars.add(around);
    if (window.event?.type !== "click" && !this.parts.aim.isTyping) this.#slow.add(list);
  }

  soon(held: HeldList, otherwise: () => void): void {
    if (this.#due.size === 0) setTimeout(() => this.flush());
    this.#due.set(held, otherwise);
  }

  flush(): void {
    const due = [...this.#due];
    this.#due.clear();
    const lists = due.map(([held]) => held);
    // A redraw takes a field away.
    const isFree =
      lists.length > 0 && !lists.some(({ list }) => holds(list, ":is(input, textarea, [contenteditable]):focus"));
    const known = isFree ? this.while(() => this.#look(lists)) : [];
    for (const [held, otherwise] of due) if (!known.includes(held)) otherwise();
  }

  /** What is drawn meanwhile only brings rows into view, and what they show is saved. */
  while<Result>(run: () => Result): Result {
    const { recording } = this.parts;
    recording.causes?.enter("rendering");
    this.#drawn = new Set();
    try {
      return run();
    } finally {
      recording.flush();
      this.#drawn = undefined;
    }
  }

  /** Gives the lists of which all is known now. */
  #look(lists: HeldList[]): HeldList[] {
    const { filter } = this.parts;
    if (lists.some(({ isPaged }) => isPaged) ? lists.some(({ list }) => this.#slow.has(list)) : !filter.isOn) return [];
    const [address, quiet] = [location.href, new Quiet(false)];
    const draws = (run: () => void): boolean => this.#draws(lists, () => quiet.actNow(run));
    let hasDrawn = false;
    const press = (control: Element): boolean => {
      const has = draws(() => pressInPlace(control));
      hasDrawn ||= has;
      return has;
    };
    let known: HeldList[] = [];
    const restoreLines = holdLines(lists.map(({ list }) => list));
    try {
      const pagers = new Map(
        lists.filter(({ isPaged }) => isPaged).map((held) => [held, Pager.of(held.list, this.#bars, press)]),
      );
      // A filter may turn to the first page, and there would be no way back to this one or to an empty one.
      if ([...pagers].some(([held, pager]) => !pager || (held.shown.length === 0 && !filter.isOn))) return [];
      const viewOf = (): string => lists.map(({ list }) => textOf(list)).join();
      const view = viewOf();
      const isBack = (): boolean => {
        for (const pager of pagers.values()) pager?.comeBack();
        return viewOf() === view;
      };
      const look = (): void => {
        known = lists.filter((held) =>
          pagers.has(held) ? showsAll(held, pagers.get(held) as Pager) : this.#settle(held),
        );
      };
      filter.whileOff({ draws, press, look, isBack });
      for (const [{ list }, pager] of hasDrawn ? [] : pagers) {
        this.#slow.add(list);
        setTimeout(() => this.while(() => pager?.comeBackLate()));
      }
    } finally {
      quiet.end();
      restoreLines();
    }
    if (location.href !== address) setAddress(address);
    return known;
  }

  /** Reports whether one of the lists is drawn meanwhile. Emptying an empty list changes nothing. */
  #draws(lists: HeldList[], run: () => void): boolean {
    const { drawn, recording } = this.parts;
    const timesSet = (): number => lists.reduce((sum, { list }) => sum + drawn.timesSet(list), 0);
    const times = timesSet();
    this.#drawn?.clear();
    run();
    recording.flush();
    return Boolean(this.#drawn?.size) || timesSet() > times;
  }

  /** For a list that has one page. Reports whether it shows all the file's rows. */
  #settle(held: HeldList): boolean {
    this.onWhole?.(held);
    const isUsed = held.hidden.every((copied) => held.changedUnseen.has(copied));
    if (held.hidden.length > 0 && (isUsed || (saysItDeletes(this.parts.aim.path) && held.showsAllItHas))) {
      held.delete(held.hidden);
      this.onChange?.(held.list);
    }
    return held.hidden.length === 0;
  }
}

/** A row that no page shows is not taken for deleted, since the walk may have stopped at an empty one. */
function showsAll(held: HeldList, pager: Pager): boolean {
  const seen = new Set<Element>();
  pager.walk(() => {
    for (const copied of held.shown) seen.add(copied);
    return false;
  });
  return held.hidden.every((copied) => seen.has(copied));
}
