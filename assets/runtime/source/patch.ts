/** Applies the app's list of operations to the copy, and has a view show each of them. */

import { isCode, needsReload } from "../regions";
import { setAttribute } from "./attributes";
import { parseWithin } from "./markup";
import { type Branch, type Leaf, Marks, type Mirror, type Twig } from "./mirror";
import { childrenOf, contentOf, own, parentOf, remove } from "./nodes";
import { editText, type TextEdit } from "./text";

type Path = number[];

/** Paths and indexes are those of the mirror before any operation. */
export type Op =
  | { op: "attr"; at: Path; name: string; value?: string }
  | { op: "text"; at: Path; edits: TextEdit[] }
  | { op: "remove"; at: Path; count?: number }
  | { op: "insert"; parent: Path; before: number; html: string; holds?: Path[]; name?: string }
  | { op: "move"; at: Path; parent: Path; before: number };

/** Hears of each change of the copy. All nodes are the copy's. */
export interface View {
  /** After the change. */
  attribute: (element: Element, name: string, before: string | null) => void;
  /** Before the change. */
  text: (parent: Element, leaf: Leaf, edits: TextEdit[]) => void;
  /** Before the change. */
  removing: (parent: Element, node: ChildNode) => void;
  /** After the change. `held` are nodes that have moved into the new ones. */
  inserted: (parent: Element, nodes: ChildNode[], held: Set<Node>) => void;
  /** After the change. */
  moved: (parent: Element, node: ChildNode, from: Node | null) => void;
}

const nodesOf = (twig: Twig): ChildNode[] => (twig.element ? [twig.element] : twig.nodes);

/** A list of operations, bound to the nodes that they are about. */
export class Patch {
  readonly touched = new Marks();
  /**
   * A block of data was left as it is until the reload. Code that has read it may write it back, and
   * only against the old text does that merge without erasing the change.
   */
  leavesData = false;
  readonly #uprooted = new Set<Twig>();
  readonly #steps: ((view: View) => void)[] = [];

  constructor(
    private readonly mirror: Mirror,
    ops: Op[],
    sparesData: boolean,
  ) {
    for (const op of ops) {
      const { element } = this.#find("parent" in op ? op.parent : op.at.slice(0, -1)) as Branch;
      if (sparesData && needsReload(element) && !isCode(element)) this.leavesData = true;
      else this.#steps.push(this.#bind(op));
    }
  }

  /** Whether applying this would overwrite or swallow one of these changes. */
  overlaps(changes: Marks): boolean {
    for (const part of ["tags", "contents"] as const) {
      if ([...changes[part]].some((branch) => this.touched[part].has(branch))) return true;
    }
    // Options exclude each other, so a change of one is a change of all.
    if ([...changes.tags].some(({ element }) => /^(option|input)$/.test(element.localName))) return true;
    for (const start of changes.all()) {
      for (let branch: Branch | undefined = start; branch; branch = branch.parent) {
        if (this.#uprooted.has(branch)) return true;
      }
    }
    // A node that the person has moved or removed is read afresh, along with whatever this did to it.
    return this.touched.all().some((start) => !this.#isCurrent(start));
  }

  apply(view: View): void {
    for (const step of this.#steps) step(view);
  }

  #isCurrent(start: Branch): boolean {
    for (let branch = start; branch.parent; branch = branch.parent) {
      const isInPlace = parentOf(branch.element) === contentOf(branch.parent.element);
      if (!isInPlace || this.mirror.branchOf(branch.element) !== branch) return false;
    }
    return true;
  }

  #find(path: Path): Twig {
    return path.reduce<Twig>((twig, index) => (twig as Branch).children[index] as Twig, this.mirror.root);
  }

  #uproot(path: Path, count = 1): { from: Element; nodes: ChildNode[] } {
    const parent = this.#find(path.slice(0, -1)) as Branch;
    const index = path.at(-1) as number;
    const twigs = parent.children.slice(index, index + count);
    this.touched.contents.add(parent);
    for (const twig of twigs) this.#uprooted.add(twig);
    return { from: parent.element, nodes: twigs.flatMap(nodesOf) };
  }

  #bind(op: Op): (view: View) => void {
    switch (op.op) {
      case "attr": {
        const branch = this.#find(op.at) as Branch;
        this.touched.tags.add(branch);
        return (view) => {
          const before = own(branch.element).getAttribute(op.name);
          setAttribute(branch.element, op.name, op.value ?? null);
          view.attribute(branch.element, op.name, before);
        };
      }
      case "text": {
        const parent = this.#find(op.at.slice(0, -1)) as Branch;
        const leaf = this.#find(op.at) as Leaf;
        this.touched.contents.add(parent);
        return (view) => {
          view.text(parent.element, leaf, op.edits);
          editText(leaf.nodes, leaf.text, op.edits);
        };
      }
      case "remove": {
        const { from, nodes } = this.#uproot(op.at, op.count);
        return (view) => {
          for (const node of nodes) {
            view.removing(from, node);
            remove(node);
          }
        };
      }
      default:
        return this.#bindPlacing(op);
    }
  }

  #bindPlacing(op: Extract<Op, { parent: Path }>): (view: View) => void {
    const branch = this.#find(op.parent) as Branch;
    const parent = branch.element;
    const next = branch.children[op.before];
    const put = (node: Node): Node => own(contentOf(parent)).insertBefore(node, (next && nodesOf(next)[0]) ?? null);
    this.touched.contents.add(branch);
    if (op.op === "move") {
      const { from, nodes } = this.#uproot(op.at);
      return (view) => {
        for (const node of nodes) view.moved(parent, put(node) as ChildNode, from);
      };
    }
    const held = op.holds?.flatMap((path) => this.#uproot(path).nodes) ?? [];
    return (view) => {
      const nodes = parseWithin(parent, op.html);
      const markers = held.length > 0 ? nodes.flatMap((node) => commentsIn(node, op.name)) : [];
      for (const node of nodes) put(node);
      for (const [i, marker] of markers.entries()) marker.replaceWith(held[i] ?? "");
      view.inserted(parent, nodes, new Set(held));
    };
  }
}

function commentsIn(node: Node, text: string | undefined): Comment[] {
  if (node instanceof Comment) return node.data === text ? [node] : [];
  return childrenOf(node).flatMap((child) => commentsIn(child, text));
}
