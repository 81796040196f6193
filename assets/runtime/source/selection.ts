/** Keeps the caret and the selection through a patch that edits or removes the nodes that they are in. */

import {
  bearingOf,
  followWords,
  holdEmptyLine,
  isEmptyLine,
  isFieldFocused,
  lineOf,
  type Point,
  select,
  selectionEnds,
} from "../caret";
import { type LostLine, noteLostLine, rangeAt } from "./lost-line";
import { own, textOf } from "./nodes";
import type { TextEdit } from "./text";
import { holdView } from "./view";

interface End extends Point {
  isLost: boolean;
  home: LostLine;
  find: (changed: Element[]) => Point | undefined;
}

/** Make it before the patch. */
export class HeldSelection {
  readonly #ends = (isFieldFocused() ? undefined : selectionEnds())?.map(held) ?? [];
  readonly #focused = document.activeElement;
  readonly #restoreView = holdView();

  editing(nodes: CharacterData[], edits: TextEdit[]): void {
    let start = 0;
    for (const node of nodes) {
      for (const end of this.#ends) {
        const at = start + end.offset;
        end.isLost ||= end.node === node && edits.some(({ from, to }) => from < at && at <= to);
      }
      start += node.length;
    }
  }

  removing(node: Node): void {
    for (const end of this.#ends) end.isLost ||= own(node).contains(end.node);
  }

  restore(changed: Element[]): void {
    this.#restoreView?.();
    if (!this.#ends.some(({ isLost }) => isLost)) return;
    const now = selectionEnds();
    const found = this.#ends.map(({ isLost, find }) => isLost && find(changed));
    const [anchor, focus] = found.map((point, i) => point || now?.[i]);
    if (!anchor || !focus) return;
    if (!this.#focused?.isConnected) {
      lineOf(anchor.node).closest<HTMLElement>("[contenteditable], [editable]")?.focus({ preventScroll: true });
    }
    select(anchor, focus);
    if (this.#ends.every(({ home }, i) => !found[i] && !home.line.isConnected)) noteLostLine(this.#ends[1].home);
  }
}

function held(point: Point): End {
  const line = lineOf(point.node);
  const bearing = bearingOf(point, line);
  const home = { line, text: textOf(line), offset: bearing.offset, place: rangeAt(point) };
  if (isEmptyLine(line)) return { ...point, home, isLost: true, find: holdEmptyLine(line) };
  return { ...point, home, isLost: false, find: (changed) => followWords(bearing, line, changed) };
}
