/** A page's Content-Security-Policy may forbid our socket. A worker that was started before the policy applied is not bound by it. */

import type { Socket } from "../connection";

/** Each socket takes the place of the one before. */
export function relayedSockets(): (url: string) => Socket {
  const worker = new Worker(`${location.origin}/_/relay-worker.js`);
  return (url) => {
    const socket: Socket & { readyState: number } = {
      readyState: WebSocket.CONNECTING,
      onopen: null,
      onmessage: null,
      onclose: null,
      send: (data) => worker.postMessage({ data }),
      close: () => worker.postMessage({}),
    };
    worker.onmessage = ({ data: { type, data, readyState } }): void => {
      socket.readyState = readyState;
      Reflect.get(socket, `on${type}`)?.({ data });
    };
    worker.postMessage({ url });
    return socket;
  };
}
