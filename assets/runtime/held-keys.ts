/** Keys that are typed while the page reloads reach neither the old page nor the new. early/keys.ts holds them. */

import { isFieldFocused } from "./caret";
import { cover, dropsKeys } from "./early/cover";
import { HOLD, HOLD_MS, holdKeys, storeHold, theHold } from "./early/keys";
import { theRecording } from "./early/the-recording";

/** How long a finger stays on a key. */
const PRESS_MS = 200;
/** How long it takes to see that the page is covered, and to hold back a key. */
const REACTION_MS = 300;
const EDITS: Record<string, [inputType: string, command: string]> = {
  "\n": ["insertParagraph", "insertLineBreak"],
  "\b": ["deleteContentBackward", "delete"],
};

let isLeaving = false;
let coveredAt: number | undefined;

const mayDropKeys = (): boolean => dropsKeys && document.hasFocus();

/**
 * Covers the page, and reports whether it has been covered long enough that nobody begins to type. A key that comes
 * meanwhile reaches its field, and puts the reload off.
 */
export function hasWarned(): boolean {
  if (!mayDropKeys()) return true;
  if (coveredAt !== undefined) return performance.now() - coveredAt > REACTION_MS;
  coveredAt = performance.now();
  const [uncover, ending] = [cover(`${colours()}; opacity: 0.85`), new AbortController()];
  const end = (): void => {
    if (ending.signal.aborted) return;
    ending.abort();
    coveredAt = undefined;
    uncover();
  };
  for (const type of ["keydown", "pointerdown", "wheel"])
    addEventListener(type, end, { capture: true, signal: ending.signal });
  setTimeout(end, HOLD_MS);
  return false;
}

/** Call before a reload, with the caret in a text. */
export function startHolding(path: string): void {
  const keys = theHold()?.keys ?? [];
  storeHold({
    until: Date.now() + HOLD_MS,
    path,
    keys,
    down: [],
    gap: keys.length,
    look: mayDropKeys() ? colours() : undefined,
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
