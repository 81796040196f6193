/** The part of the runtime that saves a page's DOM, less what scripts have rendered. */

import type { Changes, PageKind } from "./changes";
import { followScripts } from "./early/follow";
import { startEditing } from "./editing";
import { isCommand } from "./key-names";
import type { Session } from "./session";
import { copyAll } from "./source/copy-all";
import { isOutdated } from "./source/outdated";
import { keepSpacesPlain } from "./source/propped";
import { Templates } from "./source/templates";
import { Work } from "./source/work";

// For the editor, which would otherwise get a state of its own.
export { lostLineAtCaret } from "./source/lost-line";
export { listProppedSpaces } from "./source/propped";

export { copyAll };

let pageSession: Session | undefined;

export function startSaving(session: Session): void {
  // In a frame, or standing in for ClayJS, the page has had no script of ours at its top.
  followScripts();
  pageSession = session;
  startEditing(session, true);
}

export function saveOnRequest(session: Session): void {
  document.addEventListener("keydown", (event) => {
    if (isCommand("s", event)) {
      event.preventDefault();
      void session.save();
    }
  });
  addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("[trigger-save]")) void session.save();
  });
}

let pageWork: Work | undefined;

/** For the editor, which is a part of its own. */
export const theWork = (): Work | undefined => pageWork;

/** Has a page keep the person's work, and follow its file. */
export function extend(changes: Changes): PageKind {
  const work = new Work(changes);
  pageWork = work;
  work.parts.log.onUndo = (): void => pageSession?.reloadSoon();
  return {
    take: (records, author) => {
      work.take(records, author);
      keepSpacesPlain(changes.copy);
    },
    beforeSave: () => work.finish(),
    needsReload: (showing) =>
      isOutdated(changes, work.parts.templateFields, showing) || work.parts.held.areBehind(showing),
  };
}

/** For a page that is saved whole before anyone has used it. */
export function copyAllButTemplates(changes: Changes): void {
  changes.recording.flush();
  copyAll(changes, new Templates(changes.copy, changes.recording.reads));
}
