/** Tells an action that only picks which rows of a list to show from one that changes them. */

import type { Copy } from "./copy";
import type { DrawnLists } from "./drawn-lists";
import type { Entered } from "./entered";
import { hasFilter, isFilterControl } from "./filter-controls";
import type { Filters } from "./filters";
import { filledChildrenOf } from "./likeness";
import type { ListChange } from "./list-change";
import { isAttached, own } from "./nodes";
import type { RememberedRows } from "./remembered-rows";
import { kindOf } from "./rendering";
import { isItem, keyOf, rowsOf, saysItDeletes } from "./row-marks";
import type { ViewFields } from "./view-fields";

/** What an action was aimed at, all that it has changed, and which rows of a change it deletes. */
export interface Action {
  path: EventTarget[];
  records: MutationRecord[];
  deleted: (change: ListChange) => Element[];
}

export class Picking {
  constructor(
    private readonly copy: Copy,
    private readonly drawn: DrawnLists,
    private readonly remembered: RememberedRows,
    private readonly entered: Entered,
    private readonly fields: ViewFields,
    private readonly filters: Filters,
  ) {}

  /** For a list that no load draws. */
  mayPick(change: ListChange, { path, records }: Action): boolean {
    const { remembered } = this;
    if (this.filters.isOn(change.list) || this.#isSearch(change)) return true;
    if (!remembered.has(change.list) || remembered.showsDeletion(change, records)) return false;
    // A load may go through the rows only to count them.
    return remembered.holdsRows(change) || isFilterControl(path) || (change.isRedraw && hasFilter());
  }

  /** Notes the rows that it hides, if it does. */
  onlyPicks(change: ListChange, { path, records, deleted }: Action): boolean {
    const { list, before, saved, gained, lost } = change;
    if (this.#swapsPanels(change, path)) return this.#hide(change, lost);
    const isSearch = this.#isSearch(change);
    const picked = isSearch ? { ...change, isRedraw: true } : change;
    if (deleted(picked).length > 0) return false;
    const isRemembered = this.remembered.has(list) && !this.drawn.hasPattern(list);
    if (!isSearch && isRemembered && this.remembered.showsDeletion(change, records)) return false;
    const isAsSaved = (): boolean => rowsOf(list).every((row, i) => this.copy.twinOf(row) === saved[i]);
    if (isSearch && gained.length + lost.length === 0)
      return this.filters.isOn(list) || (change.isRedraw && isAsSaved());
    // A search may mark what it has found, and any filter may say that it has found nothing.
    const isMessage =
      gained.length === 1 && rowsOf(list).length === 1 && !isItem(gained[0]) && !this.entered.isIn(gained[0], false);
    if (isRemembered && picked.isRedraw && (isSearch || (isMessage && before.length > 1))) {
      const names = new Set(saved.map(keyOf));
      // A row that was added while it was filtered out shows for the first time.
      if (gained.some((row) => !names.has(keyOf(row)) && this.entered.isIn(row, false))) return false;
      const known = lost.filter((row) => names.has(keyOf(row)));
      return this.#hide(change, known);
    }
    if (!this.filters.onlyPicks(picked)) return false;
    const parts = [...before, ...filledChildrenOf(list)];
    return parts.every((part) => own(part).nodeName === own(parts[0]).nodeName) && this.#hide(change, lost);
  }

  #hide(change: ListChange, rows: Element[]): true {
    this.filters.note(change, rows);
    return true;
  }

  /** A search may also take its rows out and put them back one by one. */
  #isSearch({ list, lost }: ListChange): boolean {
    if (!this.fields.isAdjusting) return false;
    const field = document.activeElement;
    const isFilter = !(field instanceof HTMLSelectElement) || isFilterControl([field]);
    return this.fields.isSearching(list, isFilter && this.remembered.has(list)) && !lost.some(isAttached);
  }

  /** Such as the steps of a form, of which the page shows one at a time. */
  #swapsPanels({ before, saved, gained, lost }: ListChange, path: EventTarget[]): boolean {
    if (lost.length !== 1 || gained.length !== 1) return false;
    const [old, now] = [lost[0], gained[0]];
    if (!saved.includes(this.copy.twinOf(now) as Element) || isAttached(old) || saysItDeletes(path)) return false;
    return !before.some((row) => row !== old && own(row).nodeName === own(now).nodeName && kindOf(row) === kindOf(old));
  }
}
