/** Finds the caret's place again by the text around it, when its own node is gone. */

export interface Point {
  node: Node;
  offset: number;
}

/** A place in the text of `scope`. */
export interface Bearing {
  offset: number;
  before: string;
  after: string;
}

const SHORT_CONTEXT = 4;
const CONTEXT_LENGTHS = [32, 12, SHORT_CONTEXT];

export function bearingOf(point: Point, scope: Node): Bearing {
  const range = new Range();
  range.setStart(scope, 0);
  range.setEnd(point.node, point.offset);
  const offset = range.toString().length;
  const text = scope.textContent ?? "";
  return { offset, before: text.slice(Math.max(0, offset - 32), offset), after: text.slice(offset, offset + 32) };
}

/** The point in `scope` with that text around it, nearest to where it was. */
export function pointAt(bearing: Bearing, scope: Node, lengths = CONTEXT_LENGTHS): Point | undefined {
  const text = scope.textContent ?? "";
  for (const length of lengths) {
    const before = bearing.before.slice(-length);
    const after = bearing.after.slice(0, length);
    for (const [head, tail] of [
      [before, after],
      [before, ""],
      ["", after],
    ] as [string, string][]) {
      // A few letters on one side are in many places by chance.
      const isAll = head === bearing.before && tail === bearing.after;
      if (!(head + tail).trim() || (!isAll && (head + tail).length < length)) continue;
      const expected = bearing.offset - head.length;
      const [nearest] = [text.lastIndexOf(head + tail, expected), text.indexOf(head + tail, expected)]
        .filter((index) => index >= 0)
        .sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected));
      if (nearest !== undefined)
        return textPoint(
          scope,
          nearest + head.length,
          head.trim() !== "" && !head.endsWith("\n") && !/\n\s*$/.test(head),
        );
    }
  }
  return undefined;
}

/** The nearest element around a node that does not flow with the words beside it. */
export function lineOf(node: Node): Element {
  let element = node instanceof Element ? node : (node.parentElement ?? document.documentElement);
  while (element.parentElement && getComputedStyle(element).display === "inline") element = element.parentElement;
  return element;
}

/** Finds a place of a line again: in that line, unless its words are now in one of the changed elements. */
export function followWords(bearing: Bearing, line: Element, changed: Element[]): Point | undefined {
  const home = line.isConnected ? [line] : [];
  for (const length of CONTEXT_LENGTHS) {
    const mayLeave = length > SHORT_CONTEXT || !line.isConnected;
    for (const scope of mayLeave ? [...home, ...changed] : home) {
      const point = scope.isConnected ? pointAt(bearing, scope, [length]) : undefined;
      if (point) return point;
    }
  }
  return undefined;
}

export const isEmptyLine = (element: Element | null): boolean =>
  element?.childNodes.length === 1 && element.firstChild instanceof HTMLBRElement;

/**
 * Two people who press Enter at one place each have the caret in the first of the two new lines.
 * When that is filled or removed, this gives the other.
 */
export function holdEmptyLine(line: Element): () => Point | undefined {
  const before = [line.nextElementSibling, line.previousElementSibling];
  return () => {
    if (line.isConnected && isEmptyLine(line)) return undefined;
    const empty = [line.nextElementSibling, line.previousElementSibling, ...before].find(
      (each) => each?.isConnected && isEmptyLine(each),
    );
    return empty ? { node: empty, offset: 0 } : undefined;
  };
}

/** Between two text nodes, `clingsToBefore` picks the end of the first. */
function textPoint(scope: Node, offset: number, clingsToBefore: boolean): Point | undefined {
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  let rest = offset;
  let last: Point | undefined;
  for (let node = walker.nextNode() as Text | null; node; node = walker.nextNode() as Text | null) {
    if (rest < node.length || (clingsToBefore && rest === node.length)) return { node, offset: rest };
    rest -= node.length;
    last = { node, offset: node.length };
  }
  return last;
}

export function selectionEnds(): [Point, Point] | undefined {
  const selection = getSelection();
  if (!selection?.anchorNode || !selection.focusNode) return undefined;
  return [
    { node: selection.anchorNode, offset: selection.anchorOffset },
    { node: selection.focusNode, offset: selection.focusOffset },
  ];
}

export function select(start: Point, end: Point = start): void {
  getSelection()?.setBaseAndExtent(start.node, fitted(start), end.node, fitted(end));
}

function fitted({ node, offset }: Point): number {
  return Math.max(0, Math.min(offset, node instanceof CharacterData ? node.length : node.childNodes.length));
}

/** Whether the focus is in a field, which keeps a selection of its own. */
export function isFieldFocused(): boolean {
  const active = document.activeElement;
  return active !== null && (active.matches("input, textarea, select") || active.shadowRoot?.activeElement != null);
}
