/** Finds quoted passages in the page. White space is ignored, since the source and the DOM differ in it. */
import { isUnsaved } from "../regions";
import type { Quote } from "../ui/choice";

const CONTEXT_LENGTHS = [48, 16, 6, 0];
const NEIGHBOURS = 40;
const UNSEEN = /^(script|style|template|noscript)$/;

const squeezed = (text: string): string => text.replace(/\s+/g, "");

export class PageText {
  private text = "";
  private readonly nodes: { node: Text; start: number }[] = [];

  constructor() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
      if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
      return UNSEEN.test(node.localName) || isUnsaved(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
    });
    for (let node = walker.nextNode() as Text | null; node; node = walker.nextNode() as Text | null) {
      const letters = squeezed(node.data);
      if (letters) this.nodes.push({ node, start: this.text.length });
      this.text += letters;
    }
  }

  /** The passage's range, which is collapsed if it has no words in the page. */
  find(quote: Quote): Range | undefined {
    const words = quote.isSource ? "" : squeezed(quote.current).replace(/…$/, "");
    for (const length of CONTEXT_LENGTHS) {
      const before = length ? squeezed(quote.before).slice(-length) : "";
      const after = squeezed(quote.after).slice(0, length);
      for (const [head, tail] of [
        [before, after],
        [before, ""],
        ["", after],
      ] as [string, string][]) {
        const start = this.nearest(head + words + tail, quote.position);
        if (start !== undefined) return this.range(start + head.length, words.length);
      }
    }
    return undefined;
  }

  /** The texts before and after one of the page's. */
  around(node: Node): Text[] {
    const at = this.nodes.findIndex((each) => each.node === node);
    return this.nodes.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS).map((each) => each.node);
  }

  private nearest(wanted: string, position: number): number | undefined {
    const expected = (this.text.length * position) / 100;
    const found = wanted ? [this.text.lastIndexOf(wanted, expected), this.text.indexOf(wanted, expected)] : [];
    return found.filter((at) => at >= 0).sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected))[0];
  }

  private range(start: number, length: number): Range {
    const range = new Range();
    const last = this.letter(Math.max(0, start + length - 1));
    range.setEnd(last.node, last.offset + (start + length > 0 ? 1 : 0));
    if (length === 0) {
      range.collapse();
    } else {
      const first = this.letter(start);
      range.setStart(first.node, first.offset);
    }
    return range;
  }

  private letter(index: number): { node: Text; offset: number } {
    const { node, start } = this.nodes.findLast(({ start }) => start <= index) as (typeof this.nodes)[number];
    let offset = -1;
    for (let left = index - start; left >= 0; ) if (/\S/.test(node.data[++offset] as string)) left--;
    return { node, offset };
  }
}
