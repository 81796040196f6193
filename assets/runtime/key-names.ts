/** Keys that are pressed with Ctrl or Cmd, by names such as `B` or `Shift+8`. */

/** Ctrl+B and Ctrl+K move the caret and cut text on a Mac, so only Cmd counts there. */
export const isMac = navigator.platform.startsWith("Mac");

export const hasCommandKey = (event: KeyboardEvent | MouseEvent): boolean => (isMac ? event.metaKey : event.ctrlKey);

export function keyName(key: string): string {
  const name = key.replace("ArrowUp", "↑").replace("ArrowDown", "↓");
  return isMac ? `Cmd+${name.replace("Alt", "Option")}` : `Ctrl+${name}`;
}

/** Ctrl or Cmd with a small letter, on any system. With another alphabet, the key's place counts. */
export function isCommand(letter: string, { ctrlKey, metaKey, shiftKey, altKey, key, code }: KeyboardEvent): boolean {
  const isLetter = /^[^ -~]$/.test(key) ? code === `Key${letter.toUpperCase()}` : key?.toLowerCase() === letter;
  return isLetter && (ctrlKey || metaKey) && !shiftKey && !altKey;
}

export function matchesKey(key: string | undefined, event: KeyboardEvent): boolean {
  const name = key?.split("+").at(-1);
  // Ctrl+Alt is AltGr on Windows, where it types characters.
  if (!key || !hasCommandKey(event) || (!isMac && event.getModifierState("AltGraph"))) return false;
  if (event.altKey !== key.includes("Alt+") || (name !== "/" && event.shiftKey !== key.includes("Shift+")))
    return false;
  // Shift, Option and other alphabets change what a key types, and then its place counts.
  const isPlain = /^([a-z]|\w{2,})$/i.test(event.key) || (event.altKey && !isMac) || name === "/";
  return isPlain ? event.key.toUpperCase() === name?.toUpperCase() : event.code.replace(/^(Key|Digit)/, "") === name;
}
