/**
 * The shared worker that ClayJS asks for at /_/sync/worker.js. All of a folder's tabs share its one
 * stream, since a browser gives a host only six connections.
 */

import { confirmApp } from "./proof";

interface Subscription {
  document: string;
  lane: string;
  /** The last frame that the page has, or that is held for it. */
  since: number;
  /** While the page is hidden: the newest frame from a peer and the newest from the disk. */
  held: Map<"peer" | "disk", string> | undefined;
}

type PageMessage =
  | { type: "subscribe"; document: string; lane?: string; since?: number }
  | { type: "unsubscribe" | "visible" | "hidden" | "ping" };

const RETRY_MS = 500;

const subscriptions = new Map<MessagePort, Subscription>();
let stream: EventSource | undefined;
let reopening: number | undefined;

const post = (port: MessagePort, message: object): void => port.postMessage({ v: 1, ...message });

function reopenAfter(delayMs: number): void {
  clearTimeout(reopening);
  reopening = setTimeout(() => confirmApp().then(reopen, retry), delayMs);
}

function retry(): void {
  stream?.close();
  for (const port of subscriptions.keys()) post(port, { type: "status", state: "connecting" });
  if (subscriptions.size > 0) reopenAfter(RETRY_MS);
}

function reopen(): void {
  stream?.close();
  stream = undefined;
  const entries = [...subscriptions];
  if (entries.length === 0) return;
  const query = new URLSearchParams(entries.map(([, s]) => ["s", `${s.lane}:${s.since}:${s.document}`]));
  const source = new EventSource(`/_/sync?${query}`);
  stream = source;
  const isCurrent = ([port, subscription]: [MessagePort, Subscription]): boolean =>
    subscriptions.get(port) === subscription;

  source.addEventListener("cursor", (event: MessageEvent<string>) => {
    const cursor: { sub: number; seq?: number; resync?: boolean; error?: string } = JSON.parse(event.data);
    const entry = entries[cursor.sub];
    if (!entry || !isCurrent(entry)) return;
    const [port, subscription] = entry;
    if (cursor.error) {
      subscriptions.delete(port);
      return post(port, { type: "gone" });
    }
    subscription.since = Math.max(subscription.since, cursor.seq ?? 0);
    post(port, { type: "status", state: "open" });
    post(port, { type: "cursor", seq: cursor.seq, resync: cursor.resync === true });
  });
  for (const [index, entry] of entries.entries()) {
    source.addEventListener(`s${index}`, (event: MessageEvent<string>) => isCurrent(entry) && deliver(...entry, event));
  }
  // The browser's own retry would ask for the old positions again.
  source.onerror = retry;
}

function deliver(port: MessagePort, subscription: Subscription, event: MessageEvent<string>): void {
  subscription.since = Number(event.lastEventId);
  if (!subscription.held) {
    post(port, { type: "frame", data: event.data });
    return;
  }
  const origin = event.data.startsWith('{"type":"notification"') ? "disk" : "peer";
  // Deleting first keeps the two in the order in which they came.
  subscription.held.delete(origin);
  subscription.held.set(origin, event.data);
}

function receive(port: MessagePort, message: PageMessage): void {
  const subscription = subscriptions.get(port);
  switch (message.type) {
    case "subscribe":
      subscriptions.set(port, {
        document: message.document,
        lane: message.lane ?? "live",
        since: Math.floor(Number(message.since)) || 0,
        held: undefined,
      });
      post(port, { type: "status", state: "connecting" });
      reopenAfter(0);
      break;
    case "unsubscribe":
      if (subscriptions.delete(port)) reopenAfter(0);
      break;
    case "hidden":
      if (subscription) subscription.held ??= new Map();
      break;
    case "visible":
      for (const data of subscription?.held?.values() ?? []) post(port, { type: "frame", data });
      if (subscription) subscription.held = undefined;
      break;
    case "ping":
      post(port, { type: "pong" });
      break;
  }
}

self.addEventListener("connect", (event) => {
  const [port] = (event as MessageEvent).ports;
  if (!port) return;
  port.onmessage = (message: MessageEvent<PageMessage>): void => receive(port, message.data);
  port.addEventListener("close", () => receive(port, { type: "unsubscribe" }));
});
