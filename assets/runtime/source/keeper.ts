/** Writes nodes of the page into the copy. Which of them are the person's work is decided in work.ts. */

import { withoutOurHost } from "../address";
import { withoutSwapMark } from "../loads";
import { isFrozen, isUnsaved } from "../regions";
import { Absent } from "./absent";
import { changedValue, setAttribute, stylesIn } from "./attributes";
import { type Control, isPersisted, writeState } from "./controls";
import { type Copy, SERVED_ATTRIBUTES } from "./copy";
import { childrenOf, closest, contentOf, markupOf, own, parentOf, setChildren, TAKES_WORK } from "./nodes";
import { isOutsidersAttribute, isOutsidersElement, withoutOutsidersStyles } from "./outsiders";
import { isBound, isDirective, isFilledIn, withoutStateClasses } from "./template-syntax";
import type { Templates } from "./templates";

const TAB_ATTRIBUTES = [...SERVED_ATTRIBUTES, "savestatus", "editmode", "pageowner"];

const HOLDS_ADDRESSES = /(href|src|srcset|^poster|^data|^background|^style)$/;

const WRAPPER_DEPTH = 3;

export class Keeper {
  /** The nodes whose twins have been put in place since this was last cleared. */
  readonly placed = new Set<Node>();
  /** Those of them whose twins have kept their children, which the page shows in another form. */
  readonly keptWhole = new Set<Node>();

  /** Nodes that each load adds to the file's content, with their markup. They stay rendering while they have it. */
  readonly decorations = new WeakMap<Node, string | null>();
  /** Gives a new element's twin its content, if that is not what the element shows. Says whether it has. */
  fillsTwin?: (element: Element, twin: Element) => boolean;

  /** Hears of a pasted element that shows its twin's children in another form. */
  onRenderedCopy?: (element: Element) => void;
  readonly absent: Absent;

  /** With `templates`, `all` leaves those as the file has them. */
  constructor(
    private readonly copy: Copy,
    private readonly templates?: Templates,
  ) {
    this.absent = new Absent(copy, (node) => this.isKeptOut(node));
  }

  /** Whether the node, with everything in it, stays out of the file unless the file has it already. */
  isKeptOut(node: Node): boolean {
    const decoration = this.decorations.get(node);
    if (decoration && !this.copy.twinOf(node) && decoration === markupOf(node)) return true;
    if (!(node instanceof Element))
      return !(node instanceof Text || node instanceof Comment || node instanceof DocumentFragment);
    return isUnsaved(node) || isOutsidersElement(node, this.copy.root);
  }

  /** Whether a node is outside of all that stays out of the file, or stays in it as it was written. */
  isSaved(node: Node): boolean {
    for (let at: Node | null = node; at && at !== document; at = parentOf(at)) {
      if (!(at instanceof Element)) continue;
      if (this.copy.twinOf(at) ? isUnsaved(at) : this.isKeptOut(at)) return false;
      if (at !== node && isFrozen(at) && this.copy.twinOf(at)) return false;
    }
    return true;
  }

  isSavedAttribute(element: Element, name: string): boolean {
    if (element === document.documentElement && TAB_ATTRIBUTES.includes(name)) return false;
    if (name === "contenteditable") return !own(element).hasAttribute("editable");
    // No markup opens a dialog as a modal one, so it would come back as another kind.
    if (name === "open" && element instanceof HTMLDialogElement) return !element.matches(":modal");
    return !isOutsidersAttribute(name);
  }

  /** Carries the change of an attribute since it was `before`. */
  attribute(element: Element, name: string, before: string | null): void {
    const twin = this.copy.twinOf(element) as Element;
    const [old, now] = [cleaned(name, before), cleaned(name, own(element).getAttribute(name))];
    // Setting any property has the browser respell the whole style.
    if (old === now || (name === "style" && [...stylesIn(old)].join() === [...stylesIn(now)].join())) return;
    const value = changedValue(name, own(twin).getAttribute(name), old, now);
    // A script that sets a style and takes it off again leaves an empty one behind.
    setAttribute(twin, name, name === "style" ? value || null : value);
  }

  /** The node if the file has it, or else the file's nodes that it is a rendered wrapper around. */
  sourceIn(node: Node, depth = WRAPPER_DEPTH): Node[] {
    if (this.copy.twinOf(node)) return [node];
    return depth > 0 ? childrenOf(node).flatMap((child) => this.sourceIn(child, depth - 1)) : [];
  }

