/** Which of the changes that a library has made, and that stay out of the file, the person would miss. */

import type { Entered } from "./entered";
import { namesFilter } from "./filter-controls";
import { changesTick, isTick } from "./list-change";
import { own, textOf } from "./nodes";
import { kindOf } from "./rendering";
import { controlIn, saysItDeletes } from "./row-marks";

export function hasWork(made: MutationRecord[], entered: Entered): boolean {
  const isWork = (record: MutationRecord): boolean =>
    changesTick(record) ||
    changesFigure(record) ||
    [...record.addedNodes].some((node) => entered.isIn(node, false) || isRow(node));
  const path = window.event?.composedPath() ?? [];
  const isTurn = !isTick(path) && namesFilter(controlIn(path));
  return saysItDeletes(path) || (!isTurn && made.some(isWork));
}

/** Whether a text has got other digits. */
function changesFigure({ type, target, oldValue, addedNodes, removedNodes }: MutationRecord): boolean {
  const digitsIn = (nodes: Iterable<Node>): string => [...nodes].map(textOf).join("").replace(/\D/g, "");
  if (type === "characterData") return digitsIn([target]) !== oldValue?.replace(/\D/g, "");
  return addedNodes.length > 0 && removedNodes.length > 0 && digitsIn(addedNodes) !== digitsIn(removedNodes);
}

const isRow = (node: Node): boolean =>
  node instanceof Element &&
  (own(node).matches("li, tr, dt, dd") || kindOf(node) === kindOf(own(node).previousElementSibling ?? document));
