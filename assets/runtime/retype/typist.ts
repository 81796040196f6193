/** Turns keys into changes of text nodes, in the page and in its copy alike. The browser's own editing would change markup too. */

import { Intent } from "../intent";
import type { Session } from "../session";
import { lostLineAtCaret } from "../source/lost-line";
import { type Piece, twinnedAround, withPlainSpaces } from "../source/marked-up";
import { keepsSpaces } from "../source/nodes";
import { editorAround } from "./editors";
import { piecesIn, type Stretch, stretchOf } from "./stretch";

const BY_SCRIPT = "A script made this text, so it is not in the file to be retyped.";
const BEHIND = "The file has changed, and the page has to reload before this text can be retyped.";
const ONLY_WORDS = "Edit text changes only words, not paragraphs or formatting.";
const CHANGED_SINCE = "That text has been changed since, so your typing there can't be undone.";
const REMOVED = "The text that you were typing in has been removed from the file. Click where you want to go on.";
const HOLDS_NO_TEXT = "html, table, thead, tbody, tfoot, tr, colgroup, ul, ol, dl, form, canvas";
/** Typing is undone in steps that end at a pause of this length. */
const PAUSE_MS = 1000;

/** The text that nodes had before a step, and after it. */
interface Step {
  texts: Map<Text, [before: string, after: string]>;
  caret: [Text, number];
  at: number;
}

export class Typist {
  #undone: Step[] = [];
  readonly #done: Step[] = [];
  /** Nodes of the page in which a typed space is kept visible, as the browser does, by a no-break space. */
  readonly #propped = new Set<Text>();
  /** Elements whose text has been found in the file. */
  readonly #found = new WeakSet<Node>();
  #composing: { node: Text; data: string; offset: number; isLost: boolean } | undefined;
  #isComposing = false;
  /** Scripts have read a text that has been retyped since. */
  #isStale = false;
  /** Where the last text of a node was deleted. The browser can't hold a caret there. */
  #emptied: Text | undefined;

  constructor(
    private readonly session: Session,
    private readonly refuse: (why: string) => void,
  ) {}

  input(event: InputEvent): void {
    if (this.#isComposing) return;
    event.preventDefault();
    const { inputType } = event;
    const range = rangeOf(event.getTargetRanges()[0]) ?? selected();
    if (inputType.startsWith("history")) this.#travel(inputType === "historyUndo");
    if (inputType.startsWith("history") || !range) return;
    const text = textOf(event, keepsSpaces(range.startContainer));
    if (text === undefined) this.refuse(ONLY_WORDS);
    else this.#replace(range, text);
  }

  key(event: KeyboardEvent): void {
    const key = event.key?.toLowerCase();
    const range = selected();
    if (/^(arrow|home|end|page)/.test(key)) this.#emptied = undefined;
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      event.preventDefault();
      this.#travel(key === "z" && !event.shiftKey);
    } else if (key === " " && !event.isComposing && range?.startContainer.parentElement?.closest("button, summary")) {
      // There the key would press the control.
      event.preventDefault();
      this.#replace(range, " ");
    }
  }

  /** Says at once, and not only at the first key, that the text at the caret can't be retyped. */
  checkCaret(): void {
    this.#emptied = undefined;
    const range = selected();
    if (range?.startContainer instanceof Text) this.#stretchFor(piecesIn(range));
  }

  /** An input method can't be stopped from writing, so its text is taken out again at the end and typed like any other. */
  startComposing(): void {
    const range = selected();
    if (range && !range.collapsed) this.#replace(range, "");
    const isLost = lostLineAtCaret() !== undefined;
    const [piece] = this.#piecesFor(selected());
    this.#composing = piece && { node: piece.node, data: piece.node.data, offset: piece.from, isLost };
    this.#isComposing = true;
  }

  endComposing(text: string): void {
    const composing = this.#composing;
    this.#isComposing = false;
    if (!composing) return;
    const { node, data, offset, isLost } = composing;
    const landed = getSelection()?.focusNode;
    this.session.changes?.unobserved(() => {
      if (landed instanceof Text && landed !== node && landed.data === text) landed.remove();
      node.data = data;
    });
    if (isLost) this.refuse(REMOVED);
    else this.#write([{ node, from: offset, to: offset }], text);
  }

  /** Makes the page's spaces those of the file again, and has its scripts take in what was typed. */
  finish(): void {
    const { changes } = this.session;
    changes?.unobserved(() => {
      for (const node of this.#propped) {
        const data = changes.copy.twinOf(node)?.data;
        if (data !== undefined && withPlainSpaces(data) === withPlainSpaces(node.data)) node.data = data;
      }
    });
    if (this.#isStale) this.session.reloadSoon();
  }

  #piecesFor(range: Range | undefined): Piece[] {
    if (this.#emptied?.isConnected && this.#emptied.length === 0) return [{ node: this.#emptied, from: 0, to: 0 }];
    const pieces = range ? piecesIn(range) : [];
    return pieces.length === 0 && range?.collapsed ? this.#startText(range) : pieces;
  }

  /** Gives an element of the file that has no text, such as an empty cell, a text node to type in. */
  #startText({ startContainer: element, startOffset }: Range): Piece[] {
    const { changes } = this.session;
    const twin = changes?.copy.twinOf(element);
    if (!changes || !twin?.isConnected || !(element instanceof HTMLElement) || element.matches(HOLDS_NO_TEXT))
      return [];
    const next = changes.copy.twinOf(element.childNodes[startOffset]);
    const node = new Text();
    twin.insertBefore(changes.copy.link(node, new Text()), next?.parentNode === twin ? next : null);
    changes.unobserved(() => element.insertBefore(node, element.childNodes[startOffset] ?? null));
    return [{ node, from: 0, to: 0 }];
  }

