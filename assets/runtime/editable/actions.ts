/** Undo for what a page's own code does in answer to a click, a key or a drop, such as deleting a card. */
import { theRecording } from "../early/the-recording";
import type { Host } from "../host";
import { theWork } from "../saving";
import { isAside } from "../source/aside";
import { elementAt, isBlank } from "../source/nodes";
import { noteAction, startJournal } from "./journal";
import { regionOf } from "./region";

/** The action that is being answered, unless it is typing: what follows from that follows from its undo too. */
let current: { event: Event; focused: Element | null } | undefined;
/** The field that has been typed in since the last step, so that Undo there is the field's own. */
let typedIn: EventTarget | null = null;

export function followActions(host: Host): void {
  const act = (event: Event): void => {
    if (event instanceof KeyboardEvent && /^(Control|Shift|Alt|Meta)$/.test(event.key)) return;
    current = { event, focused: document.activeElement };
  };
  for (const type of ["pointerdown", "keydown", "drop"]) addEventListener(type, act, true);
  const type = ({ target, isTrusted }: Event): void => {
    if (!isTrusted) return;
    current = undefined;
    typedIn = target;
  };
  addEventListener("input", type, true);
  startJournal({
    changed: (records) => note(host, records),
    edited: () => {
      current = undefined;
    },
  });
}

function note(host: Host, records: MutationRecord[]): void {
  const { causes } = theRecording();
  if (!current || causes?.author !== "person") return;
  const { event, focused } = current;
  const isPlainKey = regionOf(event.target) && !event.defaultPrevented && !(event.target as Element).closest("button");
  const work = isPlainKey ? [] : records.filter((record) => isSaved(host, record));
  if (!work.length) return;
  typedIn = null;
  // A script that keeps data of its own would not know that its markup has been put back.
  noteAction(event, focused, theWork()?.hasStored ? undefined : work);
}

function isSaved(host: Host, { target, type, attributeName, addedNodes, removedNodes }: MutationRecord): boolean {
  if (
    host.isRendered(target) ||
    target === document.documentElement ||
    /^(open|contenteditable)$/.test(attributeName ?? "")
  )
    return false;
  if (
    [target, ...addedNodes, ...removedNodes].some(isAside) ||
    (target === document.head && [...addedNodes, ...removedNodes].every(isBlank))
  )
    return false;
  if (elementAt(target)?.closest('[no-save], [clay~="no-save"]')) return false;
  return type !== "childList" || [...addedNodes, ...removedNodes].some((node) => !host.isRendered(node));
}

/** Whether Ctrl+Z outside a region is ours. A field with text in it has an Undo of its own, and so may the page. */
export function isOursToUndo(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  if (target !== event.target || !(target instanceof HTMLElement)) return false;
  if (target.isContentEditable && !target.matches("input, button")) return false;
  const isField = target.matches("textarea, input:read-write");
  return !isField || (typedIn !== target && (target as HTMLInputElement).value === "");
}
