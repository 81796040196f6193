/** The home origin's API. The types mirror package control. */
import type { Action as Undoable } from "../../runtime/host";
import { confirmApp, dial } from "../../runtime/proof";
import type { Choice, Answer as ChoiceAnswer, Quote } from "../../runtime/ui/choice";
import { showNotice } from "../../runtime/ui/notice";
import { sentence } from "./format";

export interface Status {
  version: string;
  pid: number;
  files: OpenFile[] | null;
  folders: Folder[];
  /** Every page that has been opened and is still there. */
  known: { path: string; used: string }[];
  missing: { path: string; saved: string }[];
  /** The home folder, and the one for new pages. */
  home: string;
  pages: string;
  trusted: string[] | null;
  agents: ChosenAgent[];
  installed: InstalledAgent[];
  folderHandlers: Handler[];
  problems: string[] | null;
  startsAtLogin: boolean;
}

export interface InstalledAgent {
  name: string;
  title: string;
  program?: string;
}

export interface ChosenAgent {
  path: string;
  name?: string;
  title: string;
}

export interface Handler {
  path: string;
  agent?: boolean;
  command: string;
  since: string;
}

export interface Question {
  id: string;
  text: string;
  detail: string;
}

export interface Folder {
  path: string;
  pages: { name: string; url: string }[];
  hasMore?: boolean;
}

export interface OpenFile {
  path: string;
  label: string;
  url: string;
  historyUrl: string;
  tabs: number;
  handler?: Handler;
  questions?: Question[];
  agentUrl: string;
  agentFolder: string;
  requests: OpenRequest[] | null;
  last?: Undoable;
  choices?: Choice[];
  failure?: { id: string; text: string; error: string };
  problem?: string;
}

export interface OpenRequest {
  id: string;
  text: string;
  started: string;
  status: string;
}

export interface Version {
  number: number;
  time: string;
  size: number;
  /** It is the newest that says what the file says now. */
  current?: boolean;
  who: string;
  command?: string;
  text?: string;
}

export interface Span {
  kind: "same" | "removed" | "added" | "file";
  text: string;
}

export interface Action {
  verb:
    | "open"
    | "new"
    | "rename"
    | "export"
    | "bringBack"
    | "show"
    | "login"
    | "close"
    | "cancel"
    | "detach"
    | "undo"
    | "restore"
    | "choose"
    | "trust"
    | "untrust"
    | "useAgent"
    | "stopAgent"
    | "allow"
    | "refuse"
    | "quit";
  path?: string;
  name?: string;
  template?: string;
  request?: string;
  version?: number;
  on?: boolean;
  only?: "undo" | "redo";
  preview?: boolean;
  choice?: string;
  answer?: ChoiceAnswer;
  agent?: string;
  question?: string;
}

export interface Result {
  message: string;
  url?: string;
  diff?: Span[];
  places?: Quote[];
  written?: string;
  /** What an export lacks. */
  leftOut?: unknown[];
}

export function address(path: string, query: Record<string, string | number>): string {
  return `${path}?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]))}`;
}

/** Rejects with a message for the person. */
export async function call<Answer>(url: string, init?: RequestInit): Promise<Answer> {
  const response = await confirmApp()
    .then(() => fetch(url, init))
    .catch(() => {
      throw new Error("htmlclay is not running. Start it and try again.");
    });
  const body = await response.json();
  if (!response.ok) throw new Error(body.msg);
  return body;
}

// The second click of a double click would act again, or on whatever has moved under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target as Element).closest("button, a")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

const underWay = new Set<string>();

const showFailure = (text: string): void => showNotice("action", { tone: "error", sticky: true, text });

/** Asks for an action and tells the person how it went. It gives undefined for a failure, and while the same one is under way. */
export async function act(action: Action, onFailure = showFailure): Promise<Result | undefined> {
  const body = JSON.stringify(action);
  if (underWay.has(body)) return undefined;
  underWay.add(body);
  try {
    const headers = { "Content-Type": "application/json" };
    const result = await call<Result>("/api/action", { method: "POST", headers, body });
    if (!action.preview)
      showNotice("action", {
        tone: result.leftOut ? "warning" : "info",
        sticky: action.verb === "export",
        text: result.message,
      });
    return result;
  } catch (error) {
    onFailure(sentence((error as Error).message));
    return undefined;
  } finally {
    underWay.delete(body);
  }
}

/** Also shows the page that the action has opened, in a new tab. */
export async function actAndVisit(action: Action, onFailure = showFailure): Promise<Result | undefined> {
  const result = await act(action, onFailure);
  // A folder's address is the home page.
  if (result?.url && !result.url.startsWith(`${location.origin}/`)) open(result.url, "_blank", "noopener");
  return result;
}

const RECONNECT_MS = 1000;

/** Reports each message of one of the app's sockets, and undefined while the app is gone. */
export function follow<Message>(path: () => string, listener: (message: Message | undefined) => void): void {
  const onLost = (): void => {
    listener(undefined);
    setTimeout(() => follow(path, listener), RECONNECT_MS);
  };
  // The path may name a file, so the proof comes first.
  confirmApp()
    .then(() => dial(path()))
    .then((socket) => {
      socket.onmessage = ({ data }) => listener(JSON.parse(data));
      socket.onclose = onLost;
    }, onLost);
}

export function followStatus(listener: (status: Status | undefined) => void): void {
  follow(() => "/api/status", listener);
}
