/** Sets attributes and text in place, and the state of the `persist` controls that they stand for. */

import { commonEnds } from "./common-ends";
import type { Leaf } from "./mirror";
import { isPersisted, TAB_ATTRIBUTES } from "./serialize";

export interface TextEdit {
  from: number;
  to: number;
  text: string;
}

const NAMESPACES: Record<string, string> = {
  xlink: "http://www.w3.org/1999/xlink",
  xml: "http://www.w3.org/XML/1998/namespace",
  xmlns: "http://www.w3.org/2000/xmlns/",
};

export function setAttribute(element: Element, name: string, value: string | undefined): void {
  if (element === document.documentElement && TAB_ATTRIBUTES.has(name)) return;
  const namespace = element instanceof HTMLElement ? undefined : NAMESPACES[name.split(":")[0] as string];
  if (value === undefined) element.removeAttribute(name);
  else if (namespace) element.setAttributeNS(namespace, name, value);
  else element.setAttributeNode(attributeNamed(element, name, value));

  // Once someone has used a control, it no longer follows its markup.
  if (element instanceof HTMLInputElement && isPersisted(element)) {
    if (name === "checked") element.checked = value !== undefined;
    if (name === "value") setFieldValue(element, value ?? "");
  } else if (element instanceof HTMLOptionElement && name === "selected" && element.closest("select[persist]")) {
    element.selected = value !== undefined;
  }
}

/** The parser accepts names, such as `@click`, that older browsers' setAttribute refuses. */
function attributeNamed(element: Element, name: string, value: string): Attr {
  const holder = document.createElement("template");
  holder.innerHTML = element instanceof HTMLElement ? `<p ${name}>` : `<svg ${name}>`;
  const attribute = (holder.content.firstChild as Element).attributes[0]?.cloneNode() as Attr;
  attribute.value = value;
  return attribute;
}

function setFieldValue(field: HTMLInputElement | HTMLTextAreaElement, value: string): void {
  const old = field.value;
  if (old === value) return;
  if (field.selectionStart === null || field !== document.activeElement) {
    field.value = value;
    return;
  }
  const { head, tail } = commonEnds(old, value);
  field.setRangeText(value.slice(head, value.length - tail), head, old.length - tail, "preserve");
}

export function syncTextArea(element: Element, value: string | undefined): void {
  if (element instanceof HTMLTextAreaElement && isPersisted(element))
    setFieldValue(element, value ?? element.lastChild?.textContent ?? "");
}

export function editText(leaf: Leaf, parent: Element, edits: TextEdit[]): void {
  const backwards = edits.toReversed();
  if (parent instanceof HTMLTextAreaElement && isPersisted(parent)) {
    for (const { from, to, text } of backwards) parent.setRangeText(text, from, to, "preserve");
    return;
  }
  if (leaf.nodes.map((node) => node.data).join("") !== leaf.text) {
    // The snapshot had to escape something, and the offsets count the escaped text.
    for (const [i, node] of leaf.nodes.entries()) node.data = i === 0 ? leaf.text : "";
  }
  for (const { from, to, text } of backwards) {
    let start = 0;
    let pending: string | undefined = text;
    for (const node of leaf.nodes) {
      const length = node.length;
      let at = Math.max(from - start, 0);
      const count = Math.min(to - start, length) - at;
      start += length;
      if (at > length) continue;
      // Inserting first leaves a caret at the end of the old words behind the new ones.
      if (pending) node.insertData(at, pending);
      at += pending?.length ?? 0;
      pending = undefined;
      if (count > 0) node.deleteData(at, count);
    }
  }
}
