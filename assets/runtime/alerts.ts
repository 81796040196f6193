/** What the person is told about the file's fate. */

import { reloadAt } from "./address";
import type { Connection, Update } from "./connection";
import type { Session } from "./session";
import { hideNotice, type NoticeAction, showNotice } from "./ui/notice";

/** An action for a notice that says that the file may not get the page. */
export const downloadOf = (session: Session): NoticeAction => ({
  label: "Download a copy",
  run: (): void => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob(["\ufeff", session.snapshot()], { type: "text/html" }));
    link.download = decodeURIComponent(session.address.split("/").at(-1) ?? "");
    link.click();
  },
});

export function startAlerts(connection: Connection, session: Session): void {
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

  connection.messages.on((message) => {
    if (message.type === "welcome") {
      wasWelcomed = true;
      hideNotice("refused");
    } else if (message.type === "update") {
      showProblem(message);
    } else if (message.type === "refused") {
      showNotice("refused", { text: `Not saved: ${message.msg}.`, tone: "error", sticky: true, actions: [download] });
    } else if (message.type === "farewell" && message.why === "closed" && (session.isEditMode || wasWelcomed)) {
      hideNotice("save");
      hideNotice("file");
      const text = "This file is closed, so changes here are no longer saved. Open it again in htmlclay, then reload.";
      showNotice("closed", {
        text,
        tone: "warning",
        sticky: true,
        actions: [{ label: "Reload", run: () => reloadAt(session.address) }, download],
      });
    }
  });
}
