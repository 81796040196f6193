import type { Host } from "../host";
import { element, singleClick } from "../ui/dom";
import { Anchor } from "./anchor";
import { CommentStore, type SavedComment } from "./comment-store";
import type { Marks } from "./marks";
import type { Remark } from "./payload";

interface Comment extends Remark {
  commentId: string;
}

/** One request can locate this many, and stays under the wire's 1 MiB. */
export const MAX_COMMENTS = 50;

const HELD = "held-";

/** The comments that are pinned on the page. They are kept until a request with them is done. */
export class Comments {
  readonly list = element("ol", { className: "comments", ariaLabel: "Comments" });

  readonly #marks: Marks;
  readonly #onChange: () => void;
  #comments: Comment[] = [];
  readonly #removed = new Set<string>();
  #looks = "";
  readonly #store: CommentStore;

  constructor(host: Host, marks: Marks, onChange: () => void) {
    this.#marks = marks;
    this.#onChange = onChange;
    this.#store = new CommentStore(host, () => this.#load());
  }

  start(): void {
    this.#store.start();
  }

  get unsent(): Remark[] {
    return this.#comments.filter(({ commentId }) => !this.#store.isTaken(commentId));
  }

  /** Says so if the app doesn't have them. */
  get problem(): string {
    return this.#comments.length > 0 ? this.#store.problem : "";
  }

  add(remark: Remark, commentId: string = crypto.randomUUID()): Remark {
    const comment = { ...remark, commentId };
    this.#comments.push(comment);
    this.#store.add(saved(comment));
    return comment;
  }

  /** Keeps the words of a request that has to wait. If its tab is closed, they are a comment in the next. */
  hold(remark: Remark): Remark {
    return this.add(remark, HELD + crypto.randomUUID());
  }

  /** Lets go of what was only kept while its request waited. */
  release(remarks: Remark[]): void {
    this.remove(remarks.filter(({ commentId }) => commentId?.startsWith(HELD)));
  }

  remove(remarks: Remark[]): void {
    // After a reload a request can end before the app has listed the comments, so they need not be known here.
    const ids = remarks.flatMap(({ commentId }) => commentId ?? []).filter((id) => !this.#removed.has(id));
    for (const id of ids) this.#removed.add(id);
    if (ids.length > 0) this.#store.remove(ids);
  }

  setUnderWay(remarks: Remark[]): void {
    if (this.#store.take(remarks.flatMap(({ commentId }) => commentId ?? []))) this.#draw();
  }

  /** Goes on to what the places have become. */
  follow(): void {
    if (this.#comments.length === 0) return;
    const moved = this.#comments.filter(({ anchor }) => {
      const before = JSON.stringify(anchor?.saved);
      anchor?.follow();
      return JSON.stringify(anchor?.saved) !== before;
    });
    this.#store.move(moved.map(saved));
    this.#draw();
  }

  /** A comment that this tab has placed already keeps its anchor, which knows its element. */
  #load(): void {
    this.#comments = this.#store.all.map(({ commentId, said, anchor }) => {
      const known = this.#comments.find((comment) => comment.commentId === commentId);
      return known ?? { commentId, said, anchor: anchor && new Anchor(anchor) };
    });
    this.#draw();
    this.#onChange();
  }

  #draw(): void {
    const unsent = this.unsent;
    // Rows that are drawn anew would lose the focus, or a click that has begun.
    const looks = JSON.stringify(unsent.map((comment) => [comment.commentId, aboutOf(comment)]));
    if (looks !== this.#looks)
      this.list.replaceChildren(...unsent.map((comment, index) => this.#row(comment, index + 1)));
    this.#looks = looks;
    this.#marks.showPins(
      this.#comments.map((comment) => ({
        place: () => comment.anchor?.lastElement,
        label: unsent.includes(comment) ? String(unsent.indexOf(comment) + 1) : "…",
        title: comment.said,
      })),
    );
  }

  #row(comment: Remark, number: number): HTMLElement {
    const remove = singleClick(() => this.remove([comment]));
    return element(
      "li",
      {},
      element("span", { className: "pin" }, String(number)),
      element("p", {}, element("small", {}, aboutOf(comment)), comment.said),
      element(
        "button",
        { type: "button", className: "quiet", ariaLabel: `Remove comment ${number}`, onclick: remove },
        "✕",
      ),
    );
  }
}

function aboutOf({ anchor }: Remark): string {
  return anchor ? `${anchor.lastElement ? "" : "No longer in the page: "}${anchor.label}` : "The whole page";
}

function saved({ commentId, said, anchor }: Comment): SavedComment {
  return { commentId, said, anchor: anchor?.saved };
}
