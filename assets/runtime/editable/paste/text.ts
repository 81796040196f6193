/** Pasted plain text: lines, addresses, spreadsheet cells and Markdown. */
import { element } from "../../ui/dom";
import { addressesIn, completeAddress } from "../links";
import { asWritten } from "./addresses";

const BLOCK_SIGNS = [
  /^ {0,3}(```|~~~)/m,
  /^#{2,6} \S|^# \S.*\n\n/m,
  /^ {0,3}([-*+]|\d{1,9}[.)]) +\S.*\n\s*([-*+]|\d{1,9}[.)]) +\S/m,
  /^ {0,3}[-*+] \[[ xX]\] /m,
  /^> \S/m,
  /^\|? ?:?-{3,}:? ?\||^\|( ?:?-+:? ?\|)+ *$/m,
];
const INLINE_SIGNS = [
  /(?<![\w*])\*\*[^\s*][^*\n]{0,500}\*\*(?![\w*])|~~[^\s~][^~\n]{0,500}~~|(?<![\w`])`[^`\n]{1,500}`/,
  /(?<![\w\]])\[[^[\]\n]{0,500}\]\([^\s()]{1,2000}\)/,
];

/** Lines that are indented or end as a program's do. Its backticks and stars are its own. */
const PROGRAM = /^(\t| {2}) *\S|[{}]$|\);$/m;

/** A lone star or `#` is too common in other text to tell. */
export function isMarkdown(text: string): boolean {
  const has = (sign: RegExp): boolean => sign.test(text);
  return BLOCK_SIGNS.some(has) || (INLINE_SIGNS.some(has) && !has(PROGRAM));
}

/** A paragraph for each line. */
export function textBlocks(text: string, makesLinks: boolean): HTMLElement[] {
  return text
    .split("\n")
    .filter((line) => line.trim() || line === text)
    .map((line) => (text.includes("\n") ? withIndentation(line) : line))
    .map((line) => element("p", {}, ...(makesLinks ? linked(line) : [line])));
}

/** Plain spaces at the start of a paragraph would not show. */
const withIndentation = (line: string): string =>
  line.replace(/^[ \t]+/, (spaces) => "\u00a0".repeat(spaces.replaceAll("\t", "    ").length));

function linked(line: string): (Node | string)[] {
  const pieces: (Node | string)[] = [];
  let done = 0;
  for (const { address, index } of addressesIn(line)) {
    const href = asWritten(completeAddress(address)) ?? address;
    pieces.push(line.slice(done, index), element("a", { href }, /^http/.test(href) ? address : href));
    done = index + address.length;
  }
  return [...pieces, line.slice(done)].filter(Boolean);
}

/** Cells as a spreadsheet copies them: split by tabs, and in quotes where they have a line break. */
export function textTable(text: string): HTMLTableElement | undefined {
  if (!text.includes("\t")) return undefined;
  const body = element("tbody");
  let row = element("tr");
  for (const [, quoted, bare, end] of text
    .replace(/\n?$/, "\n")
    .matchAll(/(?:"((?:[^"\n\t]|"")*[\n\t](?:[^"]|"")*)"|([^\t\n]*))([\t\n])/gy)) {
    const lines = (quoted?.replaceAll('""', '"') ?? bare).split("\n");
    row.append(
      element(
        "td",
        {},
        ...lines.flatMap((line, i) => [i > 0 && element("br"), line || (lines.length === 1 && element("br"))]),
      ),
    );
    if (end === "\t") continue;
    body.append(row);
    row = element("tr");
  }
  return element("table", {}, body);
}

/** Whether the text is surely cells, and not lines that are indented with tabs. */
export function isGrid({ rows }: HTMLTableElement): boolean {
  const all = [...rows];
  const isEven = all.every((row) => row.cells.length === all[0].cells.length);
  return all.length > 1 && isEven && all.some((row) => row.cells[0].textContent);
}
