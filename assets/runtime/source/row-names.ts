/** What a field in a template's row is known by from one load to the next: the words of its rows, and its own kind. */

import type { Copy } from "./copy";
import { childrenOf, closest, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { topOfRendering } from "./rendering";
import { markOf } from "./row-marks";
import { FIELD_NUMBER } from "./serialize";
import { collapsed, fixedTextsIn, repeatedIn } from "./template-syntax";
import { hasLetters } from "./words";

const LONGEST = 100;
const DATE =
  /\d\/\d\d?\/\d|\d[-.]\d\d?[-.]|^(?=.*\d).*\b(jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(r?uary|ch|il|ust|ober|e?mber)?\b/i;
const TEXT_FIELD = "textarea, input:is([type=text], :not([type])), [editable], [contenteditable]";

/** A field as the template has it. */
interface Pattern {
  source: Element;
  /** How many fields before it in the file are of its kind. */
  rank: number;
  /** The rows around it, from the outside in: how many levels above it each is, and the texts that all its like share. */
  rows: { up: number; fixed: Set<string> }[];
}

export class RowNames {
  #patterns: Map<string | null, Pattern> | undefined;

  constructor(private readonly copy: Copy) {}

  sourceOf(field: Element): Element | undefined {
    return this.#patternOf(field)?.source;
  }

  kindOf(field: Element): string {
    const rank = this.#patternOf(field)?.rank;
    return kindOfField(field) + (rank ? ` (${rank + 1})` : "");
  }

  /** The innermost row. */
  rowOf(field: Element): Element {
    return this.#rowsAround(field).at(-1)?.row as Element;
  }

  /** Gives a function that names a field's rows. It holds until the page changes. */
  namer(): (field: Element) => string {
    const names = new Map<Element, string>();
    return (field) =>
      this.#rowsAround(field)
        .flatMap(({ row, fixed }) => {
          if (!names.has(row)) names.set(row, nameOfRow(row, fixed));
          return names.get(row) || [];
        })
        .join(" / ");
  }

  #rowsAround(field: Element): { row: Element; fixed: Set<string> }[] {
    const top = topOfRendering(this.copy, field) as Element | undefined;
    const rows = this.#patternOf(field)?.rows.map(({ up, fixed }) => {
      let row = field;
      for (let level = 0; level < up && row !== top; level++) row = (parentOf(row) as Element | null) ?? row;
      return { row, fixed };
    });
    // A component's template is in a script.
    return rows?.length ? rows : [{ row: closest(field, "li, tr") ?? top ?? field, fixed: new Set() }];
  }

  #patternOf(field: Element): Pattern | undefined {
    this.#patterns ??= patternsIn(this.copy.root);
    return this.#patterns.get(markOf(field, FIELD_NUMBER));
  }
}

function patternsIn(root: Element): Map<string | null, Pattern> {
  const patterns = new Map<string | null, Pattern>();
  const counts = new Map<string, number>();
  const visit = (parent: Element, depth: number, around: { depth: number; row: Element }[]): void => {
    const repeated = new Set(repeatedIn(parent));
    for (const source of childrenOf(parent).filter((child) => child instanceof Element)) {
      const rows = repeated.has(source) ? [...around, { depth, row: source }] : around;
      const [number, kind] = [markOf(source, FIELD_NUMBER), kindOfField(source)];
      if (number && rows.length > 0) {
        const rank = counts.get(kind) ?? 0;
        counts.set(kind, rank + 1);
        const levels = rows.map((one) => ({ up: depth - one.depth, fixed: new Set(fixedTextsIn(one.row)) }));
        patterns.set(number, { source, rank, rows: levels });
      } else if (number) {
        patterns.set(number, { source, rank: 0, rows: [] });
      }
      // What is in a <template> is drawn in its place.
      visit(source, depth + Number(!(source instanceof HTMLTemplateElement)), rows);
    }
  };
  visit(root, 0, []);
  return patterns;
}

function kindOfField(field: Element): string {
  const type = markOf(field, "type");
  const label = ["aria-label", "placeholder", "title"].map((name) => markOf(field, name)).find(Boolean);
  return [type ?? own(field).localName, type === "radio" ? markOf(field, "value") : label].filter(Boolean).join(" ");
}

/** Its first words of its own, or else its first figure, or else what its first field says. A date tells one Monday from the next. */
function nameOfRow(row: Element, fixed: Set<string>): string {
  const texts = own(row).matches(TAKES_WORK) ? [] : labelsIn(row).filter((text) => !fixed.has(text));
  const field = own(row).matches(TEXT_FIELD) ? row : own(row).querySelector(TEXT_FIELD);
  const entered = field && ((field as HTMLInputElement).value ?? textOf(field));
  const figure = texts.find((text) => /\d/.test(text));
  const name = texts.find(hasLetters) ?? (entered && hasLetters(entered) ? entered : (figure ?? entered ?? ""));
  const date = texts.find((text) => text !== name && DATE.test(text)) ?? "";
  // A number before the words changes as rows come and go.
  return collapsed(`${name} ${date}`)
    .replace(/^\d+[.)] /, "")
    .slice(0, LONGEST);
}

function labelsIn(parent: Node): string[] {
  return childrenOf(parent).flatMap((child) => {
    if (child instanceof Text) return collapsed(child.data) || [];
    const isLabel =
      child instanceof Element &&
      !own(child).matches(`${TAKES_WORK}, button, select, textarea, template, script, style`);
    return isLabel ? labelsIn(child) : [];
  });
}
