/** Signs of what extensions and the browser's translation add. They are only asked of what the file doesn't have. */

import { stylesIn } from "./attributes";
import { closest, own } from "./nodes";

const TAG = /^(grammarly-|lt-|deepl-|com-1password|protonpass-|plasmo-|wxt-|simple-translate|immersive-translate)/;
const MARKS =
  ':is(script,link,style,iframe,img):is([src*="-extension://"],[href*="-extension://"]),.darkreader,meta[name="darkreader"]';
const ATTRIBUTE = /^(data-(gramm|gr-|new-gr-|lt-|darkreader|lastpass|dashlane|1p-|bwi)|cz-shortcut-listen$|_mst)/;
const STYLE = "--darkreader";

/** `file` is the root of the copy. A name that it uses, or that the page defines, is the author's. */
export function isOutsidersElement(element: Element, file: Element): boolean {
  const { localName } = own(element);
  if (TAG.test(localName)) return !customElements.get(localName) && !file.querySelector(localName);
  return own(element).matches(MARKS);
}

export const isOutsidersAttribute = (name: string): boolean => ATTRIBUTE.test(name);

export function withoutOutsidersStyles(style: string | null): string | null {
  if (!style?.includes(STYLE)) return style;
  return [...stylesIn(style).values()].filter((text) => !text.includes(STYLE)).join(" ") || null;
}

/** Whether the browser is translating the page: Chrome marks the root by a class, and others change its language. */
export function isTranslated(file: Element): boolean {
  const root = document.documentElement;
  return /\btranslated-(ltr|rtl)\b/.test(root.className) || root.lang !== (file.getAttribute("lang") ?? "");
}

/** Whether the record puts translated text in, or takes it out again. */
export function isTranslation({ target, addedNodes, removedNodes, attributeName, oldValue }: MutationRecord): boolean {
  if (attributeName === "class") return /\btranslated-/.test(`${oldValue} ${own(target as Element).className}`);
  const isWrapper = (node: Node): boolean =>
    node instanceof HTMLElement && node.localName === "font" && node.style.verticalAlign === "inherit";
  return [...addedNodes, ...removedNodes].some(isWrapper) || closest(target, "[_msttexthash]") !== null;
}
