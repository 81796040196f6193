/** Regions: parts of a page that saving and syncing treat in their own way. */

import { Intent } from "./intent";
import { own } from "./source/nodes";

const region = (...tokens: string[]): string => tokens.map((token) => `[clay~="${token}"],[${token}]`).join();

const UNSAVED = region("no-save", "no-snapshot");
const UNWATCHED = region("no-watch", "no-dirty");
const NOT_AUTOSAVED = region("no-trigger-autosave");
const FROZEN = region("freeze");

/** Whether what happens to the element, and to everything in it, stays out of the file. */
export function isUnsaved(node: Element): boolean {
  const element = own(node);
  if (element.parentNode === document.documentElement && !/^(head|body|frameset)$/.test(element.localName)) return true;
  return element.hasAttributes() && element.matches(UNSAVED);
}

export function isFrozen(element: Element): boolean {
  return own(element).hasAttributes() && own(element).matches(FROZEN);
}

/** What the person's change inside the element sets off. */
export function intentAt(element: Element | null): Intent {
  if (element && own(element).closest(UNWATCHED)) return Intent.unwatched;
  if (element && own(element).closest(NOT_AUTOSAVED)) return Intent.unsaved;
  return document.documentElement.hasAttribute("autosave") ? Intent.autosave : Intent.unsaved;
}

const CODE_TYPE = /^(|module|importmap|(text|application)\/(x-)?(java|ecma)script)$/i;

export const isCode = (element: Element): boolean =>
  element.localName === "script" && CODE_TYPE.test(element.getAttribute("type")?.trim() ?? "");

/** Whether a change of the element only takes effect when the page loads. */
export const needsReload = (element: Element): boolean =>
  element.localName === "script" && !element.hasAttribute("no-reload");
