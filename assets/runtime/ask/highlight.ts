const MAX_HIGHLIGHTS = 100;

/** Lets changed elements glow for a moment. An animation leaves the DOM, and so the file, as it is. */
export function highlight(elements: Element[]): void {
  const visible = elements.filter((element) => element !== document.body && document.body.contains(element));
  const changed = visible.slice(0, MAX_HIGHLIGHTS);
  // A list whose only change of its own is the indentation of a new item.
  const isMereContainer = (element: Element): boolean =>
    changed.some((other) => other !== element && element.contains(other)) &&
    ![...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const fadingGlow = [0, 0.4].map((offset) => ({ backgroundColor: "#ffc83d59", offset }));
  for (const element of changed) {
    if (isMereContainer(element)) continue;
    element.animate(fadingGlow, { duration: 2400, id: "htmlclay-changed" });
  }
}
