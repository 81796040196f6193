/**
 * Records each edit, and answers the browser's Undo and Redo commands from that record.
 *
 * The browser's own record holds bare offsets. Once a program has changed a paragraph, replaying
 * them deletes the wrong letters, and they know nothing of the tidying that follows an edit.
 */

import { elementAt } from "../source/nodes";
import { showNotice } from "../ui/notice";
import { endOf, type Point, revealCaret, select, selectionIn, startOf } from "./caret";
import { type Change, changesOf, revert } from "./changes";
import { REGION } from "./region";

type Selected = [start: Point, end: Point];

interface Step {
  /** The region that was edited, or what had the focus when the page's own code acted. */
  place: Element | null;
  inputType: string;
  /** Undefined for a step that can't be taken back. */
  changes?: Change[];
  before?: Selected;
  after?: Selected;
  /** The text that was typed in this step, and when the last of it came. */
  typed?: string;
  at?: number;
  /** The click or key that the page's own code answered. */
  action?: Event;
}

const MAX_STEPS = 2000;
/** Typing is undone in steps that end between words: at a pause, after a sentence, or at this many words. */
const WORDS_IN_STEP = 4;
const PAUSE_MS = 1000;
const DELETIONS_IN_STEP = 24;

const done: Step[] = [];
const undone: Step[] = [];
let open: { records: MutationRecord[]; before?: Selected; line?: Element } | undefined;
/** The step of the IME composition that is under way. */
let composition: Step | undefined;
/** Hears of the changes that are not the editor's, and that the editor has just acted. */
let bystander: { changed(records: MutationRecord[]): void; edited(): void };

const observer = new MutationObserver((records) => {
  if (open) open.records = open.records.concat(records);
  else bystander.changed(records);
});

export function startJournal(listener: typeof bystander): void {
  bystander = listener;
  observer.observe(document.documentElement, {
    subtree: true,
    childList: true,
    characterDataOldValue: true,
    attributeOldValue: true,
  });
}

/**
 * Call just before the person's edit. Whatever changed until now was someone else's doing.
 * `line` is the block that the edit stays in, if that is known.
 */
export function begin(region?: HTMLElement, line?: Element): void {
  observer.takeRecords();
  bystander.edited();
  const edit = { records: [], before: region && selected(region), line };
  open = edit;
  // The browser announces some edits that it then doesn't make.
  setTimeout(() => {
    if (open === edit) open = undefined;
  });
}

/** The changes since the last call. They are part of the open edit, if there is one, and else of no step. */
export function collect(): MutationRecord[] {
  const records = observer.takeRecords();
  if (open) open.records = open.records.concat(records);
  return records;
}

/**
 * All that the edit has changed so far, also if the browser didn't announce it. The page's observers run before
 * the browser's edit ends, and what they do elsewhere, such as to a total, is no part of it.
 */
export function recordsOfEdit(): MutationRecord[] {
  open ??= { records: [] };
  collect();
  const { line } = open;
  const isInReach = (target: Node): boolean => !line?.isConnected || line.contains(target) || target.contains(line);
  return open.records.filter(
    ({ target }) => !target.isConnected || (elementAt(target)?.closest(REGION) && isInReach(target)),
  );
}

/** Call just after the person's edit, to make it undoable. */
export function finish(region: HTMLElement, inputType: string, typed = "", composing = false): void {
  const before = open?.before;
  const changes = changesOf(takeRecords());
  const composed = composition;
  if (!composing) composition = undefined;
  if (!changes.length) return;

  const [last, after, at] = [done.at(-1), selected(region), performance.now()];
  const step = { place: region, inputType, changes, before, after, typed, at };
  if (last?.changes && (last === composed || runsOn(last, step))) {
    for (const change of changes) last.changes.push(change);
    Object.assign(last, { after, at, typed: last.typed + (typed || " ") });
    undone.length = 0;
  } else {
    push(step);
  }
  if (composing) composition = done.at(-1);
}

function runsOn(last: Step, next: Step): boolean {
  if (last.inputType !== next.inputType || !sameSelection(last.after, next.before)) return false;
  const [earlier, hasPaused] = [last.typed ?? "", Number(next.at) - Number(last.at) > PAUSE_MS];
  if (next.inputType.startsWith("deleteContent")) return !hasPaused && earlier.length < DELETIONS_IN_STEP;
  if (next.inputType !== "insertText") return false;
  const isBetweenWords = /\S/.test(earlier) && /[\s\p{Script=Han}。]/u.test(earlier.slice(-1) + next.typed);
  const isFull = /[.!?]\s$|。$/.test(earlier) || (earlier.match(/\S\s/g)?.length ?? 0) >= WORDS_IN_STEP;
  return !(isBetweenWords && (hasPaused || isFull));
}

function push(step: Step): void {
  undone.length = 0;
  if (done.push(step) > MAX_STEPS) done.shift();
}

/** Records what the page's own code did in answer to an action. Without records, it is a step that can't be undone. */
export function noteAction(action: Event, focused: Element | null, records?: MutationRecord[]): void {
  const [last, changes] = [done.at(-1), records && changesOf(records)];
  if (last?.action !== action) push({ place: focused, inputType: "", changes, action });
  else last.changes = changes && last.changes?.concat(changes);
}

export const canTravel = (inputType: string): boolean => (inputType === "historyUndo" ? done : undone).length > 0;

/** Undoes or redoes one step. If the browser has just tried that itself, its attempt is taken back first. */
export function travel(inputType: string): void {
  revert(changesOf(takeRecords()));
  observer.takeRecords();
  const [from, to] = inputType === "historyUndo" ? [done, undone] : [undone, done];
  const step = from.pop();
  if (!step) return;
  if (!step.changes) {
    const text =
      "That change is in the page's own data, so it can't be undone here. The file's history has earlier versions.";
    showNotice("undo", { tone: "info", text });
    return;
  }

  const shifts = revert(step.changes);
  const changes = changesOf(observer.takeRecords());
  if (!shifts || !changes.length) {
    revert(changes);
    observer.takeRecords();
    showNotice("undo", { tone: "info", text: "That edit was skipped, because its text has been changed since." });
    return;
  }
  const moved = (points?: Selected): Selected | undefined =>
    points && [shifted(points[0], shifts), shifted(points[1], shifts)];
  const [before, after] = [moved(step.after), moved(step.before)];
  const { place } = step;
  to.push({ place, inputType, changes, before, after });
  if (place instanceof HTMLElement) place.focus({ preventScroll: !!after });
  if (after) select(...after);
  const changed = changes.find((change) => change.kind === "children")?.record.target;
  announce(place?.isConnected ? place : (changed ?? document), inputType);
}

function shifted({ node, offset }: Point, shifts: Map<Node, number>): Point {
  return { node, offset: offset + (shifts.get(node) ?? 0) };
}

/** Ends the open edit. */
function takeRecords(): MutationRecord[] {
  const records = recordsOfEdit();
  open = undefined;
  return records;
}

export function announce(place: Node, inputType: string, data?: string): void {
  if (document.activeElement === place) revealCaret();
  place.dispatchEvent(new InputEvent("input", { inputType, data, bubbles: true }));
}

function selected(region: HTMLElement): Selected | undefined {
  const range = selectionIn(region);
  return range && [startOf(range), endOf(range)];
}

function sameSelection(a?: Selected, b?: Selected): boolean {
  return !!a && !!b && a.every(({ node, offset }, i) => node === b[i].node && offset === b[i].offset);
}
