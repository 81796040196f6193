/** A script has counted the controls that it drew before they got their saved state. So it hears of that as of a change. */

import type { Recording } from "../early/recording";
import { setAttribute } from "./attributes";
import { type Control, fieldOf, isPersisted, readState, stateOf, writtenState } from "./controls";
import type { Copy } from "./copy";
import { own } from "./nodes";

/** The state of a control that the file keeps: with `persist`, or as the tick of a row. */
export const keptStateOf = (node: Node): string | boolean | undefined =>
  isPersisted(node) || (node instanceof HTMLInputElement && node.type === "checkbox") ? stateOf(node) : undefined;

export class RestoredControls {
  /** Twins, since a script may answer by drawing its controls anew. */
  readonly #due: Element[] = [];
  readonly #announced = new WeakSet<Node>();

  constructor(
    private readonly copy: Copy,
    private readonly recording: Recording,
  ) {}

  /** `drawn` is the state that the script gave the control. */
  restore(control: Control, twin: Control, drawn: string | boolean): void {
    if (isPersisted(control)) readState(control, twin);
    const state = stateOf(control);
    const isOneOfMany = control.matches("option, [type=radio]");
    if (state === drawn || (isOneOfMany && !state) || this.#announced.has(twin)) return;
    this.#announced.add(twin);
    this.#due.push(twin);
  }

  /** For a control whose script has to hear of the file's state, whatever it shows. */
  tellSoon(twin: Element): void {
    queueMicrotask(() => this.#tell(twin));
  }

  /** For one that a script has set. Hearing of another, it may yet set this one as the file has it. */
  tellIfOther(twin: Element): void {
    setTimeout(() => {
      const control = this.copy.shown(twin);
      if (control && !isAsSaved(control, twin)) this.#tell(twin);
    });
  }

  /** Call once a load's changes have been put together with the file's nodes. */
  announce(): void {
    for (const twin of this.#due.splice(0)) setTimeout(() => this.#tell(twin));
  }

  #tell(twin: Element): void {
    const control = this.copy.shown(twin);
    if (!control) return;
    const field = fieldOf(control);
    this.recording.causes?.enter("rendering");
    // In answer to another control, a library may have set this one back.
    if (isPersisted(control)) readState(control, twin as Control);
    const observer = new MutationObserver(() => {});
    observer.observe(document.documentElement, { subtree: true, attributeFilter: ["class"], attributeOldValue: true });
    if (control instanceof HTMLSelectElement) control.value = choiceIn(twin) ?? control.value;
    sendChange(field);
    // A handler may toggle a class that the file has already.
    for (const { target, oldValue } of observer.takeRecords()) {
      const copied = this.copy.twinOf(target as Element);
      if (copied && own(target).contains(field) && own(copied).getAttribute("class") === oldValue)
        setAttribute(target as Element, "class", oldValue);
    }
    observer.disconnect();
  }
}

/** Tells a page's scripts that a control has another state. */
export function sendChange(field: Element): void {
  // Knockout and React hear of a tick by the click. A bare event ticks nothing.
  const isReacts = Object.hasOwn(field, "checked");
  if (field.matches("[type=checkbox], [type=radio]") && (isReacts || field.hasAttribute("data-bind")))
    field.dispatchEvent(new Event("click", { bubbles: isReacts }));
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}

/** The value that the file has for a select with one choice. */
const choiceIn = (twin: Element): string | undefined =>
  twin.hasAttribute("multiple")
    ? undefined
    : (twin.querySelector<HTMLOptionElement>("option[selected]")?.value ?? twin.getAttribute("value") ?? undefined);

/** A choice that the select doesn't offer can't be put back. */
function isAsSaved(control: Element, twin: Element): boolean {
  if (control instanceof HTMLSelectElement) {
    const choice = choiceIn(twin);
    return control.value === choice || ![...control.options].some(({ value }) => value === choice);
  }
  return stateOf(control as Control) === writtenState(twin as Control);
}
