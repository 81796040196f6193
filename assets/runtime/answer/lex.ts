import { getDefaults, Lexer, type Links, type MarkedToken, type Token, Tokenizer, type Tokens } from "marked";
import type { KnownToken } from "./build";
import { blockElement, elementStart, inlineElement } from "./elements";

/** A top-level Markdown block and its offset in the source. */
export interface Block {
  token: KnownToken;
  start: number;
}

const OPENERS = /(?<![^\s(])[*_~]+(?=[^\s*_~])/g;
const CLOSERS = /(?<=[^\s*_~])[*_~]+(?![\w*~])/g;
const MAX_UNCLOSED = 100;

/** marked searches the rest of a paragraph for each emphasis that never closes, so one full of them stays text. */
export class GuardedLexer extends Lexer {
  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    const count = (marks: RegExp): number => source.match(marks)?.length ?? 0;
    if (source.length < MAX_UNCLOSED || count(OPENERS) - count(CLOSERS) <= MAX_UNCLOSED) {
      return super.inlineTokens(source, tokens);
    }
    tokens.push({ type: "text", raw: source, text: source });
    return tokens;
  }
}

/** marked looks for a heading's underline before it asks where an element starts, and would find one inside it. */
class ElementTokenizer extends Tokenizer {
  override lheading(source: string): Tokens.Heading | undefined {
    const heading = super.lheading(source);
    return heading && elementStart(heading.raw) === undefined ? heading : undefined;
  }
}

/** Parses Markdown whose line ends are one character each. Link definitions are added to `links`. */
export function lex(source: string, links: Links): Block[] {
  // The tokens' own `raw` texts don't always add up to the source, so offsets are noted on the way.
  const starts: number[] = [];
  const noteStart = (rest: string, siblings: Token[]): undefined => {
    if (siblings === lexer.tokens) starts[siblings.length] = source.length - rest.length;
  };
  const lexer = new GuardedLexer({
    ...getDefaults(),
    tokenizer: new ElementTokenizer(),
    extensions: {
      renderers: {},
      childTokens: {},
      block: [noteStart, blockElement, footnote],
      inline: [inlineElement],
      startBlock: [elementStart],
    },
  });
  lexer.tokens.links = links;
  try {
    const tokens = lexer.lex(source) as MarkedToken[];
    return tokens
      .map((token, index) => ({ token, start: starts[index] }))
      .filter(({ token }) => token.type !== "space");
  } catch {
    // Thousands of nested quotes or lists overflow the stack.
    return [{ token: plainText(source), start: 0 }];
  }
}

/** Footnotes stay as they are written. One of a single word would pass for a link definition, and vanish. */
function footnote(source: string): Token | undefined {
  const line = /^ {0,3}\[\^[^\]\n]+\]:.*/.exec(source)?.[0];
  return line ? plainText(line) : undefined;
}

function plainText(text: string): MarkedToken {
  return { type: "html", raw: text, text, block: true, pre: false };
}
