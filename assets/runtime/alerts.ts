/** What the person is told about saving and the file's fate. */

import type { Connection, Update } from "./connection";
import type { Saver } from "./saver";
import { hideNotice, showNotice } from "./ui/notice";

export function startAlerts(connection: Connection, saver: Saver | undefined, snapshot: () => string): void {
  let wasWelcomed = false;
  let problem: string | undefined;

  const download = {
    label: "Download a copy",
    run: (): void => {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob(["\ufeff", snapshot()], { type: "text/html" }));
      link.download = decodeURIComponent(location.pathname.split("/").at(-1) ?? "");
      link.click();
    },
  };

  const showProblem = (update: Update): void => {
    if (update.problem === problem) return;
    problem = update.problem;
    hideNotice("save");
    hideNotice("file");
    if (!problem) return;
    const save = { label: update.gone ? "Save it here again" : "Save this page", run: () => void saver?.save("again") };
    const accept = { label: "Use the file as it is", run: () => connection.send({ type: "acceptCutOff" }) };
    const actions = saver ? [save, ...(update.cutOff ? [accept] : []), download] : [];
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
    } else if (message.type === "farewell" && message.why === "closed" && (saver || wasWelcomed)) {
      hideNotice("save");
      hideNotice("file");
      const text = "This file is closed, so changes here are no longer saved. Open it again in htmlclay, then reload.";
      showNotice("closed", {
        text,
        tone: "warning",
        sticky: true,
        actions: [{ label: "Reload", run: () => location.reload() }, download],
      });
    }
  });

  let failure: string | undefined;
  saver?.finished.on((result) => {
    const previous = failure;
    failure = result.ok || problem || connection.ended ? undefined : result.msg;
    if (!failure) hideNotice("save");
    else if (failure !== previous) {
      const text = `Not saved: ${failure}. Your changes stay in this tab, which keeps trying.`;
      showNotice("save", { text, tone: "error", sticky: true, actions: [download] });
    }
  });
}
