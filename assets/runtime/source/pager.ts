/** Turns the pages of a list by its own buttons, and comes back. */

import { closest, own, parentOf, textOf } from "./nodes";
import { controlIn, rowsOf } from "./row-marks";
import { isMessage } from "./row-matching";

const BACK = /prev|\bnewer\b|^[^\p{L}\d]*[‹←<◀❮«][^\p{L}\d]*$/iu;
const ON = /next|\bolder\b|^[^\p{L}\d]*[›→>▶❯»][^\p{L}\d]*$/iu;
const MOST_PAGES = 300;

/** Uses a control, and returns once the page has answered. */
export type Press = (control: Element) => void;

const says =
  (pattern: RegExp) =>
  (control: Element): boolean =>
    pattern.test(textOf(control)) || (!/[«»]/.test(textOf(control)) && pattern.test(controlIn([control])));
const numberOf = (control: Element): number => (/^\s*\d+\s*$/.test(textOf(control)) ? Number(textOf(control)) : 0);

export class Pager {
  readonly #start: string;

  /** Undefined unless there is a way back. A lone "Next" may be that of a queue. */
  static of(list: Element, press: Press): Pager | undefined {
    const pager = new Pager(list, press);
    return pager.#controls.length > 0 ? pager : undefined;
  }

  private constructor(
    private readonly list: Element,
    private readonly press: Press,
  ) {
    this.#start = this.#page;
  }

  /** Calls `visit` on each page, until that says to stop. Reports whether it has. */
  walk(visit: () => boolean): boolean {
    if (visit()) return true;
    if (!this.#controls.some(says(ON))) return this.#walkByNumber(visit);
    for (const way of [BACK, ON]) {
      const seen = new Set([this.#page]);
      while (seen.size < MOST_PAGES) {
        // « and » may go to the ends.
        const controls = this.#controls.filter(says(way));
        const control = controls.find((one) => !/[«»]/.test(textOf(one))) ?? controls[0];
        if (control) this.press(control);
        if (seen.has(this.#page)) break;
        if (visit()) return true;
        seen.add(this.#page);
        if (rowsOf(this.list).every((row, _, rows) => rows.length === 1 && isMessage(row, []))) break;
      }
    }
    return false;
  }

  comeBack(): void {
    this.walk(() => this.#page === this.#start);
  }

  #walkByNumber(visit: () => boolean): boolean {
    for (let number = 1; number < MOST_PAGES; number++) {
      const control = this.#controls.find((one) => numberOf(one) === number);
      // The page that shows may have no button.
      if (!control && !this.#controls.some((one) => numberOf(one) > number)) break;
      if (control) this.press(control);
      if (visit()) return true;
    }
    return false;
  }

  get #page(): string {
    const [control] = this.#controls;
    const bar = control && parentOf(control);
    return `${textOf(this.list)}\n${bar && !own(bar).contains(this.list) ? textOf(bar) : ""}`;
  }

  /** The nearest ones. A script may draw them anew with each page. */
  get #controls(): Element[] {
    for (let around = parentOf(this.list); around instanceof Element; around = parentOf(around)) {
      const controls = [
        ...own(around).querySelectorAll("button, a:is(:not([href]), [href^='#'], [href^=javascript])"),
      ].filter((one) => !own(this.list).contains(one) && !closest(one, "dialog") && one.checkVisibility());
      const numbers = controls.filter(numberOf);
      if (controls.some(says(BACK)) && controls.some(says(ON)))
        return controls.filter((one) => says(BACK)(one) || says(ON)(one));
      if (numbers.length > 0 && numbers.every((one, i) => numberOf(one) <= i + 2 || i > 1)) return numbers;
    }
    return [];
  }
}
