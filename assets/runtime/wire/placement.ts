import { Answer } from "../answer";
import { selectorFor } from "./selector";

/** Keeps an answer in the element that the page chose, through a reload and through edits that replace the element. */
export class Placement {
  /** The answer has been in this page. */
  wasShown = false;

  readonly #answer: Answer;

  constructor(
    answer: Answer,
    public selector?: string,
  ) {
    this.#answer = answer;
  }

  choose(target: Element): void {
    this.selector = target.getRootNode() === document ? selectorFor(target) : undefined;
    this.#show(target);
  }

  /** Shows the answer if it is not in the page, unless a newer one has taken its place. */
  restore(): void {
    const target = this.selector && !this.#answer.isShown ? document.querySelector(this.selector) : null;
    if (target && !(this.wasShown && Answer.isIn(target))) this.#show(target);
  }

  #show(target: Element): void {
    this.wasShown = true;
    this.#answer.showIn(target);
  }
}
