/** What the person's latest action was aimed at. */

import { wrap } from "../early/wrap";
import { own } from "./nodes";
import { controlIn, saysItDeletes } from "./row-marks";

const ROW = "li, tr";

export class Aim {
  /** For the answer to a question such as "Delete it?", that of the button which asked. */
  path: EventTarget[] = [];
  /** Counts the actions. */
  count = 0;
  isTyping = false;
  /** By the keys for Undo or Redo. */
  isUndo = false;
  /** The person has said no to the browser's own question. */
  isDeclined = false;
  /** Whether the action has changed the rows of a list, so that it has asked no question. */
  hasEffect = false;
  /** The address has changed since, as by the Back button. */
  isBack = false;
  /** Hears that the next action begins. */
  onEnd?: () => void;

  constructor() {
    const aim = (event: Event): void => {
      this.isTyping = event.type === "beforeinput" && !/Line|Para/.test((event as InputEvent).inputType);
      if (event.type === "beforeinput") return;
      this.onEnd?.();
      if (this.hasEffect || !saysItDeletes(this.path) || !confirms(event.composedPath()))
        this.path = event.composedPath();
      this.count++;
      this.isUndo = event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey) && /^[zy]$/i.test(event.key);
      [this.isDeclined, this.hasEffect, this.isBack] = [false, false, false];
    };
    for (const type of ["pointerdown", "keydown", "beforeinput"]) addEventListener(type, aim, true);
    // The browser's Back button is an action too, and one that only shows something.
    let count = 0;
    const goBack = ({ isTrusted }: Event): void => {
      if (!isTrusted) return;
      this.isBack =
        count === this.count ||
        !this.path.some((node) => node instanceof HTMLAnchorElement || node instanceof HTMLButtonElement) ||
        this.hasEffect;
      count = this.count;
    };
    addEventListener("popstate", goBack, true);
    wrap(window, "confirm", (call, values) => {
      this.isDeclined = !call(values);
      return !this.isDeclined;
    });
  }
}

function confirms(path: EventTarget[]): boolean {
  const isIn = (selector: string): boolean =>
    path.some((node) => node instanceof Element && own(node).matches(selector));
  const isAsked = isIn("dialog, [role*=dialog], [class*=modal i], [id*=modal i], [class*=confirm i], [id*=confirm i]");
  return /\b(yes|ok|confirm|sure|ja|oui)\b/i.test(controlIn(path)) || (isAsked && !isIn(ROW) && saysItDeletes(path));
}
