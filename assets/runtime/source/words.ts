/** Compares what nodes show with other texts, word by word. */

import { isHighlight } from "./highlights";
import { childrenOf, own } from "./nodes";

export const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
export const hasLetters = (word: string): boolean => /\p{L}/u.test(word);

/** A text less its case and punctuation, which a script may change. */
export const plainly = (text: string): string => ` ${wordsIn(text.toLowerCase()).join(" ")} `;

/** The same with no spaces either, since markup may stand for a line's end. */
export const squeezed = (text: string): string => plainly(text).replaceAll(" ", "");

export const countIn = (text: string, part: string): number => text.split(part).length - 1;

/** An element's words, less the labels of its buttons. */
export function shownWords(node: Node): string[] {
  if (node instanceof Text) return wordsIn(node.data);
  return node instanceof HTMLButtonElement ? [] : childrenOf(node).flatMap(shownWords);
}

/** A node's text, less that of scripts and styles. */
export function shownText(node: Node): string {
  if (node instanceof Text) return node.data;
  const isCode = node instanceof Element && own(node).matches("script, style, template");
  const children = isCode ? [] : childrenOf(node);
  return children.map(shownText).join(children.some(isHighlight) ? "" : " ");
}

/** The words of added nodes, less those of the nodes that they replace. */
export function newWords(added: Node[], removed: Node[]): string[] {
  const old = Map.groupBy(removed.flatMap(shownWords), (word) => word);
  return added.flatMap(shownWords).filter((word) => old.get(word)?.pop() === undefined);
}

export function isMost(words: string[], test: (word: string) => boolean): boolean {
  return words.filter(test).length * 2 >= words.length;
}

export const FIGURES = /\d[\d,]*(\.\d+)?/g;

/** A figure as a row may show it: `1200` for `$1,200.00`. */
export const figureIn = (text: string): number => Number(text.replace(/^\D*?(?=[\d.])|[^\d.]+$|,/g, "") || "x");

export const figuresIn = (text: string): number[] => (text.match(FIGURES) ?? []).map(figureIn);
