/** What the directives of a template's field, and of the rows around it, say about whose data it shows. */

import { own } from "./nodes";
import { markOf } from "./row-marks";

const directive = (element: Element, name: RegExp): string | undefined =>
  [...own(element).attributes].find((attribute) => name.test(attribute.name))?.value;
const namesIn = (code: string): string[] => code.replace(/(["']).*?\1/g, "").match(/(?<![\w.$])[a-z_$][\w$]*/gi) ?? [];

/** The place in the library's data that a control is bound to. */
export const modelOf = (field: Element): string | undefined =>
  (
    directive(field, /-model\b/) ??
    directive(field, /^(:|[vx]-bind:|rv-)checked$/) ??
    directive(field, /^(:|[vx]-bind:|rv-)value$/) ??
    markOf(field, "data-bind")?.match(/\b(?:value|checked|textInput)\s*:([^,]+)/)?.[1]
  )?.trim();

/** As in `v-for="(item, index) in list" :key="item.id"`. */
export function loopOf(row: Element): { aliases: string[]; list: string; key?: string } {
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

/** Whether the page's code makes a name stand for one item after another: it works the name out, or gives it an item. */
function isPicked(name: string, code: string): boolean {
  const word = `(?<![\\w$-])${name.replaceAll("$", "\\$")}`;
  const workedOut = `${word}\\s*(\\(\\)\\s*\\{|:\\s*(function|\\{\\s*get)|=\\s*[\\w.]*computed)`;
  // A declaration, a literal and a blank form are no item.
  const given = `(?<!(const|let|var)\\s+)${word}(\\.value)?\\s*=\\s*(?![=>\\s"'\\d[]|\\{(?!\\s*\\.\\.\\.)|null|JSON|[\\w.]+\\(\\))`;
  return new RegExp(`${workedOut}|${given}`).test(code);
}

/** Whether a field shows other data once the person has picked another month, person or tab. `code` is all that the page has. */
export function dependsOnView(field: Element, rows: Element[], around: Element[], code: string): boolean {
  const loops = rows.map(loopOf);
  const aliases = new Set(["$index", ...loops.flatMap((loop) => loop.aliases)]);
  const hasOthers = (part: string): boolean => namesIn(part).some((name) => !aliases.has(name));
  const picks = (path: string): boolean => {
    const owners = aliases.has(namesIn(path)[0])
      ? []
      : (path.match(/^[\w$.?]+(?=\??\.[\w$]+(?![\w$(]))/)?.[0].split(/\??\./) ?? []);
    const indexes = path.match(/(?<=[\w\])])\[[^\]]*/g) ?? [];
    return (
      owners.some((name) => isPicked(name, code)) || indexes.some((index) => hasOthers(index) || index.includes("("))
    );
  };
  const model = modelOf(field) ?? "";
  const isSwapped = (one: Element): boolean =>
    hasOthers(loopOf(one).key ?? "") || /\b(with|using)\s*:/.test(markOf(one, "data-bind") ?? "");
  const isAccessor =
    /^\w+$/.test(model) && new RegExp(`\\b${model}\\s*(:\\s*\\{\\s*get|\\(\\)\\s*\\{|=\\s*[\\w.]*computed)`).test(code);
  return picks(model) || isAccessor || loops.some(({ list }) => picks(list)) || around.some(isSwapped);
}

const isConditional = (element: Element): boolean =>
  directive(element, /-(if|else|else-if|switch-when)$/) !== undefined;

/** The nearest part around a field that has data of its own, if that comes and goes. */
export function passingScopeIn(around: Element[]): Element | undefined {
  const at = around.findLastIndex((one) => directive(one, /^(x-data|v-scope|(data-)?ng-controller)$/) !== undefined);
  return around.slice(0, at + 1).some(isConditional) ? around[at] : undefined;
}

/** Whether the page shows one component, with data of its own, in place of another like it. */
export function swapsComponents(root: Element): boolean {
  const used = [...root.querySelectorAll(":not(form)")].filter(
    (one) => one instanceof HTMLUnknownElement || one.localName.includes("-"),
  );
  const outsideRows = used.filter((one) => !one.closest("[v-for]"));
  const conditional = outsideRows.filter(isConditional).map(({ localName }) => localName);
  return outsideRows.some((one) => one.hasAttribute(":key")) || new Set(conditional).size < conditional.length;
}
