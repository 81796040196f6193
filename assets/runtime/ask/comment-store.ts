import type { Host } from "../host";
import type { SavedAnchor } from "./anchor";

/** It mirrors document.Comment. */
export interface SavedComment {
  commentId: string;
  said: string;
  anchor?: SavedAnchor;
  /** Some tab has it in a request. */
  taken?: boolean;
}

interface Answer {
  ok: boolean;
  msg: string;
  comments?: SavedComment[];
}

/** A comment that was added, with the time, or null for one that was removed. */
type Change = (SavedComment & { at: number }) | null;

/** A change in the browser's storage. Its key has the page's address, and `file` finds it again once that is another. */
interface Stored {
  change: Change;
  commentId: string;
  file: string;
}

const PREFIX = "htmlclay:comment:";

/** The document's comments, which the app keeps. Until it has taken a change, that waits in the browser's storage. */
export class CommentStore {
  /** Why the app lacks a comment, if closing the browser could lose it or others can't see it. */
  problem = "";

  readonly #host: Host;
  readonly #onChange: () => void;
  /** As the app last said. */
  #kept: SavedComment[] = [];
  /** Those in this tab's requests, and those that it has let go of without the app's answer so far. */
  #taken: string[] = [];
  readonly #released = new Set<string>();
  readonly #waiting = new Map<string, { change: Change; key: string }>();

  constructor(host: Host, onChange: () => void) {
    this.#host = host;
    this.#onChange = onChange;
  }

  start(): void {
    this.#recall((key) => key.startsWith(this.#prefix));
    this.#host.onShared(({ comments }) => {
      this.#kept = comments ?? [];
      this.#onChange();
    });
    this.#host.onHandler(() => this.#catchUp());
    this.#onChange();
    void this.#catchUp();
  }

  get all(): SavedComment[] {
    const added = Array.from(this.#waiting.values()).flatMap(({ change }) => change ?? []);
    const untouched = this.#kept.filter(({ commentId }) => !this.#waiting.has(commentId));
    return [...untouched, ...added.sort((a, b) => a.at - b.at)];
  }

  add(comment: SavedComment): void {
    this.#note([comment.commentId], { ...comment, at: Date.now() });
  }

  remove(ids: string[]): void {
    this.#note(ids, null);
  }

  /** Whether a request of any tab has the comment, which no other should then send. */
  isTaken(id: string): boolean {
    if (this.#taken.includes(id)) return true;
    return !this.#released.has(id) && this.#kept.some(({ commentId, taken }) => taken && commentId === id);
  }

  /** Names all the comments in this tab's requests, and reports whether that is news. */
  take(ids: string[]): boolean {
    if (String(ids) === String(this.#taken)) return false;
    for (const id of this.#taken) this.#released.add(id);
    this.#taken = ids;
    void this.#send();
    return true;
  }

  /** An anchor that is lost on the way only leaves an older one to search from. */
  move(comments: SavedComment[]): void {
    if (comments.length > 0) void this.#send(comments);
  }

  get #prefix(): string {
    return `${PREFIX}${this.#host.address}:`;
  }

  #note(ids: string[], change: Change): void {
    for (const id of ids) {
      if (change && this.#host.link !== "open")
        this.problem = "Until htmlclay is back, new ones are only in this browser.";
      const key = this.#waiting.get(id)?.key ?? this.#prefix + id;
      this.#waiting.set(id, { change, key });
      try {
        localStorage.setItem(key, JSON.stringify({ change, commentId: id, file: this.#host.path } satisfies Stored));
      } catch {
        if (this.#host.link !== "open") this.problem = "Until htmlclay is back, a reload loses these.";
      }
    }
    this.#onChange();
    void this.#send();
  }

  #recall(isOurs: (key: string, file: string) => boolean): void {
    for (const [key, { change, commentId, file }] of storedChanges()) {
      if (isOurs(key, file) && !this.#waiting.has(commentId)) this.#waiting.set(commentId, { change, key });
    }
  }

  /** Hands in what waits, also from closed tabs that knew the file by an earlier name. */
  async #catchUp(): Promise<void> {
    const files = [...new Set(storedChanges().map(([, { file }]) => file))];
    await this.#send();
    if (files.length === 0 || this.#host.link !== "open") return;
    const ours = await this.#host.ask<string[] | null>({ type: "earlierPaths", files }).catch(() => null);
    if (!ours) return;
    this.#recall((_, file) => ours.includes(file));
    await this.#send();
  }

  async #send(move: SavedComment[] = []): Promise<void> {
    if (this.#host.link !== "open") return;
    const sent = [...this.#waiting];
    const add = this.all.filter(({ commentId }) => this.#waiting.has(commentId));
    const remove = sent.filter(([, { change }]) => !change).map(([id]) => id);
    const released = [...this.#released];
    const answer = await this.#host
      .ask<Answer>({ type: "comments", add, move, remove, take: this.#taken })
      .catch(() => undefined);
    if (!answer) return;
    this.problem = answer.ok ? "" : `These are only in this browser: ${answer.msg}.`;
    if (answer.ok) {
      this.#kept = answer.comments ?? [];
      for (const id of released) this.#released.delete(id);
      for (const [id, waiting] of sent) if (this.#waiting.get(id) === waiting) this.#forget(id, waiting.key);
    }
    this.#onChange();
  }

  #forget(id: string, key: string): void {
    this.#waiting.delete(id);
    try {
      localStorage.removeItem(key);
    } catch {
      // It was never stored.
    }
  }
}

function storedChanges(): [key: string, stored: Stored][] {
  try {
    const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    return entries.map(([key, value]) => [key, JSON.parse(value)]);
  } catch {
    return []; // storage is forbidden
  }
}
