import { Answer } from "../answer";
import type { Response } from "../answer/controls";
import type { AnswerEvent } from "../answer/events";
import type { Delivery, Frame, Host, SaveResult } from "../host";
import { clientError, errorIn, isProgress, isTerminal, refusalIn } from "./frames";
import { Placement } from "./placement";
import { parseReply } from "./reply";
import { failureOf, type Handle, isFinal, type Listener, type Snapshot, type Status, type WatchOptions } from "./types";

const ACK_MS = 15_000;
const SILENCE_MS = 120_000;
const LANDING_MS = 4000;
const SAVE_FAILED = 424;

/** What is kept of a request across a reload. */
export interface SavedRequest {
  snapshot: Snapshot;
  /** It may change the file, so the page is saved before it and waits for the change after it. */
  edits: boolean;
  /** A selector for the element that shows the answer. */
  into?: string;
  /** Its text, for the thread of a response to its answer. */
  said?: string;
  deliveries: Delivery[];
}

/** Gets the person's choice or refinement, the element that shows the answer, and the answer's Markdown. */
type Respond = (response: Response, into: Element | null, answer: string) => void;

/** One request's states, from `sent` to a final one. */
export class Request {
  /** Replaced, never changed. */
  snapshot: Snapshot;
  /** The app may have the request, and its terminal frame has not come. That can outlast a final state. */
  isAwaited = false;
  /** When its terminal frame said that it had changed the file. */
  changedAt?: number;
  readonly placement: Placement;

  readonly #host: Host;
  readonly #emit: Listener;
  readonly #edits: boolean;
  readonly #said?: string;
  readonly #deliveries: Delivery[] = [];
  readonly #answer: Answer;
  readonly #statusListeners: ((status: Status) => void)[] = [];
  readonly #outcome = Promise.withResolvers<Snapshot>();
  readonly #changed = Promise.withResolvers<boolean>();
  #progress = Promise.withResolvers<void>();
  #clock?: number;
  #hasBudget = false;
  #isSent = false;

