/**
 * A script may build a whole interface on each load, with its own fields and buttons. Saved, that would
 * come back as a dead copy beside the new one. So it stays in its tab, and the person is told.
 */

import { hideNotice, showNotice } from "../ui/notice";
import type { Copy } from "./copy";
import { childrenOf, holds, own, parentOf } from "./nodes";
import { kindOf, topOfRendering } from "./rendering";

export const TAKES_WORK = "[editable], [persist], [contenteditable]";
const TEXT_FIELD = "textarea, input:is([type=text], :not([type]))";
/** A row or a card has a button or two of its own. */
const MANY_CONTROLS = 4;

interface Judge {
  /** Whether rendering has drawn the element's children from those that the file has. */
  hasOwnData: (parent: Node) => boolean;
  /** Whether the page has stored the running action by its own means. */
  hasStored: () => boolean;
  /** Saves all that is rendered in an element. */
  keep: (parent: Node) => void;
}

export class Apps {
  #hasTold = false;
  /** Nodes that the person's own actions have added, which no load makes again. */
  readonly #answers = new WeakSet<Node>();

  constructor(
    private readonly copy: Copy,
    private readonly judge: Judge,
  ) {}

  /** Takes each change that answers the person, and says whether it belongs to such an interface. */
  owns({ target, addedNodes }: MutationRecord): boolean {
    const app = this.copy.twinOf(target) ? this.#usedBeside(target, addedNodes) : this.#around(target);
    if (!app) for (const node of addedNodes) this.#answers.add(node);
    if (app) this.#tell(parentOf(app) as Node);
    return app !== undefined;
  }

  /** The outermost rendered node around one, if that is an interface or stands beside one that fills the same element. */
  #around(node: Node): Node | undefined {
    const top = this.copy.twinOf(node) ? undefined : topOfRendering(this.copy, node);
    const parent = top && parentOf(top);
    if (!parent || !this.#couldBePart(top, parent) || this.judge.hasOwnData(parent)) return undefined;
    const candidates = this.#isOnlyRendered(parent) ? childrenOf(parent) : [top];
    return candidates.some((part) => hasControls(part) && this.#couldBePart(part, parent)) ? top : undefined;
  }

  /** An entry or a card is made to hold work, has a key, or is one of many. */
  #couldBePart(node: Node, parent: Node): boolean {
    if (!(node instanceof Element) || holds(node, TAKES_WORK) || this.#answers.has(node)) return false;
    const isKeyed = [...own(node).attributes].some(({ name, value }) => name.startsWith("data-") && value !== "");
    return !isKeyed && !childrenOf(parent).some((sibling) => sibling !== node && kindOf(sibling) === kindOf(node));
  }

  #isOnlyRendered(parent: Node): boolean {
    return !childrenOf(parent).some((child) => child instanceof Element && this.copy.twinOf(child));
  }

  /** An interface may add an outermost part while it is in use. */
  #usedBeside(parent: Node, added: NodeList): Node | undefined {
    const focused = document.activeElement;
    if (!focused || added.length === 0 || [...added].some((node) => this.copy.twinOf(node))) return undefined;
    const app = this.#around(focused);
    return app && parentOf(app) === parent && this.#isOnlyRendered(parent) ? app : undefined;
  }

  #tell(parent: Node): void {
    if (this.#hasTold || this.judge.hasStored()) return;
    this.#hasTold = true;
    const run = (): void => {
      hideNotice("app");
      this.judge.keep(parent);
    };
    showNotice("app", {
      text: "A script builds this part of the page on each load, so what you do in it is not saved to the file.",
      tone: "info",
      sticky: true,
      actions: [{ label: "Save it anyway", run }],
    });
  }
}

function hasControls(node: Node): boolean {
  if (!(node instanceof Element)) return false;
  return holds(node, TEXT_FIELD) || own(node).querySelectorAll("button, input, select").length >= MANY_CONTROLS;
}
