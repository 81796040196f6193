/** The `editable` attribute: rich text in any element that has it. */
import type { Host } from "../host";
import { followActions } from "./actions";
import aids from "./aids.css";
import { handleTicks } from "./checklists";
import { handleKeys, hasCommandKey } from "./keys";
import { isSafeAddress } from "./links";
import { handlePaste } from "./paste";
import { closestWithin, REGION, regionOf } from "./region";
import { Toolbar } from "./toolbar";
import { handleTyping } from "./typing";

export function startEditable(host: Host): void {
  enableWithin(document.documentElement);
  new MutationObserver(followPage).observe(document.documentElement, {
    subtree: true,
    childList: true,
    attributeFilter: ["editable"],
  });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(aids);
  document.adoptedStyleSheets.push(sheet);
  followActions(host);
  handleTyping();
  handleTicks();
  handlePaste(host);
  handleKeys(new Toolbar().commands);
  addEventListener("click", followLink);
}

function followPage(records: MutationRecord[]): void {
  for (const { type, target, addedNodes } of records) {
    if (type === "attributes" && target instanceof HTMLElement) {
      if (target.matches(REGION)) enable(target);
      else target.removeAttribute("contenteditable");
    }
    for (const node of addedNodes) if (node instanceof Element) enableWithin(node);
  }
}

function enableWithin(root: Element): void {
  if (root.matches(REGION)) enable(root);
  for (const region of root.querySelectorAll(REGION)) enable(region);
}

function enable(region: Element): void {
  if (region instanceof HTMLElement && region.contentEditable !== "true") region.contentEditable = "true";
}

/** A plain click on a link places the caret, so Ctrl+click or Cmd+click follows it. */
function followLink(event: MouseEvent): void {
  const region = regionOf(event.target);
  const link = region && hasCommandKey(event) && closestWithin(region, event.target as Node, "a[href]");
  if (!(link instanceof HTMLAnchorElement) || !isSafeAddress(link.href)) return;
  event.preventDefault();
  open(link.href, "_blank", "noopener");
}
