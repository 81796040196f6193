/** The files that the page has loaded. A changed stylesheet or image is swapped in place, and anything else reloads the page. */

import { NOT_THE_PAGES } from "./address";
import type { Connection } from "./connection";
import { loadPart } from "./parts";
import { showNotice } from "./ui/notice";

/** A file that the page has fetched this often, with pauses, is one that it follows by itself. */
const POLLS = 3;
const POLL_MS = 200;

/** Added to an address to get past the browser's memory of it. It is never saved. */
export const withoutSwapMark = (text: string): string => text.replace(/[?&]htmlclay-swap=\d+/g, "");

interface Load {
  /** When it was last asked for, in milliseconds since 1970. */
  at: number;
  byScript: number;
}

export interface Follower {
  reload: () => void;
  /** Runs changes of the page that are nobody's work. */
  render: (run: () => void) => void;
}

/** Returns a function to call after a patch, which may have brought back an address from before a swap. */
export function followLoads(connection: Connection, { reload, render }: Follower): () => void {
  const loads = new Map<string, Load>();
  const swapped = new Map<string, number>();
  const report = (paths: Iterable<string>): void => {
    const list = [...paths].map((path) => ({ path, at: loads.get(path)?.at }));
    if (list.length > 0) connection.send({ type: "loads", loads: list });
  };
  new PerformanceObserver((list) => {
    const fresh: string[] = [];
    for (const { name, initiatorType, startTime } of list.getEntries() as PerformanceResourceTiming[]) {
      const { origin, pathname } = URL.parse(name) ?? {};
      if (name.includes(NOT_THE_PAGES)) continue;
      if (origin !== location.origin || !pathname || /^\/(_\/|favicon\.ico$)/.test(pathname)) continue;
      if (!loads.has(pathname)) fresh.push(pathname);
      const at = Math.round(Date.now() - performance.now() + startTime);
      const last = loads.get(pathname) ?? { at: 0, byScript: 0 };
      const isAgain = last.byScript === 0 || at - last.at > POLL_MS;
      loads.set(pathname, {
        at,
        byScript: last.byScript + Number(isAgain && /^(fetch|xmlhttprequest|script)$/.test(initiatorType)),
      });
    }
    report(fresh);
  }).observe({ type: "resource", buffered: true });

  const swap = async (): Promise<Set<string>> => {
    const { swapFiles } = await loadPart("swap");
    return swapFiles(swapped, render);
  };
  connection.messages.on(async (message) => {
    if (message.type === "welcome") report(loads.keys());
    if (message.type === "loadRefused")
      showNotice("loads", { text: message.msg, tone: "warning", sticky: true, actions: message.actions });
    const load = message.type === "loadChanged" && loads.get(message.path);
    if (!load || load.byScript >= POLLS) return;
    load.at = Date.now();
    if (load.byScript > 0) return reload();
    swapped.set(message.path, load.at);
    const found = await swap().catch(() => undefined);
    if (!found?.has(message.path)) reload();
  });
  return () => void (swapped.size > 0 && swap().catch(() => {}));
}
