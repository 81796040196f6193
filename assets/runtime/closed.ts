/** A tab whose file was closed. What the person types there is kept over a reload, and merged once the file is open. */

import { reloadAt, storageKey } from "./address";
import type { SaveResult } from "./host";
import { Intent } from "./intent";
import { confirmApp } from "./proof";
import type { Session } from "./session";
import type { Sync } from "./sync";
import { type NoticeAction, showNotice } from "./ui/notice";

/** The page as the tab had it, the etag that it descends from, and where the file was then. */
interface Typed {
  markup: string;
  base: string;
  intent: Intent;
  path: string;
}

/** alerts.ts looks for keys that start like this. There is one for each file, since a tab can go from page to page. */
const PREFIX = "htmlclay:closed:";

function openAgain(key: string, path: string): void {
  location.assign(`${location.origin}/_/carry/open?${new URLSearchParams({ identity: identityIn(key), path })}`);
}

const identityIn = (key: string): string => key.slice(PREFIX.length);

/** Otherwise whoever has the port would get this tab, and what it has kept. */
const ifAppIsThere = (go: () => void) => (): Promise<void> =>
  confirmApp().then(go, () =>
    showNotice("away", { text: "htmlclay is not running. Start it and try again.", tone: "warning" }),
  );

export function showClosed(session: Session, sync: Sync, download: NoticeAction): void {
  const key = storageKey("closed");
  const keep = (): void => {
    sync.changes.recording.flush();
    const intent = Math.max(sync.unwritten, sync.changes.intent) as Intent;
    if (intent === Intent.none || !session.isEditMode) return;
    const typed: Typed = { markup: session.snapshot(), base: sync.base, intent, path: session.path };
    sessionStorage.setItem(key, JSON.stringify(typed));
  };
  const leave = (go: () => void): void => {
    try {
      keep();
    } catch {
      const text = "The browser won't keep what you typed here over a reload. Download a copy first.";
      const actions = [download, { label: "Go on without it", run: go }];
      showNotice("closed", { text, tone: "error", sticky: true, actions });
      return;
    }
    // Nothing is lost, so the browser needn't ask.
    addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), { capture: true, once: true });
    go();
  };
  addEventListener("pagehide", keep);
  showNotice("closed", {
    text: `This file is closed, so it is no longer saved.${session.isEditMode ? " What you type here is merged in when you open it again from this tab." : ""}`,
    tone: "warning",
    sticky: true,
    actions: [
      { label: "Open it again…", run: ifAppIsThere(() => leave(() => openAgain(key, session.path))) },
      { label: "Reload", run: ifAppIsThere(() => leave(() => reloadAt(session.address))) },
      download,
    ],
  });
}

/** Hands the app what was typed before the reload. Until the app has taken it, it stays for the next try. */
export async function replayTyping(session: Session): Promise<void> {
  for (const [key, stored] of Object.entries(session.isEditMode ? sessionStorage : {})) {
    if (!key.startsWith(PREFIX)) continue;
    const typed: Typed = JSON.parse(stored as string);
    const { ok, msg, code } = await session.ask<SaveResult>({ type: "replay", identity: identityIn(key), ...typed });
    if (ok) {
      sessionStorage.removeItem(key);
    } else if (code === "another-file") {
      const text = `This tab still has what you typed in ${typed.path.split(/[\\/]/).at(-1) || "a page"} while that was closed. This is another file.`;
      const actions = [{ label: "Open it again…", run: ifAppIsThere(() => openAgain(key, typed.path)) }];
      showNotice(key, { text, tone: "warning", sticky: true, actions });
    } else {
      const text = `What you typed while the file was closed is not back yet: ${msg}.`;
      showNotice("closed", { text, tone: "error", sticky: true });
    }
  }
}
