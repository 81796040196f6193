/** Gives the blocks that an edit has placed their own lines in the source, and takes away the lines of those that left. */
import { keepsSpaces } from "../source/nodes";
import { CELL, isBlock, isSpace } from "./blocks";

const LINE_START = /\n([ \t]*)$/;

export function layOut(records: MutationRecord[]): void {
  const placed = new Set<Element>();
  const left = new Set<Element>();
  for (const { target, addedNodes, removedNodes } of records) {
    for (const node of addedNodes) if (isBlock(node) && node.isConnected) placed.add(node as Element);
    if (target.isConnected && [...removedNodes].some(isBlock)) left.add(target as Element);
  }
  for (const parent of left) closeGaps(parent);
  const tops = [...placed].filter((block) => !hasAncestorIn(placed, block));
  for (const [parent, blocks] of Map.groupBy(tops, (block) => block.parentElement as Element)) {
    if (!keepsSpaces(parent)) giveLines(parent, new Set(blocks), stepNear(parent, placed), true);
  }
}

function hasAncestorIn(set: Set<Element>, { parentElement }: Element): boolean {
  return !!parentElement && (set.has(parentElement) || hasAncestorIn(set, parentElement));
}

/** Where a block has left, two runs of space meet. One is enough. */
function closeGaps(parent: Element): void {
  if (keepsSpaces(parent)) return;
  for (const node of [...parent.childNodes]) {
    const next = node.nextSibling;
    if (!(node instanceof Text) || !LINE_START.test(node.data)) continue;
    const endsText = !next && parent.matches("li,td,th") && ![...parent.children].some(isBlock);
    if (!endsText && !(isSpace(next) && next.data.includes("\n"))) continue;
    // An empty line between two blocks stays.
    if (isSpace(node) && isSpace(next) && next.nextSibling && /\n\s*\n/.test(node.data)) next.data = node.data;
    if (!node.data.trim()) node.remove();
    // Setting the whole text would move a caret in it to its start.
    else node.deleteData(node.data.search(/\s*\n[ \t]*$/), node.length);
  }
}

/** The indentation before a node that starts a line of the source. */
function ownIndent({ previousSibling }: Node): string | undefined {
  return previousSibling instanceof Text ? LINE_START.exec(previousSibling.data)?.[1] : undefined;
}

/** The indentation of the line in which a node starts. */
function lineIndent(node: Node | null): string {
  for (let at = node; at; at = at.previousSibling ?? at.parentNode) {
    const indent = ownIndent(at);
    if (indent !== undefined) return indent;
  }
  return "";
}

/** What the file adds to the indentation for each level. */
function stepNear(parent: Element, placed: Set<Element>): string {
  const settled = [...parent.children].find((child) => !placed.has(child) && ownIndent(child));
  for (let at: Element | null = settled ?? parent; at; at = at.parentElement) {
    const step = ownIndent(at)?.slice(lineIndent(at.parentElement).length);
    if (step) return step;
  }
  return "  ";
}

function giveLines(parent: Element, blocks: Set<Element>, step: string, hasStayed = false): void {
  const outer = lineIndent(parent);
  const children = [...parent.children];
  const inLines = children.filter((child) => isBlock(child) && ownIndent(child) !== undefined);
  const first = hasStayed && inLines[0] === children[0] && inLines[0]?.nextSibling ? inLines[0] : undefined;
  const settled = inLines.find((child) => !blocks.has(child)) ?? first;
  const indent = (settled && ownIndent(settled)) ?? outer + step;
  // A row's cells stay in one line, unless the file has them otherwise.
  const sharesLine = parent.matches("tr") && !children.some((cell) => ownIndent(cell) !== undefined);
  for (const block of blocks) {
    if (!sharesLine) {
      startLine(parent, block, indent);
      let next = block.nextSibling;
      while (isSpace(next)) next = next.nextSibling;
      if (!next) startLine(parent, null, outer);
      else if (next instanceof Element && ownIndent(next) === undefined) startLine(parent, next, indent);
    }
    const inner = [...block.children].filter(isBlock);
    const isCompact = block.matches(`${CELL},li`) && block.childNodes.length === 1 && inner[0]?.matches("p");
    if (inner.length && !isCompact && !block.matches("pre")) giveLines(block, new Set(inner), step);
  }
  if (!sharesLine && isBlock(parent.firstChild)) startLine(parent, parent.firstChild, indent);
}

/** Makes `node`, or the parent's end tag, the first thing in its line. */
function startLine(parent: Element, node: Node | null, indent: string): void {
  const before = node ? node.previousSibling : parent.lastChild;
  const old = before instanceof Text ? LINE_START.exec(before.data)?.[1] : undefined;
  if (!(before instanceof Text) || old === undefined) parent.insertBefore(new Text(`\n${indent}`), node);
  else if (old !== indent) before.replaceData(before.length - old.length, old.length, indent);
}
