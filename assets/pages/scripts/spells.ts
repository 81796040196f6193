/** The rows of a timeline. */
import type { Version } from "./api";

/** One version, or a spell of typing. */
export interface Spell {
  newest: Version;
  oldest: Version;
  saves: number;
  /** The version before it, unless it begins the history. */
  before?: Version;
}

/** Typing in one row, every version in its own, or only what programs did. */
export type Grouping = "spells" | "saves" | "programs";

/** A longer pause ends a spell. */
const PAUSE_MS = 5 * 60_000;

/** `versions` and the spells come newest first. */
export function spellsOf(versions: Version[], grouping: Grouping): Spell[] {
  const spells: Spell[] = [];
  for (const [index, version] of versions.entries()) {
    const later = spells.at(-1);
    const before = versions[index + 1];
    const isTyping = grouping === "spells" && version.who === "page" && later?.oldest.who === "page";
    if (isTyping && Date.parse(later.oldest.time) - Date.parse(version.time) <= PAUSE_MS) {
      Object.assign(later, { oldest: version, saves: later.saves + 1, before });
    } else if (grouping !== "programs" || version.who === "program") {
      spells.push({ newest: version, oldest: version, saves: 1, before });
    }
  }
  return spells;
}

export const holds = ({ oldest, newest }: Spell, number: number): boolean =>
  oldest.number <= number && number <= newest.number;
