/**
 * Keeps the app's text of this tab's copy exact, and applies what the app says the tab lacks.
 * Both sides count the tab's messages, so an update that crossed an edit is recognised and dropped:
 * the answer to that edit replaces it.
 */

import { Changes, type Edit, type PageKind } from "./changes";
import type { Connection, Update } from "./connection";
import { theRecording } from "./early/the-recording";
import { Emitter } from "./emitter";
import { Intent } from "./intent";
import { loadedPart, loadPart } from "./parts";
import { runScriptsIn } from "./scripts";
import { correct } from "./source/correction";
import { Marks } from "./source/mirror";
import { Patch } from "./source/patch";
import { Showing } from "./source/showing";

/** Merging each keystroke into a page of more bytes than this would keep a core busy. */
const HUGE_PAGE = 8 << 20;

const CORRECTION_PATIENCE_MS = 2000;

export interface Joining {
  token: string;
  address: () => string;
  /** The etag of the bytes that were served. */
  base: string;
  viewer: boolean;
  live: boolean;
  isPlain: boolean;
  kindOf: (changes: Changes) => PageKind;
  following: () => { ids: string[]; after: number };
}

export class Sync {
  readonly edited = new Emitter<Edit>();
  /** Fires for a change that waits for the next save. */
  readonly heldBack = new Emitter<Intent>();
  readonly patched = new Emitter<{ elements: Element[]; update: Update }>();
  readonly changes: Changes;
  /** The page lacks a change that only a reload can show. */
  isBehind = false;
  composing: Marks | undefined;
  /** Fires when the app has said how much of the page the file lacks. */
  readonly answered = new Emitter();
  /** How much of what was sent the file lacks, and of what other tabs have typed. */
  unwritten: Intent = Intent.none;

  /** The etag of the last durable state that the page descends from. */
  base: string;
  #messages = 0;
  /** An edit is on its way, and the next waits for its answer, which keeps a slow app from falling behind. */
  #awaitingAnswer = false;
  /** What the mirror holds beyond `base`. It is that revision of the app's draft, unless it is `ahead` of it. */
  #held: { intent: Intent; run?: string; revision?: number; ahead?: boolean } = { intent: Intent.none };
  #postponed: Update | undefined;
  #revision = -1;
  #isCorrected = false;
  #waiting: { revision: number; resolve: () => void }[] = [];
  readonly #connection: Connection;

