/** Says of each change that answers the person whether it is their work, or only shows something. */

import type { Author, Causes } from "../early/cause";
import { type Reads, TEXT } from "../early/reads";
import { isPersisted } from "./controls";
import type { Copy } from "./copy";
import type { DrawnLists } from "./drawn-lists";
import type { Keeper } from "./keeper";
import { changesTick } from "./list-change";
import type { NextLoad } from "./next-load";
import { holds, isAttached, isBlank, isTyped, own, parentOf, TAKES_WORK } from "./nodes";
import { isTranslated, isTranslation } from "./outsiders";
import { blockAround, isBlock } from "./page-data";
import { Pickers } from "./pickers";
import type { Redrawn } from "./redrawn";
import { kindOf, type Rendering, topOfRendering } from "./rendering";
import { gains, type Stored } from "./stored";
import type { ViewFields } from "./view-fields";
import { hasLetters, isMost, newWords } from "./words";

const STATE_ATTRIBUTE = /^(data-|value$|checked$|selected$)/;
/** A node that rendering has changed this often belongs to it, where the author of a change is in doubt. */
const OFTEN = 3;

/** A blob: address dies with its tab. In the file it would only take the place of one that works. */
const setsBlobAddress = ({ target, attributeName }: MutationRecord): boolean =>
  attributeName !== null &&
  own(target as Element)
    .getAttribute(attributeName)
    ?.includes(`blob:${location.origin}/`) === true;

interface Parts {
  copy: Copy;
  rendering: Rendering;
  keeper: Keeper;
  redrawn: Redrawn;
  stored: Stored;
  nextLoad: NextLoad;
  drawn: DrawnLists;
  fields: ViewFields;
  causes: Causes;
  reads: Reads;
}

export class Verdicts {
  readonly #pickers = new Pickers();
  /** The running action types text. What it redraws is drawn from that, so the next load does it too. */
  #isTyping = false;
  readonly #known = new WeakMap<MutationRecord[], boolean>();

  constructor(private readonly parts: Parts) {
    const begin = (event: Event): void => {
      const { type, target, isTrusted, key = "", ctrlKey, metaKey } = event as KeyboardEvent;
      // A page may also answer the keys that do the typing and save it.
      const isWriting = ctrlKey || metaKey ? /^(s|Control|Meta)$/.test(key) : key.length === 1 || key === "Shift";
      if (isTrusted)
        this.#isTyping =
          (type === "beforeinput" || isWriting) && (isTyped(target as Node) || isPersisted(target as Node));
    };
    for (const type of ["keydown", "pointerdown", "beforeinput", "submit", "change"])
      addEventListener(type, begin, true);
  }

  /** The first rows that a script has put in an empty list. Once the file has a row, or lacks one, it needs all the others. */
  seedsWith(node: Node, parent?: Node): Node[] {
    if (this.parts.stored.written.length > 0 && !holds(node, TAKES_WORK)) return [];
    const seeds = this.parts.nextLoad.seedsWith(node, parent);
    return this.parts.stored.hasMostOf(seeds) ? [] : seeds;
  }

