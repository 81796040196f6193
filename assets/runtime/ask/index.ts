/** The `ask` plugin: a panel for telling the attached program what to do with the page. */
import type { Host } from "../host";
import { isCommand } from "../key-names";
import { loadPart } from "../parts";
import { showNotice } from "../ui/notice";
import { TabStore } from "../wire/tab-store";
import { THREAD_CHARACTERS, type Wire } from "../wire/types";
import { Anchor, type SavedAnchor } from "./anchor";
import { Comments, MAX_COMMENTS } from "./comments";
import { Exchange } from "./exchange";
import { highlight } from "./highlight";
import { Marks } from "./marks";
import { Panel } from "./panel";
import { contextOf, type Remark, type Wish, wordsOf } from "./payload";
import { Pointing } from "./pointing";
import type { ExchangeRecord } from "./record";
import { type Offer, setupHelp } from "./setup";

/** The limits keep `thread` well under the wire's 1 MiB, and leave most of the tab's storage to the page. */
const RECENT_EXCHANGES = 10;
const KEPT_CHARACTERS = 100_000;

interface Saved {
  isOpen: boolean;
  hasFocus: boolean;
  draft: string;
  pointed?: SavedAnchor;
  exchanges: ExchangeRecord[];
}

export function startAsk(host: Host, wire: Wire): void {
  if (host.isEditMode) new Ask(host, wire).start();
}

class Ask {
  readonly #host: Host;
  readonly #wire: Wire;
  readonly #store = new TabStore<Saved>("ask");
  readonly #pointing = new Pointing(() => this.#draw());
  readonly #marks = new Marks(() => this.#open());
  readonly #comments: Comments;
  readonly #panel: Panel;
  #exchanges: Exchange[] = [];
  /** The request that is running, or that ended while the panel was closed. */
  #unseen?: Exchange;
  #offer?: Offer;
  #returnFocus?: () => void;

