/** What a field in a template's row is known by from one load to the next: the words of its rows, and its own kind. */

import type { Copy } from "./copy";
import { childrenOf, closest, holds, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { topOfRendering } from "./rendering";
import { markOf, rowsOf } from "./row-marks";
import { FIELD_NUMBER } from "./serialize";
import { swapsComponents } from "./template-loops";
import { bare, kindOfField, literalTextsIn, type Pattern, patternsIn } from "./template-patterns";
import { collapsed } from "./template-syntax";
import { hasLetters, wordsIn } from "./words";

/** Between the names of a row and of those around it, and between the texts of one row. */
export const WITHIN = " / ";
export const BESIDE = ", ";

const LONGEST = 60;
const MOST_TEXTS = 4;
const DATE =
  /\d\/\d\d?\/\d|\d[-.]\d\d?[-.]\d|^(?=.*\d).*\b(jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(r?uary|ch|il|ust|ober|e?mber)?\b/i;
const TEXT_FIELD = "textarea, input:is([type=text], :not([type])), [editable], [contenteditable]";
/** What says which month, person or tab a page shows. */
const SIGNS = `h1, h2, h3, h4, caption, legend, select, [type=date], [type=month], [type=week], button + :not(button, input):has(+ button),
  .active, .selected, .current, .on, [aria-selected=true], [aria-current], [aria-pressed=true]`;

export interface Name {
  /** The signs of the view, if the field depends on one. */
  view?: string;
  rows: string[];
  kind: string;
}

interface Row {
  row: Element;
  fixed: Set<string>;
  /** That of its template. */
  markup?: string;
}

export class RowNames {
  #patterns: Map<string | null, Pattern> | undefined;
  #fixed: Set<string> | undefined;
  #swapsComponents: boolean | undefined;

  constructor(private readonly copy: Copy) {}

  /** A component's field has none, since its template is in a script. */
  patternOf(field: Element): Pattern | undefined {
    const number = markOf(field, FIELD_NUMBER);
    if (!number) return undefined;
    this.#patterns ??= patternsIn(this.copy.root);
    return this.#patterns.get(number);
  }

  get kinds(): string[] {
    return [...(this.#patterns?.values() ?? [])].map(({ kind }) => kind);
  }

  /** A component's field may have one too. */
  mayHaveModel(field: Element): boolean {
    const pattern = this.patternOf(field);
    return !pattern || pattern.model !== undefined;
  }

  /** The innermost row. */
  rowOf(field: Element): Element {
    return this.#rowsAround(field).at(-1)?.row ?? field;
  }

  nameAll(fields: Element[]): Map<Element, Name> {
    const around = new Map(fields.map((field) => [field, this.#rowsAround(field)]));
    const rows = new Map([...around.values()].flat().map(({ row, fixed }) => [row, fixed]));
    const labels = new Map(
      [...rows].map(([row, fixed]) => [row, labelsIn(row, rows).filter((text) => !fixed.has(bare(text)))]),
    );
    const names = new Map(
      [...labels].map(([row, texts]) => [row, withoutFigures(texts, rows.get(row) as Set<string>)]),
    );
    // Where the words leave two rows alike, their figures count.
    for (const siblings of Map.groupBy(names.keys(), parentOf).values())
      for (const alike of Map.groupBy(siblings, (row) => names.get(row)).values())
        for (const row of alike.length > 1 ? alike : []) names.set(row, joined(labels.get(row) as string[]));
    let view: string | undefined;
    return new Map(
      [...around].map(([field, levels]) => {
        const pattern = this.patternOf(field);
        const parts = levels.map(({ row, markup }, depth) => {
          if (!names.get(row) && markup) names.set(row, buttonNameIn(row, markup));
          if (!names.get(row)) names.set(row, this.#nameWithoutWords(row, labels.get(row) as string[], depth));
          return names.get(row) as string;
        });
        // The days of a calendar have only numbers.
        const isNumbered = parts.length > 0 && parts.every((part) => /^\d+$/.test(part));
        if (!pattern) this.#swapsComponents ??= swapsComponents(this.copy.root);
        const dependsOnView = pattern?.dependsOnView ?? this.#swapsComponents;
        if (dependsOnView || isNumbered) view ??= this.#view(rows);
        const sign = dependsOnView
          ? view || this.#labelBefore(levels[0]?.row ?? field, rows)
          : (isNumbered && view) || undefined;
        const choice = markOf(field, "type") === "radio" ? ` ${(field as HTMLInputElement).value}` : "";
        const kind = (pattern?.kind ?? kindOfField(field)) + choice;
        return [field, { view: sign, rows: parts, kind }];
      }),
    );
  }

  /** Its column's heading, its first figure, what the library has put in its first field, or its place. */
  #nameWithoutWords(row: Element, labels: string[], depth: number): string {
    const heading = row instanceof HTMLTableCellElement && headingOf(row);
    const field = own(row).matches(TEXT_FIELD) ? row : own(row).querySelector(TEXT_FIELD);
    const isOwn = field && (!field.matches("input, textarea") || this.mayHaveModel(field));
    const content = isOwn && !heading ? collapsed((field as HTMLInputElement).value ?? textOf(field)) : "";
    const place = (): string => {
      const cells = rowsOf(parentOf(row) as Node).filter((one) => holds(one, TAKES_WORK));
      return `#${cells.indexOf(row) + 1} of ${cells.length}`;
    };
    const name =
      labels.find((text) => /\d/.test(text)) ||
      (heading && collapsed(textOf(heading))) ||
      (depth > 0 && !hasLetters(content) ? place() : content);
    return name.slice(0, LONGEST);
  }

  #view(rows: Map<Element, unknown>): string {
    this.#fixed ??= new Set(literalTextsIn(this.copy.root));
    const isInRow = (node: Node | null): boolean =>
      node instanceof Element && (rows.has(node) || isInRow(parentOf(node)));
    const signs = [...document.querySelectorAll(SIGNS)].flatMap((sign) => {
      if (isInRow(sign) || this.patternOf(sign)?.dependsOnView) return [];
      if (sign instanceof HTMLSelectElement) return collapsed(sign.selectedOptions[0]?.text ?? "");
      if (sign instanceof HTMLInputElement) return sign.value;
      const texts = sign instanceof HTMLButtonElement ? [collapsed(textOf(sign))] : labelsIn(sign, rows);
      const isTitle = /^(h\d|caption|legend)$/.test(own(sign).localName);
      return isTitle ? stemOf(texts.filter((text) => !this.#fixed?.has(bare(text))).join(" ")) : stemOf(texts[0] ?? "");
    });
    return (
      joined([...new Set(signs.filter(Boolean))]) ||
      joined(
        pickedButtons()
          .filter((button) => !isInRow(button))
          .map((button) => stemOf(collapsed(textOf(button)))),
      )
    );
  }

  /** The nearest text before a part that the template doesn't fix, such as a question. */
  #labelBefore(part: Element, rows: Map<Element, unknown>): string {
    for (let at: Node | null = part; at instanceof Element && at !== document.body; at = parentOf(at)) {
      for (let node = own(at).previousSibling; node; node = own(node).previousSibling) {
        if (node instanceof Element && (rows.has(node) || holds(node, "button, li, tr, nav, script, style"))) continue;
        const texts = node instanceof Text ? [collapsed(node.data)] : labelsIn(node, rows);
        const text = texts.findLast((one) => bare(one) && !this.#fixed?.has(bare(one)));
        if (text) return stemOf(text).slice(0, LONGEST);
      }
    }
    return "";
  }

  #rowsAround(field: Element): Row[] {
    const top = this.copy.twinOf(field) ? undefined : (topOfRendering(this.copy, field) as Element | undefined);
    const pattern = this.patternOf(field);
    if (!pattern?.dependsOnView && !pattern?.rows.length)
      return [{ row: closest(field, "li, tr") ?? top ?? field, fixed: new Set() }];
    return pattern.rows.map(({ up, fixed, markup }) => {
      let row = field;
      for (let level = 0; level < up && row !== top; level++) row = (parentOf(row) as Element | null) ?? row;
      return { row, fixed, markup };
    });
  }
}

/** Of each row of buttons, the one that has other classes than the rest. Of two, that with more. */
function pickedButtons(): Element[] {
  return [...Map.groupBy(document.querySelectorAll("button, a"), parentOf).values()].flatMap((buttons) => {
    const looks = [...Map.groupBy(buttons, ({ className }) => className)];
    looks.sort(([a, some], [b, others]) => some.length - others.length || b.length - a.length || a.localeCompare(b));
    return looks.length === 2 && looks[0][1].length === 1 ? looks[0][1] : [];
  });
}

/** The words of a row's buttons that its template doesn't have, as on one that unfolds it. */
function buttonNameIn(row: Element, markup: string): string {
  const words = [...own(row).querySelectorAll("button")].flatMap((button) => wordsIn(textOf(button)));
  return words
    .filter((word) => hasLetters(word) && !markup.includes(word))
    .join(" ")
    .slice(0, LONGEST);
}

function headingOf(cell: HTMLTableCellElement): Element | undefined {
  const [top, row] = [cell.closest("table")?.rows[0], cell.closest("tr")];
  const isHeader = top && !holds(top, TAKES_WORK) && top.cells.length === row?.cells.length;
  return isHeader ? top.cells[cell.cellIndex] : undefined;
}

const joined = (texts: string[]): string =>
  texts
    .slice(0, MOST_TEXTS)
    .map((text) => text.slice(0, LONGEST))
    .join(BESIDE);

/** A text less its counts and amounts. "Room 101" keeps its number, and a date all of it. */
const stemOf = (text: string): string =>
  DATE.test(text) ? text : text.replace(/^\W*\d\S*\s+(?=\D)/, "").replace(/\s*([(:·,|×–—]|\s[-x])\s*[$€£]?\d.*$/, "");

function withoutFigures(texts: string[], fixed: Set<string>): string {
  const stems = texts.map(stemOf).filter((text) => DATE.test(text) || (hasLetters(text) && !fixed.has(bare(text))));
  const later = stems.slice(1).map((text) => (DATE.test(text) ? text : collapsed(text.replace(/\S*\d\S*/g, ""))));
  return joined([...stems.slice(0, 1), ...later.filter((text) => text && !fixed.has(bare(text)))]);
}

/** The texts of a row, less those of its fields, its buttons and the rows in it. */
function labelsIn(parent: Node, rows: Map<Element, unknown>): string[] {
  if (parent instanceof Element && own(parent).matches(TAKES_WORK)) return [];
  return childrenOf(parent).flatMap((child) => {
    if (child instanceof Text) return collapsed(child.data) || [];
    const isLabel =
      child instanceof Element &&
      !rows.has(child) &&
      !own(child).matches("button, select, textarea, template, script, style");
    return isLabel ? labelsIn(child, rows) : [];
  });
}
