/** The sizes, places and computed styles that a plain page's scripts have read, such as the width of a chart. */

import type { Reads } from "./reads";
import type { Recording } from "./recording";
import { watch } from "./wrap";

/** A measure is noted as the name of a getter, or of a style after this. */
export const STYLE = "~";
export const PLACE = "place";

export type Measures = Map<Element, Set<string>>;

/** Past this many elements, a page lays itself out, and its first ones stand for the rest. */
const MOST = 500;

export function followMeasures(recording: Recording, reads: Reads): Measures {
  const measures: Measures = new Map();
  const note = (element: Element | undefined, name: string): void => {
    if (!element || measures.size >= MOST || !reads.isCounted()) return;
    measures.set(element, (measures.get(element) ?? new Set<string>()).add(name));
    recording.onMeasure?.();
  };
  watch([Element, HTMLElement], "clientWidth clientHeight offsetWidth scrollHeight", (element, _, __, name) =>
    note(element, name),
  );
  watch([Element], "getBoundingClientRect", (element) => note(element, "clientWidth"));
  watch([Element, HTMLElement], "getBoundingClientRect offsetTop offsetLeft offsetHeight", (element) =>
    note(element, PLACE),
  );
  const owners = new WeakMap<CSSStyleDeclaration, Element>();
  watch([{ prototype: window }], "getComputedStyle", (_, style: CSSStyleDeclaration, element: unknown) => {
    owners.set(style, element as Element);
    note(element as Element, STYLE);
  });
  watch([CSSStyleDeclaration], "getPropertyValue", (style, _, name) => note(owners.get(style), STYLE + name));
  return measures;
}
