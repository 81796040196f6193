/** How a row of a script's list is known again from one drawing to the next, and from one load to the next. */

import { holdsWork } from "./likeness";
import { TICKED } from "./list-change";
import { childrenOf, closest, own, parentOf, TAKES_WORK } from "./nodes";
import { rowsOf, stemOf, withoutFigures } from "./row-marks";
import { collapsed } from "./template-syntax";
import { figuresIn, wordsIn } from "./words";

export const BOX = "input[type=checkbox]";
export const DRAFT = "input:not([persist], [type=checkbox], [type=radio]), textarea:not([persist])";
/** Classes that only show or pick something. */
export const LOOK =
  /open|expand|collaps|show|hid|visible|active|select|current|focus|hover|edit|drag|copied|flash|anim|^ng-|highlight|flip|\bdim|chevron|caret|arrow|rotate/i;
export const DATE =
  /\d+[-/.]\d+[-/.]\d+|\d+\/\d+|\d:\d\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.? \d|\d\.? (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;

/** Those outside a row's fields, which the file keeps apart. */
export function textsOf(node: Node): Text[] {
  if (node instanceof Text) return node.data.trim() ? [node] : [];
  const isField = holdsWork(node) || (node instanceof Element && own(node).matches("select, textarea"));
  return isField ? [] : childrenOf(node).flatMap(textsOf);
}

export const lineOf = (row: Node): string =>
  collapsed(
    textsOf(row)
      .map(({ data }) => data)
      .join(" "),
  );

/** A row's own classes, less those that only show something. */
const classesOf = (row: Element): string =>
  [...own(row).classList]
    .filter((name) => !LOOK.test(name) && !/new|fade|enter|odd|even|first|last/.test(name))
    .sort()
    .join();

/** One of these is where the person is. Several side by side are marks. */
export const PICKED = ".active, .selected";
/** Those that unfold a row or sort a column are left out. */
const SIGN = /(?![-−+›‹<>^⌄▶►▸▷▼▾▽▲▴△◀◂←-⇿])[\p{So}\p{Sm}·•]/gu;

/** The signs, classes and colours in an element, each at its place. */
export function marksOf(root: Element): string[] {
  const isOneOfSeveral = (part: Element): boolean =>
    own(part).matches(PICKED) &&
    rowsOf(parentOf(part) ?? part).some((other) => other !== part && own(other).matches(PICKED));
  const signsOf = (part: Element): string[] =>
    childrenOf(part).flatMap((child) => (child instanceof Text && child.data.match(SIGN)) || []);
  return [root, ...own(root).querySelectorAll("*")].map((part) =>
    closest(part, TAKES_WORK)
      ? ""
      : [
          signsOf(part).join(""),
          classesOf(part),
          (own(part) as HTMLElement).style?.backgroundColor,
          isOneOfSeveral(part) || "",
        ].join("\t"),
  );
}

/** Which of a row's own buttons are picked, as for an answer. */
export const picksIn = (row: Element): string =>
  [...own(row).querySelectorAll("button")].map((one) => one.matches(PICKED)).join();

/** All of a row that is the script's to remember. */
export function lookOf(row: Element): string {
  const parts = [...own(row).querySelectorAll<HTMLInputElement>("*")];
  const states = parts.map((part) =>
    part.matches("input, select, textarea") && !holdsWork(part)
      ? /radio|checkbox/.test(part.type)
        ? part.checked
        : part.value
      : TICKED.test(part.className) || "",
  );
  return [lineOf(row), ...marksOf(row), picksIn(row), ...states.filter((state) => state !== "")].join("\n");
}

/** The row that says this. Else that of its name which is most like it, since its figures may depend on other rows. */
export function rowLike(rows: Element[], line: string, nth = 0): Element | undefined {
  const same = rows.filter((row) => lineOf(row) === line);
  if (same.length > 0) return same[nth] ?? same.at(-1);
  const words = new Set(wordsIn(line));
  const named = rows.filter((row) => stemOf(row) && ` ${withoutFigures(line)} `.includes(` ${stemOf(row)} `));
  const likeness = (row: Element): number => wordsIn(lineOf(row)).filter((word) => words.has(word)).length;
  return named.sort((a, b) => likeness(b) - likeness(a))[0];
}

/** A script may date a row by the day of the load. Gives each such text of a row with the file's. */
export function otherDates(row: Element, saved: Element): [Text, string][] {
  const [texts, olds] = [textsOf(row), textsOf(saved)];
  const outline = (text: Text): string =>
    text.data.replace(new RegExp(DATE, "gi"), "").replace(/\d+|\b(mon|tue|wed|thu|fri|sat|sun)\w*|[ap]m\b/gi, "");
  return texts.flatMap((text, i): [Text, string][] =>
    texts.length === olds.length &&
    text.data !== olds[i].data &&
    DATE.test(olds[i].data) &&
    outline(text) === outline(olds[i])
      ? [[text, olds[i].data]]
      : [],
  );
}

/** Unless `isStrict`, it is enough that the file's row has those of these entered values that the drawn one shows. */
export function isAsSaved(row: Element, saved: Element, values: string[], isStrict: boolean): boolean {
  const dates = new Map(otherDates(row, saved));
  const [line, old] = [
    collapsed(
      textsOf(row)
        .map((text) => dates.get(text) ?? text.data)
        .join(" "),
    ),
    lineOf(saved),
  ];
  const has = (text: string, value: string): boolean =>
    Number.isNaN(Number(value)) ? text.includes(value) : figuresIn(text).includes(Math.abs(Number(value)));
  return (
    line === old ||
    (!isStrict &&
      values.every(
        (value) =>
          !has(line, value) ||
          has(old, value) ||
          (!Number.isNaN(Number(value)) &&
            values.some(
              (other) => other !== value && !Number.isNaN(Number(other)) && has(line, other) && has(old, other),
            )),
      ))
  );
}
