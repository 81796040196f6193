import type { Host } from "../host";

/** A value that outlives a reload of this page in this tab, also when the file has been renamed since. */
export class TabStore<Value> {
  readonly #currentKey: () => string;
  #key: string;

  constructor(name: string, page: Pick<Host, "address">) {
    this.#currentKey = (): string => `htmlclay:${name}:${page.address}`;
    this.#key = this.#currentKey();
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
      const key = this.#currentKey();
      if (value !== undefined) sessionStorage.setItem(key, JSON.stringify(value));
      if (value === undefined || key !== this.#key) sessionStorage.removeItem(this.#key);
      this.#key = key;
    } catch {
      // The page goes on as one that is never reloaded.
    }
  }
}
