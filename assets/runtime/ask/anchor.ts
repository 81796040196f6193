import { selectorFor } from "../wire/selector";

/** An anchor as it is kept across a reload. Its texts have single spaces. */
export interface SavedAnchor {
  selector: string;
  name: string;
  /** The start of the element's text. */
  words: string;
  /** The selected text, and what stands around it in the element. */
  quote?: Quote;
}

interface Quote {
  before: string;
  text: string;
  after: string;
}

const MAX_SELECTED = 10_000;
const MAX_WORDS = 400;
const CONTEXT_LENGTHS = [60, 20, 8];
/** The share of words that an element must have in common with a lost one to be taken for it. */
const ALIKE = 0.5;

const tidy = (text: string): string => text.replace(/\s+/g, " ");
const wordsOf = (element: Element): string =>
  tidy(element.textContent.slice(0, 8 * MAX_WORDS))
    .trim()
    .slice(0, MAX_WORDS)
    .toWellFormed();

/** A place in the page, an element or some words in it, that follows what becomes of it. */
export class Anchor {
  #saved: SavedAnchor;
  #element?: Element;
  #isLost = false;
  /** Working one out takes a pass over the siblings, so it is kept until the next `follow`. */
  #hasSelector = false;
  /** Where the element stood, by which its successor is known. */
  #place?: { parent: Element | null; previous: Element | null; next: Element | null };

  constructor(saved: SavedAnchor, element?: Element) {
    this.#saved = saved;
    this.#element = element;
    this.follow();
  }

  static at(element: Element, selection?: Range): Anchor {
    const quote = selection && quoteOf(element, selection);
    return new Anchor({ selector: "", name: element.localName, words: "", quote }, element);
  }

  /** Undefined while the page has nothing that it could be. */
  get element(): Element | undefined {
    if (!this.#element?.isConnected) this.follow();
    return this.#element?.isConnected ? this.#element : undefined;
  }

  /** The element as it was last found, without looking for it again. */
  get lastElement(): Element | undefined {
    return this.#element?.isConnected ? this.#element : undefined;
  }

  /** False once a search for it has failed. Searching again after every change would slow a large page. */
  get isFollowed(): boolean {
    return !this.#isLost;
  }

  /** The selected words as they are now; empty when the whole element is meant. */
  get text(): string {
    return this.#saved.quote?.text.trim() ?? "";
  }

  get saved(): SavedAnchor {
    if (this.#element?.isConnected && !this.#hasSelector) this.#saved.selector = selectorFor(this.#element);
    this.#hasSelector = true;
    return this.#saved;
  }

  /** A few words that tell the person what is meant. */
  get label(): string {
    const words = (this.text || this.#saved.words).slice(0, 120);
    return this.text ? `“${words}”` : words || this.#saved.name;
  }

  copy(): Anchor {
    return new Anchor(this.#saved, this.#element);
  }

  /** Catches up with the page. Call it after each change, while the element's neighbours are still known. */
  follow(): void {
    const element = this.#element?.isConnected ? this.#element : this.#successor();
    this.#isLost = !element;
    if (!element) return;
    const { parentElement: parent, previousElementSibling: previous, nextElementSibling: next } = element;
    const { selector, quote } = this.#saved;
    this.#element = element;
    this.#hasSelector = false;
    this.#place = { parent, previous, next };
    this.#saved = {
      selector,
      name: element.localName,
      words: wordsOf(element),
      quote: quote && quoteNow(quote, tidy(element.textContent)),
    };
  }

  #successor(): Element | undefined {
    const { selector, name, words } = this.#saved;
    const selected = selector ? document.querySelector(selector) : null;
    if (selected && (!selector.includes(" > ") || wordsOf(selected) === words)) return selected;
    const namesakes = Array.from(document.body.getElementsByTagName(name), (element) => ({
      element,
      likeness: likeness(words, wordsOf(element)),
    })).sort((a, b) => b.likeness - a.likeness);
    const [best, second] = namesakes;
    const closest = best?.likeness >= ALIKE && best.likeness > (second?.likeness ?? 0) ? best : undefined;
    const reworded = selected && likeness(words, wordsOf(selected)) >= ALIKE / 2 ? selected : undefined;
    return closest?.likeness === 1 ? closest.element : (this.#inItsPlace() ?? closest?.element ?? reworded);
  }

  /** The new element between its two neighbours, if there is one. */
  #inItsPlace(): Element | undefined {
    const { parent, previous, next } = this.#place ?? {};
    if (!parent?.isConnected || [previous, next].some((sibling) => sibling && sibling.parentElement !== parent)) return;
    const between = previous ? previous.nextElementSibling : parent.firstElementChild;
    return between && between !== next ? between : undefined;
  }
}

function quoteOf(element: Element, selection: Range): Quote {
  const before = new Range();
  before.selectNodeContents(element);
  const after = before.cloneRange();
  before.setEnd(selection.startContainer, selection.startOffset);
  after.setStart(selection.endContainer, selection.endOffset);
  const whole = tidy(element.textContent);
  const start = tidy(before.toString()).length;
  return quoteAt(whole, start, Math.max(start, whole.length - tidy(after.toString()).length));
}

function quoteAt(whole: string, start: number, end: number): Quote {
  const last = Math.min(end, start + MAX_SELECTED);
  const [longest] = CONTEXT_LENGTHS;
  return {
    before: whole.slice(Math.max(0, start - longest), start),
    text: whole.slice(start, last).toWellFormed(),
    after: whole.slice(last, last + longest),
  };
}

/** What stands now where the quote stood. If that can't be told, the whole element is meant. */
function quoteNow({ before, text, after }: Quote, whole: string): Quote | undefined {
  const unchanged = whole.indexOf(before + text + after);
  if (unchanged >= 0) return quoteAt(whole, unchanged + before.length, unchanged + before.length + text.length);
  for (const length of CONTEXT_LENGTHS) {
    const head = before.trimStart().slice(-length);
    const tail = after.trimEnd().slice(0, length);
    const headAt = whole.indexOf(head);
    const start = headAt + head.length;
    const end = tail ? whole.indexOf(tail, start) : whole.length;
    if (headAt >= 0 && end > start) return quoteAt(whole, start, end);
  }
  const moved = whole.indexOf(text);
  return moved >= 0 ? quoteAt(whole, moved, moved + text.length) : undefined;
}

/** From 0 to 1, which only the same text reaches. */
function likeness(one: string, other: string): number {
  if (one === other) return 1;
  const [these, those] = [one, other].map((text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu)));
  const shared = [...these].filter((word) => those.has(word)).length;
  return shared / (Math.max(these.size, those.size) + 0.5);
}
