import { element } from "../ui/dom";

/** Gives where a mark belongs now, if anywhere. */
export type Place = () => Element | Range | undefined;

interface Pin {
  place: Place;
  label: string;
  title: string;
}

const PIN_PX = 22;

/** Draws pins and a spotlight over the page, which leaves its DOM as it is. */
export class Marks {
  readonly element = element("div", { className: "marks", ariaHidden: "true" });

  readonly #spotlight = element("div", { className: "spotlight", hidden: true });
  readonly #onPin: () => void;
  #pins: { place: Place; mark: HTMLElement }[] = [];
  #lit?: Place;
  #frame?: number;

  constructor(onPin: () => void) {
    this.#onPin = onPin;
    this.element.append(this.#spotlight);
    const moveSoon = (): void => {
      if (this.#pins.length > 0 || this.#lit) this.#frame ??= requestAnimationFrame(() => this.#move());
    };
    for (const type of ["scroll", "resize", "input", "click"]) addEventListener(type, moveSoon, true);
    new ResizeObserver(moveSoon).observe(document.documentElement);
  }

  showPins(pins: Pin[]): void {
    this.#pins = pins.map(({ place, label, title }) => ({
      place,
      mark: element("span", { className: "pin", title, onclick: this.#onPin }, label),
    }));
    this.element.replaceChildren(this.#spotlight, ...this.#pins.map(({ mark }) => mark));
    this.#move();
  }

  light(place: Place | undefined): void {
    this.#lit = place;
    this.#move();
  }

  #move(): void {
    this.#frame = undefined;
    const lit = boxOf(this.#lit);
    const boxes = this.#pins.map(({ place }) => boxOf(place));
    this.#spotlight.hidden = !lit;
    if (lit) {
      const size = { width: `${lit.width}px`, height: `${lit.height}px` };
      Object.assign(this.#spotlight.style, size, { translate: `${lit.left}px ${lit.top}px` });
    }
    for (const [index, { mark }] of this.#pins.entries()) {
      const box = boxes[index];
      mark.hidden = !box;
      if (!box) continue;
      const earlier = boxes.slice(0, index).filter((other) => other?.x === box.x && other.y === box.y).length;
      const left = Math.max(0, box.left - PIN_PX) + earlier * PIN_PX;
      mark.style.translate = `${left}px ${box.top - PIN_PX / 2}px`;
    }
  }
}

function boxOf(place: Place | undefined): DOMRect | undefined {
  const box = place?.()?.getBoundingClientRect();
  return box && box.width + box.height > 0 ? box : undefined;
}