  /** Puts the twins of some children where those are in the page. A rendered wrapper that has only `moved` stays rendering. */
  place(parent: Node, children: Set<Node>, moved: Set<Node>): void {
    const content = contentOf(this.copy.twinOf(parent) as Node);
    const isInPlace = (node: Node): boolean => parentOf(this.copy.twinOf(node) as Node) === content;
    const twinBeside = (node: Node, side: "previousSibling" | "nextSibling"): Node | undefined => {
      for (let sibling = own(node)[side]; sibling; sibling = own(sibling)[side]) {
        const source = children.has(sibling) ? [] : this.sourceIn(sibling).filter(isInPlace);
        if (source.length > 0) return this.copy.twinOf(source.at(side === "nextSibling" ? 0 : -1));
      }
      return undefined;
    };
    for (const child of childrenOf(parent)) {
      if (!children.delete(child) || this.isKeptOut(child)) continue;
      // Code that adds a script or a style on first use does so again after each load, and a saved script would run too early.
      const isNew = child instanceof Element && !this.copy.twinOf(child);
      if (isNew && own(child).matches("script[src]") && !closest(parent, TAKES_WORK)) continue;
      if (this.#repeatsHead(child)) continue;
      const wrapped = moved.has(child) ? this.sourceIn(child) : [];
      const twins = (wrapped.length > 0 ? wrapped : [child]).map((node) => this.#twinFor(node, false));
      const previous = twinBeside(child, "previousSibling");
      let next = previous ? own(previous).nextSibling : (twinBeside(child, "nextSibling") ?? null);
      for (const twin of twins) {
        if (twin === next) next = own(twin).nextSibling;
        else own(content).insertBefore(twin, next);
      }
    }
  }

  /** Makes the copy like the page, rendering and all. */
  all(): void {
    this.#twinFor(document.documentElement, true);
    this.placed.clear();
  }

  /** What the file would get for an element that is out of the page. */
  savedForm(element: Element): Element {
    const twin = this.#twinFor(element, false) as Element;
    this.placed.clear();
    this.keptWhole.clear();
    this.absent.note(element);
    return twin;
  }

  /** A node that is in the file keeps its twin as it is, unless `afresh`. */
  #twinFor(node: Node, afresh: boolean): Node {
    const known = this.copy.twinOf(node);
    this.placed.add(node);
    // One that has been out of the page may have changed unseen.
    if (known && own(known).isConnected && (!afresh || this.isKeptOut(node))) return known;
    const twin = known ?? this.copy.link(node, this.copy.root.ownerDocument.importNode(node));
    const isTemplate = this.templates && isFilledIn(twin.nodeValue, node.nodeValue);
    if (twin instanceof CharacterData && twin.data !== node.nodeValue && !isTemplate)
      twin.data = node.nodeValue as string;
    if (!(node instanceof Element && twin instanceof Element)) return twin;
    const note = known && !afresh ? this.absent.noteOf(node) : undefined;
    if (note) this.#attributesSince(node, note.attributes);
    else this.#attributes(node, twin, !known);
    const holdsState = node instanceof HTMLTextAreaElement && isPersisted(node);
    const isFixed = known ? isFrozen(node) && !note?.original : this.fillsTwin?.(node, twin);
    if (note && this.absent.isAsRendered(node)) this.#keepChildren(node, twin, note.original);
    else if (known && this.templates?.drawsIn(node)) this.#refreshChildren(node);
    else if (!holdsState && !isFixed) this.#children(node, twin, afresh);
    if (own(node).isConnected) this.absent.forget(node);
    if (isPersisted(node)) writeState(node, twin as Control);
    return twin;
  }

  /** Whether a script has added to the head what the file has there already. */
  #repeatsHead(node: Node): boolean {
    if (!(node instanceof Element) || parentOf(node) !== document.head || this.copy.twinOf(node)) return false;
    return childrenOf(this.copy.twinOf(document.head) as Node).some((other) => other.isEqualNode(node));
  }

  #attributesSince(element: Element, before: Map<string, string>): void {
    for (const name of new Set([...before.keys(), ...own(element).getAttributeNames()]))
      if (this.isSavedAttribute(element, name)) this.attribute(element, name, before.get(name) ?? null);
  }

  #keepChildren(element: Element, twin: Element, original?: Element): void {
    this.keptWhole.add(element);
    for (const copied of childrenOf(twin)) {
      const child = this.copy.twinOf(copied);
      if (child instanceof Element && own(element).contains(child)) this.#twinFor(child, false);
    }
    if (original && own(element).isConnected) this.onRenderedCopy?.(element);
  }

  #refreshChildren(element: Element): void {
    for (const child of childrenOf(element)) if (this.copy.twinOf(child)) this.#twinFor(child, true);
  }

  #attributes(element: Element, twin: Element, isNew: boolean): void {
    const isTemplate = (name: string): boolean =>
      isDirective(name) ||
      isBound(twin, name) ||
      isFilledIn(own(twin).getAttribute(name), own(element).getAttribute(name));
    for (const name of new Set([...own(twin).getAttributeNames(), ...own(element).getAttributeNames()])) {
      if (this.templates && !isNew && isTemplate(name)) continue;
      if (this.isSavedAttribute(element, name)) {
        const value = own(element).getAttribute(name);
        // What the file has already is its author's.
        if (isNew || value !== own(twin).getAttribute(name)) setAttribute(twin, name, cleaned(name, value));
      } else if (isNew && !(isOutsidersAttribute(name) && this.copy.root.querySelector(`[${CSS.escape(name)}]`))) {
        setAttribute(twin, name, null);
      }
    }
  }

  #children(element: Element, twin: Element, afresh: boolean): void {
    const content = contentOf(twin);
    const saved = childrenOf(element).filter(
      (child) =>
        !(this.isKeptOut(child) || this.#repeatsHead(child)) || parentOf(this.copy.twinOf(child) ?? child) === content,
    );
    setChildren(twin, new Set(saved.map((child) => this.#twinFor(child, afresh))));
  }
}

function cleaned(name: string, value: string | null): string | null {
  if (name === "class") return withoutStateClasses(value);
  const kept = name === "style" ? withoutOutsidersStyles(value) : value && withoutSwapMark(value);
  return kept && HOLDS_ADDRESSES.test(name) ? withoutOurHost(kept) : kept;
}
