/** Picks the person's work out of the changes of a page that saves itself. */

import type { Changes } from "../changes";
import type { Author, Causes } from "../early/cause";
import type { Reads } from "../early/reads";
import { isFrozen } from "../regions";
import { Apps } from "./apps";
import { Aside } from "./aside";
import { tellOfAside } from "./aside-notice";
import { Carrier } from "./carrier";
import { isPersisted } from "./controls";
import type { Copy } from "./copy";
import { DrawnLists } from "./drawn-lists";
import { followElements } from "./elements";
import { Entered } from "./entered";
import { Keeper } from "./keeper";
import { changesTick, listOf } from "./list-change";
import { followModules } from "./modules";
import { MovingClasses } from "./moving-classes";
import { NextLoad } from "./next-load";
import {
  childrenOf,
  closest,
  holds,
  isAttached,
  isBlank,
  isTyped,
  markupOf,
  own,
  parentOf,
  TAKES_WORK,
  textOf,
} from "./nodes";
import { isTranslated, isTranslation } from "./outsiders";
import { blockAround, readsStorage, usesProperties } from "./page-data";
import { Persisted } from "./persisted";
import { Pickers } from "./pickers";
import { Redrawn } from "./redrawn";
import { kindOf, type Rendering, topOfRendering } from "./rendering";
import { Repeats } from "./repeats";
import { explainReturnedRows, serveReturnedRows } from "./returned";
import { changesRowInPlace, rowsUsed } from "./row-changes";
import { hasMarks } from "./row-marks";
import { Rows } from "./rows";
import { gains, Stored } from "./stored";
import { TemplateFields } from "./template-fields";
import { hasWork } from "./template-losses";
import { TemplateTyping } from "./template-typing";
import { Templates } from "./templates";
import { UnkeptWords } from "./unkept-words";
import { ViewFields } from "./view-fields";
import { wipedBy } from "./wiped-fields";
import { hasLetters, isMost, newWords, shownText } from "./words";

const STATE_ATTRIBUTE = /^(data-|value$|checked$|selected$)/;
/** A node that rendering has changed this often belongs to it, where the author of a change is in doubt. */
const OFTEN = 3;

