/** What the person is told about the file's fate. */

import type { Connection, Update } from "./connection";
import { loadPart } from "./parts";
import type { Session } from "./session";
import type { Sync } from "./sync";
import { downloadPage } from "./ui/download";
import { hideNotice, type NoticeAction, showNotice } from "./ui/notice";

/** An action for a notice that says that the file may not get the page. */
export const downloadOf = (session: Session): NoticeAction => ({
  label: "Download a copy",
  run: () => downloadPage(decodeURIComponent(session.address.replace(/.*\//, "")), "\ufeff", session.snapshot()),
});

export function startAlerts(connection: Connection, session: Session, sync: Sync): void {
  let wasWelcomed = false;
  const download = downloadOf(session);

  const showProblem = (update: Update): void => {
    const { problem } = update;
    if (problem === connection.problem) return;
    connection.problem = problem;
    hideNotice("save");
    hideNotice("file");
    if (!problem) return;
    const save = {
      label: update.gone ? "Save it here again" : "Save this page",
      run: () => void session.save("again"),
    };
    const accept = { label: "Use the file as it is", run: () => connection.send({ type: "acceptCutOff" }) };
    const actions = session.isEditMode ? [save, ...(update.cutOff ? [accept] : []), download] : [];
    showNotice("file", { text: `${problem}. This tab still has the page.`, tone: "error", sticky: true, actions });
  };

  const replay = async (): Promise<void> => {
    if (/htmlclay:closed:/.test(`${Object.keys(sessionStorage)}`))
      await (await loadPart("closed")).replayTyping(session);
  };

  connection.messages.on((message) => {
    if (message.type === "welcome") {
      wasWelcomed = true;
      hideNotice("refused");
      // Storage may be forbidden, and the app may go again.
      replay().catch(() => {});
    } else if (message.type === "update") {
      showProblem(message);
    } else if (message.type === "refused") {
      showNotice("refused", { text: `Not saved: ${message.msg}.`, tone: "error", sticky: true, actions: [download] });
    } else if (message.type === "farewell" && message.why === "closed" && (session.isEditMode || wasWelcomed)) {
      hideNotice("save");
      hideNotice("file");
      void loadPart("closed").then((part) => part.showClosed(session, sync, download));
    }
  });
}
