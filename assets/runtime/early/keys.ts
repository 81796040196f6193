/** Holds the keys that are typed during a reload of ours, until their field is back. See place-store.ts. */

/** In the tab's storage: until when keys are held, and those so far. */
export const HOLD = "htmlclay:hold";
export const HELD = "htmlclay:held";

export function holdKeys(): void {
  const hold = (event: KeyboardEvent): void => {
    const key = { Enter: "\n", Backspace: "\b" }[event.key] ?? event.key;
    try {
      // A click has no key. It picks another place to type in.
      if (!key) delete sessionStorage[HOLD];
      if (!(sessionStorage[HOLD] > Date.now()) || key[1] || event.ctrlKey || event.metaKey) return;
      sessionStorage[HELD] += key;
      event.preventDefault();
      event.stopImmediatePropagation();
    } catch {
      // Storage is forbidden.
    }
  };
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, hold as EventListener, true);
}
