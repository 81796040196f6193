/** The person's latest uses of the page's controls, with what the fields held. Those that matter are made into steps. */

import { FIELDS } from "../caption";
import { wrap } from "../early/wrap";
import { type Field, isField, isOurs } from "../place";
import { surelyFilters } from "./filter-controls";
import { closest, holds, own, parentOf, textOf } from "./nodes";
import { rowsOf } from "./row-marks";
import { isSearchField } from "./search-field";
import {
  type Gesture,
  type Identity,
  identityOf,
  PRESSED,
  type State,
  type Step,
  stateOfField,
  targetOf,
} from "./steps";
import { askedBy, isSecret } from "./typed-texts";
import { hasLetters, isMost, wordsIn } from "./words";

const TYPED_IN =
  "textarea, select, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=image])";
const NO_DATA = "[type=password], [type=hidden], [type=file], [type=button], [type=submit], [type=reset], [type=image]";
const GESTURES: Record<string, Gesture> = {
  click: "click",
  dblclick: "dblclick",
  keydown: "Enter",
  keyup: "Enter",
  input: "change",
  change: "change",
  focusout: "blur",
};
const MOST = 8;

export interface Use<Row> {
  gesture: Gesture;
  control: Identity;
  path: EventTarget[];
  at: number;
  fields: Map<Field, { state: State; isShown: boolean }>;
  answers: string[];
  /** What the trail's owner has noted of the row that it was in. */
  row?: Row;
}

export class Trail<Row extends { row: Element }> {
  /** The clicks and Enters since the last that made a step. */
  uses: Use<Row>[] = [];
  /** A change of a field, or leaving it. That counts only if a script answers at once. */
  #passing: [Event, Use<Row>] | undefined;
  #running: Event | undefined;
  readonly #touched = new WeakSet<Field>();
  readonly #wasSecret = new WeakSet<Field>();
  /** The button last pressed in each row of buttons, and what has shown each control. */
  readonly #choices = new Map<Node, Identity>();
  readonly #openers = new Map<string, string>();

