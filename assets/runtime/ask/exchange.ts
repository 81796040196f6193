import { Answer } from "../answer";
import { element } from "../ui/dom";
import { parseReply } from "../wire/reply";
import { failureOf, type Handle, isFinal, type Snapshot, type State, type WatchOptions } from "../wire/types";

/** One request and what came of it, as it is kept across a reload. */
export interface ExchangeRecord {
  id: string;
  said: string;
  /** The label of its target. */
  about?: string;
  state: State;
  error: string | null;
  answer: string;
  /** Unknown until the program has stopped. */
  changed?: boolean;
  undone?: boolean;
}

export type ShownState = "open" | "done" | "error" | "cancelled";

export interface ExchangeOwner {
  redraw(draw: () => void): void;
  /** Takes back the request, or else its undo. */
  undo(id: string): Promise<{ ok: boolean; msg: string }>;
}

/** Shows one request in the panel: what was said, the progress, the answer, and Cancel or Undo. */
export class Exchange {
  readonly element: HTMLElement;

  readonly #record: ExchangeRecord;
  readonly #owner: ExchangeOwner;
  readonly #answer = element("div", { className: "answer" });
  readonly #status = element("span", { role: "status" });
  readonly #action = element("button", { type: "button", onclick: () => void this.#act() });
  #handle?: Handle;
  #progress = "";
  #undoFailure?: string;
  #isUndoing = false;

  constructor(record: ExchangeRecord, owner: ExchangeOwner) {
    this.#record = record;
    this.#owner = owner;
    this.element = element(
      "article",
      {},
      element("p", { className: "said" }, !!record.about && element("small", {}, record.about), record.said),
      this.#answer,
      element("div", { className: "outcome" }, this.#status, this.#action),
    );
  }

  get record(): ExchangeRecord {
    return { ...this.#record, answer: this.#record.answer || (this.#handle?.answer ?? "") };
  }

  get id(): string {
    return this.#record.id;
  }

  get isOpen(): boolean {
    return !isFinal(this.#record.state);
  }

  get state(): ShownState {
    return this.#undoFailure ? "error" : this.isOpen ? "open" : (this.#record.state as ShownState);
  }

  /** A change to the file that comes now is probably this request's, or its undo's. */
  get isChanging(): boolean {
    return this.isOpen || this.#isUndoing || this.#record.changed === undefined;
  }

  /** Follows the request, which `connect` sends or finds again. */
  follow(connect: (options: WatchOptions) => Handle | undefined): void {
    const wasOpen = this.isOpen;
    this.#handle = connect(wasOpen ? { into: this.#answer } : {});
    if (this.#handle) {
      this.#handle.done.then((snapshot) => this.update(snapshot));
      this.#handle.changed.then((changed) => this.#change({ changed }));
    } else {
      if (wasOpen) Object.assign(this.#record, { state: "error", error: "the page was reloaded before this was sent" });
      this.#record.changed ??= false;
    }
    if (wasOpen && this.#handle) this.#record.answer = "";
    else this.#showKeptAnswer();
    this.#draw();
  }

  update({ state, text, error }: Snapshot): void {
    if (!parseReply(text)) this.#progress = text;
    // A request that is cancelled from the tray or a terminal ends as this error.
    this.#change(error === "cancelled" ? { state: "cancelled" } : { state, error });
  }

  #showKeptAnswer(): void {
    if (!this.#record.answer) return;
    const answer = new Answer();
    answer.addReply(this.#record.answer, false);
    answer.end(failureOf(this.#record));
    answer.showIn(this.#answer);
  }

  async #act(): Promise<void> {
    if (this.#handle?.cancel() || this.#isUndoing || this.isOpen) return;
    this.#isUndoing = true;
    const { ok, msg } = await this.#owner.undo(this.id);
    this.#isUndoing = false;
    this.#undoFailure = ok ? undefined : msg;
    this.#change(ok ? { undone: !this.#record.undone } : {});
  }

  #change(change: Partial<ExchangeRecord>): void {
    Object.assign(this.#record, change);
    this.#owner.redraw(() => this.#draw());
  }

  #draw(): void {
    const { state, changed, undone } = this.#record;
    const canCancel = state === "sent" || state === "acked";
    this.element.dataset.state = this.state;
    const words = this.#undoFailure ?? this.#words();
    if (this.#status.textContent !== words) this.#status.textContent = words;
    this.#action.textContent = canCancel ? "Cancel" : undone ? "Redo" : "Undo";
    this.#action.hidden = !canCancel && (this.isOpen || !changed);
  }

  #words(): string {
    const { state, error, changed, undone } = this.#record;
    if (this.isOpen) return this.#progress || (state === "sent" ? "Sending…" : "Working…");
    if (undone) return "Undone";
    const outcome = { done: "Done", cancelled: "Cancelled" }[state as string] ?? `Failed: ${error}`;
    return changed && state !== "done" ? `${outcome}. The page was changed.` : outcome;
  }
}
