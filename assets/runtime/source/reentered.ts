/** Tells the rest of a page that saves itself what its script has taken back on load, and the person what it has not. */

import { hideNotice, showNotice } from "../ui/notice";
import { type Aside, ENTERED } from "./aside";
import type { DrawnLists } from "./drawn-lists";
import type { Piece } from "./entries";
import type { HeldLists } from "./held-lists";
import { textsIn } from "./marked-up";
import { closest, textOf } from "./nodes";
import type { Repeats } from "./repeats";
import type { RowEntries } from "./row-entries";
import { AFTER, markOf } from "./row-marks";
import { takeOut } from "./row-places";
import type { Rows } from "./rows";
import { collapsed } from "./template-syntax";
import type { UnkeptWords } from "./unkept-words";

const MOST_SHOWN = 500;

interface Parts {
  repeats: Repeats;
  drawn: DrawnLists;
  held: HeldLists;
  rows: Rows;
  entries: RowEntries;
  unkept: UnkeptWords;
  aside: Aside;
}

export function followReentry({ repeats, drawn, held, rows, entries, unkept, aside }: Parts): void {
  const untaken = new Untaken(aside);
  held.onUnseen = (list, copied): boolean => entries.noteUnseenChange(list, copied);
  held.onTurn = (): void => entries.noteTurn();
  rows.onTurn = held.onTurn;
  repeats.reentry.onStart = (list): void => void drawn.closed.add(list);
  repeats.lists.onJoined = (list, unshown, left): void => {
    rows.noteUnshown(list, unshown);
    untaken.lists.set(list, left);
    untaken.tell();
  };
  repeats.reentry.onEnd = (done, undone, handOn): void => {
    for (const [list, together] of Map.groupBy(done, (one) => one.list)) {
      const changed = together.filter(({ entry, saved }) => entry.isUnseen && saved && !markOf(saved, AFTER));
      for (const { piece, saved } of changed) entries.unseen.set(piece, saved as Element);
      if (together.some(({ entry }) => entry.isHeld))
        held.noteRedone(
          list,
          changed.map(({ saved }) => saved as Element),
        );
      else
        drawn.noteReentered(
          list,
          together.some(({ entry }) => entry.wipes),
        );
    }
    const words = new Set(done.map(({ entry }) => entry.words));
    for (const piece of aside.all(ENTERED)) if (words.has(textOf(piece.content))) unkept.own.set(piece, undefined);
    held.lookBehind.while(handOn);
    untaken.changes.push(...undone.filter(({ entry }) => entry.was && !entry.isGone && (entry.isUnseen || !entry.row)));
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
      "Changed, but as before": this.changes.map(({ entry }) => entry.was),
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
