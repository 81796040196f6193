/** Vue and Alpine draw from templates in the page's markup. What they have drawn, saved there, would break those for good. */

import type { Copy } from "./copy";
import { own, parentOf } from "./nodes";
import { type Rendering, topOfRendering } from "./rendering";
import { rowsOf } from "./row-marks";

/** What it makes stands right after it. */
const ALPINE = "template:is([x-for], [x-if])";

const hasAlpine = (): boolean => "Alpine" in window;

/** Whether markup has Vue's directives, or a template in a script. */
export const isTemplate = (node: Node): boolean =>
  node instanceof Element &&
  [node, ...own(node).querySelectorAll("*")].some(
    (element) =>
      own(element).matches("script[type*=template i]") ||
      own(element)
        .getAttributeNames()
        .some((name) => name.startsWith("v-") || (name.startsWith("@") && !hasAlpine())),
  );

export class Templates {
  /** Elements whose whole content a library has drawn from the template that the file has there. */
  readonly #filled = new WeakSet<Node>();

  constructor(
    private readonly copy: Copy,
    private readonly rendering: Rendering,
  ) {}

  /** Takes an element that rendering has changed. */
  note(element: Node): void {
    if (!this.rendering.gapped.has(element)) return;
    const parts = rowsOf(this.copy.twinOf(element) ?? element);
    if (
      parts.every((part) => this.rendering.replaced.has(part)) &&
      parts.some(isTemplate) &&
      !rowsOf(element).some(isTemplate)
    )
      this.#filled.add(element);
  }

  /** The changes that are in what a template has made. */
  among(records: MutationRecord[]): Set<MutationRecord> {
    return new Set(records.filter((record) => this.#isInFilled(record) || (hasAlpine() && this.#isAlpines(record))));
  }

  #isInFilled({ target }: MutationRecord): boolean {
    for (let at: Node | null = target; at; at = parentOf(at)) if (this.#filled.has(at)) return true;
    return false;
  }

  #isAlpines({ target, addedNodes }: MutationRecord): boolean {
    const made = this.copy.twinOf(target) ? [...addedNodes] : [topOfRendering(this.copy, target)];
    return made.some((node) => node && !this.copy.twinOf(node) && this.#followsTemplate(node));
  }

  #followsTemplate(node: Node): boolean {
    if (!(node instanceof Element)) return false;
    let previous = own(node).previousElementSibling;
    while (previous && !this.copy.twinOf(previous)) previous = own(previous).previousElementSibling;
    return previous !== null && own(previous).matches(ALPINE);
  }
}
