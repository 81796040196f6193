import { isMac } from "../key-names";
import { element, singleClick } from "../ui/dom";
import { createLayer } from "../ui/layer";
import { briefCommand } from "../ui/shell";
import css from "./ask.css";
import type { ShownState } from "./exchange";
import { appLink } from "./setup";
import { keepNoticesClear, resizeHandle } from "./size";

export interface PanelActions {
  open(): void;
  close(): void;
  submit(): void;
  pin(): void;
  clearTarget(): void;
  clearThread(): void;
  export(): void;
}

const MODIFIER = isMac ? "⌘" : "Ctrl+";
const LAUNCHER_NEWS = {
  waiting: "Waiting",
  open: "Working",
  asking: "Needs your answer",
  done: "Done",
  error: "Failed",
  cancelled: "Cancelled",
};
/** How near the end of the conversation the reader must be for it to scroll along. */
const FOLLOW_PX = 40;

/** The panel's elements, and the button that stands in for it while it is closed. */
export class Panel {
  readonly exchanges = element("div");
  readonly setup = element("div", { className: "setup" });
  readonly about = element("span");
  readonly input = element("textarea", { rows: 2, ariaLabel: "What do you want?", placeholder: "What do you want?" });
  readonly send = element("button", { className: "primary" }, "Send");
  readonly pin = element(
    "button",
    { type: "button", title: `Pin this as a comment, to send later (${MODIFIER}Enter)` },
    "Pin",
  );
  readonly unstored = element("p", { className: "hint", hidden: true });
  readonly clearTarget: HTMLElement;
  readonly clearThread: HTMLElement;
  readonly launcher: HTMLElement;

  readonly #root = createLayer("ask", css);
  readonly #dialog: HTMLElement;
  readonly #handler = appLink("", "handler", "");
  readonly #news = element("span", { className: "outcome", hidden: true });
  readonly #thread = element("div", { className: "thread", role: "group", ariaLabel: "Conversation", tabIndex: 0 });

  constructor(marks: HTMLElement, comments: HTMLElement, actions: PanelActions) {
    const quiet = (ariaLabel: string, text: string, onclick: () => void): HTMLElement =>
      element(
        "button",
        { type: "button", className: "quiet", ariaLabel, title: ariaLabel, onclick: singleClick(onclick) },
        text,
      );
    this.clearTarget = quiet("Ask about the whole page", "✕", actions.clearTarget);
    this.clearThread = quiet("Clear the conversation", "Clear", actions.clearThread);
    const form = element(
      "form",
      { className: "compose" },
      comments,
      this.unstored,
      element("div", { className: "about" }, this.about, this.clearTarget),
      this.input,
      this.send,
      this.pin,
    );
    const title = element("strong", {}, "Ask");
    this.#dialog = element(
      "div",
      { className: "panel dialog", role: "dialog", ariaLabel: "Ask", hidden: true, tabIndex: -1 },
      element(
        "div",
        { className: "title" },
        title,
        this.#handler,
        this.clearThread,
        quiet("Export the page as one file", "Export", actions.export),
        quiet("Close", "✕", actions.close),
      ),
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
      element("kbd", {}, `${MODIFIER}J`),
    );
    this.#thread.append(this.exchanges);
    this.#dialog.append(resizeHandle(this.#dialog));
    this.pin.onclick = actions.pin;
    this.#root.append(element("aside", { ariaLabel: "Ask a program" }, marks, this.#dialog, this.launcher));

    form.onsubmit = (event): void => {
      event.preventDefault();
      actions.submit();
    };
    this.#handleKeys(actions);
    this.#scrollAlong();
    keepNoticesClear(this.#dialog);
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

  /** Runs a redraw, and gives the focus to the text box if that hides, disables or removes the button that has it. */
  keepingFocus(redraw: () => void): void {
    const focused = this.hasFocus ? this.#root.activeElement : null;
    redraw();
    if (focused && (!focused.isConnected || focused.matches("[hidden], :disabled"))) this.input.focus();
  }

  /** The name leads to the page on which an agent is chosen. */
  showHandler(command: string | undefined, agentUrl: string | undefined): void {
    this.#handler.textContent = briefCommand(command ?? "");
    this.#handler.title = command ?? "";
    if (command && agentUrl) this.#handler.href = agentUrl;
    else this.#handler.removeAttribute("href");
  }

  showOnLauncher(state: ShownState | undefined): void {
    this.launcher.dataset.state = state ?? "";
    this.#news.hidden = !state;
    this.#news.textContent = state ? `${LAUNCHER_NEWS[state]} ` : "";
  }

  scrollToEnd(): void {
    this.#thread.scrollTop = this.#thread.scrollHeight;
  }

  #handleKeys({ close, submit, pin }: PanelActions): void {
    this.#dialog.onkeydown = (event): void => {
      // Plain keys are not for the page's own shortcuts; Ctrl+S still is.
      if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
      if (event.isComposing) return;
      if (event.key === "Escape") close();
      if (event.key === "Enter" && event.target === this.input && !event.shiftKey) {
        event.preventDefault();
        if (event.ctrlKey || event.metaKey) pin();
        else submit();
      }
    };
    for (const type of ["keyup", "keypress", "beforeinput", "input", "paste"]) {
      this.#dialog.addEventListener(type, (event) => event.stopPropagation());
    }
  }

  #scrollAlong(): void {
    const thread = this.#thread;
    // It also shrinks, when something appears below it.
    let lastEnd = 0;
    const observer = new ResizeObserver(() => {
      if (lastEnd - thread.scrollTop < FOLLOW_PX) this.scrollToEnd();
      lastEnd = thread.scrollHeight - thread.clientHeight;
    });
    for (const resized of [this.exchanges, thread]) observer.observe(resized);
  }
}
