/** What the person has entered in the page, other than by typing in its text. */

import { wrap } from "../early/wrap";
import { type Field, isField } from "../place";
import { textsIn } from "./marked-up";
import { own, textOf } from "./nodes";
import { hasLetters, squeezed, wordsIn } from "./words";

export class Entered {
  /** The latest value of each field, and the words of those before it. */
  readonly #values = new Map<Field, string>();
  readonly #words = new Set<string>();
  /** What a file holds can't be told from what a script has made. */
  #hasFile = false;
  /** What the fields held when the latest action began, and what it has been answered in a prompt. */
  #atStart = new Map<Field, string>();
  #answer = "";

  constructor() {
    const begin = (): void => {
      this.#atStart = new Map([...this.#values].filter(([field]) => this.isStillIn(field)));
      this.#answer = "";
    };
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, begin, true);
    const keep = (text: unknown): void => {
      for (const word of wordsIn(String(text ?? ""))) this.#words.add(word);
    };
    const onInput = (event: Event): void => {
      const [field] = event.composedPath();
      if (!isField(field) || /^(checkbox|radio|range|password|select-.*)$/.test(field.type)) return;
      this.#hasFile ||= field.type === "file";
      this.#values.set(field, field.value);
    };
    const beforeInput = (event: Event): void => {
      const [field] = event.composedPath();
      if (isField(field) && !this.isStillIn(field)) keep(this.#values.get(field));
    };
    addEventListener("beforeinput", beforeInput, true);
    const onTransfer = (event: Event): void => {
      const data = (event as ClipboardEvent).clipboardData ?? (event as DragEvent).dataTransfer;
      this.#hasFile ||= Boolean(data?.files.length);
      keep(data?.getData("text/plain"));
    };
    addEventListener("input", onInput, true);
    for (const type of ["paste", "drop"]) addEventListener(type, onTransfer, true);
    wrap(window, "prompt", (call, values) => {
      const answer = call(values);
      keep(answer);
      this.#answer += ` ${answer ?? ""}`;
      return answer;
    });
  }

  /** Whether a field holds what the person last put there, so that no script has emptied it. */
  isStillIn(field: Field): boolean {
    return field.value === this.#values.get(field);
  }

  /** What the latest action has taken from a field or a prompt, without case, spaces and punctuation. */
  get justTaken(): string[] {
    const taken = [...this.#atStart].flatMap(([field, value]) =>
      field.value === "" || !field.isConnected ? value : [],
    );
    return [...taken, this.#answer].filter(hasLetters).map(squeezed);
  }

  isJustTaken(node: Node): boolean {
    return this.justTaken.some((text) => squeezed(textOf(node)).includes(text));
  }

  has(word: string): boolean {
    return this.#words.has(word) || [...this.#values.values()].some((value) => wordsIn(value).includes(word));
  }

  /** A node that repeats what a field still holds only shows that, unless it has gained a row. */
  isIn(node: Node, hasGrown: boolean): boolean {
    if (this.#hasFile) return true;
    const values = [...this.#values]
      .filter(([field]) => hasGrown || (!field.isConnected && !field.hasAttribute("persist")) || !this.isStillIn(field))
      .map(([, value]) => value.trim())
      .filter(Boolean);
    const words = new Set([...this.#words, ...values.flatMap(wordsIn)]);
    const elements = node instanceof Element ? [node, ...own(node).querySelectorAll("[href], [src], [value]")] : [];
    const shown = elements.flatMap((part) =>
      ["href", "src", "value"].map((name) => own(part).getAttribute(name) ?? ""),
    );
    shown.push(...textsIn(node).map(({ data }) => data));
    return shown.some((text) => values.includes(text.trim()) || wordsIn(text).some((word) => words.has(word)));
  }
}
