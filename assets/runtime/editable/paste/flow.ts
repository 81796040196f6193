/** Builds paragraphs from pieces of text and their marks, and takes blocks apart again where only a line fits. */
import { element } from "../../ui/dom";
import { BLOCK, boxOf, isBlank, isBlock } from "../blocks";
import { codeBlock } from "../formats";
import { numberOf } from "../lists";
import type { Marks } from "./looks";

/** What a node takes over from the elements around it. */
export interface Context {
  marks: Marks;
  href?: string;
  keepsLines?: boolean;
}

/** Gathers blocks, and the inline content between them as paragraphs. */
export class Flow {
  readonly blocks: HTMLElement[] = [];
  private line = element("p");
  /** The inline elements that are open at the end of the line, and the tag or address that each stands for. */
  private open: [key: string, wrapper: HTMLElement][] = [];
  private endsWithSpace = false;
  private code?: HTMLElement;

  text(text: string, context: Context): void {
    const words = this.endsWithSpace ? text.replace(/^ /, "") : text;
    if (words) this.inline(new Text(words), context);
    this.endsWithSpace = words ? words.endsWith(" ") : this.endsWithSpace;
  }

  inline(node: Node, { marks, href }: Context): void {
    const wanted = [...(href === undefined ? [] : [`a ${href}`]), ...marks.values()];
    const shared = this.open.findIndex(([key]) => !wanted.includes(key));
    if (shared >= 0) this.open.length = shared;
    for (const key of wanted.filter((each) => !this.open.some(([open]) => open === each))) {
      const wrapper = key.startsWith("a ") ? element("a", { href }) : document.createElement(key);
      (this.open.at(-1)?.[1] ?? this.line).append(wrapper);
      this.open.push([key, wrapper]);
    }
    (this.open.at(-1)?.[1] ?? this.line).append(node);
    this.endsWithSpace = node.nodeName === "BR";
  }

  block(block: HTMLElement): void {
    this.endLine();
    if (!isBlank(block)) this.blocks.push(block);
  }

  /** Lines of code that follow each other make one block. */
  lineOfCode(text: string): void {
    this.endLine();
    if (this.code && this.code === this.blocks.at(-1)) this.code.firstElementChild?.append(`\n${text}`);
    else {
      this.code = codeBlock(text);
      this.blocks.push(this.code);
    }
  }

  endLine(trims = true): void {
    const { line } = this;
    if (!line.hasChildNodes()) return;
    line.normalize();
    if (trims) for (const side of ["firstChild", "lastChild"] as const) trim(line, side);
    if (!isBlank(line) || !trims) this.blocks.push(line);
    [this.line, this.open, this.endsWithSpace] = [element("p"), [], false];
  }
}

/** Takes spaces and line breaks off one end. */
function trim(parent: Element, side: "firstChild" | "lastChild"): void {
  for (let node = parent[side]; node; node = parent[side]) {
    if (node instanceof Text) node.data = side === "firstChild" ? node.data.trimStart() : node.data.trimEnd();
    else if (node instanceof Element) trim(node, side);
    if (!isBlank(node)) return;
    node.remove();
  }
}

/** Where an item can't stay one, its number and its tick become text. */
function spellOut(item: Element): void {
  const [number, box] = [numberOf(item), boxOf(item)];
  box?.replaceWith(box.defaultChecked ? "☑" : "☐");
  if (number !== undefined) item.prepend(`${number}. `);
}

/** The inline content of `blocks`, with a separator where one ended and the next began. */
export function flatten(blocks: Element[], separator: () => Node | string): DocumentFragment {
  const flat = new DocumentFragment();
  let isBroken = false;
  const visit = (node: Node): void => {
    if (
      node instanceof Element &&
      (isBlock(node) || (node.querySelector(`${BLOCK},br`) && typeof separator() === "string"))
    ) {
      isBroken ||= isBlock(node);
      for (const child of [...node.childNodes]) visit(child);
      isBroken ||= isBlock(node);
    } else if (node.nodeName === "BR") {
      isBroken = true;
    } else if (!isBlank(node) || (!isBroken && node instanceof Text)) {
      if (isBroken && flat.hasChildNodes()) flat.append(separator());
      isBroken = false;
      const isCode = node.parentElement?.closest("pre") && node.textContent?.includes("\n");
      if (!isCode) return void flat.append(node);
      for (const [i, line] of (node.textContent ?? "").split("\n").entries())
        flat.append(...(i ? [separator()] : []), line);
    }
  };
  for (const block of blocks) block.querySelectorAll("li").forEach(spellOut);
  blocks.forEach(visit);
  return flat;
}
