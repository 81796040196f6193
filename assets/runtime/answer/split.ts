import type { Tokens } from "marked";
import type { KnownToken } from "./build";

/** The most source that is parsed and laid out again for each new piece of text. */
export const MAX_BLOCK = 8192;

/**
 * Cuts a block that is longer than MAX_BLOCK into two of the same kind. The cut is in the second
 * half and little is repeated, so the second part is always much shorter than the whole.
 */
export function splitBlock(source: string, token: KnownToken): [first: string, second: string] {
  const cut = [
    token.type === "paragraph" && betweenSpans(token),
    token.type === "element" && source.lastIndexOf("\n\n") + 1,
    token.type === "list" && lastItemStart(source),
    source.lastIndexOf("\n", source.length - 2) + 1,
    source.lastIndexOf(" ") + 1,
    source.length - (/[\ud800-\udbff].$/.test(source.slice(-2)) ? 2 : 1),
  ].find((at) => at && at >= MAX_BLOCK / 2) as number;
  const first = source.slice(0, cut);
  const opening = reopening(first, token);
  return [first, (opening.length < MAX_BLOCK / 4 ? opening : "") + source.slice(cut)];
}

/** A space near the middle that is outside all emphasis and links. The end may hold some that are yet to close. */
function betweenSpans({ tokens }: Tokens.Paragraph): number {
  let start = 0;
  for (const { type, raw } of tokens) {
    const space = type === "text" ? raw.indexOf(" ", MAX_BLOCK / 2 - start) : -1;
    if (space >= 0) return start + space + 1;
    start += raw.length;
  }
  return 0;
}

function lastItemStart(source: string): number {
  const indent = source.search(/\S/);
  return Array.from(source.matchAll(new RegExp(`^ {0,${indent}}([*+-]|\\d+[.)]) `, "gm"))).at(-1)?.index ?? 0;
}

/** What the second part must start with to go on where the first part stops. */
function reopening(first: string, token: KnownToken): string {
  if (token.type === "table") return `${first.split("\n", 2).join("\n")}\n`;
  if (token.type === "html") return "";
  if (token.type !== "element") return openFence(first);
  return token.tokens ? `${token.startTag}\n${openFence(first)}` : token.startTag;
}

function openFence(first: string): string {
  let open: RegExpExecArray | undefined;
  for (const fence of first.matchAll(/^[ >]*(`{3,}|~{3,})([^`\n]*)\n/gm)) {
    if (!open) open = fence;
    else if (fence[1].startsWith(open[1]) && !fence[2].trim()) open = undefined;
  }
  return open?.[0] ?? "";
}
