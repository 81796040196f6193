/**
 * Keeps the app's copy of this tab's DOM exact, and applies what the app says the tab lacks.
 * Both sides count the tab's messages, so an update that crossed an edit is recognised and dropped:
 * the answer to that edit replaces it.
 */

import { Changes, type Edit, Intent } from "./changes";
import type { Connection, Update } from "./connection";
import { Emitter } from "./emitter";
import { Marks } from "./mirror";
import { Patch } from "./patch";

/** Merging each keystroke into a page of more bytes than this would keep a core busy. */
const HUGE_PAGE = 8 << 20;

export interface Joining {
  token: string;
  /** The etag of the bytes that were served. */
  base: string;
  viewer: boolean;
  live: boolean;
  following: () => { ids: string[]; after: number };
}

export class Sync {
  readonly edited = new Emitter<Edit>();
  /** Fires for a change that waits for the next save. */
  readonly heldBack = new Emitter<Intent>();
  /** Fires while the page's reactions to a patch still count as part of it. */
  readonly patched = new Emitter<{ patch: Patch; update: Update }>();
  readonly changes = new Changes(() => this.onWork());
  composing: Marks | undefined;
  /** Fires when the app has said how much of the page the file lacks. */
  readonly answered = new Emitter();
  /** How much of what was sent the file lacks, and of what other tabs have typed. */
  unwritten: Intent = Intent.incidental;

  private base: string;
  private messages = 0;
  /** An edit is on its way, and the next waits for its answer, which keeps a slow app from falling behind. */
  private awaitingAnswer = false;
  /** What the mirror holds beyond `base`. It is that revision of the app's draft, unless it is `ahead` of it. */
  private held: { intent: Intent; run?: string; revision?: number; ahead?: boolean } = { intent: Intent.incidental };
  private postponed: Update | undefined;
  private revision = 0;
  private waiting: { revision: number; resolve: () => void }[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly joining: Joining,
  ) {
    this.base = joining.base;
    connection.opened.on(() => this.join());
    connection.messages.on((message) => message.type === "update" && this.receive(message));
    addEventListener("compositionstart", () => this.startComposing(), true);
    addEventListener("compositionend", () => this.endComposing(), true);
  }

  /**
   * Sends what has changed, and reports whether anything had. While the app is away the mirror stays
   * as the app last knew it, so that it can tell what it has already from what is new.
   */
  flush(): boolean {
    if (!this.connection.isOpen) return false;
    const edit = this.changes.take();
    if (edit.splices.length === 0) return false;
    this.sendEdit(edit);
    this.edited.emit(edit);
    return true;
  }

  /** Resolves when the page shows that revision of the document, or the first one of a restarted app. */
  reach(revision: number): Promise<void> {
    if (this.revision >= revision) return Promise.resolve();
    return new Promise((resolve) => this.waiting.push({ revision, resolve }));
  }

  private onWork(): void {
    if (this.changes.mirror.root.size > HUGE_PAGE || !this.connection.isOpen) this.heldBack.emit(this.changes.intent);
    else if (!this.awaitingAnswer) this.flush();
  }

  private sendEdit({ splices, intent }: Edit): void {
    if (intent !== Intent.incidental)
      this.held = { ...this.held, intent: Math.max(this.held.intent, intent) as Intent, ahead: true };
    this.unwritten = Math.max(this.unwritten, intent) as Intent;
    this.connection.send({ type: "edit", splices, intent });
    this.messages++;
    this.awaitingAnswer = true;
  }

  private join(): void {
    const dom = new TextEncoder().encode(this.changes.mirror.html());
    const { token, viewer, live, following } = this.joining;
    const { ids, after } = following();
    this.connection.send({
      token,
      page: location.href,
      base: this.base,
      ...this.held,
      viewer,
      live,
      size: dom.length,
      follow: ids,
      after,
    });
    this.connection.send(dom);
    this.messages = 1;
    this.awaitingAnswer = true;
    this.postponed = undefined;
    this.revision = -1;
    for (const waiter of this.waiting) waiter.revision = 0;
    this.flush();
  }

  private receive(update: Update): void {
    if (update.at !== this.messages) return;
    this.awaitingAnswer = false;
    this.postponed = undefined;
    this.unwritten = update.intent;
    this.answered.emit();
    if (!update.ops) {
      this.finish(update);
      return;
    }
    this.changes.catchUp();
    const patch = new Patch(this.changes.mirror, update.ops);
    if (patch.overlaps(this.changes.stale)) {
      // The app merges the change and answers anew. If it was none after all, this update stands.
      if (this.flush()) return;
      this.sendEdit({ splices: [], intent: Intent.incidental });
    } else if (this.composing && patch.overlaps(this.composing)) {
      this.postponed = update;
      if (this.changes.hasWork) this.flush();
    } else {
      this.apply(patch, update);
    }
  }

  private apply(patch: Patch, update: Update): void {
    const { changes } = this;
    const wasIncidental = changes.incidental;
    changes.incidental = true;
    try {
      patch.apply();
    } finally {
      this.connection.send({
        type: "applied",
        splices: changes.mirror.refresh(patch.touched),
        partly: patch.leavesData,
      });
      this.messages++;
      // The page's own observers have had their turn by the time this runs.
      queueMicrotask(() => {
        if (!wasIncidental) changes.endIncidental();
        patch.keepChoices();
        this.finish(update, patch.leavesData);
        this.flush();
      });
    }
    this.patched.emit({ patch, update });
  }

  private finish(update: Update, partly = false): void {
    if (update.base) {
      if (!partly) this.base = update.base;
      this.held = { intent: update.intent, run: update.run, revision: update.revision };
      this.revision = update.revision;
      const reached = this.waiting.filter((waiter) => waiter.revision <= this.revision);
      this.waiting = this.waiting.filter((waiter) => waiter.revision > this.revision);
      for (const waiter of reached) waiter.resolve();
    }
    if (this.changes.intent > Intent.incidental) this.flush();
  }

  private startComposing(): void {
    const node = getSelection()?.focusNode;
    const field = document.activeElement?.matches("input, textarea") ? document.activeElement : undefined;
    const branch = this.changes.mirror.branchOf(
      field ?? (node instanceof Element ? node : (node?.parentElement ?? null)),
    );
    this.composing = new Marks();
    if (branch) this.composing[field instanceof HTMLInputElement ? "tags" : "contents"].add(branch);
  }

  private endComposing(): void {
    this.composing = undefined;
    // Some browsers commit the text after this event.
    setTimeout(() => this.postponed && this.receive(this.postponed));
  }
}
