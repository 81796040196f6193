/** A page's script may have its own `performance` or `class Node`. The build has all our code take these from here. */

export const { history, self, Node, Text, Range, Element } = globalThis;
export const { addEventListener } = EventTarget.prototype;

/** A `var` replaces the window's own, so the first of our scripts keeps that. */
const FIRST = Symbol.for("clay");
const kept = globalThis as unknown as Record<symbol, Performance>;
kept[FIRST] ??= globalThis.performance;
export const performance = kept[FIRST];
