/** The `editable` attribute: rich text in any element that has it. */
import type { Host } from "../host";
import { hasCommandKey } from "../key-names";
import { listProppedSpaces } from "../saving";
import aids from "./aids.css";
import { handleTicks } from "./checklists";
import { watchCrowding } from "./crowding";
import { handleKeys } from "./keys";
import { isSafeAddress } from "./links";
import { handlePaste } from "./paste";
import { closestWithin, regionOf } from "./region";
import { handleLostLines } from "./reopening";
import { proppedSpaces } from "./spacing";
import { Toolbar } from "./toolbar";
import { handleTyping } from "./typing";

export function startEditable(host: Host): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(aids);
  document.adoptedStyleSheets.push(sheet);
  listProppedSpaces(proppedSpaces);
  handleLostLines(host);
  watchCrowding(host);
  handleTyping();
  handleTicks();
  handlePaste(host);
  handleKeys(new Toolbar().commands);
  addEventListener("click", followLink);
}

/** A plain click on a link places the caret, so Ctrl+click or Cmd+click follows it. */
function followLink(event: MouseEvent): void {
  const region = regionOf(event.target);
  const link = region && hasCommandKey(event) && closestWithin(region, event.target as Node, "a[href]");
  if (!(link instanceof HTMLAnchorElement) || !isSafeAddress(link.href)) return;
  event.preventDefault();
  open(link.href, "_blank", "noopener");
}
