/** A load may draw again what an earlier save has put in the file. The page then shows it once, with the person's work in it. */

import type { Changes } from "../changes";
import { MARKUP, type Reads } from "../early/reads";
import type { Recording } from "../early/recording";
import { setAttribute } from "./attributes";
import type { Control } from "./controls";
import type { Copy } from "./copy";
import { COUNTED } from "./entries";
import {
  filledChildrenOf,
  hasSameId,
  holdsWork,
  isEarlierForm,
  nameOf,
  onlyFillsIn,
  pairByName,
  pairChildren,
  pairInOrder,
} from "./likeness";
import { listOf } from "./list-change";
import { MarkedLists } from "./marked-lists";
import { hasFoundSource, wasFound } from "./next-load";
import { childrenOf, holds, isBlank, markupOf, own, parentOf, remove, setChildren, TAKES_WORK, textOf } from "./nodes";
import { keepsOwnData, notePropertyKeys } from "./page-data";
import { Reentry } from "./reentry";
import { kindOf } from "./rendering";
import { keptStateOf, RestoredControls } from "./restored-controls";
import { AFTER, hasMarks, keyOf, markOf, rowsOf, saysItDeletes } from "./row-marks";
import { VoidFigures } from "./void-figures";
import { hasLetters, newWords, wordsIn } from "./words";

const LINE = "li, tr, :is(p, div, span):not([id], :has(*), :empty)";
const ANSWER_MS = 500;

export class Repeats {
  /** Hears of words of the file that a script has taken out of the page. */
  onNotShown?: (words: string[]) => void;
  /** Hears of nodes of the copy that the page shows in another state. */
  onDrawnAnew?: (copies: Node[]) => void;
  readonly #reads: Reads | undefined;
  /** Nodes of the file in a part that was drawn without them. */
  readonly #broughtBack = new WeakSet<Node>();
  readonly lists: MarkedLists;
  readonly reentry: Reentry;
  private readonly copy: Copy;
  private readonly recording: Recording;
  readonly #figures: VoidFigures;
  readonly #restored: RestoredControls;
  /** What the person has typed in a field since a list was last drawn. */
  #entered = "";

