/** What this load has drawn in each list, and whether it has looked at the file's rows first. */

import { CHILDREN, type Reads, TEXT } from "../early/reads";
import { theRecording } from "../early/the-recording";
import { watch, watchSetters, wrap } from "../early/wrap";
import type { Copy } from "./copy";
import { hasFoundSource, type NextLoad, wasFound } from "./next-load";
import { childrenOf, closest, holds, own, TAKES_WORK } from "./nodes";
import { hasMarks, isItem, isMarked, keyOf, rowsOf } from "./row-marks";
import { hasLetters, shownWords } from "./words";

export class DrawnLists {
  /** The rows that the load has drawn, each with its number, and their keys by list. */
  readonly numbers = new WeakMap<Node, number>();
  readonly rows = new WeakMap<Node, Map<Node, string>>();
  readonly lists = new Set<Element>();
  /** Whether the load first drew the row of each key with a tick, by list. */
  readonly #ticks = new WeakMap<Node, Map<string, boolean>>();
  /** Elements that the load has emptied, and those whose whole content an action has set. */
  readonly emptied = new WeakSet<Node>();
  readonly #set = new WeakMap<Node, number>();
  /** Lists whose rows the load has found in the file. */
  readonly #found = new WeakSet<Node>();
  /** Lists in which the script now draws the person's rows too. */
  readonly #closed = new WeakSet<Node>();
  readonly #drawnByLoad = new WeakSet<Node>();
  readonly #patterns = new WeakMap<Node, Element>();

  constructor(
    private readonly copy: Copy,
    private readonly reads: Reads,
    private readonly nextLoad: NextLoad,
  ) {
    // Emptying an empty element leaves no other trace.
    let justRead: unknown;
    const note = (node: unknown): void => {
      // `innerHTML +=` only adds.
      if (node !== justRead) this.#set.set(node as Node, this.timesSet(node as Node) + 1);
      if (theRecording().causes?.actedAt === undefined && !this.#closed.has(node as Node))
        this.#drawnByLoad.add(node as Node);
      justRead = undefined;
    };
    watch([Element], "innerHTML", (element) => {
      justRead = element;
    });
    wrap(Element.prototype, "replaceChildren", (call, values, element) => {
      note(element);
      return call(values);
    });
    watchSetters([Element, Node], "innerHTML textContent", note);
  }

  /** Takes what rendering has done. Once the person has acted, a list that is drawn again may have their rows. */
  note(records: MutationRecord[], hasActed: boolean): void {
    for (const [list, together] of Map.groupBy(records, ({ target }) => target)) {
      const twin = this.copy.twinOf(list);
      const isClosed = this.#closed.has(list) || (hasActed && this.rows.has(list));
      if (!twin || isClosed || !together.some(({ type }) => type === "childList")) continue;
      if (!hasActed) this.#drawnByLoad.add(list);
      const copies = childrenOf(twin);
      if (copies.length > 0 && !copies.some((copied) => this.copy.shown(copied))) this.emptied.add(list);
      const isRead = (): boolean =>
        hasFoundSource(this.copy, this.reads, list) ||
        rowsOf(twin).some((copied) => wasFound(this.reads, this.copy.twinOf(copied) ?? copied));
      if (!this.rows.has(list) && isRead()) {
        const [only, another] = rowsOf(twin).filter((copied) => !isMarked(copied));
        this.#found.add(list);
        if (only && !another) this.#patterns.set(list, only);
      }
      const rows = rowsOf(list).filter((row) => this.numbers.has(row) || !this.copy.twinOf(row));
      for (const [i, row] of rows.entries()) this.numbers.set(row, i + 1);
      const keys = this.rows.get(list);
      if (rows.length === 0) continue;
      const named = new Map(rows.map((row) => [row, keys?.get(row) || keyOf(row)]));
      this.rows.set(list, named);
      this.lists.add(list as Element);
      const ticks = this.#ticks.get(list) ?? new Map<string, boolean>();
      for (const [row, key] of named) if (!ticks.has(key)) ticks.set(key, holds(row, "input:checked"));
      this.#ticks.set(list, ticks);
    }
  }

  /** For a list whose script is about to get the person's rows by its controls. It has not read them, though it may have touched them. */
  close(list: Node, isWiped: boolean): void {
    this.#closed.add(list);
    this.#found.delete(list);
    if (isWiped) this.emptied.add(list);
  }

  isDrawnByLoad(list: Node): boolean {
    return this.#drawnByLoad.has(list);
  }

  timesSet(list: Node): number {
    return this.#set.get(list) ?? 0;
  }

  drawsTicked(list: Node, row: Node): boolean {
    return this.#ticks.get(list)?.get(keyOf(row)) === true;
  }

  /** An element that is empty in the file counts as emptied once an action sets its content. */
  noteEmptied(list: Element): boolean {
    // `while (list.firstChild)` finds nothing to remove.
    const hasCleared = this.reads.of.get(list)?.has(CHILDREN) && !this.rows.has(list);
    const isEmpty = !own(this.copy.twinOf(list) as Element).hasChildNodes();
    if (isEmpty && (this.#set.has(list) || hasCleared)) this.emptied.add(list);
    return this.emptied.has(list);
  }

  /** Whether the load gets the list's data from the file's rows. */
  isRead(list: Node): boolean {
    return this.#found.has(list) && !this.hasPattern(list);
  }

  /** Whether the file had one row, which the load has taken out to copy it, and whose words it doesn't show. */
  hasPattern(list: Node): boolean {
    const pattern = this.#patterns.get(list);
    if (!pattern || this.copy.shown(pattern)) return false;
    const shown = new Set([...(this.rows.get(list)?.keys() ?? [])].flatMap(shownWords));
    const words = shownWords(pattern).filter(hasLetters);
    return !words.length || !words.every((word) => shown.has(word));
  }

  /** Whether an action has set the element's whole content, which each load does too. */
  isSetAnew(list: Node): boolean {
    if (!(list instanceof Element) || !this.#set.has(list) || !this.copy.twinOf(list)) return false;
    return this.noteEmptied(list) && this.isOverwritten(list);
  }

  /** Whether each load sets the element's whole content, without looking at what the file has there. */
  isOverwritten(list: Element): boolean {
    if (closest(list, TAKES_WORK) || !this.emptied.has(list)) return false;
    if (hasMarks(this.copy.twinOf(list) as Element)) return true;
    if (this.reads.of.get(list)?.has(TEXT) && !this.rows.has(list)) return false;
    const [first, second] = this.rows.get(list)?.keys() ?? [];
    // A line such as "Nothing yet" is not a first row.
    const mayBeSeed = first && (second || isItem(first) || !rowsOf(list).some(isItem));
    return !this.isRead(list) && !(mayBeSeed && this.nextLoad.seedsWith(first, list).length > 0);
  }
}
