/** A total that leaves out a row which shows, or counts one that doesn't, would be wrong. It shows as `?` for as long as that lasts. */

import type { Changes } from "../changes";
import { COUNTED } from "./entries";
import { textsIn } from "./marked-up";
import { closest, own, TAKES_WORK } from "./nodes";
import { hasMarks, rowsOf } from "./row-marks";

const FIGURE = /(?<![\d:])\d[\d.,]*(?![\d:])/g;

export class VoidFigures {
  /** What the script has written in each text. */
  readonly #written = new Map<Text, string>();

  constructor(private readonly page: Pick<Changes, "copy" | "recording">) {}

  /** Call after the page's changes have been taken in. */
  show(areVoid: boolean): void {
    const { copy, recording } = this.page;
    if (!areVoid && this.#written.size === 0) return;
    // Whatever is still to be taken in comes first, and brings us here again.
    recording.flush();
    for (const [text, data] of this.#written) if (text.data === data.replace(FIGURE, "?")) text.data = data;
    this.#written.clear();
    const marked = areVoid ? [...copy.root.querySelectorAll(`[${COUNTED}]`)] : [];
    for (const copied of marked) {
      const element = copy.shown(copied);
      if (!element) continue;
      // A list may have its total as a row.
      const parts = hasMarks(copied)
        ? rowsOf(element).filter((row) => /total|\bsum\b/i.test(own(row).textContent))
        : [element];
      for (const text of parts.flatMap(textsIn).filter((one) => /\d/.test(one.data) && !closest(one, TAKES_WORK))) {
        this.#written.set(text, text.data);
        text.data = text.data.replace(FIGURE, "?");
      }
    }
    recording.skip();
  }
}
