/** Tells the person of the work that a script has not taken back on load. */

import { hideNotice, showNotice } from "../ui/notice";
import type { Aside } from "./aside";
import type { Piece } from "./entries";
import { textsIn } from "./marked-up";
import { closest } from "./nodes";
import type { Repeats } from "./repeats";
import { collapsed } from "./template-syntax";

const MOST_SHOWN = 300;

const wordsOf = (row: Element): string =>
  collapsed(
    textsIn(row)
      .flatMap((text) => (closest(text, "button") ? [] : text.data))
      .join(" "),
  ) || "a blank row";
const listed = (names: unknown[]): string => names.join("; ").slice(0, MOST_SHOWN);

const placeOf = ({ entry: { from = "" } }: Piece): string =>
  /\p{L}{3}/u.test(from) ? from.replace(/^=/, "") : "the cells or figures that the script sets";

export class Untaken {
  /** Entries that could not be done, and whose result the markup doesn't have. */
  readonly changes: Piece[] = [];
  #said = "";

  constructor(
    private readonly repeats: Repeats,
    private readonly aside: Aside,
  ) {}

  /** Call after any change of the page. */
  tell(): void {
    const { rows, removed } = this.repeats.voidFigures() ? this.repeats.lists.untaken : { rows: [], removed: [] };
    const text = [
      rows.length > 0 && `The page's script doesn't have these rows: ${listed(rows.map(wordsOf))}.`,
      removed.length > 0 && `The page's script still has these rows: ${listed(removed.map(wordsOf))}.`,
      rows.length + removed.length > 0 && "So its figures show as “?”.",
      this.changes.length > 0 &&
        `Your change could not be made again in: ${listed([...new Set(this.changes.map(placeOf))])}.`,
    ]
      .filter(Boolean)
      .join(" ");
    if (text === this.#said) return;
    this.#said = text;
    const run = (): void => {
      for (const { piece } of this.changes.splice(0)) this.aside.drop(piece);
      this.tell();
    };
    const actions = this.changes.length > 0 ? [{ label: "Discard the change", run }] : [];
    if (text)
      showNotice("untaken", {
        text: `${text} Ask for the data to be kept in the file.`,
        tone: "warning",
        sticky: true,
        actions,
      });
    else hideNotice("untaken");
  }
}
