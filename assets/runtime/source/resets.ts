/** Saving a `persist` control replaces the default that a form's reset goes back to. So the file keeps that too, where a reset can come. */

import type { Recording } from "../early/recording";
import { setAttribute } from "./attributes";
import { type Control, setState, stateOf, writeMarkup, writtenState } from "./controls";
import type { Copy } from "./copy";
import { own, textOf } from "./nodes";

const DEFAULT = "clay-default";

/** Call before a control's state is written to its twin. */
export function keepDefault(control: Control, twin: Control): void {
  const first = twin.getAttribute(DEFAULT) ?? String(writtenState(twin));
  const differs = String(stateOf(control)) !== first;
  if (!differs || twin.hasAttribute(DEFAULT) || mayBeReset(control))
    setAttribute(twin, DEFAULT, differs ? first : null);
}

/** Call on a form's `reset` event, which comes before the reset itself. */
export function restoreDefaults(controls: Control[], copy: Copy, recording: Recording): void {
  recording.flush();
  for (const control of controls) {
    const [first, state] = [copy.twinOf(control)?.getAttribute(DEFAULT), stateOf(control)];
    if (typeof first !== "string") continue;
    writeMarkup(control, typeof state === "boolean" ? first === "true" : first);
    // The reset may yet be cancelled.
    setState(control, state);
  }
  recording.skip();
}

const verdicts = new WeakMap<HTMLFormElement, boolean>();

function mayBeReset({ form }: Control): boolean {
  if (form && !verdicts.has(form)) verdicts.set(form, speaksOfReset());
  return form !== null && verdicts.get(form) === true;
}

/** As a button's type, or in code. A script in another file may do so too. */
function speaksOfReset(): boolean {
  const attributes = [...document.querySelectorAll("form, button, a, input")].flatMap((one) => [
    ...own(one).attributes,
  ]);
  const isElsewhere = [...document.scripts].some(({ src }) => src && !src.includes("/_/"));
  return isElsewhere || [...attributes, ...document.scripts].some((node) => /\breset\b/i.test(textOf(node)));
}
