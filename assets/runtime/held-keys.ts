/** Keys that are typed while the page reloads reach neither the old page nor the new. early/keys.ts holds them. */

import { isFieldFocused } from "./caret";
import { HOLD, HOLD_MS, holdKeys, storeHold, theHold } from "./early/keys";
import { theRecording } from "./early/the-recording";

/** How long a finger stays on a key. */
const PRESS_MS = 200;
const EDITS: Record<string, [inputType: string, command: string]> = {
  "\n": ["insertParagraph", "insertLineBreak"],
  "\b": ["deleteContentBackward", "delete"],
};

let isLeaving = false;

/** Call before a reload, with the caret in a text. */
export function startHolding(path: string): void {
  const keys = theHold()?.keys ?? [];
  storeHold({
    until: Date.now() + HOLD_MS,
    path,
    keys,
    down: [],
    gap: keys.length,
    look: document.hasFocus() ? colours() : undefined,
  });
  // biome-ignore lint/suspicious/noDocumentCookie: the reload's request must have it, and cookieStore answers later
  document.cookie = `${HOLD}=1; path=/; max-age=${HOLD_MS / 1000}; samesite=lax`;
  // A page that has itself been reloaded listens already, and keeps a held key from a second listener.
  if (!isLeaving) holdKeys(false);
  isLeaving = true;
  setTimeout(() => type(takeHeld()), HOLD_MS);
}

function colours(): string {
  const [root, body] = [document.documentElement, document.body].map((element) => getComputedStyle(element));
  const ground = [root, body].find(({ backgroundColor }) => backgroundColor !== "rgba(0, 0, 0, 0)");
  return `color: ${body.color}; color-scheme: ${root.colorScheme}; background: ${ground?.backgroundColor ?? "Canvas"}`;
}

/** Call once the field is back. A key that was pressed before the page was painted may still be released. */
export function release(): void {
  const hold = theHold();
  if (!hold || hold.isBack || isLeaving) return;
  const typeDue = (): void => {
    const now = theHold();
    if (!now || isLeaving) return;
    storeHold({ ...now, keys: [], gap: 0, isBack: true });
    type(now.keys);
  };
  const end = (): void => {
    removeEventListener("keyup", typeDue, true);
    if (theHold()?.isBack) takeHeld();
  };
  typeDue();
  addEventListener("keyup", typeDue, true);
  requestAnimationFrame(() => setTimeout(end, PRESS_MS));
}

export function takeHeld(): string[] {
  const keys = theHold()?.keys ?? [];
  sessionStorage.removeItem(HOLD);
  return keys;
}

/** Our editors answer `beforeinput`, and the browser edits any other field. */
function type(keys: string[]): void {
  const { causes } = theRecording();
  if (causes && keys.length > 0) {
    causes.actedAt = performance.now();
    causes.enter(causes.actedAt);
  }
  for (const key of keys) {
    const [inputType, command] = EDITS[key] ?? ["insertText", "insertText"];
    const data = key in EDITS ? null : key;
    // Only the browser's own event says what it would delete.
    if (key === "\b" && !isFieldFocused() && getSelection()?.isCollapsed)
      getSelection()?.modify("extend", "backward", "character");
    const event = new InputEvent("beforeinput", { inputType, data, bubbles: true, cancelable: true, composed: true });
    if (document.activeElement?.dispatchEvent(event)) document.execCommand(command, false, data ?? undefined);
  }
}
