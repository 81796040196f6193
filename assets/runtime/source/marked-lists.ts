/** Puts a list together from what a load draws and what the file's marks say. See row-marks.ts. */

import { setAttribute } from "./attributes";
import type { Copy } from "./copy";
import { areFiguresAsSaved, COUNTED } from "./entries";
import { isEarlierForm, nameOf, pairByName } from "./likeness";
import { childrenOf, holds, listAt, own, parentOf, remove, TAKES_WORK } from "./nodes";
import { namesInReadData } from "./page-data";
import { tellOfRestoredRows } from "./returned";
import { lineOf, otherDates, textsOf } from "./row-looks";
import { AFTER, beyond, DRAWN, hasMarks, isMarked, keyOf, markOf, removedFrom, rowsOf, stemOf } from "./row-marks";
import { isMessage } from "./row-matching";

const isSameTag = (a: Node, b: Node): boolean => own(a).nodeName === own(b).nodeName;

export class MarkedLists {
  /** Rows that a script has drawn, and that stand for one of the file's. */
  readonly #joined = new WeakSet<Node>();
  /** Those of them that have more in the file than the script has drawn. */
  readonly #filled = new WeakSet<Node>();
  /** The rows that were taken out of each list as it was drawn, since the person had removed them. */
  readonly #hidden = new WeakMap<Node, Element[]>();
  /** The person's rows in the copy that the script has made again, and the names of those that it has removed again, by list. */
  readonly #known = new WeakSet<Node>();
  /** The file's dates for the rows that the script draws with the day of the load, by what it draws. */
  readonly #dates = new Map<string, [at: number, date: string][][]>();
  readonly #adopted = new WeakSet<Node>();
  readonly #dropped = new WeakMap<Node, string[]>();
  /** Lists whose script counts the file's rows as they stand. */
  readonly read = new Set<Element>();
  /** The rows of each list that show though its script doesn't have them, on a page with a total. */
  readonly #untaken = new Map<Element, Element[]>();
  /** Hears of the person's rows that the script has, and doesn't show. */
  onJoined?: (list: Element, unshown: Element[]) => void;

  /** `merge` makes one node of a drawn and a saved one. `broughtBack` gains the rows that the script knows nothing of. */
  constructor(
    private readonly copy: Copy,
    private readonly merge: (drawn: Node, saved: Node) => Node,
    private readonly broughtBack: WeakSet<Node>,
  ) {}

