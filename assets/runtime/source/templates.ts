/** Tells what a library has drawn from a template in the page's markup. Saved there, it would break the template for good. */

import { MARKUP, type Reads } from "../early/reads";
import type { Copy } from "./copy";
import { childrenOf, closest, isBlank, own, parentOf } from "./nodes";
import { topOfRendering } from "./rendering";
import { rowsOf } from "./row-marks";
import {
  isBound,
  isDrawnFrom,
  isFilled,
  isFilledIn,
  isPlaced,
  nestingOf,
  placeholdersIn,
  withoutStateClasses,
} from "./template-syntax";

/** Says whether a library has put a child in its element, or taken it out. */
type Judge = (child: Node) => boolean;

export class Templates {
  constructor(
    private readonly copy: Copy,
    private readonly reads: Reads | undefined,
  ) {}

  /** The changes that a library makes, and those in what it has made. */
  among(records: MutationRecord[]): Set<MutationRecord> {
    const byTarget = Map.groupBy(records, ({ target }) => target);
    const removedFrom = (parent: Node): Node[] => byTarget.get(parent)?.flatMap((one) => [...one.removedNodes]) ?? [];
    const hasMade = this.maker(removedFrom);
    const made = [...byTarget].flatMap(([target, together]) => {
      const twin = this.copy.twinOf(target);
      if (closest(target, "script, style")) return [];
      if (!twin) return hasMade(target) ? together : [];
      const firsts = Map.groupBy(together, ({ attributeName }) => attributeName);
      return together.filter((record) => {
        const { type, attributeName: name, addedNodes, removedNodes } = record;
        const old = firsts.get(name)?.[0]?.oldValue ?? null;
        if (name) return setsAttribute(target as Element, twin as Element, name, old);
        if (type === "characterData") return isFilledIn(twin.nodeValue, old) && !isRetyped(target);
        return !isBeingEdited(target) && [...addedNodes, ...removedNodes].every((child) => hasMade(child, target));
      });
    });
    return new Set(made);
  }

  /** Gives a test of whether a library has made a node. It holds until the page changes. */
  maker(removedFrom = (_: Node): Node[] => []): (node: Node, parent?: Node) => boolean {
    const judges = new Map<Node, Judge | undefined>();
    return (node, parent) => {
      const child = parent ? node : topOfRendering(this.copy, node);
      const place = parent ?? (child && parentOf(child));
      if (!child || !place) return false;
      if (!judges.has(place)) judges.set(place, this.#judgeOf(place, removedFrom(place)));
      return judges.get(place)?.(child) === true;
    };
  }

  /** Whether a library has a say in an element's children. */
  drawsIn(parent: Node): boolean {
    return this.#judgeOf(parent, []) !== undefined;
  }

  /** Whether a library may draw a node of the file anew. */
  isAround(node: Node): boolean {
    for (let at = this.copy.twinOf(node) ?? null; at; at = parentOf(at)) {
      if (isPlaced(at) || isFilled(at) || childrenOf(at).some(nestingOf)) return true;
    }
    return this.#wasRead(node);
  }

  /** Whether a script has read the markup around a node, as a library does that takes all of it for a template. */
  #wasRead(node: Node): boolean {
    for (let at: Node | null = node; at; at = parentOf(at)) if (this.reads?.of.get(at)?.has(MARKUP)) return true;
    return false;
  }

  #judgeOf(parent: Node, removed: Node[]): Judge | undefined {
    const twin = this.copy.twinOf(parent);
    if (!twin) return undefined;
    if (isFilled(twin) || this.#isRedrawn(parent, twin, removed)) return () => true;
    const children = childrenOf(twin);
    const patterns = children.filter(isPlaced);
    if (patterns.length === 0 && !children.some(nestingOf)) return undefined;
    const kinds = patterns.flatMap((pattern) => (pattern instanceof HTMLTemplateElement ? rowsOf(pattern) : [pattern]));
    const [enclosed, wereEnclosed] = [enclosedIn(childrenOf(parent)), enclosedIn(children)];
    return (child) => {
      const copied = this.copy.twinOf(child);
      if (copied) return isPlaced(copied) || wereEnclosed.has(copied) || isBlank(copied);
      if (enclosed.has(child) || (wereEnclosed.size > 0 && !parentOf(child))) return true;
      if (child instanceof Text) return !isBeingEdited(parent);
      return !(child instanceof Element) || kinds.some((kind) => isInstance(child, kind as Element));
    };
  }

  /** A row that a script only takes out to copy it is a pattern for the person's rows, which are their work. */
  #isRedrawn(parent: Node, twin: Node, removed: Node[]): boolean {
    const missing = childrenOf(twin).filter((child) => !this.copy.shown(child));
    const texts = isBeingEdited(parent) ? [] : missing.filter((child) => child instanceof Text);
    const source = missing.length > 0 && this.#wasRead(parent) ? missing : texts;
    return isDrawnFrom(source, () => [...childrenOf(parent), ...removed]);
  }
}

function isBeingEdited(node: Node): boolean {
  const focused = document.activeElement;
  return focused instanceof HTMLElement && own(focused).isContentEditable && own(focused).contains(node);
}

/** A library may fill in one text of an editor while the person types in another. */
const isRetyped = (text: Node): boolean =>
  isBeingEdited(text) && (!window.event || window.event instanceof InputEvent || getSelection()?.focusNode === text);

function setsAttribute(element: Element, twin: Element, name: string, old: string | null): boolean {
  const now = own(element).getAttribute(name);
  if (name === "class" && old !== now && withoutStateClasses(old) === withoutStateClasses(now)) return true;
  return isFilledIn(own(twin).getAttribute(name), old) || isBound(twin, name);
}

export function isInstance(element: Element, pattern: Element): boolean {
  const { localName, classList } = own(pattern);
  const isFixed = placeholdersIn(classList.value).length === 0;
  const hasClasses = !isFixed || [...classList].every((name) => own(element).classList.contains(name));
  return own(element).localName === localName && hasClasses;
}

/** The siblings that stand between a pair of Knockout's comments, with those. */
function enclosedIn(siblings: Node[]): Set<Node> {
  let depth = 0;
  return new Set(
    siblings.filter((node) => {
      const step = nestingOf(node);
      depth += step;
      return depth > 0 || step < 0;
    }),
  );
}
