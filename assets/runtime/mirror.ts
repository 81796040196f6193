/**
 * The mirror is the page as the app last heard of it: a tree that knows each node's HTML and size.
 * With it a change is reported as a few splices, at a cost that doesn't grow with the page.
 */

import { commonEnds } from "./common-ends";
import { authoredCopy } from "./frozen";
import { isFrozen, isUnsaved } from "./regions";
import {
  byteLength,
  closeTag,
  commentText,
  eatsNewline,
  escapeText,
  isPersisted,
  isRaw,
  isVoid,
  openTag,
  rawText,
} from "./serialize";

const DOCTYPE = "<!DOCTYPE html>";
const EMPTY_STYLE = ' style=""';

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

/** Branches whose start tag, and whose list of children, differ from the page. */
export class Marks {
  readonly tags = new Set<Branch>();
  readonly contents = new Set<Branch>();

  all(): Branch[] {
    return [...this.tags, ...this.contents];
  }
}

/** The node whose children are saved as the element's. */
export function contentOf(element: Element): Element | DocumentFragment {
  if (element instanceof HTMLTemplateElement) return element.content;
  return isFrozen(element) ? authoredCopy(element) : element;
}

export function htmlOf(twig: Twig): string {
  if (!twig.element) return twig.html;
  let html = twig.open;
  for (const child of twig.children) html += htmlOf(child);
  return html + closeTag(twig.element);
}

export class Mirror {
  readonly root: Branch;
  private readonly branches = new WeakMap<Node, Branch>();
  private readonly prepared = new WeakMap<Element, Branch>();

  /** `watch` is given each template's content, which observers of the document don't see. */
  constructor(private readonly watch: (content: DocumentFragment) => void) {
    this.root = this.grow(document.documentElement, undefined);
  }

  html(): string {
    return DOCTYPE + htmlOf(this.root);
  }

  /** The branch of an element or of a template's content, if it is saved. */
  branchOf(node: Node | null): Branch | undefined {
    return node ? this.branches.get(node) : undefined;
  }

  /** Makes the next refresh of its parent read the node afresh: it was moved, and may have changed unseen. */
  forget(node: Node): void {
    this.branches.delete(node);
  }

  /** Records an element before it enters the page, where custom elements may add to it. */
  prepare(element: Element): void {
    this.prepared.set(element, this.grow(element, undefined));
  }

  /** Rereads what is marked, and returns how the snapshot changed. */
  refresh(marks: Marks): Splice[] {
    const affected = new Set<Branch>();
    for (const start of marks.all()) {
      for (let branch: Branch | undefined = start; branch && !affected.has(branch); branch = branch.parent)
        affected.add(branch);
    }
    const splices: Splice[] = [];
    const visit = (branch: Branch, start: number): void => {
      const reread = marks.contents.has(branch);
      const before = branch.children;
      if (reread) branch.children = this.childrenOf(branch);
      if (marks.tags.has(branch)) {
        let open = openTag(branch.element);
        // A script that sets a style and takes it off again leaves this behind.
        if (!branch.open.includes(EMPTY_STYLE)) open = open.replace(EMPTY_STYLE, "");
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

  private grow(element: Element, parent: Branch | undefined): Branch {
    const branch: Branch = { element, parent, open: openTag(element), children: [], size: 0 };
    branch.children = this.childrenOf(branch);
    branch.size = byteLength(branch.open) + byteLength(closeTag(element));
    for (const child of branch.children) branch.size += child.size;
    this.branches.set(element, branch);
    if (element instanceof HTMLTemplateElement) {
      this.branches.set(element.content, branch);
      this.watch(element.content);
    }
    return branch;
  }

  private childBranch(element: Element, parent: Branch): Branch {
    const prepared = this.prepared.get(element);
    if (prepared) {
      this.prepared.delete(element);
      prepared.parent = parent;
      return prepared;
    }
    const known = this.branches.get(element);
    return known?.parent === parent ? known : this.grow(element, parent);
  }

  private childrenOf(branch: Branch): Twig[] {
    const { element } = branch;
    const children: Twig[] = [];
    if (isVoid(element)) return children;
    const raw = isRaw(element);
    let run: Text[] = [];
    let text = element instanceof HTMLTextAreaElement && isPersisted(element) ? element.value : undefined;
    const endRun = (): void => {
      text ??= run.length === 1 ? (run[0] as Text).data : run.map((node) => node.data).join("");
      if (text) {
        if (raw) text = rawText(element, text);
        const padding = children.length === 0 && text[0] === "\n" && eatsNewline(element) ? "\n" : "";
        children.push(leaf(run, text, raw ? text : padding + escapeText(text)));
      }
      run = [];
      text = undefined;
    };
    for (let node = contentOf(element).firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) {
        run.push(node as Text);
      } else if (raw) {
        // A parser reads nothing but text here.
      } else if (node.nodeType === Node.COMMENT_NODE) {
        endRun();
        const data = commentText(node as Comment);
        children.push(leaf([node as Comment], data, `<!--${data}-->`));
      } else if (node.nodeType === Node.ELEMENT_NODE && !isUnsaved(node as Element)) {
        endRun();
        children.push(this.childBranch(node as Element, branch));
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
