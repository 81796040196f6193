/** The view of a patch that mends the copy alone: it takes out what scripts made after all, and adds what the page never shows. */

import type { Copy } from "./copy";
import { isAttached } from "./nodes";
import type { Patch } from "./patch";

export function correct(copy: Copy, patch: Patch): void {
  const removed: Node[] = [];
  const inserted: [Element, Node[]][] = [];
  const ignore = (): void => {};
  patch.apply({
    attribute: ignore,
    text: ignore,
    moved: ignore,
    removing: (_, node) => removed.push(node),
    inserted: (parent, nodes) => inserted.push([parent, nodes]),
  });
  for (const copied of removed) if (!isAttached(copied)) copy.unlinkAll(copied);
  for (const [parent, nodes] of inserted) {
    const shown = copy.twinOf(parent);
    if (shown) copy.linkEqual(shown, nodes);
  }
}
