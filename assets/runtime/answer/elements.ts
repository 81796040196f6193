/** Finds the protocol's custom elements in Markdown. components.ts builds them. */
import type { Lexer, Token } from "marked";

/** What each element holds. */
const CONTENT = {
  "chat-message": "blocks",
  "choice-group": "inline",
  "choice-item": "inline",
  "code-block": "literal",
  "data-table": "blocks",
  "file-preview": "blocks",
  "htmd-fragment": "literal",
  "image-card": "blocks",
  "refine-prompt": "blocks",
} as const;

export type ElementName = keyof typeof CONTENT;
export type Attributes = Record<string, string | undefined>;

export interface ElementToken {
  type: "element";
  raw: string;
  name: ElementName;
  startTag: string;
  attributes: Attributes;
  /** Its content as it is written, and as Markdown unless it is literal. */
  text: string;
  tokens?: Token[];
  isClosed: boolean;
}

const NAMES = Object.keys(CONTENT);
/** These show while their end tag is yet to come. */
const SHOWN_OPEN = ["chat-message", "choice-group", "code-block"];
const ATTRIBUTE = String.raw`\s+([\w:-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]*[^\s"'<>/])))?`;
const START_TAG = `<(${NAMES.join("|")})(?:${ATTRIBUTE})*\\s*/?>`;
const END_TAG = `</(?:${NAMES.join("|")})\\s*>`;
const LEADING_START = new RegExp(`^ {0,3}${START_TAG}`);
const LEADING_END = new RegExp(`^ {0,3}${END_TAG}[ \\t]*`);
const TAG_ON_A_LATER_LINE = new RegExp(`\\n {0,3}(?:${START_TAG}|${END_TAG})`);
/** Tags are inert in code. A fence or a literal element that is still open lasts to the end. */
const CODE = "(?<fence>```+|~~~+)[^]*?(?:\\k<fence>|$)|`[^`\\n]*`|<code-block[\\s>][^]*?(?:</code-block>|$)";
const XML_ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** Whether the text could still become one of the elements' tags. */
export function isPartialTag(text: string): boolean {
  const [, name, rest] = /^<\/?([a-z-]*)([^>]*)$/.exec(text) ?? [];
  return NAMES.some((known) => (rest ? known === name : name !== undefined && known.startsWith(name)));
}

/** Whether the element is not to be shown before its end tag has come. */
export function isWaiting({ name, isClosed }: ElementToken): boolean {
  return !isClosed && !SHOWN_OPEN.includes(name);
}

/** For the lexer: where the next line that starts with a tag ends a paragraph. */
export function elementStart(source: string): number | undefined {
  return TAG_ON_A_LATER_LINE.exec(source)?.index;
}

/** For the lexer: takes a whole element from the start of a block. It lasts to its end tag, or else to the end. */
export function blockElement(this: { lexer: Lexer }, source: string): Token | undefined {
  const token = elementAt(source);
  if (token?.type !== "element") return token;
  const { name, text } = token as ElementToken;
  if (CONTENT[name] === "blocks") token.tokens = this.lexer.blockTokens(dedent(text), []);
  if (CONTENT[name] === "inline") token.tokens = this.lexer.inline(text.trim());
  return token;
}

/** For the lexer: takes a whole element from the middle of a line. */
export function inlineElement(this: { lexer: Lexer }, source: string): Token | undefined {
  const token = source[0] === "<" ? elementAt(source) : undefined;
  if (token?.type !== "element") return token;
  const { name, text } = token as ElementToken;
  if (CONTENT[name] !== "literal") token.tokens = this.lexer.inlineTokens(text.trim());
  return token;
}

function elementAt(source: string): { type: string; raw: string; tokens?: Token[] } | undefined {
  const stray = LEADING_END.exec(source)?.[0];
  if (stray) return { type: "element-end", raw: stray };
  const [startTag, name] = LEADING_START.exec(source) ?? [];
  if (!startTag) return undefined;
  const rest = source.slice(startTag.length);
  const end = startTag.endsWith("/>") ? { at: 0, length: 0 } : endTagIn(rest, name as ElementName);
  const token: ElementToken = {
    type: "element",
    raw: end ? source.slice(0, startTag.length + end.at + end.length) : source,
    name: name as ElementName,
    startTag,
    attributes: attributesOf(startTag),
    text: rest.slice(0, end?.at),
    isClosed: end !== undefined,
  };
  return token;
}

function endTagIn(content: string, name: ElementName): { at: number; length: number } | undefined {
  const end = `(?<end></${name}\\s*>)`;
  const marks = CONTENT[name] === "literal" ? end : `${end}|(?<start><${name}(?:${ATTRIBUTE})*\\s*>)|${CODE}`;
  let depth = 1;
  for (const { 0: mark, index, groups } of content.matchAll(new RegExp(marks, "g"))) {
    if (groups?.start) depth++;
    if (groups?.end) depth--;
    if (depth === 0) return { at: index, length: mark.length };
  }
  return undefined;
}

function attributesOf(startTag: string): Attributes {
  const attributes: Attributes = Object.create(null);
  for (const [, name, double, single, bare] of startTag.matchAll(new RegExp(ATTRIBUTE, "g"))) {
    attributes[name] ??= decode(double ?? single ?? bare ?? "");
  }
  return attributes;
}

function decode(value: string): string {
  return value.replace(/&(?:#(\d{1,7})|#x([\da-f]{1,6})|(amp|lt|gt|quot|apos));/gi, (written, decimal, hex, name) => {
    if (name) return XML_ENTITIES[name] ?? written;
    const code = decimal ? Number(decimal) : Number.parseInt(hex, 16);
    return code <= 0x10ffff ? String.fromCodePoint(code).toWellFormed() : written;
  });
}

/** Content is often indented under its tag, which would make code of it. */
function dedent(text: string): string {
  const indent = /^\n( +)/.exec(text)?.[1];
  return indent ? text.replaceAll(`\n${indent}`, "\n") : text;
}
