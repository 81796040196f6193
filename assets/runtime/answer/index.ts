import { loadedPart, loadPart } from "../parts";
import { element } from "../ui/dom";
import css from "./answer.css";
import { type Response, workControls } from "./controls";
import { AnswerDocument } from "./document";
import { type AnswerEvent, ROOT } from "./events";

const TAG = "htmlclay-answer";
/** How much text is rendered before typing and painting get a turn, and for how long they do. */
const STEP_CHARACTERS = 4096;
const PAUSE_MS = 4;

let sheet: CSSStyleSheet | undefined;

/** One request's answer: its events, and their rendering in an element that is never saved. */
export class Answer {
  /** The events that were applied, in order. */
  readonly events: AnswerEvent[] = [];

  readonly #document = new AnswerDocument();
  readonly #container = document.createElement(TAG);
  #fromReplies = false;
  #closingNote = "";
  #ended = false;
  #pause?: number;
  #onRendered: (() => void)[] = [];

  /** `respond` gets the person's choice or refinement, and the element that shows the answer. */
  constructor(respond: (response: Response, into: Element | null) => void = () => {}) {
    workControls(this.#container, (response) => respond(response, this.#container.parentElement));
    this.#container.setAttribute("clay", "no-save no-snapshot no-watch");
    this.#container.contentEditable = "false";
    this.#container.append(this.#document.root.element);
    this.#mark("streaming");
    loadPart("markdown").catch(() => {}); // rendering tries again
  }

  static isIn(target: Element): boolean {
    return target.querySelector(`:scope > ${TAG}`) !== null;
  }

  get isShown(): boolean {
    return this.#container.isConnected;
  }

  /** The Markdown so far, with a blank line between regions. */
  get text(): string {
    return Array.from(this.#document.root.all(), (region) => region.markdown.source)
      .concat(this.#closingNote)
      .filter(Boolean)
      .join("\n\n");
  }

  /** Shows the answer after the element's own content, in place of any earlier answer. */
  showIn(target: Element): void {
    target.querySelector(`:scope > ${TAG}`)?.remove();
    target.append(this.#container);
    const root = target.getRootNode();
    adoptStyle(root instanceof ShadowRoot ? root : document);
    this.#render();
  }

  add(events: AnswerEvent[]): void {
    for (const event of events) {
      if (this.#document.apply(event)) this.events.push(event);
    }
    if (this.#document.ending) this.#close(this.#document.ending.failure);
    this.#render();
  }

  /** Takes text that came without events, as the text of the root region. */
  addReply(text: string, append: boolean): void {
    const seq = this.#document.cursor + 1;
    if (seq > 0 && !this.#fromReplies) return;
    this.#fromReplies = true;
    this.add([
      append
        ? { type: "stream", seq, target: ROOT, chunk: text }
        : { type: "region-replace", seq, id: ROOT, body: text },
    ]);
  }

  /** Takes the text of `wire/done` as the last paragraph. A document that came as events gets it as a note below. */
  addClosingWords(text: string): void {
    if (this.#fromReplies || this.events.length === 0) {
      this.addReply(this.#fromReplies ? `\n\n${text}` : text, true);
    } else {
      this.#closingNote = text;
      this.#container.append(element("p", { "data-htmd-note": "done" }, text));
    }
  }

  /** No more is coming. An answer whose document has not ended was interrupted. */
  end(failure?: string): void {
    if (failure === undefined && this.#fromReplies) {
      this.add([{ type: "doc-done", seq: this.#document.cursor + 1, id: "" }]);
    }
    this.#close(failure ?? (this.events.length > 0 ? "the program ended before its answer did" : undefined));
    this.#render();
  }

  /** Resolves once all text so far is in the page, or at once if the answer is not shown. */
  rendered(): Promise<void> {
    return new Promise((resolve) => {
      if (this.#isBehind) this.#onRendered.push(resolve);
      else resolve();
    });
  }

  get #isBehind(): boolean {
    return this.#container.parentNode !== null && this.#document.changed.size > 0;
  }

  #close(failure: string | undefined): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#mark(failure === undefined ? "done" : "interrupted");
    if (failure === undefined || this.events.length === 0) return;
    this.#document.interrupt();
    this.#container.append(element("p", { "data-htmd-note": "interrupted" }, `Interrupted: ${failure}`));
  }

  #mark(state: "streaming" | "done" | "interrupted"): void {
    this.#container.dataset.state = state;
    this.#container.ariaBusy = String(state === "streaming");
  }

  #render(): void {
    if (this.#pause !== undefined) return;
    if (this.#isBehind && !loadedPart("markdown")) {
      const giveUp = (): void => {
        for (const resolve of this.#onRendered.splice(0)) resolve();
      };
      loadPart("markdown").then(() => this.#render(), giveUp);
    } else if (this.#isBehind) {
      // A hidden tab has nobody typing, and timers that are too slow to pause with.
      this.#step(document.hidden ? Number.POSITIVE_INFINITY : STEP_CHARACTERS);
      this.#pause = setTimeout(() => {
        this.#pause = undefined;
        this.#render();
      }, PAUSE_MS);
    }
    if (!this.#isBehind) for (const resolve of this.#onRendered.splice(0)) resolve();
  }

  #step(characters: number): void {
    const { changed } = this.#document;
    let left = characters;
    for (const region of changed) {
      changed.delete(region);
      left -= region.markdown.render(STEP_CHARACTERS);
      if (region.markdown.isBehind) changed.add(region);
      if (left <= 0) return;
    }
  }
}

function adoptStyle(root: DocumentOrShadowRoot): void {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
}
