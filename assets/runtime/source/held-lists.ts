/** Follows the lists that scripts have taken from the file and draw again, and says what each action means for them. See held-list.ts. */

import type { Recording } from "../early/recording";
import { hideNotice, showNotice } from "../ui/notice";
import { deletedInGroups, deletion, innerDeletion, type Signs } from "./deletions";
import type { Entered } from "./entered";
import { hasFilter, hasPager, isChoice, isFilterControl, isLoneNext, surelyFilters } from "./filter-controls";
import { HeldList, type Keeper } from "./held-list";
import type { Hidden, HiddenRows } from "./hidden-rows";
import { innerRowIn, innerRowsOf } from "./inner-rows";
import { isTick, type ListChange, listChanges, listOf } from "./list-change";
import { LookBehind } from "./look-behind";
import { closest, holds, isBlank, own, parentOf, TAKES_WORK } from "./nodes";
import { BOX } from "./row-looks";
import { controlIn, hasMarks, keyOf, rowsOf, saysItDeletes } from "./row-marks";
import { setTick } from "./row-matching";
import { takeOut } from "./row-places";
import type { Showing } from "./showing";
import { saysItSorts, sortedLike } from "./sorting";
import { gains, type Stored } from "./stored";
import type { ViewFields } from "./view-fields";
import { shownWords } from "./words";

const UNSEEN =
  "The list no longer shows the row that you changed, so the file has it as it was. Show the row to save the change.";

interface Parts extends Keeper, Signs {
  recording: Recording;
  entered: Entered;
  fields: ViewFields;
  hiddenRows: HiddenRows;
  stored: Stored;
}

export class HeldLists {
  /** Hears that the file's list has changed, and of the rows that it has gained. */
  onChange?: (list: Element, gained: Element[]) => void;
  /** Hears of a row of the file that has changed out of view. Reports whether that is kept in another way. */
  onUnseen?: (list: Element, copied: Element) => boolean;
  /** Hears that the latest action has only brought other rows into view. */
  onTurn?: () => void;
  /** The rows in which a load has made such a change again, by list. */
  readonly #redone = new Map<Node, Element[]>();
  /** The list that has last been drawn in answer to the person. */
  latest: Element | undefined;
  readonly #lists = new Map<Node, HeldList>();
  readonly lookBehind: LookBehind;
  /** The name of the row of a group that the latest action was in. */
  #inner: string | undefined;
  /** Whether the latest work has had a list drawn that leaves rows out. */
  hasDrawnPart = false;
  /** The file's form of the row in which an action began, before a script made it a form for editing. */
  #intact: [copied: Element, clone: Element] | undefined;

