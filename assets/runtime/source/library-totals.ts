/** The totals that a library works out from a row's value. While it has yet to get that value, they are void. */

import type { Recording } from "../early/recording";
import { type Aside, PATH, TOTALS } from "./aside";
import { changedFigures } from "./figures";
import { holds, own, TAKES_WORK, textOf } from "./nodes";
import { markOf } from "./row-marks";
import { collapsed } from "./template-syntax";
import { VoidFigures, voided } from "./void-figures";

const LONGEST = 40;

/** A library's nodes are new on each load, so a total is known by its tag and its words. */
const nameOf = (element: Element): string =>
  `${own(element).localName} ${collapsed(voided(textOf(element)).replace(/[-−]?\?|\|/g, "")).slice(0, LONGEST)}`.trim();

export class LibraryTotals {
  readonly #names = new Set<string>();
  readonly #void: VoidFigures;

  constructor(
    recording: Recording,
    private readonly aside: Aside,
  ) {
    this.#void = new VoidFigures(recording);
  }

  /** Takes what the library draws while the person changes a field of this row. */
  note(records: MutationRecord[], row: Element): void {
    const isOutside = (figure: Node): figure is Element =>
      figure instanceof Element && !own(row).contains(figure) && !holds(figure, TAKES_WORK);
    for (const figure of changedFigures(records, row, []).filter(isOutside)) this.#names.add(nameOf(figure));
  }

  /** Call with a piece that the person has written. */
  mark(piece: HTMLTemplateElement): void {
    const names = [...new Set([...namesIn(piece), ...this.#names])];
    this.aside.mark(piece, { [TOTALS]: names.length > 0 && !piece.hasAttribute(PATH) ? names.join("|") : null });
  }

  /** `pieces` are those whose value the library lacks. The `rows` that show have figures of their own. */
  show(pieces: Element[], rows: Element[]): void {
    const names = new Set(pieces.flatMap(namesIn));
    const tags = [...names].map((name) => CSS.escape(name.split(" ")[0])).join();
    const isTotal = (element: Element): boolean =>
      names.has(nameOf(element)) && !rows.some((row) => own(row).contains(element));
    this.#void.show(tags ? [...document.body.querySelectorAll(tags)].filter(isTotal) : []);
  }
}

const namesIn = (piece: Element): string[] => markOf(piece, TOTALS)?.split("|") ?? [];
