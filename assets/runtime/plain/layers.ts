/** A plain page may write itself out, to a download or a file handle, where the app can't take our elements out again. */

import { withoutSwapMark } from "../loads";

const LAYER = /<(htmlclay-[a-z-]+) clay="no-save[^>]*><\/\1>/g;

export function hideLayersFromCopies(): void {
  const root = document.documentElement;
  for (const name of ["outerHTML", "innerHTML"]) {
    Object.defineProperty(root, name, {
      configurable: true,
      get: () => withoutSwapMark(Reflect.get(Element.prototype, name, root).replace(LAYER, "")),
      set: (html) => Reflect.set(Element.prototype, name, html, root),
    });
  }
  const cloneNode = (deep?: boolean): Node => {
    const clone = Node.prototype.cloneNode.call(root, deep) as Element;
    for (const child of [...clone.children]) if (child.localName.startsWith("htmlclay-")) child.remove();
    return clone;
  };
  Object.defineProperty(root, "cloneNode", { configurable: true, writable: true, value: cloneNode });
}
