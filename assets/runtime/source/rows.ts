/** Notes in the file what the person has done to a list that a script draws on each load. See row-marks.ts. */

import type { Aim } from "./aim";
import { setAttribute } from "./attributes";
import type { Copy } from "./copy";
import type { DrawnLists } from "./drawn-lists";
import type { Entered } from "./entered";
import { hasFilter, surelyFilters } from "./filter-controls";
import { Filters } from "./filters";
import type { Hidden, HiddenRows } from "./hidden-rows";
import { isEarlierForm, nameOf, onlyFillsIn, pairByName } from "./likeness";
import { deletedBy, isTick, type ListChange, listChanges, recountedIn } from "./list-change";
import type { NextLoad } from "./next-load";
import { closest, holds, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { wordsInData } from "./page-data";
import { type Action, Picking } from "./picking";
import type { RememberedRows } from "./remembered-rows";
import { Results } from "./results";
import { changesRowInRedraw, rowsUsed } from "./row-changes";
import {
  AFTER,
  beyond,
  controlIn,
  DRAWN,
  hasMarks,
  isItem,
  isMarked,
  keyOf,
  markOf,
  REMOVED,
  removedFrom,
  rowsOf,
  saysItDeletes,
  stemOf,
} from "./row-marks";
import { isMessage as isNoRow } from "./row-matching";
import type { ViewFields } from "./view-fields";
import { hasLetters, isMost, newWords, shownWords, wordsIn } from "./words";

const PHRASE = "b, i, em, strong, small, span";

export class Rows {
  /** Hears of a change in one of the script's rows that the next load will draw over. */
  onLost?: () => void;
  hasOtherData?: () => boolean;
  readonly #filters: Filters;
  readonly #picking: Picking;
  readonly #results: Results;
  /** The control that last showed more of each list. */
  readonly #showsMore = new WeakMap<Node, string>();

  constructor(
    private readonly copy: Copy,
    private readonly aim: Aim,
    private readonly hiddenRows: HiddenRows,
    private readonly drawn: DrawnLists,
    private readonly remembered: RememberedRows,
    private readonly nextLoad: NextLoad,
    private readonly entered: Entered,
    private readonly fields: ViewFields,
    private readonly wasBroughtBack: (node: Node | undefined) => boolean,
  ) {
    this.#filters = new Filters(copy);
    this.#picking = new Picking(copy, drawn, remembered, entered, fields, this.#filters);
    this.#results = new Results(entered);
    hiddenRows.sources.push(() => this.#filters.lists.map((list) => this.#hiddenOf(list)));
  }

  /** The lists that these records change. Call before they are carried to the copy. */
  changesIn(records: MutationRecord[]): ListChange[] {
    const isDrawn = (list: Element): boolean => this.drawn.noteEmptied(list) || this.drawn.rows.has(list);
    const losing = new Set(records.flatMap(({ target, removedNodes }) => (removedNodes.length > 0 ? target : [])));
    const test = (list: Element): boolean =>
      isDrawn(list) || this.#filters.isOn(list) || (losing.has(list) && !closest(list, TAKES_WORK));
    const action = this.#actionWith(records);
    const changes = listChanges(this.copy, records, this.aim.path, test);
    return changes.filter((change) => isDrawn(change.list) || this.#picking.mayPick(change, action));
  }

  get filteredList(): Element | undefined {
    return this.#filters.lists[0];
  }

  get isFiltering(): boolean {
    return this.#filters.lists.length > 0;
  }

  /** Whether an action has only picked which rows to show. */
  filters(change: ListChange, records: MutationRecord[]): boolean {
    return (
      !this.aim.isUndo &&
      !closest(change.list, TAKES_WORK) &&
      this.#picking.onlyPicks(change, this.#actionWith(records))
    );
  }

  #actionWith(records: MutationRecord[]): Action {
    return { path: this.aim.path, records, deleted: (change) => this.#deleted(change) };
  }

  /** Whether the list only shows a result, which the next load works out again. */
  isResult(change: ListChange, records: MutationRecord[]): boolean {
    const { list } = change;
    if (!this.drawn.isSetAnew(list) || hasMarks(this.copy.twinOf(list) as Node)) return false;
    return this.#results.has(change, records);
  }

  /** Whether a click has only shown more of what the script has, as "Show more" does, and will after the next load. */
  showsMore({ list, before, gained, lost }: ListChange): boolean {
    const [first] = this.drawn.rows.get(list)?.keys() ?? [];
    const isScripts = (row: Element): boolean =>
      !this.copy.twinOf(row) && own(row).nodeName === first?.nodeName && !holds(row, TAKES_WORK) && !!nameOf(row);
    if (gained.length === 0 || lost.length > 0 || before.length === 0 || !gained.every(isScripts)) return false;
    if (closest(list, TAKES_WORK) || this.nextLoad.seedsWith(first as Node, list).length > 0) return false;
    if (this.drawn.isRead(list)) return false;
    const control = controlIn(this.aim.path);
    const isSeveral = new Set(gained.map(textOf)).size > 1;
    if (!isSeveral && !(control && this.#showsMore.get(list) === control)) return false;
    if (gained.some((row) => this.entered.isIn(row, true))) return false;
    this.#showsMore.set(list, control);
    for (const row of gained) this.drawn.rows.get(list)?.set(row, keyOf(row));
    return true;
  }

  /** Whether the page's own code or data has what these rows say. */
  areKnown(rows: Element[]): boolean {
    const known = new Set([...wordsInData(), ...wordsIn([...document.scripts].map(textOf).join())]);
    return isMost(rows.flatMap(shownWords).filter(hasLetters), (word) => known.has(word));
  }

  /** Call once the changes have been carried to the copy. */
  mark(changes: ListChange[], hasStored: boolean): void {
    const moved = changes.flatMap((change) => this.#deleted(change).map(keyOf));
    for (const whole of changes) {
      const isOverwritten = this.drawn.isOverwritten(whole.list);
      const change = isOverwritten ? this.#withRecounted(whole) : whole;
      const { list, saved, lost } = change;
      this.aim.hasEffect ||= lost.length > 0;
      const leftOut = beyond(lost, this.#deleted(change).map(keyOf));
      const theirs = new Set(saved.filter(isMarked).map(keyOf));
      if (isOverwritten && !hasStored) this.#markInRedrawn(change, moved);
      else if (!this.drawn.emptied.has(list)) this.#markBeside(change);
      // A list of pages may turn to that of a new row.
      const hasTurned =
        !isOverwritten && this.remembered.has(list) && change.gained.some((row) => this.entered.isIn(row, false));
      const kept = leftOut.filter((row) => hasTurned || (isOverwritten && theirs.has(keyOf(row))));
      const isFiltered = kept.length > 0 || this.#filters.isOn(list);
      if (isFiltered) this.#filters.note(change, kept);
      if (isOverwritten || this.drawn.emptied.has(list) || isFiltered) this.#filters.restore(change);
      this.numberRowsOf(list);
    }
  }

  /** A row of the person's that only has other figures now is the same row. Its new form takes the old one's place and mark. */
  #withRecounted(change: ListChange): ListChange {
    const { path, isTyping } = this.aim;
    const isPick = !isTyping && surelyFilters(path);
    if (isPick || (change.gained.length < 2 && this.#isEdited(change))) return change;
    const theirs = new Map(change.saved.filter((one) => markOf(one, AFTER)).map((one) => [keyOf(one), one]));
    const newer = new Map<Element, Element>();
    // One of the same name may also have come into view, or have been added.
    const hidden = new Set([...this.#filters.hiddenIn(change.list).keys()].map(keyOf));
    const isOther = (row: Element): boolean => hidden.has(keyOf(row)) || this.entered.isJustTaken(row);
    for (const [row, old] of recountedIn(change)) {
      const [copied, was] = [this.copy.twinOf(row), theirs.get(keyOf(old))];
      if (!copied || !was || isOther(row) || (path.includes(old) && saysItDeletes(path))) continue;
      setAttribute(copied, AFTER, markOf(was, AFTER));
      newer.set(old, row).set(was, copied);
    }
    const renewed = new Set(newer.values());
    return {
      ...change,
      before: change.before.map((one) => newer.get(one) ?? one),
      saved: change.saved.map((one) => newer.get(one) ?? one),
      gained: change.gained.filter((one) => !renewed.has(one)),
      lost: change.lost.filter((one) => !newer.has(one)),
    };
  }

  /** Call last, with all that the person's action has changed. */
  followHidden(records: MutationRecord[]): void {
    const isOn = (list: Node): boolean => this.#filters.isOn(list);
    for (const { list, before } of this.isFiltering ? listChanges(this.copy, records, this.aim.path, isOn) : [])
      this.hiddenRows.follow(this.#hiddenOf(list), before);
    for (const list of new Set(records.map(({ target }) => target))) this.hiddenRows.settle(list, false);
  }

  /** Takes rows of the file that a load has left out of a list. */
  noteUnshown(list: Element, rows: Element[]): void {
    this.#filters.set(list, rows);
  }

  /** The rows of the file that a filter keeps out of a list. */
  hiddenIn(list: Node): Element[] {
    return [...this.#filters.hiddenIn(list).values()].flat();
  }

  #hiddenOf(list: Element): Hidden {
    const drop = (rows: Element[]): void => {
      const scripts = new Set(this.drawn.isOverwritten(list) ? this.drawn.rows.get(list)?.values() : []);
      const gone = this.#filters.drop(list, rows).filter(([, [copied]]) => !markOf(copied, AFTER));
      const [names, twin] = [
        gone.map(([row]) => keyOf(row)).filter((key) => key && scripts.has(key)),
        this.copy.twinOf(list) as Element,
      ];
      if (names.length > 0) setAttribute(twin, REMOVED, [...removedFrom(twin), ...names].join("|"));
    };
    return { list, rows: () => this.#filters.hiddenIn(list), drop };
  }

  /** For a list that the person has asked to save as it is. */
  numberAll(list: Node): void {
    if ((this.drawn.rows.get(list)?.size ?? 0) < 2) return;
    for (const row of rowsOf(list)) {
      const [twin, number] = [this.copy.twinOf(row), this.drawn.numbers.get(row)];
      if (twin && number && !isMarked(twin)) setAttribute(twin, DRAWN, `${number}`);
    }
  }

  /** A blank row that the person has filled in is known again by its number. */
  numberRowsOf(list: Node): void {
    if (this.drawn.emptied.has(list) && !this.drawn.isOverwritten(list as Element)) return;
    for (const row of this.drawn.rows.get(list)?.keys() ?? []) {
      const twin = this.copy.twinOf(row as Element);
      const isKnown = this.drawn.rows.get(list)?.get(row) && !this.drawn.hasPattern(list);
      if (!twin || parentOf(row) !== list || isKnown || markOf(twin, DRAWN)) continue;
      if (holds(row, TAKES_WORK) && !markOf(row, "id") && this.nextLoad.seedsWith(row, list).length === 0)
        setAttribute(twin, DRAWN, String(this.drawn.numbers.get(row)));
    }
  }

  /** The next load appends its rows to the person's, which belong after them. */
  #markBeside({ list, gained }: ListChange): void {
    const drawn = this.drawn.rows.get(list);
    const [first] = drawn?.keys() ?? [];
    if (!first || this.nextLoad.seedsWith(first, list).length > 0 || closest(list, "p, h1, h2, h3, h4, h5, h6")) return;
    const isNew = new Set(gained);
    let [count, follows] = [0, false];
    for (const row of rowsOf(list).filter((row) => own(row).nodeName === first.nodeName)) {
      const twin = this.copy.twinOf(row);
      if (this.drawn.numbers.has(row)) [count, follows] = [count + 1, true];
      else if (twin && (isNew.has(row) || markOf(twin, AFTER))) setAttribute(twin, AFTER, follows ? `${count}` : null);
      else if (twin) follows = false;
    }
  }

  #markInRedrawn(change: ListChange, moved: string[]): void {
    const { list, before, saved, gained, lost } = change;
    const theirs = saved.filter((row) => markOf(row, AFTER) || this.wasBroughtBack(this.copy.twinOf(row)));
    const twin = this.copy.twinOf(list) as Element;
    const drawn = this.drawn.rows.get(list) ?? new Map<Node, string>();
    const scripts = new Set(drawn.values());
    const theirsByKey = new Map(theirs.map((row) => [keyOf(row), row]));
    const deleted = this.#deleted(change);
    // A line such as "Nothing yet" makes way for the first row.
    const isPlaceholder = before.length === 1 && lost.length === 1 && drawn.size === 1 && theirs.length === 0;
    const restored = this.aim.isUndo ? gained.map(keyOf).filter((key) => scripts.has(key)) : [];
    const isRenamed = gained.length === 1 && deleted.some((row) => theirsByKey.has(keyOf(row)));
    const isEmptyLine =
      rowsOf(list).length === 1 && gained.length === 1 && isNoRow(gained[0], []) && !this.entered.isIn(gained[0], true);
    const added = beyond(isEmptyLine ? [] : gained, restored).filter(
      (row) =>
        isRenamed || this.#isEdited(change) || moved.includes(keyOf(row)) || this.#isAdded(row, change, isPlaceholder),
    );
    // A row that has only changed its label is still the script's.
    const gone = gained.length > added.length && !isEmptyLine ? [] : isPlaceholder && added.length > 0 ? lost : deleted;
    // A second row shows that the first was one too.
    const earlier =
      added.length > 0 && lost.length === 0 ? beyond(before, [...drawn.values(), ...theirs.map(keyOf)]) : [];
    const goneTwins = gone.map((row) => this.copy.twinOf(row));
    const kept = [
      ...theirs.filter((row) => !goneTwins.includes(row)),
      ...earlier.filter((row) => this.entered.isIn(row, true) || (drawn.size === 0 && own(row).matches("li, tr"))),
    ];
    const removed = gone.filter((_, i) => !theirs.includes(goneTwins[i] as Element)).map(keyOf);
    const names = [
      ...beyond(removedFrom(twin), restored, (key) => key),
      ...removed.filter((key) => key && scripts.has(key)),
    ];
    setAttribute(twin, REMOVED, names.join("|") || null);

    // Of rows with one name, the last are the person's.
    const rows = rowsOf(list);
    const others = new Set(beyond(rows.toReversed(), [...kept, ...added].map(keyOf)));
    const hasWork = isTick(this.aim.path) || kept.length + added.length + names.length > 0 || saved.some(isMarked);
    if (this.#changesRowOfScript(change, [...others])) this.onLost?.();
    let count = 0;
    for (const row of rows) {
      const copied = this.copy.twinOf(row);
      if (others.has(row)) count++;
      if (!copied) continue;
      // A line such as "No results" is the script's too.
      const isMessage = (): boolean => !isItem(row) && (this.fields.isAdjusting || !this.entered.isIn(row, true));
      const isScripts = others.has(row) && (scripts.has(keyOf(row)) || isMessage());
      const old = theirsByKey.get(keyOf(row));
      const after = this.#filters.isOn(list) ? (markOf(old, AFTER) ?? drawn.size) : count;
      setAttribute(copied, AFTER, others.has(row) ? null : `${after}`);
      setAttribute(copied, DRAWN, isScripts && hasWork ? `${count}` : null);
    }
  }

  /** Whether the person has changed more in one of these rows than a tick, which is all that a load can put back. */
  #changesRowOfScript(change: ListChange, rows: Element[]): boolean {
    const { list, before } = change;
    if (this.aim.isTyping || this.fields.isAdjusting || this.drawn.isRead(list)) return false;
    if (changesRowInRedraw(change, rowsUsed())) return true;
    const pairs = [...pairByName(rows.toReversed(), before, keyOf, () => true)];
    return pairs.some(([old, row]) => {
      if (old === row) return false;
      // Its fields come back, and more only where the script can have no other say.
      if (holds(row, TAKES_WORK))
        return (
          this.hasOtherData?.() &&
          !onlyFillsIn(old, row) &&
          newWords([row], [old]).some((word) => this.entered.has(word))
        );
      const isPressed = this.aim.path.includes(old);
      if (isPressed && isTick(this.aim.path)) {
        const isTicked = holds(row, "input:checked");
        return this.drawn.drawsTicked(list, row) ? !isTicked : isTicked && !isEarlierForm(old, row);
      }
      const words = newWords([row], [old]);
      // Words that only come or go may be those of a part that unfolds.
      const isChange = words.length > 0 || saysItDeletes(this.aim.path) || window.event?.type === "drop";
      if (isPressed && isChange && newWords([old], [row]).length > 0) return true;
      return words.some((word) => hasLetters(word) && this.entered.has(word));
    });
  }

  /** Whether a row has given way to a new form of itself: with words of the person's in its place, or theirs with other figures. */
  #isEdited({ list, before, gained, lost, isRedraw }: ListChange): boolean {
    if (!isRedraw || gained.length !== 1 || lost.length !== 1) return false;
    if (this.aim.isTyping || this.fields.isAdjusting) return false;
    const isRecounted =
      stemOf(gained[0]) === stemOf(lost[0]) || ![...newWords(gained, lost), ...newWords(lost, gained)].some(hasLetters);
    if (isRecounted) return markOf(this.copy.twinOf(lost[0]), AFTER) !== null;
    const known = before.filter((row) => !this.wasBroughtBack(row));
    const rows = rowsOf(list).filter((row) => !this.wasBroughtBack(row));
    const isEntered = newWords(gained, lost).some((word) => hasLetters(word) && this.entered.has(word));
    return isEntered && before.length > 1 && known.indexOf(lost[0]) === rows.indexOf(gained[0]);
  }

  /** Whether a new row is one that the person has added, and no result that the next action replaces. */
  #isAdded(row: Element, { list, before, gained, lost }: ListChange, isPlaceholder: boolean): boolean {
    if (this.aim.isTyping) return false;
    const isMessage = own(row).matches(isPlaceholder ? `p, ${PHRASE}` : PHRASE);
    if (this.aim.isUndo || (!isMessage && this.entered.isIn(row, false))) return true;
    if (gained.length > 1) return false;
    if (lost.length === 0 && this.drawn.hasPattern(list)) return true;
    const isEntered = this.entered.isIn(row, true) && !this.areKnown([row]);
    if (lost.length > 0 && !isPlaceholder) return isEntered && this.aim.path.includes(lost[0]);
    const isLike = (other: Element): boolean =>
      own(other).nodeName === own(row).nodeName && !this.wasBroughtBack(other);
    if (isItem(row) || (isEntered && own(row).matches("li, tr"))) return true;
    // One more of the script's own, as when a chart gets a longer period.
    const hasNewName = shownWords(row).some((word) => hasLetters(word) && !textOf(before[0] ?? row).includes(word));
    if (hasNewName && (this.drawn.rows.get(list)?.size ?? 0) > 1 && this.areKnown([row])) return false;
    return lost.length === 0 && before.some(isLike);
  }

  #deleted(change: ListChange): Element[] {
    const { list, before, gained, lost } = change;
    const isAlone = before.filter((row) => !this.wasBroughtBack(row)).length === 1 && !this.#filters.isOn(list);
    const isReplaced =
      isAlone && gained.length === 1 && !this.drawn.rows.has(list) && this.entered.isIn(gained[0], false);
    if (this.aim.isUndo || /\bundo\b/i.test(controlIn(this.aim.path)) || isReplaced || this.#isEdited(change))
      return lost;
    return deletedBy(change, this.aim.path, this.#filters.isOn(list) || hasFilter());
  }
}
