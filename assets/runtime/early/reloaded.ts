/** The app puts this at the top of a page that we reload while the caret is in a text. */

import { paintFirst } from "./first-paint";
import { HOLD_MS, holdFor, holdKeys, isHolding, theHold } from "./keys";

/** The field may come with a script that waits for the network. */
const LOADING_MS = 600_000;

document.currentScript?.remove();
holdKeys(true);
if (self === top && theHold()?.path !== location.pathname) holdFor(0);
if (self === top && isHolding()) {
  holdFor(LOADING_MS);
  document.addEventListener("readystatechange", () => document.readyState === "complete" && holdFor(HOLD_MS));
  const look = theHold()?.look;
  if (look) paintFirst(look);
}