  constructor(host: Host, wire: Wire) {
    this.#host = host;
    this.#wire = wire;
    this.#comments = new Comments(host, this.#marks, () => this.#draw());
    this.#panel = new Panel(this.#marks.element, this.#comments.list, {
      open: () => this.#open(),
      close: () => this.#close(),
      submit: () => this.#submit(),
      pin: () => this.#pin(),
      clearTarget: () => this.#pointing.set(undefined),
      clearThread: () => this.#clearThread(),
      export: () =>
        loadPart("export").then(
          (part) => part.exportPage(host),
          ({ message }: Error) => showNotice("export", { tone: "error", text: `Nothing was exported: ${message}.` }),
        ),
    });
  }

  start(): void {
    const host = this.#host;
    const exchange = (id: string): Exchange | undefined => this.#exchanges.find((other) => other.id === id);
    this.#comments.start();
    this.#restore();
    this.#pointing.startAt(host.clicked);
    this.#drawHandler();
    host.onHandler(() => {
      this.#drawHandler();
      for (const each of this.#exchanges) each.draw();
      this.#sendNext();
      void this.#warm();
    });
    host.onApplied(({ source, elements }) => {
      if (source === "disk" && this.#exchanges.some(({ isChanging }) => isChanging)) highlight(elements);
      this.#followPlaces();
    });
    host.onShared(({ actions }) => {
      for (const action of actions ?? []) exchange(action.id)?.showAction(action);
    });
    host.onFrame(({ frame }) => frame.type === "wire/cancel" && exchange(frame.id)?.noteCancel());
    this.#wire.on((snapshot, frame) => exchange(snapshot.id)?.update(snapshot, frame));
    addEventListener("keydown", (event) => this.#onKey(event), true);
    addEventListener("focus", () => this.#warm());
    addEventListener("load", () => this.#followPlaces());
    addEventListener("pagehide", () => {
      this.#followPlaces();
      this.#save();
    });
  }

  get #unfinished(): Exchange[] {
    return this.#exchanges.filter(({ isOver }) => !isOver);
  }

  #onKey(event: KeyboardEvent): void {
    if (!isCommand("j", event)) return;
    event.preventDefault();
    if (this.#panel.hasFocus) this.#close();
    else this.#open();
  }

  #open(): void {
    this.#pointing.refresh();
    this.#pointing.outline(true);
    this.#returnFocus = rememberFocus();
    this.#panel.isOpen = true;
    this.#comments.follow();
    this.#draw();
    this.#panel.input.focus();
    void this.#warm();
  }

  #close(): void {
    this.#panel.isOpen = false;
    this.#pointing.outline(false);
    this.#marks.light(undefined);
    this.#draw();
    if (this.#returnFocus) this.#returnFocus();
    else this.#panel.launcher.focus();
  }

  /** Has the folder's agent started while the person types, and learns which agents there are. */
  async #warm(fresh = false): Promise<void> {
    if (!this.#panel.isOpen || this.#host.link !== "open") return;
    const offer = await this.#host.ask<Offer>({ type: "warm", fresh }).catch(() => this.#offer);
    if (JSON.stringify(offer) === JSON.stringify(this.#offer)) return;
    this.#offer = offer;
    this.#drawHandler();
  }

  #followPlaces(): void {
    this.#pointing.follow();
    this.#comments.follow();
    for (const { wish } of new Set([...this.#unfinished, ...this.#exchanges.slice(-1)])) {
      for (const { anchor } of wish.remarks) if (anchor?.isFollowed) anchor.follow();
    }
  }

  /** Empties the text box. */
  #takeRemark(): Remark | undefined {
    const said = this.#panel.input.value.trim();
    if (!said) return undefined;
    this.#panel.input.value = "";
    return { said, anchor: this.#pointing.anchor?.copy() };
  }

  #pin(): void {
    const remark = this.#panel.pin.disabled ? undefined : this.#takeRemark();
    this.#panel.input.focus();
    if (!remark) return;
    this.#comments.add(remark);
    this.#pointing.set(undefined);
  }

  #submit(): void {
    if (this.#panel.send.disabled) return;
    const typed = this.#takeRemark();
    const remarks = this.#comments.unsent;
    const waits = this.#host.handler === undefined || this.#unfinished.length > 0;
    if (typed) remarks.push(waits ? this.#comments.hold(typed) : typed);
    if (remarks.length > 0) this.#ask({ remarks });
  }

  #ask(wish: Wish): void {
    const { remarks } = wish;
    const about = remarks.length > 1 ? `${remarks.length} comments` : remarks[0].anchor?.label;
    this.#add({ id: crypto.randomUUID(), said: wordsOf(wish), about, state: "waiting", error: null, answer: "" }, wish);
    this.#pointing.outline(false);
    this.#draw();
    this.#sendNext();
    this.#panel.scrollToEnd();
    this.#save();
  }

  /** Requests go one at a time, so that each sees what the last one did, and can be undone by itself. */
  #sendNext(): void {
    const [next] = this.#unfinished;
    if (next?.state !== "waiting" || this.#host.handler === undefined) return;
    const earlier = this.#exchanges.filter(({ isOver, wasSent }) => isOver && wasSent).slice(-RECENT_EXCHANGES);
    const thread = earlier.map(({ wish, answer }) => ({
      you: cut(wordsOf(wish), THREAD_CHARACTERS),
      agent: cut(answer, THREAD_CHARACTERS),
    }));
    const { id, wish } = next;
    const said = wordsOf(wish);
    const context = contextOf(this.#host, wish);
    const payload = { ...wish.response, said, ...context, thread: thread.length > 0 ? thread : undefined };
    next.follow((options) => this.#wire.send(payload, { ...options, id, text: said }));
    this.#draw();
  }

  #add(record: ExchangeRecord, wish: Wish): Exchange {
    const exchange = new Exchange(record, wish, {
      host: this.#host,
      marks: this.#marks,
      redraw: (draw) => {
        this.#panel.keepingFocus(draw);
        if (exchange.isDone) this.#comments.remove(wish.remarks);
        else if (exchange.state !== "waiting") this.#comments.release(wish.remarks);
        this.#draw();
        this.#sendNext();
      },
      ask: (another) => this.#ask(another),
    });
    this.#exchanges.push(exchange);
    this.#panel.exchanges.append(exchange.element);
    return exchange;
  }

  #clearThread(): void {
    this.#exchanges = [];
    this.#panel.exchanges.replaceChildren();
    this.#marks.light(undefined);
    this.#draw();
    void this.#warm(true);
  }

  #drawHandler(): void {
    this.#panel.showHandler(this.#host.handler, this.#offer?.url);
    this.#panel.keepingFocus(() => this.#panel.setup.replaceChildren(...setupHelp(this.#host, this.#offer)));
    this.#draw();
  }

  #draw(): void {
    const panel = this.#panel;
    const unfinished = this.#unfinished;
    this.#comments.setUnderWay(unfinished.flatMap(({ wish }) => wish.remarks));
    if (panel.isOpen || unfinished.length > 0) this.#unseen = unfinished[0];
    panel.showOnLauncher(this.#unseen?.state);
    if (!panel.isOpen) return;
    const label = this.#pointing.anchor?.label;
    const pinned = this.#comments.unsent.length;
    panel.about.textContent = label ?? "The whole page. Select or click to narrow it.";
    panel.unstored.textContent = this.#comments.problem;
    panel.unstored.hidden = !this.#comments.problem;
    panel.keepingFocus(() => {
      panel.clearTarget.hidden = label === undefined;
      panel.clearThread.hidden = this.#exchanges.length === 0 || unfinished.length > 0;
      panel.pin.disabled = pinned >= MAX_COMMENTS || this.#host.link === "closed";
      panel.send.disabled = this.#host.link === "closed";
      panel.send.textContent = pinned > 0 ? "Send all" : "Send";
    });
  }

  #save(): void {
    const { isOpen, hasFocus, input } = this.#panel;
    const over = this.#exchanges.filter(({ isOver }) => isOver).slice(-RECENT_EXCHANGES);
    const exchanges = this.#exchanges
      .filter((exchange) => !exchange.isOver || over.includes(exchange))
      .map(({ record }) => ({ ...record, answer: cut(record.answer, KEPT_CHARACTERS) }));
    const isWorthKeeping = isOpen || input.value !== "" || exchanges.length > 0;
    const pointed = this.#pointing.anchor?.saved;
    this.#store.write(isWorthKeeping ? { isOpen, hasFocus, draft: input.value, pointed, exchanges } : undefined);
  }

  #restore(): void {
    const saved = this.#store.read();
    if (!saved) return;
    this.#panel.isOpen = saved.isOpen;
    this.#panel.input.value = saved.draft;
    if (saved.hasFocus) this.#panel.input.focus();
    if (saved.pointed) this.#pointing.set(new Anchor(saved.pointed));
    for (const record of saved.exchanges) {
      const { said, remarks = [{ said }], response } = record;
      const anchored = remarks.map((remark) => ({ ...remark, anchor: remark.anchor && new Anchor(remark.anchor) }));
      const exchange = this.#add(record, { remarks: anchored, response });
      if (record.state !== "waiting") exchange.follow((options) => this.#wire.attach(record.id, options));
    }
  }
}

function cut(text: string, characters: number): string {
  return text.length > characters ? `${text.slice(0, characters).toWellFormed()}…` : text;
}

/** Gives a function that puts focus and selection back, if they are in the page. */
function rememberFocus(): (() => void) | undefined {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement) || !document.body.contains(focused)) return undefined;
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
  return () => {
    focused.focus({ preventScroll: true });
    if (!range || focused.matches("input, textarea")) return;
    selection?.removeAllRanges();
    selection?.addRange(range);
  };
}
