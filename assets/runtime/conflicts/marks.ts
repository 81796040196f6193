/** Shows each choice in its place: the passage is tinted, and a label above it has the other version. */
import { type Choice, quoted, WORDING } from "../ui/choice";
import { element } from "../ui/dom";
import { createLayer } from "../ui/layer";
import { PageText } from "./locate";
import css from "./marks.css";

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

  constructor() {
    addEventListener("scroll", () => this.drawSoon(), { capture: true, passive: true });
    addEventListener("resize", () => this.drawSoon());
    new ResizeObserver(() => this.drawSoon()).observe(document.body);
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
    const labelled: DOMRect[] = [];
    for (const { range, label } of this.located()) {
      const lines = [...range.getClientRects()].slice(0, MOST_LINES);
      const first = lines[0];
      if (!first || first.top > innerHeight || (lines.at(-1) as DOMRect).bottom < 0) continue;
      for (const { left, top, width, height } of lines) {
        const tint = this.root.appendChild(element("div", { className: "tint" }));
        tint.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
      }
      const { offsetWidth: width } = this.root.appendChild(label);
      const box = new DOMRect(Math.min(first.left, innerWidth - width - EDGE), 0, width, LABEL_HEIGHT);
      // Above its line, so that it is out of the way of typing. At the top of the window, below it.
      const step = first.top < LABEL_HEIGHT ? LABEL_HEIGHT : -LABEL_HEIGHT;
      box.y = step > 0 ? first.bottom : first.top - LABEL_HEIGHT;
      while (labelled.some((other) => overlap(box, other))) box.y += step;
      labelled.push(box);
      label.style.cssText = `left:${box.x}px;top:${box.y}px`;
    }
  }
}

const overlap = (a: DOMRect, b: DOMRect): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
