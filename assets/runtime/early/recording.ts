/** Records each change of the page from its first byte, with its author. That is how the source is told from what scripts made. */

import type { Author, Causes } from "./cause";
import type { Measures } from "./measures";
import type { Exemptions } from "./policy";
import type { Reads } from "./reads";
import { RECORDING, theRecording } from "./the-recording";

export interface Batch {
  records: MutationRecord[];
  /** What looks like the parser's may be a script's after all. The app corrects that. */
  author: Author | "parser";
}

export class Recording {
  /** What has happened while nobody was listening. */
  log: Batch[] = [];
  /** The children that each element had when the recording began. */
  readonly found = new Map<Node, Node[]>();
  declare errors?: string[];
  declare onError?: () => void;
  /** Only a page that saves itself needs to know who is behind its scripts. */
  causes: Causes | undefined;
  declare reads?: Reads;
  /** The controls whose state rendering has read. */
  declare readControls?: WeakSet<Element>;
  /** The elements whose whole content rendering has set. Emptying an empty one leaves no other trace. */
  declare filled?: WeakSet<Node>;
  /** What the person has done before the runtime of a plain page has come. */
  declare missed?: [event: Event, target: EventTarget][];
  /** The root that the app has served. `document.open` makes another. */
  declare served?: Element;
  declare measures?: Measures;
  declare onMeasure?: () => unknown;
  declare exemptions?: Exemptions;
  listener: ((batch: Batch) => void) | undefined;
  #parsing = document.readyState === "loading";
  readonly #observer = new MutationObserver((records) => this.#note(records));

  constructor() {
    for (const element of document.querySelectorAll(":not(form)")) this.found.set(element, [...element.childNodes]);
    this.watch(document.documentElement);
    document.addEventListener("readystatechange", () => {
      if (this.#parsing) this.flush("parser");
      this.#parsing = false;
    });
  }

  watch(node: Node): void {
    this.#observer.observe(node, {
      subtree: true,
      childList: true,
      attributeOldValue: true,
      characterDataOldValue: true,
    });
  }

  /** Hands on the changes that the observer has not delivered yet. */
  flush(author?: Batch["author"]): void {
    this.#note(this.#observer.takeRecords(), author);
  }

  /** Drops those changes. */
  skip(): void {
    this.#observer.takeRecords();
    this.#handOver();
  }

  /** The page's code and ours take turns here, within one microtask. */
  #handOver(): void {
    if (this.reads) this.reads.isPage = undefined;
  }

  #note(records: MutationRecord[], known?: Batch["author"]): void {
    if (records.length === 0) return;
    // Firefox has events of its own under way while it parses, so only the person's count, and the messages by which React draws.
    const isAnswer =
      window.event instanceof UIEvent || /^(submit|change|paste|message)$/.test(window.event?.type ?? "");
    const isParser = this.#parsing && !document.currentScript && !isAnswer && !this.causes?.entered;
    const batch: Batch = { records, author: known ?? (isParser ? "parser" : (this.causes?.author ?? "rendering")) };
    this.#handOver();
    if (this.listener) this.listener(batch);
    else this.log.push(batch);
    this.#handOver();
  }
}

/** Starts the page's one recording, unless it has one. */
export function startRecording(): Recording {
  if (!theRecording()) Object.defineProperty(self, RECORDING, { value: new Recording() });
  return theRecording();
}
