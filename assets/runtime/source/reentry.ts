/** On load, has a page's script make the person's rows again through its own controls, so that it knows them. See entries.ts. */

import { storageKey } from "../address";
import type { Changes } from "../changes";
import type { Reads } from "../early/reads";
import { ENTERED } from "./aside";
import { setAttribute } from "./attributes";
import { listsWithEntries, type Piece, piecesWithSteps } from "./entries";
import { listOf } from "./list-change";
import type { MarkedLists } from "./marked-lists";
import { hasFoundSource } from "./next-load";
import { childrenOf, holds, isBlank, own, parentOf, remove, textOf } from "./nodes";
import { Quiet } from "./quiet";
import { type Done, Replay } from "./replay";
import { AFTER, hasMarks, markOf, rowsOf } from "./row-marks";

/** In the tab's storage: the entries that have gone wrong. */
const FAILED = "failed-steps";

type Page = Pick<Changes, "copy" | "recording" | "rendering">;

export class Reentry {
  /** Hears of each list before its entries are done. */
  onStart?: (list: Element) => void;
  /** Hears which are done, and which are not. It has to call `handOn`, which tells the rest of the runtime what has been drawn. */
  onEnd = (_done: Done[], _undone: Piece[], handOn: () => void): void => handOn();
  /** The lists whose turn is to come, with what has been drawn in them. Nobody else gets that until then. */
  readonly #waiting = new Map<Node | null, MutationRecord[]>();
  readonly #pieces: Piece[];
  /** Where the person was, if we have reloaded the page. Another reload has to hand that on. */
  readonly #place = stored("place");
  #isDue = false;

