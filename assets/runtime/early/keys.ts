/** Holds the keys that are typed during a reload of ours, until their field is back. See held-keys.ts. */

/** The name of what is held in the tab's storage, and of the cookie that has the app put this in the next page. */
export const HOLD = "htmlclay-hold";

/** After this long the reload has failed or was refused, and keys go to the page again. */
export const HOLD_MS = 5000;

export interface Hold {
  until: number;
  /** The path of the page, whose script may go on to another. */
  path: string;
  keys: string[];
  /** The codes of the keys that are down. */
  down: string[];
  /** Where in `keys` the old page ended. */
  gap: number;
  /** The old page's colours, if the browser may drop a key. */
  look?: string;
  /** The field is back, and gets new keys itself. */
  isBack?: true;
}

export function theHold(): Hold | undefined {
  const stored = sessionStorage.getItem(HOLD);
  return stored ? JSON.parse(stored) : undefined;
}

export const storeHold = (hold: Hold): void => sessionStorage.setItem(HOLD, JSON.stringify(hold));

export const isHolding = (): boolean => (theHold()?.until ?? 0) > Date.now();

/** Moves the end of a hold that is on. */
export function holdFor(ms: number): void {
  if (isHolding()) storeHold({ ...(theHold() as Hold), until: Date.now() + ms });
}

function textOf({ key, ctrlKey, metaKey }: KeyboardEvent): string | undefined {
  const text = { Enter: "\n", Backspace: "\b" }[key] ?? key;
  return [...text].length === 1 && !ctrlKey && !metaKey ? text : undefined;
}

export function holdKeys(isNewPage: boolean): void {
  const onKey = (event: KeyboardEvent): void => {
    const [hold, text] = [theHold(), textOf(event)];
    if (!hold || hold.until <= Date.now() || !event.isTrusted) return;
    if (event.type === "keydown") {
      hold.down.push(event.code);
      if (text && !hold.isBack) hold.keys.push(text);
      if (!isNewPage) hold.gap = hold.keys.length;
    } else {
      // Until a new page has been painted, the browser gives keys to nobody. Their release comes later.
      if (text && isNewPage && !hold.down.includes(event.code)) hold.keys.splice(hold.gap++, 0, text);
      hold.down = hold.down.filter((code) => code !== event.code);
    }
    storeHold(hold);
    if (!text || hold.isBack) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  // A click picks another place to type in.
  const onClick = (): void => holdFor(0);
  addEventListener("keydown", onKey, true);
  addEventListener("keyup", onKey, true);
  addEventListener("pointerdown", onClick, true);
}
