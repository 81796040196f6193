/**
 * A script may take the person's words from a field and keep them only in memory, so that no load shows them again.
 * They are set aside in the file, where a program can find them.
 */

import { type Aside, ENTERED, ROW } from "./aside";
import { textsIn } from "./marked-up";
import { closest, holds, own, TAKES_WORK, textOf } from "./nodes";
import { isInData } from "./page-data";
import { controlIn, saysItDeletes } from "./row-marks";
import type { Write } from "./stored";
import { type Typed, TypedTexts } from "./typed-texts";
import { countIn, hasLetters, plainly, shownText, squeezed, wordsIn } from "./words";

/** Between the texts that one action took from several fields. */
const BETWEEN = " · ";
/** A script gets this long to store what it shows. */
const STORING_MS = 100;
const MOST_NODES = 5000;
const MOST_WAITING = 50;

const partsOf = (piece: HTMLTemplateElement): string[] => textOf(piece.content).split(BETWEEN);
/** A script may reword a figure or a date. */
export const wordsOfPiece = (piece: HTMLTemplateElement): string =>
  partsOf(piece).find(hasLetters) ?? partsOf(piece)[0];

export class UnkeptWords {
  /** Hears that words have been set aside. */
  onKept?: (piece: HTMLTemplateElement, isFilteredOut: boolean) => void;
  /** Whether a filter may hide a new row with this text, which the file then lacks. */
  isFilteredOut?: (text: string) => boolean;
  /** Whether the latest action has had a list of the file drawn again that leaves rows out. */
  hasDrawnPart?: () => boolean;
  /** The pieces that this tab has set aside, each with its field or the question of its prompt. */
  readonly own = new Map<HTMLTemplateElement, unknown>();
  readonly #typed: TypedTexts;
  /** What scripts have taken in the latest action, and in earlier ones without showing it. */
  #used: Typed[] = [];
  #waiting: Typed[] = [];
  #action = { isSubmit: false, isLost: false, hasRow: false, stored: 0 };
  /** What has been drawn in answer to the person, and is not in the file. */
  readonly #drawn = new Set<Node>();
  /** The page's text when a button that deletes was pressed. */
  #beforeDeleting: string | undefined;
  #timer: number | undefined;

  constructor(
    private readonly aside: Aside,
    private readonly isSaved: (node: Node) => boolean,
  ) {
    this.#typed = new TypedTexts(isSaved);
    const begin = (event: Event): void => {
      this.flush();
      this.#waiting = [...this.#waiting, ...this.#used.splice(0)].slice(-MOST_WAITING);
      this.#action = { isSubmit: (event as KeyboardEvent).key === "Enter", isLost: false, hasRow: false, stored: 0 };
    };
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, begin, true);
    const act = (event: Event): void => {
      const deletes = event.type === "click" && this.own.size > 0 && saysItDeletes(event.composedPath());
      if (deletes) this.#beforeDeleting = textOf(document.body);
      this.#action.isSubmit ||=
        event.type === "submit" || /\badd|\+/i.test(controlIn(event.type === "click" ? event.composedPath() : []));
      if (deletes || !this.#typed.isEmpty) this.#lookSoon();
    };
    for (const type of ["click", "submit", "keydown", "focusout"]) addEventListener(type, act, true);
  }

