/** Makes the entry for an action from how the lists stood before and after it. */

import type { Entry } from "./entries";
import { groupsOf, valuesOf, withValue } from "./entry-groups";
import type { MemoryLists } from "./memory-lists";
import { own } from "./nodes";
import { hasText } from "./page-data";
import { lineOf } from "./row-looks";
import { beyond, stemOf } from "./row-marks";
import { shownBy, stepsOf } from "./step-maker";
import type { Trail } from "./trail";
import { holdsSecret } from "./typed-texts";
import type { Use } from "./uses";

/** How things stood before an action. */
export interface Base {
  log: Entry[];
  state: string;
  figures: string;
  rows: { name: string; line: string }[];
  removed: number;
  size: [drafts: number, rows: number];
}

/** Whether an action has to do with none of the person's own rows. Nothing but its steps then says what it was about. */
export const isMarking = (base: Base, now: Base): boolean => base.rows.length + now.rows.length === 0;

/** `words` are those of a row that doesn't show. */
export function entryFor(uses: Use[], [base, now]: Base[], lists: MemoryLists, trail: Trail, words?: string): Entry {
  const namesOf = ({ rows }: Base): string[] => rows.map(({ name }) => name);
  const byName = (row: Base["rows"][number]): string => row.name;
  const [made, lost] = [beyond(now.rows, namesOf(base), byName), beyond(base.rows, namesOf(now), byName)];
  const changed = beyond(
    now.rows,
    base.rows.map(({ line }) => line),
    ({ line }) => line,
  );
  const used = uses.findLast(({ row }) => row?.name && lists.all.has(row.list))?.row;
  const isRenamed = made.length === 1 && (lost.length === 1 || (used && now.removed > base.removed));
  const isUsed = made.length === 0 && used && (lost.length === 0 ? true : lost.some(({ name }) => name === used.name));
  const only = made.length + lost.length === 0 && changed.length === 1 ? changed[0].name : undefined;
  const from = isRenamed ? (lost[0] ?? used)?.name : (isUsed && (only ?? used.name)) || only;
  const rows = made.length > 0 ? made : now.rows.filter(({ name }) => name === from);
  const [{ line } = { line: undefined }] = [...changed.filter((row) => rows.includes(row)), ...rows];
  const isChanged = (row: Element): boolean => !hasText(base.state, lineOf(row)) || stemOf(row) === from;
  const shown = lists.rows.filter((row) =>
    made.length > 0 ? made.some(({ name }) => name === stemOf(row)) : isChanged(row),
  );
  const typed = uses.flatMap(({ fields, row }) =>
    [...fields].flatMap(([field, { state }]) =>
      row && own(row.row).contains(field) && !holdsSecret(field, `${state}`) ? `${state}` : [],
    ),
  );
  const gone = isRenamed ? [] : lost.map(byName);
  const namesakes = lists.scripts.filter((name) => name === made[0]?.name).length;
  const isMark = isMarking(base, now) && !words;
  return {
    steps: stepsOf(uses, trail, {
      shown: [...shown.map(shownBy), ...made.map((row) => row.line), ...typed, words].join(" "),
      hasSum: lists.hasSum,
      lists: [...lists.all],
      isMark,
    }),
    view: used && trail.viewOf(used),
    from,
    to: rows.length > 0 ? [...new Set(rows.map(byName))] : undefined,
    gone: gone.length > 0 ? gone : undefined,
    line,
    namesakes: namesakes > 0 ? namesakes : undefined,
    removes: (made.length === 0 && now.removed > base.removed) || undefined,
    words: made.length > 0 ? undefined : words,
    result: isMark ? lists.result : undefined,
  };
}

/** Adds an entry. A row that it renames is made under its new name, so that the old one leaves the file. */
export function withNewName({ log, rows }: Base, entry: Entry): Entry[] {
  const { from, to = [], steps } = entry;
  const group =
    from !== to[0] &&
    rows.filter(({ name }) => name === from).length === 1 &&
    groupsOf(log).find(({ names }) => names.has(from as string));
  const all = [...log, entry];
  if (!group || group.entries[0].from !== undefined || group.entries.filter((one) => !one.from).length > 1) return all;
  const [old, now] = [
    valuesOf(group.entries[0].steps).find((value) => value === from),
    valuesOf(steps).find((value) => value === to[0]),
  ];
  const others = log.filter((one) => !group.entries.includes(one));
  if (!old || !now || JSON.stringify(others).includes(JSON.stringify(old))) return all;
  const entries = [...group.entries, entry];
  const renamed = withValue(entries, old, now);
  return all.map((one) => renamed[entries.indexOf(one)] ?? one);
}
