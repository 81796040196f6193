/** Which entries a load does. Another writer may have changed a row in the markup since, or given it to the script. */

import { ENTERED } from "./aside";
import type { Copy } from "./copy";
import type { Entry } from "./entries";
import { changedValue, groupsOf, withValue } from "./entry-groups";
import { textOf } from "./nodes";
import { namesInReadData } from "./page-data";
import { lineOf } from "./row-looks";
import { AFTER, markOf, rowsOf, stemOf } from "./row-marks";
import { plainly, shownText } from "./words";

/** Gives each with the form in which it is done. `failed` names the rows that have gone wrong in this tab. */
export function dueEntries(
  copy: Copy,
  lists: Element[],
  log: Entry[],
  failed: string[],
): { due: Map<Entry, Entry>; needless: Set<Entry> } {
  const saved = lists.flatMap((list) => rowsOf(copy.twinOf(list) as Node));
  const theirs = Map.groupBy(
    saved.filter((row) => markOf(row, AFTER)),
    stemOf,
  );
  const drawn = Map.groupBy(
    lists.flatMap(rowsOf).filter((row) => !markOf(copy.twinOf(row), AFTER)),
    stemOf,
  );
  const [isInData, groups] = [namesInReadData(), groupsOf(log.filter(({ isHeld }) => !isHeld))];
  const named = new Set(groups.flatMap(({ names }) => [...names]));
  const strangers = [...theirs].flatMap(([name, rows]) => (named.has(name) ? [] : rows));
  const due = new Map(log.filter((entry) => isStillUnseen(copy, saved, entry)).map((entry) => [entry, entry]));
  const needless = new Set<Entry>();
  for (const { names, entries } of groups) {
    const last = entries.findLast(({ to }) => to);
    const name = last?.to?.[0];
    // Where the page's own data has a row, that decides about it.
    if ([...names].some(isInData)) for (const entry of entries) needless.add(entry);
    if (!last || name === undefined || [...names].some(isInData)) continue;
    const isGone = log.slice(log.indexOf(last)).some(({ gone }) => gone?.includes(name));
    const rows = theirs.get(name) ?? [];
    const isOne = entries.filter(({ from }) => from === undefined).length <= 1 && rows.length <= 1;
    const changes =
      isGone || !isOne
        ? []
        : (rows.length > 0 ? rows : strangers).map((row) => changedValue(entries, last.line ?? "", lineOf(row)));
    const change = changes.find(Boolean);
    const namesakes = Math.max(...entries.map((entry) => entry.namesakes ?? 0));
    const isScripts = name !== entries[0].from && (drawn.get(name)?.length ?? 0) > namesakes;
    if (isScripts) for (const entry of entries) needless.add(entry);
    const isDue =
      (isGone || rows.length > 0 || change) && !isScripts && !failed.some((one) => one === "" || names.has(one));
    const forms = change ? withValue(entries, ...change).map((entry) => ({ ...entry, code: undefined })) : entries;
    // Of several rows with one name, some may have been taken out of the markup.
    const lines = Map.groupBy(rows, lineOf);
    const areFewer =
      !change &&
      entries.length > rows.length &&
      entries.every(({ from }) => !from) &&
      !log.some(({ gone }) => gone?.includes(name));
    for (const [i, entry] of entries.entries()) {
      if (isDue && (!areFewer || lines.get(entry.line ?? "")?.pop())) due.set(entry, forms[i]);
      else due.delete(entry);
    }
  }
  // Data that has been given one row has been given what came before it too.
  const earlier = log.slice(0, log.findLastIndex((entry) => needless.has(entry)) + 1);
  for (const entry of earlier) if (!entry.to && !entry.isHeld && !entry.words && !entry.removes) needless.add(entry);
  for (const entry of needless) due.delete(entry);
  return { due: failed.includes("") ? new Map() : due, needless };
}

function isStillUnseen(copy: Copy, saved: Element[], { words, namesakes, isHeld, line }: Entry): boolean {
  if (!words) return !isHeld || saved.some((row) => lineOf(row) === line);
  const pieces = [...copy.root.querySelectorAll<HTMLTemplateElement>(`template[${ENTERED}]`)];
  if (isHeld && !pieces.some(({ content }) => textOf(content) === words)) return false;
  const known = plainly(
    [isHeld ? shownText(copy.twinOf(document.body) as Node) : "", ...[...document.scripts].map(textOf)].join(" "),
  );
  return Boolean(namesakes) || !words.split(" · ").every((text) => known.includes(plainly(text)));
}
