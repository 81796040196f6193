/** The home origin's API. The types mirror package control. */
import type { Action as Undoable } from "../../runtime/host";
import type { Choice, Answer as ChoiceAnswer } from "../../runtime/ui/choice";
import { showNotice } from "../../runtime/ui/notice";

export interface Status {
  version: string;
  pid: number;
  files: OpenFile[] | null;
  folders: Folder[];
  recent: string[] | null;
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
}

export function address(path: string, query: Record<string, string | number>): string {
  return `${path}?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]))}`;
}

/** Rejects with a message for the person. */
export async function call<Answer>(url: string, init?: RequestInit): Promise<Answer> {
  const response = await fetch(url, init).catch(() => {
    throw new Error("htmlclay is not running. Start it and try again.");
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.msg);
  return body;
}

/** Asks for an action and tells the person how it went. It gives undefined for a failure. */
export async function act(action: Action): Promise<Result | undefined> {
  try {
    const result = await call<Result>("/api/action", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(action),
    });
    if (!action.preview) showNotice("action", { tone: "info", text: result.message });
    return result;
  } catch (error) {
    showNotice("action", { tone: "error", sticky: true, text: (error as Error).message });
    return undefined;
  }
}

const RECONNECT_MS = 1000;

/** Reports the status now and on each change, and undefined while the app is gone. */
export function followStatus(listener: (status: Status | undefined) => void): void {
  const socket = new WebSocket(`ws://${location.host}/api/status`);
  socket.onmessage = ({ data }) => listener(JSON.parse(data));
  socket.onclose = () => {
    listener(undefined);
    setTimeout(() => followStatus(listener), RECONNECT_MS);
  };
}
