/** Shows each choice in its place: the passage is tinted, and a label near it has the other version. */
import { type Choice, quoted, WORDING } from "../ui/choice";
import { element } from "../ui/dom";
import { createLayer } from "../ui/layer";
import { boxesOf, freePlace, placeOver } from "./labels";
import { PageText } from "./locate";
import css from "./marks.css";
import { keepOff, overlap } from "./room";

const MOST_MARKS = 200;
const MOST_LINES = 40;

interface Mark {
  id: string;
  range: Range;
  label: HTMLElement;
  neighbours: Text[];
}

/** The marks are drawn over the page, so nothing of them can reach the file. */
export class Marks {
  private readonly root = createLayer("marks", css);
  private choices: Choice[] = [];
  private marks: Mark[] | undefined;
  private frame = 0;
  /** Where each choice was last tinted. */
  private tints: { id: string; line: DOMRect }[] = [];
  /** The choice that the person points at, or has asked to see. Its labels show even without room. */
  private pointed: string | undefined;
  private revealed: string | undefined;

  /** `stack` holds the notices, which are kept off the marks. */
  constructor(private readonly stack: HTMLElement) {
    addEventListener("scroll", () => this.drawSoon(), { capture: true, passive: true });
    addEventListener("resize", () => this.drawSoon());
    addEventListener("focusin", () => this.drawSoon());
    addEventListener("pointermove", ({ x, y }) => this.pointAt(new DOMRect(x, y, 1, 1)));
    addEventListener("keydown", () => this.reveal(undefined));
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

  private pointAt(pointer: DOMRect): void {
    const id = this.tints.find(({ line }) => overlap(line, pointer))?.id;
    if (id !== this.pointed) this.drawSoon();
    this.pointed = id;
  }

  reveal(id: string | undefined): void {
    if (id !== this.revealed) this.drawSoon();
    this.revealed = id;
    if (!id) return;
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
      return range ? [{ id, range, label, neighbours: page.around(range.startContainer) }] : [];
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
      .map((mark) => ({ ...mark, lines: [...mark.range.getClientRects()].slice(0, MOST_LINES) }))
      .filter(({ lines }) => lines.some(({ top, bottom }) => bottom > 0 && top < innerHeight));
    this.tints = inSight.flatMap(({ id, lines }) => lines.map((line) => ({ id, line })));
    const taken = this.tints.map(({ line }) => line);
    const words = boxesOf(new Set(inSight.flatMap(({ neighbours }) => neighbours)));
    for (const { left, top, width, height } of taken) {
      const tint = this.root.appendChild(element("div", { className: "tint" }));
      tint.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    }
    for (const { id, label, lines } of inSight) {
      label.style.cssText = "";
      const [line, width] = [lines[0] as DOMRect, this.root.appendChild(label).offsetWidth + 1];
      const isAsked = id === this.pointed || id === this.revealed;
      const place = freePlace(line, width, [...taken, ...words]) ?? (isAsked && placeOver(line, width));
      // The list has every version, so a label with no room can go.
      if (!place) label.remove();
      else label.style.cssText = `left:${place.x}px;top:${place.y}px;width:${place.width}px`;
      if (place) taken.push(place);
    }
    keepOff(this.stack, taken);
  }
}
