/** The texts that the person has typed in fields and prompts, until a script has taken them. */

import { wrap } from "../early/wrap";
import { type Field, isField, isOurs } from "../place";
import { textOf } from "./nodes";

export interface Typed {
  text: string;
  /** The page's text when the typing began. */
  before: string;
  /** What the field or the prompt asks for. */
  asks: string;
}

const SECRET = /key|token|secret|pass|\bpin\b|credit|card.?n|cc-|cv[cv]|iban|auth|one-time/i;

/** Such a text stays out of the file, unless the page shows it. */
export const mayBeSecret = ({ asks, text }: Typed): boolean => SECRET.test(asks) || /^[\w-]{20,}$/.test(text.trim());

export class TypedTexts {
  readonly #inFields = new Map<Field, Typed>();
  readonly #taken: Typed[] = [];

  constructor(isSaved: (field: Field) => boolean) {
    const wasSecret = new WeakSet<Field>();
    const note = (event: Event): void => {
      const [field] = event.composedPath();
      if (!event.isTrusted || !isField(field) || isOurs(field) || !isSaved(field)) return;
      if (field.type === "password") wasSecret.add(field);
      if (wasSecret.has(field) || /^(checkbox|radio|range|file|color|select-.*)$/.test(field.type)) return;
      const typed = this.#inFields.get(field);
      if (event.type === "beforeinput" && typed && isTaken(field, typed)) this.#take(field, typed);
      const known = this.#inFields.get(field) ?? { before: textOf(document.body), asks: askedBy(field) };
      this.#inFields.set(field, { ...known, text: field.value });
    };
    for (const type of ["beforeinput", "input"]) addEventListener(type, note, true);
    wrap(window, "prompt", (call, values) => {
      const text = call(values);
      if (typeof text === "string") this.#taken.push({ text, before: textOf(document.body), asks: String(values[0]) });
      return text;
    });
  }

  get isEmpty(): boolean {
    return this.#inFields.size + this.#taken.length === 0;
  }

  /** Those whose field a script has emptied, hidden or removed since the last call. */
  takeUsed(): Typed[] {
    for (const [field, typed] of this.#inFields) if (isTaken(field, typed)) this.#take(field, typed);
    return this.#taken.splice(0).filter(({ text }) => text.trim());
  }

  #take(field: Field, typed: Typed): void {
    this.#inFields.delete(field);
    this.#taken.push(typed);
  }
}

const askedBy = (field: Field): string =>
  [
    ...["id", "name", "placeholder", "aria-label", "autocomplete"].map((name) => field.getAttribute(name)),
    ...[...(field.labels ?? [])].map(textOf),
  ].join(" ");

/** A script that only respells what is typed has not taken it. */
function isTaken(field: Field, { text }: Typed): boolean {
  if (field.value.trim().toLowerCase() !== text.trim().toLowerCase()) return true;
  return !field.hasAttribute("persist") && field.getClientRects().length === 0;
}
