/** Regions: parts of a page that saving and syncing treat in their own way. */

const region = (...tokens: string[]): string => tokens.map((token) => `[clay~="${token}"],[${token}]`).join();

const UNSAVED = region("no-save", "no-snapshot");
const UNWATCHED = region("no-watch", "no-dirty");
const NOT_AUTOSAVED = region("no-trigger-autosave");
export const FROZEN = region("freeze");

const EXTENSION_TAG = /^(grammarly-|lt-|deepl-|com-1password|protonpass-|plasmo-|wxt-|simple-translate)/;
const EXTENSION_MARKS = '[src*="-extension://"],[href*="-extension://"],style.darkreader,meta[name="darkreader"]';
const EXTENSION_TAGS = new Set(["script", "link", "style", "iframe", "meta"]);

/** Whether the element, with everything in it, stays out of the file. */
export function isUnsaved(element: Element): boolean {
  const name = element.localName;
  if (element.parentNode === document.documentElement && !/^(head|body|frameset)$/.test(name)) return true;
  if (EXTENSION_TAG.test(name)) return true;
  if (!element.hasAttributes()) return false;
  return element.matches(UNSAVED) || (EXTENSION_TAGS.has(name) && element.matches(EXTENSION_MARKS));
}

export function isFrozen(element: Element): boolean {
  return element.hasAttributes() && element.matches(FROZEN);
}

/** What a change inside the element sets off. */
export function watchLevel(element: Element): "none" | "unsaved" | "autosave" {
  if (element.closest(UNWATCHED)) return "none";
  return element.closest(NOT_AUTOSAVED) ? "unsaved" : "autosave";
}

const CODE_TYPE = /^(|module|importmap|(text|application)\/(x-)?(java|ecma)script)$/i;

export const isCode = (element: Element): boolean =>
  element.localName === "script" && CODE_TYPE.test(element.getAttribute("type")?.trim() ?? "");

/** Whether a change of the element only takes effect when the page loads. */
export const needsReload = (element: Element): boolean =>
  element.localName === "script" && !element.hasAttribute("no-reload");
