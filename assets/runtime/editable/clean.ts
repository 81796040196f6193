/** Rebuilds pasted HTML from a few plain elements, nested only in ways that a parser keeps. */
import { element } from "../ui/dom";
import { BLOCK, isBlank } from "./blocks";
import { isSafeAddress } from "./links";

const DROPPED = "script,style,template,noscript,iframe,object,embed,svg,math,canvas,video,audio,select,textarea,title";
const HEADING = "h1,h2,h3,h4,h5,h6";
const KEPT_INLINE = "b,strong,i,em,s,code,kbd,sub,sup";

/** Paragraphs, headings, lists, quotes, tables and code blocks, with no attributes but addresses. */
export function cleanBlocks(html: string): HTMLElement[] {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const unwanted of body.querySelectorAll(DROPPED)) unwanted.remove();
  return blocksIn(body);
}

export function textBlocks(text: string): HTMLElement[] {
  return text
    .split(/[\r\n]+/)
    .filter((line) => line.trim() || line === text)
    .map((line) => element("p", {}, line));
}

/** The inline content of `blocks`, with a separator where one ended and the next began. */
export function flatten(blocks: Element[], separator: () => Node | string): DocumentFragment {
  const flat = new DocumentFragment();
  for (const block of blocks) {
    if (flat.hasChildNodes()) flat.append(separator());
    const children = [...block.childNodes];
    for (const [index, child] of children.entries()) {
      if (!(child instanceof Element && child.matches(`${BLOCK},br`))) flat.append(child);
      else flat.append(...(index > 0 ? [separator()] : []), flatten([child], separator));
    }
  }
  return flat;
}

function blocksIn(parent: Element): HTMLElement[] {
  const blocks: HTMLElement[] = [];
  let paragraph = element("p");
  for (const node of parent.childNodes) {
    if (node instanceof Element && (node.matches(BLOCK) || node.querySelector(BLOCK))) {
      blocks.push(trimmed(paragraph));
      for (const block of blocksOf(node)) blocks.push(block);
      paragraph = element("p");
    } else {
      paragraph.append(inlineOf(node));
    }
  }
  // A lone phrase keeps the spaces at its ends, since it lands inside a sentence.
  blocks.push(blocks.length || parent.localName !== "body" ? trimmed(paragraph) : paragraph);
  return blocks.filter((block) => !isBlank(block));
}

function blocksOf(source: Element): HTMLElement[] {
  const like = (content: Node[]): HTMLElement[] => [filled(source.localName, content)];
  if (source.matches("hr")) return like([]);
  if (source.matches("pre")) return like([new Text(source.textContent ?? "")]);
  if (source.matches(HEADING)) return like([phrasesIn(source)]);
  if (source.matches("blockquote")) return like(blocksIn(source));
  if (source.matches("ul,ol")) return like([...source.children].map(itemOf).filter((item) => !isBlank(item)));
  if (source instanceof HTMLTableElement) return like([filled("tbody", [...source.rows].map(rowOf))]);
  return blocksIn(source);
}

function itemOf(source: Element): HTMLElement {
  const blocks = source.matches("li") ? blocksIn(source) : blocksOf(source);
  return filled("li", blocks[0]?.matches("p") ? [...blocks[0].childNodes, ...blocks.slice(1)] : blocks);
}

function rowOf(row: HTMLTableRowElement): HTMLElement {
  const cells = [...row.cells].map((source) => {
    const cell = filled(source.localName, [phrasesIn(source)]);
    if (source.colSpan > 1) cell.setAttribute("colspan", String(source.colSpan));
    if (source.rowSpan > 1) cell.setAttribute("rowspan", String(source.rowSpan));
    return cell;
  });
  return filled("tr", cells);
}

function phrasesIn(source: Element): DocumentFragment {
  return flatten(blocksIn(source), () => element("br"));
}

function inlineOf(source: Node): Node {
  if (source instanceof Text) return new Text(source.data.replace(/\s+/g, " "));
  let content: Node = new DocumentFragment();
  if (!(source instanceof HTMLElement)) return content;
  if (source.matches("br")) return element("br");
  const [src, href] = [source.getAttribute("src") ?? "", source.getAttribute("href")];
  if (source instanceof HTMLImageElement) {
    const usable = src.startsWith("data:image/") || (src && isSafeAddress(src));
    return usable ? element("img", { src, alt: source.alt }) : content;
  }

  for (const child of source.childNodes) content.appendChild(inlineOf(child));
  if (!content.hasChildNodes()) return content;
  // Online word processors mark emphasis with styles, and wrap everything in a <b> that isn't bold.
  const { fontWeight, fontStyle } = source.style;
  if (source.matches("span") && /^(bold|[6-9]00)$/.test(fontWeight)) content = element("b", {}, content);
  if (source.matches("span") && fontStyle === "italic") content = element("i", {}, content);
  if (source.matches("a") && href && isSafeAddress(href) && !source.querySelector("a"))
    return element("a", { href }, content);
  const kept = source.matches(KEPT_INLINE) && !(source.matches("b") && fontWeight === "normal");
  return kept ? filled(source.localName, [content]) : content;
}

function filled(tag: string, content: Node[]): HTMLElement {
  const built = document.createElement(tag);
  for (const node of content) built.append(node);
  return built;
}

function trimmed(paragraph: HTMLElement): HTMLElement {
  paragraph.normalize();
  const { firstChild, lastChild } = paragraph;
  if (firstChild instanceof Text) firstChild.data = firstChild.data.trimStart();
  if (lastChild instanceof Text) lastChild.data = lastChild.data.trimEnd();
  paragraph.normalize();
  return paragraph;
}
