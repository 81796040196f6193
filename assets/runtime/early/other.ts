/** The app puts this at the top of a page that brings ClayJS or hyperclayjs, which would save to whoever has the port. */

import { confirmApp, dial } from "../proof";

/** Set by the build, for a page whose Content-Security-Policy may forbid the socket. */
declare const HAS_POLICY: boolean;

const RETRY_MS = 1000;

/** With a socket open, a save has nothing to wait for as the page is left. */
function stayInTouch(): void {
  const retry = (): void => void setTimeout(stayInTouch, RETRY_MS);
  dial("/_/proof").then((socket) => socket.addEventListener("close", retry), retry);
}

document.currentScript?.remove();
if (!HAS_POLICY) stayInTouch();

const send = fetch;
self.fetch = async (input, init): Promise<Response> => {
  const address = URL.parse(input instanceof Request ? input.url : input, document.baseURI);
  if (!address?.href.startsWith(`${location.origin}/_/`)) return send(input, init);
  if (!HAS_POLICY) await confirmApp();
  // They leave out cookies, and the app may need its own.
  return send(input, { ...init, credentials: "same-origin" });
};
