/** Keeps the notices off the words that they ask about. */

const MARGIN = 16;
const GAP = 6;
const NARROWEST = 240;
const LOWEST = 96;
const MOST_COLUMNS = 20;

export const overlap = (a: DOMRect, b: DOMRect): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Moves the stack of notices, if it hides one of the marks, to the largest room that is free. */
export function keepOff(stack: HTMLElement, marks: DOMRect[]): void {
  const { style } = stack;
  // It must not move from under a pointer that is about to click.
  if (marks.length > 0 && stack.matches(":hover")) return;
  const { scrollTop } = stack;
  style.cssText = "";
  const usual = stack.getBoundingClientRect();
  if (!marks.some((mark) => overlap(mark, usual))) return;

  const panel = document.querySelector("htmlclay-ask")?.shadowRoot?.querySelector("[role=dialog]:not([hidden])");
  const taken = panel ? [...marks, panel.getBoundingClientRect()] : marks;
  const beside = taken.slice(-MOST_COLUMNS).flatMap(({ left, right }) => [
    [MARGIN, left - GAP],
    [right + GAP, innerWidth - MARGIN],
  ]);
  const shown = ({ width, height }: DOMRect): number => Math.min(width, usual.width) * Math.min(height, usual.height);
  const [room] = [[MARGIN, usual.right], ...beside]
    .flatMap(([left, right]) => freeBands(left, right - left, taken))
    .filter(({ width, height }) => width >= NARROWEST && height >= Math.min(LOWEST, usual.height))
    .sort((a, b) => shown(b) - shown(a));
  if (!room) return;
  style.inset = `auto auto ${innerHeight - room.bottom}px ${room.left}px`;
  style.maxHeight = `${room.height}px`;
  style.setProperty("--notices-room", `${room.height}px`);
  style.setProperty("--notices-gap", `${innerWidth - room.width - 2 * MARGIN}px`);
  if (stack.scrollHeight > stack.clientHeight) style.overflowY = "auto";
  stack.scrollTop = scrollTop;
}

/** The stretches of a column of the window in which nothing is. */
function freeBands(left: number, width: number, taken: DOMRect[]): DOMRect[] {
  const column = new DOMRect(left, 0, width, innerHeight);
  const bands: DOMRect[] = [];
  let top = MARGIN;
  for (const box of taken.filter((box) => overlap(box, column)).sort((a, b) => a.top - b.top)) {
    bands.push(new DOMRect(left, top, width, Math.min(box.top - GAP, innerHeight - MARGIN) - top));
    top = Math.max(top, box.bottom + GAP);
  }
  return [...bands, new DOMRect(left, top, width, innerHeight - MARGIN - top)];
}
