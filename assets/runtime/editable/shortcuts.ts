/** Markdown as it is typed. Each shortcut is a step after the typing, so Undo gives the characters back. */
import { withPlainSpaces } from "../source/marked-up";
import { element } from "../ui/dom";
import { boxOf, HEADING, isAtEdge, lineAt } from "./blocks";
import { type Point, pointAfter, rangeBetween, select, selectionIn, startOf } from "./caret";
import { setTick } from "./checklists";
import { deleteRange } from "./deleting";
import { edit } from "./edit";
import { blockAtCaret, changeLines, insertBlock, setTag, toggleCode, toggleQuote } from "./formats";
import { addressesIn, completeAddress, isSafeAddress } from "./links";
import { type ListKind, makeItems, numberOf } from "./lists";
import { addMark, MARKS, type Mark, markNextLetters } from "./marks";
import { splitsAt } from "./paragraphs";
import { closestWithin, holdsParagraphs } from "./region";
import { enterCell, newTable } from "./tables";

/** The line up to the caret. Anything that isn't plain text stands in it as one odd character. */
interface Typed {
  text: string;
  pointAt(index: number): Point;
}

const OTHER = "\ufffc";

const INLINE: [Mark[], RegExp][] = [
  [["code"], /(?<!`)(`)([^`\s](?:[^`]*[^`\s])?)`$/],
  [["b", "i"], /(?<![*\\\w])(\*\*\*)([^*\s](?:[^*]*[^*\s])?)\*\*\*$/],
  [["b"], /(?<![*\\\w])(\*\*)([^*\s](?:[^*]*[^*\s])?)\*\*$/],
  [["b"], /(?<![\\\w])(__)([^_\s](?:[^_]*[^_\s])?)__$/],
  [["i"], /(?<![*\\\w])(\*)([^*\s](?:[^*]*[^*\s])?)\*$/],
  [["i"], /(?<![\\\w/])(_)([^_\s](?:[^_]*[^_\s])?)_$/],
  [["s"], /(?<![~\\])(~~)([^~\s](?:[^~]*[^~\s])?)~~$/],
];

function typedBefore(region: HTMLElement): Typed | undefined {
  const range = selectionIn(region);
  if (!range?.collapsed || closestWithin(region, range.startContainer, "pre,code") || region.closest("pre,code"))
    return undefined;
  const pieces: { node: Node; start: number }[] = [];
  let text = "";
  const read = (node: Node): void => {
    if (range.comparePoint(node, 0) > 0) return;
    if (node instanceof Text) {
      pieces.push({ node, start: text.length });
      text += node === range.startContainer ? node.data.slice(0, range.startOffset) : node.data;
    } else if (node.hasChildNodes() && node.nodeName !== "CODE") {
      node.childNodes.forEach(read);
    } else if (node instanceof Element) {
      text += OTHER;
    }
  };
  lineAt(region, startOf(range)).nodes.forEach(read);
  const pointAt = (index: number): Point => {
    const { node, start } = pieces.findLast((piece) => piece.start <= index) ?? pieces[0];
    return { node, offset: index - start };
  };
  return { text: withPlainSpaces(text), pointAt };
}

/** Call after each typed character. */
export function afterTyping(region: HTMLElement, key: string): void {
  const typed = /^[ `*_~)]$/.test(key) ? typedBefore(region) : undefined;
  if (!typed) return;
  if (key !== " ") markWords(region, typed);
  else if (!startBlock(region, typed, false)) linkAddress(region, typed);
}

/** Call before Enter, which is used up if this returns true. */
export function beforeEnter(region: HTMLElement): boolean {
  const typed = typedBefore(region);
  if (typed && startBlock(region, typed, true)) return true;
  if (typed) linkAddress(region, typed);
  return false;
}

function startBlock(region: HTMLElement, { text, pointAt }: Typed, byEnter: boolean): boolean {
  const caret = startOf(selectionIn(region) as Range);
  const line = lineAt(region, caret);
  const marker = byEnter ? text.trim() : text.trimStart().slice(0, -1);
  if (!splitsAt(region, caret) || line.container.matches("dt,dd")) return false;
  const isAlone = isAtEdge(line, caret, "after") && holdsParagraphs(region);
  const change =
    (isAlone && wholeLine(region, marker, byEnter)) || (!byEnter && prefix(region, marker, line.container));
  if (!change) return false;
  edit(region, "formatBlock", () => {
    deleteRange(region, rangeBetween(pointAt(text.search(/\S/)), caret));
    change();
  });
  return true;
}

function wholeLine(region: HTMLElement, marker: string, byEnter: boolean): (() => void) | undefined {
  if (/^(-{3,}|\*{3,}|_{3,})$/.test(marker)) return () => insertBlock(region, element("hr"));
  if (/^```[\w+#-]*$/.test(marker)) return () => toggleCode(region, marker.slice(3));
  if (!byEnter || !/^\|([^|\ufffc]+\|){2,}$/.test(marker)) return undefined;
  return () => {
    const table = newTable(
      marker
        .split("|")
        .slice(1, -1)
        .map((heading) => heading.trim()),
    );
    insertBlock(region, table);
    enterCell(table.rows[1].cells[0]);
  };
}

function prefix(region: HTMLElement, marker: string, block: HTMLElement): (() => void) | undefined {
  const list = (kind: ListKind, then?: (item: HTMLElement) => void) => (): void =>
    changeLines(region, (blocks) => {
      const item = makeItems(region, blocks, kind);
      then?.(item);
    });
  // A heading may well start with "1." or a dash.
  const isHeading = block.matches(HEADING);
  if (/^\[[ xX]?\]$/.test(marker) && !isHeading) {
    return list("checklist", (item) => setTick(boxOf(item) as HTMLInputElement, /x/i.test(marker)));
  }
  if (!holdsParagraphs(region)) return undefined;
  if (/^#{1,6}$/.test(marker)) return () => setTag(region, `h${marker.length}`);
  if (isHeading) return undefined;
  if (marker === ">" && !blockAtCaret(region, "blockquote,li")) return () => toggleQuote(region);
  // In a list, a marker changes the kind only of an item that is alone, as one is after Tab.
  const isAmongItems = block.matches("li:not(:only-child)");
  if (/^[-*+]$/.test(marker))
    return isAmongItems && !boxOf(block) && !block.matches("ul > li") ? undefined : list("ul");
  if (!/^\d{1,3}[.)]$/.test(marker)) return undefined;
  const number = Number.parseInt(marker, 10);
  // An item's own number is typed by habit, and would show twice.
  if (isAmongItems && number !== numberOf(block)) return undefined;
  return list("ol", (item) => {
    if (number !== 1 && !item.previousElementSibling) item.parentElement?.setAttribute("start", String(number));
  });
}

function markWords(region: HTMLElement, typed: Typed): void {
  const link = /(?<!!)\[([^[\]]+)\]\(((?:[^\s()]|\([^\s()]*\))+)\)$/.exec(typed.text);
  const href = link && completeAddress(link[2]);
  if (link && href && isSafeAddress(href) && !region.closest("a")) {
    dress(region, typed, link.index, "[", link[1], [element("a", { href })]);
    return;
  }
  // Inside code that is still open, stars are only stars.
  const isInCode = /(?<!`)`[^`\s][^`]*$/.test(typed.text);
  const address = addressesIn(typed.text).at(-1);
  for (const [marks, pattern] of isInCode ? [] : INLINE) {
    const found = pattern.exec(typed.text);
    // So they are in a web address.
    if (!found || (address && /^\S+$/.test(typed.text.slice(address.index, found.index)))) continue;
    dress(
      region,
      typed,
      found.index,
      found[1],
      found[2],
      marks.map((mark) => document.createElement(mark)),
    );
    for (const mark of marks) markNextLetters(region, mark, false);
    return;
  }
}

/** Marks the words that follow an opener at `index`, and removes the opener and what closes it. */
function dress(
  region: HTMLElement,
  { text, pointAt }: Typed,
  index: number,
  opener: string,
  words: string,
  patterns: HTMLElement[],
): void {
  const [from, to] = [index + opener.length, index + opener.length + words.length];
  const [open, inner, close] = [
    [index, from],
    [from, to],
    [to, text.length],
  ].map(([a, b]) => rangeBetween(pointAt(a), pointAt(b)));
  edit(region, "formatMark", () => {
    close.deleteContents();
    open.deleteContents();
    select(startOf(inner), { node: inner.endContainer, offset: inner.endOffset });
    for (const pattern of patterns) addMark(region, MARKS[pattern.localName as Mark] ?? "a", pattern);
    getSelection()?.collapseToEnd();
  });
}

function linkAddress(region: HTMLElement, { text, pointAt }: Typed): void {
  const last = addressesIn(text).at(-1);
  const end = last ? last.index + last.address.length : 0;
  if (!last || !/^\S* ?$/.test(text.slice(end)) || /`[^`]*$/.test(text)) return;
  const [from, to] = [pointAt(last.index), pointAt(end)];
  if (from.node.parentElement?.closest("a")) return;
  const after = text.length - end;
  edit(region, "insertLink", () => {
    select(from, to);
    addMark(region, "a", element("a", { href: completeAddress(last.address) }));
    const link = blockAtCaret(region, "a") as HTMLElement;
    select(after && link.nextSibling ? { node: link.nextSibling, offset: after } : pointAfter(link));
  });
}
