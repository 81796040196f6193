import { selectorFor } from "../wire/selector";

/** What a request is about, as the program gets it. */
export interface Target {
  selector: string;
  /** The selected text; empty when a whole element is meant. */
  text: string;
}

const MAX_SELECTED = 10_000;
const UNSAVED = '[clay~="no-save"], [no-save]';

/** Follows what the person last selected or clicked in the page. */
export class Pointing {
  #element?: Element;
  #text = "";
  #outline?: Animation;
  #isOutlined = false;

  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    // By the time of a click, the selection that it makes or clears is known.
    addEventListener("click", ({ target }) => this.#point(target), true);
    addEventListener("keyup", ({ target, shiftKey }) => shiftKey && isInPage(target) && this.refresh(), true);
  }

  get target(): Target | undefined {
    return this.#element?.isConnected ? { selector: selectorFor(this.#element), text: this.#text } : undefined;
  }

  /** A few words that tell the person what is meant. */
  get label(): string | undefined {
    if (!this.#element?.isConnected) return undefined;
    const words = (this.#text || this.#element.textContent).slice(0, 400).trim().replace(/\s+/g, " ").slice(0, 120);
    return this.#text ? `“${words}”` : words || this.#element.localName;
  }

  /** Takes the selection as it is now, or the place where the person is typing. */
  refresh(): void {
    const focused = document.activeElement;
    const caret = getSelection()?.anchorNode ?? null;
    const isTyping = focused instanceof HTMLElement && focused.isContentEditable;
    this.#point(isTyping ? elementAt(caret) : (this.#element ?? focused));
  }

  clear(): void {
    this.#set(undefined, "");
  }

  /** Outlines the element by an animation, which leaves the DOM as it is. */
  outline(isShown: boolean): void {
    this.#isOutlined = isShown;
    this.#outline?.cancel();
    const look = { outline: "2px dashed #d9774a", outlineOffset: "3px" };
    this.#outline = isShown ? this.#element?.animate([look, look], { fill: "forwards" }) : undefined;
  }

  #point(pointed: EventTarget | null): void {
    if (!isInPage(pointed)) return;
    const selection = getSelection();
    const selected = selection?.toString().slice(0, MAX_SELECTED).toWellFormed() ?? "";
    const around = selection && selected.trim() ? elementAround(selection.getRangeAt(0), selected) : null;
    if (isInPage(around)) this.#set(around, selected.trim());
    else this.#set(pointed === document.body || !document.body.contains(pointed) ? undefined : pointed, "");
  }

  #set(element: Element | undefined, text: string): void {
    this.#element = element;
    this.#text = text;
    this.outline(this.#isOutlined);
    this.#onChange();
  }
}

function isInPage(target: EventTarget | null): target is Element {
  return target instanceof Element && !target.closest(UNSAVED);
}

function elementAt(node: Node | null): Element | null {
  return node instanceof Element ? node : (node?.parentElement ?? null);
}

/** A triple click selects up to the start of the next block, which is not meant. */
function elementAround(range: Range, selected: string): Element | null {
  const first = elementAt(range.startContainer);
  const isOvershoot = range.endOffset === 0 && first?.textContent.replace(/\s+/g, " ").includes(selected.trim());
  return isOvershoot ? first : elementAt(range.commonAncestorContainer);
}
