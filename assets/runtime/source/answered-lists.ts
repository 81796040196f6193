/** Which lists an answer to the person shows to be in a script's memory. */

import { countersIn, talliesIn } from "./boards";
import { changedFigures } from "./figures";
import { surelyFilters } from "./filter-controls";
import { changesTick, type ListChange } from "./list-change";
import type { MemoryLists } from "./memory-lists";
import { own, parentOf } from "./nodes";
import { DRAFT, lineOf, PICKED } from "./row-looks";
import { isRow } from "./row-marking";
import { controlIn, rowsOf } from "./row-marks";
import type { Trail } from "./trail";
import { isView, type Use } from "./uses";

/** What an answer to the person has done. */
export interface Answer {
  lists: ListChange[];
  gained: Element[];
  /** All its changes. */
  records: MutationRecord[];
  /** Those that the file has got. */
  saved: MutationRecord[];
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
  if (use) followMarks(memory, trail, use, records, isLost);
  const changed = [...lists.map(({ list }) => list), ...gained.map((row) => parentOf(row) as Element), use?.row?.list];
  for (const list of new Set(changed)) if (list) memory.follow(list, gained, records, isWork);
}

/** Whether the row that was used says something else now. One that unfolds keeps what it said. */
function isSwap({ row, path }: Use, { list, gained, lost }: ListChange): boolean {
  if (list !== row?.list || gained.length !== 1 || lost.length !== 1 || surelyFilters(path)) return false;
  const now = lineOf(rowsOf(list)[row.index] ?? list);
  return isRow(row.row, rowsOf(list)) && !row.line.includes(now) && !now.includes(row.line);
}

function followMarks(memory: MemoryLists, trail: Trail, use: Use, records: MutationRecord[], isLost: boolean): void {
  if (use.row && isLost) memory.followMarked(use.row.list);
  if (use.gesture !== "click" || isView(use)) return;
  if (use.row?.isMarked?.()) memory.followMarked(use.row.list);
  // A button that stays picked chooses what to show, and a field that keeps its figure has a result worked out.
  const isWorkedOut = [...use.fields].some(
    ([field, { state }]) =>
      trail.touched.has(field) && field.matches(DRAFT) && field.value === state && /^\W*\d/.test(state),
  );
  if (window.event?.type !== "click" || isWorkedOut || own(use.control.element).matches(PICKED)) return;
  for (const board of memory.changedBoards) if (board !== use.row?.list) memory.followMarked(board);
  const isInRow = use.row && !surelyFilters(use.path) && !own(use.row.list).querySelector(PICKED);
  const counters = isInRow && memory.all.size === 0 ? countersIn(records) : [];
  if (use.row && counters.length > 0) memory.followMarked(use.row.list);
  for (const tally of [...talliesIn(records), ...counters]) memory.followTally(tally);
}

/** Whether the script has taken a value from its field, drawn its list as it was, and changed a figure, as for a score below the top three. */
export function isOnlyCounted(memory: MemoryLists, use: Use, { lists, records }: Answer): boolean {
  const list = [...memory.all].find((one) => records.some(({ target }) => target === one));
  const isTaken = [...use.fields].some(
    ([field, { state }]) => field.matches(DRAFT) && state !== "" && field.value === "",
  );
  return (
    list !== undefined &&
    lists.every(({ gained, lost }) => gained.length + lost.length === 0) &&
    isTaken &&
    changedFigures(records, list, []).length > 0
  );
}
