/** `clay.wire`: the page's requests to the program that is attached to its file. */
import { resolveFrom } from "../answer/urls";
import type { Delivery, Frame, Host } from "../host";
import { guarded, Request, type SavedRequest } from "./request";
import { TabStore } from "./tab-store";
import {
  type Handle,
  isFinal,
  type Listener,
  type SendOptions,
  type Snapshot,
  THREAD_CHARACTERS,
  type Wire,
} from "./types";

const MAX_FINISHED = 100;
/** A change to a script reloads the page this soon after its request, and shouldn't take the answer with it. */
const RECENT_MS = 30_000;

interface Saved {
  requests: SavedRequest[];
  /** The `seq` up to which the requests' deliveries are complete. */
  after: number;
}

export function createWire(host: Host): Wire {
  resolveFrom(host);
  const requests = new Requests(host);
  return {
    send: (payload, options) => requests.send(payload, options ?? {}),
    attach: (id, options) => requests.byId.get(id)?.watch(options ?? {}),
    cancel: (id) => requests.byId.get(id)?.cancel() ?? false,
    get: (id) => requests.snapshots().find((snapshot) => snapshot.id === id),
    list: () => requests.snapshots(),
    isBusy: () => requests.snapshots().some(({ state }) => !isFinal(state)),
    on: (listener) => requests.on(listener),
  };
}

class Requests {
  readonly byId = new Map<string, Request>();

  readonly #host: Host;
  readonly #listeners = new Set<Listener>();
  readonly #store = new TabStore<Saved>("wire");
  /** Requests that were open at a reload, which a listener may have subscribed too late to hear of. */
  #resumed: Request[] = [];
  /** Frames that came before the page's own scripts had run. */
  #early: Delivery[] | undefined = [];
  #after: number;

