/** A total that leaves out some of the person's work would be wrong. It shows as `?` for as long as that lasts. */

import type { Recording } from "../early/recording";
import { textsIn } from "./marked-up";
import { closest, TAKES_WORK } from "./nodes";

const FIGURE = /(?<![\d:])\d[\d.,]*(?![\d:])/g;

export const voided = (text: string): string => text.replace(FIGURE, "?");

export class VoidFigures {
  /** What the script has written in each text. */
  readonly #written = new Map<Text, string>();

  constructor(private readonly recording: Recording) {}

  /** Call after the page's changes have been taken in. Any other element gets its figures back. */
  show(elements: Element[]): void {
    if (elements.length + this.#written.size === 0) return;
    this.recording.flush();
    for (const [text, data] of this.#written) if (text.data === voided(data)) text.data = data;
    this.#written.clear();
    for (const text of elements.flatMap(textsIn).filter((one) => /\d/.test(one.data) && !closest(one, TAKES_WORK))) {
      this.#written.set(text, text.data);
      text.data = voided(text.data);
    }
    this.recording.skip();
  }
}
