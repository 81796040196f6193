import type { Unsubscribe } from "./host";

/** A list of listeners. One that throws is reported, and doesn't keep the others from their turn. */
export class Emitter<T = void> {
  readonly #listeners = new Set<(value: T) => void>();

  readonly on = (listener: (value: T) => void): Unsubscribe => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  clear(): void {
    this.#listeners.clear();
  }

  emit(value: T): void {
    for (const listener of [...this.#listeners]) {
      try {
        if (this.#listeners.has(listener)) listener(value);
      } catch (error) {
        reportError(error);
      }
    }
  }
}

export function dispatch(name: string, detail: unknown): void {
  document.dispatchEvent(new CustomEvent(`clay:${name}`, { detail }));
}
