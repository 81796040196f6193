/** How one node is written in a snapshot. */

const HTML = "http://www.w3.org/1999/xhtml";
const VOID = /^(area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr)$/;
const RAW = /^(script|style|xmp|iframe|noembed|noframes|noscript|plaintext)$/;
const EATS_NEWLINE = /^(pre|textarea|listing)$/;
const EXTENSION_ATTRIBUTE = /^(data-(gramm|gr-|new-gr-|lt-|darkreader|lastpass|dashlane|1p-|bwi)|cz-shortcut-listen$)/;
const ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\u00a0": "&nbsp;",
  "\r": "&#13;",
};

const root = document.documentElement;

/** Root attributes that belong to this tab. The file keeps the values that it was written with. */
export const TAB_ATTRIBUTES = new Map<string, string | null>([
  ["savetoken", null],
  ["htmlclaytoken", null],
  ["documentetag", null],
  ...["savestatus", "editmode", "pageowner"].map((name): [string, string | null] => [name, root.getAttribute(name)]),
]);

const escaped = (character: string): string => ESCAPES[character] ?? character;
const isHTML = (element: Element, names: RegExp): boolean =>
  element.namespaceURI === HTML && names.test(element.localName);

export const isVoid = (element: Element): boolean => isHTML(element, VOID);
export const isRaw = (element: Element): boolean => isHTML(element, RAW);
export const eatsNewline = (element: Element): boolean => isHTML(element, EATS_NEWLINE);
export const closeTag = (element: Element): string => (isVoid(element) ? "" : `</${element.localName}>`);
export const escapeText = (text: string): string => text.replace(/[&<>\u00a0\r]/g, escaped);
export const commentText = (comment: Comment): string => comment.data.replace(/(^-?|--!?)>/g, "$1&gt;");

/** Text in a script or style can't be escaped as HTML, so what would end the element is escaped as code. */
export function rawText(element: Element, text: string): string {
  const safe = text.replace(new RegExp(`</(?=${element.localName}[\\s/>])`, "gi"), "<\\/");
  const swallowsEndTag = element.localName === "script" && /<script[\s/>]/i.test(afterOpenComment(safe));
  return swallowsEndTag ? safe.replaceAll("<!--", "\\u003C!--") : safe;
}

function afterOpenComment(text: string): string {
  const start = text.indexOf("<!--", Math.max(0, text.lastIndexOf("-->")));
  return start < 0 ? "" : text.slice(start);
}

/** Whether a change of this attribute can change the snapshot. */
export function isSavedAttribute(element: Element, name: string): boolean {
  if (element === root && TAB_ATTRIBUTES.has(name)) return false;
  if (name === "contenteditable") return !element.hasAttribute("editable");
  return !EXTENSION_ATTRIBUTE.test(name);
}

export function openTag(element: Element): string {
  const overrides = element === root ? TAB_ATTRIBUTES : persistedAttribute(element);
  let tag = `<${element.localName}`;
  const add = (name: string, value: string): void => {
    tag += ` ${name}="${value.replace(/[&<>"\u00a0\r]/g, escaped)}"`;
  };
  if (element.hasAttributes()) {
    for (const { name, value } of element.attributes) {
      if (!overrides?.has(name) && isSavedAttribute(element, name)) add(name, value);
    }
  }
  for (const [name, value] of overrides ?? []) {
    if (value !== null) add(name, value);
  }
  return `${tag}>`;
}

/** The attribute that holds a `persist` control's state, when the state differs from the markup. */
function persistedAttribute(element: Element): Map<string, string | null> | undefined {
  const flag = (name: string, on: boolean): Map<string, string | null> | undefined =>
    on === element.hasAttribute(name) ? undefined : new Map([[name, on ? "" : null]]);
  if (element instanceof HTMLOptionElement) {
    return element.closest("select[persist]") ? flag("selected", element.selected) : undefined;
  }
  if (!(element instanceof HTMLInputElement) || !isPersisted(element)) return undefined;
  if (element.type === "checkbox" || element.type === "radio") return flag("checked", element.checked);
  return element.value === element.defaultValue ? undefined : new Map([["value", element.value]]);
}

const everSecret = new WeakSet<Element>();

export function isPersisted(control: Element): boolean {
  if (!control.hasAttribute("persist")) return false;
  // A password field stays secret while a "show password" button has it as text.
  if (control instanceof HTMLInputElement && /^(password|hidden|file)$/.test(control.type)) everSecret.add(control);
  return !everSecret.has(control);
}

/** The length of the text in UTF-8, where a lone surrogate becomes U+FFFD. */
export function byteLength(text: string): number {
  if (!/[^\0-\x7f]/.test(text)) return text.length;
  let bytes = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.codePointAt(i) as number;
    bytes += code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    if (code >= 0x10000) i++;
  }
  return bytes;
}
