/** Picks the person's work out of the changes of a page that saves itself. */

import type { Changes } from "../changes";
import type { Author, Causes } from "../early/cause";
import type { Reads } from "../early/reads";
import { isFrozen } from "../regions";
import { hideNotice } from "../ui/notice";
import { Aim } from "./aim";
import { Apps } from "./apps";
import { Aside } from "./aside";
import { tellOfAside } from "./aside-notice";
import { Carrier } from "./carrier";
import { CONTROLS } from "./controls";
import type { Copy } from "./copy";
import { DrawnLists } from "./drawn-lists";
import { followElements } from "./elements";
import { Entered } from "./entered";
import { FilterState, surelyFilters } from "./filter-controls";
import { HeldLists } from "./held-lists";
import { HiddenRows } from "./hidden-rows";
import { changesHiding, withoutFilterMarks, withoutHiding } from "./hiding";
import { noteHighlights, unsaveHighlights, withoutHighlighting } from "./highlights";
import { Keeper } from "./keeper";
import { type ListChange, listOf } from "./list-change";
import { followModules } from "./modules";
import { MovingClasses } from "./moving-classes";
import { NextLoad } from "./next-load";
import { childrenOf, closest, holds, isBlank, isTyped, markupOf, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { readsStorage, usesProperties } from "./page-data";
import { Persisted } from "./persisted";
import { Redrawn } from "./redrawn";
import { followReentry } from "./reentered";
import { RememberedRows } from "./remembered-rows";
import type { Rendering } from "./rendering";
import { Repeats } from "./repeats";
import { explainReturnedRows, serveReturnedRows } from "./returned";
import { changesRowInPlace, rowsUsed } from "./row-changes";
import { RowEntries } from "./row-entries";
import { hasMarks, saysItDeletes } from "./row-marks";
import { Rows } from "./rows";
import { Stored } from "./stored";
import { TemplateFields } from "./template-fields";
import { hasWork } from "./template-losses";
import { TemplateTyping } from "./template-typing";
import { Templates } from "./templates";
import { UnkeptWords } from "./unkept-words";
import { Verdicts } from "./verdicts";
import { ViewFields } from "./view-fields";
import { wipedBy } from "./wiped-fields";
import { shownText } from "./words";

export class Work {
  readonly controls: Persisted;
  readonly #copy: Copy;
  readonly #rendering: Rendering;
  readonly #causes: Causes;
  readonly #repeats: Repeats;
  readonly #keeper: Keeper;
  readonly #redrawn: Redrawn;
  readonly #carrier: Carrier;
  readonly #stored: Stored;
  readonly #nextLoad: NextLoad;
  readonly #apps: Apps;
  readonly #drawn: DrawnLists;
  readonly #remembered: RememberedRows;
  readonly #rows: Rows;
  readonly #held: HeldLists;
  readonly #entries: RowEntries;
  readonly #aim = new Aim();
  readonly #filter = new FilterState();
  readonly #fields: ViewFields;
  readonly #templates: Templates;
  readonly templateFields: TemplateFields;
  readonly #templateTyping: TemplateTyping;
  readonly #aside: Aside;
  readonly #unkept: UnkeptWords;
  /** The page writes to storage in a way that only a look can find. */
  readonly #usesProperties: boolean;
  readonly #verdicts: Verdicts;
  readonly #entered = new Entered();
  readonly #classes: MovingClasses;

  constructor(changes: Changes) {
    const { copy, rendering, recording } = changes;
    this.#copy = copy;
    this.#rendering = rendering;
    this.#usesProperties = usesProperties(copy.root);
    this.#causes = recording.causes as Causes;
    this.#keeper = new Keeper(copy);
    this.#redrawn = new Redrawn(copy, rendering);
    this.#carrier = new Carrier(changes, this.#keeper, this.#redrawn);
    this.#stored = new Stored(this.#causes, (node) => this.#carrier.takeBack(node));
    this.#repeats = new Repeats(changes);
    this.#repeats.onNotShown = (words): void => {
      this.#apps.tellOfWords(words);
      addEventListener("input", () => this.#aside.rescue(words.join(" ")), { capture: true, once: true });
    };
    this.#repeats.onDrawnAnew = (copies): void => this.#redrawn.add(copies);
    this.#nextLoad = new NextLoad(copy, recording.reads as Reads);
    const entered = this.#entered;
    const aside = new Aside(changes);
    this.#aside = aside;
    aside.onChange = (): void => this.#carrier.raise(document.head);
    this.#templates = new Templates(copy, recording.reads);
    this.templateFields = new TemplateFields(changes, this.#templates, aside);
    this.#unkept = new UnkeptWords(aside, (node) => this.#keeper.isSaved(node));
    this.#unkept.isFilteredOut = (text): boolean =>
      (this.#rows.isFiltering || this.#held.isFiltering) && !textOf(copy.root).includes(text);
    this.#unkept.hasDrawnPart = (): boolean => this.#held.hasDrawnPart;
    this.#unkept.onKept = (piece, isFilteredOut): void => {
      const list = this.#held.isFiltering ? this.#held.latest : this.#rows.filteredList;
      if (!isFilteredOut || !this.#entries.noteUnseenRow(list, textOf(piece.content)))
        this.#apps.tellOfUnkept(() => piece.isConnected, isFilteredOut);
    };
    this.#stored.onWrite = (write): void => {
      this.#apps.takeBackLoss();
      this.#unkept.takeStored(write);
      this.templateFields.rows.takeStored(write);
    };
    tellOfAside(aside, this.#unkept, this.templateFields.rows, copy);
    this.#templateTyping = new TemplateTyping(changes);
    this.#drawn = new DrawnLists(copy, recording.reads as Reads, this.#nextLoad);
    this.#fields = new ViewFields(copy);
    this.#verdicts = new Verdicts({
      copy,
      rendering,
      keeper: this.#keeper,
      redrawn: this.#redrawn,
      stored: this.#stored,
      nextLoad: this.#nextLoad,
      drawn: this.#drawn,
      fields: this.#fields,
      causes: this.#causes,
      reads: recording.reads as Reads,
    });
    this.#classes = new MovingClasses(copy, recording.reads as Reads);
    this.#remembered = new RememberedRows(copy, recording.reads as Reads);
    const hiddenRows = new HiddenRows(this.#aim);
    hiddenRows.onChange = (list): void => this.#carrier.raise(list);
    this.#held = new HeldLists({
      copy,
      rendering,
      recording,
      redrawn: this.#redrawn,
      absent: this.#keeper.absent,
      twinFor: (row) => {
        const twin = this.#keeper.savedForm(row);
        this.#unsaveHighlights([row]);
        return twin;
      },
      aim: this.#aim,
      drawn: this.#drawn,
      entered,
      fields: this.#fields,
      filter: this.#filter,
      hiddenRows,
      remembered: this.#remembered,
      stored: this.#stored,
    });
    this.#held.onChange = (list, gained): void => {
      this.#carrier.raise(list);
      this.#takeSavedRows(gained);
    };
    this.#rows = new Rows(
      copy,
      this.#aim,
      hiddenRows,
      this.#drawn,
      this.#remembered,
      this.#nextLoad,
      entered,
      this.#fields,
      (node) => this.#repeats.wasBroughtBack(node),
    );
    this.#entries = new RowEntries({
      copy,
      rendering,
      aside,
      drawn: this.#drawn,
      nextLoad: this.#nextLoad,
      isHeld: (list) => this.#held.has(list),
      isUnseen: (copied) => this.#held.isUnseen(copied),
    });
    followReentry({
      repeats: this.#repeats,
      drawn: this.#drawn,
      held: this.#held,
      rows: this.#rows,
      entries: this.#entries,
      unkept: this.#unkept,
      aside,
    });
    this.#carrier.hiddenIn = (list): Set<Node> => new Set([...this.#rows.hiddenIn(list), ...this.#held.hiddenIn(list)]);
    this.#rows.hasOtherData = (): boolean => this.#repeats.hasOtherData();
    this.#carrier.onKept = (parent): void => this.#rows.numberRowsOf(parent);
    this.#apps = new Apps(copy, entered, {
      hasOwnData: (parent) => this.#redrawn.hasOwnData(parent),
      isNoticed: (node) => this.#nextLoad.notices(node),
      isSeed: (node, parent) => this.#nextLoad.seedsWith(node, parent).length > 0,
      hasStored: () => this.hasStored,
      storedAt: () => this.#stored.at,
      readsStorage: () => readsStorage(this.#causes),
      watchStorage: () => this.#stored.watch(),
      keep: (parent) => {
        this.#carrier.keep(childrenOf(parent).filter((child) => !copy.twinOf(child)));
        this.#rows.numberAll(parent);
        this.#carrier.raise(parent);
        this.#unkept.takeStored({ before: "", after: shownText(parent) });
      },
    });
    this.controls = new Persisted(copy, recording, this.#keeper, this.#carrier, this.#templates, (node) =>
      this.#verdicts.seedsWith(node),
    );
    this.controls.hidden = (): Element[] =>
      this.#held.hiddenNodes.flatMap((row) => [...own(row).querySelectorAll(CONTROLS)]);
    this.controls.onUsed = (control): void => this.templateFields.rows.takeControls(control);
    this.controls.onModelKept = (): void => this.#apps.noteModelKept();
    this.controls.isShared = (control): boolean => this.templateFields.rows.isShared(control);
    this.templateFields.rows.onModelKept = (): void => {
      this.#apps.noteModelKept();
      this.#stored.watch();
    };
    this.#keeper.onRenderedCopy = (element): void => this.#redrawn.noteCopy(element);
    serveReturnedRows((node) => this.#repeats.wasBroughtBack(node) && hasMarks(copy.twinOf(parentOf(node)) ?? node));
    explainReturnedRows((node) => this.#repeats.wasBroughtBack(node));
    followModules(this.#causes);
    followElements(changes, this.#keeper, this.#redrawn);
  }

  /** Whether the running action has written to data that the page reads on load. */
  get hasStored(): boolean {
    return this.#stored.written.length > 0;
  }

  isKeptOut(node: Node): boolean {
    return this.#keeper.isKeptOut(node);
  }

  /** Has the editor's copy of an element saved as the original is, without what is only for show. */
  noteCopy(original: Element, clone: Element, isDeep = false): void {
    if (!own(original).isConnected && isDeep) this.#keeper.savedForm(original);
    this.#keeper.absent.noteCopy(original, clone, isDeep);
  }

  isHighlighted(element: Element): boolean {
    return this.#redrawn.highlighted.has(element);
  }

  savedForm(element: Element): Element {
    return this.#keeper.savedForm(element);
  }

  /** Brings the copy up to date for a save. */
  finish(): void {
    this.#held.lookBehind.flush();
    this.controls.keep();
    this.#unkept.flush();
    this.#entries.tidy();
    this.templateFields.rows.flush();
  }

  take(records: MutationRecord[], author: Author): void {
    if (author === "person" && this.#usesProperties) this.#stored.compare(author);
    noteHighlights(this.#copy, records, this.#fields.typedIn);
    this.templateFields.release(records);
    this.#repeats.spare(records);
    let concerning = records.filter((record) => this.#concernsFile(record));
    if (author !== "rendering") concerning = this.templateFields.rows.takeEdits(concerning);
    this.#remembered.note(concerning);
    this.#noteData(concerning, author);
    if (author === "rendering") this.#drawn.note(concerning, this.#causes.actedAt !== undefined);
    if (this.#causes.actedAt === undefined) this.#classes.note(concerning);
    const others =
      author === "rendering" ? concerning : this.#withoutTemplates(withoutHighlighting(this.#copy, concerning));
    const held = author === "rendering" && !this.#held.lookBehind.isLooking ? new Set() : this.#held.take(others);
    const { path } = this.#aim;
    const isFiltering =
      author !== "rendering" &&
      others.some(changesHiding) &&
      !saysItDeletes(path) &&
      (surelyFilters(path) || this.#filter.isOn);
    const open = (held.size > 0 || isFiltering ? withoutFilterMarks(others, path) : others).filter(
      (record) => !held.has(record),
    );
    const answers = this.#classes.without(this.#fields.withoutFiltering(this.#verdicts.workAmong(open, author)));
    const work = new Set(this.#withoutShown(answers));
    const rendered = concerning.filter((record) => !work.has(record));
    const changed = this.#repeats.join(rendered, (due) => {
      this.#held.link(due.filter((record) => !held.has(record)));
      return this.#rendering.take(due);
    });
    for (const target of changed) {
      this.#redrawn.note(target);
      if (author === "rendering") this.#noteDecorations(target);
      const parent = target instanceof Text && this.#copy.twinOf(target) && parentOf(target);
      if (parent && changed.has(parent) && this.#copy.twinOf(parent)) this.#redrawn.split.add(parent);
    }
    this.templateFields.link(rendered);
    this.#templateTyping.refill(rendered);
    for (const record of work) this.#noteDeleted(record);
    const kept = this.#apps.without(this.#templateTyping.carry([...work]));
    const unhide = withoutHiding(this.#copy, kept, () => isFiltering || (!saysItDeletes(path) && this.#filter.isOn));
    const { lists = [], gained = [], isLost = false } = kept.length > 0 ? this.#carry(kept) : {};
    const isKept = new Set(isLost ? [] : kept);
    unhide();
    if (author !== "rendering" && !this.hasStored && !this.#held.lookBehind.isLooking)
      this.#entries.note(lists, gained, concerning, isLost);
    this.#held.link(kept);
    if (author !== "rendering")
      this.#unkept.note(concerning.filter((record) => !isKept.has(record) && !held.has(record)));
    if (author !== "rendering" || held.size > 0) this.#entries.tidy();
    if (author === "person") this.#rows.followHidden(concerning);
    if (author === "person" && changesRowInPlace(this.#copy, concerning, rowsUsed())) this.#noteLoss();
  }

  /** Gives the lists that have changed, the rows that are new, and whether the next load will fail to show some of it. */
  #carry(kept: MutationRecord[]): { lists: ListChange[]; gained: Element[]; isLost: boolean } {
    let isLost = false;
    this.#rows.onLost = (): void => {
      isLost = true;
      this.#noteLoss();
    };
    const lists = this.#rows.changesIn(kept);
    const fresh = this.#carrier.carry(kept, this.#verdicts.seedsFor(kept));
    this.#unsaveHighlights(kept.flatMap(({ addedNodes }) => [...addedNodes]));
    this.#rows.mark(lists, this.hasStored);
    this.#stored.expect(fresh.filter((node) => !isTyped(node) && !holds(node, TAKES_WORK)));
    if (!isLost) this.#takeSavedRows(lists.flatMap(({ gained }) => gained).filter((row) => this.#copy.twinOf(row)));
    for (const text of wipedBy(kept, this.#copy)) this.#aside.rescue(text);
    const others = fresh.filter(
      (node): node is Element => node instanceof Element && !lists.some(({ list }) => list === parentOf(node)),
    );
    return { lists, gained: [...lists.flatMap(({ gained }) => gained), ...others], isLost };
  }

  #takeSavedRows(rows: Node[]): void {
    this.#unkept.takeRows(rows);
    if (this.#unkept.own.size === 0) hideNotice("filtered");
  }

  #unsaveHighlights(nodes: Node[]): void {
    for (const parent of unsaveHighlights(this.#copy, nodes)) {
      this.#rendering.lacksChildren(parent);
      this.#redrawn.add(this.#rendering.missingIn(parent));
    }
  }

  #noteLoss(): void {
    this.#unkept.noteLoss();
    this.#apps.tellUnlessStored();
  }

  /** The person is told if that loses work of theirs. */
  #withoutTemplates(records: MutationRecord[]): MutationRecord[] {
    const made = this.#templates.among(records);
    if (made.size === 0) return records;
    const isAsked = this.#causes.author === "person" && !this.#fields.isAdjusting;
    if (isAsked && hasWork([...made], this.#entered)) this.#noteLoss();
    return records.filter((record) => !made.has(record));
  }

  /** Leaves out what only brings other rows into view. */
  #withoutShown(records: MutationRecord[]): MutationRecord[] {
    const shown = this.#rows.changesIn(records).filter((change) => {
      if (this.#rows.isResult(change, records) || this.#rows.filters(change, records)) return true;
      const isMore = this.#rows.showsMore(change);
      if (isMore && !this.#rows.areKnown(change.gained)) this.#apps.tellUnlessKept(change.list);
      return isMore;
    });
    const lists = new Set<Node | null>(shown.map(({ list }) => list));
    return lists.size === 0 ? records : records.filter((record) => !lists.has(listOf(this.#copy, record)));
  }

  #concernsFile({ type, target, attributeName, addedNodes, removedNodes }: MutationRecord): boolean {
    if (attributeName && /^(clay|no-save|no-snapshot)$/.test(attributeName))
      return this.#keeper.isSaved(parentOf(target) ?? target);
    if (attributeName && !this.#keeper.isSavedAttribute(target as Element, attributeName)) return false;
    if (!this.#keeper.isSaved(target)) return false;
    if (type !== "childList") return true;
    if (target instanceof Element && isFrozen(target) && this.#copy.twinOf(target)) return false;
    return [...addedNodes, ...removedNodes].some((node) => this.#copy.twinOf(node) || !this.#keeper.isKeptOut(node));
  }

  #noteData(records: MutationRecord[], author: Author): void {
    const blocks = new Set(records.flatMap((record) => this.#verdicts.dataBlock(record) ?? []));
    for (const block of blocks) {
      this.#stored.note({ before: textOf(this.#copy.twinOf(block) as Node), after: textOf(block) }, author);
    }
  }

  /** A rendered block that is deleted from an editor is still rendering when Undo puts it back. */
  #noteDeleted({ target, removedNodes }: MutationRecord): void {
    if (!this.#copy.twinOf(target) || !isTyped(target) || this.#redrawn.split.has(target)) return;
    for (const node of removedNodes) {
      const isDeleted = node instanceof Element && !parentOf(node) && this.#keeper.sourceIn(node).length === 0;
      if (isDeleted && !this.#verdicts.holdsData(target, node)) this.#keeper.decorations.set(node, markupOf(node));
    }
  }

  /** Editing moves what a script has put beside a line's text, such as a heading's anchor. That doesn't make it work. */
  #noteDecorations(parent: Node): void {
    const twin = this.#copy.twinOf(parent);
    if (!twin || !closest(parent, "[editable], [contenteditable]") || this.#rendering.gapped.has(parent)) return;
    const children = childrenOf(parent);
    const source = children.filter((child) => this.#copy.twinOf(child));
    const isLine =
      source.some((child) => child instanceof Text && !isBlank(child)) ||
      closest(parent, "h1, h2, h3, h4, h5, h6, p, pre");
    if (!isLine || source.map(textOf).join("") !== textOf(twin)) return;
    for (const child of children) {
      if (child instanceof Element && this.#keeper.sourceIn(child).length === 0 && !holds(child, TAKES_WORK))
        this.#keeper.decorations.set(child, markupOf(child));
    }
  }
}
