/** The texts that the person has typed in fields and prompts, until a script has taken them. */

import { captionOf, FIELDS } from "../caption";
import { wrap } from "../early/wrap";
import { type Field, isField, isOurs } from "../place";
import { holds, textOf } from "./nodes";

export interface Typed {
  text: string;
  /** What the field had when the typing began, and the page's text then. */
  first: string;
  before: string;
  /** What the field or the prompt asks for. */
  asks: string;
  field?: Field;
}

const SECRET =
  /(api|secret|access|private|licen[cs]e).?(key|code)|^key$|token|secret|pass(w|code|phrase)|kennwort|contraseña|mot.?de.?passe|senha|пароль|密码|パスワード|\bpin\b|credit|card.?n|cc-|cv[cv]|iban|ssn|social.?sec|recovery|one-time/im;
/** A long run of letters with figures in it, or of figures. */
const CODE = /^(?=\S*\d)[\w.+/=-]{20,}$|(\d[ -]?){13}/;
const SEARCH = /(?<!re)search|filter|\bfind\b|query/i;

const passwords = new WeakSet<Field>();

/** Call on each use of a field, since a script may reveal a password by making it a text. */
export function wasPassword(field: Field): boolean {
  if (field.type === "password") passwords.add(field);
  return passwords.has(field);
}

export const isSecret = (asks: string, text: string): boolean => SECRET.test(asks) || CODE.test(text);
/** Whether a field's value is a secret, or has one in it, as a request's header may. */
export const holdsSecret = (field: Field, value: string): boolean =>
  isSecret(askedBy(field), value) ||
  /\bcode\b/i.test(askedBy(field)) ||
  /^(bearer|basic) \S+$/i.test(value) ||
  value.split(/\s/).some((word) => CODE.test(word));

const isWork = ({ asks, text }: Typed): boolean => text !== "" && !isSecret(asks, text) && !SEARCH.test(asks);

export class TypedTexts {
  readonly #inFields = new Map<Field, Typed>();
  readonly #taken: Typed[] = [];

  constructor(isSaved: (field: Field) => boolean) {
    const note = (event: Event): void => {
      const [field] = event.composedPath();
      if (!event.isTrusted || !isField(field) || isOurs(field) || !isSaved(field)) return;
      if (wasPassword(field) || /^(checkbox|radio|range|file|color|search|select-.*)$/.test(field.type)) return;
      const typed = this.#inFields.get(field);
      if (event.type === "beforeinput" && typed && isTaken(field, typed)) this.#take(field, typed);
      const known = this.#inFields.get(field) ?? {
        first: field.value,
        before: textOf(document.body),
        asks: askedBy(field),
      };
      this.#inFields.set(field, { ...known, field, text: field.value.trim() });
    };
    for (const type of ["beforeinput", "input"]) addEventListener(type, note, true);
    wrap(window, "prompt", (call, values) => {
      const [text, [asks, first = ""]] = [call(values), values.map(String)];
      if (typeof text === "string") this.#taken.push({ text: text.trim(), first, before: textOf(document.body), asks });
      return text;
    });
  }

  get isEmpty(): boolean {
    return this.#inFields.size + this.#taken.length === 0;
  }

  /** Those whose field a script has emptied, hidden or removed since the last call. Searches and secrets are left out. */
  takeUsed(): Typed[] {
    for (const [field, typed] of this.#inFields) if (isTaken(field, typed)) this.#take(field, typed);
    return this.#taken.splice(0).filter(isWork);
  }

  #take(field: Field, typed: Typed): void {
    this.#inFields.delete(field);
    this.#taken.push(typed);
  }
}

export function askedBy(field: Field): string {
  const names = ["id", "name", "placeholder", "aria-label", "autocomplete"].map((name) => field.getAttribute(name));
  // The words before another field are that one's.
  const isAfterField = holds(field.previousElementSibling ?? document, FIELDS) && !field.labels?.length;
  return [...names, isAfterField ? "" : captionOf(field).slice(-40)].join("\n");
}

/** A script that only respells what is typed has not taken it. */
function isTaken(field: Field, { text }: Typed): boolean {
  if (field.value.trim().toLowerCase() !== text.toLowerCase()) return true;
  return !field.hasAttribute("persist") && field.getClientRects().length === 0;
}
