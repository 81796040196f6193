/** Tells what a library has drawn from a template in the page's markup. Saved there, it would break the template for good. */

import { MARKUP, type Reads, TEXT } from "../early/reads";
import { classesChanged } from "./attributes";
import type { Copy } from "./copy";
import { childrenOf, closest, holds, isBlank, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { topOfRendering } from "./rendering";
import { rowsOf } from "./row-marks";
import {
  bindsClasses,
  isBound,
  isFilled,
  isFilledIn,
  isInstance,
  isPlaced,
  isPlaceholder,
  nestingOf,
  syntaxIn,
  syntaxLost,
  withoutStateClasses,
  writesText,
} from "./template-syntax";

/** Says whether a library has put a child in its element, or taken it out. */
type Judge = (child: Node) => boolean;

export class Templates {
  /** Selectors of the elements to which a library moves parts of a template, such as a modal. */
  #destinations: string[] | undefined;

  constructor(
    private readonly copy: Copy,
    private readonly reads: Reads | undefined,
  ) {}

  /** The changes that a library makes, and those in what it has made. */
  among(records: MutationRecord[]): Set<MutationRecord> {
    const byTarget = Map.groupBy(records, ({ target }) => target);
    const removed = new Map(
      [...byTarget].map(([target, all]) => [target, all.flatMap((one) => [...one.removedNodes])]),
    );
    const removedFrom = (parent: Node): Node[] => removed.get(parent) ?? [];
    const [hasMade, hasAdded] = [this.maker(removedFrom), this.maker(removedFrom, true)];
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
        if (isBeingEdited(target)) return false;
        const isAppended = removedFrom(target).length === 0;
        return isAppended
          ? [...addedNodes].every((child) => hasAdded(child, target))
          : [...addedNodes, ...removedNodes].every((child) => hasMade(child, target));
      });
    });
    return new Set(made);
  }

  /** Gives a test of whether a library has made a node. It holds until the page changes. */
  maker(removedFrom = (_: Node): Node[] => [], isAppended = false): (node: Node, parent?: Node) => boolean {
    const judges = new Map<Node, Judge | undefined>();
    return (node, parent) => {
      const child = parent ? node : topOfRendering(this.copy, node);
      const place = parent ?? (child && parentOf(child));
      if (!child || !place) return false;
      if (!judges.has(place)) judges.set(place, this.#judgeOf(place, removedFrom(place), isAppended));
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

  /** A script that asks an empty element for its text or markup gets its data from there, once the file has some. */
  #holdsData(element: Node): boolean {
    const reads = this.reads?.of.get(element);
    return writesText(this.copy.twinOf(element) as Node) && (reads?.has(TEXT) || reads?.has(MARKUP)) === true;
  }

  #isDestination(node: Node): boolean {
    this.#destinations ??= [...this.copy.root.querySelectorAll("teleport[to], template[x-teleport]")]
      .map((part) => part.getAttribute("to") ?? (part.getAttribute("x-teleport") as string))
      .filter((selector) => CSS.supports(`selector(${selector})`));
    return node instanceof Element && this.#destinations.some((selector) => own(node).matches(selector));
  }

  /** `isAppended` asks about a child that has just come, while none has gone. */
  #judgeOf(parent: Node, removed: Node[], isAppended = false): Judge | undefined {
    const twin = this.copy.twinOf(parent);
    if (!twin) return undefined;
    if (this.#isDestination(parent)) return (child) => !this.copy.twinOf(child) && !isBeingEdited(parent);
    const children = childrenOf(twin);
    const missing = isBeingEdited(parent) ? [] : children.filter((child) => !this.copy.shown(child));
    // A row that a script only takes out to copy it is a pattern for the person's rows, which are their work.
    const read = missing.length > 0 && this.#wasRead(parent) ? missing : missing.filter((one) => one instanceof Text);
    const lost = syntaxLost(read, () => [...childrenOf(parent), ...removed]);
    // Placeholders alone can't add a child, short of drawing all anew.
    if ((isFilled(twin) && !this.#holdsData(parent)) || lost.some((part) => !(isAppended && isPlaceholder(part))))
      return () => true;

    const kinds = children.filter(isPlaced).flatMap((one) => (one instanceof HTMLTemplateElement ? rowsOf(one) : one));
    const roots = missing.filter((one) => one instanceof Element && syntaxIn([one]).size > 0) as Element[];
    if (kinds.length === 0 && roots.length === 0 && !children.some(nestingOf)) return undefined;
    const [enclosed, wereEnclosed] = [enclosedIn(childrenOf(parent)), enclosedIn(children)];
    return (child) => {
      const copied = this.copy.twinOf(child);
      if (child instanceof Element && !copied && roots.some((root) => replaces(child, root))) return true;
      if (kinds.length === 0 && wereEnclosed.size === 0) return false;
      if (copied)
        return isPlaced(copied) || kinds.includes(copied as Element) || wereEnclosed.has(copied) || isBlank(copied);
      if (enclosed.has(child) || (wereEnclosed.size > 0 && !parentOf(child))) return true;
      if (child instanceof Text) return !isBeingEdited(parent);
      if (!(child instanceof Element)) return true;
      return kinds.some((kind) => isInstance(child, kind as Element) && !(isAppended && saysOtherwise(child, kind)));
    };
  }
}

/** Vue 2 and Dojo put what they draw in place of the element that has the template. */
function replaces(element: Element, root: Element): boolean {
  const id = own(root).getAttribute("id");
  if (id ? own(element).getAttribute("id") !== id : !isInstance(element, root)) return false;
  return syntaxLost([root], () => [element]).some((part) => id || !isPlaceholder(part));
}

/** A fixed line such as "Nothing yet" is not where a row with other words comes from. */
function saysOtherwise(element: Element, pattern: Node): boolean {
  const squeezed = (node: Node): string => textOf(node).replace(/\s/g, "");
  const isFixed = syntaxIn(childrenOf(pattern)).size === 0 && !isFilled(pattern) && !holds(pattern, TAKES_WORK);
  return isFixed && !own(pattern).nodeName.includes("-") && squeezed(element) !== squeezed(pattern);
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
  if (isFilledIn(own(twin).getAttribute(name), old)) return true;
  if (name !== "class") return isBound(twin, name) && !isReadByCode(twin, name);
  return isBound(twin, name) && bindsClasses(twin, classesChanged(old, now));
}

/** Whether the page's code, or a directive around an element, gets data from this `data-` attribute. */
function isReadByCode(twin: Element, name: string): boolean {
  if (!name.startsWith("data-")) return false;
  let code = [...document.scripts].map(textOf).join();
  for (let at: Node | null = twin; at instanceof Element; at = parentOf(at))
    code += [...own(at).attributes].map(({ value }) => value).join();
  const property = name.slice("data-".length).replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  return [`dataset.${property}`, `"${name}")`, `'${name}')`].some((read) => code.includes(read));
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
