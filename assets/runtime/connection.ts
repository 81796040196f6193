/** The tab's one socket to the app. It comes back by itself until the file is closed. */

import { theRecording } from "./early/the-recording";
import { Emitter } from "./emitter";
import type { Delivery, Shared } from "./host";
import type { Intent } from "./intent";
import { dial } from "./proof";
import type { Op } from "./source/patch";
import type { Choice } from "./ui/choice";

export interface Update {
  type: "update";
  at: number;
  revision: number;
  ops?: Op[];
  /** The operations are for the copy alone. */
  corrects?: boolean;
  /** The page has saved itself with code of its own, so the copy has to become the page as it is. */
  recopy?: boolean;
  /** The file has a change that no operation can show. */
  reload?: boolean;
  fromDisk?: boolean;
  base?: string;
  run: string;
  intent: Intent;
  problem?: string;
  gone?: boolean;
  cutOff?: boolean;
}

export interface Welcome {
  type: "welcome";
  path: string;
  urlPath: string;
  /** The file has moved to a folder with another hostname. */
  elsewhere: boolean;
}

export interface Reply<T> {
  type: "reply";
  call: number;
  result: T;
  revision: number;
}

export type Message =
  | Update
  | Welcome
  | Reply<unknown>
  | ({ type: "state"; choices: Choice[] | null } & Shared)
  | { type: "handler"; command?: string }
  | { type: "frames"; deliveries: Delivery[]; revision: number }
  | { type: "farewell"; why: "closed" | "restart" }
  | { type: "loadChanged"; path: string }
  | { type: "loadRefused"; msg: string; actions?: { label: string; href: string }[] }
  | { type: "refused"; msg: string };

const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 1000;
const REFUSED_RETRY_MS = 10_000;

export class Connection {
  readonly messages = new Emitter<Message>();
  /** Fires on a fresh socket to the app itself, whose listener must send the hello. */
  readonly opened = new Emitter();
  readonly lost = new Emitter();
  /** Set for good once the file has been closed. */
  ended = false;
  /** What the person has been told is wrong with the file. */
  problem: string | undefined;

  #socket: WebSocket | undefined;
  #retryMs = FIRST_RETRY_MS;
  #calls = 0;
  readonly #pending = new Map<number, { resolve: (reply: Reply<never>) => void; reject: (error: Error) => void }>();

  get isOpen(): boolean {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  connect(): void {
    const unbound = theRecording().exemptions?.frame.contentWindow as typeof window | undefined;
    const onLost = (): void => {
      for (const call of this.#pending.values()) call.reject(new Error("the connection to htmlclay was lost"));
      this.#pending.clear();
      this.lost.emit();
      if (this.ended) return;
      setTimeout(() => this.connect(), this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    };
    dial("/_/socket", unbound?.WebSocket).then((socket) => {
      this.#socket = socket;
      socket.onmessage = (event: MessageEvent<string>): void => this.#receive(JSON.parse(event.data));
      socket.onclose = onLost;
      this.opened.emit();
    }, onLost);
  }

  close(): void {
    this.#socket?.close();
  }

  /** Ends for good, and tells nobody anything more. */
  abandon(): void {
    this.ended = true;
    this.messages.clear();
    this.close();
  }

  send(message: object): void {
    if (this.isOpen)
      this.#socket?.send(
        message instanceof Uint8Array ? (message as Uint8Array<ArrayBuffer>) : JSON.stringify(message),
      );
  }

  /** Resolves with whether the socket is up, as soon as it is or after that long. */
  whenOpen(patienceMs: number): Promise<boolean> {
    if (this.isOpen || this.ended) return Promise.resolve(this.isOpen);
    return new Promise((resolve) => {
      const finish = (): void => {
        stop();
        clearTimeout(timer);
        resolve(this.isOpen);
      };
      const stop = this.opened.on(finish);
      const timer = setTimeout(finish, patienceMs);
    });
  }

  /** Rejects if the socket is down, or drops before the reply. */
  call<T>(message: object): Promise<Reply<T>> {
    return new Promise((resolve, reject) => {
      if (!this.isOpen) throw new Error(this.ended ? "this file is closed" : "htmlclay is not running");
      this.#pending.set(++this.#calls, { resolve, reject });
      this.send({ ...message, call: this.#calls });
    });
  }

  #receive(message: Message): void {
    if (message.type === "reply") {
      this.#pending.get(message.call)?.resolve(message as Reply<never>);
      this.#pending.delete(message.call);
    } else if (message.type === "welcome") {
      this.#retryMs = FIRST_RETRY_MS;
    } else if (message.type === "refused") {
      this.#retryMs = REFUSED_RETRY_MS;
    } else if (message.type === "farewell" && message.why === "closed") {
      this.ended = true;
    }
    this.messages.emit(message);
  }
}
