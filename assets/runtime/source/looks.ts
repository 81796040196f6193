/** Unfolding a row or turning to another month draws a script's list anew. Each load draws over that, so the file doesn't need it. */

import type { Changes } from "../changes";
import type { Copy } from "./copy";
import type { DrawnLists } from "./drawn-lists";
import type { Entered } from "./entered";
import { listOf } from "./list-change";
import { childrenOf, holds, setChildren, TAKES_WORK } from "./nodes";
import { hasMarks } from "./row-marks";

export class Looks {
  constructor(private readonly parts: Pick<Changes, "copy" | "rendering"> & { drawn: DrawnLists; entered: Entered }) {}

  /** Call before these changes are carried to the copy. Returns what takes them back from each list that then has no work in it. */
  watch(records: MutationRecord[]): () => void {
    const { copy, drawn, entered, rendering } = this.parts;
    const lists = [...new Set(records.map((record) => listOf(copy, record)))].filter(
      (list): list is Element => list instanceof Element && drawn.rows.has(list) && isBare(copy, list),
    );
    const saved = lists.map((list) => childrenOf(copy.twinOf(list) as Node));
    return () => {
      for (const [i, list] of lists.entries()) {
        if (!drawn.isOverwritten(list) || !isBare(copy, list) || entered.isIn(list, true)) continue;
        const [twin, old] = [copy.twinOf(list) as Element, new Set<Node>(saved[i])];
        for (const copied of childrenOf(twin)) if (!old.has(copied)) copy.unlinkAll(copied);
        setChildren(twin, old);
        if (old.size > 0) rendering.lacksChildren(list);
      }
    };
  }
}

const isBare = (copy: Copy, list: Element): boolean => !hasMarks(copy.twinOf(list) as Node) && !holds(list, TAKES_WORK);
