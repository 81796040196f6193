/**
 * A library gets a row's saved value through its field, but a total also counts the rows that don't show.
 * So a piece says where in the library's data its value goes, if that place has the row's name. A load puts it there.
 */

import type { Changes } from "../changes";
import { AS, type Aside, FIELD, PATH, ROW, TOTALS, VIEW, WAS } from "./aside";
import { DataPaths, MEMBER, stepsOf, type Value } from "./data-paths";
import { type Root, rootsOfPage } from "./library-data";
import { type Bound, PathFinder } from "./model-finder";
import { textOf } from "./nodes";
import { dataTexts, hasText } from "./page-data";
import { markOf } from "./row-marks";
import { BESIDE } from "./row-names";
import { isWords, SEVERAL } from "./row-pieces";
import { codeIn } from "./template-patterns";

type Piece = HTMLTemplateElement;

const kindOf = (piece: Piece): string => markOf(piece, FIELD) ?? "";
const pathOf = (piece: Piece): string => markOf(piece, PATH) ?? "";
const isMember = (path: string): boolean => path[path.lastIndexOf("/") + 1] === MEMBER;

export class RowModels {
  /** The library's data, as of the last `read`. */
  roots: Root[] = [];
  readonly #paths = new DataPaths();
  /** The pieces whose field has got their content since the library's data was last seen to. */
  readonly #sought = new Map<Piece, Bound>();
  /** What the library has got from each piece, or the piece from the library, and the object that has it. */
  readonly #known = new WeakMap<Piece, { text: string; holder?: object }>();
  #changed = new Map<string, boolean>();
  #hasNewPiece = false;
  #code: string | undefined;

  constructor(
    private readonly page: Pick<Changes, "copy" | "recording">,
    private readonly aside: Aside,
  ) {}

  get hasPieces(): boolean {
    return [PATH, VIEW, TOTALS].some((mark) => this.aside.all(mark).length > 0);
  }

  /** Whether the library's data has this piece's value. */
  hasGot(piece: Piece): boolean {
    return this.#known.get(piece)?.text === textOf(piece.content);
  }

  /** Call when a field has got the content of its piece, from the person or from us. */
  seek(piece: Piece, bound: Bound): void {
    this.#hasNewPiece ||= !this.#sought.has(piece) && !piece.hasAttribute(PATH);
    this.#sought.set(piece, bound);
    if (piece.hasAttribute(PATH)) this.#noteGot(piece);
  }

