/** The pages that the home page lists, whatever state they are in. */
import type { OpenFile, Status } from "./api";
import { fileName, folderOf, fromHome, naturally } from "./format";

export interface Entry {
  path: string;
  name: string;
  /** From home. */
  folder: string;
  /** When it was last used, in milliseconds since 1970. */
  used: number;
  open?: OpenFile;
  isMissing?: boolean;
}

export function entriesOf({ known, missing, files, home }: Status): Entry[] {
  const entries = new Map<string, Entry>();
  const note = (path: string, facts: Partial<Entry>): void => {
    const first = { path, name: fileName(path), folder: fromHome(folderOf(path), home), used: Date.now() };
    entries.set(path, { ...(entries.get(path) ?? first), ...facts });
  };
  for (const { path, used } of known) note(path, { used: Date.parse(used) });
  for (const { path, saved } of missing) note(path, { used: Date.parse(saved), isMissing: true });
  for (const open of files ?? []) note(open.path, { open });
  return [...entries.values()];
}

/** Something is running, or waits for the person. */
export function isActive({ open, isMissing }: Entry): boolean {
  // A missing file is no news unless a tab has words for it.
  const hasProblem = open?.problem && (!isMissing || open.tabs > 0);
  return !!(open?.requests?.length || open?.questions?.length || open?.choices || open?.failure || hasProblem);
}

const byName = (a: Entry, b: Entry): number => naturally(a.name, b.name) || naturally(a.folder, b.folder);

export const ORDERS: Record<string, (a: Entry, b: Entry) => number> = {
  recent: (a, b) => b.used - a.used || byName(a, b),
  name: byName,
  folder: (a, b) => naturally(a.folder, b.folder) || byName(a, b),
};

export const KINDS: Record<string, (entry: Entry) => boolean> = {
  all: () => true,
  open: ({ open, isMissing }) => !!open && !isMissing,
  closed: ({ open, isMissing }) => !open && !isMissing,
  missing: ({ isMissing }) => !!isMissing,
};
