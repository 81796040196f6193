/** Notes in the file what the person has done to a list that a script draws on each load. See row-marks.ts. */

import { CHILDREN, type Reads } from "../early/reads";
import { wrap } from "../early/wrap";
import { setAttribute } from "./attributes";
import type { Copy } from "./copy";
import type { Entered } from "./entered";
import { nameOf } from "./likeness";
import type { NextLoad } from "./next-load";
import { childrenOf, closest, holds, isAttached, own, parentOf, remove, TAKES_WORK, textOf } from "./nodes";
import { topOfRendering } from "./rendering";
import {
  AFTER,
  beyond,
  controlIn,
  DRAWN,
  hasMarks,
  keyOf,
  markOf,
  REMOVED,
  removedFrom,
  rowsOf,
  saysItDeletes,
} from "./row-marks";
import { wordsInData } from "./stored";
import { hasLetters, isMost, shownWords, wordsIn } from "./words";

/** What one action has done to the rows of a list. */
interface Change {
  list: Element;
  before: Element[];
  gained: Element[];
  lost: Element[];
  /** All its rows are new nodes. */
  isRedraw: boolean;
  /** The person's rows in the file before it. */
  theirs: Element[];
}

export class Rows {
  /** The rows that the load has drawn, each with its number, and their keys by list. */
  readonly #numbers = new WeakMap<Node, number>();
  readonly #drawn = new WeakMap<Node, Map<Node, string>>();
  /** Elements that the load has emptied, and those whose whole content an action has set. */
  readonly #emptied = new WeakSet<Node>();
  readonly #set = new WeakSet<Node>();
  /** What the latest action was aimed at, and the control that last showed more of each list. */
  #path: EventTarget[] = [];
  #isTyping = false;
  readonly #showsMore = new WeakMap<Node, string>();

  constructor(
    private readonly copy: Copy,
    private readonly reads: Reads,
    private readonly nextLoad: NextLoad,
    private readonly entered: Entered,
  ) {
    const aim = (event: Event): void => {
      this.#isTyping = event.type === "beforeinput" && !/Line|Para/.test((event as InputEvent).inputType);
      if (event.type !== "beforeinput") this.#path = event.composedPath();
    };
    for (const type of ["pointerdown", "keydown", "beforeinput"]) addEventListener(type, aim, true);
    // Emptying an empty element leaves no other trace.
    const note = (node: unknown): unknown => this.#set.add(node as Node);
    wrap(Element.prototype, "replaceChildren", (call, values, element) => note(element) && call(values));
    for (const [owner, name] of [
      [Element.prototype, "innerHTML"],
      [Node.prototype, "textContent"],
    ] as const) {
      const setter = Object.getOwnPropertyDescriptor(owner, name) as object;
      wrap(setter, "set", (call, values, node) => note(node) && call(values));
      Object.defineProperty(owner, name, setter);
    }
  }

