/** A script reads its list from the file, and has made or changed a row out of view. An entry stands for that until the row shows. */

import { type Aside, ENTERED, STEPS } from "./aside";
import { setAttribute } from "./attributes";
import type { Copy } from "./copy";
import type { DrawnLists } from "./drawn-lists";
import { type Drawing, type Entry, piecesWithSteps, UNSEEN } from "./entries";
import type { HeldLists } from "./held-lists";
import { own, textOf } from "./nodes";
import { lineOf } from "./row-looks";
import { stepsOf } from "./step-maker";
import type { Trail } from "./trail";
import { holdsSecret } from "./typed-texts";
import type { Use } from "./uses";
import { plainly, shownText } from "./words";

export class UnseenEntries {
  /** The pieces for changed rows, each with the file's row. */
  readonly changed = new Map<HTMLTemplateElement, Element>();

  constructor(
    private readonly parts: { aside: Aside; copy: Copy; drawn: DrawnLists; held: HeldLists },
    private readonly trail: Trail,
  ) {}

  /** For a new row whose words have been set aside. Reports whether it has an entry. */
  noteUnseenRow(list: Element, words: string): boolean {
    const use = this.trail.latestWork;
    if (!use || use.hasAsked) return false;
    const inFile = plainly(shownText(this.parts.copy.twinOf(document.body) as Node));
    const namesakes = inFile.includes(plainly(words.split(" · ")[0])) ? 1 : undefined;
    this.#write(list, { steps: stepsOf([use], this.trail, { shown: words, lists: [list] }), words, namesakes });
    return true;
  }

  noteChange(list: Element, copied: Element): boolean {
    const use = this.trail.latestWork;
    // An edit begins with a click in the row, and goes on in its fields or in a form.
    const isEdit = use && (!use.row || use.gesture !== "click" || use.row.hasDraft);
    const start = isEdit ? this.trail.leadOf(use).findLast(({ row }) => row && !row.hasDraft) : undefined;
    const uses = [start ?? [], use ?? []].flat();
    const row = uses[0]?.row;
    if (!row || use?.hasAsked) return false;
    const steps = stepsOf(uses, this.trail, { shown: uses.map(enteredIn).join(" "), lists: [list] });
    this.changed.set(
      this.#write(list, { steps, view: this.trail.viewOf(row), from: row.name, line: lineOf(copied) }),
      copied,
    );
    return true;
  }

  /** Drops those whose row the file has got. */
  tidy(): void {
    const { aside, copy, held } = this.parts;
    const lists = copy.root.querySelectorAll(`[${UNSEEN}]:not(template)`);
    if (lists.length === 0) return;
    for (const [piece, copied] of this.changed) if (piece.isConnected && !held.isUnseen(copied)) aside.drop(piece);
    const words = aside.all(ENTERED).map(({ content }) => textOf(content));
    const pieces = piecesWithSteps(copy).filter(({ entry }) => entry.isHeld);
    for (const { piece, entry } of pieces) if (entry.words && !words.includes(entry.words)) aside.drop(piece);
    if (!pieces.some(({ piece }) => piece.isConnected)) for (const list of lists) setAttribute(list, UNSEEN, null);
  }

  #write(list: Element, entry: Entry): HTMLTemplateElement {
    const { aside, copy, drawn } = this.parts;
    const drawing: Drawing = drawn.isDrawnByLoad(list) ? "load" : "whole";
    setAttribute(copy.twinOf(list) as Element, UNSEEN, drawing);
    const text = new Text(JSON.stringify({ ...entry, isHeld: true }));
    return aside.write({ [STEPS]: "", [UNSEEN]: entry.words ? "" : null }, [text]);
  }
}

/** The row shows that elsewhere. */
const enteredIn = ({ fields, row, answers, path }: Use): string =>
  [
    ...[...fields].flatMap(([field, { state }]) =>
      own(row?.row ?? (path.find((one) => one instanceof HTMLFormElement) as Element) ?? field).contains(field) &&
      (row || field.form) &&
      !holdsSecret(field, `${state}`)
        ? `${state}`
        : [],
    ),
    ...answers,
  ].join(" ");
