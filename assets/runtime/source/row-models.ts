/**
 * A library gets a row's saved value through its field, but a total also counts the rows that don't show.
 * So each piece says where in the library's data its value goes, and a load puts it there.
 */

import type { Changes } from "../changes";
import { AS, type Aside, FIELD, MODEL, ROW, WAS } from "./aside";
import { DataPaths, hasPosition, MEMBER, stepsOf, type Value } from "./data-paths";
import { rootsOfPage } from "./library-data";
import { textOf } from "./nodes";
import { isInData } from "./page-data";
import { markOf } from "./row-marks";
import { isWords, SEVERAL } from "./row-pieces";
import { codeIn, type Pattern } from "./template-patterns";
import { wordsIn } from "./words";

type Piece = HTMLTemplateElement;

/** A field whose content the library is about to take. */
export interface Source {
  pattern?: Pattern;
  /** The value of a radio button or a box. */
  choice: string;
  /** The first text of each of its rows. */
  heads: string[];
}

/** After a path with a position: a digest of the names in the page's lists. */
const OF_LISTS = " @";

const kindOf = (piece: Piece): string => markOf(piece, FIELD) ?? "";
const pathOf = (piece: Piece): string => (markOf(piece, MODEL) ?? "").replace(/ @\w+$/, "");
const isMember = (path: string): boolean => stepsOf(path).at(-1)?.startsWith(MEMBER) === true;

export class RowModels {
  readonly #paths = new DataPaths();
  readonly #sought = new Map<Piece, Source>();
  /** What the library has got from each piece, or the piece from the library. */
  readonly #known = new WeakMap<Piece, string>();
  #changed: string[] = [];
  #code: string | undefined;
  #digest = "";

  constructor(
    private readonly page: Pick<Changes, "copy" | "recording">,
    private readonly aside: Aside,
  ) {}

  get hasPieces(): boolean {
    return this.aside.all(MODEL).length > 0;
  }

  /** Whether the library's data has this piece's value. */
  hasGot(piece: Piece): boolean {
    return this.#known.get(piece) === textOf(piece.content);
  }

  /** Call when a field has got the content of its piece, from the person or from us. */
  seek(piece: Piece, source: Source): void {
    this.#sought.set(piece, source);
    if (piece.hasAttribute(MODEL)) this.#known.set(piece, textOf(piece.content));
  }

