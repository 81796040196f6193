/** A button such as "Clear all" may also reach the rows that a filter hides. The page can't show that, so its label says, or the person. */

import { hideNotice, showNotice } from "../ui/notice";
import type { Aim } from "./aim";
import { holds, own, textOf } from "./nodes";
import { BOX } from "./row-looks";
import { keyOf, markOf, rowsOf, saysItDeletes } from "./row-marks";
import { isMessage, isTicked, nameOfRow, setTick } from "./row-matching";

export const OF_TICKED = /done|complete|checked|ticked|finished|bought|selected/i;
const OF_ALL = /(?<!\p{L})(all|everything|list|alles?|tou[st]|tod[oa]s?|tutt[oi])(?!\p{L})|全部|清空/iu;
const OF_SHOWN = /shown|visible|filtered|these|matching|results|page|form/i;
const UNTICKS =
  /un-?(check|tick|mark|select)|deselect|\b(incomplete|undone|not done)\b|reset\b.*\b(ticks|checks|boxes)/i;
/** "Select all" mostly means the rows that show. */
const TICKS = /check|tick|mark|complete|done|toggle/i;
const MOST_NAMED = 5;

/** The rows that one list hides. */
export interface Hidden {
  list: Element;
  /** Each as it was last seen, with its other forms: the file's, or the page's. */
  rows: () => Map<Element, Element[]>;
  drop: (rows: Element[]) => void;
  /** Puts back the row that was last deleted. Reports whether there was one. */
  bringBack?: () => boolean;
  /** The script holds their nodes, which tell of their own changes. */
  isHeld?: boolean;
}

export class HiddenRows {
  /** Hears that the file's list has changed. */
  onChange?: (list: Node) => void;
  readonly sources: (() => Hidden[])[] = [];
  /** The action for which each list was last drawn. */
  readonly #drawnFor = new WeakMap<Node, number>();
  /** Rows whose tick rests on a label. */
  readonly #guessed = new WeakSet<Element>();
  #asked: [Hidden, Element[]] | undefined;

  constructor(private readonly aim: Aim) {
    // A list that shows no rows may be left as it is.
    const followUnseen = (): void => {
      for (const hidden of this.sources.flatMap((source) => source()))
        if (rowsOf(hidden.list).length === 0) this.follow(hidden, []);
    };
    addEventListener("click", () => setTimeout(followUnseen), true);
  }

  /** Call once a list has been drawn again for a button outside it. `before` are the rows that it showed. */
  follow(hidden: Hidden, before: Element[]): void {
    const { path, count, isDeclined } = this.aim;
    const isFirst = this.#drawnFor.get(hidden.list) !== count;
    this.#drawnFor.set(hidden.list, count);
    const [label, all] = [labelIn(path), [...hidden.rows().keys()]];
    if (!isFirst || isDeclined || all.length === 0 || OF_SHOWN.test(label)) return;
    const [old, now] = [before, rowsOf(hidden.list)].map((rows) =>
      rows.length === 1 && isMessage(rows[0], all) ? [] : rows,
    );
    if ([...before, ...now].some((row) => path.includes(row))) return;
    if (/undo|restore/i.test(label)) {
      if (now.map(keyOf).join() === old.map(keyOf).join() && hidden.bringBack?.()) this.onChange?.(hidden.list);
    } else if (!saysItDeletes(path)) {
      if (!hidden.isHeld && (OF_ALL.test(label) || UNTICKS.test(label))) this.#tickAll(hidden, now, label);
    } else if (OF_TICKED.test(label)) {
      const ticked = now.some(isTicked) ? [] : all.filter(isTicked);
      const isSure = old.length > 0 && !/selected/i.test(label) && !ticked.some((row) => this.#guessed.has(row));
      if (isSure) this.#drop(hidden, ticked);
      else this.ask(hidden, ticked);
    } else if (now.length === 0 && (old.length > 0 || OF_ALL.test(label))) {
      this.ask(hidden, all);
    }
  }

  /** Call after a list has been drawn. Rows that show again were not deleted, and those that don't where it `showsAll` were. */
  settle(list: Node, showsAll: boolean): void {
    const [hidden, rows = []] = this.#asked ?? [];
    if (hidden?.list !== list) return;
    const now = hidden.rows();
    const areHidden = rows.every((row) => now.has(row));
    if (areHidden && !showsAll) return;
    this.#asked = undefined;
    hideNotice("hidden");
    if (showsAll)
      this.#drop(
        hidden,
        rows.filter((row) => now.has(row)),
      );
  }

  #tickAll(hidden: Hidden, shown: Element[], label: string): void {
    const boxes = shown.filter((row) => holds(row, BOX));
    const isOn = /toggle/i.test(label) && boxes.length > 0 ? isTicked(boxes[0]) : !UNTICKS.test(label);
    if ((isOn && !TICKS.test(label)) || boxes.some((row) => isTicked(row) !== isOn)) return;
    const rows = hidden.rows();
    const due = [...rows].filter(([row]) => isTicked(row) !== isOn && holds(row, BOX));
    if (due.length === 0) return;
    for (const [row] of due) this.#guessed.add(row);
    setTick(due.flat(2), isOn, [...shown, ...rows.keys()]);
    this.onChange?.(hidden.list);
  }

  #drop(hidden: Hidden, rows: Element[]): void {
    if (rows.length === 0) return;
    hidden.drop(rows);
    this.onChange?.(hidden.list);
  }

  asksOf(list: Node): boolean {
    return this.#asked?.[0].list === list;
  }

  ask(hidden: Hidden, rows: Element[]): void {
    if (rows.length === 0) return;
    const names =
      rows
        .slice(0, MOST_NAMED)
        .map((row) => nameOfRow(row).replace(/^\S+ /, ""))
        .join(", ") + (rows.length > MOST_NAMED ? ", …" : "");
    this.#asked = [hidden, rows];
    showNotice("hidden", {
      text: `The file still has rows that the list doesn't show: ${names}`,
      tone: "info",
      sticky: true,
      actions: [{ label: "Delete them", run: () => this.settle(hidden.list, true) }],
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
