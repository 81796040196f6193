/** `import()` can't be wrapped, so the cause of a module's own code is told by when its request began. */

import type { Causes } from "../early/cause";

/** A module runs, or asks for its imports, this soon after it has arrived. */
const RUN_MS = 250;
/** For this long after the person has used a control, a request may be its answer. */
const ANSWER_MS = 1000;
const SPANS = 2000;

export function followModules(causes: Causes): void {
  /** When rendering has been running. */
  const spans: [number, number][] = [];
  causes.onRendered = (since): void => {
    if (spans.push([since, performance.now()]) > SPANS) spans.splice(0, SPANS / 2);
  };
  let firstActedAt = causes.actedAt ?? Infinity;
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
    for (const { initiatorType, startTime, name } of entries as PerformanceResourceTiming[]) {
      if (initiatorType !== "script" || name.startsWith(`${location.origin}/_/`)) continue;
      const isImported = Math.abs(startTime - unaskedAt) < RUN_MS && startTime - commandedAt > ANSWER_MS;
      const isUnasked =
        startTime < firstActedAt || isImported || spans.some(([from, to]) => from <= startTime && startTime <= to);
      if (isUnasked) unaskedAt = performance.now();
      else askedAt = performance.now();
    }
  };
  const observer = new PerformanceObserver((list) => take(list.getEntries()));
  observer.observe({ type: "resource" });
  causes.isModuleRunning = (): boolean => {
    take(observer.takeRecords());
    const now = performance.now();
    return now - unaskedAt < RUN_MS && now - askedAt > ANSWER_MS;
  };
}
