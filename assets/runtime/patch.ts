/** Applies the app's list of DOM operations, and keeps focus, caret and selection where they were. */

import {
  bearingOf,
  followWords,
  holdEmptyLine,
  isEmptyLine,
  isFieldFocused,
  lineOf,
  type Point,
  select,
  selectionEnds,
} from "./caret";
import { overrule, rivalsOf } from "./choices";
import { authoredCopy } from "./frozen";
import { type Branch, contentOf, type Leaf, Marks, type Mirror, type Twig } from "./mirror";
import { isCode, isFrozen, isUnsaved, needsReload } from "./regions";
import { editText, setAttribute, syncTextArea, type TextEdit } from "./values";

type Path = number[];

/** Paths and indexes are those of the mirror before any operation. */
export type Op =
  | { op: "attr"; at: Path; name: string; value?: string }
  | { op: "text"; at: Path; edits: TextEdit[] }
  | { op: "remove"; at: Path; count?: number }
  | { op: "insert"; parent: Path; before: number; html: string; name?: string; holds?: Path[] }
  | { op: "move"; at: Path; parent: Path; before: number };

const nodesOf = (twig: Twig): ChildNode[] => (twig.element ? [twig.element] : twig.nodes);

/** A list of operations, bound to the nodes that they are about. */
export class Patch {
  readonly touched = new Marks();
  readonly newScripts: Element[] = [];
  readonly removed: Element[] = [];
  /** The elements that show a change. */
  readonly changed = new Set<Element>();
  /**
   * A block of data was left as it is until the reload. Code that has read it may write it back, and
   * only against the old text does that merge without erasing the change.
   */
  leavesData = false;
  private readonly chosen: Element[] = [];
  private readonly uprooted = new Set<Twig>();
  private readonly steps: (() => void)[] = [];
  /** Says of a node whether a caret at some offset in it loses its place. The innermost node decides. */
  private readonly unsteady = new Map<Node, (offset: number) => boolean>();

  constructor(
    private readonly mirror: Mirror,
    ops: Op[],
  ) {
    for (const op of ops) {
      const { element } = this.find("parent" in op ? op.parent : op.at.slice(0, -1)).twig as Branch;
      if (needsReload(element) && !isCode(element)) this.leavesData = true;
      else this.steps.push(this.bind(op));
    }
  }

  /** Whether applying this would overwrite or swallow one of these changes. */
  overlaps(changes: Marks): boolean {
    for (const part of ["tags", "contents"] as const) {
      if ([...changes[part]].some((branch) => this.touched[part].has(branch))) return true;
    }
    for (const start of changes.all()) {
      for (let branch: Branch | undefined = start; branch; branch = branch.parent) {
        if (this.uprooted.has(branch)) return true;
      }
    }
    // A node that the page has moved or removed is read afresh, along with whatever this did to it.
    return this.touched.all().some((start) => !this.isCurrent(start));
  }

  apply(): void {
    const keepSelection = this.holdSelection();
    for (const step of this.steps) step();
    this.showFrozen();
    keepSelection();
  }

  /** Call once the patch has been reported. Where it chose one option and the person another, the person's stays. */
  keepChoices(): void {
    for (const theirs of this.chosen) {
      const isMine = (rival: Element): boolean => {
        const branch = this.mirror.branchOf(rival);
        return !!branch && !this.touched.tags.has(branch) && / (selected|checked)="/.test(branch.open);
      };
      const mine = rivalsOf(theirs).find(isMine);
      if (mine) overrule(theirs, mine);
    }
  }

  private isCurrent(start: Branch): boolean {
    for (let branch = start; branch.parent; branch = branch.parent) {
      if (
        this.mirror.branchOf(branch.element) !== branch ||
        branch.element.parentNode !== contentOf(branch.parent.element)
      )
        return false;
    }
    return true;
  }

  private find(path: Path): { twig: Twig; parent: Branch } {
    let parent = this.mirror.root;
    let twig: Twig = parent;
    for (const index of path) {
      parent = twig as Branch;
      twig = parent.children[index] as Twig;
    }
    return { twig, parent };
  }

  private bind(op: Op): () => void {
    if (op.op === "insert") {
      const place = this.place(op.parent, op.before);
      const held = (op.holds ?? []).map((path) => this.uproot(path).element as Element);
      return () => this.insert(place, op.html, op.name, held);
    }
    const { twig, parent } = this.find(op.at);
    if (op.op === "attr") {
      const { element } = twig as Branch;
      this.touched.tags.add(twig as Branch);
      this.changed.add(element);
      if (op.value !== undefined && /^(selected|checked)$/.test(op.name)) this.chosen.push(element);
      return () => setAttribute(element, op.name, op.value);
    }
    this.touched.contents.add(parent);
    if (op.op === "text") {
      this.changed.add(parent.element);
      let start = 0;
      for (const node of (twig as Leaf).nodes) {
        const base = start;
        this.unsteady.set(node, (offset) => op.edits.some((e) => e.from < base + offset && base + offset <= e.to));
        start += node.length;
      }
      return () => editText(twig as Leaf, parent.element, op.edits);
    }
    if (op.op === "move") {
      const place = this.place(op.parent, op.before);
      const element = this.uproot(op.at).element as Element;
      this.changed.add(element);
      return () => this.move(element, place);
    }
    const first = op.at.at(-1) as number;
    const twigs = parent.children.slice(first, first + (op.count ?? 1));
    for (const each of twigs) {
      this.uprooted.add(each);
      if (each.element) this.removed.push(each.element);
      for (const node of nodesOf(each)) this.unsteady.set(node, () => true);
    }
    return () => {
      for (const node of twigs.flatMap(nodesOf)) node.remove();
      if (!twig.element) syncTextArea(parent.element, "");
    };
  }

