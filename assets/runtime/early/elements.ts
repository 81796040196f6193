/** Notes the fixed markup that a custom element adds to its content when it is connected, as it does on each load. */

import { markupOf } from "../source/nodes";
import { type Causes, wrap } from "./cause";

export function followElements(causes: Causes): void {
  wrap(CustomElementRegistry.prototype, "define", (call, values) => {
    const kind = values[1] as CustomElementConstructor | undefined;
    wrap(kind?.prototype, "connectedCallback", (connect, given, self) => {
      const element = self as Element;
      if (causes.actedAt === undefined || !element.hasChildNodes() || holdsData(element)) return connect(given);
      const observer = new MutationObserver(() => {});
      observer.observe(element, { subtree: true, childList: true, attributes: true, characterData: true });
      try {
        return connect(given);
      } finally {
        const records = observer.takeRecords();
        observer.disconnect();
        const added = records.flatMap(({ addedNodes }) => [...addedNodes]);
        const onlyAdds = records.every(({ type, removedNodes }) => type === "childList" && removedNodes.length === 0);
        if (onlyAdds && added.every((node) => isWrittenIn(String(element.constructor), node))) {
          for (const node of added) causes.decorations.set(node, markupOf(node));
        }
      }
    });
    return call(values);
  });
}

/** What an element was handed as a property reaches the file only through what it draws. */
const holdsData = (element: Element): boolean =>
  Object.values(element).some((value) => value && typeof value !== "function" && !(value instanceof Node));

/** Whether all of a node's text and attribute values are spelled out in the code, and it has no field to fill in. */
function isWrittenIn(code: string, node: Node): boolean {
  const has = (text: string): boolean =>
    !text.trim() ||
    [`>${text}<`, `"${text}"`, `'${text}'`, `\`${text}\``, `=${text}>`].some((form) => code.includes(form));
  if (!(node instanceof Element)) return has(node.nodeValue ?? "");
  return (
    !(node instanceof HTMLFormElement || node.matches("input, textarea, select, [editable], [contenteditable]")) &&
    [...node.attributes].every(({ value }) => has(value)) &&
    [...node.childNodes].every((child) => isWrittenIn(code, child))
  );
}
