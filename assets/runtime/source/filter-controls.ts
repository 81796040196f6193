/** The controls that are made for picking what a list shows, and whether one of them is on. */

import { captionOf } from "../caption";
import { own, parentOf, textOf } from "./nodes";
import { controlIn, markOf, rowsOf, saysItDeletes } from "./row-marks";
import { isSearchField, namesOf, TEXT_FIELD } from "./search-field";

const PICKS = /filter|search|\bfind\b|\bgo\b|next|prev|\bpage|show|\bhide|\bonly\b|[‹›«»←→]/i;
/** A button beside "All" may also do something. */
const ACTS = /\b(archive|move|reset|export|import|print|shuffle|random|send|copy|new|pick|draw)\b/i;
const ALL = /^\W*(show )?(all|any|everything|alle|tous|todos|全部)( \w+[^\Ws]s)?[\W\d]*$/i;

export const namesFilter = (label: string): boolean => PICKS.test(label);

function controlAt(path: EventTarget[]): Element | undefined {
  const control = path.find(
    (node) => node instanceof Element && own(node).matches("button, a, input, select, label, [data-filter]"),
  );
  return ((control as HTMLLabelElement | undefined)?.control ?? control) as Element | undefined;
}

/** A button and its neighbours, each of which may have an element of its own around it. */
function groupOf(control: Element): Element[] {
  const parent = parentOf(control) as Node;
  return rowsOf(rowsOf(parent).length > 1 ? parent : (parentOf(parent) ?? parent));
}

/** The buttons beside "All", if the action was aimed at one of them. */
export function choicesAround(path: EventTarget[]): Element[] {
  const control = controlAt(path);
  const group = control && !control.matches("select, [type=checkbox]") && !saysItDeletes(path) ? groupOf(control) : [];
  return group.some((other) => ALL.test(textOf(other))) ? group : [];
}

const hidesByBox = (box: Element): boolean => /\b(hide|show|only)\b|^hide|^show/i.test(`${box.id} ${captionOf(box)}`);

export function isFilterControl(path: EventTarget[]): boolean {
  const control = controlAt(path);
  if (!control) return false;
  if (control.matches("[type=checkbox], [type=radio], label")) return true;
  if (control instanceof HTMLSelectElement)
    return PICKS.test(namesOf(control)) || [...control.options].some(({ text }) => ALL.test(text));
  const parent = parentOf(control) as Node;
  const isPageNumber = /^\s*\d+\s*$/.test(textOf(control));
  const names = `${controlIn(path)} ${own(control).getAttributeNames()} ${markOf(parent, "class")} ${markOf(parent, "id")}`;
  return isPageNumber || PICKS.test(names) || choicesAround(path).length > 0;
}

/** The same, less the boxes that may set something in all rows, and the buttons that only stand near a filter. */
export function surelyFilters(path: EventTarget[]): boolean {
  const control = controlAt(path);
  if (
    !control ||
    saysItDeletes(path) ||
    /\b(add|sort|undo|save)|(check|mark|select|toggle)\b/i.test(
      textOf(control.matches("select") ? new Text() : control),
    )
  )
    return false;
  if (control.matches("[type=checkbox]")) return hidesByBox(control);
  return control.matches("[type=radio]")
    ? choicesAround(path).length > 0
    : !control.matches(TEXT_FIELD) && isFilterControl(path);
}

/** Whether the page has a filter that may be on, though it hides nothing yet. */
export function hasFilter(): boolean {
  const choices = [...document.querySelectorAll("button, a, option, label")];
  return choices.some((choice) => ALL.test(textOf(choice))) || boxes().length > 0;
}

const boxes = (): HTMLInputElement[] =>
  [...document.querySelectorAll<HTMLInputElement>("[type=checkbox]:not(li *, td *)")].filter(hidesByBox);

export class FilterState {
  /** The last button that was pressed in each row of choices, by its first. */
  readonly #pressed = new Map<Element, Element>();

  constructor() {
    const press = (event: Event): void => {
      const path = event.composedPath();
      const choices = surelyFilters(path) ? choicesAround(path) : [];
      const choice = choices.find((one) => path.includes(one));
      if (choice) this.#pressed.set(choices.find((one) => ALL.test(textOf(one)))?.parentElement ?? choice, choice);
    };
    addEventListener("click", press, true);
  }

  get isOn(): boolean {
    return this.#choices.length + narrowingFields().length > 0;
  }

  get settings(): string {
    return [...this.#choices.map(textOf), ...narrowingFields().map(({ value }) => value)].join("\n");
  }

  /** Turns all filters off, as the person would. Returns what turns them on again, or undefined if one can't be used so. */
  lift(): (() => void) | undefined {
    const pairs = this.#choices.map((choice) =>
      [choicesAround([choice, ...rowsOf(choice)]).find((one) => ALL.test(textOf(one))), choice].map(buttonIn),
    );
    if (pairs.flat().some((button) => !button || ACTS.test(textOf(button)))) return undefined;
    const fields = narrowingFields().map((field) => [field, field.value] as const);
    for (const [all] of pairs) all?.click();
    for (const [field] of fields)
      setFilter(
        field,
        [...((field as HTMLSelectElement).options ?? [])].find(({ text }) => ALL.test(text))?.value ?? "",
      );
    return () => {
      for (const [field, value] of fields) setFilter(field, value);
      for (const [, choice] of pairs) choice?.click();
    };
  }

  /** Those that are pressed, other than "All". */
  get #choices(): Element[] {
    return [...this.#pressed.values()].filter((choice) => !ALL.test(textOf(choice)));
  }
}

type Filter = HTMLInputElement | HTMLSelectElement;

/** A link would add to the tab's history. */
const buttonIn = (choice: Element | undefined): HTMLElement | undefined =>
  choice?.isConnected
    ? ([choice, ...choice.querySelectorAll("*")].find((one) =>
        one.matches("button, [type=radio], [data-filter]:not(a)"),
      ) as HTMLElement | undefined)
    : undefined;

function narrowingFields(): Filter[] {
  const isNarrowing = (field: Filter): boolean =>
    field instanceof HTMLSelectElement
      ? [...field.options].some(({ text, selected }) => !selected && ALL.test(text))
      : field.value !== "" && isSearchField(field);
  return [
    ...[...document.querySelectorAll<Filter>(`:is(select, ${TEXT_FIELD}):not(li *, td *)`)].filter(isNarrowing),
    ...boxes().filter((box) => box.checked !== /show(?!.*only)/i.test(`${box.id} ${captionOf(box)}`)),
  ];
}

function setFilter(field: Filter, value: string): void {
  const events = field instanceof HTMLSelectElement ? ["input", "change"] : ["input", "keyup"];
  if (field.type === "checkbox") field.click();
  else field.value = value;
  for (const type of field.type === "checkbox" ? [] : events) field.dispatchEvent(new Event(type, { bubbles: true }));
}