  constructor(host: Host) {
    this.#host = host;
    const { requests, after } = this.#store.read() ?? { requests: [], after: 0 };
    this.#after = after;
    const restored = new Map(requests.map((saved) => [this.#add(saved), saved]));
    for (const [request, saved] of restored) request.recall(saved);

    host.follow(() => ({ ids: this.#awaitedIds(), after: this.#after }));
    host.onFrame((delivery) => this.#receive(delivery));
    host.onHandler(() => {
      if (host.link === "closed") for (const request of this.#all) request.abandon();
    });
    host.onApplied(() => this.#showAgain(this.#all.filter(({ isUnderWay }) => isUnderWay)));
    addEventListener("pagehide", () => this.#save({ withDeliveries: true }));
    addEventListener("load", () => this.#showAgain(restored.keys()));
    const resume = (): void => void setTimeout(() => this.#resume(restored));
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resume);
    else resume();
  }

  get #all(): Request[] {
    return Array.from(this.byId.values());
  }

  snapshots(): Snapshot[] {
    return this.#all.map(({ snapshot }) => ({ ...snapshot }));
  }

  on(listener: Listener): () => void {
    this.#listeners.add(listener);
    for (const request of this.#resumed) {
      queueMicrotask(() => this.#listeners.has(listener) && listener({ ...request.snapshot }));
    }
    return () => void this.#listeners.delete(listener);
  }

  send(payload: unknown, options: SendOptions): Handle {
    const { id = crypto.randomUUID(), type = "wire/request", text, helper } = options;
    const document = options.document ?? (helper ? "none" : undefined);
    const saved = { snapshot: firstSnapshot(id, type, helper), edits: document !== "none", said: text, deliveries: [] };
    const earlier = this.byId.get(id);
    if (earlier && !isFinal(earlier.snapshot.state)) {
      // Unlisted and unannounced, or it would pass for the outcome of the request that has the id.
      const duplicate = new Request(this.#host, saved, () => {});
      duplicate.fail("duplicate_request", `a request with the id ${id} is still open`);
      return duplicate.watch({});
    }
    const request = this.#add(saved);
    const handle = request.watch(options);
    const frame = asSent({ type, id, text, payload, helper, document });
    const mistake = mistakeIn(options);
    if (mistake) request.fail(...mistake);
    else if (!frame) request.fail("invalid_payload", "the payload cannot be written as JSON");
    else void request.send(frame, () => this.#save({ withDeliveries: false }));
    return handle;
  }

  #awaitedIds(): string[] {
    return this.#all.filter(({ isAwaited }) => isAwaited).map(({ snapshot }) => snapshot.id);
  }

  #add(saved: SavedRequest): Request {
    const request = new Request(
      this.#host,
      saved,
      (snapshot, frame) => this.#emit(snapshot, frame),
      (response, into, answer) => {
        const thread = [{ you: saved.said ?? "", agent: answer.slice(0, THREAD_CHARACTERS).toWellFormed() }];
        const options = { into, text: response.said, helper: saved.snapshot.helper ?? undefined };
        this.send({ ...response, thread }, { ...options, document: saved.edits ? "edit" : "none" });
      },
    );
    const finished = this.#all.filter(({ snapshot, isUnderWay }) => isFinal(snapshot.state) && !isUnderWay);
    for (const { snapshot } of finished.slice(0, -MAX_FINISHED)) this.byId.delete(snapshot.id);
    this.byId.set(saved.snapshot.id, request);
    return request;
  }

  #resume(restored: Map<Request, SavedRequest>): void {
    const early = this.#early ?? [];
    this.#early = undefined;
    const open = Array.from(restored.keys()).filter(({ snapshot }) => !isFinal(snapshot.state));
    for (const [request, saved] of restored) request.resume(saved);
    this.#resumed = open;
    this.#save({ withDeliveries: false });
    for (const delivery of early) this.#receive(delivery);
  }

  #receive(delivery: Delivery): void {
    // The app's own status lines come after a restart, ahead of older frames that the handler has yet to send again.
    const { type, payload } = delivery.frame;
    const isAhead = type === "wire/status" && (payload as { source?: string } | undefined)?.source === "host";
    if (!isAhead) this.#after = Math.max(this.#after, delivery.seq);
    if (this.#early) this.#early.push(delivery);
    else this.byId.get(delivery.frame.id)?.receive(delivery);
  }

  #showAgain(requests: Iterable<Request>): void {
    for (const request of requests) request.placement.restore();
  }

  #emit(snapshot: Snapshot, frame?: Frame): void {
    if (isFinal(snapshot.state)) this.#save({ withDeliveries: false });
    for (const listener of [...this.#listeners]) guarded(() => listener({ ...snapshot }, frame));
    document.dispatchEvent(new CustomEvent("clay:wire-state", { detail: { ...snapshot } }));
  }

  /**
   * The deliveries are stored only on leaving, for the case that the app has restarted and lost
   * them. Where they don't fit, or the tab crashes, the app replays what it has.
   */
  #save({ withDeliveries }: { withDeliveries: boolean }): void {
    if (this.#early) return;
    const hasFreshAnswer = ({ changedAt = 0, saved }: Request): boolean =>
      withDeliveries && saved.into !== undefined && Date.now() - changedAt < RECENT_MS;
    const requests = this.#all
      .filter((request) => request.isUnderWay || hasFreshAnswer(request))
      .map(({ saved }) => (withDeliveries ? saved : { ...saved, deliveries: [] }));
    this.#store.write(requests.length > 0 ? { requests, after: withDeliveries ? this.#after : 0 } : undefined);
  }
}

function firstSnapshot(id: string, type: string, helper: string | undefined): Snapshot {
  const nothingYet = { text: "", result: null, error: null, errorCode: null, errorDetails: null, errorSource: null };
  return { id, type, state: "sent", startedAt: Date.now(), helper: helper ?? null, ...nothingYet };
}

/** A copy, since the frame goes out only after the save. */
function asSent(frame: Frame): Frame | undefined {
  try {
    return JSON.parse(JSON.stringify(frame));
  } catch {
    return undefined;
  }
}

function mistakeIn({ helper, document, into }: SendOptions): [code: string, message: string] | undefined {
  if (helper !== undefined && (typeof helper !== "string" || !helper))
    return ["invalid_helper", "helper must be a name"];
  if (![undefined, "edit", "none"].includes(document)) return ["invalid_document", 'document must be "edit" or "none"'];
  if (into !== undefined && !(into instanceof Element)) return ["invalid_into", "into must be an element"];
  return undefined;
}
