/** The controls that are made for picking what a list shows. */

import { captionOf } from "../caption";
import { own, parentOf, textOf } from "./nodes";
import { controlIn, markOf, rowsOf, saysItDeletes } from "./row-marks";
import { isSearchField, namesOf, TEXT_FIELD } from "./search-field";

const PICKS = /filter|search|\bfind\b|next|prev|\bpage|show|\bhide|\bonly\b|[‹›«»←→]/i;
export const ALL = /^\W*(show )?(all|any|everything|alle|tous|todos|全部)( \w+[^\Ws]s)?[\W\d]*$/i;

export const namesFilter = (label: string): boolean => PICKS.test(label);

function controlAt(path: EventTarget[]): Element | undefined {
  const control = path.find(
    (node) => node instanceof Element && own(node).matches("button, a, input, select, label, [data-filter]"),
  );
  return ((control as HTMLLabelElement | undefined)?.control ?? control) as Element | undefined;
}

/** What has a button and its neighbours, each of which may have an element of its own around it. A redraw may have left it alone. */
export function barOf(control: Element): Element {
  const parent = control.parentElement ?? control;
  return rowsOf(parent).length > 1 ? parent : (own(parent).parentElement ?? parent);
}

/** The buttons beside "All", if the action was aimed at one of them. */
export function choicesAround(path: EventTarget[]): Element[] {
  const control = controlAt(path);
  const group =
    control && !control.matches("select, [type=checkbox]") && !saysItDeletes(path) ? rowsOf(barOf(control)) : [];
  return group.some((other) => ALL.test(textOf(other))) ? group : [];
}

const hidesByBox = (box: Element): boolean =>
  [box.id, captionOf(box)].some((name) => /^\W*(hide|show(?!er)|only)|only\W*$/i.test(name));

export function isFilterControl(path: EventTarget[]): boolean {
  const control = controlAt(path);
  if (!control) return false;
  if (control.matches("[type=checkbox], [type=radio], label")) return true;
  if (control instanceof HTMLSelectElement)
    return PICKS.test(namesOf(control)) || [...control.options].some(({ text }) => ALL.test(text));
  const parent = parentOf(control) as Node;
  const isPageNumber = /^\s*\d+\s*$/.test(textOf(control));
  const names = `${controlIn(path)} ${own(control).getAttributeNames()} ${markOf(parent, "class")} ${markOf(parent, "id")}`;
  const startsSearch = /^\s*go\s*$/i.test(textOf(control)) && narrowingFields().length > 0;
  return isPageNumber || startsSearch || PICKS.test(names) || choicesAround(path).length > 0;
}

/** The same, less the boxes that may set something in all rows, and the buttons that only stand near a filter. */
export function surelyFilters(path: EventTarget[]): boolean {
  const control = controlAt(path);
  if (!control || saysItDeletes(path)) return false;
  if (!control.matches("select") && /\b(add|sort|undo|save)|(check|mark|select|toggle)\b/i.test(textOf(control)))
    return false;
  if (control.matches("[type=checkbox]")) return hidesByBox(control);
  return control.matches("[type=radio]")
    ? choicesAround(path).length > 0
    : !control.matches(TEXT_FIELD) && isFilterControl(path);
}

/** Whether the page can go back through pages. A lone "Next" may be that of a queue. */
export const hasPager = (): boolean =>
  [...document.querySelectorAll("button, a")].some(
    (control) => /prev|\bback\b|\bpage|^\s*([‹«←<]|1)\s*$/i.test(textOf(control)) || /prev/i.test(control.id),
  );

export const isLoneNext = (path: EventTarget[]): boolean => /next/i.test(controlIn(path)) && !hasPager();

/** Whether a button is one of those of which the page marks the one that is picked. */
export function isChoice(path: EventTarget[], records: MutationRecord[]): boolean {
  const control = controlAt(path);
  if (!control?.matches("button, a")) return control?.matches("select, [type=radio], [type=checkbox]") === true;
  const hasKey = control.getAttributeNames().some((name) => /^(data-(?!action)|aria-(pressed|selected))/.test(name));
  return hasKey || records.some(({ target }) => control.contains(target));
}

/** Whether the page has a filter that may be on, though it hides nothing yet. */
export function hasFilter(): boolean {
  const choices = [...document.querySelectorAll("button, a, option, label")];
  return choices.some((choice) => ALL.test(textOf(choice))) || boxes().length > 0;
}

const boxes = (): HTMLInputElement[] =>
  [...document.querySelectorAll<HTMLInputElement>("[type=checkbox]:not(li *, td *)")].filter(hidesByBox);

type Filter = HTMLInputElement | HTMLSelectElement;

export function narrowingFields(): Filter[] {
  const isNarrowing = (field: Filter): boolean =>
    field instanceof HTMLSelectElement
      ? [...field.options].some(({ text, selected }) => !selected && ALL.test(text))
      : field.value !== "" && isSearchField(field);
  return [
    ...[...document.querySelectorAll<Filter>(`:is(select, ${TEXT_FIELD}):not(li *, td *)`)].filter(isNarrowing),
    ...boxes().filter((box) => box.checked !== /show(?!.*only)/i.test(`${box.id} ${captionOf(box)}`)),
  ];
}
