/** Which lists an answer to the person shows to be in a script's memory. */

import { talliesIn } from "./boards";
import { surelyFilters } from "./filter-controls";
import { changesTick, type ListChange } from "./list-change";
import type { MemoryLists } from "./memory-lists";
import { parentOf } from "./nodes";
import { DRAFT, lineOf } from "./row-looks";
import { isRow } from "./row-marking";
import { controlIn, rowsOf } from "./row-marks";
import type { Trail } from "./trail";
import type { Use } from "./uses";

/** What an answer to the person has done. */
export interface Answer {
  lists: ListChange[];
  gained: Element[];
  /** All its changes. */
  records: MutationRecord[];
  /** Without an entry, a load would undo it. */
  isLost: boolean;
}

export function followAnswer(
  memory: MemoryLists,
  trail: Trail,
  use: Use | undefined,
  { lists, gained, records, isLost }: Answer,
): void {
  const isTyping = window.event?.type === "input" && !use?.row && use?.control.element.matches(DRAFT);
  if (isTyping && lists.length === 0) memory.noteTyping(records);
  const isPressed = use?.gesture === "click" && /\badd\b/i.test(controlIn(use.path)) && gained.length > 0;
  const isWork =
    use !== undefined &&
    (isLost || isPressed || lists.some((change) => isSwap(use, change)) || records.some(changesTick));
  const isClick = use?.gesture === "click" && !surelyFilters(use.path);
  if (use?.row && (isLost || (isClick && use.row.isMarked?.()))) memory.followMarked(use.row.list);
  const isByButton = isClick && !use.row && ![...use.fields.keys()].some((field) => trail.touched.has(field));
  for (const tally of isByButton && window.event?.type === "click" ? talliesIn(records) : []) memory.followTally(tally);
  const changed = [...lists.map(({ list }) => list), ...gained.map((row) => parentOf(row) as Element), use?.row?.list];
  for (const list of new Set(changed)) if (list) memory.follow(list, gained, records, isWork);
}

/** Whether the row that was used says something else now. One that unfolds keeps what it said. */
function isSwap({ row, path }: Use, { list, gained, lost }: ListChange): boolean {
  if (list !== row?.list || gained.length !== 1 || lost.length !== 1 || surelyFilters(path)) return false;
  const now = lineOf(rowsOf(list)[row.index] ?? list);
  return isRow(row.row, rowsOf(list)) && !row.line.includes(now) && !now.includes(row.line);
}
