import { elementAt } from "../source/nodes";
import { Anchor } from "./anchor";

/** The runtime's own interface, which is never a target. */
const OURS = /^htmlclay-/;

/** Follows what the person last selected or clicked in the page. */
export class Pointing {
  #anchor?: Anchor;
  #outline?: Animation;
  #isOutlined = false;

  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    // By the time of a click, the selection that it makes or clears is known.
    addEventListener("click", ({ target }) => this.#point(target), true);
    addEventListener("keyup", ({ target, shiftKey }) => shiftKey && isInPage(target) && this.refresh(), true);
  }

  /** On a plain page the panel starts late, which may be after a click. */
  startAt(clicked: EventTarget | null): void {
    this.#point(clicked);
  }

  get anchor(): Anchor | undefined {
    return this.#anchor?.lastElement && this.#anchor;
  }

  /** Takes the selection as it is now, or the place where the person is typing. */
  refresh(): void {
    const focused = document.activeElement;
    const caret = getSelection()?.anchorNode ?? null;
    const isTyping = focused instanceof HTMLElement && focused.isContentEditable;
    this.#point(isTyping ? caret && elementAt(caret) : (this.anchor?.lastElement ?? focused));
  }

  /** Goes on to what the place has become. */
  follow(): void {
    this.#anchor?.follow();
    if (this.#anchor) this.set(this.#anchor);
  }

  set(anchor: Anchor | undefined): void {
    this.#anchor = anchor;
    this.outline(this.#isOutlined);
    this.#onChange();
  }

  /** Outlines the element by an animation, which leaves the DOM as it is. */
  outline(isShown: boolean): void {
    this.#isOutlined = isShown;
    this.#outline?.cancel();
    const look = { outline: "2px dashed #d9774a", outlineOffset: "3px" };
    this.#outline = isShown ? this.#anchor?.lastElement?.animate([look, look], { fill: "forwards" }) : undefined;
  }

  #point(pointed: EventTarget | null): void {
    if (!isInPage(pointed)) return;
    const selection = getSelection();
    const selected = selection?.toString() ?? "";
    const range = selected.trim() ? selection?.getRangeAt(0) : undefined;
    const around = range ? elementAround(range, selected) : null;
    if (isInPage(around)) this.set(Anchor.at(around, range));
    else this.set(pointed === document.body || !document.body.contains(pointed) ? undefined : Anchor.at(pointed));
  }
}

function isInPage(target: EventTarget | null): target is Element {
  return target instanceof Element && !OURS.test(target.localName) && !target.closest("htmlclay-answer");
}

/** A triple click selects up to the start of the next block, which is not meant. */
function elementAround(range: Range, selected: string): Element | null {
  const first = elementAt(range.startContainer);
  const isOvershoot = range.endOffset === 0 && first?.textContent.replace(/\s+/g, " ").includes(selected.trim());
  return isOvershoot ? first : elementAt(range.commonAncestorContainer);
}
