/** Runs the scripts that a patch has added. A script that is only put in the page stays inert. */

import { isCode } from "./regions";
import { own } from "./source/nodes";

export function runScriptsIn(added: Node[]): void {
  const roots = added.filter((node) => node instanceof Element);
  for (const inert of roots.flatMap((root) => [root, ...own(root).querySelectorAll("script")].filter(isCode))) {
    const script = document.createElementNS(inert.namespaceURI, "script");
    if (script instanceof HTMLScriptElement) script.async = false;
    for (const attribute of inert.attributes) script.setAttributeNode(attribute.cloneNode() as Attr);
    script.textContent = inert.textContent;
    inert.replaceWith(script);
  }
}
