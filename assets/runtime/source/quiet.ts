/** While we use a page's controls for the person, its timers don't wait, and nothing that it does leaves the page. */

import { whenAwaited } from "./awaited";
import { Hurry } from "./hurry";
import { isOurKey, localItems } from "./page-data";
import { type Stand, Stands } from "./stands";
import { leave, type Step } from "./steps";

/** A timer's own timers are run to this depth. */
const ROUNDS = 4;

/** Only a browser with the Navigation API can stop a script that sets `location`. */
export const canBeQuiet = (): boolean =>
  "navigation" in window ||
  ![...document.scripts].some(({ text }) =>
    /\blocation(\.href)?\s*=[^=]|\blocation\.(assign|replace|reload)\(/.test(text),
  );

export class Quiet {
  /** Whether the page has asked for the real time. */
  hasReadClock = false;
  /** Whether it waits for the network, in vain. */
  isStuck = false;
  #answers: string[] = [];
  #lots: number[] = [];
  #endsWithItem = false;
  readonly #intervals: number[] = [];
  readonly #stands = new Stands();
  readonly #ending = new AbortController();
  readonly #stored = localItems();
  #at: number | undefined;

  /** `agrees` is the answer to the page's questions. */
  constructor(agrees = true) {
    const [stands, nothing] = [this.#stands, (): void => {}];
    const never = (): Promise<void> => new Promise(nothing);
    const clay = Reflect.get(window, "clay");
    stands.set(window, "alert open print scroll scrollTo scrollBy Notification", function stand() {});
    stands.set(window, "confirm", () => agrees);
    stands.set(window, "prompt", () => this.#answers.shift() ?? null);
    const ask = (): void => {
      this.isStuck = true;
    };
    stands.set(window, "fetch", () => whenAwaited(never(), ask));
    stands.set(window.Clipboard?.prototype, "write writeText", async () => {});
    stands.set(clay, "save", never);
    stands.set(clay?.wire, "send", () => ({ done: never(), changed: never() }));
    stands.set(Navigator.prototype, "sendBeacon share vibrate", nothing);
    stands.set(XMLHttpRequest.prototype, "send", nothing);
    const [{ send }, { setItem }] = [WebSocket.prototype, Storage.prototype];
    stands.set(WebSocket.prototype, "send", function ours(this: WebSocket, message: string) {
      if (this.url.includes("/_/")) send.call(this, message);
    });
    stands.set(Storage.prototype, "setItem", function ours(this: Storage, key: string, value: string) {
      if (isOurKey(key)) setItem.call(this, key, value);
    });
    stands.set(Storage.prototype, "removeItem clear", nothing);
    Object.defineProperty(document, "cookie", {
      configurable: true,
      get: () => Reflect.get(Document.prototype, "cookie", document),
      set: nothing,
    });
    stands.set(IDBObjectStore.prototype, "add put delete clear", () => ({}));
    stands.set(History.prototype, "pushState replaceState", nothing);
    stands.set(HTMLFormElement.prototype, "submit", nothing);
    stands.set(HTMLAnchorElement.prototype, "click", function press(this: Element) {
      if (this.isConnected) this.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    });
    stands.set(HTMLMediaElement.prototype, "play", never);
    stands.set(window.speechSynthesis, "speak", nothing);
    stands.set(Element.prototype, "scrollIntoView", nothing);
    stands.set(HTMLElement.prototype, "focus", nothing);
    stands.set(HTMLElement.prototype, "blur", function blur(this: Element) {
      leave(this);
    });
    const stay = (event: Event): void => {
      if (event.type === "submit" ? !(event.target as Element).matches("[method=dialog]") : isOnLink(event))
        event.preventDefault();
    };
    for (const type of ["click", "submit"])
      addEventListener(type, stay, { capture: true, signal: this.#ending.signal });
    const leaves = (event: NavigateEvent): unknown =>
      (event.navigationType === "push" || !event.destination.sameDocument) && event.preventDefault();
    Reflect.get(window, "navigation")?.addEventListener("navigate", leaves, { signal: this.#ending.signal });
    const { random } = Math;
    stands.set(Math, "random", () => this.#lots.shift() ?? random());
    const start = setInterval.bind(window);
    stands.set(
      window,
      "setInterval",
      (...values: Parameters<typeof start>) => this.#intervals[this.#intervals.push(start(...values)) - 1],
    );
    this.#followClock();
  }

  /**
   * Gives the page the answers, the random numbers and the time of a step. The last drawing has to be as of today, so the `past` may
   * last only until the script adds an item to an array, which it has dated before.
   */
  begin({ answers = [], lots = [], at }: Partial<Step>, past: "all" | "item" | "none"): void {
    [this.#answers, this.#lots] = [[...answers], [...lots]];
    this.#at = past === "none" ? undefined : at;
    this.#endsWithItem = past === "item";
  }

  /** Runs something that the page answers, and the timers that it sets. */
  actNow(run: () => void): void {
    const hurry = new Hurry();
    try {
      run();
      for (let round = 0; round < ROUNDS && hurry.round(); round++);
    } finally {
      hurry.end();
    }
  }

  /** Runs something that the page answers, and waits for its timers and promises. Nothing is painted meanwhile. */
  async act(run: () => void, begin: () => void): Promise<void> {
    const hurry = new Hurry();
    try {
      begin();
      run();
      for (let round = 0; round < ROUNDS; round++) {
        for (let turn = 0; turn < ROUNDS * 2; turn++) await undefined;
        begin();
        if (!hurry.round()) break;
      }
    } finally {
      hurry.end();
    }
  }

  end(): void {
    this.#stands.end();
    this.#ending.abort();
    Reflect.deleteProperty(document, "cookie");
    // No code hears of `localStorage.name = value`.
    for (const [key, value] of Object.entries(localItems())) {
      if (value === this.#stored[key] || isOurKey(key)) continue;
      if (key in this.#stored) localStorage[key] = this.#stored[key];
      else delete localStorage[key];
    }
    this.#intervals.forEach(clearInterval);
  }

  #followClock(): void {
    const [stands, { now }] = [this.#stands, Date];
    const read = (): number => {
      this.hasReadClock ||= this.#at === undefined;
      return this.#at ?? now();
    };
    stands.set(Date, "now", read);
    const construct = (kind: DateConstructor, values: unknown[], made: Stand): object =>
      Reflect.construct(kind, values.length > 0 ? values : [read()], made);
    stands.set(window, "Date", new Proxy(Date, { construct }));
    const noteAdded = (item: unknown): void => {
      if (item?.constructor === Object && new Error().stack?.split("\n").some(isPagesCode)) this.#at = undefined;
    };
    for (const name of ["push", "unshift"] as const) {
      const original = Array.prototype[name];
      const isSet = (): boolean => this.#endsWithItem && this.#at !== undefined;
      stands.set(Array.prototype, name, function add(this: unknown[], ...items: unknown[]) {
        if (isSet()) noteAdded(items[0]);
        return original.apply(this, items);
      });
    }
  }
}

const isPagesCode = (frame: string): boolean => frame.includes("://") && !frame.includes("/_/");
const isOnLink = (event: Event): boolean => event.composedPath().some((node) => node instanceof HTMLAnchorElement);
