/**
 * Rebuilds pasted HTML from a few plain elements, nested only in ways that a parser keeps.
 * No node or attribute of the clipboard's reaches the page, except for checked addresses and numbers.
 */

import { PICTURE_CONTENT } from "../../copied-pictures";
import { withPlainSpaces } from "../../source/marked-up";
import { element } from "../../ui/dom";
import { BLOCK, HEADING, holdOpen, isBlank, isBlock } from "../blocks";
import { addBox, setTick } from "../checklists";
import { codeBlock } from "../formats";
import { isSafeAddress } from "../links";
import { asWritten } from "./addresses";
import { type Context, Flow, flatten } from "./flow";
import { formulaOf } from "./formulas";
import { inlineStyleSheets, isHidden, isMonospace, marksIn, styleOf } from "./looks";
import { addItem, levelOf, listLike } from "./nesting";
import { rewriteWordLists } from "./word";

export interface Cleaned {
  blocks: HTMLElement[];
  /** What had to be left out, in words for the person. */
  missing: string[];
}

export const MISSING_PICTURE = "a picture that the clipboard doesn't hold (copy it by itself)";

const UNSEEN = "script,style,template,noscript,rp,title,meta,link,input[type=hidden],br.Apple-interchange-newline";
const LEFT_OUT: Record<string, string> = {
  iframe: "an embedded page",
  object: "an embedded object",
  embed: "an embedded object",
  svg: "a drawing",
  canvas: "a drawing",
  "v:shape": "a drawing",
  video: "a video",
  audio: "a sound",
  select: "a form field",
  textarea: "a form field",
  input: "a form field",
};
/** Blocks that only group others, but say something by that. */
const KEPT_GROUPS = "blockquote,figure,details,dl";
const KEPT_LINES = `${HEADING},dt,dd,summary,figcaption`;

export function cleanHtml(html: string): Cleaned {
  const source = new DOMParser().parseFromString(html, "text/html");
  inlineStyleSheets(source);
  rewriteWordLists(source);
  const cleaner = new Cleaner();
  const blocks = cleaner.blocksIn(source.body, { marks: new Map() });
  return { blocks, missing: [...cleaner.missing] };
}

class Cleaner {
  readonly missing = new Set<string>();

  blocksIn(parent: Element, context: Context): HTMLElement[] {
    const flow = new Flow();
    for (const child of parent.childNodes) this.read(child, flow, context);
    // A lone phrase keeps the spaces at its ends, since it lands inside a sentence.
    flow.endLine(flow.blocks.length > 0 || parent.localName !== "body");
    return flow.blocks;
  }

  private read(source: Node, flow: Flow, around: Context): void {
    if (source instanceof Text) readText(source, flow, around);
    if (!(source instanceof Element) || source.matches(UNSEEN) || isHidden(source)) return;
    const context = this.contextIn(source, around);
    if (source.matches("br")) flow.inline(element("br"), around);
    else if (source.matches("img")) this.picture(source, flow, context);
    else if (source.matches("math,.katex")) flow.text(formulaOf(source), { marks: new Map([["code", "code"]]) });
    else if (source.matches("rt")) flow.text(`(${source.textContent})`, context);
    else if (source.matches("[type=checkbox]")) flow.text(source.hasAttribute("checked") ? "☑ " : "☐ ", context);
    else if (Object.hasOwn(LEFT_OUT, source.localName)) this.leaveOut(source);
    else if (source.matches("ul,ol")) this.list(source, flow, context);
    else this.container(source, flow, context);
  }

  private leaveOut(source: Element): void {
    // An icon is only a look.
    if (!source.closest("[aria-hidden=true],a,button")) this.missing.add(LEFT_OUT[source.localName]);
  }

  private container(source: Element, flow: Flow, context: Context): void {
    if (isLineOfCode(source)) {
      flow.lineOfCode(codeIn(source).trimEnd());
      return;
    }
    const block = this.blockOf(source, context);
    const standsAlone = source.matches(`${BLOCK},center`) || styleOf(source, "display") === "block";
    if (block) flow.block(block);
    else if (standsAlone) flow.endLine();
    for (const child of block ? [] : source.childNodes) this.read(child, flow, context);
    if (standsAlone) flow.endLine();
  }

