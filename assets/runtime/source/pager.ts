/** Turns the pages of a list by its own buttons, and comes back. */

import { ALL, barOf } from "./filter-controls";
import { closest, own, parentOf, textOf } from "./nodes";
import { markOf, rowsOf } from "./row-marks";
import { isMessage } from "./row-matching";

/** A whole label, so that "Print preview" is none. */
const way = (word: string, signs: string): RegExp =>
  new RegExp(
    `^[\\s${signs}]*((btn|go to)[ -]?)?(${word})?([ -]?(page|month|week|day|btn|button))?[\\s${signs}]*$`,
    "i",
  );
const BACK = way("prev|previous|newer", "‹←<◀❮«");
const ON = way("next|older", "›→>▶❯»");
const PICKED = ".active, .selected, .current, .on, [aria-selected=true], [aria-pressed=true], [aria-current]";
const MOST_PAGES = 300;

/** Uses a control, and returns once the page has answered. */
export type Press = (control: Element) => void;

function says(control: Element, pattern: RegExp): boolean {
  const label = [textOf(control), ...["aria-label", "title", "id"].map((name) => markOf(control, name))].find((text) =>
    text?.trim(),
  );
  return pattern.test(label ?? "-") && !/^\W*(btn|button|page|month|week|day)\W*$/i.test(label ?? "");
}

const numberOf = (control: Element): number => (/^\s*\d+\s*$/.test(textOf(control)) ? Number(textOf(control)) : 0);

/** The control that undoes a press of this one: that for the other way, or the choice that is marked now. */
export function wayBackFrom(control: Element): Element | undefined {
  const others = [...barOf(control).querySelectorAll("button, a")].filter((one) => one !== control);
  const pattern = says(control, ON) ? BACK : says(control, BACK) && ON;
  if (pattern) return others.find((one) => says(one, pattern));
  const isMarked = (one: Element): boolean =>
    closest(one, PICKED) !== null && closest(one, PICKED) !== closest(control, PICKED);
  return others.find(isMarked) ?? others.find((one) => numberOf(one) === 1 || ALL.test(textOf(one)));
}

export class Pager {
  readonly #start: string;

  /** Undefined unless there is a way back. A lone "Next" may be that of a queue. `used` has the bars that the person has turned this list by. */
  static of(list: Element, used: WeakSet<EventTarget>, press: Press): Pager | undefined {
    const pager = new Pager(list, used, press);
    return pager.#controls.length > 0 ? pager : undefined;
  }

  private constructor(
    private readonly list: Element,
    private readonly used: WeakSet<EventTarget>,
    private readonly press: Press,
  ) {
    this.#start = this.#page;
  }

  /** Calls `visit` on each page, until that says to stop. It goes no further than an empty page. */
  walk(visit: () => boolean): void {
    if (visit()) return;
    if (!this.#controls.some((one) => says(one, ON))) return void this.#walkByNumber(visit);
    for (const pattern of [BACK, ON]) {
      const seen = new Set([this.#page]);
      while (seen.size < MOST_PAGES) {
        // « and » may go to the ends.
        const controls = this.#controls.filter((one) => says(one, pattern));
        const control = controls.find((one) => !/[«»]/.test(textOf(one))) ?? controls[0];
        if (control) this.press(control);
        if (seen.has(this.#page)) break;
        if (visit()) return;
        seen.add(this.#page);
        if (this.#isEmpty()) break;
      }
    }
  }

  comeBack(): void {
    this.walk(() => this.#page === this.#start);
  }

  /** For a script that answers later, and was on its first page. */
  comeBackLate(): void {
    const control = this.#controls.find((one) => says(one, BACK) || numberOf(one) === 1);
    if (control && this.#page !== this.#start) this.press(control);
  }

  #walkByNumber(visit: () => boolean): void {
    for (let number = 1, still = 0; number < MOST_PAGES && still < 2; number++) {
      const [control, before] = [this.#controls.find((one) => numberOf(one) === number), this.#page];
      // The page that shows may have no button.
      if (!control && !this.#controls.some((one) => numberOf(one) > number)) return;
      if (control) this.press(control);
      still = this.#page === before ? still + 1 : 0;
      if (visit()) return;
    }
  }

  get #page(): string {
    const [control] = this.#controls;
    const bar = control && barOf(control);
    return `${textOf(this.list)}\n${bar && !own(bar).contains(this.list) ? textOf(bar) : ""}`;
  }

  #isEmpty(): boolean {
    const rows = rowsOf(this.list);
    return rows.length === 0 || (rows.length === 1 && isMessage(rows[0], []));
  }

  /** The nearest ones. A script may draw them anew with each page. */
  get #controls(): Element[] {
    for (let around = parentOf(this.list); around instanceof Element; around = parentOf(around)) {
      const all = own(around).querySelectorAll("button, a:is(:not([href]), [href^='#'], [href^=javascript])");
      const controls = [...all].filter(
        (one) => !own(this.list).contains(one) && !closest(one, "dialog") && one.checkVisibility(),
      );
      for (const [bar, inBar] of Map.groupBy(controls, barOf)) {
        const [back, on] = [BACK, ON].map((pattern) => inBar.filter((one) => says(one, pattern)));
        if (back.length > 0 && on.length > 0) return [...back, ...on];
        const numbers = inBar.filter(numberOf);
        const isPager = this.used.has(bar) || closest(bar, "[class*=pag i], [id*=pag i], [aria-label*=pag i]");
        if (isPager && numbers.length > 0 && numberOf(numbers[0]) <= 2)
          return numbers.filter((one, i) => i === 0 || numberOf(one) > numberOf(numbers[i - 1]));
      }
    }
    return [];
  }
}
