/** Tells the rest of a page that saves itself what its script has taken back on load, and the person what it has not. */

import { hideNotice, showNotice } from "../ui/notice";
import { type Aside, ENTERED, STEPS } from "./aside";
import type { Copy } from "./copy";
import type { DrawnLists } from "./drawn-lists";
import { type Piece, UNSEEN } from "./entries";
import type { EntryLog } from "./entry-log";
import type { HeldLists } from "./held-lists";
import { textsIn } from "./marked-up";
import { closest, textOf } from "./nodes";
import type { Repeats } from "./repeats";
import { lineOf } from "./row-looks";
import { markOf, rowsOf } from "./row-marks";
import { takeOut } from "./row-places";
import type { Rows } from "./rows";
import { collapsed } from "./template-syntax";
import type { UnkeptWords } from "./unkept-words";
import type { UnseenEntries } from "./unseen-entries";

const MOST_SHOWN = 500;

interface Parts {
  repeats: Repeats;
  drawn: DrawnLists;
  held: HeldLists;
  rows: Rows;
  copy: Copy;
  log: EntryLog;
  unseen: UnseenEntries;
  unkept: UnkeptWords;
  aside: Aside;
}

export function followReentry({ copy, repeats, drawn, held, rows, log, unseen, unkept, aside }: Parts): void {
  const untaken = new Untaken(aside);
  held.onUnseen = (list, copied): boolean => unseen.noteChange(list, copied);
  held.onTurn = (): void => log.trail.noteTurn();
  rows.onTurn = held.onTurn;
  repeats.reentry.onStart = (list): void => drawn.close(list, markOf(copy.twinOf(list), STEPS) === "whole");
  repeats.lists.onJoined = (list, unshown, left): void => {
    rows.noteUnshown(list, unshown);
    untaken.lists.set(list, left);
    untaken.tell();
  };
  repeats.reentry.onEnd = ({ lists, done, undone, needless }, handOn): void => {
    for (const { piece } of needless) log.needless.add(piece);
    for (const list of lists) if (repeats.lists.read.has(list)) log.lists.read.add(list);
    for (const list of lists.filter((one) => markOf(copy.twinOf(one), UNSEEN))) {
      const saved = rowsOf(copy.twinOf(list) as Node);
      const changed = done.flatMap(({ piece, entry }) => {
        const row = entry.isHeld && saved.find((one) => lineOf(one) === entry.line);
        if (row) unseen.changed.set(piece, row);
        return row || [];
      });
      held.noteRedone(list, changed);
    }
    const words = new Set(done.map(({ entry }) => entry.words));
    for (const piece of aside.all(ENTERED)) if (words.has(textOf(piece.content))) unkept.own.set(piece, undefined);
    held.lookBehind.while(handOn);
    // A row of the person's own is named if it is missing. One that is to be deleted may be gone already.
    const isChange = ({ entry: { from, to, gone, namesakes, isHeld } }: Piece): boolean =>
      Boolean(from) && (isHeld || !(to || gone || namesakes));
    untaken.changes.push(...undone.filter(isChange));
    untaken.tell();
  };
}

/** The work that a list doesn't show, since its script has not taken it back and its totals would be wrong. */
class Untaken {
  readonly lists = new Map<Element, { rows: Element[]; removed: string[] }>();
  readonly changes: Piece[] = [];

  constructor(private readonly aside: Aside) {}

  tell(): void {
    const lists = [...this.lists.values()];
    const rows = lists.flatMap((left) => left.rows);
    const kinds = {
      "Not in the list": rows.map(wordsOf),
      "Removed, but there again": lists.flatMap(({ removed }) => removed),
      "Changed, but as before": [...new Set(this.changes.map(({ entry }) => entry.from))],
    };
    const named = Object.entries(kinds).flatMap(([kind, names]) =>
      names.length > 0 ? `${kind}: ${names.join("; ").slice(0, MOST_SHOWN)}.` : [],
    );
    if (named.length === 0) return void hideNotice("untaken");
    const run = (): void => {
      hideNotice("untaken");
      rows.forEach(takeOut);
      for (const { piece } of this.changes) this.aside.drop(piece);
      this.aside.onChange?.();
    };
    showNotice("untaken", {
      text: `The page's script didn't take back all that the file has. ${named.join(" ")} Do it again, or ask for the data to be kept in the file.`,
      tone: "warning",
      sticky: true,
      actions: rows.length + this.changes.length > 0 ? [{ label: "Discard them", run }] : [],
    });
  }
}

const wordsOf = (row: Element): string =>
  collapsed(
    textsIn(row)
      .flatMap((text) => (closest(text, "button") ? [] : text.data))
      .join(" "),
  ) || "a blank row";
