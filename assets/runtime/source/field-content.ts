/** What an editor or a control holds, as nodes: an editor's children, and a control's state as one text. */

import { bearingOf, pointAt, select, selectionEnds } from "../caret";
import { commonEnds } from "../common-ends";
import { isField } from "../place";
import { isUnsaved } from "../regions";
import { type Control, setState, stateOf } from "./controls";
import { inert } from "./markup";
import { childrenOf, own, remove } from "./nodes";

export function contentOfField(field: Element): Node[] {
  if (field instanceof HTMLSelectElement)
    return [new Text([...field.selectedOptions].map(({ value }) => value).join("\n"))];
  if (isField(field)) return [new Text(String(stateOf(field as Control)))];
  const clone = inert.importNode(field, true);
  for (const part of own(clone).querySelectorAll("*")) if (isUnsaved(part)) remove(part);
  return childrenOf(clone);
}

/** For comparing two contents. */
export const spell = (content: Node[]): string =>
  content.map((node) => (node as Element).outerHTML ?? node.nodeValue).join("");

export function fillField(field: Element, content: Node[]): void {
  const text = content.map((node) => node.textContent).join("");
  if (field instanceof HTMLSelectElement) {
    const values = text.split("\n");
    // A library may draw the options later.
    if (field.multiple || [...field.options].some(({ value }) => value === text))
      for (const option of field.options) option.selected = values.includes(option.value);
  } else if (isField(field)) {
    setState(field as Control, typeof stateOf(field as Control) === "boolean" ? text === "true" : text);
  } else {
    fillEditor(field, content, text);
  }
}

/** A lone text keeps its node, which the library may hold on to. */
function fillEditor(editor: Element, content: Node[], text: string): void {
  const [only, another] = childrenOf(editor);
  if (only instanceof Text && !another && content.every((node) => node instanceof Text)) {
    const { head, tail } = commonEnds(only.data, text);
    only.replaceData(head, only.length - tail - head, text.slice(head, text.length - tail));
    return;
  }
  const caret = selectionEnds()?.[1];
  const bearing = caret && own(editor).contains(caret.node) && bearingOf(caret, editor);
  own(editor).replaceChildren(...content.map((node) => node.cloneNode(true)));
  const point = bearing && pointAt(bearing, editor);
  if (point) select(point);
}
