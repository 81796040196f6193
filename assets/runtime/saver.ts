/** Saving: when it happens, what the page is told, and trying again after a failure. */

import type { Connection } from "./connection";
import { dispatch, Emitter } from "./emitter";
import type { SaveResult } from "./host";
import { Intent } from "./intent";
import type { Sync } from "./sync";

const AUTOSAVE_MS = 500;
const AUTOSAVE_DEADLINE_MS = 5000;
const SLOW_SAVE_MS = 500;
const CONNECT_PATIENCE_MS = 2000;
const SAVE_PATIENCE_MS = 12_000;
const RETRY_MS = 2000;

/** An `auto` save stays out of the file while a program works on it; `again` recreates a deleted file. */
export type SaveMode = "auto" | "now" | "again";

export class Saver {
  readonly finished = new Emitter<SaveResult>();
  /** Counts of the edits that are somebody's work, and of those among them that are durable. */
  #edits = 0;
  #saved = 0;
  #failure: "error" | "offline" | undefined;
  /** The file is gone, cut off or unreadable, so it lacks even what was saved. */
  #hasProblem: boolean;
  #attempts = 0;
  /** The last save is in history, and waits for the file. */
  #waits = false;
  /** Not work that the person is warned about, but too good to lose in a reload of our own. */
  hasUnwatchedInput = false;
  #timer: number | undefined;
  #dueSince: number | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly sync: Sync,
    /** Whether the root's `savestatus` is kept up to date. */
    private readonly marksRoot: boolean,
  ) {
    this.#hasProblem = !!connection.problem;
    sync.edited.on((edit) => {
      if (edit.intent >= Intent.unsaved) this.#edits++;
      this.hasUnwatchedInput ||= edit.intent === Intent.unwatched;
      if (edit.intent === Intent.autosave) this.#schedule(AUTOSAVE_MS);
      this.#showStatus();
    });
    sync.heldBack.on((intent) => {
      if (intent === Intent.autosave) this.#schedule(AUTOSAVE_MS);
      this.#showStatus();
    });
    sync.answered.on(() => this.#showStatus());
    connection.lost.on(() => this.#showStatus());
    connection.messages.on((message) => {
      if (message.type === "welcome" && this.#failure) this.#schedule(0);
      if (message.type !== "update") return;
      this.#hasProblem = !!message.problem;
      this.#showStatus();
    });
    this.#showStatus();
  }

  get hasUnsavedWork(): boolean {
    return this.#edits > this.#saved || this.sync.changes.hasWork;
  }

  get isAutosaveDue(): boolean {
    return this.#dueSince !== undefined;
  }

  /** Whether leaving now would lose work. The app saves an autosave page's last edits by itself. */
  get wouldLoseWork(): boolean {
    if (!this.connection.isOpen || this.#failure) return this.hasUnsavedWork || this.#waits;
    return this.hasUnsavedWork && !this.isAutosaveDue;
  }

  async save(mode: SaveMode): Promise<SaveResult> {
    this.#attempts++;
    this.#showStatus();
    const slow = setTimeout(() => tell("saving", "Saving"), SLOW_SAVE_MS);
    const result = await this.#attempt(mode);
    clearTimeout(slow);
    this.#attempts--;
    this.#failure = result.ok ? undefined : result.code === "offline" ? "offline" : "error";
    this.#waits = result.code === "waiting" || (this.#waits && !result.ok);
    if (this.#failure && !this.connection.ended) this.#timer ??= setTimeout(() => this.save("auto"), RETRY_MS);
    const event = this.#failure ?? (this.#waits ? "saving" : "saved");
    this.#showStatus();
    if (event !== "saving" || this.#waits) tell(event, result.msg);
    this.finished.emit(result);
    return result;
  }

  /** The page says `saved` only while the file has all of its work. */
  #showStatus(): void {
    const status = this.#status();
    const root = document.documentElement;
    if (this.marksRoot && root.getAttribute("savestatus") !== status) root.setAttribute("savestatus", status);
    if (this.#waits && status === "saved") {
      this.#waits = false;
      tell("saved", "Saved");
    }
  }

  #status(): string {
    const unwritten = Math.max(this.sync.unwritten, this.sync.changes.intent);
    if (this.#attempts > 0) return "saving";
    if (this.#failure) return this.#failure;
    if (this.#hasProblem) return "error";
    if (unwritten < Intent.unsaved) return "saved";
    if (!this.connection.isOpen && this.#waits) return "offline";
    return unwritten === Intent.autosave ? "saving" : "unsaved";
  }

  #schedule(delayMs: number): void {
    this.#dueSince ??= performance.now();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => this.save("auto"),
      Math.min(delayMs, this.#dueSince + AUTOSAVE_DEADLINE_MS - performance.now()),
    );
  }

  async #attempt(mode: SaveMode): Promise<SaveResult> {
    if (!this.connection.isOpen) await this.connection.whenOpen(CONNECT_PATIENCE_MS);
    this.sync.changes.kind.beforeSave?.();
    this.sync.flush();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const edits = this.#edits;
    let timer: number | undefined;
    const tooSlow = new Promise<undefined>((resolve) => {
      timer = setTimeout(resolve, SAVE_PATIENCE_MS);
    });
    try {
      const reply = await Promise.race([this.connection.call<SaveResult>({ type: "save", mode }), tooSlow]);
      if (!reply) return { ok: false, msg: "htmlclay did not answer in time", msgType: "unknown" };
      if (reply.result.ok) {
        this.#saved = Math.max(this.#saved, edits);
        this.hasUnwatchedInput = false;
      }
      return reply.result;
    } catch (error) {
      return {
        ok: false,
        msg: (error as Error).message,
        msgType: "error",
        code: this.connection.ended ? "unauthorized" : "offline",
      };
    } finally {
      clearTimeout(timer);
      this.#dueSince = this.#timer === undefined ? undefined : performance.now();
    }
  }
}

function tell(status: string, msg: string): void {
  dispatch(`save-${status}`, { msg, timestamp: Date.now() });
}