/** A blob: address dies with its tab. In the file it would only take the place of one that works. */
const setsBlobAddress = ({ target, attributeName }: MutationRecord): boolean =>
  attributeName !== null &&
  own(target as Element)
    .getAttribute(attributeName)
    ?.includes(`blob:${location.origin}/`) === true;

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
  readonly #rows: Rows;
  readonly #fields: ViewFields;
  readonly #templates: Templates;
  readonly templateFields: TemplateFields;
  readonly #templateTyping: TemplateTyping;
  readonly #unkept: UnkeptWords;
  /** The page writes to storage in a way that only a look can find. */
  readonly #usesProperties: boolean;
  readonly #pickers = new Pickers();
  readonly #entered = new Entered();
  readonly #classes: MovingClasses;
  /** The running action types text. What it redraws is drawn from that, so the next load does it too. */
  #isTyping = false;
  readonly #verdicts = new WeakMap<MutationRecord[], boolean>();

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
    this.#repeats = new Repeats(copy, recording);
    this.#repeats.onNotShown = (words): void => {
      this.#apps.tellOfWords(words);
      addEventListener("input", () => this.#unkept.rescue(words.join(" ")), { capture: true, once: true });
    };
    this.#repeats.onDrawnAnew = (copies): void => this.#redrawn.add(copies);
    this.#nextLoad = new NextLoad(copy, recording.reads as Reads);
    const entered = this.#entered;
    const aside = new Aside(changes);
    aside.onChange = (): void => this.#carrier.raise(document.head);
    this.#templates = new Templates(copy, recording.reads);
    this.templateFields = new TemplateFields(changes, this.#templates, aside);
    this.#unkept = new UnkeptWords(aside, (node) => this.#keeper.isSaved(node));
    this.#unkept.onKept = (piece): void => this.#apps.tellOfUnkept(() => piece.isConnected);
    this.#stored.onWrite = (write): void => {
      this.#apps.takeBackLoss();
      this.#unkept.takeStored(write);
      this.templateFields.rows.takeStored(write);
    };
    tellOfAside(aside, this.#unkept, this.templateFields.rows, copy);
    this.#templateTyping = new TemplateTyping(changes);
    this.#drawn = new DrawnLists(copy, recording.reads as Reads, this.#nextLoad);
    this.#fields = new ViewFields(copy);
    this.#classes = new MovingClasses(copy, recording.reads as Reads);
    this.#rows = new Rows(copy, this.#drawn, this.#nextLoad, entered, this.#fields, (node) =>
      this.#repeats.wasBroughtBack(node),
    );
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
      this.#seedsWith(node),
    );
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
    const begin = ({ type, target, isTrusted }: Event): void => {
      if (isTrusted)
        this.#isTyping = type === "beforeinput" && (isTyped(target as Node) || isPersisted(target as Node));
    };
    for (const type of ["keydown", "pointerdown", "beforeinput", "submit", "change"])
      addEventListener(type, begin, true);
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
    this.controls.keep();
    this.#unkept.flush();
    this.templateFields.rows.flush();
  }

  take(records: MutationRecord[], author: Author): void {
    if (author === "person" && this.#usesProperties) this.#stored.compare(author);
    this.templateFields.release(records);
    this.#repeats.spare(records);
    let concerning = records.filter((record) => this.#concernsFile(record));
    if (author !== "rendering") concerning = this.templateFields.rows.takeEdits(concerning);
    this.#noteData(concerning, author);
    if (author === "rendering") this.#drawn.note(concerning, this.#causes.actedAt !== undefined);
    if (this.#causes.actedAt === undefined) this.#classes.note(concerning);
    const others = author === "rendering" ? concerning : this.#withoutTemplates(concerning);
    const answers = this.#classes.without(this.#fields.withoutFiltering(this.#workAmong(others, author)));
    const work = new Set(this.#withoutShown(answers));
    const rendered = concerning.filter((record) => !work.has(record));
    const changed = this.#repeats.join(rendered, () => this.#rendering.take(rendered));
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
    const isKept = new Set(kept.length > 0 && this.#carry(kept) ? kept : []);
    if (author !== "rendering") this.#unkept.note(concerning.filter((record) => !isKept.has(record)));
    if (author === "person" && changesRowInPlace(this.#copy, concerning, rowsUsed())) this.#noteLoss();
  }

  /** Reports whether the next load will show all of it. */
  #carry(kept: MutationRecord[]): boolean {
    let isLost = false;
    this.#rows.onLost = (): void => {
      isLost = true;
      this.#noteLoss();
    };
    const lists = this.#rows.changesIn(kept);
    const fresh = this.#carrier.carry(kept, this.#seedsFor(kept));
    this.#rows.mark(lists, this.hasStored);
    this.#stored.expect(fresh.filter((node) => !isTyped(node) && !holds(node, TAKES_WORK)));
    for (const text of wipedBy(kept, this.#copy)) this.#unkept.rescue(text);
    return !isLost;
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
      if (this.#rows.isResult(change, records) || this.#rows.filters(change)) return true;
      const isMore = this.#rows.showsMore(change);
      if (isMore && !this.#rows.areKnown(change.gained)) this.#apps.tellUnlessKept(change.list);
      return isMore;
    });
    const lists = new Set<Node | null>(shown.map(({ list }) => list));
    return lists.size === 0 ? records : records.filter((record) => !lists.has(listOf(this.#copy, record)));
  }

  /** The first rows that a script has put in an empty list. Once the file has a row, or lacks one, it needs all the others. */
  #seedsWith(node: Node, parent?: Node): Node[] {
    if (this.#stored.written.length > 0 && !holds(node, TAKES_WORK)) return [];
    const seeds = this.#nextLoad.seedsWith(node, parent);
    return this.#stored.hasMostOf(seeds) ? [] : seeds;
  }

  /** One node of each kind is asked about in each place, since a redraw may have thousands. */
  #seedsFor(records: MutationRecord[]): Node[] {
    return [...Map.groupBy(records, ({ target }) => target)].flatMap(([target, together]) => {
      if (!this.#copy.twinOf(target)) return this.#seedsWith(target);
      const children = together.flatMap(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes]);
      const kinds = new Map(
        children.filter((child) => child instanceof Element).map((child) => [kindOf(child), child]),
      );
      return [...kinds.values()].flatMap((child) => this.#seedsWith(child, target));
    });
  }

  /** Whether what is rendered in an element, such as this child, is the only place that has the page's data. */
  #holdsData(parent: Node, child: Node | undefined): boolean {
    return this.#redrawn.hasOwnData(parent) || (child !== undefined && this.#seedsWith(child, parent).length > 1);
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

  /** The block of data in the file that the record changes, if it does. */
  #dataBlock({ type, target }: MutationRecord): Element | undefined {
    const block = type === "attributes" ? undefined : blockAround(target);
    return this.#copy.twinOf(block) && block;
  }

  #noteData(records: MutationRecord[], author: Author): void {
    const blocks = new Set(records.flatMap((record) => this.#dataBlock(record) ?? []));
    for (const block of blocks) {
      this.#stored.note({ before: textOf(this.#copy.twinOf(block) as Node), after: textOf(block) }, author);
    }
  }

  #workAmong(records: MutationRecord[], author: Author): MutationRecord[] {
    // A page may write its data on a timer, but the data is the person's.
    if (author === "rendering")
      return this.#causes.actedAt === undefined ? [] : records.filter((record) => this.#dataBlock(record));
    const byTarget = Map.groupBy(records, ({ target }) => target);
    const translated = isTranslated(this.#copy.root);
    return records.filter((record) => {
      const { target } = record;
      const together = byTarget.get(target) as MutationRecord[];
      if (this.#dataBlock(record) || (author === "person" && record.type !== "attributes" && isTyped(target)))
        return true;
      if (setsBlobAddress(record) || this.#pickers.opensOne(record)) return false;
      if (isTranslation(record) || (translated && author === "doubt" && !window.event)) return false;
      if (author === "doubt" && (this.#rendering.changes.get(target) ?? 0) >= OFTEN) return false;
      if (record.type === "childList") return this.#isWorkOnChildren(target, together);
      return this.#copy.twinOf(target) !== undefined || this.#isWorkInRendering(record);
    });
  }

  #isWorkInRendering(record: MutationRecord): boolean {
    const { target, attributeName } = record;
    const top = topOfRendering(this.#copy, target);
    if (!top || this.#isTyping) return false;
    const isItsOwnData = this.#holdsData(parentOf(top) as Node, top);
    const isElsewhere = this.#stored.written.length > 0 || this.#fields.isAdjusting;
    if (isElsewhere && !isItsOwnData && !holds(top, TAKES_WORK)) return false;
    if (!attributeName || STATE_ATTRIBUTE.test(attributeName) || changesTick(record)) return true;
    // Any other class or a style on a rendered widget is only its look, as of a tab that was picked.
    return holds(top, TAKES_WORK) || isItsOwnData;
  }

  #isWorkOnChildren(parent: Node, records: MutationRecord[]): boolean {
    if (!this.#verdicts.has(records)) this.#verdicts.set(records, this.#judgeChildren(parent, records));
    return this.#verdicts.get(records) as boolean;
  }

  #judgeChildren(parent: Node, records: MutationRecord[]): boolean {
    const isNew = (node: Node): boolean => !this.#copy.twinOf(node) && !this.#keeper.isKeptOut(node);
    const added = records.flatMap(({ addedNodes }) => [...addedNodes]);
    const removed = records.flatMap(({ removedNodes }) => [...removedNodes]);
    const gone = new Set(removed);
    const movedIn = added.some((node) => !gone.has(node) && this.#copy.twinOf(node));
    if (movedIn) return true;
    const words = newWords(added.filter(isNew), removed);
    const { written } = this.#stored;
    // New nodes that show what the action has added to the page's data are drawn again by the next load.
    if (words.length > 0 && isMost(words, (word) => written.some((data) => gains(data, word)))) return false;
    const came = new Set(added);
    const isRedraw =
      !this.#copy.twinOf(parent) ||
      removed.some((node) => isNew(node) && !isBlank(node) && !(came.has(node) && !isAttached(node)));
    const takesSource = removed.some((node) => this.#copy.twinOf(node));
    if (this.#fields.isAdjusting && this.#drawn.isSetAnew(parent)) return takesSource;
    if (!isRedraw) return true;
    if (this.#isTyping) return takesSource;
    const top = this.#copy.twinOf(parent) ? undefined : topOfRendering(this.#copy, parent);
    const isItsOwnData = this.#holdsData(
      (top && parentOf(top)) ?? parent,
      top ?? removed.find((node) => node instanceof Element),
    );
    const showsData = written.length > 0 && !words.some(hasLetters);
    const isView = showsData || (this.#fields.isAdjusting && !takesSource);
    if (isView && !isItsOwnData && !(top && holds(top, TAKES_WORK))) return false;
    const isUnchanged =
      added.length === removed.length &&
      added.every((node, i) => node !== removed[i] && own(node).isEqualNode(removed[i] as Node));
    const isReordered =
      added.every((node) => gone.has(node) && this.#keeper.sourceIn(node).length === 0) &&
      removed.every((node) => came.has(node));
    return !isUnchanged && (!isReordered || isItsOwnData);
  }

  /** A rendered block that is deleted from an editor is still rendering when Undo puts it back. */
  #noteDeleted({ target, removedNodes }: MutationRecord): void {
    if (!this.#copy.twinOf(target) || !isTyped(target) || this.#redrawn.split.has(target)) return;
    for (const node of removedNodes) {
      const isDeleted = node instanceof Element && !parentOf(node) && this.#keeper.sourceIn(node).length === 0;
      if (isDeleted && !this.#holdsData(target, node)) this.#keeper.decorations.set(node, markupOf(node));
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
