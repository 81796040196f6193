/** What the person did with a page's own controls, in a form that the file can hold and a later load can do again. */

import { FIELDS } from "../caption";
import { type Field, isField, isOurs } from "../place";
import { type Control, setState, stateOf } from "./controls";
import { own, parentOf, textOf } from "./nodes";
import { keyOf, markOf, rowsOf, withoutFigures } from "./row-marks";
import { collapsed } from "./template-syntax";

export type Gesture = "click" | "dblclick" | "Enter" | "change" | "blur" | "drop";
export type State = string | boolean;

/** A control, named as `targetOf` does. One in a row has what that row says, and how many rows before it say the same. */
export interface Spot {
  on: string;
  row?: string;
  nth?: number;
}

export interface Step extends Spot {
  do: Gesture;
  /** Where the control is dropped, and how far down in that. */
  onto?: Spot & { y: number };
  /** What the fields held. A button without a state is a choice that had been pressed. */
  fill?: [target: string, state?: State][];
  /** Whether the box that it clicks is ticked then. */
  ticks?: boolean;
  /** What shows the control, if that is out of sight. */
  opener?: string;
  /** Those to the script's prompts. */
  answers?: string[];
  /** The random numbers that it got, and the time. */
  lots?: number[];
  at?: number;
}

/** What a control is known by. Take it before a script answers, which may relabel the control. */
export interface Identity {
  element: Element;
  /** In the page, and in its row, whose number may be in it. */
  name: string;
  nameInRow: string;
  /** The first words around it. */
  near: string;
}

/** What a click inside it is meant for. */
export const PRESSED = "button, a, input, label, summary, [role=button], [onclick]";

const IN_ROW = "row ";
const BETWEEN = " | ";
const LONGEST = 40;

const short = (text: string): string => collapsed(text.replaceAll("|", " ")).slice(0, LONGEST).trim();

function nameOf(element: Element): string {
  const [id, ...names] = ["id", "name", "aria-label", "placeholder", "title"].map((name) => markOf(element, name));
  const isChoice = !id && own(element).matches("[type=radio], [type=checkbox]");
  const label = id ? `#${id}` : names.find(Boolean) || (isField(element) ? element.type : short(textOf(element)));
  const choice = (isChoice && markOf(element, "value")) || "";
  return short(`${own(element).localName} ${label || (markOf(element, "class") ?? "")} ${choice}`);
}

/** The tag stays as it is, as in `h3`. */
const inRow = (name: string): string => name.replace(/ .*/, withoutFigures).trim();

function nearOf(element: Element): string {
  for (let at = parentOf(element); at && at !== document.body; at = parentOf(at))
    if (keyOf(at)) return short(keyOf(at));
  return "";
}

export function identityOf(element: Element): Identity {
  const name = nameOf(element);
  return { element, name, nameInRow: inRow(name), near: name.includes(" #") ? "" : nearOf(element) };
}

/** `used` is one whatever a script has written on it since. */
function namesakes(name: string, near: string, row?: Element, used?: Element): Element[] {
  const namedIn = (root: ParentNode & Node): Element[] =>
    [...own(root).querySelectorAll(CSS.escape(name.split(" ")[0]))].filter(
      (one) => one === used || (row ? inRow(nameOf(one)) : nameOf(one)) === name,
    );
  const top = row ?? document.body;
  const found = namedIn(top);
  const named =
    found.length > 0
      ? found
      : [top, ...own(top).querySelectorAll("*")].flatMap((one) =>
          one.shadowRoot && !isOurs(one.shadowRoot.firstElementChild ?? one) ? namedIn(one.shadowRoot) : [],
        );
  return named.length > 1 && near
    ? named.filter((one) => one === used || withoutFigures(nearOf(one)) === withoutFigures(near))
    : named;
}

/** Such as `button #add`, `button Add | Rice` or `row input text | | 1`. With `row`, it is looked for in the row that the steps are about. */
export function targetOf({ element, name, nameInRow, near }: Identity, row?: Element): string {
  if (element === row) return IN_ROW;
  const likes = namesakes(row ? nameInRow : name, "", row, element);
  const hint = likes.length > 1 || !row ? near : "";
  const index = (likes.length > 1 ? namesakes(row ? nameInRow : name, hint, row, element) : likes).indexOf(element);
  const parts = [row ? IN_ROW + nameInRow : name, hint, index > 0 ? index : ""];
  return parts.join(BETWEEN).replace(/( \| )+$/, "");
}

/** A long list has many buttons to go through. */
const found = new Map<string, Element | undefined>();

function find(target: string, rowNow: () => Element | undefined): HTMLElement | undefined {
  const [name, near = "", index = 0] = target.split(BETWEEN);
  if (name.startsWith(IN_ROW)) {
    const row = rowNow();
    return (
      name === IN_ROW ? row : row && namesakes(name.slice(IN_ROW.length), near, row)[Number(index)]
    ) as HTMLElement;
  }
  const known = found.get(target);
  if (!known?.isConnected || nameOf(known) !== name) found.set(target, namesakes(name, near)[Number(index)]);
  return found.get(target) as HTMLElement | undefined;
}