  constructor(host: Host, { snapshot, edits, into, said }: SavedRequest, emit: Listener, respond?: Respond) {
    this.#answer = new Answer((response, into) => respond?.(response, into, this.#answer.text));
    this.#host = host;
    this.#emit = emit;
    this.#edits = edits;
    this.#said = said;
    this.placement = new Placement(this.#answer, into);
    this.snapshot = { ...snapshot, state: "sent" };
    this.#outcome.promise.then(host.keepAlive());
  }

  get saved(): SavedRequest {
    return {
      snapshot: this.snapshot,
      edits: this.#edits,
      into: this.placement.selector,
      said: this.#said,
      deliveries: this.#deliveries,
    };
  }

  /** A reload now would leave the request unfinished. */
  get isUnderWay(): boolean {
    return this.isAwaited || (this.#isSent && !isFinal(this.snapshot.state));
  }

  get #isOpen(): boolean {
    return this.snapshot.state === "sent" || this.snapshot.state === "acked";
  }

  watch({ into, onStatus, signal }: WatchOptions): Handle {
    if (into instanceof Element) this.placement.choose(into);
    if (onStatus) this.#statusListeners.push(onStatus);
    const cancel = (): boolean => this.cancel();
    if (signal?.aborted) queueMicrotask(cancel);
    signal?.addEventListener("abort", cancel);
    this.#outcome.promise.then(() => signal?.removeEventListener("abort", cancel));
    const request = this;
    return {
      id: this.snapshot.id,
      get state() {
        return request.snapshot.state;
      },
      get answer() {
        return request.#answer.text;
      },
      done: this.#outcome.promise,
      changed: this.#changed.promise,
      cancel,
      [Symbol.asyncIterator]: () => this.#events(),
    };
  }

  /** Saves the page and sends the frame. `onSending` is called once the app may have it. */
  async send(frame: Frame, onSending: () => void): Promise<void> {
    this.#update({});
    const saving = this.#edits && this.#host.isEditMode ? this.#host.save() : undefined;
    // On an open socket the frame follows the save at once. The save's reply would come only after the next paint.
    const followsSave = saving !== undefined && this.#host.link === "open";
    this.#failUnless(await (followsSave ? undefined : saving));
    if (!this.#isOpen) return;
    this.#isSent = true;
    this.#allow(ACK_MS, "ack_timeout", "the agent never answered");
    onSending();
    // If the socket drops before the receipt, the app tells on reconnecting whether it got the request.
    const receipt = await this.#host.sendFrame(frame, followsSave).catch(() => undefined);
    if (receipt?.status === SAVE_FAILED) this.#failUnless(await saving);
    const refusal = receipt && refusalIn(receipt);
    this.isAwaited = !refusal && !this.#deliveries.some(isTerminal);
    if (!refusal) return;
    this.#update(refusal);
    this.#changed.resolve(false);
  }

  #failUnless(saved: SaveResult | undefined): void {
    if (!saved || saved.ok || saved.msgType === "skipped") return;
    this.fail("save_failed", `the page could not be saved first: ${saved.msg}`);
  }

  /** Marks the request as one from before a reload. */
  recall({ snapshot, deliveries }: SavedRequest): void {
    this.#isSent = true;
    this.isAwaited = !deliveries.some(isTerminal);
    if (!isFinal(snapshot.state)) return;
    for (const delivery of deliveries) this.#record(delivery);
    this.snapshot = snapshot;
    this.#finish();
  }

  /** Goes through what an open request had received before the reload, for the new page's listeners. */
  resume({ deliveries }: SavedRequest): void {
    this.placement.restore();
    if (!this.#isOpen) return;
    this.#allowSilence();
    this.#update({});
    for (const delivery of deliveries) this.receive(delivery);
  }

  receive(delivery: Delivery): void {
    const { type, payload } = delivery.frame;
    if (!this.#isSent || type === "wire/request" || type === "wire/cancel") return;
    if (delivery.changed) this.changedAt = Date.now();
    if (this.#isOpen || isTerminal(delivery)) this.#record(delivery);
    if (!this.#isOpen) return;
    this.placement.restore();
    this.#allowSilence();
    if (type === "wire/status") this.#report(delivery.frame);
    else if (type === "wire/error") this.#update(errorIn(delivery.frame));
    else if (type === "wire/done") void this.#land(delivery.frame);
    else if (type === "wire/ack" || type === "wire/htmd") this.#acknowledge(payload);
  }

  cancel(): boolean {
    if (!this.#isOpen) return false;
    this.#sendCancel();
    this.#update({ state: "cancelled" });
    return true;
  }

  /** Ends the request because its file was closed, after which no frame can come. */
  abandon(): void {
    this.fail("file_closed", "the file was closed");
    this.isAwaited = false;
    this.#changed.resolve(false);
  }

  /** Ends the request for a reason of the page's own. */
  fail(code: string, error: string): void {
    this.#update(clientError(code, error));
  }

  #record(delivery: Delivery): void {
    const { type, text = "", payload } = delivery.frame;
    const reply = type === "wire/status" ? parseReply(text) : undefined;
    if (reply?.htmd && this.placement.wasShown) return;
    // Only the latest of a run of status lines is needed after a reload.
    if (isProgress(delivery) && isProgress(this.#deliveries.at(-1))) this.#deliveries.pop();
    this.#deliveries.push(delivery);
    if (reply && !reply.htmd) this.#answer.addReply(reply.reply, reply.append === true);
    if (type === "wire/htmd" && Array.isArray(payload)) this.#answer.add(payload);
    if (type === "wire/done" && text && this.#isOpen) this.#answer.addClosingWords(text);
    if (isTerminal(delivery)) {
      this.isAwaited = false;
      this.#changed.resolve(delivery.changed === true);
    }
    this.#wake();
  }

  #acknowledge(payload: unknown): void {
    const budget = (payload as { budgetMs?: number } | undefined)?.budgetMs;
    if (budget && !this.#hasBudget) {
      this.#allow(budget + ACK_MS, "helper_timeout", "the agent ran out of time");
      this.#hasBudget = true;
    }
    if (this.snapshot.state === "sent") this.#update({ state: "acked" });
  }

  #report(frame: Frame): void {
    const { text = "", payload } = frame;
    if (parseReply(text)?.htmd) {
      // Only a page written for ClayJS, which reads its answer from the frames, has a use for this copy.
      if (!this.placement.wasShown) this.#update({ state: "acked" }, frame);
      return;
    }
    const status = { text, progress: (payload as Status | undefined)?.progress };
    this.#update({ state: "acked", text: text || this.snapshot.text }, frame);
    for (const listener of this.#statusListeners) guarded(() => listener(status));
  }

  async #land({ text, payload }: Frame): Promise<void> {
    const outcome = { text: text || this.snapshot.text, result: payload ?? null };
    clearTimeout(this.#clock);
    this.#answer.end();
    if (this.#edits) {
      this.#update({ state: "landing", ...outcome });
      await Promise.race([this.#host.settled(), new Promise((resolve) => setTimeout(resolve, LANDING_MS))]);
    }
    await this.#answer.rendered();
    this.#update({ state: "done", ...outcome });
  }

  #allowSilence(): void {
    if (!this.#hasBudget) this.#allow(SILENCE_MS, "helper_timeout", "the agent stopped responding");
  }

  #allow(milliseconds: number, code: string, error: string): void {
    clearTimeout(this.#clock);
    this.#clock = setTimeout(() => {
      this.#sendCancel();
      this.fail(code, error);
    }, milliseconds);
  }

  /** Tries again if the socket drops before the receipt. */
  #sendCancel(tries = 3): void {
    if (!this.#isSent || tries === 0) return;
    this.#host.sendFrame({ type: "wire/cancel", id: this.snapshot.id }).catch(() => this.#sendCancel(tries - 1));
  }

  #update(change: Partial<Snapshot>, frame?: Frame): void {
    if (isFinal(this.snapshot.state)) return;
    this.snapshot = { ...this.snapshot, ...change };
    if (isFinal(this.snapshot.state)) this.#finish();
    this.#emit(this.snapshot, frame);
  }

  #finish(): void {
    clearTimeout(this.#clock);
    this.#answer.end(failureOf(this.snapshot));
    this.#outcome.resolve({ ...this.snapshot });
    if (!this.#isSent) this.#changed.resolve(false);
    this.#wake();
  }

  #wake(): void {
    this.#progress.resolve();
    this.#progress = Promise.withResolvers();
  }

  async *#events(): AsyncGenerator<AnswerEvent> {
    const { events } = this.#answer;
    for (let next = 0; next < events.length || !isFinal(this.snapshot.state); ) {
      if (next < events.length) yield events[next++];
      else await this.#progress.promise;
    }
  }
}

/** Runs the page's own code, whose mistakes must not stop a request. */
export function guarded(run: () => void): void {
  try {
    run();
  } catch (error) {
    reportError(error);
  }
}
