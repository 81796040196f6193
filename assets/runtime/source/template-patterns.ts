/** The fields of a page's templates, by the number that each was served with. */

import { childrenOf, own, TAKES_WORK } from "./nodes";
import { markOf } from "./row-marks";
import { FIELD_NUMBER } from "./serialize";
import { dependsOnView, isKeyed, loopOf, modelOf, passingScopeIn, swapsComponents } from "./template-loops";
import { isDirective, literalsIn, repeatedIn, writesText } from "./template-syntax";
import { wordsIn } from "./words";

export interface Pattern {
  /** What tells it from the other fields of its row. */
  kind: string;
  model?: string;
  /** The names in its model, and in the lists of its rows. */
  words: Set<string>;
  /** The page hears of a change, beside its model. */
  hasListener: boolean;
  isKeyed: boolean;
  dependsOnView: boolean;
  /** The rows around it, from the outside in: how many levels above it each is, and the texts that all its like share. */
  rows: { up: number; fixed: Set<string>; markup: string }[];
}

/** Punctuation doesn't count. */
export const bare = (text: string): string => wordsIn(text).join(" ");

export function patternsIn(root: Element): Map<string | null, Pattern> {
  const patterns = new Map<string | null, Pattern>();
  const kinds = new Map<Element | undefined, Map<string, number>>();
  const code = codeIn(root);
  const parents: Element[] = [];
  const isSwapping = swapsComponents(root);
  const scopes = new Map<Pattern, Element | undefined>();
  const visit = (parent: Element, depth: number, around: { depth: number; row: Element }[]): void => {
    const repeated = new Set(repeatedIn(parent));
    for (const source of childrenOf(parent).filter((child) => child instanceof Element)) {
      const levels = repeated.has(source) ? [...around, { depth, row: source }] : around;
      const number = markOf(source, FIELD_NUMBER);
      if (number) {
        const [rows, model] = [levels.map(({ row }) => row), modelOf(source)];
        const kind = kindOfField(source, model);
        const counts = kinds.get(rows.at(-1)) ?? new Map<string, number>();
        const earlier = counts.get(kind) ?? 0;
        kinds.set(rows.at(-1), counts.set(kind, earlier + 1));
        const rank = model ? 0 : earlier;
        patterns.set(number, {
          kind: rank > 0 ? `${kind} (${rank + 1})` : kind,
          model,
          words: new Set([model, ...rows.map((row) => loopOf(row).list)].join().match(/[a-z_$][\w$]*/gi)),
          hasListener: [/-model\b/, /^(@|[vx]-on:|on)(input|change)/].every((name) =>
            own(source)
              .getAttributeNames()
              .some((one) => name.test(one)),
          ),
          isKeyed: rows.length > 0 && rows.every(isKeyed),
          dependsOnView:
            dependsOnView(source, rows, [...parents, source], code) ||
            (isSwapping && parents.some((one) => one instanceof HTMLTemplateElement && one.id)),
          rows: levels.map((level) => ({
            up: depth - level.depth,
            fixed: new Set(literalTextsIn(level.row)),
            markup: level.row.outerHTML,
          })),
        });
        if (rows.length > 0) scopes.set(patterns.get(number) as Pattern, passingScopeIn(parents));
      }
      // What is in a <template> is drawn in its place.
      parents.push(source);
      visit(source, depth + Number(!(source instanceof HTMLTemplateElement)), levels);
      parents.pop();
    }
  };
  visit(root, 0, []);
  // Tabs may each have their own data, under the same names.
  for (const alike of Map.groupBy(scopes, ([{ kind }]) => kind).values()) {
    const all = [...new Set(alike.flatMap(([, scope]) => scope ?? []))];
    for (const [pattern, scope] of all.length > 1 ? alike : []) {
      pattern.dependsOnView = true;
      if (scope && scope !== all[0]) pattern.kind += ` (${all.indexOf(scope) + 1})`;
    }
  }
  return patterns;
}

export function codeIn(parent: Node): string {
  const parts = childrenOf(parent).flatMap((child) => {
    if (!(child instanceof Element)) return [];
    const directives = [...own(child).attributes].flatMap(({ name, value }) => (isDirective(name) ? value : []));
    return [...directives, child instanceof HTMLScriptElement ? child.text : codeIn(child)];
  });
  return parts.filter(Boolean).join(";");
}

/** Its type, and then its model's own name or its label. */
export function kindOfField(field: Element, model?: string): string {
  const label = ["aria-label", "placeholder", "title"].map((name) => markOf(field, name)).find(Boolean);
  const name = model?.replace(/^[\w$]+\./, "") ?? label;
  return [markOf(field, "type") ?? own(field).localName, name].filter(Boolean).join(" ");
}

export function literalTextsIn(parent: Node): string[] {
  return childrenOf(parent).flatMap((child) => {
    if (child instanceof Text) return literalsIn(child.data).map(({ text }) => bare(text));
    const isFixed =
      child instanceof Element &&
      !own(child).matches(`${TAKES_WORK}, script, style, button, a, option`) &&
      !writesText(child);
    return isFixed ? literalTextsIn(child) : [];
  });
}