export const controlOf = ({ on }: Step): Element | undefined => find(on, () => undefined);

export const stateOfField = (field: Field): State => stateOf(field as Control);

const isTyped = (field: Field): boolean => !field.matches("select, [type=checkbox], [type=radio]");
const send = (element: Element, type: string): boolean =>
  own(element).dispatchEvent(new Event(type, { bubbles: true, cancelable: true }));

/** A typed text is left with `change` only if `isLeft`, since a script may take that for Enter. */
function fill(field: Field, state: State, isLeft: boolean): void {
  if (stateOfField(field) === state) return;
  if (typeof state === "boolean") return void (field.type === "radio" && !state ? undefined : field.click());
  if (field instanceof HTMLSelectElement) field.value = state;
  else setState(field, state);
  send(field, "input");
  if (isLeft || !isTyped(field)) send(field, "change");
}

function pressEnter(element: HTMLElement): void {
  const key = { key: "Enter", code: "Enter", keyCode: 13, which: 13, bubbles: true, cancelable: true };
  const goesOn = ["keydown", "keypress"].every((type) => element.dispatchEvent(new KeyboardEvent(type, key)));
  if (goesOn && element instanceof HTMLInputElement && element.form) own(element.form).requestSubmit();
  if (element.isConnected) element.dispatchEvent(new KeyboardEvent("keyup", key));
}

export function leave(element: Element): void {
  own(element).dispatchEvent(new FocusEvent("blur"));
  own(element).dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
}

const GESTURES: Record<Exclude<Gesture, "drop">, (element: HTMLElement) => void> = {
  click: (element) => {
    if (own(element).click) own(element).click();
    else element.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  },
  dblclick: (element) => element.dispatchEvent(new MouseEvent("dblclick", { bubbles: true, detail: 2 })),
  Enter: pressEnter,
  change: (element) => element.matches("select") || send(element, "change"),
  blur: (element) => {
    send(element, "change");
    if (element.isConnected) leave(element);
  },
};

/** Runs something that a script answers, and waits for the answer. */
export type Act = (run: () => void) => Promise<void>;

async function drag(control: Element, find: () => Element | undefined, y: number, act: Act): Promise<void> {
  const dataTransfer = new DataTransfer();
  for (const type of ["dragstart", "dragenter", "dragover", "drop", "dragend"]) {
    const target = /start|end$/.test(type) ? control : find();
    const { left = 0, top = 0, width = 0, height = 0 } = target?.getBoundingClientRect() ?? {};
    const place = { clientX: left + width / 2, clientY: top + height * y };
    await act(() =>
      target?.dispatchEvent(new DragEvent(type, { ...place, dataTransfer, bubbles: true, cancelable: true })),
    );
  }
}

/** Reports whether the page still has the control. */
export async function perform(step: Step, rowOf: (spot: Spot) => Element | undefined, act: Act): Promise<boolean> {
  const rowAt = (spot: Spot): (() => Element | undefined) => {
    let [found, list, index] = [] as unknown as [Element | undefined, Node | null, number];
    return () => {
      // Filling in a row may have it drawn anew, and say something else.
      if (!found?.isConnected) found = (list && rowsOf(list)[index]) || rowOf(spot);
      [list, index] = found ? [parentOf(found), rowsOf(parentOf(found) as Node).indexOf(found)] : [null, 0];
      return found;
    };
  };
  const row = rowAt(step);
  const opener = step.opener && !find(step.on, row)?.checkVisibility() && find(step.opener, row);
  if (opener) await act(() => GESTURES.click(opener));
  for (const [target, state] of step.fill ?? []) {
    const control = find(target, row);
    if (!target.startsWith("select") && !find(step.on, row)) return false;
    if (!control) continue;
    await act(() => (state === undefined ? control.click() : fill(control as Field, state, target !== step.on)));
  }
  const control = find(step.on, row);
  // A field that was not kept may be a required one.
  const form = control && own(control).closest("form");
  const isChecked = form && !own(form).hasAttribute("novalidate");
  if (isChecked) own(form).setAttribute("novalidate", "");
  const { do: gesture, onto } = step;
  if (control && gesture !== "drop" && control.matches(":checked") !== step.ticks)
    await act(() => GESTURES[gesture](control));
  if (control && onto)
    await drag(
      control,
      (
        (where) => () =>
          find(onto.on, where)
      )(rowAt(onto)),
      onto.y,
      act,
    );
  if (isChecked) own(form).removeAttribute("novalidate");
  return control !== undefined;
}

/** Returns what gives the fields outside these lists back what they hold now: those that are typed in, or all. */
export function holdFields(lists: Element[]): (act: Act, all: boolean) => Promise<void> {
  const fields = [...document.querySelectorAll<Field>(FIELDS)].filter(
    (field) => !field.matches("[type=hidden], [type=file]") && !lists.some((list) => own(list).contains(field)),
  );
  const states = fields.map(stateOfField);
  return async (act, all) => {
    for (const [i, field] of fields.entries())
      if (field.isConnected && (all || isTyped(field)) && stateOfField(field) !== states[i])
        await act(() => fill(field, states[i], false));
  };
}