  /** Looks at the library's data. */
  read(): void {
    this.#code ??= codeIn(this.page.copy.root);
    this.#changed = this.#paths.read(rootsOfPage(this.#code));
    if (this.#hasBeenUsed && this.#digest) return;
    // A template may list its rows itself.
    const lists = [...this.#paths.names.values(), ...(this.#code.match(/\s(in|of)\s+\[.*?\]/gs) ?? [])];
    this.#digest = digestOf(lists.filter(Boolean).join("\n"));
  }

  /** Gives the library the values of these pieces, unless it has them. Returns those that it has got now. */
  give(pieces: Piece[]): Piece[] {
    return pieces.filter((piece) => {
      const [path, text, kind] = [pathOf(piece), textOf(piece.content), kindOf(piece)];
      if (this.hasGot(piece) || markOf(piece, MODEL) !== this.#mark(path) || markOf(piece, WAS) === SEVERAL)
        return false;
      if ((isWords(kind, text) && isInData(text)) || (kind.startsWith("radio") && text === "false")) return false;
      this.page.recording.causes?.enter("rendering");
      try {
        if (!this.#paths.set(path, valueFrom(kind.startsWith("select") ? untyped(text) : text, markOf(piece, AS))))
          return false;
      } catch {
        return false; // Someone has written a mark that is no JSON, or the library refuses.
      }
      this.#known.set(piece, text);
      return true;
    });
  }

  /** Writes on the pieces that were sought where their values have gone. `isShown` says whose field may yet hand it over. */
  locate(isShown: (piece: Piece) => boolean): void {
    const changed = Map.groupBy(this.#sought.size > 0 ? this.#changed : [], (path) => this.#spell(path));
    const found = new Set<string>();
    const others = Map.groupBy(this.#sought.size > 0 ? this.aside.all(MODEL) : [], pathOf);
    for (const [piece, source] of this.#sought) {
      const path = piece.isConnected ? this.#find(piece, source, changed) : undefined;
      if (path || !isShown(piece)) this.#sought.delete(piece);
      // Opening a page writes nothing.
      if (!path || !this.#hasBeenUsed || !this.aside.onChange) continue;
      found.add(path);
      this.aside.mark(piece, { [MODEL]: this.#mark(path), [AS]: this.#typeAt(path, kindOf(piece)) });
      this.#known.set(piece, textOf(piece.content));
      for (const other of others.get(path) ?? []) if (other !== piece && !isShown(other)) this.#replace(other, piece);
    }
    this.#changed = this.#changed.filter((path) => !found.has(path));
  }

  /** Takes what a button such as "Tick all" has done to the rows that don't show. Call after `locate`. */
  takeHidden(isShown: (piece: Piece) => boolean, mayDropWords: boolean): void {
    const pieces = this.#changed.length > 0 ? this.aside.all(MODEL) : [];
    const kinds = new Map(pieces.map((piece) => [shapeOf(pathOf(piece), kindOf(piece)), kindOf(piece)]));
    const byPath = Map.groupBy(pieces, pathOf);
    for (const path of this.#changed) {
      const kind = kinds.get(shapeOf(path, "")) ?? kinds.get(shapeOf(path, "]"));
      const value = isMember(path) ? this.#paths.values.has(path) : this.#paths.values.get(path);
      const olds = byPath.get(path) ?? [];
      if (!kind || olds.some(isShown) || (isMember(path) && !kind.startsWith("checkbox"))) continue;
      const text = `${value ?? ""}`;
      // Only a radio button's piece doesn't hold the value itself.
      const [old] = olds.filter((piece) => !kindOf(piece).startsWith("radio"));
      for (const other of olds) if (other !== old) this.aside.drop(other);
      const words = old && textOf(old.content);
      if (words && !mayDropWords && isWords(kind, words) && !text.includes(words)) this.aside.rescue(words);
      const marks = {
        [MODEL]: this.#mark(path),
        [AS]: this.#typeAt(path, ""),
        [FIELD]: old ? kindOf(old) : kind.replace(/^radio/, "select"),
      };
      this.#known.set(this.aside.write(marks, [new Text(text)], old), text);
    }
  }

  get #hasBeenUsed(): boolean {
    return this.page.recording.causes?.actedAt !== undefined;
  }

  #mark(path: string): string {
    return hasPosition(path) ? path + OF_LISTS + this.#digest : path;
  }

  /** The value at a path, as a field would hold it. */
  #spell(path: string): string {
    return `${isMember(path) ? this.#paths.values.has(path) : (this.#paths.values.get(path) ?? "")}`.trim();
  }

  #typeAt(path: string, kind: string): string | null {
    const value = isMember(path) || this.#paths.values.get(path);
    if (kind.startsWith("radio")) return JSON.stringify(value);
    return /number|boolean/.test(typeof value) ? typeof value : null;
  }

  /** The one path that has just got a piece's value, and that its field's model can mean. */
  #find(piece: Piece, { pattern, choice, heads }: Source, changed: Map<string, string[]>): string | undefined {
    const [kind, content] = [kindOf(piece), textOf(piece.content).trim()];
    if (kind.startsWith("radio") && content !== "true") return undefined;
    const text = kind.startsWith("radio") ? choice : kind.startsWith("select") ? untyped(content) : content;
    const [, name, index] = pattern?.model?.match(/([\w$]+)((?:\[.*\])?)$/) ?? [];
    const fits = (path: string): boolean => {
      const steps = stepsOf(path);
      const key = steps.at(-1) as string;
      if (isMember(path)) return kind.startsWith("checkbox") && key.slice(1).replace(/^"|"$/g, "") === choice;
      // A form or a copy that each view fills anew has no step of its own.
      const isFixed = (step: string): boolean => pattern?.words.has(step) || heads.includes(step);
      if (pattern?.dependsOnView && !(index && steps.length === 2) && steps.every(isFixed)) return false;
      return !name || Boolean(index) || key === name;
    };
    const paths = [...new Set([text, text && `${Number(text)}`])].flatMap((one) => changed.get(one) ?? []).filter(fits);
    const isNamed = (path: string): boolean =>
      isMember(path) ||
      stepsOf(path).some((step) => step && wordsIn(heads.at(-1) ?? "").join() === wordsIn(step).join());
    const [path, another] = paths.length > 1 ? paths.filter(isNamed) : paths;
    return another ? undefined : path;
  }

  /** `other` has the same path: under the row's name before it was changed, or since the library uses one place for several rows. */
  #replace(other: Piece, piece: Piece): void {
    if (markOf(other, ROW) === markOf(piece, ROW)) return;
    if (this.hasGot(other) && !isWords(kindOf(other), textOf(other.content))) this.aside.drop(other);
    else this.aside.mark(other, { [MODEL]: null, [AS]: null });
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
  if (type === "number") return Number.isNaN(Number.parseFloat(text)) ? text : Number.parseFloat(text);
  if (type === "boolean") return text === "true";
  return type ? JSON.parse(type) : text;
}

function digestOf(text: string): string {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 31) + text.charCodeAt(i)) >>> 0;
  return sum.toString(36);
}
