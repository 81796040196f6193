/** Keys that are typed while the page reloads reach neither the old page nor the new. early/keys.ts holds them. */

import { isFieldFocused } from "./caret";
import { HELD, HOLD } from "./early/keys";

/** After this long the reload has failed or was refused, and keys go to the page again. */
const HOLD_MS = 5000;
const EDITS: Record<string, [inputType: string, command: string]> = {
  "\n": ["insertParagraph", "insertLineBreak"],
  "\b": ["deleteContentBackward", "delete"],
};

/** Call before a reload, with the caret in a text. */
export function startHolding(): void {
  sessionStorage.setItem(HELD, sessionStorage.getItem(HELD) ?? "");
  sessionStorage.setItem(HOLD, String(Date.now() + HOLD_MS));
  setTimeout(typeHeld, HOLD_MS);
}

export function takeHeld(): string {
  const keys = sessionStorage.getItem(HELD) ?? "";
  for (const name of [HOLD, HELD]) sessionStorage.removeItem(name);
  return keys;
}

/** Our editors answer `beforeinput`, and the browser edits any other field. */
export function typeHeld(): void {
  for (const key of takeHeld()) {
    const [inputType, command] = EDITS[key] ?? ["insertText", "insertText"];
    const data = key in EDITS ? null : key;
    // Only the browser's own event says what it would delete.
    if (key === "\b" && !isFieldFocused() && getSelection()?.isCollapsed)
      getSelection()?.modify("extend", "backward", "character");
    const event = new InputEvent("beforeinput", { inputType, data, bubbles: true, cancelable: true, composed: true });
    if (document.activeElement?.dispatchEvent(event)) document.execCommand(command, false, data ?? undefined);
  }
}
