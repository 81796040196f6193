/** What the page's scripts have read of it. What they made of the page can depend on that, and on nothing else. */

import { watch } from "./wrap";

/** A search is noted as its selector, after one of these. */
export const ALL = "+";
export const FIRST = "1";
export const CHILDREN = `${ALL}:scope>*`;
/** All that is in a node. */
export const MARKUP = "markup";
/** Its text. A page that saves itself notes only an empty one. */
export const TEXT = "text";

/** Past this many different reads of one node, all of it counts as read. */
const MOST = 1000;

export class Reads {
  /** The reads of each node that scripts have been given. A search has the nodes that it found the first time. */
  readonly of = new WeakMap<Node, Map<string, Node[]>>();
  /** The nodes whose text they have read. */
  readonly texts = new WeakSet<Node>();
  /** Who is running, until the next microtask. Reading the stack is too slow to do for each call. */
  isPage: boolean | undefined;

  /** `counts` can leave out some of the page's own reads. */
  constructor(private readonly counts?: () => boolean) {
    const roots = [Document, Element, DocumentFragment] as { prototype: Node }[];
    const all = (selector: string, root: Node, nodes: Iterable<Node>): void => this.note(root, ALL + selector, nodes);
    watch(roots, "querySelectorAll", (root, nodes: NodeList, selector) => {
      all(selector, root, nodes);
      if (this.isCounted()) for (const node of nodes) this.give(node);
    });
    watch(roots, "querySelector getElementById", (root, node: Node | null, argument, name) => {
      const isById = name !== "querySelector";
      // An empty id makes no selector.
      if (argument && !(node && isById))
        this.note(root, FIRST + (isById ? `#${CSS.escape(argument)}` : argument), [node ?? []].flat());
      this.give(node);
    });
    watch(roots, "getElementsByTagName", (root, nodes: NodeList, name) =>
      all(name === "*" ? name : CSS.escape(name), root, nodes),
    );
    watch(roots, "getElementsByClassName", (root, nodes: NodeList, names) =>
      all(`[class]${`${names}`.replace(/\s*(\S+)\s*/g, (_, name) => `.${CSS.escape(name)}`)}`, root, nodes),
    );
    watch([HTMLTableElement, HTMLTableSectionElement] as typeof roots, "rows", (root, nodes: NodeList) =>
      all("tr", root, nodes),
    );
    watch([Node, ...roots], "children childNodes childElementCount hasChildNodes", (node) => this.children(node));
    // These are also how a script asks whether an element is empty.
    watch([Node, Element], "firstChild lastChild firstElementChild lastElementChild", (node, child: Node | null) =>
      child ? this.give(child) : this.children(node),
    );
    watch([Node, HTMLElement], "textContent innerText", (node, text: string | null) => {
      if (this.isCounted()) this.texts.add(node);
      if (text?.trim()) return;
      this.children(node);
      this.note(node, TEXT);
    });
    watch([Node, Element], "innerHTML outerHTML cloneNode", (node) => this.note(node, MARKUP, ownChildren(node)));
  }

  note(node: Node, what: string, found?: Iterable<Node>): void {
    if (!this.isCounted()) return;
    let reads = this.of.get(node) ?? UNREAD;
    if (reads.has(what)) return;
    if (reads === UNREAD) {
      reads = new Map();
      this.of.set(node, reads);
    }
    reads.set(reads.size < MOST ? what : MARKUP, found ? [...found] : NONE);
  }

  give(node: Node | null): void {
    if (node && this.isCounted() && !this.of.has(node)) this.of.set(node, UNREAD);
  }

  children(node: Node): void {
    if (this.isCounted()) this.note(node, CHILDREN, ownChildren(node));
  }

  /** The runtime's own reads don't count, and nor do those from a console, except in WebKit. */
  isCounted(): boolean {
    if (this.isPage === undefined) {
      const stack = `${new Error().stack}`;
      this.isPage = /:\/\/|data:/.test(stack) && !stack.includes(`${location.origin}/_/`) && (this.counts?.() ?? true);
      later(() => {
        this.isPage = undefined;
      });
    }
    return this.isPage;
  }
}

const UNREAD = new Map<string, Node[]>();
const NONE: Node[] = [];
const later = queueMicrotask;
const NOTHING = document.createElement("p");
const ownChildren = (node: Node): HTMLCollection => childElements.call(node instanceof Element ? node : NOTHING);
const childElements = Object.getOwnPropertyDescriptor(Element.prototype, "children")?.get as () => HTMLCollection;
