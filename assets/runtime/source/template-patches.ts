/** A library reads its templates once, so only a reload shows an outside edit of one. */

import type { Changes } from "../changes";
import { MARKUP } from "../early/reads";
import type { Copy } from "./copy";
import { childrenOf, closest, own, parentOf, TAKES_WORK } from "./nodes";
import type { Showing } from "./showing";
import {
  hasDirective,
  isDirective,
  isDrawnFrom,
  isFilled,
  isPlaced,
  placeholdersIn,
  syntaxIn,
} from "./template-syntax";

export function changesTemplates({ copy, recording: { reads } }: Changes, showing: Showing): boolean {
  if ([...showing.missed].some((copied) => isFilled(copied) || syntaxIn([copied]).size > 0)) return true;
  // Alpine takes in what is added to the page, and what attributes become.
  const isWatched = "Alpine" in window;
  const written = [...showing.added, ...showing.texts];
  const hasNewSyntax =
    !isWatched &&
    (written.some((node) => around(copy, node).some(hasDirective) && syntaxIn([node]).size > 0) ||
      showing.attributes.some(([element, name, before]) => {
        const values = `${before} ${own(element).getAttribute(name)}`;
        return isDirective(name) || (placeholdersIn(values).length > 0 && around(copy, element).some(hasDirective));
      }));
  if (hasNewSyntax || showing.removed.some((node) => isPlaced(copy.twinOf(node) ?? node))) return true;

  const places = [...new Set([...showing.changed, ...showing.children.map(([parent]) => parent)])];
  const outer = new Set(places.filter((node) => !closest(node, TAKES_WORK)).flatMap((node) => around(copy, node)));
  return [...outer].some((copied) => {
    const element = copy.twinOf(copied);
    const isRead = element && reads?.of.get(element)?.has(MARKUP);
    return (
      isPlaced(copied) || isFilled(copied) || (isRead && isDrawnFrom(childrenOf(copied), () => childrenOf(element)))
    );
  });
}

/** The twin of a node of the page, and the file's elements around that. */
function around(copy: Copy, node: Node): Node[] {
  const nodes: Node[] = [];
  for (let at: Node | null | undefined = copy.twinOf(node); at; at = parentOf(at) ?? templateOf(copy, at))
    nodes.push(at);
  return nodes;
}

const templateOf = (copy: Copy, content: Node): Node | undefined =>
  content instanceof DocumentFragment ? templateWith(copy.root, content) : undefined;

function templateWith(root: ParentNode, content: Node): Node | undefined {
  for (const template of root.querySelectorAll("template")) {
    const found = template.content === content ? template : templateWith(template.content, content);
    if (found) return found;
  }
  return undefined;
}
