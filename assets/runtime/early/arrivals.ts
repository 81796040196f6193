/** Follows rendering through the scripts and images that it loads. */

import type { Causes } from "./cause";
import { wrap } from "./wrap";

/** A module runs, or asks for its imports, this soon after it has arrived. */
const RUN_MS = 250;
/** For this long after the person has used a control, a request may be its answer. */
const ANSWER_MS = 1000;
const SPANS = 2000;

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
  const isModuleRunning = followModules(causes);
  causes.isUnasked = (): boolean => {
    const { event } = window;
    if (event) return /^(load|error)$/.test(event.type) && has(event.target as Element);
    return document.currentScript ? has(document.currentScript) : isModuleRunning();
  };
}

/** `import()` can't be wrapped, so the cause of a module's own code is told by when its request began. */
function followModules(causes: Causes): () => boolean {
  /** When rendering has been running. */
  const spans: [number, number][] = [];
  causes.onRendered = (since): void => {
    if (spans.push([since, performance.now()]) > SPANS) spans.splice(0, SPANS / 2);
  };
  let firstActedAt = Infinity;
  let commandedAt = -Infinity;
  for (const type of ["keydown", "pointerdown", "click", "change", "paste", "drop"]) {
    const note = ({ target }: Event): void => {
      firstActedAt = Math.min(firstActedAt, causes.actedAt ?? Infinity);
      const isInText = (target as HTMLElement).isContentEditable && !/paste|drop/.test(type);
      if (!isInText) commandedAt = performance.now();
    };
    addEventListener(type, note, true);
  }
  let unaskedAt = -Infinity;
  let askedAt = -Infinity;
  const take = (entries: PerformanceEntryList): void => {
    for (const { initiatorType, startTime } of entries as PerformanceResourceTiming[]) {
      if (initiatorType !== "script") continue;
      const isImported = Math.abs(startTime - unaskedAt) < RUN_MS && startTime - commandedAt > ANSWER_MS;
      const isUnasked =
        startTime < firstActedAt || isImported || spans.some(([from, to]) => from <= startTime && startTime <= to);
      if (isUnasked) unaskedAt = performance.now();
      else askedAt = performance.now();
    }
  };
  const observer = new PerformanceObserver((list) => take(list.getEntries()));
  observer.observe({ type: "resource" });
  return () => {
    take(observer.takeRecords());
    const now = performance.now();
    return now - unaskedAt < RUN_MS && now - askedAt > ANSWER_MS;
  };
}
