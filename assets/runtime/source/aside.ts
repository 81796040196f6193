/**
 * Work that has no place of its own in the markup is set aside in the file's head, each piece in a `<template>`.
 * No library draws those, and no script that looks for the page's fields finds what is in them.
 */

import type { Changes } from "../changes";
import { setAttribute } from "./attributes";
import { childrenOf, isBlank, remove } from "./nodes";

/** On what the person has put in a template's row: the name of that row, and which field of it. See row-fields.ts. */
export const ROW = "clay-row";
export const FIELD = "clay-field";
/** What the library had in a field that depends on a view. With something else there, the field shows other data. */
export const WAS = "clay-was";
/** Where the value goes in the library's data, and as what. See row-models.ts. */
export const PATH = "clay-path";
export const AS = "clay-as";
/** The way to the view in which the row shows. See library-views.ts. */
export const VIEW = "clay-view";
/** The totals that count its value. See library-totals.ts. */
export const TOTALS = "clay-totals";
/** On words that a script has kept only in memory. See unkept-words.ts. */
export const ENTERED = "clay-entered";

/** On the steps that made a row of a script's list, and on that list. See entries.ts. */
export const STEPS = "clay-steps";

export const isAside = (node: Node): boolean =>
  node instanceof HTMLTemplateElement && node.matches(`[${ROW}], [${PATH}], [${ENTERED}], [${STEPS}]`);

export class Aside {
  /** Hears that the file should be saved. */
  onChange?: () => void;

  constructor(private readonly page: Pick<Changes, "copy" | "recording">) {}

  /** The pieces in the copy that have this attribute. */
  all(mark: string): HTMLTemplateElement[] {
    return [...this.page.copy.root.querySelectorAll<HTMLTemplateElement>(`template[${mark}]`)];
  }

  /** Without `piece` it makes a new one. */
  write(marks: Record<string, string | null>, content: Node[], piece?: HTMLTemplateElement): HTMLTemplateElement {
    const { copy } = this.page;
    const copied = piece ?? copy.root.ownerDocument.createElement("template");
    this.#change(() => {
      if (!piece) this.#append(copied);
      const shown = copy.twinOf(copied);
      for (const one of shown ? [copied, shown] : [copied]) {
        for (const [name, value] of Object.entries(marks)) setAttribute(one, name, value);
        one.content.replaceChildren(...content.map((node) => one.content.ownerDocument.importNode(node, true)));
      }
      if (shown) copy.linkAll(shown, copied);
    });
    return copied;
  }

  mark(piece: HTMLTemplateElement, marks: Record<string, string | null>): void {
    if (Object.entries(marks).some(([name, value]) => piece.getAttribute(name) !== value))
      this.write(marks, childrenOf(piece), piece);
  }

  writeWords(text: string): HTMLTemplateElement {
    return this.write({ [ENTERED]: "" }, [new Text(text)]);
  }

  /** For words that the file would lose otherwise. */
  rescue(text: string): void {
    if (!this.all(ENTERED).some(({ content }) => content.textContent === text)) this.writeWords(text);
  }

  drop(piece: HTMLTemplateElement): void {
    const lineEnd = piece.nextSibling instanceof Text && isBlank(piece.nextSibling) ? [piece.nextSibling] : [];
    this.#change(() => {
      for (const copied of [piece, ...lineEnd])
        for (const node of [this.page.copy.twinOf(copied), copied]) node && remove(node);
    });
  }

  /** The page gets it too, for one that saves itself with code of its own. */
  #append(piece: HTMLTemplateElement): void {
    const { copy } = this.page;
    const head = copy.twinOf(document.head) as Element;
    const hasLineEnd = head.lastChild?.nodeValue?.endsWith("\n");
    for (const copied of [...(hasLineEnd ? [] : [new Text("\n")]), piece, new Text("\n")]) {
      head.append(copied);
      copy.link(document.head.appendChild(copied.cloneNode()), copied);
    }
  }

  #change(run: () => void): void {
    this.page.recording.flush();
    run();
    this.page.recording.skip();
    this.onChange?.();
  }
}
