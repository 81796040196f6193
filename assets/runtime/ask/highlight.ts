const MAX_HIGHLIGHTS = 100;

/** Lets changed elements glow for a moment. An animation leaves the DOM, and so the file, as it is. */
export function highlight(elements: Element[]): void {
  const visible = elements.filter((element) => element !== document.body && document.body.contains(element));
  const fadingGlow = [0, 0.4].map((offset) => ({ backgroundColor: "#ffc83d59", offset }));
  for (const element of visible.slice(0, MAX_HIGHLIGHTS)) {
    element.animate(fadingGlow, { duration: 2400, id: "htmlclay-changed" });
  }
}
