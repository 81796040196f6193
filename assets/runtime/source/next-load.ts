/**
 * Works out what the next load would do if the file had a rendered node. A script that built the node without
 * looking for it builds it again. One that looked first and found nothing builds it only while the file has none.
 */

import { ALL, CHILDREN, FIRST, MARKUP, type Reads } from "../early/reads";
import type { Copy } from "./copy";
import { childrenOf, own, parentOf } from "./nodes";
import { topOfRendering } from "./rendering";

/** jQuery goes through all that is in an element before it empties it. That is no look at its rows. */
export const EVERYTHING = `${ALL}*`;

interface Search {
  root: ParentNode;
  selector: string;
  /** What it found on this load. */
  had: Node[];
}

export class NextLoad {
  constructor(
    private readonly copy: Copy,
    private readonly reads: Reads,
  ) {}

  /** Whether scripts searched for an outermost rendered node before they made it: in vain, or among rows like it. */
  notices(top: Node): boolean {
    if (!(top instanceof Element)) return this.reads.of.get(parentOf(top) as Node)?.has(CHILDREN) === true;
    const isLike = (other: Node): boolean =>
      !(top instanceof HTMLButtonElement) && parentOf(other) === parentOf(top) && isSameTag(other, top);
    return this.#searchesAround(parentOf(top)).some((search) =>
      search.had.length === 0
        ? resultsOf(search).some((found) => own(top).contains(found))
        : search.had.some(isLike) && search.had.every((node) => this.copy.twinOf(node)),
    );
  }

  /** Whether a search that the load made in vain would now find something in this element. */
  looksIn(list: Element): boolean {
    const finds = (search: Search): boolean =>
      resultsOf(search).some((found) => found !== list && own(list).contains(found));
    return this.#searchesAround(list).some((search) => search.had.length === 0 && finds(search));
  }

  /** Whether a search of the load would find this row, or something in it. */
  findsRows(row: Element): boolean {
    const finds = (search: Search): boolean => resultsOf(search).some((found) => own(row).contains(found));
    return this.#searchesAround(parentOf(row)).some(finds);
  }

  /**
   * The rendered nodes that scripts made because they found none, where this node is or was one of them.
   * `parent` is given for a child of one of the file's elements, which may have left it.
   */
  seedsWith(node: Node, parent?: Node): Node[] {
    const top = parent ? node : topOfRendering(this.copy, node);
    const place = parent ?? (top && parentOf(top));
    if (!(top instanceof Element) || !place) return [];
    const searches = this.#searchesAround(place).filter(({ had }) => had.length === 0);
    if (searches.length === 0) return [];
    const hasLeft = parentOf(top) !== place;
    const likes = new Set<Node | undefined>(
      hasLeft ? childrenOf(place).filter((other) => isSameTag(other, top)) : [top],
    );
    return searches.flatMap((search) => {
      const tops = resultsOf(search).flatMap((found) =>
        this.copy.twinOf(found) ? [] : (topOfRendering(this.copy, found) ?? []),
      );
      const isOne = tops.some((other) => likes.has(other)) || (hasLeft && own(top).matches(search.selector));
      return isOne ? [...new Set(tops)] : [];
    });
  }

  #searchesAround(place: Node | null): Search[] {
    const searches: Search[] = [];
    for (let root = place; root; root = parentOf(root)) {
      for (const [what, had] of this.reads.of.get(root) ?? []) {
        if ((what[0] === ALL && what !== EVERYTHING) || what[0] === FIRST)
          searches.push({ root: root as ParentNode, selector: what.slice(1), had });
        if (what === MARKUP && root === place && !mayAppendMarkup())
          searches.push({ root: root as ParentNode, selector: CHILDREN.slice(1), had });
      }
    }
    return searches;
  }
}

/** `innerHTML +=` reads an element too, but not to learn whether it is empty. A script in another file may do that. */
const mayAppendMarkup = (): boolean =>
  [...document.scripts].some(({ src, text }) => (src ? !src.includes("/_/") : /innerHTML\s*\+=/.test(text)));

/** Whether scripts have been given this node, or one in it. */
export const wasFound = (reads: Reads | undefined, node: Node): boolean =>
  reads?.of.has(node) === true || childrenOf(node).some((child) => wasFound(reads, child));

/** Whether scripts have found nodes of the file in an element. They may also search what they have drawn there, as for its buttons. */
export function hasFoundSource(copy: Copy, reads: Reads, element: Node): boolean {
  const searches = [...(reads.of.get(element) ?? [])];
  return searches.some(([what, found]) => what !== EVERYTHING && found.some((node) => copy.twinOf(node)));
}

const resultsOf = ({ root, selector }: Search): Element[] => [...own(root).querySelectorAll(selector)];
const isSameTag = (a: Node, b: Node): boolean => own(a).nodeName === own(b).nodeName;
