/** How libraries such as Vue, Alpine, AngularJS, Knockout and Mustache write a template in a page's markup. */

import { withPlainSpaces } from "./marked-up";
import { childrenOf, isBlank, own, textOf } from "./nodes";

/** `[[Home]]` is a wiki's link, and `\frac{a}{b}` a formula. */
const PLACEHOLDER =
  /\{\{.{1,1000}?\}\}|<%.{1,1000}?%>|\[\[ [a-z_$][\w.$]* \]\]|(?<![\w}^\\])\{ *[a-z_$][\w.$]*( *\|[^{}]+)? *\}/gis;
/** As in `v-if`, `data-ng-if` and `:if`. */
const PREFIX = /^((data-)?(ng|rv|v|x)-|:|@)/;
/** As in `data-bind="text: name, visible: isShown"`. */
const KEY = /\w+(?=['"]?\s*:)/g;

export const placeholdersIn = (text: string | null): string[] => text?.match(PLACEHOLDER) ?? [];

/** Whether the file's text has a placeholder that the page's has lost. */
export const isFilledIn = (source: string | null, shown: string | null): boolean =>
  placeholdersIn(source).some((placeholder) => !shown?.includes(placeholder));

/** The text before, between and after the placeholders, each with its offset. */
export function literalsIn(text: string): { text: string; at: number }[] {
  const edges = [0, ...[...text.matchAll(PLACEHOLDER)].flatMap(({ index, 0: { length } }) => [index, index + length])];
  return edges.flatMap((at, i) => (i % 2 ? [] : { text: text.slice(at, edges[i + 1]), at }));
}

/** Where the text around a template's placeholders is in the text that was made from it, if it was. */
export function literalsShown(template: string, shown: string): { at: number; from: number; to: number }[] | undefined {
  const [literals, text] = [literalsIn(withPlainSpaces(template)), withPlainSpaces(shown)];
  const pieces = [];
  let to = 0;
  for (const [i, { text: literal, at }] of literals.entries()) {
    const from = i === literals.length - 1 ? text.length - literal.length : text.indexOf(literal, to);
    if (from < to || (i === 0 && from > 0) || !text.startsWith(literal, from)) return undefined;
    to = from + literal.length;
    pieces.push({ at, from, to });
  }
  return pieces;
}

export const isDirective = (name: string): boolean => PREFIX.test(name) || name === "data-bind";

const namesOf = (node: Node): string[] => (node instanceof Element ? own(node).getAttributeNames() : []);
export const hasDirective = (node: Node): boolean => namesOf(node).some(isDirective);
const directivesOf = (node: Node): string[] =>
  namesOf(node).flatMap((name) => (PREFIX.test(name) && !/^(@|:for$)/.test(name) ? name.replace(PREFIX, "") : []));
const bindingsOf = (node: Node): string[] =>
  (node instanceof Element && own(node).getAttribute("data-bind")?.match(KEY)) || [];
const some = (words: string[], verbs: RegExp): boolean => words.some((word) => verbs.test(word));

/** The library makes one of these for each item. */
const repeats = (node: Node): boolean => some(directivesOf(node), /^(for|each|repeat)\b/);

/** The library decides how many of these the page shows. */
export const isPlaced = (node: Node): boolean =>
  repeats(node) || some(directivesOf(node), /^(if|else|switch-(when|default))\b/);

/** The children of an element of the file that the library makes once for each item. */
export function repeatedIn(parent: Node): Node[] {
  if (some(bindingsOf(parent), /^foreach$/)) return childrenOf(parent);
  const sections: string[] = [];
  return childrenOf(parent).filter((child) => {
    if (child instanceof Element) return repeats(child) || sections.some((section) => isLoop(section, child));
    const edges: string[] = child instanceof Text ? (child.data.match(/(?<=\{\{)[#^/]\w*/g) ?? []) : [];
    if (nestingOf(child)) edges.push(textOf(child).trim());
    for (const edge of edges) edge.startsWith("/") ? sections.pop() : sections.push(edge);
    return false;
  });
}

export const collapsed = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Mustache writes a loop and a condition alike. */
function isLoop(section: string, element: Element): boolean {
  if (!/^#(?!(each|if|unless|with)$)/.test(section)) return /^(#each|ko\s+foreach)\b/.test(section);
  return own(element).matches("li, tr, option") || placeholdersIn(textOf(element)).length > 0;
}

/** Whether an element has a pattern's tag and its classes. */
export function isInstance(element: Element, pattern: Element): boolean {
  const { localName, classList } = own(pattern);
  const isFixed = placeholdersIn(classList.value).length === 0;
  const hasClasses = !isFixed || [...classList].every((name) => own(element).classList.contains(name));
  return own(element).localName === localName && hasClasses;
}

/** The library keeps this control's state in its own data. */
export const hasModel = (node: Node): boolean =>
  some([...directivesOf(node), ...bindingsOf(node)], /^(model|(bind:)?(value|checked)|textInput)\b/);

/** The library decides what the element has in it. A text that the file has there may be where a script reads its data. */
export function isFilled(node: Node): boolean {
  const [directives, bindings] = [directivesOf(node), bindingsOf(node)];
  if (some(directives, /^(options|include|view)$/)) return true;
  if (some(bindings, /^(foreach|if|ifnot|with|using|template|component|options)$/)) return true;
  return (writesText(node) || /^ng-/i.test(own(node).nodeName)) && childrenOf(node).every(isBlank);
}

export const writesText = (node: Node): boolean =>
  some([...directivesOf(node), ...bindingsOf(node)], /^(text|html|bind(-html|-template)?|pluralize)$/);

const ALSO_SET_BY: Record<string, RegExp> = {
  class: /^(css|transition)\b/,
  style: /^(show|hide|visible|hidden|transition|collapse)\b/,
  hidden: /^(show|collapse)\b/,
  disabled: /^(enabled?|disable)$/,
};

/** The library sets this attribute. A `data-` one that the file has may be where a script reads its data. */
export function isBound(element: Element, name: string): boolean {
  if (name.startsWith("data-") && own(element).hasAttribute(name)) return false;
  return [...directivesOf(element), ...bindingsOf(element)].some((word) => {
    const bound = word.replace(/^(bind:|attr-)|\..*/g, "");
    return bound === name || bound.startsWith(`${name}-`) || ALSO_SET_BY[name]?.test(bound);
  });
}

/** Whether an element's bindings can set these classes, and none of its own code reads or sets classes directly. */
export function bindsClasses(element: Element, names: string[]): boolean {
  const directives = [...own(element).attributes].filter(({ name }) => isDirective(name));
  const code = directives.map(({ name, value }) => `${name}=${value}`).join(" ");
  if (/class(List|Name)/.test(code)) return false;
  const isListed = ({ name, value }: Attr): boolean => name.endsWith("class") && /^\s*\{[^[]*\}\s*$/.test(value);
  return !directives.some(isListed) || names.some((name) => code.includes(name));
}

/** Knockout also binds what stands between `<!-- ko … -->` and `<!-- /ko -->`. Gives 1, -1 or 0. */
export function nestingOf(node: Node): number {
  const [, end] = (node instanceof Comment && node.data.match(/^\s*(\/?)ko\b/)) || [];
  return end === undefined ? 0 : end ? -1 : 1;
}

/** AngularJS notes an element's state in classes of its own. */
export function withoutStateClasses(value: string | null): string | null {
  const names = value?.match(/\S+/g) ?? [];
  const others = names.filter((name) => !name.startsWith("ng-"));
  return others.length < names.length ? others.join(" ") || null : value;
}

/** The placeholders, directives and components in some markup. */
export function syntaxIn(nodes: Node[]): Set<string> {
  const found: string[] = [];
  let text = "";
  const visit = (node: Node): void => {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element)) return;
    const { localName, attributes } = own(node);
    if (own(node).matches("script[type*=template i]")) found.push(`<script>${textOf(node)}`);
    if (/^(script|style|textarea)$/.test(localName)) return;
    if (localName.includes("-") && node instanceof HTMLElement && !customElements.get(localName)) found.push(localName);
    for (const { name, value } of attributes) found.push(...(isDirective(name) ? [name] : placeholdersIn(value)));
    childrenOf(node).forEach(visit);
  };
  nodes.forEach(visit);
  return new Set([...found, ...placeholdersIn(text)]);
}

/** The syntax that nodes of the file have, and that the nodes which the page shows for them have lost. */
export function syntaxLost(source: Node[], shown: () => Node[]): string[] {
  const syntax = syntaxIn(source);
  const left = syntax.size > 0 ? syntaxIn(shown()) : syntax;
  return [...syntax].filter((part) => !left.has(part));
}

export const isDrawnFrom = (source: Node[], shown: () => Node[]): boolean => syntaxLost(source, shown).length > 0;

export const isPlaceholder = (part: string): boolean => /^([{[]|<%)/.test(part);
