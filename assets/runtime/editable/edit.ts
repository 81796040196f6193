/** Makes edits, as steps that are saved and can be undone. */
import { theRecording } from "../early/the-recording";
import { layOut } from "./layout";
import { propSpaces, releaseSpaces } from "./spacing";
import { tidy } from "./tidy";
import { announce, begin, collect, finish, recordsOfEdit } from "./undo";

/** As `finish`, for an edit that the browser made. */
export function finishBrowsers(region: HTMLElement, inputType: string, typed = "", composing = false): void {
  tidy(region, recordsOfEdit(), composing);
  finish(region, inputType, typed, composing);
}

/** Makes an edit in the browser's stead, as one step. */
export function edit(region: HTMLElement, inputType: string, change: () => void, typed?: string): void {
  actAsPerson();
  begin(region);
  arrange(change);
  propSpaces(region, inputType);
  finish(region, inputType, typed);
  announce(region, inputType, typed);
}

/** Makes a change within the edit that has begun, and gives the blocks that it places their lines in the source. */
export function arrange(change: () => void): void {
  releaseSpaces();
  change();
  layOut(collect());
}

/** Makes a change that is saved, but is no step of its own. */
export function touchUp(change: () => void): void {
  actAsPerson();
  change();
  collect();
}

/** An edit may come late, after an upload for example, and is still to be saved. */
function actAsPerson(): void {
  const { causes } = theRecording();
  if (!causes) return;
  causes.actedAt = performance.now();
  causes.enter(causes.actedAt);
}
