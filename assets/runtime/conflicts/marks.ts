/** Shows each choice in its place: the passage is tinted, and a label above it has the other version. */
import { type Choice, quoted, WORDING } from "../ui/choice";
import { element } from "../ui/dom";
import { createLayer } from "../ui/layer";
import { PageText } from "./locate";
import css from "./marks.css";
import { keepOff, overlap } from "./room";

const MOST_MARKS = 200;
const MOST_LINES = 40;
const LABEL_HEIGHT = 22;
const EDGE = 8;

interface Mark {
  id: string;
  range: Range;
  label: HTMLElement;
}

/** The marks are drawn over the page, so nothing of them can reach the file. */
export class Marks {
  private readonly root = createLayer("marks", css);
  private choices: Choice[] = [];
  private marks: Mark[] | undefined;
  private frame = 0;

  /** `stack` holds the notices, which are kept off the marks. */
  constructor(private readonly stack: HTMLElement) {
    addEventListener("scroll", () => this.drawSoon(), { capture: true, passive: true });
    addEventListener("resize", () => this.drawSoon());
    new ResizeObserver(() => this.drawSoon()).observe(document.body);
    // The ask panel tells of a change in its size, since that moves the notices.
    stack.getRootNode().addEventListener("crowded", () => this.drawSoon());
    stack.addEventListener("pointerleave", () => this.drawSoon());
    new MutationObserver(() => this.drawSoon()).observe(stack, { childList: true });
  }

  /** Call it again when the page has changed. */
  show(choices = this.choices): void {
    this.choices = choices;
    this.marks = undefined;
    this.drawSoon();
  }

  reveal(id: string): void {
    const mark = this.located().find((mark) => mark.id === id);
    mark?.range.startContainer.parentElement?.scrollIntoView({ block: "center" });
    mark?.label.animate({ scale: [1, 1.15, 1] }, 500);
  }

  private located(): Mark[] {
    if (this.marks || this.choices.length === 0) return this.marks ?? [];
    const page = new PageText();
    const places = this.choices.flatMap(({ id, kind, places }) => (places ?? []).map((quote) => ({ id, kind, quote })));
    this.marks = places.slice(0, MOST_MARKS).flatMap(({ id, kind, quote }) => {
      const range = page.find(quote);
      const other = quoted(quote.other, quote.isSource);
      const label = element("div", { className: "label", ariaHidden: "true" }, `${WORDING[kind].other}: `, other);
      return range ? [{ id, range, label }] : [];
    });
    return this.marks;
  }

  private drawSoon(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  private draw(): void {
    this.root.replaceChildren();
    const inSight = this.located()
      .map(({ range, label }) => ({ label, lines: [...range.getClientRects()].slice(0, MOST_LINES) }))
      .filter(({ lines }) => lines.some(({ top, bottom }) => bottom > 0 && top < innerHeight));
    const taken = inSight.flatMap(({ lines }) => lines);
    for (const { left, top, width, height } of taken) {
      const tint = this.root.appendChild(element("div", { className: "tint" }));
      tint.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    }
    for (const { label, lines } of inSight) {
      const place = freePlace(lines[0] as DOMRect, this.root.appendChild(label).offsetWidth, taken);
      // The list has every version, so a label with no room can go.
      if (!place) label.remove();
      else label.style.cssText = `left:${place.x}px;top:${place.y}px`;
      if (place) taken.push(place);
    }
    keepOff(this.stack, taken);
  }
}

/** Finds room beside a line that hides no other mark: above it if possible, where it is out of the way of typing. */
function freePlace(line: DOMRect, width: number, taken: DOMRect[]): DOMRect | undefined {
  const places = [line.left, line.right + EDGE, line.left - width - EDGE].flatMap((x) =>
    [line.top - LABEL_HEIGHT, line.bottom].map(
      (y) => new DOMRect(Math.max(0, Math.min(x, innerWidth - width - EDGE)), y, width, LABEL_HEIGHT),
    ),
  );
  return places.find((place) => place.top >= 0 && !taken.some((other) => overlap(place, other)));
}
