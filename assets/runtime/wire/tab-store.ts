import { storageKey } from "../address";

/** A value that outlives a reload of this file in this tab, wherever the file has gone. */
export class TabStore<Value> {
  readonly #key: string;

  constructor(name: string) {
    this.#key = storageKey(name);
  }

  read(): Value | undefined {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Where storage is full or forbidden, the earlier value stays. */
  write(value: Value | undefined): void {
    try {
      if (value === undefined) sessionStorage.removeItem(this.#key);
      else sessionStorage.setItem(this.#key, JSON.stringify(value));
    } catch {
      // The page goes on as one that is never reloaded.
    }
  }
}
