import type { Response } from "../answer/controls";
import { isFinal, type State } from "../wire/types";
import type { SavedAnchor } from "./anchor";

/** One request and what came of it, as it is kept across a reload. */
export interface ExchangeRecord {
  id: string;
  said: string;
  /** The label of its target. */
  about?: string;
  /** What it asks for. */
  remarks?: { said: string; anchor?: SavedAnchor; commentId?: string }[];
  response?: Response;
  state: State | "waiting";
  error: string | null;
  answer: string;
  /** Somebody asked for it to be cancelled, here or in another view. */
  wasCancelled?: boolean;
  /** It was cancelled before it was sent. */
  wasWithdrawn?: boolean;
  /** Its answer has been put in the page. */
  wasKept?: boolean;
  /** Unknown until the program has stopped. */
  changed?: boolean;
  /** As the app last said. */
  undone?: boolean;
  partly?: boolean;
}

export function isOver({ state }: ExchangeRecord): boolean {
  return state !== "waiting" && isFinal(state);
}

/** How a request that is over has ended, in a few words. */
export function outcomeOf({ state, error, changed, undone, partly }: ExchangeRecord): string {
  if (partly) return undone ? "Partly undone" : "Partly redone";
  if (undone) return "Undone";
  const outcome = { done: "Done", cancelled: "Cancelled" }[state as string] ?? `Failed: ${error}`;
  return changed && state !== "done" ? `${outcome}. The page was changed.` : outcome;
}
