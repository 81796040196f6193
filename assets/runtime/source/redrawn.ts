/** Notes where rendering has drawn the file's own content again in another form, so that the new form holds the data. */

import type { Copy } from "./copy";
import { childrenOf, closest, isBlank, own, TAKES_WORK, textOf } from "./nodes";
import type { Rendering } from "./rendering";
import { isDrawnFrom } from "./template-syntax";
import { isMost, shownWords } from "./words";

export class Redrawn {
  /** Code that is only text in the file, and that a highlighter has marked up. */
  readonly highlighted = new WeakSet<Node>();
  /** Elements in which rendering has split or joined the source's text nodes, so that a twin may have more or less text. */
  readonly split = new WeakSet<Node>();
  /** Nodes of the copy. */
  readonly #redrawn = new WeakSet<Node>();

  constructor(
    private readonly copy: Copy,
    private readonly rendering: Rendering,
  ) {}

  /** Whether the element's children are drawn from those that the file has. */
  hasOwnData(parent: Node): boolean {
    return this.in(parent).length > 0;
  }

  note(parent: Node): void {
    if (!this.rendering.gapped.has(parent)) return;
    const text = textOf(parent);
    const twin = this.copy.twinOf(parent) as Node;
    const isOnlyText = childrenOf(twin).every((child) => child instanceof Text);
    if (isOnlyText && closest(parent, "pre, code") && text === textOf(twin)) this.highlighted.add(parent);
    // A row that is only filtered out may share words with those that stay.
    const isList = childrenOf(parent).some(
      (child) => child instanceof Element && own(child).matches("li, tr") && this.copy.twinOf(child),
    );
    const drawn = isList ? childrenOf(parent).filter((child) => !this.copy.twinOf(child)) : [parent];
    const shown = drawn.map((part) => textOf(part) + sourcesIn(part).join()).join("");
    for (const copied of this.rendering.missingIn(parent)) {
      if (!this.rendering.replaced.has(copied) || this.#redrawn.has(copied) || isPattern(copied)) continue;
      if (copied instanceof Element && !closest(parent, TAKES_WORK) && isDrawnFrom([copied], () => childrenOf(parent)))
        continue;
      const words = copied instanceof Element ? [...shownWords(copied), ...sourcesIn(copied)] : [];
      if (copied instanceof Text ? !isBlank(copied) : words.length > 0 && isMost(words, (word) => shown.includes(word)))
        this.#redrawn.add(copied);
    }
  }

  /** Takes nodes of the copy that the page is known to show in another form. */
  add(copies: Node[]): void {
    for (const copied of copies) this.#redrawn.add(copied);
  }

  /** Takes in a copy of an element that rendering had changed. */
  noteCopy(element: Element): void {
    const isSplit = (child: Node): boolean =>
      child instanceof Text && (this.copy.twinOf(child) ?? child).data !== child.data;
    const children = childrenOf(element);
    if (children.length > 1 && children.some(isSplit)) this.split.add(element);
    if (this.rendering.missingIn(element).length === 0) return;
    this.rendering.lacksChildren(element);
    this.note(element);
  }

  /** The children of the element's twin that it shows in another form. */
  in(parent: Node): Node[] {
    return this.rendering.gapped.has(parent)
      ? this.rendering.missingIn(parent).filter((copied) => this.#redrawn.has(copied))
      : [];
  }
}

/** Scripts keep a pattern for new rows hidden, or find it by its id. */
function isPattern(copied: Node): boolean {
  if (!(copied instanceof Element)) return false;
  const id = own(copied).getAttribute("id");
  return own(copied).matches("[hidden], template, script, style") || (id !== null && !document.getElementById(id));
}

function sourcesIn(node: Node): string[] {
  if (!(node instanceof Element)) return [];
  const elements = [node, ...own(node).querySelectorAll("img, input")];
  return elements.flatMap((element) => own(element).getAttribute("src") ?? own(element).getAttribute("value") ?? []);
}
