/** Keeps out of the file what a new custom element draws when it is connected, if each load can draw the same. */

import type { Changes } from "../changes";
import type { Causes } from "../early/cause";
import type { Keeper } from "./keeper";
import { textsIn } from "./marked-up";
import { inert } from "./markup";
import { childrenOf, holds, markupOf, own, TAKES_WORK } from "./nodes";
import type { Redrawn } from "./redrawn";

export function followElements({ copy, recording, rendering }: Changes, keeper: Keeper, redrawn: Redrawn): void {
  const causes = recording.causes as Causes;
  /** Elements that have replaced their content: a copy of that, and the markup that took its place. */
  const replaced = new WeakMap<Element, { content: Node[]; drawn: string }>();

  causes.onConnect = (element, connect): unknown => {
    if (causes.author === "rendering" || holdsData(element)) return connect();
    const [children, before] = [childrenOf(element), inert.importNode(element, true)];
    const result = connect();
    const now = childrenOf(element);
    const [had, has] = [new Set(children), new Set(now)];
    const added = now.filter((child) => !had.has(child));
    if (added.length === 0) return result;
    const sources = sourcesOf(element, before);
    if (!added.every((node) => !holds(node, TAKES_WORK) && isMadeOf(sources, node))) return result;
    if (children.every((child) => has.has(child)))
      for (const node of added) keeper.decorations.set(node, markupOf(node));
    else if (!copy.twinOf(element)) replaced.set(element, { content: childrenOf(before), drawn: element.innerHTML });
    return result;
  };

  keeper.fillsTwin = (element, twin): boolean => {
    const { content, drawn } = replaced.get(element) ?? {};
    replaced.delete(element);
    if (!content || drawn !== element.innerHTML) return false;
    twin.append(...content);
    // All is now as after a load.
    rendering.lacksChildren(element);
    redrawn.note(element);
    return true;
  };
}

/** What an element was handed as a property reaches the file only through what it draws. */
const holdsData = (element: Element): boolean =>
  Object.values(element).some((value) => value && typeof value !== "function" && !(value instanceof Node));

interface Sources {
  code: string;
  /** The texts and attribute values of the element itself, and of the page's templates. The longest come first. */
  values: string[];
}

/** All that the element has to draw from on a load. */
function sourcesOf(element: Element, before: Element): Sources {
  let code = "";
  for (let kind = element.constructor; kind && kind !== HTMLElement; kind = Object.getPrototypeOf(kind)) code += kind;
  const templates = [...document.querySelectorAll("template")].flatMap(childrenOf);
  return { code, values: [before, ...templates].flatMap(valuesIn).sort((a, b) => b.length - a.length) };
}

function valuesIn(node: Node): string[] {
  const elements = node instanceof Element ? [node, ...own(node).querySelectorAll("*")] : [];
  const attributes = elements.flatMap((element) => [...own(element).attributes].map(({ value }) => value));
  return [...textsIn(node).map(({ data }) => data), ...attributes].map((text) => text.trim()).filter(Boolean);
}

/** Whether each of a node's texts and attribute values is put together from those values and from literals of the code. */
function isMadeOf({ code, values }: Sources, node: Node): boolean {
  const isLiteral = (text: string): boolean => {
    const escaped = text.trim().replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
    return !escaped || new RegExp(`[>"'\`}=]\\s*${escaped}\\s*[<>"'\`$]`, "u").test(code);
  };
  return valuesIn(node).every(
    (text) =>
      isLiteral(text) ||
      values
        .reduce((pieces, value) => pieces.flatMap((piece) => (isLiteral(piece) ? [] : piece.split(value))), [text])
        .every(isLiteral),
  );
}
