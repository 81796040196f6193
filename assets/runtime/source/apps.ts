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
  /** Nodes that an interface has added to itself. */
  readonly #parts = new WeakSet<Node>();

  constructor(
    private readonly copy: Copy,
    private readonly judge: Judge,
  ) {}

  /** Takes each change that answers the person, and says whether it belongs to such an interface. */
  owns({ target, addedNodes }: MutationRecord): boolean {
    const app = this.copy.twinOf(target) ? this.#usedBeside(target, addedNodes) : this.#around(target);
    for (const node of addedNodes) (app ? this.#parts : this.#answers).add(node);
    if (app) this.#tell(parentOf(app) as Node);
    return app !== undefined;
  }

  #around(node: Node): Node | undefined {
    const top = this.copy.twinOf(node) ? undefined : topOfRendering(this.copy, node);
    const parent = top && parentOf(top);
    if (parent && this.#parts.has(top) && !holds(top, TAKES_WORK)) return top;
    if (!parent || !(top instanceof Element) || holds(top, TAKES_WORK) || this.judge.hasOwnData(parent))
      return undefined;
    const isKeyed = [...own(top).attributes].some(({ name, value }) => name.startsWith("data-") && value !== "");
    const isOneOfMany = childrenOf(parent).some((sibling) => sibling !== top && kindOf(sibling) === kindOf(top));
    const hasControls =
      holds(top, TEXT_FIELD) || own(top).querySelectorAll("button, input, select").length >= MANY_CONTROLS;
    return hasControls && !isKeyed && !isOneOfMany && !this.#answers.has(top) ? top : undefined;
  }

  /** An interface can have several outermost parts, and add one while it is in use. */
  #usedBeside(parent: Node, added: NodeList): Node | undefined {
    if (added.length === 0 || [...added].some((node) => this.copy.twinOf(node)) || !document.activeElement)
      return undefined;
    const app = this.#around(document.activeElement);
    const isOnlyRendered = (): boolean =>
      !childrenOf(parent).some((child) => child instanceof Element && this.copy.twinOf(child));
    return app && parentOf(app) === parent && isOnlyRendered() ? app : undefined;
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
