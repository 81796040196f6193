/** A plain page also needs to know which texts and attributes its scripts have read. */

import { ALL, MARKUP, type Reads, TEXT } from "./reads";
import { watch } from "./wrap";

/** The first or the last child. */
export const END = "end";
/** An attribute is noted as its name, after this. Alone it stands for them all. */
export const ATTRIBUTE = "@";
export const DATASET = `${ATTRIBUTE}data-`;

/** A test of one element is noted as its selector, after this. */
const TEST = "?";

type Kinds = { prototype: Node }[];

const htmlKinds = (names: string): Kinds => names.split(" ").map((name) => Reflect.get(self, `HTML${name}Element`));

const COLLECTIONS: Record<string, string> = {
  cells: "td,th",
  elements: "input,select,textarea,button,output",
  forms: "form",
  images: "img",
  links: "a",
  options: "option",
};

export function followContentReads(reads: Reads): void {
  const note = (kinds: Kinds, names: string, what: string): void =>
    watch(kinds, names, (node) => reads.note(node, what));
  note([Node, CharacterData, Text, HTMLElement], "textContent nodeValue data wholeText innerText", TEXT);
  note(htmlKinds("TextArea Option Anchor"), "value defaultValue text", TEXT);
  note([HTMLSelectElement], "value selectedIndex selectedOptions", MARKUP);
  note([HTMLInputElement], "valueAsNumber valueAsDate", `${ATTRIBUTE}value`);
  note([SVGGeometryElement, HTMLCanvasElement], "getTotalLength getPointAtLength getContext", ATTRIBUTE);
  note([Node, Element], "firstChild lastChild firstElementChild lastElementChild", END);
  note([Element], "attributes getAttributeNames", ATTRIBUTE);
  note([Element], "className", `${ATTRIBUTE}class`);
  note([HTMLElement, SVGElement], "dataset", DATASET);
  note([HTMLAnchorElement], "hash pathname", `${ATTRIBUTE}href`);
  watch([Element], "getAttribute hasAttribute", (node, _, name) =>
    reads.note(node, `${ATTRIBUTE}${name}`.toLowerCase()),
  );
  watch(
    [Element, HTMLElement, ...htmlKinds("Anchor Image Input Option Time Meta Progress Meter Details TableCell")],
    "id title lang hidden name type href src alt value checked min max step dateTime content style open selected disabled colSpan rowSpan",
    (node, _, __, name) => reads.note(node, ATTRIBUTE + name.toLowerCase()),
  );
  watch(
    [Node, Element],
    "nextSibling previousSibling nextElementSibling previousElementSibling",
    (node, next: Node | null) => {
      if (next) reads.give(next);
      else if (node.parentNode) reads.children(node.parentNode);
    },
  );
  watch([Document, ...htmlKinds("TableRow Form Select")], Object.keys(COLLECTIONS).join(" "), (node, _, __, name) =>
    reads.note(node, ALL + COLLECTIONS[name]),
  );
  watch([Document], "getElementsByName", (node, _, name) => reads.note(node, `${ALL}[name="${CSS.escape(name)}"]`));
  watch(
    [Document, XMLSerializer] as Kinds,
    "createTreeWalker createNodeIterator importNode serializeToString",
    (_, __, root: unknown) => reads.note(root as Node, MARKUP),
  );
  watch([Element], "matches closest", (node, _, selector) => reads.note(node, TEST + selector));
  const owners = new WeakMap<DOMTokenList, Node>();
  watch([Element], "classList", (node, list: DOMTokenList) => owners.set(list, node));
  watch([DOMTokenList], "contains", (list, _, name) => {
    const node = owners.get(list);
    if (node) reads.note(node, `${TEST}.${CSS.escape(name)}`);
  });
  window.FormData = new Proxy(FormData, {
    construct(kind, values: [HTMLFormElement?], target): FormData {
      if (values[0]) reads.note(values[0], MARKUP);
      return Reflect.construct(kind, values, target);
    },
  });
  watch([Document], "title", () => reads.note(document.head ?? document, TEXT));
}
