/** A page's Content-Security-Policy may forbid our socket. A frame that was made before the policy applied is not bound by it. */

/** The frame is in a closed shadow root, where the page's scripts can neither see nor use it. */
export function unguardedSockets(): typeof WebSocket {
  const host = document.createElement("htmlclay-socket");
  host.setAttribute("clay", "no-save");
  const frame = host.attachShadow({ mode: "closed" }).appendChild(document.createElement("iframe"));
  frame.hidden = true;
  document.documentElement.append(host);
  return (frame.contentWindow as typeof window).WebSocket;
}
