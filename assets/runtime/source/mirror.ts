/**
 * The mirror is the copy as the app last heard of it: a tree that knows each node's HTML and size.
 * With it a change is reported as a few splices, at a cost that doesn't grow with the page.
 */

import { commonEnds } from "../common-ends";
import { contentOf, own } from "./nodes";
import {
  byteLength,
  closeTag,
  commentText,
  eatsNewline,
  escapeText,
  isRaw,
  isVoid,
  openTag,
  rawText,
} from "./serialize";

const DOCTYPE = "<!DOCTYPE html>";
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

/** Replaces UTF-8 bytes of the snapshot, counted after the splices before it. */
export interface Splice {
  from: number;
  to: number;
  text: string;
}

export interface Branch {
  element: Element;
  parent: Branch | undefined;
  open: string;
  children: Twig[];
  size: number;
}

/** A comment, or a run of text nodes that a parser would read as one. */
export interface Leaf {
  element?: undefined;
  nodes: CharacterData[];
  text: string;
  html: string;
  size: number;
}

export type Twig = Branch | Leaf;

/** Branches whose start tag, and whose list of children, differ from the copy. */
export class Marks {
  readonly tags = new Set<Branch>();
  readonly contents = new Set<Branch>();

  all(): Branch[] {
    return [...this.tags, ...this.contents];
  }
}

export function htmlOf(twig: Twig): string {
  if (!twig.element) return twig.html;
  let html = twig.open;
  for (const child of twig.children) html += htmlOf(child);
  return html + closeTag(twig.element);
}

export class Mirror {
  readonly root: Branch;
  readonly #branches = new WeakMap<Node, Branch>();

  /** Where the copy has changed since the last refresh. */
  #marks = new Marks();
  readonly #observer = new MutationObserver((records) => this.#note(records));

  constructor(root: Element) {
    this.root = this.#grow(root, undefined);
    this.#observer.observe(root, EVERYTHING);
  }

  get stale(): Marks {
    this.#note(this.#observer.takeRecords());
    return this.#marks;
  }

  takeStale(): Marks {
    const marks = this.stale;
    this.#marks = new Marks();
    return marks;
  }

  restoreStale(marks: Marks): void {
    this.#marks = marks;
  }

  /** For a mirror that is only read once. */
  stop(): void {
    this.#observer.disconnect();
  }

  html(): string {
    return DOCTYPE + htmlOf(this.root);
  }

  /** The branch of an element or of a template's content. */
  branchOf(node: Node | null): Branch | undefined {
    return node ? this.#branches.get(node) : undefined;
  }

  /** Rereads what is stale, and returns how the snapshot changed. */
  refresh(): Splice[] {
    const marks = this.takeStale();
    const affected = new Set<Branch>();
    for (const start of marks.all()) {
      for (let branch: Branch | undefined = start; branch && !affected.has(branch); branch = branch.parent)
        affected.add(branch);
    }
    const splices: Splice[] = [];
    const visit = (branch: Branch, start: number): void => {
      const reread = marks.contents.has(branch);
      const before = branch.children;
      if (reread) branch.children = this.#childrenOf(branch);
      if (marks.tags.has(branch)) {
        const open = openTag(branch.element);
        addSplice(splices, start, branch.open, open);
        branch.open = open;
      }
      const kept = reread ? new Set(before) : undefined;
      let offset = start + byteLength(branch.open);
      let passed = 0;
      let added = "";
      // Kept branches stay in order, so what lies between two of them is one replacement.
      const replaceUpTo = (next: Twig | undefined): void => {
        let removed = "";
        for (; passed < before.length && before[passed] !== next; passed++) removed += htmlOf(before[passed] as Twig);
        passed++;
        addSplice(splices, offset, removed, added);
        offset += byteLength(added);
        added = "";
      };
      for (const child of branch.children) {
        if (kept && !kept.has(child)) {
          added += htmlOf(child);
          continue;
        }
        if (kept) replaceUpTo(child);
        if (child.element && affected.has(child)) visit(child, offset);
        offset += child.size;
      }
      if (kept) replaceUpTo(undefined);
      branch.size = offset - start + byteLength(closeTag(branch.element));
    };
    if (affected.has(this.root)) visit(this.root, DOCTYPE.length);
    return splices;
  }

  #note(records: MutationRecord[]): void {
    for (const { type, target, addedNodes } of records) {
      // A node that the mirror doesn't have yet is read with its parent.
      const branch = this.branchOf(type === "characterData" ? target.parentNode : target);
      if (branch) this.#marks[type === "attributes" ? "tags" : "contents"].add(branch);
      for (const node of addedNodes) this.#branches.delete(node);
    }
  }

  #grow(element: Element, parent: Branch | undefined): Branch {
    const branch: Branch = { element, parent, open: openTag(element), children: [], size: 0 };
    branch.children = this.#childrenOf(branch);
    branch.size = byteLength(branch.open) + byteLength(closeTag(element));
    for (const child of branch.children) branch.size += child.size;
    this.#branches.set(element, branch);
    if (element instanceof HTMLTemplateElement) {
      this.#branches.set(element.content, branch);
      this.#observer.observe(element.content, EVERYTHING);
    }
    return branch;
  }

  #childBranch(element: Element, parent: Branch): Branch {
    const known = this.#branches.get(element);
    return known?.parent === parent ? known : this.#grow(element, parent);
  }

  #childrenOf(branch: Branch): Twig[] {
    const { element } = branch;
    const children: Twig[] = [];
    if (isVoid(element)) return children;
    const raw = isRaw(element);
    let run: Text[] = [];
    const endRun = (): void => {
      let text = run.length === 1 ? (run[0] as Text).data : run.map((node) => node.data).join("");
      if (text) {
        if (raw) text = rawText(element, text);
        const padding = children.length === 0 && text[0] === "\n" && eatsNewline(element) ? "\n" : "";
        children.push(leaf(run, text, raw ? text : padding + escapeText(text)));
      }
      run = [];
    };
    for (let node = own(contentOf(element)).firstChild; node; node = own(node).nextSibling) {
      if (node instanceof Text) {
        run.push(node);
      } else if (raw) {
        // A parser reads nothing but text here.
      } else if (node instanceof Comment) {
        endRun();
        const data = commentText(node);
        children.push(leaf([node], data, `<!--${data}-->`));
      } else if (node instanceof Element) {
        endRun();
        children.push(this.#childBranch(node, branch));
      }
    }
    endRun();
    return children;
  }
}

function leaf(nodes: CharacterData[], text: string, html: string): Leaf {
  return { nodes, text, html, size: byteLength(html) };
}

const isLowSurrogate = (code: number): boolean => (code & 0xfc00) === 0xdc00;

/** Adds the splice that turns `before`, which lies at `offset`, into `after`. */
function addSplice(splices: Splice[], offset: number, before: string, after: string): void {
  if (before === after) return;
  let { head, tail } = commonEnds(before, after);
  if (head > 0 && (isLowSurrogate(before.charCodeAt(head)) || isLowSurrogate(after.charCodeAt(head)))) head--;
  if (tail > 0 && isLowSurrogate(before.charCodeAt(before.length - tail))) tail--;
  const from = offset + byteLength(before.slice(0, head));
  splices.push({
    from,
    to: from + byteLength(before.slice(head, before.length - tail)),
    text: after.slice(head, after.length - tail),
  });
}
