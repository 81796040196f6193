/** Applies the app's list of DOM operations, and keeps focus, caret and selection where they were. */

import { bearingOf, isFieldFocused, type Point, pointAt, select, selectionEnds } from "./caret";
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
  | { op: "remove"; at: Path }
  | { op: "insert"; parent: Path; before: number; html: string }
  | { op: "move"; at: Path; parent: Path; before: number };

const nodesOf = (twig: Twig): ChildNode[] => (twig.element ? [twig.element] : twig.nodes);

/** A list of operations, bound to the nodes that they are about. */
export class Patch {
  readonly touched = new Marks();
  readonly inserted: Element[] = [];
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
  /** Nodes in which a caret doesn't survive, each with an element that does. */
  private readonly unsteady = new Map<Node, (offset: number) => Element | undefined>();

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
      return () => this.insert(place, op.html);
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
    const survivor = parent.parent?.element ?? parent.element;
    if (op.op === "text") {
      this.changed.add(parent.element);
      let start = 0;
      for (const node of (twig as Leaf).nodes) {
        const base = start;
        this.unsteady.set(node, (offset) =>
          op.edits.some((e) => e.from < base + offset && base + offset <= e.to) ? survivor : undefined,
        );
        start += node.length;
      }
      return () => editText(twig as Leaf, parent.element, op.edits);
    }
    this.uprooted.add(twig);
    if (op.op === "move") {
      const place = this.place(op.parent, op.before);
      if (twig.element) this.changed.add(twig.element);
      return () => this.move(nodesOf(twig), place);
    }
    if (twig.element) this.removed.push(twig.element);
    for (const node of nodesOf(twig)) this.unsteady.set(node, () => survivor);
    return () => {
      for (const node of nodesOf(twig)) node.remove();
      if (!twig.element) syncTextArea(parent.element, "");
    };
  }

  private place(path: Path, index: number): Place {
    const parent = this.find(path).twig as Branch;
    this.touched.contents.add(parent);
    const next = parent.children[index];
    return { parent: parent.element, before: next ? (nodesOf(next)[0] ?? null) : null };
  }

  private insert({ parent, before }: Place, html: string): void {
    // A new custom element would run its constructor, and a new root would make a head and a body.
    const needsStandIn = parent instanceof HTMLElement && /-|^html$/.test(parent.localName);
    const context = document.createElementNS(parent.namespaceURI, needsStandIn ? "div" : parent.localName);
    context.innerHTML = html;
    const parsed = context instanceof HTMLTemplateElement ? context.content : context;
    const fragment = new DocumentFragment();
    for (const node of [...parsed.childNodes]) {
      if (node instanceof Element) {
        // The mirror would never have it, so each later patch would insert it again.
        if (isUnsaved(node)) continue;
        this.mirror.prepare(node);
        this.inserted.push(node);
      }
      if (node instanceof Element || node.textContent?.trim())
        this.changed.add(node instanceof Element ? node : parent);
      fragment.append(node);
    }
    contentOf(parent).insertBefore(fragment, before);
    syncTextArea(parent, undefined);
  }

  private move(nodes: ChildNode[], { parent, before }: Place): void {
    const content: ParentNode & { moveBefore?: (node: Node, before: Node | null) => void } = contentOf(parent);
    for (const node of nodes) {
      const focused = node.contains(document.activeElement) ? (document.activeElement as HTMLElement) : undefined;
      const ends = isFieldFocused() ? undefined : selectionEnds();
      this.mirror.forget(node);
      if (content.moveBefore && content.isConnected && node.isConnected) content.moveBefore(node, before);
      else content.insertBefore(node, before);
      focused?.focus({ preventScroll: true });
      if (ends?.every((end) => node.contains(end.node))) select(...ends);
    }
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
    return () => {
      const now = selectionEnds();
      const [anchor, focus] = rescues.map((rescue, i) => rescue?.() ?? now?.[i]);
      if (anchor && focus) select(anchor, focus);
    };
  }

  private rescue(point: Point): (() => Point | undefined) | undefined {
    for (let node: Node | null = point.node; node; node = node.parentNode) {
      const scope = this.unsteady.get(node)?.(point.offset);
      if (scope) {
        const bearing = bearingOf(point, scope);
        return () => pointAt(bearing, scope);
      }
    }
    return undefined;
  }
}

interface Place {
  parent: Element;
  before: Node | null;
}
