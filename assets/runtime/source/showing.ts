/** The view of a patch that carries it to the page, around what scripts have rendered. Nodes that move keep their state. */

import { isFieldFocused, select, selectionEnds } from "../caret";
import { isCode, needsReload } from "../regions";
import { changedValue, setAttribute } from "./attributes";
import { type Control, isPersisted, readState } from "./controls";
import type { Copy } from "./copy";
import { withPlainSpaces } from "./marked-up";
import type { Leaf } from "./mirror";
import { childrenOf, contentOf, isBlank, own, parentOf, remove, textOf } from "./nodes";
import type { Patch, View } from "./patch";
import type { HeldSelection } from "./selection";
import { openTag } from "./serialize";
import { editText, type TextEdit } from "./text";

export class Showing implements View {
  /** The elements of the page that show a change. */
  readonly changed = new Set<Element>();
  /** The page's new nodes, and those that it has lost. */
  readonly added: Node[] = [];
  readonly removed: Node[] = [];
  /** The places that have lost or gained a child, or in which one has moved. */
  readonly children: [parent: Node, child: Node][] = [];
  /** The attributes that have changed, and the texts. */
  readonly attributes: [element: Element, name: string, before: string | null][] = [];
  readonly texts: Node[] = [];
  /** Elements of the copy in which a change could not be shown, because rendering has replaced that part. */
  readonly missed = new Set<Element>();
  /** A script or its data has changed. */
  changesScripts = false;
  readonly #fields = new Set<Element>();
  readonly #copy: Copy;

  constructor(
    copy: Copy,
    private readonly selection?: HeldSelection,
  ) {
    this.#copy = copy;
  }

