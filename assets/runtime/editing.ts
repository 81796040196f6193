/** What both kinds of page need once the person can change them: saving, and a caret that outlives patches. */

import { downloadOf } from "./alerts";
import { carryCopiedPictures } from "./copied-pictures";
import { Saver } from "./saver";
import type { Session } from "./session";
import { HeldSelection } from "./source/selection";
import { hideNotice, showNotice } from "./ui/notice";

/** `marksRoot` keeps the root's `savestatus` up to date. */
export function startEditing(session: Session, marksRoot: boolean): void {
  carryCopiedPictures(session);
  session.saveWith((connection, sync) => {
    sync.changes.holdSelection = (): HeldSelection => new HeldSelection();
    const saver = new Saver(connection, sync, marksRoot);
    let failure: string | undefined;
    saver.finished.on((result) => {
      const previous = failure;
      failure = result.ok || connection.problem || connection.ended ? undefined : result.msg;
      if (!failure) hideNotice("save");
      else if (failure !== previous) {
        const text = `Not saved: ${failure}. Your changes stay in this tab, which keeps trying.`;
        showNotice("save", { text, tone: "error", sticky: true, actions: [downloadOf(session)] });
      }
    });
    return saver;
  });
}
