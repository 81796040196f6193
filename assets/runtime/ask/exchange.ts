import { Answer } from "../answer";
import { copyWith } from "../answer/controls";
import type { Action, Frame, Host, UndoResult } from "../host";
import { quoted } from "../ui/choice";
import { element, singleClick } from "../ui/dom";
import { keepFresh } from "../ui/fresh";
import { parseReply } from "../wire/reply";
import type { Handle, Snapshot, WatchOptions } from "../wire/types";
import { keepInPage } from "./keep";
import type { Marks } from "./marks";
import type { Wish } from "./payload";
import { type ExchangeRecord, isOver, outcomeOf } from "./record";
import { appLink } from "./setup";
import { tourOf } from "./tour";

export type ShownState = "waiting" | "open" | "asking" | "done" | "error" | "cancelled";

export interface ExchangeOwner {
  host: Host;
  marks: Marks;
  redraw(draw: () => void): void;
  /** Sends another request. */
  ask(wish: Wish): void;
}

/** An agent's question, which is answered at `url`. */
interface Question {
  id: string;
  url: string;
}

function button(label: string, className: string, act: () => void): HTMLButtonElement {
  return element("button", { type: "button", className, onclick: singleClick(act) }, label);
}

/** Shows one request in the panel: what was said, the progress, the answer, and what can be done about it. */
export class Exchange {
  readonly element: HTMLElement;
  readonly wish: Wish;

  readonly #record: ExchangeRecord;
  readonly #owner: ExchangeOwner;
  readonly #answer = element("div", { className: "answer" });
  readonly #status = element("span", { role: "status" });
  readonly #action = button("", "", () => this.#act());
  readonly #retry = button("Retry", "", () => this.#owner.ask(this.wish));
  readonly #review = appLink("", "button primary", "Review…");
  readonly #refuse = button("Refuse", "", () => this.#sayNo());
  readonly #changes = button("Show changes", "quiet", () => this.#toggle(this.#changes));
  readonly #preview = button("Preview", "quiet", () => this.#toggle(this.#preview));
  readonly #copy = button("Copy", "quiet", () => copyWith(this.#copy, this.answer));
  readonly #keep = button("", "quiet", () => this.#keepAnswer());
  /** What the last undo did, what the next would do, or the request's changes. */
  readonly #detail = element("div", { className: "detail", hidden: true, ariaLive: "polite" });
  #handle?: Handle;
  #progress = "";
  #question?: Question;
  #undoFailure?: string;
  /** Set while an undo or Keep in page is changing the file. */
  #isWriting = false;
  /** Whether the request is undone in the state that the detail describes. */
  #detailIsFor?: boolean;

