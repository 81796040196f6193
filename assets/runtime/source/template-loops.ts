/** What the directives of a template's field, and of the rows around it, say about whose data it shows. */

import { own } from "./nodes";
import { markOf } from "./row-marks";

/** A name that stands for whichever item is picked, with a part of that after it. */
const PICKED = /(^|[^\w.$]|\.)(sel|cur|active|chosen|picked|edit|open|focus)\w*\??[.[]/i;

const directive = (element: Element, name: RegExp): string | undefined =>
  [...own(element).attributes].find((attribute) => name.test(attribute.name))?.value;
const namesIn = (code: string): string[] => code.replace(/(["']).*?\1/g, "").match(/(?<![\w.$])[a-z_$][\w$]*/gi) ?? [];

/** The place in the library's data that a control is bound to. */
export const modelOf = (field: Element): string | undefined =>
  (
    directive(field, /-model\b|^(:|[vx]-bind:|rv-)(value|checked)$/) ??
    markOf(field, "data-bind")?.match(/\b(?:value|checked|textInput)\s*:([^,]+)/)?.[1]
  )?.trim();

/** As in `v-for="(item, index) in list" :key="item.id"`. */
function loopOf(row: Element): { aliases: string[]; list: string; key?: string } {
  const [, aliases = "", list = "", tracked] =
    directive(row, /(-|^:)(for|repeat)$/)?.match(/^(.*?)\s(?:in|of)\s(.*?)(?:\strack by\s(.*))?$/s) ?? [];
  const each = own(row)
    .getAttributeNames()
    .flatMap((name) => name.match(/(?<=^rv-each-).+/) ?? []);
  // AngularJS goes by the item itself unless it is told otherwise.
  const key = directive(row, /^(:|[vx]-bind:)key$/) ?? tracked ?? directive(row, /ng-repeat$/)?.split(/\s/)[0];
  return { aliases: [...namesIn(aliases), ...each], list, key };
}

/** Whether the library never uses a row's nodes for another item. */
export function isKeyed(row: Element): boolean {
  const { aliases, key } = loopOf(row);
  const names = namesIn(key ?? "");
  return names.includes(aliases[0]) && !names.includes(aliases[1]) && !names.includes("$index");
}

/** Whether a field shows other data once the person has picked another month, person or tab. */
export function dependsOnView(field: Element, rows: Element[]): boolean {
  const loops = rows.map(loopOf);
  const aliases = new Set(["$index", ...loops.flatMap((loop) => loop.aliases)]);
  const hasOthers = (code: string): boolean => namesIn(code).some((name) => !aliases.has(name));
  const picks = (code: string): boolean =>
    (PICKED.test(code) && !aliases.has(namesIn(code)[0])) ||
    (code.match(/(?<=[\w\])])\[[^\]]*/g) ?? []).some((index) => hasOthers(index) || index.includes("("));
  return picks(modelOf(field) ?? "") || loops.some(({ list, key }) => picks(list) || hasOthers(key ?? ""));
}