  /** Takes changes that answer the person, and that no load will bring back. */
  note(records: MutationRecord[]): void {
    if (this.#typed.isEmpty && this.#used.length + this.#waiting.length === 0) return;
    if (this.#drawn.size > MOST_NODES) this.#drawn.clear();
    for (const { type, target, addedNodes } of records)
      for (const node of type === "characterData" ? [target] : addedNodes) this.#drawn.add(node);
    this.#lookSoon();
  }

  /** The running action has changed data that is only in memory. A filter may hide the row that it has added. */
  noteLoss(): void {
    this.#action.isLost = true;
  }

  /** What the page has stored, or the file has got after all, needs no second place. */
  takeStored({ before, after }: Write): void {
    this.#action.stored += after.length - before.length;
    const pieces = this.aside.all(ENTERED);
    const stored = pieces.length + this.#waiting.length > 0 ? plainly(after.replace(/\\[nrt]/g, " ")) : "";
    for (const piece of pieces) if (stored.includes(plainly(wordsOfPiece(piece)))) this.aside.drop(piece);
    this.#waiting = this.#waiting.filter(({ text }) => !stored.includes(plainly(text)));
  }

  /** Takes rows that the file has gained. One of them may be that which a filter hid when it was added. */
  takeRows(rows: Node[]): void {
    if (rows.length === 0) return;
    const saved = plainly(rows.map(shownText).join(" "));
    const isUnsaved = (text: string): boolean => !saved.includes(plainly(text));
    for (const piece of this.own.keys())
      if (
        !partsOf(piece)
          .filter((part) => hasLetters(part) || part === wordsOfPiece(piece))
          .some(isUnsaved)
      )
        this.#drop(piece);
    const used = [...this.#used, ...this.#typed.takeUsed()];
    this.#used = used.filter(({ text }) => isUnsaved(text));
    this.#action.hasRow ||= this.#used.length < used.length;
    this.#waiting = this.#waiting.filter(({ text }) => isUnsaved(text));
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
    if (this.#beforeDeleting) this.#dropFewer([...this.own.keys()], this.#beforeDeleting);
    this.#beforeDeleting = undefined;
    this.#used.push(...this.#typed.takeUsed());
    const size = this.#used.reduce((sum, { text }) => sum + text.length, 0);
    // What the page stores may be encoded.
    if (this.#action.stored >= size && size > 0) this.#used = [];
    if (this.#used.length + this.#waiting.length === 0) return;
    const nodes = [...this.#drawn].filter(
      (node) => own(node).isConnected && this.isSaved(node) && !closest(node, TAKES_WORK),
    );
    const entry = this.#takeShown(nodes);
    // A bare figure that is shown again may be a calculator's.
    const hasWords = entry.some(({ text }) => hasLetters(text));
    if (entry.length === 0 || !(hasWords || nodes.some((node) => holds(node, "li, tr")))) return;
    const inRows = new Set(this.aside.all(ROW).map(({ content }) => textOf(content).trim()));
    if (entry.every(({ text }) => inRows.has(text) || isInData(text) || (hasWords && !hasLetters(text)))) return;
    this.#dropEarlierForms(entry[0]);
    const piece = this.aside.writeWords(entry.map(({ text }) => text).join(BETWEEN));
    this.own.set(piece, entry[0].field ?? entry[0].asks);
    this.onKept?.(piece, !this.#action.isLost && !plainly(shownText(document.body)).includes(plainly(entry[0].text)));
  }

  /** Only what the page has shown is set aside, since the rest of a form may be secret. */
  #takeShown(nodes: Node[]): Typed[] {
    const { isLost, isSubmit, hasRow } = this.#action;
    const shown = this.#used.length > 0 ? plainly(nodes.map(shownText).join(" ")) : "";
    const lines = new Set(this.#waiting.length > 0 ? nodes.flatMap(textsIn).map(({ data }) => data.trim()) : []);
    const candidates = [
      ...this.#used.filter(({ text }) => shown.includes(plainly(text))),
      ...this.#waiting.filter(({ text }) => hasLetters(text) && lines.has(text)),
    ];
    const page = candidates.length > 0 ? squeezed(textOf(document.body)) : "";
    // The rows that a search has found had its words before.
    const entry = candidates.filter(
      ({ text, before }) => countIn(page, squeezed(text)) > countIn(squeezed(before), squeezed(text)),
    );
    const [only, another] = this.#used;
    if (entry.length === 0 && isSubmit && only && !another && (isLost || this.isFilteredOut?.(only.text)))
      entry.push(only);
    // The form has made a row of all its fields, on another page.
    if (entry.length === 0 && isSubmit && another && !hasRow && this.hasDrawnPart?.()) entry.push(...this.#used);
    if (entry.length > 0 || this.#typed.isEmpty) this.#drawn.clear();
    this.#used = this.#used.filter((typed) => !entry.includes(typed));
    this.#waiting = this.#waiting.filter((typed) => !entry.includes(typed));
    return entry;
  }

  /** Those are the text that was edited, and the last answer in a place that shows only one. */
  #dropEarlierForms({ first, field, asks, before }: Typed): void {
    const likes = [...this.own].flatMap(([piece, asked]) => (asked === (field ?? asks) ? piece : []));
    if (likes.length === 1 && !first) this.#dropFewer(likes, before);
    const edited = [...this.own.keys()].find((piece) => first && textOf(piece.content) === first.trim());
    if (edited) this.#drop(edited);
  }

  /** Drops those that the page shows less often than it did. */
  #dropFewer(pieces: HTMLTemplateElement[], earlier: string): void {
    const [now, before] = [textOf(document.body), earlier].map(squeezed);
    const longestFirst = pieces.toSorted((a, b) => wordsOfPiece(b).length - wordsOfPiece(a).length);
    let gone = "";
    for (const piece of longestFirst) {
      const text = wordsOfPiece(piece);
      // A script may have made several rows of one text.
      const isFewer = (words: string): boolean => countIn(now + gone, words) < countIn(before, words);
      if (![text, ...wordsIn(text)].map(squeezed).every(isFewer)) continue;
      gone += `\n${squeezed(text)}`;
      this.#drop(piece);
    }
  }

  #drop(piece: HTMLTemplateElement): void {
    this.own.delete(piece);
    if (piece.isConnected) this.aside.drop(piece);
  }
}