  /** Looks at the library's data. While the person types, it does so only for a new piece. */
  read(isTyping: boolean): void {
    this.#code ??= codeIn(this.page.copy.root);
    const isDue = !isTyping || this.#hasNewPiece;
    if (isDue) this.roots = rootsOfPage(this.#code);
    this.#changed = isDue ? this.#paths.read(this.roots) : new Map();
    this.#hasNewPiece = false;
  }

  /** Gives the library the values of these pieces, unless it has them. Returns those that it has got now. */
  give(pieces: Piece[]): Piece[] {
    let data: string | undefined;
    return pieces.filter((piece) => {
      const [path, text, kind] = [pathOf(piece), textOf(piece.content), kindOf(piece)];
      const holder = this.#paths.holderOf(path);
      // A page may get its data twice as it loads. Later, new objects may be those of another view.
      const isDue =
        !this.hasGot(piece) || (!this.#hasBeenUsed && this.#known.get(piece)?.holder !== holder && !isMember(path));
      if (!holder || !isDue || markOf(piece, WAS) === SEVERAL || (kind.startsWith("radio") && text === "false"))
        return false;
      // What the page has stored of that item may be newer.
      data ??= dataTexts().join();
      const isStored = (step: string): boolean =>
        (markOf(piece, ROW) ?? step).includes(step) && hasText(data as string, step);
      if (
        stepsOf(path)
          .slice(1, piece.hasAttribute(ROW) ? undefined : -1)
          .map((step) => step.split(BESIDE)[0].replace(/^\+"(.*)"$/, "$1"))
          .some(isStored)
      )
        return false;
      this.page.recording.causes?.enter("rendering");
      try {
        const type = markOf(piece, AS) ?? (typeof this.#paths.values.get(path) === "number" ? "number" : null);
        this.#paths.set(path, valueFrom(kind.startsWith("select") ? untyped(text) : text, type));
      } catch {
        return false; // Someone has written a mark that is no JSON, or the library refuses.
      }
      this.#noteGot(piece);
      return true;
    });
  }

  /** Writes on the pieces that were sought where their values have gone. `isShown` says whose field may yet hand it over. */
  locate(isShown: (piece: Piece) => boolean): void {
    if (this.#sought.size === 0) return;
    const finder = new PathFinder(this.#changed.keys());
    const others = Map.groupBy(this.aside.all(PATH), pathOf);
    for (const [piece, bound] of this.#sought) {
      const text = textOf(piece.content);
      const path = piece.isConnected ? finder.find(bound, (one) => this.#holds(one, text, bound)) : undefined;
      if (path || !isShown(piece)) this.#sought.delete(piece);
      if (path) this.#changed.delete(path);
      // Opening a page writes nothing.
      if (!path || !this.#hasBeenUsed || !this.aside.onChange) continue;
      this.aside.mark(piece, { [PATH]: path, [AS]: this.#typeAt(path, bound.kind) });
      this.#noteGot(piece);
      for (const other of others.get(path) ?? []) if (!other.hasAttribute(ROW)) this.aside.drop(other);
    }
  }

  /**
   * Takes what a button such as "Tick all" has done to the rows that don't show. Call after `locate`. `left` are fields that it
   * has taken off the page. A script that has `mayReplace` means new objects to be the old items. Reports whether it has saved any.
   */
  takeHidden(isShown: (piece: Piece) => boolean, left: Bound[], mayReplace: boolean, mayDropWords: boolean): boolean {
    const paths = [...this.#changed].flatMap(([path, isReplaced]) => (isReplaced && !mayReplace ? [] : path));
    const pieces = paths.length > 0 ? this.aside.all(PATH) : [];
    const kinds = new Map(pieces.map((piece) => [shapeOf(pathOf(piece), kindOf(piece)), kindOf(piece)]));
    const finder = new PathFinder(left.length > 0 ? paths : []);
    for (const bound of left) {
      const path = bound.pattern?.model && finder.find(bound, () => true);
      if (path) kinds.set(shapeOf(path, bound.kind), bound.kind);
    }
    const byPath = Map.groupBy(pieces, pathOf);
    const written = paths.filter((path) => {
      const olds = byPath.get(path) ?? [];
      const kind = kinds.get(shapeOf(path, "")) ?? kinds.get(shapeOf(path, "]"));
      if (!kind || olds.some(isShown) || olds.some((old) => !this.hasGot(old) && !kindOf(old).startsWith("radio")))
        return false;
      // Only a radio button's piece doesn't hold the value itself.
      const [old] = olds.filter((piece) => !kindOf(piece).startsWith("radio"));
      const [text, words] = [this.#spell(path), old && textOf(old.content)];
      if (text === words || (isMember(path) && !kind.startsWith("checkbox"))) return false;
      for (const other of olds) if (other !== old) this.aside.drop(other);
      if (words && !mayDropWords && isWords(kind, words) && !text.includes(words)) this.aside.rescue(words);
      const marks = {
        [PATH]: path,
        [AS]: this.#typeAt(path, ""),
        [FIELD]: old ? kindOf(old) : kind.replace(/^radio/, "select"),
      };
      this.#noteGot(this.aside.write(marks, [new Text(text)], old));
      return true;
    });
    return written.length > 0;
  }

  get #hasBeenUsed(): boolean {
    return this.page.recording.causes?.actedAt !== undefined;
  }

  #noteGot(piece: Piece): void {
    this.#known.set(piece, { text: textOf(piece.content), holder: this.#paths.holderOf(pathOf(piece)) });
  }

  /** The value at a path, as a field would hold it. */
  #spell(path: string): string {
    return `${isMember(path) ? this.#paths.values.has(path) : (this.#paths.values.get(path) ?? "")}`;
  }

  #holds(path: string, text: string, { kind, choice }: Bound): boolean {
    const value = this.#spell(path).trim();
    if (kind.startsWith("radio")) return text === "true" && value === choice;
    return [text.trim(), untyped(text), text && `${Number(text)}`].includes(value);
  }

  #typeAt(path: string, kind: string): string | null {
    const value = isMember(path) || this.#paths.values.get(path);
    if (kind.startsWith("radio")) return JSON.stringify(value);
    return /number|boolean/.test(typeof value) ? typeof value : null;
  }
}

/** What the paths of one field share, whatever its row. A model such as `counts[name]` has the row in its last step. */
function shapeOf(path: string, kind: string): string {
  const steps = stepsOf(path);
  const last = isMember(path) ? MEMBER : kind.endsWith("]") ? "" : steps.at(-1);
  return [steps[0], steps.length, last].join("/");
}

/** AngularJS puts a type before an option's value. */
const untyped = (text: string): string => text.replace(/^(number|string|boolean):/, "");

function valueFrom(text: string, type: string | null): Value {
  if (type === "number") return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
  if (type === "boolean") return text === "true";
  return type ? JSON.parse(type) : text;
}
