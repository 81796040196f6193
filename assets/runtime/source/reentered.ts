/** Tells the rest of a page that saves itself what its script has taken back on load. */

import { type Aside, ENTERED, STEPS } from "./aside";
import type { Copy } from "./copy";
import type { DrawnLists } from "./drawn-lists";
import { type Piece, UNSEEN } from "./entries";
import type { EntryLog } from "./entry-log";
import type { HeldLists } from "./held-lists";
import { textOf } from "./nodes";
import type { Repeats } from "./repeats";
import { lineOf } from "./row-looks";
import { markOf, rowsOf } from "./row-marks";
import type { Rows } from "./rows";
import type { UnkeptWords } from "./unkept-words";
import type { UnseenEntries } from "./unseen-entries";
import type { Untaken } from "./untaken";

interface Parts {
  repeats: Repeats;
  drawn: DrawnLists;
  held: HeldLists;
  rows: Rows;
  copy: Copy;
  log: EntryLog;
  unseen: UnseenEntries;
  unkept: UnkeptWords;
  untaken: Untaken;
  aside: Aside;
}

export function followReentry({ copy, repeats, drawn, held, rows, log, unseen, unkept, untaken, aside }: Parts): void {
  held.onUnseen = (list, copied): boolean => unseen.noteChange(list, copied);
  held.onTurn = (): void => log.trail.noteTurn();
  repeats.reentry.onStart = (list): void => drawn.close(list, markOf(copy.twinOf(list), STEPS) === "whole");
  repeats.lists.onJoined = (list, unshown): void => rows.noteUnshown(list, unshown);
  repeats.reentry.onEnd = ({ lists, done, undone, needless }, handOn): void => {
    for (const { piece } of needless) log.needless.add(piece);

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
    const isChange = ({ entry: { from, to, gone, removes, isHeld, result } }: Piece): boolean =>
      (Boolean(from) || result !== undefined) && (isHeld || !(to || gone || removes));
    untaken.changes.push(...undone.filter(isChange));
    untaken.tell();
  };
}