  /** One node of each kind is asked about in each place, since a redraw may have thousands. */
  seedsFor(records: MutationRecord[]): Node[] {
    return [...Map.groupBy(records, ({ target }) => target)].flatMap(([target, together]) => {
      if (!this.parts.copy.twinOf(target)) return this.seedsWith(target);
      const children = together.flatMap(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes]);
      const kinds = new Map(
        children.filter((child) => child instanceof Element).map((child) => [kindOf(child), child]),
      );
      return [...kinds.values()].flatMap((child) => this.seedsWith(child, target));
    });
  }

  /** Whether what is rendered in an element, such as this child, is the only place that has the page's data. */
  holdsData(parent: Node, child: Node | undefined): boolean {
    return this.parts.redrawn.hasOwnData(parent) || (child !== undefined && this.seedsWith(child, parent).length > 1);
  }

  /** The block of data in the file that the record changes, if it does. */
  dataBlock({ type, target }: MutationRecord): Element | undefined {
    const block = type === "attributes" ? undefined : blockAround(target);
    const twin = this.parts.copy.twinOf(block);
    // A hidden element that starts empty may only be waiting to show a result.
    return twin && (isBlock(twin) || this.parts.reads.of.get(block as Node)?.has(TEXT)) ? block : undefined;
  }

  workAmong(records: MutationRecord[], author: Author): MutationRecord[] {
    // A page may write its data on a timer, but the data is the person's.
    if (author === "rendering")
      return this.parts.causes.actedAt === undefined ? [] : records.filter((record) => this.dataBlock(record));
    const byTarget = Map.groupBy(records, ({ target }) => target);
    const translated = isTranslated(this.parts.copy.root);
    return records.filter((record) => {
      const { target } = record;
      const together = byTarget.get(target) as MutationRecord[];
      if (this.dataBlock(record) || (author === "person" && record.type !== "attributes" && isTyped(target)))
        return true;
      if (this.#isShortcut(record) || setsBlobAddress(record) || this.#pickers.opensOne(record)) return false;
      if (isTranslation(record) || (translated && author === "doubt" && !window.event)) return false;
      if (author === "doubt" && (this.parts.rendering.changes.get(target) ?? 0) >= OFTEN) return false;
      if (record.type === "childList") return this.#isWorkOnChildren(target, together);
      return this.parts.copy.twinOf(target) !== undefined || this.#isWorkInRendering(record);
    });
  }

  /** A page may take a letter that is typed in an editor for its shortcut, and show or hide something else. */
  #isShortcut({ target, attributeName }: MutationRecord): boolean {
    const { event } = window;
    if (!this.#isTyping || !(event instanceof KeyboardEvent) || !/^(class|style|hidden)$/.test(attributeName ?? ""))
      return false;
    const editor = event.target as Node;
    return isTyped(editor) && !own(editor).contains(target) && !own(target).contains(editor);
  }

  #isWorkInRendering(record: MutationRecord): boolean {
    const { target, attributeName } = record;
    const top = topOfRendering(this.parts.copy, target);
    if (!top || this.#isTyping) return false;
    const isItsOwnData = this.holdsData(parentOf(top) as Node, top);
    const isElsewhere = this.parts.stored.written.length > 0 || this.parts.fields.isAdjusting;
    if (isElsewhere && !isItsOwnData && !holds(top, TAKES_WORK)) return false;
    if (!attributeName || STATE_ATTRIBUTE.test(attributeName) || changesTick(record)) return true;
    // Any other class or a style on a rendered widget is only its look, as of a tab that was picked.
    return holds(top, TAKES_WORK) || isItsOwnData;
  }

  #isWorkOnChildren(parent: Node, records: MutationRecord[]): boolean {
    if (!this.#known.has(records)) this.#known.set(records, this.#judgeChildren(parent, records));
    return this.#known.get(records) as boolean;
  }

  #judgeChildren(parent: Node, records: MutationRecord[]): boolean {
    const isNew = (node: Node): boolean => !this.parts.copy.twinOf(node) && !this.parts.keeper.isKeptOut(node);
    const added = records.flatMap(({ addedNodes }) => [...addedNodes]);
    const removed = records.flatMap(({ removedNodes }) => [...removedNodes]);
    const gone = new Set(removed);
    const movedIn = added.some((node) => !gone.has(node) && this.parts.copy.twinOf(node));
    if (movedIn) return true;
    const words = newWords(added.filter(isNew), removed);
    const { written } = this.parts.stored;
    // New nodes that show what the action has added to the page's data are drawn again by the next load.
    if (words.length > 0 && isMost(words, (word) => written.some((data) => gains(data, word)))) return false;
    const came = new Set(added);
    const isRedraw =
      !this.parts.copy.twinOf(parent) ||
      removed.some((node) => isNew(node) && !isBlank(node) && !(came.has(node) && !isAttached(node)));
    const takesSource = removed.some((node) => this.parts.copy.twinOf(node));
    if (this.parts.fields.isAdjusting && this.parts.drawn.isSetAnew(parent)) return takesSource;
    if (!isRedraw) return true;
    if (this.#isTyping) return takesSource;
    const top = this.parts.copy.twinOf(parent) ? undefined : topOfRendering(this.parts.copy, parent);
    const isItsOwnData = this.holdsData(
      (top && parentOf(top)) ?? parent,
      top ?? removed.find((node) => node instanceof Element),
    );
    const showsData = written.length > 0 && !words.some(hasLetters);
    const isView = showsData || (this.parts.fields.isAdjusting && !takesSource);
    if (isView && !isItsOwnData && !(top && holds(top, TAKES_WORK))) return false;
    const isUnchanged =
      added.length === removed.length &&
      added.every((node, i) => node !== removed[i] && own(node).isEqualNode(removed[i] as Node));
    const isReordered =
      added.every((node) => gone.has(node) && this.parts.keeper.sourceIn(node).length === 0) &&
      removed.every((node) => came.has(node));
    return !isUnchanged && (!isReordered || isItsOwnData);
  }
}
