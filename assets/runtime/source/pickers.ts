/** Knows what opens over the page when a field gets the focus, such as a calendar. Saved, it would stand there dead. */

export class Pickers {
  readonly #opened = new WeakSet<Node>();
  /** The body's last element before the running focus event. */
  #last: Element | null | undefined;

  constructor() {
    const begin = (): void => {
      this.#last = document.body?.lastElementChild;
    };
    // When a script gives the focus, the page's changes are only heard of after both events.
    const end = (): void => {
      for (let added = this.#last?.nextElementSibling; added; added = added.nextElementSibling) this.#opened.add(added);
      this.#last = undefined;
    };
    addEventListener("focus", begin, true);
    addEventListener("focusin", end);
  }

  opensOne({ target, addedNodes }: MutationRecord): boolean {
    const isFocusing = /^focus(in)?$/.test(window.event?.type ?? "");
    const isPicker = (node: Node): boolean =>
      node instanceof Element &&
      (isFocusing || this.#opened.has(node)) &&
      /absolute|fixed/.test(getComputedStyle(node).position);
    return target === document.body && [...addedNodes].some(isPicker);
  }
}