  show(patch: Patch): void {
    patch.apply(this);
    for (const copied of this.#fields) this.#showField(copied as HTMLTextAreaElement);
    this.changesScripts ||= patch.leavesData || patch.touched.all().some(({ element }) => needsReload(element));
    this.selection?.restore([...this.changed]);
  }

  attribute(copied: Element, name: string, before: string | null): void {
    const element = this.#copy.shown(copied);
    if (!element) return void this.missed.add(copied);
    const value = changedValue(name, own(element).getAttribute(name), before, own(copied).getAttribute(name));
    // Without its attribute, a modal dialog would be hidden and still block the page.
    if (element instanceof HTMLDialogElement && name === "open" && value === null) element.close();
    else setAttribute(element, name, value);
    if (/^(value|checked|selected)$/.test(name) && isPersisted(element)) readState(element, copied as Control);
    this.changed.add(element);
    this.attributes.push([element, name, before]);
  }

  text(parent: Element, leaf: Leaf, edits: TextEdit[]): void {
    if (this.#isField(parent)) {
      const field = this.#copy.twinOf(parent) as HTMLTextAreaElement;
      if (!isPersisted(field) || field.value !== leaf.text) return;
      for (const { from, to, text } of edits.toReversed()) field.setRangeText(text, from, to, "preserve");
      return;
    }
    const nodes = leaf.nodes.map((node) => this.#copy.shown(node));
    const isAsInFile = nodes.every(
      (node, i) => node && withPlainSpaces(node.data) === withPlainSpaces(leaf.nodes[i]?.data ?? ""),
    );
    if (!isAsInFile) {
      if (leaf.text.trim() || edits.some(({ text }) => text.trim())) this.missed.add(parent);
      return;
    }
    this.selection?.editing(nodes as CharacterData[], edits);
    editText(nodes as CharacterData[], leaf.text, edits);
    const element = this.#copy.twinOf(parent) as Element;
    this.changed.add(element);
    this.texts.push(...(nodes as Node[]));
  }

  removing(parent: Element, copied: ChildNode): void {
    if (this.#isField(parent)) return;
    const node = this.#copy.shown(copied);
    if (copied instanceof Element) {
      this.changesScripts ||= [copied, ...own(copied).querySelectorAll("script")].some(isCode);
    }
    if (!node) return void (isBlank(copied) || this.missed.add(parent));
    this.selection?.removing(node);
    this.removed.push(node);
    this.children.push([parentOf(node) as Node, node]);
    remove(node);
  }

  inserted(parent: Element, copies: ChildNode[], held: Set<Node>): void {
    if (this.#isField(parent)) return;
    const element = this.#copy.shown(parent);
    if (!element) return void this.missed.add(parent);
    // A page that writes the file by its own means shows these nodes already.
    if (held.size === 0)
      this.#copy.linkEqual(
        element,
        copies.filter((copied) => textOf(copied).trim()),
      );
    const isNew = new Set(copies.filter((copied) => !this.#copy.twinOf(copied)));
    const rendered = childrenOf(element).filter((child) => !this.#copy.twinOf(child));
    const next = this.#placeFor(copies, element);
    for (const copied of copies) {
      if (!isNew.has(copied)) continue;
      const waiting: [Node, Node][] = [];
      const node = this.#create(copied, held, waiting);
      const stale = rendered.find((other) => isSameThing(other, copied));
      own(contentOf(element)).insertBefore(node, stale?.isConnected ? stale : next?.parentNode ? next : null);
      if (stale) remove(stale);
      for (const [marker, moving] of waiting) {
        this.#move(moving, parentOf(marker) as Node, marker);
        remove(marker);
      }
      this.added.push(node);
      this.children.push([contentOf(element), node]);
      if (!isBlank(node)) this.changed.add(node instanceof Element ? node : element);
    }
  }

  moved(parent: Element, copied: ChildNode): void {
    const [element, node] = [this.#copy.shown(parent), this.#copy.twinOf(copied)];
    const isGone = !node || !this.#wasShown(node);
    if (!element || isGone) return void (isBlank(copied) || this.missed.add(parent));
    this.#move(node, contentOf(element), this.#placeFor([copied], element));
    if (node instanceof Element) this.changed.add(node);
  }

  #wasShown(node: Node): boolean {
    const root = own(node).getRootNode();
    return root === document || root instanceof DocumentFragment || this.removed.includes(root);
  }

  /** The node of the page before which these siblings of the copy belong. */
  #placeFor(copies: Node[], parent: Element): Node | null {
    const content = contentOf(parent);
    const previous = this.#copy.neighbour(copies[0] as Node, "previousSibling", content);
    if (previous) return own(previous).nextSibling;
    const next = this.#copy.neighbour(copies.at(-1) as Node, "nextSibling", content);
    const copied = parentOf(copies[0] as Node) as Node;
    const hasReplacedSiblings =
      !next && childrenOf(copied).some((child) => !isBlank(child) && !copies.includes(child as Node));
    if (hasReplacedSiblings) this.missed.add(this.#copy.twinOf(parent) as Element);
    return next ?? own(content).firstChild;
  }

  /** Makes a twin. Where a node moves in, it leaves a marker, since only a move within the page keeps state. */
  #create(copied: Node, held: Set<Node>, waiting: [marker: Node, moving: Node][]): Node {
    const moving = held.has(copied) ? this.#copy.twinOf(copied) : undefined;
    if (moving && this.#wasShown(moving)) {
      const marker = new Comment();
      waiting.push([marker, moving]);
      return marker;
    }
    // A custom element that is made in the page would run its constructor before it has its children.
    const node = own(copied).cloneNode();
    this.#copy.link(node, copied);
    for (const child of childrenOf(copied)) own(contentOf(node)).appendChild(this.#create(child, held, waiting));
    return node;
  }

  #move(node: Node, parent: Node, before: Node | null): void {
    if (node === before) return;
    this.children.push([parentOf(node) ?? parent, node], [parent, node]);
    const content: Node & { moveBefore?: (node: Node, before: Node | null) => void } = own(parent);
    const focused = own(node).contains(document.activeElement) ? (document.activeElement as HTMLElement) : undefined;
    const ends = isFieldFocused() ? undefined : selectionEnds();
    if (content.moveBefore && content.isConnected && own(node).isConnected) content.moveBefore(node, before);
    else content.insertBefore(node, before);
    focused?.focus({ preventScroll: true });
    if (ends?.every((end) => own(node).contains(end.node))) select(...ends);
  }

  /** A textarea's text is shown as a whole, once the patch is through. */
  #isField(copied: Element): boolean {
    const isField = copied instanceof HTMLTextAreaElement && this.#copy.shown(copied) !== undefined;
    if (isField) this.#fields.add(copied);
    return isField;
  }

  #showField(copied: HTMLTextAreaElement): void {
    const field = this.#copy.twinOf(copied) as HTMLTextAreaElement;
    if (isPersisted(field)) readState(field, copied);
    else (field as HTMLTextAreaElement).defaultValue = copied.defaultValue;
    this.changed.add(field);
    this.texts.push(field);
  }
}

/** Another tab has saved a part that this one has rendered too, such as today's entry of a diary. */
function isSameThing(rendered: Node, copied: Node): boolean {
  if (!(rendered instanceof Element && copied instanceof Element)) return false;
  const isNamed = own(copied)
    .getAttributeNames()
    .some((name) => /^(id$|data-)/.test(name));
  return isNamed && openTag(rendered) === openTag(copied);
}