  constructor(page: Pick<Changes, "copy" | "recording" | "rendering">) {
    const { copy, recording } = page;
    [this.copy, this.recording] = [copy, recording];
    this.#reads = recording.reads;
    notePropertyKeys(recording.causes, copy.root);
    this.#restored = new RestoredControls(copy, recording);
    this.lists = new MarkedLists(copy, (drawn, saved) => this.#merge(drawn, saved), this.#broughtBack);
    this.#figures = new VoidFigures(recording);
    this.reentry = new Reentry(page, this.lists);
    const enter = ({ target }: Event): void => {
      if (target instanceof HTMLInputElement) this.#entered = target.value.trim();
    };
    addEventListener("input", enter, true);
  }

  /** Call last, after any change of the page. Reports whether its figures are void. */
  voidFigures(): boolean {
    const { rows, removed } = this.lists.untaken;
    const marked = rows.length + removed.length > 0 ? [...this.copy.root.querySelectorAll(`[${COUNTED}]`)] : [];
    const totalsIn = (copied: Element): Element[] => {
      const shown = [this.copy.shown(copied) ?? []].flat();
      // A list may have its total as a row, or a share in each row.
      const isShare = (part: Element): boolean => !own(part).firstElementChild && textOf(part).includes("%");
      const partsOf = (row: Element): Element[] =>
        /total|\bsum\b/i.test(textOf(row)) ? [row] : [row, ...own(row).querySelectorAll("*")].filter(isShare);
      return hasMarks(copied) ? shown.flatMap(rowsOf).flatMap(partsOf) : shown;
    };
    const totals = marked.flatMap(totalsIn);
    this.#figures.show(totals);
    return totals.length > 0;
  }

  wasBroughtBack(node: Node | undefined): boolean {
    return node !== undefined && this.#broughtBack.has(node);
  }

  /** Takes what rendering has done. `take` has it taken in, which links the nodes that a script has only parsed anew. */
  join<Result>(all: MutationRecord[], take: (records: MutationRecord[]) => Result): Result {
    if (!this.#reads || this.recording.causes?.actedAt !== undefined) return take(all);
    const records = this.reentry.holdBack(all);
    const isDrawing = ({ addedNodes, removedNodes }: MutationRecord): boolean =>
      addedNodes.length > 0 || [...removedNodes].some((node) => markOf(node, AFTER));
    const places = records.filter(isDrawing).map((record) => listOf(this.copy, record));
    const parents = [...new Set(places)].filter(
      (parent): parent is Element => parent instanceof Element && own(parent).isConnected,
    );
    for (const parent of parents) if (!this.lists.join(parent)) this.#joinEmptied(parent);
    const result = take(records);
    const added = new Set(parents.length > 0 ? records.flatMap(({ addedNodes }) => [...addedNodes]) : []);
    for (const parent of parents) this.#joinBeside(parent, added);
    this.#restored.announce();
    return result;
  }

  /** A script that draws a list anew knows nothing of the rows that we brought back. They stay, but for one whose button was pressed. */
  spare(records: MutationRecord[]): void {
    const path = window.event?.composedPath() ?? [];
    for (const [parent, together] of Map.groupBy(records, ({ target }) => target)) {
      const removed = together.flatMap(({ removedNodes }) => [...removedNodes]);
      const added = new Set(together.flatMap(({ addedNodes }) => [...addedNodes]));
      const hasActed = this.recording.causes?.actedAt !== undefined;
      if (!hasActed && hasMarks(this.copy.twinOf(parent) ?? parent)) continue;
      const isAnew = hasActed && removed.length > 0 && rowsOf(parent).every((row) => added.has(row));
      // Joining takes children out of the removed rows.
      const texts = new Map(isAnew ? removed.map((node) => [node, textOf(node)]) : []);
      if (isAnew && this.lists.joinAgain(parent, removed, path)) this.recording.skip();
      const isRedraw = isAnew || (removed.length > 1 && added.size > 0);
      const isInRow = path.some((target) => removed.includes(target as Node));
      const isCleared = added.size === 0 && !isInRow && saysItDeletes(path);
      if (!isRedraw || isCleared || !removed.some((node) => this.#broughtBack.has(node))) continue;
      const rows = childrenOf(parent);
      // A new row may say the same as an old one.
      const hasEntered = /^(change|submit|key|click)/.test(window.event?.type ?? "") && this.#entered;
      const fresh = hasEntered && rows.findLast((row) => keyOf(row) === this.#entered);
      if (fresh) this.#entered = "";
      const shown = new Map(rows.filter((row) => row !== fresh && !isBlank(row)).map((row) => [textOf(row), row]));
      const placeOf = (node: Node): Node | undefined =>
        parentOf(node) === parent ? node : shown.get(texts.get(node) ?? textOf(node));
      const isButton = path.some((target) => target instanceof HTMLButtonElement);
      const deleted = removed.find((node) => isButton && path.includes(node) && this.#broughtBack.has(node));
      for (const [i, node] of removed.entries()) {
        // Such a row's button may have the number of another row, which the script has then dropped.
        const isSpared = deleted ? node !== deleted && this.copy.twinOf(node) : this.#broughtBack.has(node);
        if (!isSpared || parentOf(node) || isBlank(node) || placeOf(node)) continue;
        this.#broughtBack.add(node);
        const previous = removed.slice(0, i).findLast((other) => !isBlank(other) && placeOf(other));
        const next = previous
          ? own(placeOf(previous) as Node).nextSibling
          : removed.slice(i).map(placeOf).find(Boolean);
        own(parent).insertBefore(node, next ?? (previous ? null : own(parent).firstChild));
      }
      if (!deleted) this.recording.skip();
    }
  }

  /** A script that has read the file's nodes means to copy them, as for a carousel or a new row. */
  #joinBeside(parent: Element, added: Set<Node>): void {
    const { drawn = [], saved = [] } = Object.groupBy(filledChildrenOf(parent), (child) =>
      this.copy.twinOf(child) ? (added.has(child) && !this.#reads?.of.has(child) ? "redrawn" : "saved") : "drawn",
    );
    const isCustom = customElements.get(own(parent).localName) !== undefined;
    const pairs = pairByName(
      drawn,
      saved,
      isCustom ? markupOf : nameOf,
      (node, old) => hasSameId(node, old) || isEarlierForm(node, old),
    );
    if (isCustom && pairs.size < drawn.length) return;
    const areAllEqual = pairs.size === saved.length && [...pairs].every(([old, node]) => own(node).isEqualNode(old));
    if (areAllEqual && this.#reads?.of.get(parent)?.has(MARKUP)) return;
    for (const [old, node] of pairs) {
      if (this.#isCopied(old)) continue;
      if (this.#merge(node, old) === old) own(node as ChildNode).replaceWith(old);
      else remove(old);
    }
  }

  /** A script has emptied an element unread, and drawn it from elsewhere. What the person has added or filled in comes back. */
  #joinEmptied(parent: Element): void {
    const copies = childrenOf(this.copy.twinOf(parent) ?? new Text());
    const saved = copies.flatMap((copied) => this.copy.twinOf(copied) ?? []);
    if (saved.length === 0 || saved.some((node) => parentOf(node))) return;
    if (this.#reads && hasFoundSource(this.copy, this.#reads, parent)) return;
    if (saved.some((node) => wasFound(this.#reads, node) || holds(node, "script, template"))) return;
    const drawn = filledChildrenOf(parent);
    const hasOtherData = this.hasOtherData();
    const isUnread = !this.#reads?.of.get(parent)?.size;
    const inOrder = pairInOrder(drawn, saved);
    if (isUnread && !hasOtherData && inOrder.size === drawn.length && drawn.some(nameOf) && hasOwnWords(saved, drawn)) {
      this.#mergeChildren(parent, saved, inOrder);
      return;
    }
    const isFilledIn = (node: Node, old: Node): boolean =>
      holds(old, TAKES_WORK) && isEarlierForm(node, old) && (!hasOtherData || onlyFillsIn(node, old));
    const pairs = pairByName(drawn, saved, nameOf, isFilledIn);
    for (const [old, node] of pairs) this.#merge(node, old);
    if (pairs.size === 0 && !keepsOwnData()) this.#fillFields(parent, drawn, saved);
  }

  /** A framework has drawn its interface anew, in another state than the file's. The fields that both have once get the file's content. */
  #fillFields(parent: Element, drawn: Node[], saved: Node[]): void {
    if (drawn.length === 0 || !saved.some((node) => holds(node, TAKES_WORK))) return;
    const [fields, olds] = [drawn, saved].map((nodes) => Map.groupBy(nodes.flatMap(fieldsIn), fieldKey));
    const isSameInterface = kindOf(drawn[0]) === kindOf(saved.find((node) => !isBlank(node)) as Node);
    if (!isSameInterface || ![...fields.keys()].every((key) => olds.has(key)) || fields.size === 0) return;
    const copies = saved.map((node) => this.copy.twinOf(node) as Node);
    for (const [key, [field, another]] of fields) {
      const [old, second] = olds.get(key) ?? [];
      if (!old || another || second) continue;
      const twin = this.copy.twinOf(old) as Element;
      const drawnState = keptStateOf(field);
      if (drawnState !== undefined) {
        this.#restored.restore(field as Control, this.copy.link(field, twin) as Control, drawnState);
      } else if (!holds(field, "[persist]")) {
        own(field).replaceChildren(...childrenOf(twin.cloneNode(true)));
        this.copy.linkAll(field, twin);
      }
    }
    this.onDrawnAnew?.(copies);
    // The script has yet to hear of its controls.
    setTimeout(() => {
      const shown = childrenOf(parent);
      if (hasOwnWords(saved, shown)) this.onNotShown?.(newWords(saved, shown).filter(hasLetters));
    }, ANSWER_MS);
  }

  /** Makes one node of two, and returns it. That is the new one, unless the script has found the file's in its stead. */
  #merge(node: Node, old: Node): Node {
    const isGiven = (one: Node): boolean => this.#reads?.of.has(one) === true;
    const kept = isGiven(old) && (holds(old, ":scope[id]") || !isGiven(node)) ? old : node;
    const twin = this.copy.twinOf(old);
    const drawnState = keptStateOf(node);
    if (twin && kept === node) this.copy.link(node, twin);
    if (node instanceof CharacterData && node.data !== old.nodeValue) node.data = old.nodeValue as string;
    if (!(node instanceof Element && old instanceof Element)) return kept;
    for (const { name, value } of own(old).attributes)
      if (own(kept as Element).getAttribute(name) !== value) setAttribute(kept as Element, name, value);
    const drawn = holdsWork(node) ? [] : filledChildrenOf(node);
    const saved = childrenOf(old);
    const pairs = pairChildren(drawn, saved);
    const paired = new Set(pairs.values());
    // The person has removed a row or a line that the file lacks. Anything else is new in the script.
    const added = drawn.filter((child) => !paired.has(child) && child instanceof Element && !own(child).matches(LINE));
    this.#mergeChildren(kept, [...saved, ...added], pairs);
    if (twin && drawnState !== undefined) this.#restored.restore(kept as Control, twin as Control, drawnState);
    if (kept instanceof HTMLOptionElement && kept.defaultSelected) kept.selected = true;
    return kept;
  }

  #mergeChildren(parent: Node, children: Node[], pairs: Map<Node, Node>): void {
    const wanted = new Set(children.map((old) => (pairs.has(old) ? this.#merge(pairs.get(old) as Node, old) : old)));
    setChildren(parent, wanted);
    if (!holdsWork(parent))
      for (const child of children) if (child instanceof Element && !pairs.has(child)) this.#broughtBack.add(child);
  }

  #isCopied(node: Node): boolean {
    return this.#reads?.of.get(node)?.has(MARKUP) === true || childrenOf(node).some((child) => this.#isCopied(child));
  }

  /** A page with data of its own may have left a row out on purpose. A script in another file may be such data. */
  hasOtherData(): boolean {
    const isOthers = (src: string | null): boolean => Boolean(src) && !/\/_\/|htmlclayExport/.test(src as string);
    return keepsOwnData() || [...document.scripts].some((script) => isOthers(script.getAttribute("src")));
  }
}

const fieldsIn = (node: Node): Element[] => (holdsWork(node) ? [node as Element] : childrenOf(node).flatMap(fieldsIn));
const fieldKey = (field: Element): string => `${kindOf(field)} ${markOf(field, "name")}`;

/** Rows whose words are all in the page's code are the script's, which has left them out, as for a filter. */
function hasOwnWords(saved: Node[], drawn: Node[]): boolean {
  const code = new Set(wordsIn([...document.scripts].map(textOf).join().toLowerCase()));
  return newWords(saved, drawn).some((word) => hasLetters(word) && !code.has(word.toLowerCase()));
}
