/** A script may draw a row in another form or state than the file has. It is still that row. */

import type { Copy } from "./copy";
import { LISTS } from "./inner-rows";
import { childrenOf, holds, isBlank, own } from "./nodes";
import type { Redrawn } from "./redrawn";
import type { Rendering } from "./rendering";
import { rowsOf } from "./row-marks";
import { nameOfRow } from "./row-matching";

export interface Linker {
  copy: Copy;
  rendering: Rendering;
  redrawn: Redrawn;
}

/** Makes twins of two such elements, and of what they share. Work on the rest saves it in place of the file's. */
export function linkAlike(linker: Linker, node: Node, copied: Node): void {
  const { copy, rendering, redrawn } = linker;
  copy.unlinkAll(copied);
  if (own(node).isEqualNode(copied)) {
    copy.linkAll(node, copied);
    return;
  }
  copy.link(node, copied);
  const [parts, saved] = [rowsOf(node), rowsOf(copied)];
  const isAlike = (one: Element, other: Element): boolean => own(one).nodeName === own(other).nodeName;
  const hasControl = (part: Element): boolean => holds(part, "[persist], [editable]");
  for (const [some, others] of [
    [parts, saved],
    [parts.filter(hasControl), saved.filter(hasControl)],
  ]) {
    if (
      own(node as Element).matches(LISTS) &&
      some.some((one, i) => !others[i] || nameOfRow(one) !== nameOfRow(others[i]))
    )
      break;
    if (some.length !== others.length || !some.every((one, i) => isAlike(one, others[i]))) continue;
    for (const [i, one] of some.entries()) linkAlike(linker, one, others[i]);
    break;
  }
  // Of a group's rows a filter may show some, and the others are not another form of them.
  const isList = own(node as Element).matches(LISTS);
  const named = Map.groupBy(isList ? saved.filter((other) => !copy.shown(other)) : [], nameOfRow);
  for (const part of isList ? parts : []) {
    const other = !copy.twinOf(part) && named.get(nameOfRow(part))?.shift();
    if (other) linkAlike(linker, part, other);
  }
  rendering.lacksChildren(node);
  if (isList) return;
  const missing = rendering.missingIn(node).filter((child) => !isBlank(child));
  for (const child of missing) rendering.replaced.add(child);
  if (childrenOf(node).some((child) => !copy.twinOf(child) && !isBlank(child))) redrawn.add(missing);
}
