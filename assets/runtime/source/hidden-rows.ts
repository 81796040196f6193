/** A button such as "Clear all" also reaches the rows that a filter hides. The page can't show that, so its label says. */

import { hideNotice, showNotice } from "../ui/notice";
import { setAttribute } from "./attributes";
import type { Copy } from "./copy";
import type { DrawnLists } from "./drawn-lists";
import type { Filters } from "./filters";
import { TICKED } from "./list-change";
import { holds, own, remove, textOf } from "./nodes";
import { AFTER, isItem, keyOf, markOf, REMOVED, removedFrom, rowsOf, saysItDeletes } from "./row-marks";

const OF_TICKED = /done|complete|checked|ticked|finished|bought|selected/i;
const OF_ALL = /(?<!\p{L})(all|everything|alles?|tou[st]|tod[oa]s?|tutt[oi])(?!\p{L})|全部|清空/iu;
const OF_SHOWN = /shown|visible|filtered|these|matching|results|page/i;
const UNTICKS =
  /un-?(check|tick|mark|select)|deselect|\b(incomplete|undone|not done)\b|reset\b.*\b(ticks|checks|boxes)/i;
const TICKS = /check|tick|mark|complete|select|done|toggle/i;
const UNDOES = /undo|restore/i;
const BOX = "input[type=checkbox]";
const MOST_NAMED = 5;

const isTicked = (row: Element): boolean => holds(row, `${BOX}:checked`) || TICKED.test(markOf(row, "class") ?? "");

export class HiddenRows {
  /** Hears that the file's list has changed. */
  onChange?: (list: Node) => void;
  #asked: [list: Node, rows: Element[]] | undefined;

  constructor(
    private readonly copy: Copy,
    private readonly drawn: DrawnLists,
    private readonly filters: Filters,
  ) {}

  /** Call once a list has been drawn again for a button. `before` are the rows that it showed. */
  follow(list: Node, path: EventTarget[], before: Element[]): void {
    const [label, hidden, rows] = [labelIn(path), this.filters.hiddenIn(list), rowsOf(list)];
    if (hidden.length === 0 || [...before, ...rows].some((row) => path.includes(row)) || OF_SHOWN.test(label)) return;
    const isSame = rows.map(keyOf).join() === before.map(keyOf).join();
    if (UNDOES.test(label)) {
      if (isSame && this.filters.bringBack(list)) this.onChange?.(list);
    } else if (!saysItDeletes(path)) {
      // Rows that the script holds tell of their own changes.
      const isHeld = before.some((row) => rows.includes(row));
      if (!isHeld && (OF_ALL.test(label) || UNTICKS.test(label))) this.#tickAll(list, label);
    } else if (OF_TICKED.test(label)) {
      if (!rows.some(isTicked)) this.#drop(list, hidden.filter(isTicked));
    } else if (!rows.some((row) => isItem(row) || before.some((old) => keyOf(old) === keyOf(row)))) {
      if (OF_ALL.test(label) && !isSame) this.#drop(list, hidden);
      else this.#ask(list, hidden);
    }
  }

  /** For a button after which nothing was drawn, since the filter hides every row, or since a question was declined. */
  followUnseen(list: Node, path: EventTarget[]): void {
    const [label, hidden] = [labelIn(path), this.filters.hiddenIn(list)];
    if (rowsOf(list).length > 0 || OF_SHOWN.test(label)) return;
    if (saysItDeletes(path)) this.#ask(list, OF_TICKED.test(label) ? hidden.filter(isTicked) : hidden);
    else this.follow(list, path, []);
  }

  /** Rows that show again were not deleted. */
  takeBackQuestion(): void {
    const [list, rows = []] = this.#asked ?? [];
    const hidden = new Set(list && this.filters.hiddenIn(list));
    if (rows.every((row) => hidden.has(row))) return;
    this.#asked = undefined;
    hideNotice("hidden");
  }

  #tickAll(list: Node, label: string): void {
    const rows = rowsOf(list).filter((row) => holds(row, BOX));
    const isOn = /toggle/i.test(label) && rows.length > 0 ? isTicked(rows[0]) : !UNTICKS.test(label);
    if ((isOn && !TICKS.test(label)) || rows.some((row) => isTicked(row) !== isOn)) return;
    const all = [...rowsOf(this.copy.twinOf(list) as Node), ...this.filters.hiddenIn(list)];
    const classes = new Set(all.flatMap((row) => [...own(row).classList]).filter((name) => TICKED.test(name)));
    for (const [row, copied] of this.filters.hiddenCopies(list)) {
      if (isTicked(row) === isOn || !holds(row, BOX)) continue;
      for (const one of [row, copied]) {
        for (const name of classes) own(one).classList.toggle(name, isOn);
        const box = own(one).querySelector<HTMLInputElement>(BOX);
        if (box) [box.defaultChecked, box.checked] = [isOn, isOn];
      }
      this.onChange?.(list);
    }
  }

  #drop(list: Node, rows: Element[]): void {
    if (rows.length === 0) return;
    const [copies, twin] = [this.filters.hiddenCopies(list), this.copy.twinOf(list) as Element];
    const scripts = new Set(this.drawn.isOverwritten(list as Element) ? this.drawn.rows.get(list)?.values() : []);
    const names = rows
      .filter((row) => !markOf(copies.get(row), AFTER))
      .map(keyOf)
      .filter((key) => key && scripts.has(key));
    if (names.length > 0) setAttribute(twin, REMOVED, [...removedFrom(twin), ...names].join("|"));
    for (const row of rows) if (copies.has(row)) remove(copies.get(row) as Node);
    this.filters.forget(list, rows);
    this.onChange?.(list);
  }

  #ask(list: Node, rows: Element[]): void {
    if (rows.length === 0) return;
    const names = rows.slice(0, MOST_NAMED).map(keyOf).join(", ") + (rows.length > MOST_NAMED ? ", …" : "");
    this.#asked = [list, rows];
    const run = (): void => {
      this.#drop(list, rows);
      this.takeBackQuestion();
    };
    showNotice("hidden", {
      text: `The file still has rows that were filtered out: ${names}`,
      tone: "info",
      sticky: true,
      actions: [{ label: "Delete them too", run }],
    });
  }
}

/** What a button says to the person. Its classes may be those of any button. */
function labelIn(path: EventTarget[]): string {
  const button = path.find((node) => node instanceof Element && own(node).matches("button, a, input, label"));
  if (!(button instanceof Element)) return "";
  const words = [textOf(button), ...[...((button as HTMLInputElement).labels ?? [])].map(textOf)];
  const names = ["value", "title", "aria-label", "id"].map((name) => markOf(button, name) ?? "");
  return [...words, ...names].join(" ").replace(/(?<=[a-z])(?=[A-Z])|_/g, " ");
}
