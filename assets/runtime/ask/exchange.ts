import { Answer } from "../answer";
import type { Action, UndoOptions, UndoResult } from "../host";
import { quoted } from "../ui/choice";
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
  /** As the app last said. */
  undone?: boolean;
  partly?: boolean;
}

export type ShownState = "open" | "done" | "error" | "cancelled";

export interface ExchangeOwner {
  redraw(draw: () => void): void;
  undo(id: string, options: UndoOptions): Promise<UndoResult>;
}

/** Shows one request in the panel: what was said, the progress, the answer, and Cancel or Undo. */
export class Exchange {
  readonly element: HTMLElement;

  readonly #record: ExchangeRecord;
  readonly #owner: ExchangeOwner;
  readonly #answer = element("div", { className: "answer" });
  readonly #status = element("span", { role: "status" });
  // The second click of a double click would redo the undo, or undo what was cancelled.
  readonly #action = element("button", { type: "button", onclick: (event) => event.detail < 2 && this.#act() });
  readonly #preview = element(
    "button",
    { type: "button", className: "quiet", onclick: () => this.#togglePreview() },
    "Preview",
  );
  /** What the last undo did, or what the next would do. */
  readonly #detail = element("div", { className: "detail", hidden: true, ariaLive: "polite" });
  #handle?: Handle;
  #progress = "";
  #undoFailure?: string;
  #isUndoing = false;
  /** Whether the request is undone in the state that the detail describes. */
  #detailIsFor?: boolean;

  constructor(record: ExchangeRecord, owner: ExchangeOwner) {
    this.#record = record;
    this.#owner = owner;
    this.element = element(
      "article",
      {},
      element("p", { className: "said" }, !!record.about && element("small", {}, record.about), record.said),
      this.#answer,
      element("div", { className: "outcome" }, this.#status, this.#preview, this.#action),
      this.#detail,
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

  showAction({ undone = false, partly = false }: Action): void {
    if (undone === !!this.#record.undone && partly === !!this.#record.partly) return;
    if (undone !== this.#detailIsFor) this.#showDetail();
    this.#undoFailure = undefined;
    this.#change({ undone, partly });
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
    const only = this.#direction;
    const { ok, msg } = await this.#owner.undo(this.id, { only });
    this.#isUndoing = false;
    this.#undoFailure = ok ? undefined : msg;
    this.#showDetail(...(ok ? [msg] : []));
    this.#detailIsFor = only === "undo";
    this.#change({});
  }

  get #direction(): "undo" | "redo" {
    return this.#record.undone ? "redo" : "undo";
  }

  async #togglePreview(): Promise<void> {
    if (this.#preview.ariaExpanded === "true") return this.#showDetail();
    const { ok, msg, changes = [] } = await this.#owner.undo(this.id, { only: this.#direction, preview: true });
    const rows = changes.map(({ current, other, isSource }) =>
      element("li", {}, element("del", {}, quoted(current, isSource)), " → ", quoted(other, isSource)),
    );
    this.#showDetail(msg, ...(ok && rows.length > 1 ? [element("ul", {}, ...rows)] : []));
    this.#preview.ariaExpanded = "true";
  }

  #showDetail(...content: (string | HTMLElement)[]): void {
    this.#detail.replaceChildren(...content);
    this.#detailIsFor = undefined;
    this.#detail.hidden = content.length === 0;
    this.#preview.ariaExpanded = "false";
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
    this.#preview.hidden = this.isOpen || !changed;
  }

  #words(): string {
    const { state, error, changed, undone, partly } = this.#record;
    if (this.isOpen) return this.#progress || (state === "sent" ? "Sending…" : "Working…");
    if (partly) return undone ? "Partly undone" : "Partly redone";
    if (undone) return "Undone";
    const outcome = { done: "Done", cancelled: "Cancelled" }[state as string] ?? `Failed: ${error}`;
    return changed && state !== "done" ? `${outcome}. The page was changed.` : outcome;
  }
}