  constructor(record: ExchangeRecord, wish: Wish, owner: ExchangeOwner) {
    this.#record = record;
    this.wish = wish;
    this.#owner = owner;
    this.element = element(
      "article",
      {},
      element("p", { className: "said" }, !!record.about && element("small", {}, record.about), record.said),
      this.#answer,
      element("div", { className: "outcome" }, this.#status, this.#retry, this.#action),
      element(
        "div",
        { className: "tools" },
        this.#review,
        this.#refuse,
        this.#changes,
        this.#preview,
        this.#copy,
        this.#keep,
      ),
      this.#detail,
    );
    for (const type of ["choice", "refine"]) {
      this.#answer.addEventListener(type, (event) => this.#respond(event as CustomEvent));
    }
    this.draw();
  }

  get record(): ExchangeRecord {
    const remarks = this.wish.remarks.map((remark) => ({ ...remark, anchor: remark.anchor?.saved }));
    return { ...this.#record, remarks, response: this.wish.response, answer: this.answer };
  }

  get id(): string {
    return this.#record.id;
  }

  get isOver(): boolean {
    return isOver(this.#record);
  }

  /** It has been sent, and has not ended. */
  get isRunning(): boolean {
    return !this.isOver && this.#record.state !== "waiting";
  }

  get wasSent(): boolean {
    return !this.#record.wasWithdrawn;
  }

  /** Its program has done it. */
  get isDone(): boolean {
    return this.#record.state === "done";
  }

  get state(): ShownState {
    if (this.#undoFailure) return "error";
    if (this.isRunning) return this.#question ? "asking" : "open";
    return this.#record.state as ShownState;
  }

  /** A change to the file that comes now is probably this request's, or its undo's. */
  get isChanging(): boolean {
    return (
      this.#record.state !== "waiting" && (this.isRunning || this.#isWriting || this.#record.changed === undefined)
    );
  }

  get answer(): string {
    return this.#record.answer || (this.#handle?.answer ?? "");
  }

  /** Follows the request, which `connect` sends or finds again. */
  follow(connect: (options: WatchOptions) => Handle | undefined): void {
    const wasOpen = !this.isOver;
    if (this.#record.state === "waiting") this.#record.state = "sent";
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
    this.draw();
  }

  update({ state, text, error, errorCode }: Snapshot, frame?: Frame): void {
    if (frame && !parseReply(frame.text ?? "")) this.#question = this.#questionIn(frame);
    if (!parseReply(text)) this.#progress = text;
    if (state === "cancelled" && !errorCode) this.noteCancel();
    if (error !== "cancelled" && state !== "cancelled") this.#change({ state, error });
    else if (this.#record.wasCancelled) this.#change({ state: "cancelled" });
    // A handler that is told to quit reports its requests as cancelled.
    else this.#change({ state: "error", error: "the program was stopped" });
  }

  noteCancel(): void {
    this.#record.wasCancelled = true;
  }

  showAction({ undone = false, partly = false }: Action): void {
    if (undone === !!this.#record.undone && partly === !!this.#record.partly) return;
    if (undone !== this.#detailIsFor) this.showDetail();
    this.#undoFailure = undefined;
    this.#change({ undone, partly });
  }

  /** With no content it hides the detail. */
  showDetail(...content: (string | HTMLElement)[]): void {
    if (this.#changes.ariaExpanded === "true") this.#owner.marks.light(undefined);
    this.#detail.replaceChildren(...content);
    this.#detailIsFor = undefined;
    this.#detail.hidden = content.length === 0;
    this.#preview.ariaExpanded = "false";
    this.#changes.ariaExpanded = "false";
  }

  draw(): void {
    const { state, changed, undone } = this.#record;
    const canCancel = state === "waiting" || state === "sent" || state === "acked";
    const canUndo = this.isOver && !!changed;
    this.element.dataset.state = this.state;
    const words = this.#undoFailure ?? this.#words();
    if (this.#status.textContent !== words) this.#status.textContent = words;
    this.#action.textContent = canCancel ? "Cancel" : undone ? "Redo" : "Undo";
    this.#action.hidden = !canCancel && !canUndo;
    this.#retry.hidden = state !== "error" && state !== "cancelled";
    this.#review.href = this.#question?.url ?? "";
    for (const control of [this.#review, this.#refuse]) control.hidden = this.state !== "asking";
    this.#changes.hidden = !canUndo || !!undone;
    this.#preview.hidden = !canUndo;
    this.#preview.textContent = undone ? "Preview redo" : "Preview undo";
    this.#keep.textContent = this.#record.wasKept ? "Keep again" : "Keep in page";
    for (const control of [this.#copy, this.#keep]) control.hidden = !this.isOver || !this.answer;
  }

  #words(): string {
    const { state } = this.#record;
    if (state === "waiting" && this.#owner.host.link === "closed") return "Waits for the file to be opened again";
    if (state === "waiting" && this.#owner.host.link !== "open") return "Waits for htmlclay";
    if (state === "waiting")
      return this.#owner.host.handler === undefined ? "Waits for an agent" : "Waits for its turn";
    if (this.isRunning && this.#owner.host.link === "down") return "Out of touch: htmlclay is not running";
    if (this.isRunning) return this.#progress || (state === "sent" ? "Sending…" : "Working…");
    return outcomeOf(this.#record);
  }

  /** Any program can send a status, so its link must lead to the app's own page. */
  #questionIn({ payload }: Frame): Question | undefined {
    const { question } = (payload ?? {}) as { question?: Question };
    return String(question?.url).startsWith(`http://localhost:${location.port}/agent?`) ? question : undefined;
  }

  #sayNo(): void {
    // If this is lost, the question stays in view.
    this.#owner.host.ask({ type: "refuse", question: this.#question?.id }).catch(() => {});
  }

  #respond(event: CustomEvent): void {
    event.preventDefault();
    const said = event.detail.prompt ?? ((event.target as Element).textContent.trim() || event.detail.value);
    const [first, ...others] = this.wish.remarks;
    const anchor = others.length === 0 ? first.anchor : undefined;
    this.#owner.ask({ remarks: [{ said, anchor }], response: { said, [event.type]: event.detail } });
  }

  #showKeptAnswer(): void {
    const { state, error, answer: text } = this.#record;
    if (!text) return;
    const answer = new Answer();
    answer.addReply(text, false);
    answer.end(state === "done" ? undefined : (error ?? state));
    answer.showIn(this.#answer);
  }

  async #act(): Promise<void> {
    if (!this.isOver) return this.#cancel();
    if (this.#isWriting) return;
    this.#isWriting = true;
    const only = this.#direction;
    const { ok, msg } = await this.#owner.host.undo(this.id, { only });
    this.#isWriting = false;
    this.#undoFailure = ok ? undefined : msg;
    this.showDetail(...(ok ? [msg] : []));
    this.#detailIsFor = only === "undo";
    this.#change({});
  }

  #cancel(): void {
    this.noteCancel();
    if (this.isRunning) this.#handle?.cancel();
    else this.#change({ state: "cancelled", changed: false, wasWithdrawn: true });
  }

  get #direction(): "undo" | "redo" {
    return this.#record.undone ? "redo" : "undo";
  }

  /** What a request did is what its undo would take back. */
  async #toggle(opener: HTMLElement): Promise<void> {
    if (opener.ariaExpanded === "true") return this.showDetail();
    const ask = (): Promise<UndoResult> => this.#owner.host.undo(this.id, { only: this.#direction, preview: true });
    const result = await ask();
    this.showDetail();
    if (opener === this.#preview) {
      void keepFresh(result, ask, (result) => this.#showPreview(result));
    } else {
      const { ok, msg, changes = [], edited = [] } = result;
      const elsewhere = ok ? `The page's own file is as it was. ${msg}` : msg;
      this.showDetail(changes.length + edited.length > 0 ? tourOf(result, this.#owner.marks) : elsewhere);
    }
    opener.ariaExpanded = "true";
    this.#detail.scrollIntoView({ block: "nearest" });
  }

  #showPreview({ ok, msg, changes = [] }: UndoResult): Element {
    const rows = changes.map(({ current, other, isSource }) =>
      element("li", {}, element("del", {}, quoted(current, isSource)), " → ", quoted(other, isSource)),
    );
    const content = element("div", {}, msg, ok && rows.length > 1 && element("ul", {}, ...rows));
    this.showDetail(content);
    this.#preview.ariaExpanded = "true";
    return content;
  }

  async #keepAnswer(): Promise<void> {
    if (this.#isWriting) return;
    this.#isWriting = true;
    const { host } = this.#owner;
    // Out of sight, it would seem not to have worked.
    const stop = host.onApplied(({ elements }) =>
      elements.findLast((kept) => kept.isConnected)?.scrollIntoView({ block: "nearest" }),
    );
    const { ok, msg } = await keepInPage(host, this.#answer, this.wish.remarks[0].anchor?.element);
    await host.settled();
    stop();
    this.#isWriting = false;
    if (ok) this.#change({ wasKept: true });
    this.showDetail(msg);
  }

  #change(change: Partial<ExchangeRecord>): void {
    Object.assign(this.#record, change);
    this.#owner.redraw(() => this.draw());
  }
}
