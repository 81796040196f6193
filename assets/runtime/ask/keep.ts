/** Keep in page: an answer becomes part of the file. */
import { withoutOurHost } from "../address";
import { withoutAnswerMark } from "../answer/urls";
import type { Host } from "../host";
import { element } from "../ui/dom";
import { pathTo } from "./target";

/** What can hold paragraphs, lists and tables. */
const CONTAINERS = "body, main, article, section, aside, div, blockquote";
const CONTROLS = '[data-htmd-note], [data-htmd="refine-prompt"], [data-htmd="choice-group"], button';
const OWN_LINE = "p, ul, ol, li, blockquote, pre, table, thead, tbody, tr";
const WRAPPERS = "htmlclay-answer, [data-htmd-content], div[data-htmd-region], div[data-htmd]";

/** Puts the answer after the block that was pointed at, or else at the page's end. */
export async function keepInPage(
  host: Host,
  answer: Element,
  pointed?: Element,
): Promise<{ ok: boolean; msg: string }> {
  const markup = markupOf(answer);
  if (!markup) return { ok: false, msg: "This answer has nothing that could be kept." };
  const saved = await host.save();
  if (!saved.ok && saved.msgType !== "skipped") return saved;
  const block = pointed && blockAround(host, pointed);
  return host
    .ask<{ ok: boolean; msg: string }>({ type: "keep", markup, paths: block ? [pathTo(host, block)] : [] })
    .catch(({ message }: Error) => ({ ok: false, msg: message }));
}

function blockAround(host: Host, pointed: Element): Element | undefined {
  for (let block: Element | null = pointed; block; block = block.parentElement) {
    const parent = block.parentElement;
    if (parent?.matches(CONTAINERS) && !parent.closest('[editable~="single-line"]') && !host.isRendered(block))
      return block;
  }
  return undefined;
}

/** The answer as plain HTML, without our controls and marks. */
function markupOf(answer: Element): string {
  const copy = element("div", {}, ...Array.from(answer.childNodes, (node) => node.cloneNode(true)));
  for (const control of copy.querySelectorAll(CONTROLS)) control.remove();
  for (const wrapper of copy.querySelectorAll(WRAPPERS)) wrapper.replaceWith(...wrapper.childNodes);
  for (const part of copy.querySelectorAll("*")) {
    for (const { name, value } of Array.from(part.attributes)) {
      if (name.startsWith("data-")) part.removeAttribute(name);
      if (name === "href" || name === "src") part.setAttribute(name, withoutOurHost(withoutAnswerMark(value)));
    }
  }
  for (const box of copy.querySelectorAll("[type=checkbox]")) box.removeAttribute("disabled");
  for (const block of copy.children) giveLines(block, "\n");
  return Array.from(copy.childNodes, (node) => (node instanceof Element ? node.outerHTML : escaped(node))).join("\n");
}

/** Gives items, rows and quoted blocks a line each. The app adds the file's indentation. */
function giveLines(block: Element, newLine: string): void {
  const inner = [...block.children].filter((child) => child.matches(OWN_LINE));
  for (const child of inner) {
    child.before(`${newLine}  `);
    giveLines(child, `${newLine}  `);
  }
  if (inner.length > 0) block.append(newLine);
}

function escaped(text: Node): string {
  return element("p", {}, text.textContent ?? "").outerHTML;
}
