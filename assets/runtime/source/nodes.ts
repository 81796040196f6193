/** Small tools for nodes of the page and of its copy. */

/** Elements that are made to hold the person's work. */
export const TAKES_WORK = "[editable], [persist], [contenteditable]";

/** A form's fields hide its properties of the same name, such as `remove` or `attributes`. This sees past them. */
export function own<T extends Node>(node: T): T {
  if (!(node instanceof HTMLFormElement)) return node;
  return new Proxy(node, {
    get(form: T, key: string | symbol): unknown {
      const value = Reflect.get(HTMLFormElement.prototype, key, form);
      return typeof value === "function" ? value.bind(form) : value;
    },
  });
}

/** The node whose children are written as this one's. */
export const contentOf = (node: Node): Node => (node instanceof HTMLTemplateElement ? node.content : node);

export function childrenOf(node: Node): ChildNode[] {
  const children: ChildNode[] = [];
  for (let child = own(contentOf(node)).firstChild; child; child = own(child).nextSibling) children.push(child);
  return children;
}

export const parentOf = (node: Node): Node | null => own(node).parentNode;
export const textOf = (node: Node): string => own(node).textContent ?? "";
export const markupOf = (node: Node): string | null => (node as Element).outerHTML ?? node.nodeValue;
export const remove = (node: Node): void => own(node as ChildNode).remove();
export const isBlank = (node: Node): boolean => node instanceof Text && node.data.trim() === "";

export function elementAt(node: Node): Element | null {
  return node instanceof Element ? node : node.parentElement;
}

/** Whether the person can type in the node. */
export const isTyped = (node: Node): boolean => {
  const element = elementAt(node);
  return element instanceof HTMLElement && own(element).isContentEditable;
};

export function keepsSpaces(node: Node): boolean {
  const element = elementAt(node);
  return element !== null && /^(pre|break-spaces)/.test(getComputedStyle(element).whiteSpace);
}

export function closest(node: Node, selector: string): Element | null {
  const element = elementAt(node);
  return element && own(element).closest(selector);
}

/** Whether the element, or one inside it, matches. */
export function holds(node: Node, selector: string): boolean {
  return node instanceof Element && (own(node).matches(selector) || own(node).querySelector(selector) !== null);
}

/** Whether the node is in a document, or in a template. */
export function isAttached(node: Node): boolean {
  return own(node).isConnected || own(node).getRootNode() instanceof DocumentFragment;
}

/** The list at a key, which is added if it is missing. */
export function listAt<K, V>(map: Map<K, V[]>, key: K): V[] {
  let list = map.get(key);
  if (!list) {
    list = [];
    map.set(key, list);
  }
  return list;
}

/** Children that are in their place stay there, since a move would reset them. */
export function setChildren(parent: Node, wanted: Set<Node>): void {
  const content = own(contentOf(parent));
  for (const child of childrenOf(parent)) if (!wanted.has(child)) remove(child);
  let next = content.firstChild;
  for (const child of wanted) {
    if (child === next) next = own(child).nextSibling;
    else content.insertBefore(child, next);
  }
}
