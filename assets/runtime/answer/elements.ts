/** The protocol's custom elements. Their tags are dropped and their content is shown. */
import type { Token } from "marked";
import { element } from "../ui/dom";

const NAMES = [
  "chat-message",
  "choice-group",
  "choice-item",
  "code-block",
  "data-table",
  "file-preview",
  "htmd-fragment",
  "image-card",
  "refine-prompt",
];
const ATTRIBUTES = String.raw`(?:\s+[\w:-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)*\s*`;
const TAG = `</?(?:${NAMES.join("|")})${ATTRIBUTES}/?>`;
const LEADING_TAG = new RegExp(`^ {0,3}${TAG}[ \\t]*`);
const TAG_ON_A_LATER_LINE = new RegExp(`\\n {0,3}${TAG}`);
/** The two elements whose content is not Markdown. It lasts to the end tag, or else to the end. */
const LITERAL = new RegExp(String.raw`^( {0,3}<(code-block|htmd-fragment)${ATTRIBUTES}>)\n?([^]*?)\n?(</\2>|$)`);
const FRAGMENT_TAGS = /^(div|span|p|h[1-6]|[uo]l|li|strong|em|code|pre|blockquote|table|thead|tbody|t[rhd])$/;

export function isElementTag(html: string): boolean {
  return LEADING_TAG.test(html);
}

/** Whether the text could still become one of the elements' tags. */
export function isPartialTag(text: string): boolean {
  const [, name, rest] = /^<\/?([a-z-]*)([^>]*)$/.exec(text) ?? [];
  return NAMES.some((known) => (rest ? known === name : name !== undefined && known.startsWith(name)));
}

/** The start tag of a literal element that opens the source. */
export function literalStartTag(source: string): string | undefined {
  return LITERAL.exec(source)?.[1];
}

/** For the lexer: where the next line that starts with a tag ends a paragraph. */
export function elementStart(source: string): number | undefined {
  return TAG_ON_A_LATER_LINE.exec(source)?.index;
}

/** For the lexer: takes a tag, or a whole literal element, from the start of a block. */
export function elementToken(source: string): Token | undefined {
  const literal = LITERAL.exec(source);
  if (literal) {
    const [raw, startTag, name, text] = literal;
    const lang = name === "htmd-fragment" ? name : /\slanguage=["']?([\w+#-]+)/.exec(startTag)?.[1];
    return { type: "code", raw, text, lang };
  }
  const raw = LEADING_TAG.exec(source)?.[0];
  return raw ? { type: "html", raw, text: raw, block: false } : undefined;
}

interface FragmentNode {
  tag?: unknown;
  text?: unknown;
  children?: unknown;
}

/** Builds the JSON tree of an htmd-fragment, or nothing if it is not (yet) JSON. */
export function buildFragment(json: string): Node | undefined {
  try {
    return fragmentNode(JSON.parse(json), 0);
  } catch {
    return undefined;
  }
}

function fragmentNode(node: FragmentNode | string, depth: number): Node {
  if (typeof node === "string") return new Text(node);
  const tag = typeof node.tag === "string" && FRAGMENT_TAGS.test(node.tag) ? node.tag : "div";
  const children = Array.isArray(node.children) && depth < 32 ? node.children : [];
  return element(tag as "div", {}, String(node.text ?? ""), ...children.map((child) => fragmentNode(child, depth + 1)));
}