  private contextIn(source: Element, around: Context): Context {
    const space = styleOf(source, "white-space");
    const context = {
      ...around,
      marks: marksIn(source, around.marks),
      keepsLines: space ? space.startsWith("pre") : around.keepsLines,
    };
    const href = source.matches("a") && source.getAttribute("href");
    if (!href || /^\s*javascript:/i.test(href)) return context;
    context.href = isSafeAddress(href) ? asWritten(href) : undefined;
    if (context.href === undefined) this.missing.add("the address of a link that would not work from this file");
    return context;
  }

  private blockOf(source: Element, context: Context): HTMLElement | undefined {
    const level = source.getAttribute("role") === "heading" && /^[1-6]$/.exec(source.getAttribute("aria-level") ?? "");
    if (source.matches("hr")) return element("hr");
    if (
      source.matches("pre") ||
      (source.matches("div") && isMonospace(source) && styleOf(source, "white-space") === "pre")
    ) {
      const classes = [source, source.parentElement, source.querySelector("code")]
        .map((each) => each?.className)
        .join(" ");
      return codeBlock(
        codeIn(source).replace(/\n+$/, ""),
        /\b(?:language|lang|highlight-source)-([\w+#-]+)/.exec(classes)?.[1],
      );
    }
    if (source instanceof HTMLTableElement) return this.table(source, context);
    if (level || source.matches("p.MsoTitle")) return this.line(`h${level || 1}`, source, context);
    if (source.matches("dd")) return filled("dd", tight(this.blocksIn(source, context)));
    if (source.matches(KEPT_LINES)) return this.line(source.localName, source, context);
    if (source.matches("p.MsoQuote,p.MsoIntenseQuote")) return filled("blockquote", this.blocksIn(source, context));
    if (!source.matches(KEPT_GROUPS)) return undefined;
    const group = filled(source.localName, this.blocksIn(source, context));
    if (source.matches("details[open]")) group.setAttribute("open", "");
    return group;
  }

  private line(tag: string, source: Element, context: Context): HTMLElement {
    return filled(tag, [flatten(this.blocksIn(source, context), () => element("br"))]);
  }

  private picture(source: Element, flow: Flow, context: Context): void {
    const written = source.getAttribute("src") ?? "";
    const isUsable = /^(data:image\/|blob:)/.test(written) || (written && isSafeAddress(written));
    const src = (isUsable && asWritten(written)) || source.getAttribute(PICTURE_CONTENT)?.match(/^data:image\/.*/)?.[0];
    // Without it, an icon or an emoji would fill the page.
    const width = Number(/^\d{1,4}$/.exec(source.getAttribute("width") ?? "")) || undefined;
    const alt = source.getAttribute("alt") ?? "";
    if (src) flow.inline(element("img", { src, alt, width }), { ...context, marks: new Map() });
    else this.missing.add(MISSING_PICTURE);
  }

  private table(source: HTMLTableElement, context: Context): HTMLElement {
    const table = element("table");
    if (source.caption) table.append(this.line("caption", source.caption, context));
    let section: HTMLElement | undefined;
    for (const row of [...source.rows].filter((each) => !isHidden(each))) {
      const tag = row.parentElement?.matches("thead,tfoot") ? row.parentElement.localName : "tbody";
      if (section?.localName !== tag) section = table.appendChild(document.createElement(tag));
      const inRow = this.contextIn(row, context);
      const cells = [...row.cells].map((from) => {
        const cell = filled(from.localName, tight(this.blocksIn(from, this.contextIn(from, inRow))));
        if (from.colSpan > 1) cell.setAttribute("colspan", String(from.colSpan));
        if (from.rowSpan > 1) cell.setAttribute("rowspan", String(from.rowSpan));
        if (!cell.hasChildNodes()) holdOpen(cell);
        return cell;
      });
      section.append(filled("tr", cells));
    }
    return table;
  }

  /** Sub-lists come inside an item, beside it, or as items that only state their level. */
  private list(source: Element, flow: Flow, context: Context, depth = 0, outerFrom?: number): void {
    flow.endLine();
    const from = outerFrom ?? flow.blocks.length;
    const stated = source.querySelector(":scope > [data-aria-level]") !== null;
    /** The next number at each level. */
    const numbers: number[] = [];
    for (const child of source.childNodes) {
      if (!(child instanceof Element)) {
        this.read(child, flow, context);
      } else if (child.matches("ul,ol")) {
        this.list(child, flow, context, depth + 1, from);
      } else if (!isHidden(child) && !child.matches(UNSEEN)) {
        const level = levelOf(child);
        const item = this.item(child, context);
        const first = numbers.length === 0 && source instanceof HTMLOListElement ? source.start : 1;
        const number = child instanceof HTMLLIElement && child.value > 0 ? child.value : (numbers[level] ?? first);
        numbers.length = level;
        numbers[level] = number + 1;
        if (source.matches("[reversed]") && child.matches("li[value]")) item.setAttribute("value", String(number));
        const list = listLike(source, child, number);
        flow.endLine();
        if (!isBlank(item) || source.matches("ol")) addItem(flow.blocks, stated ? 0 : from, depth + level, list, item);
      }
    }
  }

  private item(source: Element, around: Context): HTMLElement {
    const context = this.contextIn(source, around);
    const box = [...source.querySelectorAll("[type=checkbox]")].find((each) => each.closest("li") === source);
    const state = ["aria-checked", "data-checked", "data-list"].map((name) => source.getAttribute(name)).join(" ");
    box?.remove();
    // Google Docs draws the box as a picture.
    source.querySelector(":scope[role=checkbox] > img")?.remove();
    const item = filled("li", tight(this.blocksIn(source, context), true));
    const words = item.firstChild instanceof Text ? item.firstChild : undefined;
    const written = /^\[([ xX])\]\s+/.exec(words?.data ?? "");
    if (written) words?.deleteData(0, written[0].length);
    if (box || written || /true|false|checked/.test(state)) {
      setTick(addBox(item), !!box?.hasAttribute("checked") || /\b(true|checked|x)\b/i.test(`${state} ${written?.[1]}`));
    }
    if (isBlank(item)) holdOpen(item);
    return item;
  }
}

function readText({ data, parentElement }: Text, flow: Flow, context: Context): void {
  const lines = context.keepsLines && /\S/.test(data) ? data.split(/\r?\n/) : [data];
  // Browsers and Word pad with no-break spaces. One between two words is the author's.
  const isPadding = parentElement?.matches("span") && !/\S/.test(data);
  for (const [index, line] of lines.entries()) {
    if (index > 0) flow.inline(element("br"), context);
    flow.text(line.replace(isPadding ? /\s+/g : /\s{2,}|^\s|\s$|[\t\r\n]/g, " "), context);
  }
}

/** Word processors have code as paragraphs in a typewriter's font. */
function isLineOfCode(source: Element): boolean {
  if (!source.matches("p:not(li *, td *, th *):not(:has(a, img))") || !source.textContent.trim()) return false;
  const isCode = (node: Node): boolean =>
    node instanceof Element ? isMonospace(node) || [...node.childNodes].every(isCode) : isBlank(node);
  return [...source.childNodes].every(isCode);
}

function codeIn(source: Node): string {
  if (source instanceof Text) return withPlainSpaces(source.data);
  if (!(source instanceof Element) || source.matches(`${UNSEEN},button`) || isHidden(source)) return "";
  if (source.matches("br")) return "\n";
  let text = "";
  for (const child of source.childNodes) {
    const isLine = isBlock(child);
    if (isLine && /[^\n]$/.test(text)) text += "\n";
    text += codeIn(child);
    if (isLine && !text.endsWith("\n")) text += "\n";
  }
  return text;
}

/** A lone paragraph, or an item's first, needs no element of its own. */
function tight(blocks: HTMLElement[], evenWithMore = false): Node[] {
  const isBare = blocks[0]?.matches("p") && (evenWithMore || blocks.length === 1);
  return isBare ? [...blocks[0].childNodes, ...blocks.slice(1)] : blocks;
}

function filled(tag: string, content: Node[]): HTMLElement {
  const built = document.createElement(tag);
  for (const node of content) built.append(node);
  return built;
}
