/** A filter may draw a row with another tick or class than the file's. It is still that row. */

import type { Changes } from "../changes";
import { childrenOf, holds, own } from "./nodes";

/** Makes twins of two such elements, and of what they share. */
export function linkAlike(page: Pick<Changes, "copy" | "rendering">, node: Node, copied: Node): void {
  const { copy, rendering } = page;
  copy.link(node, copied);
  rendering.lacksChildren(node);
  // A control has no text to be known by.
  const hasControl = (child: Node): boolean => holds(child, "input[persist]");
  const drawn = childrenOf(node).filter((child) => hasControl(child) && !copy.twinOf(child));
  const saved = rendering.missingIn(node).filter(hasControl);
  if (drawn.length !== saved.length || drawn.some((one, i) => own(one).nodeName !== own(saved[i]).nodeName)) return;
  for (const [i, one] of drawn.entries()) linkAlike(page, one, saved[i]);
  if (drawn.length > 0) rendering.lacksChildren(node);
}