  constructor(private readonly parts: Parts) {
    this.lookBehind = new LookBehind(parts);
    this.lookBehind.onWhole = (held): void => {
      const gone = deletedInGroups(parts, held, this.#inner);
      gone.forEach(takeOut);
      if (gone.length > 0) this.onChange?.(held.list, []);
    };
    this.lookBehind.onChange = (list): void => this.onChange?.(list, []);
    // A list that shows no rows may be left as it is.
    const act = (event: Event): void => {
      const isCommand = event.isTrusted && (event.type === "submit" || controlIn(event.composedPath()));
      if (isCommand && event.type === "click" && !this.lookBehind.isLooking) this.hasDrawnPart = false;
      if (!isCommand || this.lookBehind.isLooking || surelyFilters(parts.aim.path)) return;
      for (const held of this.#lists.values()) {
        const times = parts.drawn.timesSet(held.list);
        const follow = (): void => {
          if (parts.drawn.timesSet(held.list) > times) [this.hasDrawnPart, this.latest] = [true, held.list];
          parts.hiddenRows.follow(this.#hiddenOf(held), []);
        };
        if (held.shown.length === 0 && held.hidden.length > 0) this.lookBehind.soon(held, follow);
      }
    };
    for (const type of ["click", "submit"]) addEventListener(type, act, true);
    const begin = (event: Event): void => {
      const copied = this.#rowIn(event.composedPath());
      if (copied && keyOf(copied)) this.#intact = [copied, own(copied).cloneNode(true) as Element];
    };
    addEventListener("pointerdown", begin, true);
  }

  has(list: Node): boolean {
    return this.#lists.has(list);
  }

  /** Whether the file still lacks a change of this row. */
  isUnseen(copied: Element): boolean {
    return (
      [...this.#lists.values()].some(({ changedUnseen }) => changedUnseen.has(copied)) ||
      [...this.#redone.values()].flat().includes(copied)
    );
  }

  /** Whether a patch has changed rows that a script draws from its own copy of them. */
  areBehind({ changed, children }: Showing): boolean {
    const places = [...changed, ...children.map(([parent]) => parent)].filter((node) => !closest(node, TAKES_WORK));
    return [...this.#lists.values()].some(
      ({ list, holdsNodes }) => !holdsNodes && places.some((node) => own(list).contains(node)),
    );
  }

  noteRedone(list: Node, copies: Element[]): void {
    this.#redone.set(list, copies);
  }

  get isFiltering(): boolean {
    return [...this.#lists.values()].some(({ hidden }) => hidden.length > 0);
  }

  /** The rows of the file that a list doesn't show. */
  hiddenIn(list: Node): Element[] {
    return this.#lists.get(list)?.hidden ?? [];
  }

  /** Those that the page still has a node for, which a script may change while it is out. */
  get hiddenNodes(): Element[] {
    return [...this.#lists.values()].flatMap(({ hidden }) =>
      hidden.flatMap((copied) => this.parts.copy.twinOf(copied) ?? []),
    );
  }

  /** Takes changes that are not the person's work, or that have been saved another way. */
  link(records: MutationRecord[]): void {
    for (const change of this.#changesIn(records)) {
      const held =
        this.#lists.get(change.list) ??
        (change.isRedraw ? new HeldList(change.list, this.parts, change.before) : undefined);
      held?.noteShown(change.before);
      if (held?.link((row) => this.parts.stored.hasMostOf([row]))) this.#lists.set(change.list, held);
      else this.#lists.delete(change.list);
      if (held?.hidden.length && !this.parts.filter.isOn) held.isPaged = true;
    }
  }

  /** Takes changes that answer the person. Returns those that it has saved all work of. */
  take(records: MutationRecord[]): Set<MutationRecord> {
    const changes = this.#changesIn(records).filter((change) => this.#takes(change));
    const lists = new Set<Node | null>(changes.map(({ list }) => list));
    const { copy } = this.parts;
    const picked = changes.filter((change) => this.#isPick(change)).map(({ list }) => list);
    // A pick may also write its rows' text anew, as for highlights.
    const isInPicked = (node: Node): boolean =>
      picked.length > 0 && (!own(node).isConnected || picked.some((list) => own(list).contains(node)));
    const taken = records.filter(
      (record) =>
        isInPicked(record.target) ||
        ((record.type === "childList" || !copy.twinOf(record.target)) && lists.has(listOf(copy, record))),
    );
    for (const change of changes) this.#take(change, records);
    return new Set(taken);
  }

  #changesIn(records: MutationRecord[]): ListChange[] {
    const { copy, aim, drawn, remembered } = this.parts;
    const hasRows = ({ addedNodes, removedNodes }: MutationRecord): boolean =>
      [...addedNodes, ...removedNodes].some((node) => node instanceof Element);
    const isHeld = (list: Element): boolean =>
      this.#lists.has(list) ||
      (remembered.has(list) &&
        !closest(list, TAKES_WORK) &&
        !hasMarks(copy.twinOf(list) as Node) &&
        !drawn.hasPattern(list) &&
        isList(copy.twinOf(list) as Element));
    return listChanges(
      copy,
      records.filter((record) => copy.twinOf(record.target) && hasRows(record)),
      aim.path,
      isHeld,
    );
  }

  #takes(change: ListChange): boolean {
    const { list, before, isRedraw } = change;
    const known = this.#lists.get(list);
    known?.noteShown(before);
    if (!isRedraw && !known?.hidden.length && !(known && before.length === 0) && !this.#isSearch(list)) return false;
    // A script may also have rows of its own.
    if (!known && !before.every((row) => this.parts.copy.twinOf(row))) return false;
    this.#lists.set(list, known ?? new HeldList(list, this.parts, before));
    return true;
  }

  #take(change: ListChange, records: MutationRecord[]): void {
    const { aim, copy, entered, filter, hiddenRows, recording, stored } = this.parts;
    const held = this.#lists.get(change.list) as HeldList;
    const isPick = this.#isPick(change);
    const used = isPick
      ? undefined
      : change.before.filter((row) => aim.path.includes(row)).map((row) => copy.twinOf(row))[0];
    this.lookBehind.noteDrawn(held);
    this.latest = change.list;
    if (this.#redone.has(change.list)) held.noteWork(this.#redone.get(change.list) as Element[]);
    this.#redone.delete(change.list);
    const [before, pressed] = [held.shown, used && copy.twinOf(used)];
    const wasWhole = held.hidden.length === 0 || hiddenRows.asksOf(change.list);
    const inner = innerRowIn(aim.path, pressed);
    if (!isPick) {
      this.#inner = inner;
      this.hasDrawnPart = !wasWhole || hasPager();
    }
    // A group that goes with its last row on the page may have more.
    const mayDelete = !isPick && !this.#isSearch(change.list) && !(inner && filter.isOn);
    const { gained, hasChanged } = held.take({
      isPick,
      action: aim.count,
      used,
      isEntered: (row) => !isPick && entered.isJustTaken(row),
      isRedraw: change.isRedraw,
      filters: filter.settings,
      isStored: (row) =>
        stored.hasMostOf([row]) &&
        (!entered.isJustTaken(row) || stored.written.some((data) => shownWords(row).some((word) => gains(data, word)))),
      isDeleted: mayDelete ? deletion(this.parts, change, records, held, used) : (): boolean => false,
      isGone: innerDeletion(this.parts, change, isPick, inner),
      sorted:
        saysItSorts(aim.path) && !this.lookBehind.isLooking
          ? (shown, all) => sortedLike(shown, all, !filter.isOn, aim.path)
          : undefined,
    });
    for (const copied of before)
      if (copy.twinOf(copied) && !copy.shown(copied)) recording.watch(copy.twinOf(copied) as Node);
    const isUnseen = used !== undefined && held.changedUnseen.has(used);
    if (isUnseen) this.#keepIntact(used);
    stored.expect(gained.filter((row) => !holds(row, TAKES_WORK)));
    if (hasChanged) this.onChange?.(change.list, gained);
    aim.hasEffect ||= change.gained.length + change.lost.length > 0;
    if (this.lookBehind.isLooking) return;
    const hasTurned = hasChanged
      ? change.lost.length > 0 && held.hidden.length > 0
      : change.gained.length + change.lost.length > 0;
    if (!used && hasTurned) this.onTurn?.();
    if (isPick && !aim.isBack && !this.#isSearch(change.list)) this.lookBehind.noteTurn(change.list);
    hiddenRows.settle(change.list, isPick && !filter.isOn && held.showsAllItHas);
    // A button that is no known filter has taken rows out, and the page shows no way back.
    const isOpen =
      wasWhole &&
      !used &&
      !isPick &&
      !saysItDeletes(aim.path) &&
      !filter.isOn &&
      !hasPager() &&
      !hasFilter() &&
      !isChoice(aim.path, records);
    if (isOpen && change.lost.length > 0) hiddenRows.ask(this.#hiddenOf(held), held.leftOut);
    if (isOpen) return;
    if (!filter.isOn && held.hidden.length > 0 && held.changedUnseen.size === 0) held.isPaged = true;
    if (![...this.#lists.values()].some(({ changedUnseen }) => changedUnseen.size > 0)) hideNotice("unseen");
    if (isUnseen) this.lookBehind.soon(held, () => this.#tellOfUnseen(held, used, pressed as Element));
    // A row may have moved past a hidden one, or a group's row may be hidden now.
    else if (
      used &&
      !aim.isTyping &&
      filter.isOn &&
      !held.isPaged &&
      (inner || !hasChanged || !(isTick(aim.path) || saysItDeletes(aim.path)))
    )
      this.lookBehind.soon(held, () => {});
    else if (
      !used &&
      !isPick &&
      (held.hidden.length > 0 || filter.isOn) &&
      !(held.isPaged && (gained.length > 0 || saysItSorts(aim.path)))
    )
      this.lookBehind.soon(held, () => hiddenRows.follow(this.#hiddenOf(held), change.before));
  }

  /** The state of the control that was used is known even so. */
  #tellOfUnseen(held: HeldList, copied: Element, row: Element): void {
    const [control] = this.parts.aim.path;
    const at = [...own(row).querySelectorAll("input")].findIndex(
      (box) => box === control || [...(box.labels ?? [])].some((label) => own(label).contains(control as Node)),
    );
    const [box, saved] = [row, copied].map((one) => own(one).querySelectorAll("input")[at]);
    const isBox = box?.type === "checkbox" && saved?.type === "checkbox" && innerRowsOf(copied).length === 0;
    const isOnly = own(copied).querySelectorAll(BOX).length === 1;
    if (isBox && isOnly) setTick([copied], box.checked, [...held.hidden, ...held.shown]);
    else if (isBox) saved.defaultChecked = box.checked;
    if (isBox) this.onChange?.(held.list, []);
    if (isBox || closest(control as Node, "[persist]")) held.changedUnseen.delete(copied);
    else if (!this.onUnseen?.(held.list, copied)) showNotice("unseen", { text: UNSEEN, tone: "warning", sticky: true });
  }

  #isPick({ list, before }: ListChange): boolean {
    const { aim, fields } = this.parts;
    const isInside = aim.path.includes(list) || before.some((row) => aim.path.includes(row));
    const filters = (): boolean =>
      surelyFilters(aim.path) &&
      (!isLoneNext(aim.path) || (this.hiddenIn(list).length > 0 && !this.parts.hiddenRows.asksOf(list)));
    return this.lookBehind.isLooking || aim.isBack || (!isInside && (fields.isAdjusting || filters()));
  }

  #isSearch(list: Element): boolean {
    const field = document.activeElement;
    return this.parts.fields.isSearching(list, !(field instanceof HTMLSelectElement) || isFilterControl([field]));
  }

  /** A row that vanishes as its editing ends has lost its text to the field. */
  #keepIntact(copied: Element): void {
    const [first, clone] = this.#intact ?? [];
    if (first === copied && clone && keyOf(copied) !== keyOf(clone)) {
      this.parts.copy.unlinkAll(copied);
      own(copied).replaceChildren(...clone.childNodes);
    }
  }

  #rowIn(path: EventTarget[]): Element | undefined {
    const row = path.find((node) => node instanceof Element && this.#lists.has(parentOf(node) as Node));
    return this.parts.copy.twinOf(row as Element | undefined);
  }

  #hiddenOf(held: HeldList): Hidden {
    const { copy } = this.parts;
    return {
      list: held.list,
      rows: () => new Map(held.leftOut.map((copied) => [copied, [copy.twinOf(copied) ?? []].flat()])),
      drop: (rows) => held.delete(rows),
      bringBack: () => held.bringBack(),
      isHeld: held.holdsNodes,
    };
  }
}

/** A script may take apart any element, such as a page's sections. A list has rows of one kind, and no text between them. */
function isList(copied: Element): boolean {
  const kinds = new Set(rowsOf(copied).map((row) => own(row).localName));
  return (
    kinds.size <= 1 &&
    !kinds.has("option") &&
    [...own(copied).childNodes].every((node) => !(node instanceof Text) || isBlank(node))
  );
}
