/** Picks the person's work out of the changes of a page that saves itself. */

import type { Changes } from "../changes";
import type { Author } from "../early/cause";
import { isFrozen } from "../regions";
import { surelyFilters } from "./filter-controls";
import { changesHiding, withoutFilterMarks, withoutHiding } from "./hiding";
import { noteHighlights, withoutHighlighting } from "./highlights";
import { type ListChange, listOf } from "./list-change";
import { childrenOf, closest, holds, isBlank, isTyped, markupOf, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { usesProperties } from "./page-data";
import { changesRowInPlace, rowsUsed } from "./row-changes";
import { saysItDeletes } from "./row-marks";
import { hasWork } from "./template-losses";
import { wipedBy } from "./wiped-fields";
import { WorkParts } from "./work-parts";

export class Work {
  readonly parts: WorkParts;
  /** The page writes to storage in a way that only a look can find. */
  readonly #usesProperties: boolean;
  /** Whether the changes that are being taken have brought other rows of a list into view. */
  #hasShown = false;

  constructor(changes: Changes) {
    this.#usesProperties = usesProperties(changes.copy.root);
    this.parts = new WorkParts(changes);
  }

  /** Whether the running action has written to data that the page reads on load. */
  get hasStored(): boolean {
    return this.parts.hasStored;
  }

  isKeptOut(node: Node): boolean {
    return this.parts.keeper.isKeptOut(node);
  }

  /** Has the editor's copy of an element saved as the original is, without what is only for show. */
  noteCopy(original: Element, clone: Element, isDeep = false): void {
    const { keeper } = this.parts;
    if (!own(original).isConnected && isDeep) keeper.savedForm(original);
    keeper.absent.noteCopy(original, clone, isDeep);
  }

  isHighlighted(element: Element): boolean {
    return this.parts.redrawn.highlighted.has(element);
  }

  savedForm(element: Element): Element {
    return this.parts.keeper.savedForm(element);
  }

  /** Brings the copy up to date for a save. */
  finish(): void {
    const { controls, unseen, held, templateFields, unkept } = this.parts;
    held.lookBehind.flush();
    controls.keep();
    unkept.flush();
    unseen.tidy();
    templateFields.rows.flush();
  }

  take(records: MutationRecord[], author: Author): void {
    const { aim, apps, classes, copy, log, unseen, fields, filter, held, rows, templateTyping, unkept, verdicts } =
      this.parts;
    const concerning = this.#note(records, author);
    const [isAnswer, { isLooking }] = [author !== "rendering", held.lookBehind];
    const others = isAnswer ? this.#withoutTemplates(withoutHighlighting(copy, concerning)) : concerning;
    const ofHeld = isAnswer || isLooking ? held.take(others) : new Set<MutationRecord>();
    const { path } = aim;
    const isFiltering =
      isAnswer && others.some(changesHiding) && !saysItDeletes(path) && (surelyFilters(path) || filter.isOn);
    const open = (ofHeld.size > 0 || isFiltering ? withoutFilterMarks(others, path) : others).filter(
      (record) => !ofHeld.has(record),
    );
    const work = new Set(
      this.#withoutShown(classes.without(fields.withoutFiltering(verdicts.workAmong(open, author)))),
    );
    this.#takeRendered(
      concerning.filter((record) => !work.has(record)),
      ofHeld,
      author,
    );

    for (const record of work) this.#noteDeleted(record);
    const kept = apps.without(templateTyping.carry([...work]));
    const unhide = withoutHiding(copy, kept, () => isFiltering || (!saysItDeletes(path) && filter.isOn));
    const takeBackLooks = this.parts.looks.watch(kept);
    const answer = kept.length > 0 ? this.#carry(kept) : { lists: [], gained: [], isLost: false };
    unhide();

    let isLost = answer.isLost || (author === "person" && changesRowInPlace(copy, concerning, rowsUsed()));
    if (isAnswer && !isLooking) {
      if (this.#hasShown && answer.gained.length === 0) log.trail.noteTurn();
      const isLogged =
        !this.hasStored && log.note({ ...answer, records: concerning, saved: [...kept, ...ofHeld], isLost });
      // The file has what the action has added to the page, or the page has stored it.
      log.trail.noteAnswer(!isLogged && (this.hasStored || answer.gained.some((row) => !log.lists.isInDrawn(row))));
      // A key, a drag or the other mouse button has made a move.
      isLost ||= author === "person" && !log.trail.latest && !this.hasStored && log.lists.changedBoards.length > 0;
      isLost &&= !isLogged;
      if (isLogged) this.parts.stored.watch();
      if (isLogged) apps.noteLogged();
    }
    takeBackLooks(this.hasStored || ofHeld.size > 0);
    if (isLost) this.#noteLoss();
    else this.parts.takeSavedRows(answer.lists.flatMap(({ gained }) => gained).filter((row) => copy.twinOf(row)));
    const isKept = new Set(isLost ? [] : kept);
    held.link(kept);
    if (isAnswer) unkept.note(concerning.filter((record) => !isKept.has(record) && !ofHeld.has(record)));
    if (isAnswer || ofHeld.size > 0) unseen.tidy();
    if (author === "person") rows.followHidden(concerning);
    this.parts.untaken.tell();
    if (isAnswer && log.lists.all.size > 0) log.lists.noteFigures();
  }

  /** Lets the parts see changes before any is judged. Returns those that may concern the file. */
  #note(records: MutationRecord[], author: Author): MutationRecord[] {
    const { causes, classes, copy, drawn, fields, remembered, repeats, stored, templateFields } = this.parts;
    if (author === "person" && this.#usesProperties) stored.compare(author);
    noteHighlights(copy, records, fields.typedIn);
    templateFields.release(records);
    repeats.spare(records);
    let concerning = records.filter((record) => this.#concernsFile(record));
    if (author !== "rendering") concerning = templateFields.rows.takeEdits(concerning);
    remembered.note(concerning);
    this.#noteData(concerning, author);
    if (author === "rendering") drawn.note(concerning, causes.actedAt !== undefined);
    if (causes.actedAt === undefined) classes.note(concerning);
    return concerning;
  }

  /** `ofHeld` are those whose work has been saved row by row. */
  #takeRendered(records: MutationRecord[], ofHeld: Set<MutationRecord>, author: Author): void {
    const { copy, held, redrawn, rendering, repeats, templateFields, templateTyping } = this.parts;
    const changed = repeats.join(records, (due) => {
      held.link(due.filter((record) => !ofHeld.has(record)));
      return rendering.take(due);
    });
    for (const target of changed) {
      redrawn.note(target);
      if (author === "rendering") this.#noteDecorations(target);
      const parent = target instanceof Text && copy.twinOf(target) && parentOf(target);
      if (parent && changed.has(parent) && copy.twinOf(parent)) redrawn.split.add(parent);
    }
    templateFields.link(records);
    templateTyping.refill(records);
  }

  /** Gives the lists that have changed, the rows that are new, and whether the next load will fail to show some of it. */
  #carry(kept: MutationRecord[]): { lists: ListChange[]; gained: Element[]; isLost: boolean } {
    const { aside, carrier, copy, rows, stored, verdicts } = this.parts;
    let isLost = false;
    rows.onLost = (): void => {
      isLost = true;
    };
    const lists = rows.changesIn(kept);
    const fresh = carrier.carry(kept, verdicts.seedsFor(kept));
    this.parts.unsaveHighlights(kept.flatMap(({ addedNodes }) => [...addedNodes]));
    rows.mark(lists, this.hasStored);
    stored.expect(fresh.filter((node) => !isTyped(node) && !holds(node, TAKES_WORK)));
    const gained = lists.flatMap((change) => change.gained);
    for (const text of wipedBy(kept, copy)) aside.rescue(text);
    const others = fresh.filter(
      (node): node is Element => node instanceof Element && !lists.some(({ list }) => list === parentOf(node)),
    );
    return { lists, gained: [...gained, ...others], isLost };
  }

  #noteLoss(): void {
    this.parts.unkept.noteLoss();
    this.parts.apps.tellUnlessStored();
  }

  /** The person is told if that loses work of theirs. */
  #withoutTemplates(records: MutationRecord[]): MutationRecord[] {
    const made = this.parts.templates.among(records);
    if (made.size === 0) return records;
    const isAsked = this.parts.causes.author === "person" && !this.parts.fields.isAdjusting;
    if (isAsked && hasWork([...made], this.parts.entered)) this.#noteLoss();
    return records.filter((record) => !made.has(record));
  }

  /** Leaves out what only brings other rows into view. */
  #withoutShown(records: MutationRecord[]): MutationRecord[] {
    const { rows } = this.parts;
    const shown = rows.changesIn(records).filter((change) => {
      if (rows.isResult(change, records) || rows.filters(change, records)) return true;
      const isMore = rows.showsMore(change);
      if (isMore && !rows.areKnown(change.gained)) this.parts.apps.tellUnlessKept(change.list);
      return isMore;
    });
    this.#hasShown = shown.length > 0;
    const lists = new Set<Node | null>(shown.map(({ list }) => list));
    return lists.size === 0 ? records : records.filter((record) => !lists.has(listOf(this.parts.copy, record)));
  }

  #concernsFile({ type, target, attributeName, addedNodes, removedNodes }: MutationRecord): boolean {
    const { copy, keeper } = this.parts;
    if (attributeName && /^(clay|no-save|no-snapshot)$/.test(attributeName))
      return keeper.isSaved(parentOf(target) ?? target);
    if (attributeName && !keeper.isSavedAttribute(target as Element, attributeName)) return false;
    if (!keeper.isSaved(target)) return false;
    if (type !== "childList") return true;
    if (target instanceof Element && isFrozen(target) && copy.twinOf(target)) return false;
    return [...addedNodes, ...removedNodes].some((node) => copy.twinOf(node) || !keeper.isKeptOut(node));
  }

  #noteData(records: MutationRecord[], author: Author): void {
    const blocks = new Set(records.flatMap((record) => this.parts.verdicts.dataBlock(record) ?? []));
    for (const block of blocks) {
      this.parts.stored.note({ before: textOf(this.parts.copy.twinOf(block) as Node), after: textOf(block) }, author);
    }
  }

  /** A rendered block that is deleted from an editor is still rendering when Undo puts it back. */
  #noteDeleted({ target, removedNodes }: MutationRecord): void {
    const { keeper } = this.parts;
    if (!this.parts.copy.twinOf(target) || !isTyped(target) || this.parts.redrawn.split.has(target)) return;
    for (const node of removedNodes) {
      const isDeleted = node instanceof Element && !parentOf(node) && keeper.sourceIn(node).length === 0;
      if (isDeleted && !this.parts.verdicts.holdsData(target, node)) keeper.decorations.set(node, markupOf(node));
    }
  }

  /** Editing moves what a script has put beside a line's text, such as a heading's anchor. That doesn't make it work. */
  #noteDecorations(parent: Node): void {
    const { copy } = this.parts;
    const twin = copy.twinOf(parent);
    if (!twin || !closest(parent, "[editable], [contenteditable]") || this.parts.rendering.gapped.has(parent)) return;
    const children = childrenOf(parent);
    const source = children.filter((child) => copy.twinOf(child));
    const isLine =
      source.some((child) => child instanceof Text && !isBlank(child)) ||
      closest(parent, "h1, h2, h3, h4, h5, h6, p, pre");
    if (!isLine || source.map(textOf).join("") !== textOf(twin)) return;
    for (const child of children) {
      if (child instanceof Element && this.parts.keeper.sourceIn(child).length === 0 && !holds(child, TAKES_WORK))
        this.parts.keeper.decorations.set(child, markupOf(child));
    }
  }
}
