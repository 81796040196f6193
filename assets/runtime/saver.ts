/** Saving: when it happens, what the page is told, and trying again after a failure. */

import { Intent } from "./changes";
import type { Connection } from "./connection";
import { dispatch, Emitter } from "./emitter";
import type { SaveResult } from "./host";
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
  private edits = 0;
  private saved = 0;
  private failed = false;
  /** Not work that the person is warned about, but too good to lose in a reload of our own. */
  hasUnwatchedInput = false;
  private timer: number | undefined;
  private dueSince: number | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly sync: Sync,
  ) {
    sync.edited.on((edit) => {
      if (edit.intent >= Intent.unsaved) this.edits++;
      this.hasUnwatchedInput ||= edit.intent === Intent.unwatched;
      if (edit.intent === Intent.autosave) this.schedule(AUTOSAVE_MS);
    });
    sync.heldBack.on((intent) => intent === Intent.autosave && this.schedule(AUTOSAVE_MS));
    connection.messages.on((message) => message.type === "welcome" && this.failed && this.schedule(0));
  }

  get hasUnsavedWork(): boolean {
    return this.edits > this.saved || this.sync.changes.hasWork;
  }

  get isAutosaveDue(): boolean {
    return this.dueSince !== undefined;
  }

  /** Whether leaving now would lose work. The app saves an autosave page's last edits by itself. */
  get wouldLoseWork(): boolean {
    const appSaves = this.isAutosaveDue && this.connection.isOpen && !this.failed;
    return this.hasUnsavedWork && !appSaves;
  }

  async save(mode: SaveMode): Promise<SaveResult> {
    setStatus("saving");
    const slow = setTimeout(() => tell("saving", "Saving"), SLOW_SAVE_MS);
    const result = await this.attempt(mode);
    clearTimeout(slow);
    this.failed = !result.ok;
    const status = result.ok ? "saved" : result.code === "offline" ? "offline" : "error";
    setStatus(status);
    tell(status, result.msg);
    if (this.failed && !this.connection.ended) this.timer ??= setTimeout(() => this.save("auto"), RETRY_MS);
    this.finished.emit(result);
    return result;
  }

  private schedule(delayMs: number): void {
    this.dueSince ??= performance.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => this.save("auto"),
      Math.min(delayMs, this.dueSince + AUTOSAVE_DEADLINE_MS - performance.now()),
    );
  }

  private async attempt(mode: SaveMode): Promise<SaveResult> {
    if (!this.connection.isOpen) await this.connection.whenOpen(CONNECT_PATIENCE_MS);
    this.sync.changes.suspectControls();
    this.sync.flush();
    clearTimeout(this.timer);
    this.timer = undefined;
    const edits = this.edits;
    let timer: number | undefined;
    const tooSlow = new Promise<undefined>((resolve) => {
      timer = setTimeout(resolve, SAVE_PATIENCE_MS);
    });
    try {
      const reply = await Promise.race([this.connection.call<SaveResult>({ type: "save", mode }), tooSlow]);
      if (!reply) return { ok: false, msg: "htmlclay did not answer in time", msgType: "unknown" };
      if (reply.result.ok) {
        this.saved = Math.max(this.saved, edits);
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
      this.dueSince = this.timer === undefined ? undefined : performance.now();
    }
  }
}

function setStatus(status: string): void {
  document.documentElement.setAttribute("savestatus", status);
}

function tell(status: string, msg: string): void {
  dispatch(`save-${status}`, { msg, timestamp: Date.now() });
}
