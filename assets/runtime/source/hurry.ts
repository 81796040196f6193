/** Notes the timers and frames that a page asks for, so that they can be run at once. Those that are left run in their time. */

import { Stands } from "./stands";

/** A timer for later than this is no part of an answer. */
const LATEST_MS = 5000;

export class Hurry {
  readonly #stands = new Stands();
  readonly #due = new Map<string, { delay: number; run: () => void }>();
  /** How far the clock is ahead, for a script that checks whether its delay is over. */
  #ahead = 0;

  constructor() {
    for (const [set, clear] of [
      ["setTimeout", "clearTimeout"],
      ["requestAnimationFrame", "cancelAnimationFrame"],
    ]) {
      const [start, stop] = [set, clear].map((name) => Reflect.get(window, name).bind(window));
      const cancel = (id: number): void => {
        this.#due.delete(set + id);
        stop(id);
      };
      this.#stands.set(window, clear, cancel);
      this.#stands.set(window, set, (callback: unknown, delay = 0, ...values: unknown[]) => {
        const id = start(callback, delay, ...values);
        const run = (): void => {
          cancel(id);
          (callback as (...given: unknown[]) => void)(...(set === "setTimeout" ? values : [performance.now()]));
        };
        if (typeof callback === "function" && delay <= LATEST_MS)
          this.#due.set(set + id, { delay: Number(delay), run });
        return id;
      });
    }
  }

  /** Runs those that are due now, but not theirs. Reports whether there were any. */
  round(): boolean {
    const due = [...this.#due].sort(([, a], [, b]) => a.delay - b.delay);
    const [stands, { now }] = [new Stands(), Date];
    this.#ahead += due.at(-1)?.[1].delay ?? 0;
    stands.set(Date, "now", () => now() + this.#ahead);
    for (const [key, { run }] of due) {
      try {
        if (this.#due.has(key)) run();
      } catch (error) {
        reportError(error);
      }
    }
    stands.end();
    return due.length > 0;
  }

  end(): void {
    this.#stands.end();
  }
}
