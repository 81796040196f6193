/** Follows rendering through the scripts and images that it loads. */

import type { Causes } from "./cause";
import { wrap } from "./wrap";

export function followArrivals(causes: Causes): void {
  /** The address that rendering gave each. One that has another by now may have it from the person. */
  const unasked = new WeakMap<object, string>();
  const has = (element: Element): boolean =>
    unasked.has(element) && unasked.get(element) === element.getAttribute("src");
  for (const { prototype } of [HTMLImageElement, HTMLScriptElement]) {
    const { set } = Object.getOwnPropertyDescriptor(prototype, "src") as { set: (value: string) => void };
    const note = (element: unknown, address: unknown): void => {
      if (causes.author === "rendering") unasked.set(element as Element, String(address));
      else unasked.delete(element as Element);
      // One that is prepared now may be put in the page in answer to the person.
      if (element instanceof HTMLScriptElement) setTimeout(() => element.isConnected || unasked.delete(element));
    };
    Object.defineProperty(prototype, "src", {
      set(value: string): void {
        note(this, value);
        set.call(this, value);
      },
    });
    wrap(prototype, "setAttribute", (call, values, element) => {
      if (values[0] === "src") note(element, values[1]);
      return call(values);
    });
  }
  causes.isUnasked = (): boolean => {
    const { event } = window;
    if (event) return /^(load|error)$/.test(event.type) && has(event.target as Element);
    return document.currentScript ? has(document.currentScript) : causes.isModuleRunning?.() === true;
  };
}
