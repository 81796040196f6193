/** The `ask` plugin: a panel for telling the attached program what to do with the page. */
import type { Host } from "../host";
import { briefCommand } from "../ui/shell";
import type { Wire } from "../wire";
import { TabStore } from "../wire/tab-store";
import { Exchange, type ExchangeRecord } from "./exchange";
import { highlight } from "./highlight";
import { Panel } from "./panel";
import { setupHelp } from "./setup";
import { Pointing } from "./target";

/** The limits keep `thread` well under the wire's 1 MiB, and leave most of the tab's storage to the page. */
const RECENT_EXCHANGES = 10;
const THREAD_CHARACTERS = 8000;
const KEPT_CHARACTERS = 100_000;

interface Saved {
  isOpen: boolean;
  hasFocus: boolean;
  draft: string;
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
  readonly #panel = new Panel({
    open: () => this.#open(),
    close: () => this.#close(),
    submit: () => this.#submit(),
    clearTarget: () => this.#pointing.clear(),
    clearThread: () => this.#clearThread(),
  });
  #exchanges: Exchange[] = [];
  /** The request that is running, or that ended while the panel was closed. */
  #unseen?: Exchange;
  #returnFocus?: () => void;

  constructor(host: Host, wire: Wire) {
    this.#host = host;
    this.#wire = wire;
  }

  start(): void {
    this.#restore();
    this.#drawHandler();
    this.#host.onHandler(() => this.#drawHandler());
    this.#host.onApplied(({ source, elements }) => {
      if (source === "disk" && this.#exchanges.some(({ isChanging }) => isChanging)) highlight(elements);
    });
    this.#host.onActions((actions) => {
      for (const action of actions) this.#exchanges.find(({ id }) => id === action.id)?.showAction(action);
    });
    this.#wire.on((snapshot) => this.#exchanges.find(({ id }) => id === snapshot.id)?.update(snapshot));
    addEventListener("keydown", (event) => this.#onKey(event), true);
    addEventListener("pagehide", () => this.#save());
  }

  get #isBusy(): boolean {
    return this.#exchanges.some(({ isOpen }) => isOpen);
  }

  #onKey(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey || event.key?.toLowerCase() !== "j") return;
    event.preventDefault();
    if (this.#panel.hasFocus) this.#close();
    else this.#open();
  }

  #open(): void {
    this.#pointing.refresh();
    this.#pointing.outline(true);
    this.#returnFocus = rememberFocus();
    this.#panel.isOpen = true;
    this.#draw();
    this.#panel.input.focus();
  }

  #close(): void {
    this.#panel.isOpen = false;
    this.#pointing.outline(false);
    if (this.#returnFocus) this.#returnFocus();
    else this.#panel.launcher.focus();
  }

  #submit(): void {
    const said = this.#panel.input.value.trim();
    if (!said || this.#panel.send.disabled) return;
    const thread = this.#recent(THREAD_CHARACTERS).map(({ said, answer }) => ({ you: said, agent: answer }));
    const payload = { said, thread: thread.length > 0 ? thread : undefined, target: this.#pointing.target };
    const id = crypto.randomUUID();
    this.#panel.input.value = "";
    this.#add({ id, said, about: this.#pointing.label, state: "sent", error: null, answer: "" }).follow((options) =>
      this.#wire.send(payload, { ...options, id, text: said }),
    );
    this.#pointing.outline(false);
    this.#panel.scrollToEnd();
    this.#save();
  }

  #recent(characters: number): ExchangeRecord[] {
    const cut = (text: string): string =>
      text.length > characters ? `${text.slice(0, characters).toWellFormed()}…` : text;
    return this.#exchanges
      .slice(-RECENT_EXCHANGES)
      .map(({ record }) => ({ ...record, said: cut(record.said), answer: cut(record.answer) }));
  }

  #add(record: ExchangeRecord): Exchange {
    const exchange = new Exchange(record, {
      redraw: (draw) => {
        this.#panel.keepingFocus(draw);
        this.#draw();
      },
      undo: (id, options) => this.#host.undo(id, options),
    });
    this.#exchanges.push(exchange);
    this.#panel.exchanges.append(exchange.element);
    return exchange;
  }

  #clearThread(): void {
    this.#exchanges = [];
    this.#panel.exchanges.replaceChildren();
    this.#draw();
  }

  #drawHandler(): void {
    const { handler, path } = this.#host;
    this.#panel.handler.textContent = briefCommand(handler ?? "");
    this.#panel.handler.title = handler ?? "";
    this.#panel.setup.replaceChildren(...(handler === undefined && path ? setupHelp(path) : []));
    this.#draw();
  }

  #draw(): void {
    const panel = this.#panel;
    if (panel.isOpen || this.#isBusy) this.#unseen = this.#exchanges.find(({ isOpen }) => isOpen);
    panel.showOnLauncher(this.#unseen?.state);
    if (!panel.isOpen) return;
    const { label } = this.#pointing;
    panel.about.textContent = label ?? "The whole page. Select or click to narrow it.";
    panel.keepingFocus(() => {
      panel.clearTarget.hidden = label === undefined;
      panel.clearThread.hidden = this.#exchanges.length === 0 || this.#isBusy;
      panel.send.disabled = this.#isBusy || this.#host.handler === undefined;
    });
  }

  #save(): void {
    const { isOpen, hasFocus, input } = this.#panel;
    const exchanges = this.#recent(KEPT_CHARACTERS);
    const isWorthKeeping = isOpen || input.value !== "" || exchanges.length > 0;
    this.#store.write(isWorthKeeping ? { isOpen, hasFocus, draft: input.value, exchanges } : undefined);
  }

  #restore(): void {
    const saved = this.#store.read();
    if (!saved) return;
    this.#panel.isOpen = saved.isOpen;
    this.#panel.input.value = saved.draft;
    if (saved.hasFocus) this.#panel.input.focus();
    for (const record of saved.exchanges) this.#add(record).follow((options) => this.#wire.attach(record.id, options));
  }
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
