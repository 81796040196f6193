import { markAsMessage } from "./components";
import { MarkdownStream } from "./markdown-stream";

const TAGS = ["div", "span", "section", "article"];
const ATTRIBUTES = ["class", "title", "lang", "dir"];

/** A part of an answer: its own text, then the regions inside it. */
export class Region {
  readonly element: HTMLElement;
  readonly depth: number;
  children: Region[] = [];
  markdown: MarkdownStream;
  /** If set, it is also set on all descendants. */
  done = false;

  constructor(
    readonly id: string,
    readonly parent?: Region,
    tag = "div",
    attributes: Record<string, string> = {},
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    const allowed = TAGS.includes(tag);
    this.element = document.createElement(allowed ? tag : "div");
    this.element.dataset.htmdRegion = id;
    for (const name of ATTRIBUTES) {
      if (allowed && name in attributes) this.element.setAttribute(name, attributes[name]);
    }
    if (tag === "chat-message") markAsMessage(this.element, attributes);
    this.markdown = new MarkdownStream(this.element);
    parent?.children.push(this);
    parent?.element.append(this.element);
  }

  /** This region and its descendants, in reading order. */
  *all(): Generator<Region> {
    yield this;
    for (const child of this.children) yield* child.all();
  }

  finish(): void {
    this.done = true;
    this.element.dataset.htmdDone = "";
    this.markdown.end();
  }

  /** Empties and reopens the region. */
  reset(): void {
    this.done = false;
    delete this.element.dataset.htmdDone;
    this.children = [];
    this.element.replaceChildren();
    this.markdown = new MarkdownStream(this.element);
  }
}
