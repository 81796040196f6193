/** What the person is told about saving, conflicts and the file's fate. */

import type { Connection, Update } from "./connection";
import type { SaveResult } from "./host";
import type { Saver } from "./saver";
import { hideNotice, showNotice } from "./ui/notice";

const quote = (text: string): string => (text.trim() ? `“${text.trim()}”` : "nothing");

export function startAlerts(connection: Connection, saver: Saver | undefined, snapshot: () => string): void {
  let historyUrl: string | undefined;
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
    const actions = saver
      ? [
          { label: update.gone ? "Save it here again" : "Save this page", run: () => void saver.save("again") },
          download,
        ]
      : [];
    showNotice("file", { text: `${problem}. This tab still has the page.`, tone: "error", sticky: true, actions });
  };

  const showConflict = ({ kind, mine, theirs, count }: NonNullable<Update["conflict"]>): void => {
    const useTheirs = async (): Promise<void> => {
      const result = await connection.call<SaveResult>({ type: "useTheirs" }).then(
        (reply) => reply.result,
        (error: Error) => ({ ok: false, msg: error.message }),
      );
      showNotice("conflict", { text: result.msg, tone: result.ok ? "info" : "error" });
    };
    const where = count > 1 ? ` in ${count} places` : "";
    const lacked = `The program's version lacked a recent change${mine ? `, ${quote(mine)}` : ""}.`;
    const texts = {
      collided: `You and another writer changed the same words${where}. Yours stay: ${quote(mine)}. The other version has ${quote(theirs)}.`,
      kept: `${lacked} It was kept, in case the program never saw it.`,
      dropped: `${lacked} If that came from your editor, the other version has it.`,
    };
    showNotice("conflict", {
      text: texts[kind],
      tone: kind === "dropped" ? "info" : "warning",
      sticky: true,
      actions: [
        { label: "Use the other version", run: useTheirs },
        { label: "History", href: historyUrl },
      ],
    });
  };

  connection.messages.on((message) => {
    if (message.type === "welcome") {
      historyUrl = message.historyUrl;
      hideNotice("refused");
    } else if (message.type === "update") {
      showProblem(message);
      if (message.conflict) showConflict(message.conflict);
    } else if (message.type === "refused") {
      showNotice("refused", { text: `Not saved: ${message.msg}.`, tone: "error", sticky: true, actions: [download] });
    } else if (message.type === "farewell" && message.why === "closed" && (saver || historyUrl)) {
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
