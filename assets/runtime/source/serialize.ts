/** How one node is written in a snapshot. */

import { own } from "./nodes";

/** The app serves look-alike fields of a template with this, so that each is known in what a library draws. */
export const FIELD_NUMBER = "htmlclay-field";

const HTML = "http://www.w3.org/1999/xhtml";
const VOID = /^(area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr)$/;
const RAW = /^(script|style|xmp|iframe|noembed|noframes|noscript|plaintext)$/;
const EATS_NEWLINE = /^(pre|textarea|listing)$/;
const ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\u00a0": "&nbsp;",
  "\r": "&#13;",
};

const escaped = (character: string): string => ESCAPES[character] ?? character;
const isHTML = (element: Element, names: RegExp): boolean =>
  own(element).namespaceURI === HTML && names.test(own(element).localName);

export const isVoid = (element: Element): boolean => isHTML(element, VOID);
export const isRaw = (element: Element): boolean => isHTML(element, RAW);
export const eatsNewline = (element: Element): boolean => isHTML(element, EATS_NEWLINE);
export const closeTag = (element: Element): string => (isVoid(element) ? "" : `</${own(element).localName}>`);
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

export function openTag(node: Element): string {
  const element = own(node);
  let tag = `<${element.localName}`;
  if (element.hasAttributes()) {
    for (const { name, value } of element.attributes)
      if (name !== FIELD_NUMBER) tag += ` ${name}="${value.replace(/[&<>"\u00a0\r]/g, escaped)}"`;
  }
  return `${tag}>`;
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
