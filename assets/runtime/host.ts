/** What the runtime's core offers to its plugins. */
import type { SavedComment } from "./ask/comment-store";
import type { Quote } from "./ui/choice";

export interface SaveResult {
  ok: boolean;
  msg: string;
  msgType: "success" | "warning" | "error" | "skipped" | "unknown";
  code?: string;
  etag?: string;
}

/** A wire envelope. The server stamps `v`, `from` and `file`. */
export interface Frame {
  v?: number;
  type: string;
  id: string;
  from?: "page" | "process";
  file?: string;
  text?: string;
  payload?: unknown;
  helper?: string;
  document?: "edit" | "none";
}

/** The answer to a sent frame: the body of `POST /_/wire/send`, with its HTTP status. */
export interface Receipt {
  status: number;
  delivered: number;
  error?: string;
  refused?: { source: string; code: string; message: string };
}

export interface Delivery {
  frame: Frame;
  /** Rises with each frame, also across restarts of the app. A replayed frame keeps its number. */
  seq: number;
  /** On a terminal frame: the request changed the file, so it can be undone. */
  changed?: boolean;
}

export interface Applied {
  seq: number;
  source: "disk" | "peer";
  /** The elements that were inserted, or whose text or attributes changed. */
  elements: Element[];
}

/** A request that changed the file, or a restore. */
export interface Action {
  id: string;
  name: string;
  undone?: boolean;
  /** Its last undo or redo had to leave some of it. */
  partly?: boolean;
}

/** What the app keeps with the document, the same in every tab. */
export interface Shared {
  /** The latest things that can be undone or redone, from whichever view that was last done. */
  actions: Action[] | null;
  comments: SavedComment[] | null;
}

export interface UndoOptions {
  /** Fails unless that is what it would be. */
  only?: "undo" | "redo";
  /** Only says what would happen. */
  preview?: boolean;
}

export interface UndoResult {
  ok: boolean;
  msg: string;
  changes?: Quote[];
  /** What the request's other changes have become, by edits since. */
  edited?: string[];
  /** The names of the files beside the page that it changed. */
  files?: string[];
}

export type Unsubscribe = () => void;

export interface Host {
  readonly isEditMode: boolean;
  /** The path at which the app serves the page, whatever scripts have put in the address bar. */
  readonly address: string;
  /** The file's absolute path; empty until the socket has connected. */
  readonly path: string;
  /** The attached handler's command, or undefined while none is attached. */
  readonly handler: string | undefined;
  /** The state of the connection to the app. A change is told to `onHandler`. */
  readonly link: "connecting" | "open" | "down" | "closed";
  onHandler(listener: () => void): Unsubscribe;

  /** Writes the page to the file, also while a request is open. Never rejects. */
  save(): Promise<SaveResult>;
  /** Resolves once every change that the app has seen so far is in the page. Never rejects. */
  settled(): Promise<void>;
  onApplied(listener: (applied: Applied) => void): Unsubscribe;
  /** Takes back that request, or else the last request, restore or undo. Never rejects. */
  undo(requestId?: string, options?: UndoOptions): Promise<UndoResult>;
  onShared(listener: (shared: Shared) => void): Unsubscribe;
  /** Stores the file and gives its URL. Rejects with a message for the person. */
  upload(file: File): Promise<string>;
  /** Whether a script made the node, so that the source doesn't have it. */
  isRendered(node: Node): boolean;
  /** What the person last clicked, which may have been before a plugin started. */
  readonly clicked: EventTarget | null;
  /** The page's latest console errors and failed loads, oldest first. */
  errors(): string[];
  /** Postpones reloads for changed scripts until the returned function is called. */
  keepAlive(): Unsubscribe;

  /** Makes one of the socket's calls, once it is up. Rejects if it isn't in time, or drops before the reply. */
  ask<Result>(message: { type: string; [field: string]: unknown }): Promise<Result>;
  /**
   * Sends once the socket is up. Rejects if the socket drops before the receipt comes. With `afterSave`, the app
   * refuses the frame with status 424 if the save that went before it has failed.
   */
  sendFrame(frame: Frame, afterSave?: boolean): Promise<Receipt>;
  /** Every frame of this file, this tab's own included, in order. */
  onFrame(listener: (delivery: Delivery) => void): Unsubscribe;
  /**
   * Names the requests that this tab waits for. It is asked at each connect, and the app replays
   * their frames after `after` (a `seq`) before any live frame. Call it before the page is ready.
   */
  follow(waiting: () => { ids: string[]; after: number }): void;
}
