/**
 * A script may build a widget or a whole interface on each load, whatever the file holds. Saved, that would
 * come back as a dead copy beside the new one. So it stays in its tab, and the person is told.
 */

import { hideNotice, showNotice } from "../ui/notice";
import type { Copy } from "./copy";
import type { Entered } from "./entered";
import { changesTick } from "./list-change";
import { childrenOf, closest, holds, isBlank, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { kindOf, topOfRendering } from "./rendering";

const TEXT_FIELD = "textarea, input:is([type=text], :not([type]))";
/** A row or a card has a button or two of its own. */
const MANY_CONTROLS = 4;
/** A page gets this long to store an action by its own means, before the person is told that it is not saved. */
const STORING_MS = 1000;
const SLOW_STORING_MS = 6000;
const UNFOLDS = /^\s*[-−+▶►▸▼▾▲▴]\s*$/;
const MOST_WORDS = 20;

interface Judge {
  /** Whether rendering has drawn the element's children from those that the file has. */
  hasOwnData: (parent: Node) => boolean;
  /** Whether the scripts of the next load would notice that the file has this rendered node. */
  isNoticed: (node: Node) => boolean;
  /** Whether scripts made this child, and others like it, because they found none. */
  isSeed: (node: Node, parent: Node) => boolean;
  /** When the page last stored something by its own means. */
  storedAt: () => number;
  readsStorage: () => boolean;
  storesOnLeaving: () => boolean;
  /** Starts looking for writes to storage that no code hears of. */
  watchStorage: () => void;
  /** Whether the page has stored the running action by its own means. */
  hasStored: () => boolean;
  /** Saves all that is rendered in an element. */
  keep: (parent: Node) => void;
}

export class Apps {
  #hasTold = false;
  #hasToldOfUnkept = false;
  #hasToldOfLoss = false;
  /** As it was when the latest action began. */
  #address = location.href;
  /** Counts the person's actions, and has those that changed a saved control from which a library gets its data back. */
  #action = 0;
  readonly #restorable = new Set<number>();
  #keptAt = -Infinity;
  #loggedAt = -Infinity;
  /** Nodes that the person's own actions have added, which no load makes again. */
  readonly #answers = new WeakSet<Node>();

  constructor(
    private readonly copy: Copy,
    private readonly entered: Entered,
    private readonly judge: Judge,
  ) {
    const begin = (): void => {
      this.#action++;
      this.#address = location.href;
    };
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, begin, true);
  }

  /** The next load does the latest action again. */
  noteLogged(): void {
    this.#loggedAt = performance.now();
  }

  noteModelKept(): void {
    const action = this.#action;
    this.#restorable.add(action);
    setTimeout(() => this.#restorable.delete(action), 2 * SLOW_STORING_MS);
  }

  /** Takes the changes that answer the person, and returns those that belong to no such part. */
  without(records: MutationRecord[]): MutationRecord[] {
    const byTarget = Map.groupBy(
      records.filter((record) => !this.#owns(record)),
      ({ target }) => target,
    );
    const verdicts = new Map<Node, boolean>();
    for (const [target, together] of byTarget) {
      if (this.#takesRebuiltRow(target, together)) {
        byTarget.delete(target);
        this.tellUnlessKept(target);
        continue;
      }
      const widget = this.#widgetChangedBy(target, together);
      if (!widget) continue;
      if (!verdicts.has(widget)) verdicts.set(widget, this.#isRebuilt(widget));
      // What the person has entered is saved even there, since no load brings that back.
      if (!verdicts.get(widget) || this.entered.isIn(target === parentOf(widget) ? widget : target, addsRows(together)))
        continue;
      // An attribute of the file's element may be the data that the widget is drawn from.
      const data = this.copy.twinOf(target) ? together.filter(changesData) : [];
      byTarget.set(target, data);
      // The label of a button is not something that anyone expects to be saved.
      const isLabel =
        (closest(target, "button, summary, a") || UNFOLDS.test(textOf(target))) &&
        together.some(({ type }) => type !== "attributes");
      // A count of the ticks, which the file may get, doesn't bring them back.
      const isTick = isPressed(target) && together.some(changesTick) && !records.some(changesData);
      if (!isLabel) this.tellUnlessKept(parentOf(widget) as Node, isTick);
    }
    const others = new Set([...byTarget.values()].flat());
    if (others.size > 0) this.#keptAt = performance.now();
    return records.filter((record) => others.has(record));
  }

  /** Whether these changes only remove one of several rows, which the next load brings back. */
  #takesRebuiltRow(parent: Node, [record, another]: MutationRecord[]): boolean {
    const [row, second] = record?.removedNodes ?? [];
    if (!(row instanceof Element) || second || another || record?.addedNodes.length || own(row).isConnected)
      return false;
    if (
      !this.copy.twinOf(parent) ||
      this.#hasSource(row) ||
      closest(parent, TAKES_WORK) ||
      this.judge.hasOwnData(parent)
    )
      return false;
    const isLike = (other: Node): boolean => !this.copy.twinOf(other) && own(other).nodeName === own(row).nodeName;
    return childrenOf(parent).some(isLike) && !this.judge.isSeed(row, parent);
  }

  /** The rendered part that these changes of one node are in, or that they put in place of its like. */
  #widgetChangedBy(target: Node, records: MutationRecord[]): Node | undefined {
    const added = records.flatMap(({ addedNodes }) => [...addedNodes]);
    const removed = records.flatMap(({ removedNodes }) => [...removedNodes]);
    if ([...added, ...removed].some((node) => this.#hasSource(node))) return undefined;
    if (!this.copy.twinOf(target)) return topOfRendering(this.copy, target);
    const [[now, second], [old, another]] = [added, removed].map((nodes) => nodes.filter((node) => !isBlank(node))) as [
      Node[],
      Node[],
    ];
    const isOneForOne = now instanceof Element && old && now !== old && !second && !another;
    return isOneForOne && kindOf(now) === kindOf(old) && parentOf(now) === target ? now : undefined;
  }

  #isRebuilt(top: Node): boolean {
    if (holds(top, TAKES_WORK) || closest(top, TAKES_WORK) || this.#hasSource(top)) return false;
    return !this.judge.hasOwnData(parentOf(top) as Node) && !this.judge.isNoticed(top);
  }

  #hasSource(node: Node): boolean {
    return this.copy.twinOf(node) !== undefined || childrenOf(node).some((child) => this.#hasSource(child));
  }

  tellUnlessKept(parent: Node, needsStoring = false): void {
    const since = performance.now() - STORING_MS;
    const isKept = (): boolean =>
      Math.max(this.judge.storedAt(), this.#loggedAt) >= since || (!needsStoring && this.#keptAt >= since);
    setTimeout(() => isKept() || this.#tell(parent), STORING_MS);
  }

  /** For a change that no markup can bring back, since the script keeps its data in memory. */
  tellUnlessStored(): void {
    const [action, since] = [this.#action, performance.now() - STORING_MS];
    const isDue = (): boolean => !this.#restorable.has(action) && this.judge.storedAt() < since && !this.#hasTold;
    this.#afterStoring(() => isDue() && this.#tellOfLoss(""));
  }

  /** For words of the person's that have been set aside. The page may yet store them. */
  tellOfUnkept(isStillAside: () => boolean, isFilteredOut: boolean): void {
    this.#afterStoring(() => {
      const text = "The list doesn't show what you added, so the file has only its words. Show its row to save it.";
      if (isFilteredOut && isStillAside()) return showNotice("filtered", { text, tone: "warning", sticky: true });
      if (this.#hasToldOfUnkept || !isStillAside()) return;
      this.#hasToldOfUnkept = true;
      this.#tellOfLoss("The file keeps your words that it shows. ");
    });
  }

  /** The page has stored something after all. */
  takeBackLoss(): void {
    if (this.#hasToldOfLoss) hideNotice("app");
    this.#hasToldOfLoss = false;
  }

  /** A page may also keep its data in its address, store it on a timer, or store it as it is left. */
  #afterStoring(run: () => void): void {
    const [reads, address] = [this.judge.readsStorage(), this.#address];
    if (this.judge.storesOnLeaving()) return;
    this.judge.watchStorage();
    setTimeout(() => location.href === address && run(), reads ? SLOW_STORING_MS : STORING_MS);
  }

  tellOfWords(words: string[]): void {
    const text = `The file has words that the page's script doesn't show: ${words.slice(0, MOST_WORDS).join(" ")}. Ask for its data to be kept in the file.`;
    showNotice("app", { text, tone: "warning", sticky: true });
  }

  #tellOfLoss(more: string): void {
    this.#hasTold = true;
    this.#hasToldOfLoss = true;
    const text = `This change will be gone after a reload, since the page's script keeps its data in memory. ${more}Ask for the data to be kept in the file.`;
    showNotice("app", { text, tone: "warning", sticky: true });
  }

  /** Whether a change belongs to an interface, which has fields and buttons of its own. */
  #owns({ target, addedNodes }: MutationRecord): boolean {
    const app = this.copy.twinOf(target) ? this.#usedBeside(target, addedNodes) : this.#around(target);
    if (!app) for (const node of addedNodes) this.#answers.add(node);
    const [parent, since] = [app && parentOf(app), performance.now()];
    if (parent) queueMicrotask(() => this.#loggedAt >= since || this.#tell(parent));
    return app !== undefined;
  }

  /** The outermost rendered node around one, if that is an interface or stands beside one that fills the same element. */
  #around(node: Node): Node | undefined {
    const top = this.copy.twinOf(node) ? undefined : topOfRendering(this.copy, node);
    const parent = top && parentOf(top);
    if (!parent || !this.#couldBePart(top, parent) || this.judge.hasOwnData(parent)) return undefined;
    const candidates = this.#isOnlyRendered(parent) ? childrenOf(parent) : [top];
    return candidates.some((part) => hasControls(part) && this.#couldBePart(part, parent)) ? top : undefined;
  }

  /** An entry or a card is made to hold work, has a key, or is one of many. */
  #couldBePart(node: Node, parent: Node): boolean {
    if (!(node instanceof Element) || this.#answers.has(node) || holds(node, TAKES_WORK)) return false;
    const isKeyed = [...own(node).attributes].some(({ name, value }) => /^data-(?!test)/.test(name) && value !== "");
    return !isKeyed && !childrenOf(parent).some((sibling) => sibling !== node && kindOf(sibling) === kindOf(node));
  }

  #isOnlyRendered(parent: Node): boolean {
    return !childrenOf(parent).some((child) => child instanceof Element && this.copy.twinOf(child));
  }

  /** An interface may add an outermost part while it is in use. */
  #usedBeside(parent: Node, added: NodeList): Node | undefined {
    const focused = document.activeElement;
    if (!focused || added.length === 0 || [...added].some((node) => this.copy.twinOf(node))) return undefined;
    const app = this.#around(focused);
    // A field that has just come, for an edit in place, is no interface.
    return app && app !== focused && parentOf(app) === parent && this.#isOnlyRendered(parent) ? app : undefined;
  }

  #tell(parent: Node): void {
    if (this.#hasTold || this.judge.hasStored()) return;
    this.#hasTold = true;
    const run = (): void => {
      hideNotice("app");
      this.judge.keep(parent);
    };
    showNotice("app", {
      text: "A script builds this part of the page on each load, so what you do in it is not saved to the file.",
      tone: "info",
      sticky: true,
      actions: [{ label: "Save it anyway", run }],
    });
  }
}

const isPressed = (node: Node): boolean => window.event?.composedPath().includes(node) === true;
const changesData = ({ attributeName }: MutationRecord): boolean => attributeName?.startsWith("data-") === true;
const addsRows = (records: MutationRecord[]): boolean =>
  records.reduce((more, { addedNodes, removedNodes }) => more + elementsIn(addedNodes) - elementsIn(removedNodes), 0) >
  0;
const elementsIn = (nodes: NodeList): number => [...nodes].filter((node) => node instanceof Element).length;

function hasControls(node: Node): boolean {
  if (!(node instanceof Element)) return false;
  return holds(node, TEXT_FIELD) || own(node).querySelectorAll("button, input, select").length >= MANY_CONTROLS;
}
