import type { KnownToken } from "./build";
import { isPartialTag, isWaiting } from "./elements";

/** A last line that has not yet shown whether it is a list item, a rule, an underline or a fence. */
const UNDECIDED_LINE = /(^|\n)[ >|:=#*_+`~-]*$/;
const UNFINISHED_LINK = /!?\[([^[\]\n]*)\](?:\([^)\n]*)?$/;
const DELIMITERS = /\\.|`+|\*{1,3}|_{1,3}|~~/g;
/** Stands for an element whose end tag is yet to come. */
const PLACEHOLDER = "…";
const WORD = /[\p{L}\p{N}]/u;

/** Rewrites the end of a text that is still arriving, so that half-written markup doesn't flash by. */
export function provisional(source: string, lastBlock: KnownToken): string {
  const waiting = lastTokens(lastBlock).find((token) => token.type === "element" && isWaiting(token));
  const waitingAt = waiting?.type === "element" ? source.lastIndexOf(waiting.startTag) : -1;
  if (waitingAt >= 0) return source.slice(0, waitingAt) + PLACEHOLDER;
  if (endsInCode(lastBlock)) return source.replace(/\n *(`{1,2}|~{1,2})$|<\/[a-z-]*$/, "");
  const tagStart = source.lastIndexOf("<");
  const text = (tagStart >= 0 && isPartialTag(source.slice(tagStart)) ? source.slice(0, tagStart) : source)
    .replace(UNDECIDED_LINE, "")
    .replace(UNFINISHED_LINK, "$1")
    .replace(/[*_~`\\]{1,3}$|[\ud800-\udbff]$/, "");
  const closers = openDelimiters(text.slice(text.lastIndexOf("\n") + 1)).reverse();
  return closers.length > 0 ? text.trimEnd() + closers.join("") : text;
}

/** The token, its last child, that one's last child, and so on. */
function lastTokens(token: KnownToken): KnownToken[] {
  const inner = token.type === "list" ? token.items : "tokens" in token ? token.tokens : undefined;
  const last = inner?.findLast(({ type }) => type !== "space");
  return last ? [token, ...lastTokens(last as KnownToken)] : [token];
}

function endsInCode(block: KnownToken): boolean {
  const last = lastTokens(block).at(-1);
  return last?.type === "code" || (last?.type === "element" && !last.tokens && !last.isClosed);
}

/** The emphasis and code spans that a line has opened and not closed, outermost first. */
function openDelimiters(line: string): string[] {
  const open: string[] = [];
  for (const { 0: mark, index } of line.matchAll(DELIMITERS)) {
    const startsWord = /\S/.test(line[index + mark.length] ?? "") && !WORD.test(line[index - 1] ?? "");
    if (open.at(-1) === mark) open.pop();
    else if (open.at(-1)?.startsWith("`") || mark.startsWith("\\")) continue;
    else if (mark.startsWith("`") || startsWord) open.push(mark);
  }
  return open;
}
