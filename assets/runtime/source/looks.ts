/** Unfolding a row or turning to another month draws a script's list anew. Each load draws over that, so the file doesn't need it. */

import type { Changes } from "../changes";
import { STEPS } from "./aside";
import { isSetByLoad } from "./boards";
import type { Copy } from "./copy";
import type { DrawnLists } from "./drawn-lists";
import type { Entered } from "./entered";
import { listOf } from "./list-change";
import type { NextLoad } from "./next-load";
import { childrenOf, closest, holds, setChildren, TAKES_WORK } from "./nodes";
import { hasMarks, rowsOf } from "./row-marks";

export class Looks {
  constructor(
    private readonly parts: Pick<Changes, "copy" | "rendering"> & {
      drawn: DrawnLists;
      entered: Entered;
      nextLoad: NextLoad;
    },
  ) {}

  /** Call before these changes are carried to the copy. Returns what takes them back where they have brought no work. */
  watch(records: MutationRecord[]): (isKeptElsewhere: boolean) => void {
    const { copy, drawn, entered, nextLoad } = this.parts;
    const places = [...new Set(records.map((record) => listOf(copy, record)))];
    const lists = places.filter(
      (list): list is Element => list instanceof Element && drawn.rows.has(list) && isBare(copy, list),
    );
    const lines = places.filter(
      (line): line is Element =>
        line instanceof Element &&
        isSetByLoad(line) &&
        rowsOf(copy.twinOf(line) as Node).length === 0 &&
        !closest(line, TAKES_WORK),
    );
    const saved = new Map([...lists, ...lines].map((place) => [place, childrenOf(copy.twinOf(place) as Node)]));
    return (isKeptElsewhere) => {
      const shown = lists.filter(
        (list) =>
          drawn.isOverwritten(list) && !nextLoad.looksIn(list) && isBare(copy, list) && !entered.isIn(list, true),
      );
      // A line such as "Page 2". A total of what the file has is saved with that.
      const isAll = !isKeptElsewhere && new Set([...shown, ...lines]).size === places.length;
      const areLinesShown =
        isAll && window.event?.type === "click" && !copy.root.querySelector(`[persist], [${STEPS}]`);
      for (const place of new Set([
        ...shown,
        ...(areLinesShown ? lines.filter((line) => !entered.isIn(line, false)) : []),
      ]))
        this.#takeBack(place, new Set(saved.get(place)));
    };
  }

  #takeBack(place: Element, old: Set<Node>): void {
    const { copy, rendering } = this.parts;
    const twin = copy.twinOf(place) as Element;
    for (const copied of childrenOf(twin)) if (!old.has(copied)) copy.unlinkAll(copied);
    setChildren(twin, old);
    if (old.size > 0) rendering.lacksChildren(place);
  }
}

const isBare = (copy: Copy, list: Element): boolean => !hasMarks(copy.twinOf(list) as Node) && !holds(list, TAKES_WORK);
