/** Whether the control that was used is made for picking what a list shows. */

import { captionOf } from "../caption";
import { own, parentOf, textOf } from "./nodes";
import { controlIn, markOf, rowsOf } from "./row-marks";

const PICKS = /filter|search|\bfind\b|\bgo\b|next|prev|\bpage|show|\bhide|\bonly\b|[‹›«»←→]/i;
const HIDES = /\b(hide|show|only)\b/i;
const ALL = /^\W*(show )?(all|any|everything|alle|tous|todos|全部)( \w+[^\Ws]s)?[\W\d]*$/i;

export const namesFilter = (label: string): boolean => PICKS.test(label);

export function isFilterControl(path: EventTarget[]): boolean {
  const control = path.find((node) => node instanceof Element && own(node).matches("button, a, input, select, label"));
  if (!(control instanceof Element)) return false;
  if (control.matches("[type=checkbox], [type=radio], label")) return true;
  if (control instanceof HTMLSelectElement) {
    const name = `${control.id} ${control.name} ${captionOf(control)}`;
    return PICKS.test(name) || [...control.options].some(({ text }) => ALL.test(text));
  }
  // Its neighbours may each have an element of their own around them.
  const parent = parentOf(control) as Node;
  const others = rowsOf(rowsOf(parent).length > 1 ? parent : (parentOf(parent) ?? parent));
  const isPageNumber = /^\s*\d+\s*$/.test(textOf(control));
  const names = `${controlIn(path)} ${own(control).getAttributeNames()} ${markOf(parent, "class")} ${markOf(parent, "id")}`;
  return isPageNumber || PICKS.test(names) || others.some((other) => ALL.test(textOf(other)));
}

/** Whether the page has a filter that may be on, though it hides nothing yet. */
export function hasFilter(): boolean {
  const controls = [...document.querySelectorAll("button, a, option, label")];
  return controls.some(
    (control) => ALL.test(textOf(control)) || (control.matches("label") && HIDES.test(textOf(control))),
  );
}
