/**
 * A script may take the person's words from a field and keep them only in memory, so that no load shows them again.
 * They are set aside in the file, where a program can find them, and a later load tells of them.
 */

import { storageKey } from "../address";
import { hideNotice, showNotice } from "../ui/notice";
import { type Aside, ENTERED } from "./aside";
import { closest, holds, own, TAKES_WORK, textOf } from "./nodes";
import { saysItDeletes } from "./row-marks";
import { wordsInData } from "./stored";
import { collapsed } from "./template-syntax";
import { mayBeSecret, type Typed, TypedTexts } from "./typed-texts";
import { hasLetters, shownText, wordsIn } from "./words";

/** Between the texts that one action took from several fields. */
const BETWEEN = " · ";
/** A script gets this long to store what it shows, and this long after a load to draw it. */
const STORING_MS = 100;
const DRAWING_MS = 1500;
const MOST_NODES = 5000;
const MOST_SHOWN = 500;

/** Case and punctuation are the script's to change. */
const plainly = (text: string): string => ` ${wordsIn(text.toLowerCase()).join(" ")} `;
const shownIn = (nodes: Node[]): string => plainly(nodes.map(shownText).join(" "));
const countIn = (page: string, text: string): number => page.toLowerCase().split(text.trim().toLowerCase()).length;
const partsOf = (piece: HTMLTemplateElement): string[] => textOf(piece.content).split(BETWEEN);
/** A script may leave out or reword some of what it has taken, such as a date. */
const isIn = (text: string, piece: HTMLTemplateElement): boolean =>
  partsOf(piece).some((part, _, all) => (hasLetters(part) || !all.some(hasLetters)) && text.includes(plainly(part)));

function shownAmong(pieces: HTMLTemplateElement[]): HTMLTemplateElement[] {
  const shown = pieces.length > 0 ? shownIn([document.body]) : "";
  return pieces.filter((piece) => isIn(shown, piece));
}

export class UnkeptWords {
  /** Hears that words have been set aside. */
  onKept?: (piece: Element) => void;
  readonly #typed: TypedTexts;
  /** What scripts have taken in the latest action, whether that was a submit, and whether it is known to be lost. */
  #used: Typed[] = [];
  #isSubmit = false;
  #isLost = false;
  /** What has been drawn in answer to the person, and is not in the file. */
  readonly #drawn = new Set<Node>();
  /** The pieces that this tab has set aside. */
  readonly #own = new Set<HTMLTemplateElement>();
  /** The last things that the page has stored. */
  #stored: string[] = [];
  /** Those that the page showed when a button that deletes was pressed. A filter may have hidden the others. */
  #doomed: HTMLTemplateElement[] = [];
  #timer: number | undefined;