  /** `noteRow` is given the path of each use. Without `isWanted`, nothing is noted. */
  constructor(noteRow: (path: EventTarget[]) => Row | undefined, isWanted: () => boolean) {
    const note = (event: Event): void => {
      const [path, gesture] = [event.composedPath(), GESTURES[event.type]];
      const [target] = path;
      if (!event.isTrusted || !(target instanceof Element) || isOurs(target) || !isWanted()) return;
      if (gesture === "change" && isField(target)) this.#touched.add(target);
      if (isField(target) && target.type === "password") this.#wasSecret.add(target);
      // A script may press or leave a control in answer to another.
      if (this.#running?.eventPhase || (gesture === "Enter" && (event as KeyboardEvent).key !== "Enter")) return;
      const isPress = /click/.test(gesture);
      if (own(target).matches(TYPED_IN) === isPress || closest(target, "[editable], [contenteditable]")) return;
      if (/^(input|change)$/.test(event.type) && target.matches("[persist]")) return;
      this.#running = event;
      const control = identityOf((isPress && closest(target, PRESSED)) || target);
      const use = { gesture, control, path, at: Date.now(), fields: fieldsNow(), answers: [], row: noteRow(path) };
      if (!isPress && event.type !== "keydown") this.#passing = [event, use];
      else this.#add(use);
    };
    for (const type of Object.keys(GESTURES)) addEventListener(type, note, true);
    wrap(window, "prompt", (call, values) => {
      const answer = call(values);
      const isKept = typeof answer === "string" && !isSecret(`${values[0]}`, answer);
      this.latest?.answers.push(isKept ? answer : "");
      return answer;
    });
  }

  /** The use that the running code answers. */
  get latest(): Use<Row> | undefined {
    const [event, use] = this.#passing ?? [];
    return event?.eventPhase ? use : this.uses.at(-1);
  }

  /** `shown` is what the file gets of the result. `isListed` says which fields belong to other rows. */
  stepOf(use: Use<Row>, shown: string, isListed: (field: Element) => boolean, row?: Element): Step {
    const { control, gesture, answers } = use;
    const words = new Set(wordsIn(shown.toLowerCase()));
    const isShown = (text: string): boolean =>
      wordsIn(text).length > 0 && isMost(wordsIn(text.toLowerCase()), (word) => words.has(word));
    const target = (identity: Identity): string =>
      targetOf(identity, row && own(row).contains(identity.element) ? row : undefined);
    const fields = [...use.fields].filter(
      ([field]) =>
        !field.matches(NO_DATA) &&
        !this.#wasSecret.has(field) &&
        (field === control.element ? gesture !== "click" : !(isSearchField(field) || surelyFilters([field]))) &&
        (row && own(row).contains(field) ? field.matches(TYPED_IN) : !isListed(field)),
    );
    const typed = fields.flatMap(([field, { state }]) =>
      this.#touched.has(field) && typeof state === "string" && isShown(state) ? field : [],
    );
    const area = areaOf(control.element, typed, use);
    const fill: Step["fill"] = [...this.#choices.values()]
      .filter(({ element }) => element !== control.element && area?.contains(element) && !isListed(element))
      .map((choice) => [targetOf(choice)]);
    for (const [field, { state }] of fields) {
      const isSet =
        this.#touched.has(field) || field.hasAttribute("persist") || /date|time|month|week/.test(field.type);
      if (
        !area?.contains(field) ||
        !(isSet || (typeof state === "string" && isShown(state))) ||
        (field.type === "radio" && !state)
      )
        continue;
      const isText = typeof state === "string" && !(field instanceof HTMLSelectElement);
      // The rest of a form may be secret.
      if (!isText || isShown(state) || !(hasLetters(state) || isSecret(askedBy(field), state)))
        fill.push([target(identityOf(field)), state]);
    }
    const on = target(control);
    return {
      do: gesture,
      on,
      fill: fill.length > 0 ? fill : undefined,
      opener: row ? undefined : this.#openerOf(use, on, typed[0]),
      answers: answers.length > 0 ? answers.map((text) => (isShown(text) || !hasLetters(text) ? text : "")) : undefined,
    };
  }

  #add(use: Use<Row>): void {
    const isPartOfIt = (other?: Use<Row>): boolean =>
      other?.gesture === "click" && use.gesture === "dblclick" && other.control.name === use.control.name;
    while (isPartOfIt(this.uses.at(-1))) this.uses.pop();
    this.uses = [...this.uses, use].slice(-MOST);
    const { element } = use.control;
    const group = parentOf(element) as Node;
    if (!element.matches("button") || surelyFilters(use.path) || rowsOf(group).length < 2) return;
    // A choice is marked as the one that is picked.
    const marks = (): string =>
      rowsOf(group)
        .map((one) => `${one.className} ${one.ariaPressed}`)
        .join();
    const before = marks();
    setTimeout(() => marks() !== before && this.#choices.set(group, use.control));
  }

  /** The latest click before which the field was out of sight. A form may stay open for several rows. */
  #openerOf(use: Use<Row>, on: string, field: Field | undefined): string | undefined {
    const earlier = this.uses.filter((other) => other !== use && other.gesture === "click");
    const opener = field && earlier.findLast(({ fields }) => !fields.get(field)?.isShown);
    if (opener) this.#openers.set(on, targetOf(opener.control));
    return this.#openers.get(on);
  }
}

const fieldsNow = (): Use<never>["fields"] =>
  new Map(
    [...document.querySelectorAll<Field>(FIELDS)].map((field) => [
      field,
      { state: stateOfField(field), isShown: field.checkVisibility() },
    ]),
  );

/** The form of a control, or else the least that has it and the fields that were typed in. */
function areaOf(control: Element, typed: Field[], { path, row }: Use<{ row: Element }>): Element | undefined {
  const around = path.filter((node) => node instanceof Element);
  const hasAll = (one: Element): boolean => typed.every((field) => own(one).contains(field));
  const form = around.find((one) => one instanceof HTMLFormElement && hasAll(one));
  if (form) return own(form);
  if (row && hasAll(row.row)) return row.row;
  return around.find((one) => (one !== control || around.length === 1) && holds(one, FIELDS) && hasAll(one));
}

/** The words and addresses that a row shows. */
export function shownBy(row: Element): string {
  const parts = [row, ...own(row).querySelectorAll("*")];
  const values = parts.flatMap((part) => [...own(part).attributes].map(({ value }) => value));
  return [
    ...parts.flatMap((part) => [...part.childNodes].filter((node) => node instanceof Text).map(textOf)),
    ...values,
    ...parts.map((part) => (isField(part) ? part.value : "")),
  ].join(" ");
}
