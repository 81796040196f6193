/** Finds room for a label near its passage, where it hides nothing. */
import { overlap } from "./room";

const HEIGHT = 18;
const NARROW = 160;
const EDGE = 8;
/** So much of a line's top and bottom has no ink. */
const AIR = 2;
/** The page is probed under a label at points this far apart. */
const STEP = 24;
const SOLID =
  "img, svg, canvas, video, iframe, input, textarea, select, button, htmlclay-ask, htmlclay-toolbar, htmlclay-retype";

export function boxesOf(texts: Iterable<Text>): DOMRect[] {
  const range = new Range();
  return [...texts].flatMap((text) => {
    range.selectNodeContents(text);
    return [...range.getClientRects()].map(
      ({ x, y, width, height }) => new DOMRect(x, y + AIR, width, height - 2 * AIR),
    );
  });
}

const within = (x: number, y: number, width: number): DOMRect =>
  new DOMRect(Math.max(0, Math.min(x, innerWidth - width - EDGE)), y, width, HEIGHT);

/** For a label that is asked for, whatever it hides. */
export const placeOver = (line: DOMRect, width: number): DOMRect =>
  within(line.left, line.top < HEIGHT ? line.bottom : line.top - HEIGHT, width);

/** Above the passage's line, after its end, below it or before it. A long label may be shortened to fit. */
export function freePlace(line: DOMRect, fullWidth: number, taken: DOMRect[]): DOMRect | undefined {
  const y = line.top + (line.height - HEIGHT) / 2;
  const row = [line, ...taken.filter((box) => overlap(box, new DOMRect(0, y + HEIGHT / 2, innerWidth, 1)))];
  const [start, end] = [Math.min(...row.map(({ left }) => left)), Math.max(...row.map(({ right }) => right))];
  return [fullWidth, Math.min(fullWidth, NARROW)]
    .flatMap((width) => [
      within(line.left, line.top - HEIGHT, width),
      within(end + EDGE, y, width),
      within(line.left, line.bottom, width),
      within(start - EDGE - width, y, width),
    ])
    .find((place) => place.top >= 0 && !taken.some((box) => overlap(place, box)) && !hidesSolid(place));
}

function hidesSolid({ left, right, top, bottom }: DOMRect): boolean {
  for (let x = left; x < right + STEP; x += STEP) {
    if ([top, bottom].some((y) => document.elementFromPoint(Math.min(x, right), y)?.closest(SOLID))) return true;
  }
  return false;
}
