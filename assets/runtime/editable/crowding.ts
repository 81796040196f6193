/** Two people who type at one place would run their words together. */
import type { Host } from "../host";
import type { Point } from "./caret";

/** The start of a word, in a script that parts words by spaces. */
const WORD = /^(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}])[\p{L}\p{N}]/u;

/** Whether the last edit was a key that no word followed. */
let isOpenEnded = false;
/** Where a patch has since left the caret before a word. */
let crowded: Point | undefined;

export function watchCrowding(host: Host): void {
  addEventListener("input", (event) => {
    isOpenEnded = event instanceof InputEvent && event.inputType === "insertText" && !caretBeforeWord();
    crowded = undefined;
  });
  // A caret that the person puts before a word is meant to be there.
  document.addEventListener("selectionchange", () => {
    isOpenEnded &&= !caretBeforeWord() || isCrowded();
  });
  host.onApplied(() => {
    crowded = isOpenEnded ? caretBeforeWord() : undefined;
  });
}

function caretBeforeWord(): Point | undefined {
  const { focusNode: node, focusOffset: offset = 0, isCollapsed } = getSelection() ?? {};
  return isCollapsed && node instanceof Text && WORD.test(node.substringData(offset, 2)) ? { node, offset } : undefined;
}

/** Whether another writer has put a word right after the last key. */
export function isCrowded(): boolean {
  const caret = crowded && caretBeforeWord();
  return !!caret && caret.node === crowded?.node && caret.offset === crowded.offset;
}
