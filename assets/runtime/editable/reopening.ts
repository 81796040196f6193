/**
 * Typing on after another writer has removed the line. The keys get a line of their own in its place,
 * and join the old words if those come back.
 */
import type { Host } from "../host";
import { lostLineAtCaret } from "../saving";
import type { LostLine } from "../source/lost-line";
import { piecesAt, withPlainSpaces } from "../source/marked-up";
import { elementAt } from "../source/nodes";
import { element } from "../ui/dom";
import { contentStart, emptyParagraph, holdOpen, isBlank, lineAt, removeBlock } from "./blocks";
import { keepingSelection, type Point, rangeBetween, select, selectionIn } from "./caret";
import { edit } from "./edit";
import { blockLike } from "./paragraphs";
import { closestWithin, regionOf } from "./region";
import { type } from "./typing";

/** `others` are the lines that read like the lost one by chance. */
let reopened: { lost: LostLine; fresh: HTMLElement; others: Element[] } | undefined;

export function handleLostLines(host: Host): void {
  for (const name of ["beforeinput", "compositionstart", "paste"]) addEventListener(name, beforeEdit, true);
  host.onApplied(({ elements }) => rejoin(elements));
}

function beforeEdit(event: Event): void {
  const region = regionOf(event.target);
  const lost = lostLineAtCaret();
  if (!region || !lost || !region.contains(lost.place.startContainer)) return;
  const inputType = event instanceof InputEvent ? event.inputType : "insert";
  const typed = inputType === "insertText" && (event as InputEvent).data;
  const inserts = inputType.startsWith("insert");
  if (inserts) edit(region, "insertParagraph", () => reopen(region, lost));
  // At once, so that the app gets the line with its first letter.
  if (typed) type(region, typed);
  if (typed || inputType === "insertParagraph" || !(inserts || inputType.startsWith("history"))) event.preventDefault();
}

function reopen(region: HTMLElement, lost: LostLine): void {
  const { line, place } = lost;
  const parent = elementAt(place.startContainer) as Element;
  const kinds = parent.matches("ul,ol") ? "li" : parent.matches("dl") ? "dt,dd" : "p,h1,h2,h3,h4,h5,h6";
  const usual = parent.matches("ul,ol,dl") ? element(parent.matches("dl") ? "dd" : "li") : emptyParagraph();
  const fresh = line.matches(kinds) ? blockLike(line as HTMLElement, true) : usual;
  holdOpen(fresh);
  const table = parent.matches("table,thead,tbody,tfoot,tr") && closestWithin(region, parent, "table");
  if (table) table.after(fresh);
  else place.insertNode(fresh);
  select({ node: fresh, offset: fresh.childNodes.length - 1 });
  reopened = { lost, fresh, others: linesLike(lost, [region]) };
}

function linesLike({ line, text }: LostLine, scopes: Element[]): Element[] {
  return scopes
    .flatMap((scope) => [scope, ...scope.querySelectorAll(line.localName)])
    .filter((each) => each.localName === line.localName && withPlainSpaces(each.textContent) === withPlainSpaces(text));
}

function rejoin(changed: Element[]): void {
  const lost = lostLineAtCaret() ?? reopened?.lost;
  if (!lost?.text.trim()) return;
  const back = linesLike(lost, changed).find((each) => each !== reopened?.fresh && !reopened?.others.includes(each));
  const region = regionOf(back ?? null);
  const [piece] = (back && piecesAt(back, lost.offset, lost.offset)) ?? [];
  if (!region || !piece) return;
  const point = { node: piece.node, offset: piece.from };
  if (lost === reopened?.lost) moveWords(region, reopened.fresh, point);
  else select(point);
}

function moveWords(region: HTMLElement, fresh: HTMLElement, point: Point): void {
  reopened = undefined;
  if (!region.contains(fresh) || isBlank(fresh)) return;
  const join = (): void => {
    rangeBetween(point).insertNode(wordsOf(fresh));
    if (isBlank(fresh)) removeBlock(region, fresh);
  };
  edit(region, "deleteBreak", () => {
    const range = selectionIn(fresh);
    if (range) keepingSelection(range, join);
    else join();
  });
}

function wordsOf(block: HTMLElement): DocumentFragment {
  const words = new DocumentFragment();
  words.append(...lineAt(block, contentStart(block)).nodes);
  return words;
}