  #replace(range: Range, text: string): void {
    const isLost = lostLineAtCaret();
    const pieces = isLost ? [] : this.#piecesFor(range);
    if (pieces.length > 0) this.#write(pieces, text);
    else this.refuse(isLost ? REMOVED : ONLY_WORDS);
  }

  #stretchFor(pieces: Piece[]): Stretch | undefined {
    const { changes, isOutdated } = this.session;
    const around = (node: Text): Node => (changes && twinnedAround(changes.copy, node)) ?? node;
    const stretch = changes && stretchOf(changes.copy, pieces, (node) => isOutdated && this.#found.has(around(node)));
    if (!stretch) this.refuse(isOutdated ? BEHIND : BY_SCRIPT);
    else if (!isOutdated) for (const { node } of pieces) this.#found.add(around(node));
    return stretch;
  }

  #write(pieces: Piece[], text: string): void {
    const stretch = this.#stretchFor(pieces);
    const [first] = pieces;
    if (!stretch || !first) return;
    const step = this.#step([first.node, first.to]);
    this.#change(() => {
      for (const side of [stretch.shown, stretch.copied]) {
        for (const [i, { node, from, to }] of [...side.entries()].reverse()) {
          const before = step.texts.get(node)?.[0] ?? node.data;
          node.replaceData(from, to - from, i === 0 ? text : "");
          if (node === first.node) this.#propSpaces(node, from, from + text.length);
          step.texts.set(node, [before, node.data]);
        }
      }
    });
    this.#undone = [];
    this.#emptied = first.node.length === 0 ? first.node : undefined;
    getSelection()?.collapse(first.node, first.from + text.length);
    this.#tellScripts(pieces.map(({ node }) => node));
  }

  /** A space at the end of a text, or beside another, takes no room, and the caret could not stand after it. */
  #propSpaces(node: Text, from: number, to: number): void {
    if (keepsSpaces(node)) return;
    const isGap = (at: number): boolean => /^[ \t\n]?$/.test(node.data.charAt(at));
    if (from < to && from > 0 && this.#propped.has(node) && node.data[from - 1] === "\u00a0" && !isGap(from - 2)) {
      const original = this.session.changes?.copy.twinOf(node)?.data[from - 1];
      if (original === " " && !isGap(from)) node.replaceData(from - 1, 1, " ");
    }
    if (node.data[to - 1] === " " && (isGap(to) || isGap(to - 2)) && node.data.slice(0, to).trim()) {
      node.replaceData(to - 1, 1, "\u00a0");
      this.#propped.add(node);
    }
  }

  #step(caret: [Text, number]): Step {
    const last = this.#done.at(-1);
    const at = performance.now();
    const goesOn = last?.caret[0] === caret[0] && at - last.at < PAUSE_MS && isCurrent(last, 1);
    const step = goesOn ? last : { texts: new Map(), caret, at };
    if (!goesOn) this.#done.push(step);
    step.at = at;
    return step;
  }

  #travel(isBack: boolean): void {
    const [from, to] = isBack ? [this.#done, this.#undone] : [this.#undone, this.#done];
    const step = from.pop();
    if (!step) return;
    if (!isCurrent(step, isBack ? 1 : 0)) {
      this.refuse(CHANGED_SINCE);
      return;
    }
    this.#change(() => {
      for (const [node, texts] of step.texts) node.data = texts[isBack ? 0 : 1];
    });
    step.at = Number.NEGATIVE_INFINITY;
    to.push(step);
    const [node, offset] = step.caret;
    getSelection()?.collapse(node, Math.min(offset, node.length));
    this.#tellScripts([...step.texts.keys()]);
  }

  /** The page's own editor hears of typing as ever. Any other script that has read the text needs a reload. */
  #tellScripts(nodes: Text[]): void {
    const editor = nodes.map(editorAround).find((element) => element?.ownerDocument === document);
    if (editor) editor.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
    else
      this.#isStale ||= nodes.some(
        (node) => node.ownerDocument === document && this.session.changes?.kind.hasRead?.(node),
      );
  }

  #change(run: () => void): void {
    this.session.changes?.unobserved(run);
    this.session.changes?.edited(Intent.autosave);
  }
}

const isCurrent = (step: Step, side: 0 | 1): boolean =>
  [...step.texts].every(([node, texts]) => node.isConnected && node.data === texts[side]);

/** What an input puts in place of its range, or nothing if it is about more than words. */
function textOf({ inputType, data, dataTransfer }: InputEvent, isPreformatted: boolean): string | undefined {
  if (inputType.startsWith("delete")) return "";
  if (/^insert(Paragraph|LineBreak)$/.test(inputType)) return isPreformatted ? "\n" : undefined;
  const text = inputType.startsWith("insert") && (data ?? dataTransfer?.getData("text/plain"));
  if (!text) return undefined;
  return isPreformatted ? text.replace(/\r\n?/g, "\n") : text.replace(/\s*[\r\n]\s*/g, " ");
}

function selected(): Range | undefined {
  const selection = getSelection();
  return selection?.rangeCount ? selection.getRangeAt(0) : undefined;
}

function rangeOf(target: StaticRange | undefined): Range | undefined {
  if (!target) return undefined;
  const range = new Range();
  range.setStart(target.startContainer, target.startOffset);
  range.setEnd(target.endContainer, target.endOffset);
  return range;
}
