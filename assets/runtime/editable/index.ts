/** The `editable` attribute: rich text in any element that has it. */
import type { Host } from "../host";
import { type Command, hasCommandKey, matchesKey } from "./commands";
import { begin, travel, watch } from "./journal";
import { isSafeAddress } from "./links";
import { handlePaste } from "./paste";
import { closestWithin, REGION, regionOf } from "./region";
import { handleTab } from "./tab-key";
import { Toolbar } from "./toolbar";
import { handleTyping } from "./typing";

export function startEditable(host: Host): void {
  enableWithin(document.documentElement);
  new MutationObserver(followPage).observe(document.documentElement, {
    subtree: true,
    childList: true,
    attributeFilter: ["editable"],
  });
  handleTyping();
  handlePaste(host);
  const { commands } = new Toolbar();
  addEventListener("keydown", (event) => handleKey(event, commands));
  addEventListener("keydown", handleTab);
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
  if (!(region instanceof HTMLElement)) return;
  if (region.contentEditable !== "true") region.contentEditable = "true";
  watch(region);
}

function handleKey(event: KeyboardEvent, commands: Command[]): void {
  const region = regionOf(event.target);
  if (!region || !hasCommandKey(event) || event.defaultPrevented || event.isComposing) return;
  const key = event.key.toLowerCase();
  const command = commands.find((candidate) => matchesKey(candidate, event) && candidate.appliesTo(region));
  if (!command && key !== "z" && key !== "y") return;
  event.preventDefault();
  if (command) {
    command.run(region);
    return;
  }
  // The browser sends no Undo for edits that it didn't make itself.
  begin(region);
  travel(key === "z" && !event.shiftKey ? "historyUndo" : "historyRedo");
}

/** A plain click on a link places the caret, so Ctrl+click or Cmd+click follows it. */
function followLink(event: MouseEvent): void {
  const region = regionOf(event.target);
  const link = region && hasCommandKey(event) && closestWithin(region, event.target as Node, "a[href]");
  if (!(link instanceof HTMLAnchorElement) || !isSafeAddress(link.href)) return;
  event.preventDefault();
  open(link.href, "_blank", "noopener");
}
