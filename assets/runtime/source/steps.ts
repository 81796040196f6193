/** What the person did with a page's own controls, in a form that the file can hold and a later load can do again. */

import { FIELDS } from "../caption";
import { type Field, isField } from "../place";
import { type Control, setState, stateOf } from "./controls";
import { own, parentOf, textOf } from "./nodes";
import { keyOf, markOf } from "./row-marks";
import { collapsed } from "./template-syntax";

export type Gesture = "click" | "dblclick" | "Enter" | "change" | "blur";
export type State = string | boolean;

/** Controls are named as `targetOf` does. */
export interface Step {
  do: Gesture;
  on: string;
  /** What the fields held. A button without a state is a choice that had been pressed. */
  fill?: [target: string, state?: State][];
  /** What shows the control, if that is out of sight. */
  opener?: string;
  /** Those to the script's prompts. */
  answers?: string[];
  /** When a row was made. */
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

const withoutFigures = (name: string): string => name.replace(/(?<= .*)\d/g, "").trim();

function nearOf(element: Element): string {
  for (let at = parentOf(element); at && at !== document.body; at = parentOf(at))
    if (keyOf(at)) return short(keyOf(at));
  return "";
}

export function identityOf(element: Element): Identity {
  const name = nameOf(element);
  return { element, name, nameInRow: withoutFigures(name), near: name.includes(" #") ? "" : nearOf(element) };
}

function namesakes(name: string, near: string, row?: Element): Element[] {
  const all = [...own(row ?? document.body).getElementsByTagName(name.split(" ")[0])];
  const named = all.filter((one) => (row ? withoutFigures(nameOf(one)) : nameOf(one)) === name);
  const nearby = named.length > 1 && near ? named.filter((one) => nearOf(one) === near) : [];
  return nearby.length > 0 ? nearby : named;
}

/** Such as `button #add`, `button Add | Rice` or `row input text | | 1`. With `row`, it is looked for in the row that the steps are about. */
export function targetOf({ element, name, nameInRow, near }: Identity, row?: Element): string {
  if (element === row) return IN_ROW;
  const index = namesakes(row ? nameInRow : name, row ? "" : near, row).indexOf(element);
  const parts = [row ? IN_ROW + nameInRow : name, row ? "" : near, index > 0 ? index : ""];
  return parts.join(BETWEEN).replace(/( \| )+$/, "");
}

/** A long list has many buttons to go through. */
const found = new Map<string, Element | undefined>();

function find(target: string, rowNow: () => Element | undefined): HTMLElement | undefined {
  const [name, near = "", index = 0] = target.split(BETWEEN);
  if (name.startsWith(IN_ROW)) {
    const row = rowNow();
    return (name === IN_ROW ? row : row && namesakes(name.slice(IN_ROW.length), "", row)[Number(index)]) as HTMLElement;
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

const GESTURES: Record<Gesture, (element: HTMLElement) => void> = {
  click: (element) => {
    if (own(element).click) own(element).click();
    else element.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  },
  dblclick: (element) => element.dispatchEvent(new MouseEvent("dblclick", { bubbles: true, detail: 2 })),
  Enter: pressEnter,
  change: (element) => send(element, "change"),
  blur: leave,
};

/** Runs something that a script answers, and waits for the answer. */
export type Act = (run: () => void) => Promise<void>;

/** Reports whether the page still has the control. */
export async function perform(step: Step, row: () => Element | undefined, act: Act): Promise<boolean> {
  const opener = step.opener && !find(step.on, row)?.checkVisibility() && find(step.opener, row);
  if (opener) await act(() => GESTURES.click(opener));
  for (const [target, state] of step.fill ?? []) {
    const control = find(target, row);
    if (!control || !find(step.on, row)) return false;
    await act(() => (state === undefined ? control.click() : fill(control as Field, state, target !== step.on)));
  }
  const control = find(step.on, row);
  // A field that was not kept may be a required one.
  const form = control && own(control).closest("form");
  const isChecked = form && !own(form).hasAttribute("novalidate");
  if (isChecked) own(form).setAttribute("novalidate", "");
  if (control) await act(() => GESTURES[step.do](control));
  if (isChecked) own(form).removeAttribute("novalidate");
  return control !== undefined;
}

/** Returns what gives the fields outside these lists back what they hold now. */
export function holdFields(lists: Element[]): (act: Act) => Promise<void> {
  const fields = [...document.querySelectorAll<Field>(FIELDS)].filter(
    (field) => !field.matches("[type=hidden], [type=file]") && !lists.some((list) => own(list).contains(field)),
  );
  const states = fields.map(stateOfField);
  return async (act) => {
    for (const [i, field] of fields.entries())
      if (field.isConnected && stateOfField(field) !== states[i]) await act(() => fill(field, states[i], false));
  };
}
