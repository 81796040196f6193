/** A tab whose file was closed. What the person types there is kept over a reload, and merged once the file is open. */

import { reloadAt } from "./address";
import type { SaveResult } from "./host";
import { Intent } from "./intent";
import { confirmApp } from "./proof";
import type { Session } from "./session";
import type { Sync } from "./sync";
import { type NoticeAction, showNotice } from "./ui/notice";

/** The page as the tab had it, and the etag that it descends from. */
interface Typed {
  markup: string;
  base: string;
  intent: Intent;
}

/** alerts.ts looks for this key. It holds what was typed by the file's path, since a tab can go from page to page. */
const KEY = "htmlclay:closed";

const kept = (): Record<string, Typed> => JSON.parse(sessionStorage.getItem(KEY) ?? "{}");

function store(path: string, typed: Typed | undefined): void {
  const all = JSON.stringify({ ...kept(), [path]: typed });
  if (all === "{}") sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, all);
}

export function showClosed(session: Session, sync: Sync, download: NoticeAction): void {
  /** Reports whether there was anything to keep. */
  const keep = (): boolean => {
    sync.changes.recording.flush();
    const intent = Math.max(sync.unwritten, sync.changes.intent) as Intent;
    if (intent === Intent.none || !session.isEditMode) return false;
    store(session.path, { markup: session.snapshot(), base: sync.base, intent });
    return true;
  };
  const hasLeft = (): Promise<boolean> =>
    fetch(`${location.origin}/_/has-left?${new URLSearchParams({ page: decodeURIComponent(session.address) })}`).then(
      (response) => response.json(),
      () => false,
    );
  const leave = async (go: () => void): Promise<void> => {
    try {
      await confirmApp();
    } catch {
      // Whoever has the port would get this tab, and what it has kept.
      return showNotice("away", { text: "htmlclay is not running. Start it and try again.", tone: "warning" });
    }
    const isElsewhere = await hasLeft();
    let obstacle: string | undefined;
    try {
      if (keep() && isElsewhere) obstacle = "The file has another address now, where what you typed here can't follow.";
    } catch {
      obstacle = "The browser won't keep what you typed here over a reload.";
    }
    if (obstacle) {
      const actions = [download, { label: "Go on without it", run: go }];
      showNotice("closed", { text: `${obstacle} Download a copy first.`, tone: "error", sticky: true, actions });
      return;
    }
    // Nothing is lost, so the browser needn't ask.
    addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), { capture: true, once: true });
    go();
  };
  const reopen = (): void =>
    location.assign(`http://localhost:${location.port}/open?${new URLSearchParams({ file: session.path })}`);
  addEventListener("pagehide", keep);
  showNotice("closed", {
    text: `This file is closed, so it is no longer saved.${session.isEditMode ? " What you type here is merged in when you open it again from this tab." : ""}`,
    tone: "warning",
    sticky: true,
    actions: [
      ...(session.path ? [{ label: "Open it again…", run: () => leave(reopen) }] : []),
      { label: "Reload", run: () => leave(() => reloadAt(session.address)) },
      download,
    ],
  });
}

/** Hands the app what was typed before the reload. Until the app has taken it, it stays for the next try. */
export async function replayTyping(session: Session): Promise<void> {
  for (const [path, typed] of Object.entries(session.isEditMode ? kept() : {})) {
    const { ok, msg, code } = await session.ask<SaveResult>({ type: "replay", path, ...typed });
    const text = `What you typed while the file was closed is not back yet: ${msg}.`;
    if (ok) store(path, undefined);
    else if (code !== "another-file") showNotice("closed", { text, tone: "error", sticky: true });
  }
}
