const MAX_HIGHLIGHTS = 100;
const GLOW = "#ffc83d66";

/** Lets changed elements glow for a moment. An animation leaves the DOM, and so the file, as it is. */
export function highlight(elements: Element[]): void {
  const visible = elements.filter((element) => element !== document.body && document.body.contains(element));
  const glowing = { backgroundColor: GLOW, boxShadow: `0 0 0 4px ${GLOW}` };
  for (const element of visible.slice(0, MAX_HIGHLIGHTS)) {
    element.animate(
      [
        { ...glowing, offset: 0 },
        { ...glowing, offset: 0.4 },
      ],
      { duration: 2400, id: "htmlclay-changed" },
    );
  }
}
