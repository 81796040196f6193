import type { Links } from "marked";
import { lex } from "../markdown";
import { element } from "../ui/dom";
import { build } from "./build";
import type { Block } from "./lex";
import { patchChildren } from "./patch";
import { provisional } from "./provisional";
import { MAX_BLOCK, splitBlock } from "./split";

/** How much source goes into one group of blocks, which the browser skips while it is out of view. */
const GROUP_CHARACTERS = 32_768;
const CHARACTERS_PER_LINE = 50;

/**
 * Renders Markdown as it arrives, at the start of an element. A block that can no longer change is
 * never looked at again, so the whole takes linear time.
 */
export class MarkdownStream {
  source = "";
  isBehind = false;

  #group = newGroup();
  #groups = [this.#group];
  /** The source that has not been rendered yet, and before it the source of the blocks that may still change. */
  #pending = "";
  #open = "";
  /** Nodes, and characters of source, in the group's closed blocks. */
  #closed = { nodes: 0, characters: 0 };
  /** Set while the first open block goes on from one that was split. */
  #continuing?: { nodeName: string; nextNumber: number };
  #links: Links = Object.create(null);
  /** A link was defined after a closed block may have used it. */
  #needsSecondPass = false;
  #ended = false;

  constructor(parent: Element) {
    parent.prepend(this.#group);
  }

  write(text: string): void {
    this.source += text;
    this.#pending += text;
  }

  end(): void {
    this.#ended = true;
  }

  /** Renders up to that many more characters. Gives the number that it had to go through. */
  render(characters: number): number {
    this.#open = (this.#open + this.#pending.slice(0, characters)).replaceAll("\r\n", "\n");
    this.#pending = this.#pending.slice(characters);
    const work = this.#open.length;
    const isFinal = this.#ended && !this.#pending;

    const closed = this.#closeBlocks(isFinal);
    // While more text is waiting, the open blocks would be out of date before they were painted.
    const nodes = this.#pending ? closed : [...closed, ...this.#build(this.#openBlocks())];
    if (nodes.length > 0 || !this.#pending) patchChildren(this.#group, this.#closed.nodes, nodes);
    this.#closed.nodes += closed.length;
    if (this.#closed.characters > GROUP_CHARACTERS && !isFinal) this.#startGroup();
    if (isFinal && this.#needsSecondPass) this.#restart();
    this.isBehind = this.#pending !== "";
    return work;
  }

  /** Takes from the open source what is final or too long, and gives its nodes. */
  #closeBlocks(isFinal: boolean): Node[] {
    const blocks = this.#lex(this.#open);
    if (isFinal) return this.#close(blocks, this.#open.length);
    const isLong = this.#open.length > MAX_BLOCK;
    const firstOpen = Math.max(0, isLong ? blocks.length - 1 : lastFreshStart(blocks, this.#open));
    const nodes = this.#close(blocks.slice(0, firstOpen), blocks[firstOpen]?.start ?? 0);
    if (this.#open.length <= MAX_BLOCK) return nodes;
    return [...nodes, ...(blocks.length > 0 ? this.#split(blocks[firstOpen]) : this.#close([], this.#open.length))];
  }

  #split({ token }: Block): Node[] {
    const [first, second] = splitBlock(this.#open, token);
    const nodes = this.#close(this.#lex(first), first.length);
    const last = nodes.at(-1);
    this.#open = second;
    if (last instanceof HTMLElement) {
      last.dataset.htmdContinues = "";
      const nextNumber = last instanceof HTMLOListElement ? last.start + last.children.length : 1;
      this.#continuing = { nodeName: last.nodeName, nextNumber };
    }
    return nodes;
  }

  #close(blocks: Block[], length: number): Node[] {
    this.#noteLinks(this.#open.slice(0, length));
    const nodes = this.#build(blocks);
    if (blocks.length > 0) this.#continuing = undefined;
    this.#open = this.#open.slice(length);
    this.#closed.characters += length;
    return nodes;
  }

  #noteLinks(closedSource: string): void {
    if (!closedSource.includes("]:")) return;
    const defined: Links = Object.create(this.#links);
    lex(closedSource, defined);
    Object.assign(this.#links, defined);
    this.#needsSecondPass ||= Object.keys(defined).length > 0 && (this.#closed.nodes > 0 || this.#groups.length > 1);
  }

  #openBlocks(): Block[] {
    const blocks = this.#lex(this.#open);
    const last = blocks.at(-1);
    const shown = last ? provisional(this.#open, last.token) : this.#open;
    return shown === this.#open ? blocks : this.#lex(shown);
  }

  /** A definition counts for later text only once its block is closed, since its address may be half written. */
  #lex(source: string): Block[] {
    return lex(source, Object.create(this.#links));
  }

  #build(blocks: Block[]): Node[] {
    const nodes = build(blocks.map(({ token }) => token));
    const [first] = nodes;
    if (!this.#continuing || first?.nodeName !== this.#continuing.nodeName) return nodes;
    if (first instanceof HTMLOListElement) first.start = this.#continuing.nextNumber;
    if (first instanceof HTMLTableElement) first.deleteTHead();
    return nodes;
  }

  #startGroup(): void {
    const full = this.#group;
    this.#group = newGroup();
    this.#groups.push(this.#group);
    this.#group.append(...Array.from(full.childNodes).slice(this.#closed.nodes));
    full.after(this.#group);
    full.style.contentVisibility = "auto";
    full.style.containIntrinsicBlockSize = `auto ${Math.round(this.#closed.characters / CHARACTERS_PER_LINE)}lh`;
    this.#closed = { nodes: 0, characters: 0 };
  }

  /** Goes through the text again, now that all link definitions are known. */
  #restart(): void {
    for (const group of this.#groups.splice(1)) group.remove();
    this.#group = this.#groups[0];
    this.#group.removeAttribute("style");
    this.#closed = { nodes: 0, characters: 0 };
    this.#needsSecondPass = false;
    this.#pending = this.source;
  }
}

/** The last block that no more text can join to the one before it, and that parses the same on its own. */
function lastFreshStart(blocks: Block[], source: string): number {
  // A block's first two lines tell what it is. A link definition affects the line after it.
  const decided = source.lastIndexOf("\n", source.lastIndexOf("\n") - 1);
  return blocks.findLastIndex(({ start }, index) => start <= decided && blocks[index - 1]?.token.type !== "def");
}

function newGroup(): HTMLElement {
  return element("div", { "data-htmd-content": "" });
}
