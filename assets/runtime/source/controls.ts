/** `persist` controls. Their state is not in the DOM, so it is carried to and from the copy's markup apart. */

import { commonEnds } from "../common-ends";
import { setAttribute } from "./attributes";

export type Control = HTMLInputElement | HTMLTextAreaElement | HTMLOptionElement;

export const CONTROLS = "input[persist], textarea[persist], select[persist] option";

const everSecret = new WeakSet<Element>();

export function isPersisted(node: Node): node is Control {
  const isControl =
    node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement || node instanceof HTMLOptionElement;
  if (!isControl || !node.matches(CONTROLS)) return false;
  // A password field stays secret while a "show password" button has it as text.
  if (node instanceof HTMLInputElement && /^(password|hidden|file)$/.test(node.type)) everSecret.add(node);
  return !everSecret.has(node);
}

/** The select of an option, or else the control itself. */
export const fieldOf = (control: Element): Element => control.closest("select") ?? control;

export function stateOf(control: Control): string | boolean {
  if (control instanceof HTMLOptionElement) return control.selected;
  return /^(checkbox|radio)$/.test(control.type) ? (control as HTMLInputElement).checked : control.value;
}

/** Puts a control's state in its twin's markup. */
export const writeState = (control: Control, twin: Control): void => writeMarkup(twin, stateOf(control));

export function writeMarkup(twin: Control, state: string | boolean): void {
  if (typeof state === "boolean") {
    const name = twin instanceof HTMLOptionElement ? "selected" : "checked";
    if (state !== twin.hasAttribute(name)) setAttribute(twin, name, state ? "" : null);
  } else if (!(twin instanceof HTMLOptionElement) && twin.defaultValue !== state) {
    twin.defaultValue = state;
  }
}

/** Gives a control the state in its twin's markup. Once someone has used it, it no longer follows its own. */
export function readState(control: Control, twin: Control): void {
  setState(control, writtenState(twin));
}

export function setState(control: Control, state: string | boolean): void {
  if (control instanceof HTMLOptionElement) control.selected = state === true;
  else if (typeof state === "boolean") set(control, "checked", state);
  else setFieldValue(control, state);
}

/** What a control's markup says. */
export function writtenState(twin: Control): string | boolean {
  if (twin instanceof HTMLOptionElement) return twin.hasAttribute("selected");
  return typeof stateOf(twin) === "boolean" ? twin.hasAttribute("checked") : twin.defaultValue;
}

/** React watches these on the element itself, and would take the event that follows for no change. */
const set = (control: Control, name: string, state: unknown): unknown =>
  Reflect.set(Object.getPrototypeOf(control), name, state, control);

function setFieldValue(field: HTMLInputElement | HTMLTextAreaElement, value: string): void {
  const old = field.value;
  if (old === value) return;
  if (field.selectionStart === null || field !== document.activeElement) {
    set(field, "value", value);
    return;
  }
  const { head, tail } = commonEnds(old, value);
  field.setRangeText(value.slice(head, value.length - tail), head, old.length - tail, "preserve");
}
