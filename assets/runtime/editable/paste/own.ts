/**
 * Knows what was copied in this page, so that a paste keeps all of it and no other page can pass its markup off as ours.
 * This tab keeps the nodes, and the clipboard's HTML has a random key to them. For other tabs and later loads, the
 * clipboard also gets the exact markup, and storage gets its digest.
 */

import { theWork } from "../../saving";
import { cloneOf } from "../blocks";

export interface Clip {
  blocks: HTMLElement[];
  /** They were whole blocks, so they don't run into the line that they are pasted in. */
  isWhole?: boolean;
  /** The selection began or ended in the middle of a line. That end joins the words that it is pasted beside. */
  startsInside?: boolean;
  endsInside?: boolean;
  /** It began after this many columns of a table, for which its first row has empty cells. */
  skipped?: number;
}

const EXACT = "application/x-htmlclay";
const STORED = "htmlclay:copied";

let kept: (Clip & { key: string }) | undefined;

/** Gives the key. */
export function keepClip(clip: Clip): string {
  kept = { ...clip, key: crypto.randomUUID() };
  return kept.key;
}

export function keptClip(html: string): Clip | undefined {
  if (!kept || !html.includes(kept.key)) return undefined;
  return { ...kept, blocks: kept.blocks.map((block) => cloneOf(block, true)) };
}

/** Lets the page's other tabs and later loads paste what has just been kept. */
export function shareClip(data: DataTransfer): void {
  if (!kept) return;
  const { key, blocks, ...shape } = kept;
  const exact = JSON.stringify({
    markup: blocks.map((block) => (theWork()?.savedForm(block) ?? block).outerHTML).join(""),
    ...shape,
  });
  data.setData(EXACT, exact);
  digestOf(exact)
    .then((digest) => localStorage.setItem(STORED, JSON.stringify({ key, page: location.pathname, digest })))
    .catch(() => {}); // Storage is forbidden or full.
}

/** If another tab or load of this page made the copy, gives a promise of it, which is empty if it has been changed. */
export function sharedClip(data: DataTransfer): Promise<Clip | undefined> | undefined {
  const exact = data.getData(EXACT);
  const stored = exact ? readStored() : undefined;
  if (stored?.page !== location.pathname || !data.getData("text/html").includes(stored.key)) return undefined;
  return digestOf(exact).then((digest) => {
    if (digest !== stored.digest) return undefined;
    const { markup, ...shape } = JSON.parse(exact);
    const holder = document.createElement("template");
    holder.innerHTML = markup;
    return { ...shape, blocks: [...holder.content.children] as HTMLElement[] };
  });
}

function readStored(): { key: string; page: string; digest: string } | undefined {
  try {
    return JSON.parse(localStorage.getItem(STORED) ?? "null") ?? undefined;
  } catch {
    return undefined; // Storage is forbidden.
  }
}

async function digestOf(text: string): Promise<string> {
  return new Uint32Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).join("-");
}
