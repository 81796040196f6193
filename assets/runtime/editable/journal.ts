/**
 * Records each edit, and answers the browser's Undo and Redo commands from that record.
 *
 * The browser's own record holds bare offsets. Once a program has changed a paragraph, replaying
 * them deletes the wrong letters, and they know nothing of the tidying that follows an edit.
 */
import { showNotice } from "../ui/notice";
import { endOf, type Point, revealCaret, select, selectionIn, startOf } from "./caret";
import { type Change, changesOf, revert } from "./changes";
import { restoreSpacing } from "./spacing";
import { tidy } from "./tidy";

type Selected = [start: Point, end: Point];

interface Step {
  region: HTMLElement;
  inputType: string;
  changes: Change[];
  before?: Selected;
  after?: Selected;
}

const MAX_STEPS = 500;
/** Edits of these kinds make one step for as long as the caret isn't moved. */
const RUNS_ON = /^(insertText|deleteContent)/;
const OBSERVED: MutationObserverInit = {
  subtree: true,
  childList: true,
  characterData: true,
  characterDataOldValue: true,
  attributeFilter: ["style", "href", "id", "data-id"],
  attributeOldValue: true,
};

const done: Step[] = [];
const undone: Step[] = [];
let open: { records: MutationRecord[]; before?: Selected } | undefined;
let scripted = false;
/** The step of the IME composition that is under way. */
let composition: Step | undefined;

const observer = new MutationObserver((records) => {
  if (open) open.records = open.records.concat(records);
});

export function watch(region: HTMLElement): void {
  observer.observe(region, OBSERVED);
}

/** Call just before the person's edit. Whatever changed until now was someone else's doing. */
export function begin(region: HTMLElement): void {
  observer.takeRecords();
  const edit = { records: [], before: selected(region) };
  open = edit;
  // The browser announces some edits that it then doesn't make.
  setTimeout(() => {
    if (open === edit) open = undefined;
  });
}

/** Call just after the person's edit, to tidy it and make it undoable. */
export function finish(region: HTMLElement, inputType: string, composing = false): void {
  if (scripted) return;
  const before = open?.before;
  const records = takeRecords();
  tidy(region, records, composing);
  const changes = changesOf([...records, ...takeRecords()]);
  const composed = composition;
  if (!composing) composition = undefined;
  if (!changes.length) return;

  undone.length = 0;
  const [last, after] = [done.at(-1), selected(region)];
  const runsOn = last?.inputType === inputType && RUNS_ON.test(inputType) && sameSelection(last.after, before);
  const endsDrag = last?.inputType === "deleteByDrag" && inputType.startsWith("insertFrom");
  if (last && (runsOn || endsDrag || last === composed)) {
    last.inputType = inputType;
    for (const change of changes) last.changes.push(change);
    last.after = after;
  } else if (done.push({ region, inputType, changes, before, after }) > MAX_STEPS) {
    done.shift();
  }
  if (composing) composition = done.at(-1);
}

/** Makes an edit in the browser's stead, as one step. */
export function edit(region: HTMLElement, inputType: string, change: () => void): void {
  begin(region);
  scripted = true;
  try {
    change();
    // Touching the text would make the browser forget that the next letters are to be bold.
    if (!inputType.startsWith("format")) restoreSpacing(region, "");
  } finally {
    scripted = false;
  }
  finish(region, inputType);
  announce(region, inputType);
}

/** Undoes or redoes one step. If the browser has just tried that itself, its attempt is taken back first. */
export function travel(inputType: string): void {
  revert(changesOf(takeRecords()));
  takeRecords();
  const [from, to] = inputType === "historyUndo" ? [done, undone] : [undone, done];
  const step = from.pop();
  if (!step) return;

  const shifts = revert(step.changes);
  const changes = changesOf(takeRecords());
  if (!shifts || !changes.length) {
    revert(changes);
    showNotice("undo", { tone: "info", text: "That edit was skipped, because its text has been changed since." });
    return;
  }
  const moved = (points?: Selected): Selected | undefined =>
    points && [shifted(points[0], shifts), shifted(points[1], shifts)];
  const [before, after] = [moved(step.after), moved(step.before)];
  to.push({ region: step.region, inputType, changes, before, after });
  if (after) select(...after);
  announce(step.region, inputType);
}

function shifted({ node, offset }: Point, shifts: Map<Node, number>): Point {
  return { node, offset: offset + (shifts.get(node) ?? 0) };
}

function takeRecords(): MutationRecord[] {
  const records = [...(open?.records ?? []), ...observer.takeRecords()];
  open = undefined;
  return records;
}

function announce(region: HTMLElement, inputType: string): void {
  if (document.activeElement === region) revealCaret();
  region.dispatchEvent(new InputEvent("input", { inputType, bubbles: true }));
}

function selected(region: HTMLElement): Selected | undefined {
  const range = selectionIn(region);
  return range && [startOf(range), endOf(range)];
}

function sameSelection(a?: Selected, b?: Selected): boolean {
  return !!a && !!b && a.every(({ node, offset }, i) => node === b[i].node && offset === b[i].offset);
}
