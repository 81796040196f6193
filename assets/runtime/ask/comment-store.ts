import { storageKey } from "../address";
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
  readonly #waiting = new Map<string, Change>();
  /** Those of them that storage had no room for. */
  readonly #unstored = new Set<string>();
  readonly #prefix = `${storageKey("comment")}:`;

  constructor(host: Host, onChange: () => void) {
    this.#host = host;
    this.#onChange = onChange;
  }

  start(): void {
    this.#host.onShared(({ comments }) => {
      this.#kept = comments ?? [];
      this.#onChange();
    });
    this.#host.onHandler(() => this.#catchUp());
    this.#catchUp();
  }

  get all(): SavedComment[] {
    const added = Array.from(this.#waiting.values()).flatMap((change) => change ?? []);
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

  #note(ids: string[], change: Change): void {
    for (const id of ids) {
      if (change && this.#host.link !== "open")
        this.problem = "Until htmlclay has the file again, new ones are only in this browser.";
      this.#waiting.set(id, change);
      try {
        localStorage.setItem(this.#prefix + id, JSON.stringify(change));
      } catch {
        this.#unstored.add(id);
        if (this.#host.link !== "open") this.problem = "Until htmlclay has the file again, a reload loses these.";
      }
    }
    this.#onChange();
    void this.#send();
  }

  /** Hands in what waits, also from tabs that have been closed since. What has left storage, another tab has handed in. */
  #catchUp(): void {
    for (const id of this.#waiting.keys()) if (!this.#unstored.has(id)) this.#waiting.delete(id);
    try {
      for (const [key, change] of Object.entries(localStorage)) {
        const id = key.slice(this.#prefix.length);
        if (key.startsWith(this.#prefix) && !this.#waiting.has(id)) this.#waiting.set(id, JSON.parse(change));
      }
    } catch {
      // Storage is forbidden.
    }
    this.#onChange();
    void this.#send();
  }

  async #send(move: SavedComment[] = []): Promise<void> {
    if (this.#host.link !== "open") return;
    const sent = [...this.#waiting];
    const add = this.all.filter(({ commentId }) => this.#waiting.has(commentId));
    const remove = sent.filter(([, change]) => !change).map(([id]) => id);
    const released = [...this.#released];
    const answer = await this.#host
      .ask<Answer>({ type: "comments", add, move, remove, take: this.#taken })
      .catch(() => undefined);
    if (!answer) return;
    this.problem = answer.ok ? "" : `These are only in this browser: ${answer.msg}.`;
    if (answer.ok) {
      this.#kept = answer.comments ?? [];
      for (const id of released) this.#released.delete(id);
      for (const [id, change] of sent) if (this.#waiting.get(id) === change) this.#forget(id);
    }
    this.#onChange();
  }

  #forget(id: string): void {
    this.#waiting.delete(id);
    this.#unstored.delete(id);
    try {
      localStorage.removeItem(this.#prefix + id);
    } catch {
      // It was never stored.
    }
  }
}
