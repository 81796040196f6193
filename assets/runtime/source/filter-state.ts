/** Which of a page's filters are on, and how to turn them off for a moment. */

import { ALL, choicesAround, narrowingFields, surelyFilters } from "./filter-controls";
import { textOf } from "./nodes";
import { TEXT_FIELD } from "./search-field";

/** A button beside "All" may also do something. */
const ACTS = /\b(archive|move|reset|export|import|print|shuffle|random|send|copy|new|pick|draw)\b/i;
const MOST_PRESSES = 30;
const BUTTON = "button, [type=radio], [data-filter]:not([href]), a:is(:not([href]), [href^='#'], [href^=javascript])";

interface Looker {
  /** Runs something that the page answers, and reports whether it has drawn its list. */
  draws: (run: () => void) => boolean;
  press: (button: Element) => boolean;
  look: () => void;
  /** Whether the list is as it was before. */
  isBack: () => boolean;
}

/** A choice's label may have a count, and a script may draw the choices anew. So they are known by their words. */
const wordsOf = (choice: Element): string => textOf(choice).replace(/\P{L}/gu, "") || textOf(choice).trim();
const nameOf = (choices: Element[]): string => choices.slice(0, 2).map(wordsOf).join();

/** The rows of choices that have an "All". */
function groupsNow(): Map<string, Element[]> {
  const alls = [...document.querySelectorAll("button, a, label, [data-filter]")].filter((one) => ALL.test(textOf(one)));
  const groups = alls.map((all) => choicesAround([all])).filter((choices) => choices.length > 0);
  return new Map(groups.map((choices) => [nameOf(choices), choices]));
}

/** Without `words`, it is that of "All". */
function buttonOf(group: string, words?: string): Element | undefined {
  const choice = groupsNow()
    .get(group)
    ?.find((one) => (words ? wordsOf(one) === words : ALL.test(textOf(one))));
  return choice && [choice, ...choice.querySelectorAll("*")].find((one) => one.matches(BUTTON));
}

export class FilterState {
  /** The choices that have been pressed in each row since its "All". A page may let several be on. */
  readonly #pressed = new Map<string, string[]>();
  /** Those whose links have been seen to set the address. */
  readonly #followsAddress = new Set<string>();

  constructor() {
    const press = (event: Event): void => {
      const path = event.composedPath();
      const choices = surelyFilters(path) ? choicesAround(path) : [];
      const [group, choice] = [nameOf(choices), choices.find((one) => path.includes(one))];
      if (choice)
        this.#pressed.set(
          group,
          ALL.test(textOf(choice)) ? [] : [...(this.#pressed.get(group) ?? []), wordsOf(choice)],
        );
    };
    addEventListener("click", press, true);
  }

  get isOn(): boolean {
    return this.#choices.length + narrowingFields().length > 0;
  }

  get settings(): string {
    return [...this.#choices, ...narrowingFields().map(({ value }) => value)].join("\n");
  }

  /** Turns the filters off as the person would, looks if each of them draws, and turns them on again. It does nothing if one can't be used so. */
  whileOff({ draws, press, look, isBack }: Looker): void {
    const choices = this.#choices;
    const groups = [...new Set(choices.map(([group]) => group))];
    const buttons = [
      ...groups.map((group) => buttonOf(group)),
      ...choices.map(([group, words]) => buttonOf(group, words)),
    ];
    if (choices.length > MOST_PRESSES || buttons.some((button) => !button || ACTS.test(textOf(button)))) return;
    const use = (group: string, words?: string): boolean =>
      [buttonOf(group, words)].some((button) => button && press(button));
    // A button or a select may empty the search box, so that is the first to go and the last to come back.
    const fields = narrowingFields()
      .sort((a, b) => Number(a.matches(TEXT_FIELD)) - Number(b.matches(TEXT_FIELD)))
      .map((field) => ({ field, value: field.value, isChecked: field.matches(":checked") }));
    const isOff = ({ field, isChecked }: (typeof fields)[number]): boolean => {
      const all = [...((field as HTMLSelectElement).options ?? [])].find(({ text }) => ALL.test(text));
      return draws(() => setFilter(field, all?.value ?? "", !isChecked));
    };
    const areOff = fields.toReversed().every(isOff);
    if (areOff && groups.map((group) => use(group)).every(Boolean)) look();
    const refill = (): boolean => {
      for (const { field, value, isChecked } of fields) draws(() => setFilter(field, value, isChecked));
      return isBack();
    };
    for (const [group, words] of areOff ? choices : []) use(group, words);
    if (refill() || !areOff || groups.length === 0) return;
    // The page itself may have gone back to "All" since the person's choice.
    for (const group of groups) use(group);
    if (refill()) return;
    for (const [group, words] of choices) use(group, words);
    refill();
  }

  /** Which link is on is in the address, also after a load or the Back button. */
  get #choices(): [group: string, words: string][] {
    const pressed = new Map(this.#pressed);
    const links = (choice: Element): HTMLAnchorElement[] =>
      [choice, ...choice.querySelectorAll("a")]
        .filter((one) => one instanceof HTMLAnchorElement)
        .filter(({ hash }) => hash);
    const hasLinks = document.querySelector("a[href^='#']:not([href='#'])");
    for (const [group, choices] of hasLinks ? groupsNow() : []) {
      const choice = choices.find((one) => links(one).some(({ hash }) => hash === location.hash));
      if (choice) this.#followsAddress.add(group);
      if (this.#followsAddress.has(group))
        pressed.set(group, choice && !ALL.test(textOf(choice)) ? [wordsOf(choice)] : []);
    }
    return [...pressed].flatMap(([group, all]) => all.map((words): [string, string] => [group, words]));
  }
}

function setFilter(field: HTMLInputElement | HTMLSelectElement, value: string, isChecked: boolean): void {
  if (field.type === "checkbox") {
    if (field.matches(":checked") !== isChecked) field.click();
  } else if (field.value !== value) {
    field.value = value;
    for (const type of ["input", field instanceof HTMLSelectElement ? "change" : "keyup"])
      field.dispatchEvent(new Event(type, { bubbles: true }));
  }
}
