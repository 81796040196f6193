/** The worker's side of relay.ts. */

let current: WebSocket | undefined;

addEventListener("message", ({ data: { url, data } }) => {
  if (data !== undefined) return current?.send(data);
  if (!url) return current?.close();
  const socket = new WebSocket(url);
  for (const type of ["open", "message", "close"]) {
    socket.addEventListener(type, (event) =>
      postMessage({ type, data: (event as MessageEvent).data, readyState: socket.readyState }),
    );
  }
  current = socket;
});

export {};