  constructor(
    connection: Connection,
    private readonly joining: Joining,
  ) {
    this.#connection = connection;
    this.base = joining.base;
    this.changes = new Changes(theRecording(), joining.kindOf, () => this.#onWork());
    connection.opened.on(() => this.#join());
    connection.messages.on((message) => message.type === "update" && this.#receive(message));
    addEventListener("compositionstart", () => this.#startComposing(), true);
    addEventListener("compositionend", () => this.#endComposing(), true);
  }

  /**
   * Sends what has changed, and reports whether anything had. While the app is away the mirror stays
   * as the app last knew it, so that it can tell what it has already from what is new.
   */
  flush(): boolean {
    if (!this.#connection.isOpen) return false;
    const edit = this.changes.take();
    if (edit.splices.length === 0) return false;
    this.#sendEdit(edit);
    this.edited.emit(edit);
    return true;
  }

  /** Makes the page as it is an edit, rendering and all. */
  async keepAll(): Promise<void> {
    // A correction of the copy that is still to come would take the rendering out again.
    if (!this.#isCorrected && (await this.#connection.whenOpen(CORRECTION_PATIENCE_MS))) await this.reach(0);
    loadedPart("saving")?.copyAllButTemplates(this.changes);
    this.changes.edited(Intent.unsaved);
  }

  /** Resolves when the page shows that revision of the document, or the first one of a restarted app. */
  reach(revision: number): Promise<void> {
    if (this.#revision >= revision) return Promise.resolve();
    return new Promise((resolve) => this.#waiting.push({ revision, resolve }));
  }

  #onWork(): void {
    if (this.changes.mirror.root.size > HUGE_PAGE || !this.#connection.isOpen) this.heldBack.emit(this.changes.intent);
    else if (!this.#awaitingAnswer) this.flush();
  }

  #sendEdit({ splices, intent }: Edit): void {
    if (intent !== Intent.none)
      this.#held = { ...this.#held, intent: Math.max(this.#held.intent, intent) as Intent, ahead: true };
    this.unwritten = Math.max(this.unwritten, intent) as Intent;
    this.#connection.send({ type: "edit", splices, intent });
    this.#messages++;
    this.#awaitingAnswer = true;
  }

  #join(): void {
    const dom = new TextEncoder().encode(this.changes.mirror.html());
    const { token, viewer, live, following } = this.joining;
    const { ids, after } = following();
    this.#connection.send({
      token,
      page: this.joining.address(),
      base: this.base,
      ...this.#held,
      viewer,
      live,
      behind: this.isBehind,
      size: dom.length,
      follow: ids,
      after,
    });
    this.#connection.send(dom);
    this.#messages = 1;
    this.#awaitingAnswer = true;
    this.#postponed = undefined;
    this.#revision = -1;
    for (const waiter of this.#waiting) waiter.revision = 0;
    this.flush();
  }

  #receive(update: Update): void {
    if (update.at !== this.#messages) return;
    this.#awaitingAnswer = false;
    this.#postponed = undefined;
    this.unwritten = update.intent;
    this.answered.emit();
    if (update.recopy) {
      void this.#recopy(update.at);
      return;
    }
    if (!update.ops) {
      this.#finish(update);
      return;
    }
    this.changes.recording.flush();
    const { mirror } = this.changes;
    const patch = new Patch(mirror, update.ops, !this.joining.isPlain && !update.corrects);
    if (patch.overlaps(mirror.stale)) {
      // The app merges the change and answers anew, also if it was none after all.
      if (!this.flush()) this.#sendEdit({ splices: [], intent: Intent.none });
    } else if (this.composing && patch.overlaps(this.composing)) {
      this.#postponed = update;
      if (this.changes.hasWork) this.flush();
    } else {
      this.#apply(patch, update);
    }
  }

  async #recopy(at: number): Promise<void> {
    const saving = await (loadedPart("saving") ?? loadPart("recopy").catch(() => undefined));
    // After any other message, the app asks again.
    if (!saving || at !== this.#messages || this.flush()) return;
    saving.copyAll(this.changes);
    this.#sendEdit({ splices: this.changes.mirror.refresh(), intent: Intent.none });
  }

  #apply(patch: Patch, update: Update): void {
    const { changes } = this;
    const showing = new Showing(changes.copy, changes.holdSelection?.());
    // The person's unsent changes elsewhere stay apart from the patch's.
    const unsent = changes.mirror.takeStale();
    try {
      changes.unobserved(() => {
        if (update.corrects) return correct(changes.copy, patch);
        changes.kind.beforePatch?.();
        showing.show(patch);
        // A save by the page's own code takes this along, and so says which patches it has.
        if (update.base) document.documentElement.setAttribute("documentetag", update.base);
        this.isBehind = changes.kind.needsReload(showing) || this.isBehind;
      });
    } catch (error) {
      // Such as a policy of the page that forbids a change.
      this.isBehind = true;
      console.warn("htmlclay reloads to show a change:", error);
    }
    const splices = changes.mirror.refresh();
    changes.mirror.restoreStale(unsent);
    this.#connection.send({ type: "applied", splices, partly: patch.leavesData, behind: this.isBehind });
    this.#messages++;
    if (update.corrects) return;
    // Old and new code must never both run.
    if (!this.isBehind) runScriptsIn(showing.added);
    this.#finish(update, patch.leavesData);
    this.patched.emit({ elements: [...showing.changed], update });
  }

  #finish(update: Update, partly = false): void {
    this.#isCorrected = true;
    if (update.base) {
      if (!partly) this.base = update.base;
      this.#held = { intent: update.intent, run: update.run, revision: update.revision };
      this.#revision = update.revision;
      const reached = this.#waiting.filter((waiter) => waiter.revision <= this.#revision);
      this.#waiting = this.#waiting.filter((waiter) => waiter.revision > this.#revision);
      for (const waiter of reached) waiter.resolve();
    }
    if (this.changes.intent > Intent.none) this.flush();
  }

  #startComposing(): void {
    const node = getSelection()?.focusNode;
    const field = document.activeElement?.matches("input, textarea") ? document.activeElement : undefined;
    const element = field ?? (node instanceof Element ? node : node?.parentElement);
    const branch = this.changes.mirror.branchOf(this.changes.copy.twinOf(element) ?? null);
    this.composing = new Marks();
    if (branch) this.composing[field instanceof HTMLInputElement ? "tags" : "contents"].add(branch);
  }

  #endComposing(): void {
    this.composing = undefined;
    // Some browsers commit the text after this event.
    setTimeout(() => this.#postponed && this.#receive(this.#postponed));
  }
}
