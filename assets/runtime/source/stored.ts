/** What a page stores by its own means, and reads on load. Nodes that show it are drawn again, so the file must not have them. */

import type { Author, Causes } from "../early/cause";
import { wrap } from "../early/wrap";
import { isField } from "../place";
import { isBlank } from "./nodes";
import { isBackup, isOurKey, isReminder, localItems, wordsInData } from "./page-data";
import { hasLetters, isMost, shownWords, wordsIn } from "./words";

/** The answers to this many actions wait for the page to store them. */
const WAITING = 100;
/** No code can hear of `localStorage.name = value`, so storage is compared this often, this many times after an answer. */
const LOOK_MS = 250;
const LOOKS = 40;

export interface Write {
  before: string;
  after: string;
}

interface Answer {
  nodes: Node[];
  /** The places that have been written since without it. */
  missedBy: Set<unknown>;
}

export const gains = ({ before, after }: Write, word: string): boolean =>
  after.split(word).length > before.split(word).length;

export class Stored {
  /** What the running action has written. */
  written: Write[] = [];
  /** When the page last wrote. */
  at = -Infinity;
  /** Hears what it has written, once the person has used it. */
  onWrite?: (write: Write) => void;
  #answers: Answer[] = [];
  /** What storage held when it was last compared. */
  #known = localItems();
  #hasBegun = false;
  #looks = 0;
  readonly #setKeys = new Set<unknown>();

  /** `takeBack` is given each saved node that turns out to be stored too. */
  constructor(
    private readonly causes: Causes,
    private readonly takeBack: (node: Node) => void,
  ) {
    const begin = ({ isTrusted, key }: Event & { key?: string }): void => {
      // What was stored unheard belongs to the action before.
      if (this.#looks > 0 && key?.length !== 1) this.compare("rendering");
      if (isTrusted) this.written = [];
      // What the page has stored on load is no answer to anyone.
      if (!this.#hasBegun) this.#known = localItems();
      this.#hasBegun = true;
    };
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, begin, true);
    wrap(Storage.prototype, "setItem", (call, values, storage) => {
      const [key, value] = values;
      this.#setKeys.add(key);
      const before = this.#isRead(key) ? ((storage as Storage).getItem(key as string) ?? "") : undefined;
      call(values);
      if (before !== undefined) this.#noteStored({ before, after: String(value) }, key);
    });
    for (const name of ["put", "add"]) {
      wrap(IDBObjectStore.prototype, name, (call, values) => {
        const request = call(values);
        // Each record is a place of its own.
        if (causes.readOnLoad.has(IDBFactory)) this.#noteStored({ before: "", after: asText(values[0]) });
        return request;
      });
    }
  }

  /** Takes a write to a place that the page reads on load. */
  note(write: Write, author: Author, place?: unknown): void {
    if (author !== "rendering") this.written.push(write);
    if (write.before === write.after || this.causes.actedAt === undefined) return;
    this.at = performance.now();
    queueMicrotask(() => this.onWrite?.(write));
    if (this.#answers.length === 0) return;
    const [before, after] = [write.before, write.after].map((text) => Map.groupBy(wordsIn(text), (word) => word));
    // A draft of what is being typed is not a row.
    const draft = new Set(isField(document.activeElement) ? wordsIn(document.activeElement.value) : []);
    const isGained = (word: string): boolean =>
      (after?.get(word)?.length ?? 0) > (before?.get(word)?.length ?? 0) && !draft.has(word);
    this.#answers = this.#answers.filter(({ nodes, missedBy }) => {
      if (missedBy.has(place) || !nodes.some((node) => shows(node, isGained))) {
        if (place !== undefined) missedBy.add(place);
        return true;
      }
      const stored = nodes.filter(
        (node) => isBlank(node) || node instanceof Comment || shows(node, (word) => after?.has(word) === true),
      );
      for (const node of stored) this.takeBack(node);
      return false;
    });
  }

  /** Takes the nodes that an answer to the person has added to the file. The page may store what they show later. */
  expect(nodes: Node[]): void {
    if (nodes.length === 0) return;
    if (this.#answers.push({ nodes, missedBy: new Set() }) > WAITING) this.#answers.shift();
    this.watch();
  }

  watch(): void {
    if (this.#looks === 0) setTimeout(() => this.#look(), LOOK_MS);
    this.#looks = LOOKS;
  }

  /** Whether these nodes show what the page has stored. What a database holds can't be read at once, so it may be anything. */
  hasMostOf(nodes: Node[]): boolean {
    const words = nodes.flatMap(shownWords).filter(hasLetters);
    if (words.length === 0) return false;
    if (this.causes.readOnLoad.has(IDBFactory)) return true;
    const known = wordsInData((key) => this.#mayBeRead(key));
    return isMost(words, (word) => known.has(word));
  }

  #noteStored(write: Write, key?: unknown): void {
    if (!isBackup(write.after) && !isReminder(key, write.after)) this.note(write, this.causes.author, key);
  }

  /** A key that the page has not passed to any method is one that it uses as a property. */
  #mayBeRead(key: string): boolean {
    return this.#isRead(key) || !this.#setKeys.has(key);
  }

  #isRead(key: unknown): boolean {
    const [{ readOnLoad }, name] = [this.causes, `${key}`];
    // A page may have a key for each item, under that of their list.
    const isUnder = (list: unknown): boolean =>
      typeof list === "string" && name.startsWith(list) && /^[-_:./].*\d/.test(name.slice(list.length));
    return !isOurKey(name) && (readOnLoad.has(key) || readOnLoad.has(Storage) || [...readOnLoad].some(isUnder));
  }

  /** Finds the writes that no code hears of. */
  compare(author: Author): void {
    const [before, now] = [this.#known, localItems()];
    this.#known = now;
    for (const [key, after] of Object.entries(now)) {
      if (
        !isOurKey(key) &&
        !this.#setKeys.has(key) &&
        !isReminder(key, after) &&
        !isBackup(after) &&
        after !== before[key]
      )
        this.note({ before: before[key] ?? "", after }, author, key);
    }
  }

  #look(): void {
    this.compare("rendering");
    if (--this.#looks > 0) setTimeout(() => this.#look(), LOOK_MS);
  }
}

function shows(node: Node, test: (word: string) => boolean): boolean {
  const words = shownWords(node).filter(hasLetters);
  return words.length > 0 && isMost(words, test);
}

function asText(value: unknown): string {
  try {
    return JSON.stringify(value) ?? "";
  } catch {
    return ""; // it has a cycle
  }
}