  /** What the page shows otherwise than its script has it: rows that it lacks, and rows that it still has. */
  get untaken(): { rows: Element[]; removed: Element[] } {
    const lists = [...this.#untaken.keys()];
    return {
      rows: [...this.#untaken.values()].flat().filter((row) => own(row).isConnected),
      removed: lists.flatMap((list) => this.#hidden.get(list) ?? []).filter((row) => !isMessage(row, [])),
    };
  }

  noteKnown(list: Element, known: Element[], dropped: string[]): void {
    for (const copied of known) this.#known.add(copied);
    this.#dropped.set(list, dropped);
  }

  /** Reports whether the list has marks. `isFirst` says that its entries have just been done. */
  join(list: Element, isFirst = false): boolean {
    const twin = this.copy.twinOf(list) as Element;
    if (!hasMarks(twin)) return false;
    const isEmptied = !rowsOf(twin).some((copied) => this.copy.shown(copied));
    this.#joinKnown(list);
    const saved = rowsOf(twin).flatMap((copied) => (!this.#known.has(copied) && this.copy.twinOf(copied)) || []);
    // Where the page's own data has a row, that decides about it.
    const isInData = namesInReadData();

    this.#joinByNumber(list, saved, isInData);
    const earlier = isEmptied ? [] : (this.#hidden.get(list) ?? []);
    const gone = [...earlier.map(keyOf), ...(this.#dropped.get(list) ?? [])];
    const due = beyond(removedFrom(twin), gone, (key) => key).filter((key) => !isInData(key));
    this.#hidden.set(list, [...earlier, ...this.#hide(list, due)]);
    const shown = new Set(this.#unjoined(list).map(keyOf));
    tellOfRestoredRows(removedFrom(twin).filter((key) => isInData(key) && shown.has(key)));
    const missing = saved.filter((row) => this.copy.twinOf(row) && !parentOf(row) && !this.#markOf(row, AFTER));
    const isFilledIn = (row: Node, old: Node): boolean => isEarlierForm(row, old) && !isInData(keyOf(row));
    for (const [old, row] of pairByName(this.#unjoined(list), missing, nameOf, isFilledIn)) this.#join(old, row);

    const theirs = this.#theirsAmong(saved);
    const others = missing.filter((row) => this.copy.twinOf(row) && !parentOf(row) && !theirs.includes(row));
    const redrawn = beyond(this.#unjoined(list), others.map(keyOf)).map(keyOf).filter(Boolean);
    const unknown = beyond(theirs, redrawn).filter((row) => !isInData(keyOf(row)));
    for (const row of unknown) if (isEmptied || (isFirst && !parentOf(row))) this.broughtBack.add(row);
    this.#place(list, theirs, isEmptied || isFirst);
    const hasTotal =
      this.copy.root.querySelector(`[${COUNTED}]`) !== null && !this.read.has(list) && !areFiguresAsSaved(this.copy);
    if (!hasTotal) this.#untaken.delete(list);
    else
      this.#untaken.set(
        list,
        unknown.filter((row) => this.#markOf(row, AFTER) && !isMessage(row, [])),
      );
    this.onJoined?.(
      list,
      rowsOf(twin).filter((copied) => this.#known.has(copied) && !this.copy.shown(copied)),
    );
    return true;
  }

  /** Of rows with one name, the last are the person's. */
  #joinKnown(list: Element): void {
    const known = rowsOf(this.copy.twinOf(list) as Node).filter((copied) => this.#known.has(copied));
    for (const tell of known.length > 0 ? [lineOf, keyOf, stemOf] : []) {
      const isOwn = new Set(
        rowsOf(this.copy.twinOf(list) as Node).flatMap((copied) => (markOf(copied, AFTER) ? [] : keyOf(copied))),
      );
      const rows = Map.groupBy(
        this.#unjoined(list).filter((row) => tell !== stemOf || !isOwn.has(keyOf(row))),
        tell,
      );
      for (const copied of known.toReversed()) {
        const row = this.copy.shown(copied) ? undefined : rows.get(tell(copied))?.pop();
        if (!row) continue;
        const [dates, line] = [otherDates(row, copied), lineOf(row)];
        if (dates.length > 0)
          listAt(this.#dates, line).unshift(dates.map(([text, date]) => [textsOf(row).indexOf(text), date]));
        for (const [text, date] of dates) text.data = date;
        this.#adopt(row, copied);
        setAttribute(row, AFTER, markOf(copied, AFTER));
        if (holds(row, TAKES_WORK)) this.#filled.add(row);
        this.#adopted.add(copied);
      }
    }
    // The script has got its data anew, as from a fetch.
    for (const copied of known) if (this.#adopted.has(copied) && !this.copy.shown(copied)) this.#known.delete(copied);
  }

  /** The script's own text and attributes stand, since they may have its number for the row. Its fields get the file's content. */
  #adopt(node: Node, copied: Node): void {
    const old = this.copy.twinOf(copied);
    if (old && node instanceof Element && own(node).matches(TAKES_WORK)) return void this.merge(node, old);
    this.copy.link(node, copied);
    const [parts, saved] = [node, copied].map(childrenOf);
    for (const [i, part] of parts.entries()) if (saved[i] && isSameTag(part, saved[i])) this.#adopt(part, saved[i]);
  }

  /**
   * The script draws from what it had on load: with the rows that the person has removed, and without their ticks.
   * `path` is what the action was aimed at. Reports whether anything had to be put right.
   */
  joinAgain(list: Node, removed: Node[], path: EventTarget[]): boolean {
    const hidden = this.#hide(list, this.#hidden.get(list)?.map(keyOf) ?? []);
    const filled = removed.filter((row) => this.#filled.has(row) && !parentOf(row) && !path.includes(row));
    const pairs = pairByName(this.#unjoined(list), filled, nameOf, isEarlierForm);
    for (const [old, row] of pairs) this.#join(old, row);
    const dated = this.#dates.size > 0 ? Map.groupBy(this.#unjoined(list), lineOf) : [];
    for (const [line, rows] of dated)
      for (const [i, dates] of this.#dates.get(line)?.slice(0, rows.length).entries() ?? [])
        for (const [at, date] of dates) textsOf(rows[i])[at].data = date;
    return hidden.length + pairs.size + this.#dates.size > 0;
  }

  #joinByNumber(list: Element, saved: Element[], isInData: (key: string) => boolean): void {
    const byTag = Map.groupBy(this.#drawn(list), (row) => own(row).nodeName);
    for (const old of saved) {
      const row = byTag.get(own(old).nodeName)?.[Number(this.#markOf(old, DRAWN)) - 1];
      if (row && !this.copy.twinOf(row) && isEarlierForm(row, old) && !isInData(keyOf(row))) this.#join(old, row);
    }
  }

  /** The person's rows, those that a program has put among them, and filled blanks that the script no longer draws. */
  #theirsAmong(saved: Element[]): Element[] {
    const first = saved.findIndex((row) => isMarked(this.copy.twinOf(row) ?? row));
    return saved.filter((row, i) => {
      if (!this.copy.twinOf(row) || this.#joined.has(row)) return false;
      if (this.#markOf(row, DRAWN)) return holds(row, TAKES_WORK) && !nameOf(row);
      return this.#markOf(row, AFTER) || (first >= 0 && i > first && !parentOf(row) && isSameTag(row, saved[first]));
    });
  }

  #place(list: Element, theirs: Element[], isEmptied: boolean): void {
    const drawn = this.#drawn(list);
    let count = drawn.length;
    // A row without a number follows the one before it.
    const places = theirs.map((row): [Element, number] => {
      count = Number(this.#markOf(row, AFTER) ?? count);
      return [row, count];
    });
    for (const [row, after] of places.reverse()) {
      const isOut = parentOf(row) !== list;
      if (isOut && !(isEmptied && this.broughtBack.has(row))) continue;
      const last =
        this.#knownBefore(row) ??
        drawn
          .filter((other) => isEmptied || isSameTag(other, row))
          .slice(0, after)
          .at(-1);
      const isAbove = last && own(row).compareDocumentPosition(last) & Node.DOCUMENT_POSITION_FOLLOWING;
      if (last && (isOut || isAbove)) own(last).after(row);
      else if (isOut) own(list).prepend(row);
    }
  }

  /** The row that the script has made again, and that comes before this one with none of the script's own between them. */
  #knownBefore(row: Element): Element | undefined {
    let copied = this.copy.twinOf(row)?.previousElementSibling;
    while (copied && !this.#known.has(copied) && markOf(copied, AFTER)) copied = copied.previousElementSibling;
    return copied && this.#known.has(copied) ? this.copy.shown(copied) : undefined;
  }

  #join(old: Node, drawn: Node): void {
    const isFilled = (drawn as Element).innerHTML !== (old as Element).innerHTML;
    const kept = this.merge(drawn, old);
    if (isFilled) this.#filled.add(kept);
    if (kept === old) own(drawn as ChildNode).replaceWith(old);
    else remove(old);
    this.#joined.add(kept);
  }

  /** Takes out one drawn row for each of these names. */
  #hide(list: Node, keys: string[]): Element[] {
    const rows = keys.length > 0 ? this.#unjoined(list) : [];
    const others = new Set(beyond(rows, keys));
    const hidden = rows.filter((row) => !others.has(row));
    for (const row of hidden) remove(row);
    return hidden;
  }

  #drawn(list: Node): Element[] {
    return rowsOf(list).filter((row) => this.#joined.has(row) || !this.copy.twinOf(row));
  }

  #unjoined(list: Node): Element[] {
    return rowsOf(list).filter((row) => !this.copy.twinOf(row));
  }

  #markOf(row: Node, name: string): string | null {
    return markOf(this.copy.twinOf(row), name);
  }
}