  constructor(
    private readonly page: Page,
    private readonly lists: MarkedLists,
  ) {
    const { copy, recording } = page;
    const failed = stored(FAILED);
    const words = [...copy.root.querySelectorAll<HTMLTemplateElement>(`template[${ENTERED}]`)].map(({ content }) =>
      textOf(content),
    );
    this.#pieces = piecesWithSteps(copy).filter(
      ({ piece, entry }) =>
        failed !== undefined &&
        !failed.includes(textOf(piece.content)) &&
        (!entry.words || words.includes(entry.words)),
    );
    if (recording.causes?.actedAt !== undefined) return;
    for (const list of listsWithEntries(copy)) this.#waiting.set(list, []);
    if (this.#waiting.size === 0) return;
    this.#soon();
    const giveUp = ({ isTrusted }: Event): void => {
      if (isTrusted) this.#end(this.#ready, [], []);
    };
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, giveUp, true);
  }

  /** Takes what rendering has done, and returns what needn't wait. */
  holdBack(records: MutationRecord[]): MutationRecord[] {
    if (this.#waiting.size === 0) return records;
    return records.filter((record) => {
      const list = listOf(this.page.copy, record);
      const held = record.type === "childList" ? this.#waiting.get(list) : undefined;
      if (held?.push(record)) this.#soon();
      return !held || !this.#isMarked(list as Node);
    });
  }

  /** Without marks, it may be one that the script reads from the file. Each of its drawings counts then. */
  #isMarked(list: Node): boolean {
    return this.#waiting.has(list) && hasMarks(this.page.copy.twinOf(list) as Node);
  }

  /** A script may have been changed to count the rows as they stand in the file. */
  #isRead(list: Element): boolean {
    const { copy, recording } = this.page;
    const wasFound = (node: Node): boolean => recording.reads?.of.has(node) === true || childrenOf(node).some(wasFound);
    const standing = rowsOf(list).filter((row) => markOf(copy.twinOf(row), AFTER));
    return standing.length > 0 && (standing.some(wasFound) || hasFoundSource(copy, recording.reads as Reads, list));
  }

  /** Those that have been drawn, or that no load draws. */
  get #ready(): Element[] {
    const waits = new Set<unknown>(this.#pieces.flatMap(({ list, entry }) => (entry.waits ? list : [])));
    return [...this.#waiting].flatMap(([list, held]) => (held.length > 0 || !waits.has(list) ? (list as Element) : []));
  }

  /** In a task of its own, since the page is muffled meanwhile. A tab in the background has no frames. */
  #soon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    const run = (): void => {
      if (!this.#isDue) return;
      this.#isDue = false;
      void this.#run();
    };
    requestAnimationFrame(run);
    setTimeout(run);
  }

  async #run(): Promise<void> {
    const { recording } = this.page;
    recording.flush();
    const lists = this.#ready;
    const read = lists.filter((list) => this.#isRead(list));
    for (const list of read) this.lists.read.add(list);
    const pieces = this.#pieces.filter(({ list }) => list && lists.includes(list) && !read.includes(list));
    if (pieces.length === 0) return this.#end(lists, [], []);
    for (const { list, entry } of pieces) if (!entry.isHeld) this.onStart?.(list as Element);
    const { listener } = recording;
    // Of a list's many drawings only the last matters, and those that take the file's rows out.
    const [kept, last] = [[] as MutationRecord[], new Map<Node, MutationRecord>()];
    const marked = new Set<Node>(lists.filter((list) => this.#isMarked(list)));
    let count = 0;
    recording.listener = (batch): void => {
      for (const record of batch.records.filter(({ attributeName }) => attributeName !== "novalidate")) {
        const isDrawing = marked.has(record.target) && last.has(record.target) && record.type === "childList";
        if (!isDrawing && own(record.target).isConnected) kept.push(record);
        if (marked.has(record.target) && record.addedNodes.length > 0) last.set(record.target, record);
        count++;
      }
    };
    const [quiet, focused] = [new Quiet(), document.activeElement];
    const replay = new Replay(this.page, lists, quiet, () => count);
    let failed: Piece[] = [];
    try {
      failed = await replay.all(pieces);
    } finally {
      quiet.end();
      recording.flush();
      this.#takeBack(kept, lists, replay.done.length === pieces.length);
      recording.flush();
      recording.listener = listener;
    }
    const records = [...new Set([...kept, ...last.values()])];
    if (focused !== document.activeElement) (document.activeElement as HTMLElement).blur();
    (focused as HTMLElement).focus?.({ preventScroll: true });
    if (failed.length > 0) this.#startOver(failed);
    // The script may only begin to listen once the page has loaded.
    if (replay.hadNoAnswer && document.readyState !== "complete") {
      for (const record of records) this.#waiting.get(record.target)?.push(record);
      return addEventListener("load", () => setTimeout(() => this.#soon()));
    }
    this.#end(lists, replay.done, records);
  }

  #end(lists: Element[], done: Done[], records: MutationRecord[]): void {
    if (lists.length === 0) return;
    const { copy, recording } = this.page;
    const held = lists.flatMap((list) => (this.#isMarked(list) && this.#waiting.get(list)) || []);
    for (const { list, entry, saved } of done) {
      const isTheirs = saved !== undefined && markOf(saved, AFTER) !== null;
      const dropped = entry.all ?? (entry.was !== undefined && (entry.isGone || isTheirs) ? [entry.was] : []);
      this.lists.noteKnown(list, isTheirs ? saved : undefined, dropped);
    }
    for (const list of lists) {
      this.#waiting.delete(list);
      this.lists.join(list, true);
    }
    const isDone = new Set(done.map(({ piece }) => piece));
    const undone = piecesWithSteps(copy).filter(
      ({ piece, list }) => list && lists.includes(list) && !isDone.has(piece),
    );
    this.onEnd(done, undone, () => {
      if (held.length + records.length > 0)
        recording.listener?.({ records: [...held, ...records], author: "rendering" });
      recording.flush("rendering");
    });
  }

  /** What the steps first did to the rest of the page is in the file already, unless each load draws that part too. */
  #takeBack(records: MutationRecord[], lists: Element[], isWhole: boolean): void {
    const { copy, rendering } = this.page;
    for (const [target, together] of Map.groupBy(records, ({ target }) => target)) {
      const twin = copy.twinOf(target);
      if (!(twin instanceof Element) || lists.some((list) => own(list).contains(target))) continue;
      const names = new Set(together.flatMap(({ attributeName }) => attributeName ?? []));
      const isDrawn =
        rendering.changes.has(target) ||
        childrenOf(twin).some((copied) => rendering.changes.has(copy.twinOf(copied) ?? copied));
      for (const name of names)
        if (name.startsWith("data-") && !isDrawn) setAttribute(target as Element, name, own(twin).getAttribute(name));
      const added = together.flatMap(({ addedNodes }) => [...addedNodes]);
      const old = together.flatMap(({ removedNodes }) => [...removedNodes]).filter((node) => !added.includes(node));
      if (old.length === 0 && (!isDrawn || holds(twin, ":has(*)")) && twin.hasChildNodes())
        for (const node of added)
          if (parentOf(node) === target && !copy.twinOf(node) && !holds(node, "input, svg, canvas")) remove(node);
      const isText = childrenOf(twin).every((copied) => copied instanceof Text) && !childrenOf(twin).every(isBlank);
      if (old.length > 0 && isText && isWhole && !isDrawn)
        own(target as Element).replaceChildren(...childrenOf(twin).flatMap((copied) => copy.twinOf(copied) ?? []));
    }
  }

  /** The script now has something else than the file says, and only a load makes it forget that. */
  #startOver(failed: Piece[]): void {
    const texts = failed.map(({ piece }) => textOf(piece.content));
    sessionStorage.setItem(storageKey(FAILED), [stored(FAILED), ...texts].join("\n"));
    if (this.#place) sessionStorage.setItem(storageKey("place"), this.#place);
    location.reload();
  }
}

/** Undefined where storage is forbidden. */
function stored(name: string): string | undefined {
  try {
    return sessionStorage.getItem(storageKey(name)) ?? "";
  } catch {
    return undefined;
  }
}
