/** Pasted text may only look like Markdown in places. Where Markdown would drop or change what it says, it stays as written. */
import { getDefaults, type MarkedOptions, Parser, Renderer, Tokenizer, type Tokens } from "marked";
import { GuardedLexer } from "../../answer/lex";

const KNOWN_TAG =
  /^\s*<\/?(a|b|i|u|s|p|em|strong|del|ins|br|hr|img|sub|sup|kbd|code|mark|div|table|details|summary)(\s+open|\s+[\w-]+=[^>]*)?\s*\/?>/;
const EMPTY_TAG = /^(br|hr|img)$/;
/** A product such as 2*3*4, or a name such as __init__.py. */
const NO_EMPHASIS = /^[\d)]\*+[\d(]|^.?_\w+__[.(][\w)]/;
/** Such as C:\notes\_old or \\server\share. */
const WINDOWS_PATH = /(?<!\S)([a-z]:|\\)\\[^\s\\]\S*/g;
const FRONT_MATTER = /^---\n([\w-]+:.*?)\n---(?=\n|$)/s;

const cellsIn = (line: string): number =>
  line
    .trim()
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/).length;

class KeepingTokenizer extends Tokenizer {
  private readonly paths: string[];

  constructor(private readonly whole: string) {
    super();
    this.paths = whole.match(WINDOWS_PATH) ?? [];
  }

  override escape(source: string): Tokens.Escape | undefined {
    const rest = /^\\\S{1,300}/.exec(source)?.[0].toLowerCase();
    return rest && this.paths.some((path) => path.endsWith(rest)) ? undefined : super.escape(source);
  }

  override emStrong(source: string, masked: string, before = ""): Tokens.Em | Tokens.Strong | undefined {
    return NO_EMPHASIS.test(before + source.slice(0, 100)) ? undefined : super.emStrong(source, masked, before);
  }

  /** A footnote, or an address that no link uses, would vanish. */
  override def(source: string): Tokens.Def | undefined {
    const definition = super.def(source);
    if (!definition || definition.tag.startsWith("^")) return undefined;
    const label = `[${definition.tag}]`;
    return this.whole.indexOf(label) === this.whole.lastIndexOf(label) ? undefined : definition;
  }

  /** Cells past the header's last would vanish. */
  override table(source: string): Tokens.Table | undefined {
    const table = super.table(source);
    if (!table) return undefined;
    const [head = "", rule = "", ...rows] = table.raw.trimEnd().split("\n");
    const more = rows.reduce((most, row) => Math.max(most, cellsIn(row)), 0) - table.header.length;
    if (more <= 0) return table;
    const widened = (line: string, cell: string): string => line.replace(/\|?\s*$/, "|") + `${cell}|`.repeat(more);
    return { ...(super.table([widened(head, " "), widened(rule, "-"), ...rows].join("\n")) ?? table), raw: table.raw };
  }
}

/** Pasted Markdown as HTML, for the editor to clean. */
export function toHtml(pasted: string): string {
  const source = pasted.replace(FRONT_MATTER, "```yaml\n$1\n```");
  const options = optionsForPaste(source);
  return Parser.parse(new GuardedLexer(options).lex(source), options);
}

/** The options for marked. Lines stay lines. */
function optionsForPaste(source: string): MarkedOptions {
  const renderer = new Renderer();
  // What only looks like a tag, as in `List<String>` or a `<div>` that is never closed, stays text.
  renderer.html = ({ text }): string => {
    const tag = KNOWN_TAG.exec(text)?.[1];
    const isTag = tag ? EMPTY_TAG.test(tag) || source.includes(`</${tag}>`) : /^\s*<!--/.test(text);
    return isTag ? text : text.replaceAll("<", "&lt;");
  };
  const list = renderer.list.bind(renderer);
  renderer.list = (token): string => {
    const numbers = token.items.map(({ raw }) => Number.parseInt(raw, 10));
    // Markdown counts by itself where all items have one number.
    if (!token.ordered || new Set(numbers).size === 1) return list(token);
    const items = token.items.map((item, i) => renderer.listitem(item).replace("<li", `<li value="${numbers[i]}"`));
    return `<ol start="${numbers[0]}">${items.join("")}</ol>`;
  };
  return { ...getDefaults(), breaks: true, renderer, tokenizer: new KeepingTokenizer(source.toLowerCase()) };
}
