/** Undo and Redo. Every page in edit mode loads this part, and the editor adds its steps here. */
import type { Host } from "../host";
import { matchesKey } from "../key-names";
import { followActions, isOursToUndo } from "./actions";
import { begin, canTravel, travel } from "./journal";
import { regionOf } from "./region";

export { enableRegions } from "./enable";
export { announce, begin, collect, finish, recordsOfEdit, travel } from "./journal";

export function startUndo(host: Host): void {
  followActions(host);
  addEventListener("keydown", answerKey);
}

/** The browser sends no Undo for edits that it didn't make itself. */
function answerKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing) return;
  const isRedo = matchesKey("Shift+Z", event) || matchesKey("Y", event);
  if (!isRedo && !matchesKey("Z", event)) return;
  const inputType = isRedo ? "historyRedo" : "historyUndo";
  const region = regionOf(event.target);
  if (!region && !(isOursToUndo(event) && canTravel(inputType))) return;
  event.preventDefault();
  begin(region);
  travel(inputType);
}