  /** Takes what rendering has done. Once the person has acted, a list that is drawn again may have their rows. */
  noteDrawn(records: MutationRecord[], hasActed: boolean): void {
    for (const [list, together] of Map.groupBy(records, ({ target }) => target)) {
      const twin = this.copy.twinOf(list);
      if (!twin || (hasActed && this.#drawn.has(list)) || !together.some(({ type }) => type === "childList")) continue;
      const copies = childrenOf(twin);
      if (copies.length > 0 && !copies.some((copied) => this.copy.shown(copied))) this.#emptied.add(list);
      const rows = rowsOf(list).filter((row) => this.#numbers.has(row) || !this.copy.twinOf(row));
      for (const [i, row] of rows.entries()) this.#numbers.set(row, i + 1);
      if (rows.length > 0) this.#drawn.set(list, new Map(rows.map((row) => [row, keyOf(row)])));
    }
  }

  /** The lists that these records change. Call before they are carried to the copy. */
  changesIn(records: MutationRecord[]): Change[] {
    const listOf = ({ target }: MutationRecord): Node | null =>
      this.copy.twinOf(target) ? target : parentOf(topOfRendering(this.copy, target) ?? document);
    return [...Map.groupBy(records, listOf)].flatMap(([list, together]) => {
      if (!(list instanceof Element) || !(this.#drawn.has(list) || this.#isOverwritten(list))) return [];
      const wasThere = new Map<Node, boolean>();
      for (const { target, addedNodes, removedNodes } of together) {
        for (const node of target === list ? removedNodes : []) wasThere.set(node, wasThere.get(node) ?? true);
        for (const node of target === list ? addedNodes : []) wasThere.set(node, wasThere.get(node) ?? false);
      }
      const now = rowsOf(list);
      const came = now.filter((row) => wasThere.get(row) === false);
      const went = [...wasThere.keys()].filter(
        (node): node is Element => node instanceof Element && !!wasThere.get(node) && parentOf(node) !== list,
      );
      const before = [...now.filter((row) => wasThere.get(row) !== false), ...went];
      const theirs = rowsOf(this.copy.twinOf(list) as Node).filter((row) => markOf(row, AFTER));
      // Of two rows with one name, the one that was pressed has gone.
      const lost = beyond(went.toSorted(this.#pressedLast), came.map(keyOf));
      const isRedraw = went.length > 1 && !went.some(isAttached) && before.length === went.length;
      return { list, before, gained: beyond(came, went.map(keyOf)), lost, isRedraw, theirs };
    });
  }

  /** Whether a click has only shown more of what the script has, as "Show more" does, and will after the next load. */
  showsMore({ list, before, gained, lost }: Change): boolean {
    const [first] = this.#drawn.get(list)?.keys() ?? [];
    const isScripts = (row: Element): boolean =>
      !this.copy.twinOf(row) && own(row).nodeName === first?.nodeName && !holds(row, TAKES_WORK) && !!nameOf(row);
    if (gained.length === 0 || lost.length > 0 || before.length === 0 || !gained.every(isScripts)) return false;
    if (closest(list, TAKES_WORK) || this.nextLoad.seedsWith(first as Node, list).length > 0) return false;
    const control = controlIn(this.#path);
    const isSeveral = new Set(gained.map(textOf)).size > 1;
    if (!isSeveral && !(control && this.#showsMore.get(list) === control)) return false;
    if (gained.some((row) => this.entered.isIn(row, true))) return false;
    this.#showsMore.set(list, control);
    for (const row of gained) this.#drawn.get(list)?.set(row, keyOf(row));
    return true;
  }

  /** Whether the page's own code or data has what these rows say. */
  areKnown(rows: Element[]): boolean {
    const known = new Set([...wordsInData(), ...wordsIn([...document.scripts].map(textOf).join())]);
    return isMost(rows.flatMap(shownWords).filter(hasLetters), (word) => known.has(word));
  }

  /** Call once the changes have been carried to the copy. */
  mark(changes: Change[]): void {
    const moved = changes.flatMap((change) => this.#deleted(change).map(keyOf));
    for (const change of changes) {
      if (this.#isOverwritten(change.list, change.gained[0])) this.#markInRedrawn(change, moved);
      else this.#markBeside(change);
      this.numberRowsOf(change.list);
    }
  }

  /** A blank row that the person has filled in is known again by its number. */
  numberRowsOf(list: Node): void {
    for (const row of this.#drawn.get(list)?.keys() ?? []) {
      const twin = this.copy.twinOf(row as Element);
      if (!twin || parentOf(row) !== list || this.#drawn.get(list)?.get(row) || markOf(twin, DRAWN)) continue;
      if (holds(row, TAKES_WORK) && !markOf(row, "id") && this.nextLoad.seedsWith(row, list).length === 0)
        setAttribute(twin, DRAWN, String(this.#numbers.get(row)));
    }
  }

  /** The next load appends its rows to the person's, which belong after them. */
  #markBeside({ list, gained }: Change): void {
    const drawn = this.#drawn.get(list);
    const [first] = drawn?.keys() ?? [];
    if (!first || this.nextLoad.seedsWith(first, list).length > 0 || closest(list, "p, h1, h2, h3, h4, h5, h6")) return;
    const isNew = new Set(gained);
    let [count, follows] = [0, false];
    for (const row of rowsOf(list).filter((row) => own(row).nodeName === first.nodeName)) {
      const twin = this.copy.twinOf(row);
      if (this.#numbers.has(row)) [count, follows] = [count + 1, true];
      else if (twin && (isNew.has(row) || markOf(twin, AFTER))) setAttribute(twin, AFTER, follows ? `${count}` : null);
      else if (twin) follows = false;
    }
  }

  #markInRedrawn(change: Change, moved: string[]): void {
    const { list, before, gained, lost, theirs } = change;
    const twin = this.copy.twinOf(list) as Element;
    const deleted = this.#deleted(change);
    const drawn = this.#drawn.get(list) ?? new Map<Node, string>();
    const scripts = new Set(drawn.values());
    const isTheirs = (row: Element): boolean => theirs.some((other) => keyOf(other) === keyOf(row));
    const isEntered = (row: Element): boolean => this.entered.isIn(row, false) || moved.includes(keyOf(row));
    const isLike = (row: Element): boolean => before.some((other) => own(other).nodeName === own(row).nodeName);
    const isRow = (row: Element): boolean => holds(row, `li, tr, button, ${TAKES_WORK}`);
    // A line such as "Nothing yet" makes way for the first row.
    const isPlaceholder = before.length === 1 && lost.length === 1 && drawn.size === 1 && !isTheirs(lost[0]);
    const isAdded = (row: Element): boolean => {
      if (this.#isTyping) return deleted.some(isTheirs);
      if (lost.length > deleted.length) return isPlaceholder && isRow(row) && this.entered.isIn(row, true);
      if (lost.length > 0) return gained.length === 1 && (deleted.some(isTheirs) || this.entered.isIn(row, true));
      return isEntered(row) || (gained.length === 1 && (isLike(row) || isRow(row)));
    };
    const added = gained.filter(isAdded);
    // A row that has only changed its label is still the script's.
    const gone = gained.length > added.length ? [] : isPlaceholder && added.length > 0 ? lost : deleted;
    const kept = beyond(theirs, gone.map(keyOf));
    const removed = beyond(gone, theirs.map(keyOf)).map(keyOf);
    const names = [...removedFrom(twin), ...removed.filter((key) => key && scripts.has(key))];
    setAttribute(twin, REMOVED, names.join("|") || null);

    // Of rows with one name, the last are the person's.
    const rows = rowsOf(list);
    const others = new Set(beyond(rows.toReversed(), [...kept, ...added].map(keyOf)));
    let count = 0;
    for (const row of rows) {
      const copied = this.copy.twinOf(row);
      if (others.has(row)) count++;
      if (!copied) continue;
      const isScripts = others.has(row) && scripts.has(keyOf(row));
      setAttribute(copied, AFTER, others.has(row) ? null : `${count}`);
      if (isScripts && kept.length + added.length + names.length > 0) setAttribute(copied, DRAWN, `${count}`);
    }
    // Those that a filter has left out stay in the file.
    const shown = rows.filter((row) => !others.has(row) && this.copy.twinOf(row));
    const isShown = (copied: Element): boolean => this.copy.shown(copied) !== undefined;
    const hidden = new Set(
      beyond(
        kept.toSorted((a, b) => Number(isShown(b)) - Number(isShown(a))),
        shown.map(keyOf),
      ),
    );
    for (const copied of theirs.filter((row) => !isShown(row))) {
      if (!hidden.has(copied)) remove(copied);
      else if (!parentOf(copied)) own(twin).append(copied);
    }
  }

  /** The rows that the person has taken away for good. */
  #deleted({ lost, isRedraw, before }: Change): Element[] {
    if (saysItDeletes(this.#path) || (!isRedraw && before.length > 1)) return lost;
    return lost.length === 1 && this.#path.includes(lost[0]) ? lost : [];
  }

  readonly #pressedLast = (a: Node, b: Node): number => Number(this.#path.includes(a)) - Number(this.#path.includes(b));

  /** Whether each load sets the element's whole content, without looking at what the file has there. */
  #isOverwritten(list: Element, row?: Element): boolean {
    const twin = this.copy.twinOf(list) as Element;
    const reads = this.reads.of.get(list);
    if (closest(list, TAKES_WORK)) return false;
    if (this.#emptied.has(list) && hasMarks(twin)) return true;
    if (!this.#emptied.has(list) && childrenOf(twin).length === 0) {
      // `while (list.firstChild)` finds nothing to remove.
      const hasCleared = reads?.has(CHILDREN) && !this.#drawn.has(list);
      if (this.#set.has(list) || hasCleared) this.#emptied.add(list);
    }
    if (!this.#emptied.has(list)) return false;
    const [first] = this.#drawn.get(list)?.keys() ?? [];
    if (first && this.nextLoad.seedsWith(first, list).length > 0) return false;
    const hadRows = [...(reads?.values() ?? [])].some((found) => found.length > 0);
    return !hadRows && !(row && !reads?.has(CHILDREN) && this.nextLoad.notices(row));
  }
}