  /** Notes that an element will move. */
  private uproot(path: Path): Twig {
    const { twig, parent } = this.find(path);
    this.touched.contents.add(parent);
    this.uprooted.add(twig);
    this.unsteady.set(twig.element as Element, () => false);
    return twig;
  }

  private place(path: Path, index: number): Place {
    const parent = this.find(path).twig as Branch;
    this.touched.contents.add(parent);
    const next = parent.children[index];
    return { parent: parent.element, before: next ? (nodesOf(next)[0] ?? null) : null };
  }

  private insert({ parent, before }: Place, html: string, marker: string | undefined, held: Element[]): void {
    // A new custom element would run its constructor, and a new root would make a head and a body.
    const needsStandIn = parent instanceof HTMLElement && /-|^html$/.test(parent.localName);
    const context = document.createElementNS(parent.namespaceURI, needsStandIn ? "div" : parent.localName);
    context.innerHTML = html;
    const parsed = context instanceof HTMLTemplateElement ? context.content : context;
    const slots = marker ? commentsIn(parsed).filter((comment) => comment.data === marker) : [];
    const fragment = new DocumentFragment();
    for (const node of [...parsed.childNodes]) {
      if (node instanceof Element) {
        // The mirror would never have it, so each later patch would insert it again.
        if (isUnsaved(node)) continue;
        if (held.length === 0) this.mirror.prepare(node);
        this.newScripts.push(...[node, ...node.querySelectorAll("script")].filter(isCode));
      }
      if (node instanceof Element || node.textContent?.trim())
        this.changed.add(node instanceof Element ? node : parent);
      fragment.append(node);
    }
    contentOf(parent).insertBefore(fragment, before);
    syncTextArea(parent, undefined);
    for (const [i, slot] of slots.entries()) {
      this.move(held[i] as Element, { parent: slot.parentNode as Element, before: slot });
      slot.remove();
    }
  }

  private move(node: Element, { parent, before }: Place): void {
    const content: Mover = before?.parentNode ?? contentOf(parent);
    const focused = node.contains(document.activeElement) ? (document.activeElement as HTMLElement) : undefined;
    const ends = isFieldFocused() ? undefined : selectionEnds();
    this.mirror.forget(node);
    if (content.moveBefore && content.isConnected && node.isConnected) content.moveBefore(node, before);
    else content.insertBefore(node, before);
    focused?.focus({ preventScroll: true });
    if (ends?.every((end) => node.contains(end.node))) select(...ends);
  }

  /** Operations on a frozen region land in its authored copy, so the page gets that anew. */
  private showFrozen(): void {
    const regions = new Set<Element>();
    for (const start of [...this.touched.contents, ...[...this.touched.tags].map((branch) => branch.parent)]) {
      for (let branch = start; branch; branch = branch.parent) {
        if (branch.element.isConnected && isFrozen(branch.element)) regions.add(branch.element);
      }
    }
    for (const region of regions) region.replaceChildren(...document.importNode(authoredCopy(region), true).childNodes);
  }

  private holdSelection(): () => void {
    const ends = isFieldFocused() ? undefined : selectionEnds();
    const rescues = ends?.map((end) => this.rescue(end));
    if (!rescues?.some(Boolean)) return () => {};
    const focused = document.activeElement;
    return () => {
      const now = selectionEnds();
      const [anchor, focus] = rescues.map((rescue, i) => rescue?.() ?? now?.[i]);
      if (!anchor || !focus) return;
      if (!focused?.isConnected)
        lineOf(anchor.node).closest<HTMLElement>("[contenteditable], [editable]")?.focus({ preventScroll: true });
      select(anchor, focus);
    };
  }

  private rescue(point: Point): (() => Point | undefined) | undefined {
    const line = lineOf(point.node);
    if (isEmptyLine(line)) return holdEmptyLine(line);
    let node: Node | null = point.node;
    while (node && !this.unsteady.has(node)) node = node.parentNode;
    if (!node || !this.unsteady.get(node)?.(point.offset)) return undefined;
    const bearing = bearingOf(point, line);
    return () => followWords(bearing, line, [...this.changed]);
  }
}

interface Place {
  parent: Element;
  before: Node | null;
}

type Mover = ParentNode & { moveBefore?: (node: Node, before: Node | null) => void };

function commentsIn(node: Node): Comment[] {
  if (node instanceof Comment) return [node];
  return [...(node instanceof HTMLTemplateElement ? node.content : node).childNodes].flatMap(commentsIn);
}