  constructor(
    private readonly aside: Aside,
    private readonly isSaved: (node: Node) => boolean,
  ) {
    this.#typed = new TypedTexts(isSaved);
    const begin = (event: Event): void => {
      this.flush();
      this.#used = [];
      this.#isLost = false;
      this.#isSubmit = (event as KeyboardEvent).key === "Enter";
    };
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, begin, true);
    const act = (event: Event): void => {
      if (event.type === "click" && saysItDeletes(event.composedPath())) this.#doomed = shownAmong([...this.#own]);
      this.#isSubmit ||= event.type === "submit";
      if (!this.#typed.isEmpty || this.#doomed.length > 0) this.#lookSoon();
    };
    for (const type of ["click", "submit", "keydown", "focusout"]) addEventListener(type, act, true);
    setTimeout(() => this.#tellOfEarlier(), DRAWING_MS);
  }

  /** Takes changes that answer the person, and that no load will bring back. */
  note(records: MutationRecord[]): void {
    if (this.#typed.isEmpty && this.#used.length === 0) return;
    if (this.#drawn.size > MOST_NODES)
      for (const node of this.#drawn) if (!own(node).isConnected) this.#drawn.delete(node);
    for (const { type, target, addedNodes } of records)
      for (const node of type === "characterData" ? [target] : addedNodes) this.#drawn.add(node);
    this.#lookSoon();
  }

  /** The running action has changed data that is only in memory. A filter may hide the row that it has added. */
  noteLoss(): void {
    this.#isLost = true;
  }

  /** Takes words of the file that the page doesn't show, and that the next save of their part would drop. */
  rescue(words: string[]): void {
    const known = plainly(this.aside.all(ENTERED).flatMap(partsOf).join(" "));
    const text = words.filter((word) => !known.includes(plainly(word))).join(" ");
    if (text) this.aside.write({ [ENTERED]: "" }, [new Text(text)]);
  }

  /** What the page has stored, or the file has got after all, needs no second place. */
  takeStored(data: string): void {
    const pieces = this.aside.all(ENTERED);
    if (pieces.length === 0 && this.#typed.isEmpty && this.#used.length === 0) return;
    const stored = plainly(data.replace(/\\[nrt]/g, " "));
    this.#stored = [...this.#stored.slice(-9), stored];
    for (const piece of pieces) if (isIn(stored, piece)) this.aside.drop(piece);
  }

  /** For a save that must not wait. */
  flush(): void {
    if (this.#timer) this.#look();
  }

  #lookSoon(): void {
    this.#timer ??= setTimeout(() => this.#look(), STORING_MS);
  }

  #look(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const left = shownAmong(this.#doomed);
    for (const piece of this.#doomed.splice(0)) if (!left.includes(piece) && piece.isConnected) this.aside.drop(piece);
    this.#used.push(...this.#typed.takeUsed());
    if (this.#used.length === 0) return;
    const nodes = [...this.#drawn].filter(
      (node) => own(node).isConnected && this.isSaved(node) && !closest(node, TAKES_WORK),
    );
    const [shown, page] = [shownIn(nodes), textOf(document.body)];
    // The rows that a search has found had its words before.
    const isNew = ({ text, before }: Typed): boolean =>
      shown.includes(plainly(text)) && countIn(page, text) > countIn(before, text);
    const isEntry = (this.#isLost && this.#isSubmit) || this.#used.some(isNew);
    const texts = this.#used.filter((typed) => isNew(typed) || !mayBeSecret(typed)).map(({ text }) => text.trim());
    // A bare figure that is shown again may be a calculator's.
    if (!isEntry || !(texts.some(hasLetters) || nodes.some((node) => holds(node, "li, tr")))) return;
    this.#used = [];
    this.#drawn.clear();
    const data = wordsInData();
    const isStored = (text: string): boolean =>
      this.#stored.some((stored) => stored.includes(plainly(text))) || wordsIn(text).every((word) => data.has(word));
    if (texts.filter(hasLetters).some(isStored) || texts.every(isStored)) return;
    const piece = this.aside.write({ [ENTERED]: "" }, [new Text(texts.join(BETWEEN))]);
    this.#own.add(piece);
    this.onKept?.(piece);
  }

  /** Once in a tab. */
  #tellOfEarlier(): void {
    const all = this.aside.all(ENTERED).filter((piece) => !this.#own.has(piece));
    const shown = shownAmong(all);
    const pieces = all.filter((piece) => !shown.includes(piece));
    const words = pieces.map(({ content }) => collapsed(textOf(content))).join("; ");
    try {
      if (!words || sessionStorage[storageKey("entered")] === words) return;
      sessionStorage[storageKey("entered")] = words;
    } catch {
      // Storage is forbidden, so each load says it.
    }
    const run = (): void => {
      hideNotice("entered");
      for (const piece of pieces) this.aside.drop(piece);
    };
    const excerpt = words.length > MOST_SHOWN ? `${words.slice(0, MOST_SHOWN)}…` : words;
    showNotice("entered", {
      text: `The file keeps words that you entered, and that the page's script doesn't show: ${excerpt}. Ask for them to be put in the page's data.`,
      tone: "info",
      sticky: true,
      actions: [{ label: "Discard them", run }],
    });
  }
}
