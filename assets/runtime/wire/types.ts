import type { AnswerEvent } from "../answer/events";
import type { Frame, Unsubscribe } from "../host";

/** How much of each side of an earlier exchange goes into a `thread`. */
export const THREAD_CHARACTERS = 8000;

export type State = "sent" | "acked" | "landing" | "done" | "error" | "cancelled";

export interface Snapshot {
  id: string;
  type: string;
  state: State;
  /** The latest status line, or the text of `wire/done`. It stays through later states. */
  text: string;
  error: string | null;
  startedAt: number;
  helper: string | null;
  /** The payload of `wire/done`. */
  result: unknown;
  errorCode: string | null;
  errorDetails: unknown;
  /** "application", "host" or "client". */
  errorSource: string | null;
}

export interface Status {
  text: string;
  progress?: { completed: number; total?: number | null; unit?: string };
}

/** How the page follows a request. None of it can outlive a reload, so `attach` takes it again. */
export interface WatchOptions {
  into?: Element | null;
  onStatus?: (status: Status) => void;
  signal?: AbortSignal;
}

export interface SendOptions extends WatchOptions {
  id?: string;
  type?: string;
  text?: string;
  helper?: string;
  document?: "edit" | "none";
}

/** Iterating gives the answer's events from the first, and ends with the request. */
export interface Handle extends AsyncIterable<AnswerEvent> {
  readonly id: string;
  readonly state: State;
  /** The answer's Markdown so far. */
  readonly answer: string;
  /** Never rejects. */
  readonly done: Promise<Snapshot>;
  /** Whether the request changed the file. After a cancel this is known only once the program has stopped. */
  readonly changed: Promise<boolean>;
  cancel(): boolean;
}

/** `frame` is the status frame that caused the update, if one did. */
export type Listener = (snapshot: Snapshot, frame?: Frame) => void;

export interface Wire {
  send(payload?: unknown, options?: SendOptions): Handle;
  /** Gives a handle for a listed request, such as one from before a reload. */
  attach(id: string, options?: WatchOptions): Handle | undefined;
  cancel(id: string): boolean;
  get(id: string): Snapshot | undefined;
  list(): Snapshot[];
  isBusy(): boolean;
  on(listener: Listener): Unsubscribe;
}

export function isFinal(state: State): boolean {
  return state === "done" || state === "error" || state === "cancelled";
}

/** Why a finished request did not succeed. */
export function failureOf({ state, error }: Pick<Snapshot, "state" | "error">): string | undefined {
  return state === "done" ? undefined : (error ?? state);
}
