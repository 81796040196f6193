import { STYLE } from "../early/measures";
import { theRecording } from "../early/the-recording";

/** Takes again each measure that the page's scripts have taken. If a change alters the result, what they drew is out of date. */
export function remeasure(): string {
  const { measures = new Map<Element, Set<string>>() } = theRecording();
  const values: unknown[] = [];
  for (const [element, names] of measures) {
    if (!element.isConnected) measures.delete(element);
    // The page's own size changes with any edit.
    const isPage = element === document.body || element === document.documentElement;
    for (const name of element.isConnected ? names : []) {
      if (name[0] === STYLE) values.push(getComputedStyle(element).getPropertyValue(name.slice(1)));
      else if (!isPage) values.push(Reflect.get(element, name));
    }
  }
  return values.join();
}
