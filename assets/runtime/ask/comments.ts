import { loadedFrom } from "../address";
import { element } from "../ui/dom";
import { Anchor, type SavedAnchor } from "./anchor";
import type { Marks } from "./marks";
import type { Remark } from "./payload";

interface Comment extends Remark {
  commentId: string;
}

interface SavedComment {
  commentId: string;
  said: string;
  anchor?: SavedAnchor;
}

/** One request can locate this many, and stays under the wire's 1 MiB. */
export const MAX_COMMENTS = 50;

const HELD = "held-";

/** The comments that are pinned on the page. They are kept in the browser until a request with them is done. */
export class Comments {
  readonly list = element("ol", { className: "comments", ariaLabel: "Comments" });

  readonly #marks: Marks;
  readonly #onChange: () => void;
  #comments: Comment[] = [];
  /** Those that a waiting or running request has. */
  #underWay = new Set<string | undefined>();
  readonly #address: () => string;
  #key = storageKey(loadedFrom().pathname);
  #isStored = true;

  constructor(marks: Marks, address: () => string, onChange: () => void) {
    this.#marks = marks;
    this.#address = address;
    this.#onChange = onChange;
    this.#load();
    addEventListener("storage", ({ key }) => {
      if (key !== this.#key) return;
      this.#load();
      onChange();
    });
  }

  get unsent(): Remark[] {
    return this.#comments.filter(({ commentId }) => !this.#underWay.has(commentId));
  }

  /** False if the browser would not keep the comments. */
  get isStored(): boolean {
    return this.#isStored || this.#comments.length === 0;
  }

  add(remark: Remark): void {
    this.#change([...this.#comments, { ...remark, commentId: crypto.randomUUID() }]);
  }

  /** Keeps the words of a request that has to wait. If its tab is closed, they are a comment in the next. */
  hold(remark: Remark): Remark {
    const held = { ...remark, commentId: HELD + crypto.randomUUID() };
    this.#change([...this.#comments, held]);
    return held;
  }

  /** Lets go of what was only kept while its request waited. */
  release(remarks: Remark[]): void {
    this.remove(remarks.filter(({ commentId }) => commentId?.startsWith(HELD)));
  }

  remove(remarks: Remark[]): void {
    const left = this.#comments.filter((comment) => !remarks.some(({ commentId }) => commentId === comment.commentId));
    if (left.length < this.#comments.length) this.#change(left);
  }

  setUnderWay(remarks: Remark[]): void {
    const ids = new Set(remarks.flatMap(({ commentId }) => commentId ?? []));
    if (String([...ids]) === String([...this.#underWay])) return;
    this.#underWay = ids;
    this.#draw();
  }

  /** Goes on to what the places have become. */
  follow(): void {
    if (this.#comments.length === 0) return;
    for (const { anchor } of this.#comments) anchor?.follow();
    this.#store();
    this.#draw();
  }

  #change(comments: Comment[]): void {
    this.#comments = comments;
    this.#store();
    this.#draw();
    this.#onChange();
  }

  #load(): void {
    let saved: SavedComment[] = [];
    try {
      saved = JSON.parse(localStorage.getItem(this.#key) ?? "[]");
      this.#comments = saved.map(({ commentId, said, anchor }) => {
        const known = this.#comments.find((comment) => comment.commentId === commentId);
        return known ?? { commentId, said, anchor: anchor && new Anchor(anchor) };
      });
    } catch {
      // Storage is forbidden, or holds something else.
    }
    this.#draw();
  }

  /** The key changes when the file is renamed. */
  #store(): void {
    const saved = this.#comments.map((comment) => ({ ...comment, anchor: comment.anchor?.saved }));
    const lastKey = this.#key;
    this.#key = storageKey(this.#address());
    try {
      if (saved.length > 0) localStorage.setItem(this.#key, JSON.stringify(saved));
      if (saved.length === 0 || lastKey !== this.#key) localStorage.removeItem(lastKey);
      this.#isStored = true;
    } catch {
      this.#isStored = false;
    }
  }

  #draw(): void {
    const unsent = this.unsent;
    this.list.replaceChildren(...unsent.map((comment, index) => this.#row(comment, index + 1)));
    this.#marks.showPins(
      this.#comments.map((comment) => ({
        place: () => comment.anchor?.lastElement,
        label: unsent.includes(comment) ? String(unsent.indexOf(comment) + 1) : "…",
        title: comment.said,
      })),
    );
  }

  #row(comment: Remark, number: number): HTMLElement {
    const { said, anchor } = comment;
    const about = anchor ? `${anchor.lastElement ? "" : "No longer in the page: "}${anchor.label}` : "The whole page";
    const remove = (event: MouseEvent): void => {
      if (event.detail < 2) this.remove([comment]);
    };
    return element(
      "li",
      {},
      element("span", { className: "pin" }, String(number)),
      element("p", {}, element("small", {}, about), said),
      element(
        "button",
        { type: "button", className: "quiet", ariaLabel: `Remove comment ${number}`, onclick: remove },
        "✕",
      ),
    );
  }
}

function storageKey(address: string): string {
  return `htmlclay:comments:${address}`;
}
