import { element } from "../ui/dom";
import { createLayer } from "../ui/layer";
import css from "./ask.css";
import type { ShownState } from "./exchange";

export interface PanelActions {
  open(): void;
  close(): void;
  submit(): void;
  clearTarget(): void;
  clearThread(): void;
}

const SHORTCUT = /Mac|iP/.test(navigator.platform) ? "⌘J" : "Ctrl+J";
const LAUNCHER_NEWS = { open: "Working", done: "Done", error: "Failed", cancelled: "Cancelled" };
/** How near the end of the conversation the reader must be for it to scroll along. */
const FOLLOW_PX = 40;

/** The panel's elements, and the button that stands in for it while it is closed. */
export class Panel {
  readonly exchanges = element("div");
  readonly setup = element("div", { className: "setup" });
  readonly handler = element("span", { className: "handler" });
  readonly about = element("span");
  readonly input = element("textarea", { rows: 2, ariaLabel: "What do you want?", placeholder: "What do you want?" });
  readonly send = element("button", { className: "primary" }, "Send");
  readonly clearTarget: HTMLElement;
  readonly clearThread: HTMLElement;
  readonly launcher: HTMLElement;

  readonly #root = createLayer("ask", css);
  readonly #dialog: HTMLElement;
  readonly #news = element("span", { className: "outcome", hidden: true });
  readonly #thread = element("div", { className: "thread", role: "group", ariaLabel: "Conversation", tabIndex: 0 });

  constructor(actions: PanelActions) {
    const quiet = (ariaLabel: string, text: string, onclick: () => void): HTMLElement =>
      element("button", { type: "button", className: "quiet", ariaLabel, onclick }, text);
    this.clearTarget = quiet("Ask about the whole page", "✕", actions.clearTarget);
    this.clearThread = quiet("Clear the conversation", "Clear", actions.clearThread);
    const form = element(
      "form",
      {},
      element("div", { className: "about" }, this.about, this.clearTarget),
      this.input,
      this.send,
    );
    const title = element("strong", {}, "Ask");
    this.#dialog = element(
      "div",
      { className: "panel dialog", role: "dialog", ariaLabel: "Ask", hidden: true, tabIndex: -1 },
      element("div", { className: "title" }, title, this.handler, this.clearThread, quiet("Close", "✕", actions.close)),
      this.#thread,
      this.setup,
      form,
    );
    this.launcher = element(
      "button",
      // Pressing it must not take away the selection that it is about to ask about.
      { className: "panel launcher", onclick: actions.open, onmousedown: (event) => event.preventDefault() },
      this.#news,
      "Ask ",
      element("kbd", {}, SHORTCUT),
    );
    this.#thread.append(this.exchanges);
    this.#root.append(element("aside", { ariaLabel: "Ask a program" }, this.#dialog, this.launcher));

    form.onsubmit = (event): void => {
      event.preventDefault();
      actions.submit();
    };
    this.#handleKeys(actions);
    this.#scrollAlong();
  }

  get isOpen(): boolean {
    return !this.#dialog.hidden;
  }

  set isOpen(isOpen: boolean) {
    this.#dialog.hidden = !isOpen;
    this.launcher.hidden = isOpen;
  }

  get hasFocus(): boolean {
    return this.#dialog.contains(this.#root.activeElement);
  }

  /** Runs a redraw, and gives the focus to the text box if that hides or disables the button that has it. */
  keepingFocus(redraw: () => void): void {
    const focused = this.hasFocus ? this.#root.activeElement : null;
    redraw();
    if (focused?.matches("[hidden], :disabled")) this.input.focus();
  }

  showOnLauncher(state: ShownState | undefined): void {
    this.launcher.dataset.state = state ?? "";
    this.#news.hidden = !state;
    this.#news.textContent = state ? `${LAUNCHER_NEWS[state]} ` : "";
  }

  scrollToEnd(): void {
    this.#thread.scrollTop = this.#thread.scrollHeight;
  }

  #handleKeys({ close, submit }: PanelActions): void {
    this.#dialog.onkeydown = (event): void => {
      // Plain keys are not for the page's own shortcuts; Ctrl+S still is.
      if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
      if (event.isComposing) return;
      if (event.key === "Escape") close();
      if (event.key === "Enter" && event.target === this.input && !event.shiftKey) {
        event.preventDefault();
        submit();
      }
    };
    for (const type of ["keyup", "keypress", "beforeinput", "input", "paste"]) {
      this.#dialog.addEventListener(type, (event) => event.stopPropagation());
    }
  }

  #scrollAlong(): void {
    const thread = this.#thread;
    let lastHeight = 0;
    new ResizeObserver(() => {
      if (lastHeight - thread.scrollTop - thread.clientHeight < FOLLOW_PX) this.scrollToEnd();
      lastHeight = thread.scrollHeight;
    }).observe(this.exchanges);
  }
}
