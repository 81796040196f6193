/** Tells a click that marks one of a script's rows, as with a star or a move on a board, from one that unfolds or picks it. */

import { formOfCells, isBoard } from "./boards";
import { own, textOf } from "./nodes";
import { lineOf, marksOf, picksIn } from "./row-looks";
import { rowsOf } from "./row-marks";
import { collapsed } from "./template-syntax";
import { figuresIn, hasLetters, wordsIn } from "./words";

/** Labels that say what shows or runs. */
const PASSING =
  /cop(y|ied)|show|hide|more|less|expand|collapse|play|pause|stop|open|close|detail|edit|save|cancel|load|flip|view|reveal|sure|confirm|\.\.\.|…/i;
const LONGEST_LABEL = 40;
/** How many rows to each side are looked at, for a pick that has moved. */
const REACH = 30;

const wordsOf = (line: string): string => wordsIn(line).filter(hasLetters).join(" ");
const figuresOf = (line: string): string => figuresIn(line.replace(/\d+(:\d\d)+/g, "")).join();
const signsIn = (marks: string[]): string => marks.map((mark) => mark.split("\t")[0]).join("");

/** Otherwise it is a part of a widget, such as the front of a flash card. */
export const isRow = (row: Element, rows: Element[]): boolean =>
  own(row).matches("li, tr") || rows.filter((other) => own(other).nodeName === own(row).nodeName).length > 1;

/** Call before the script answers a click on a control in a row. Returns what tells whether it has marked that row since. */
export function watchMarking(list: Element, row: Element, control: Element): () => boolean {
  if (isBoard(list)) {
    const [form, size] = [formOfCells(list), own(list).querySelectorAll("*").length];
    // A calendar turns to another month.
    const isTurned = (): boolean => /\b28\D*29\b/.test(lineOf(list)) && own(list).querySelectorAll("*").length !== size;
    return () => formOfCells(list) !== form && !isTurned();
  }
  const rows = rowsOf(list);
  const [index, line, label] = [rows.indexOf(row), lineOf(row), collapsed(textOf(control))];
  if (!isRow(row, rows) && !own(row).matches("tbody, [class*=item i], [class*=row i], [class*=card i]"))
    return () => false;
  const near = (all: Element[]): Element[] => all.slice(Math.max(0, index - REACH), index + REACH);
  const classesNear = (all: Element[]): string =>
    near(all)
      .map((other) => (other === all[index] ? "" : own(other).className))
      .join();
  const [marks, others, isButton] = [marksOf(row), classesNear(rows), own(control).matches("button, [role=button]")];
  const picks = picksIn(row);
  return () => {
    const now = rowsOf(list);
    if (now.length !== rows.length) return false;
    if (now[index] !== row && own(control).matches("[type=checkbox]:not([persist])")) return true;
    const [newLine, newMarks] = [lineOf(now[index]), marksOf(now[index])];
    if (wordsOf(newLine) !== wordsOf(line)) return isButton && isRelabelled(line, newLine, label);
    if (signsIn(newMarks) !== signsIn(marks)) return true;
    const isSameShape = newMarks.length === marks.length;
    if (isSameShape && (figuresOf(newLine) !== figuresOf(line) || (rows.length > 1 && picksIn(now[index]) !== picks)))
      return true;
    return classesNear(now) === others && (isSameShape ? `${newMarks}` !== `${marks}` : newMarks[0] !== marks[0]);
  };
}

/** Whether all that differs is a button's label, as "Follow" and "Following". */
function isRelabelled(old: string, now: string, label: string): boolean {
  const at = old.lastIndexOf(label);
  const [before, after] = [old.slice(0, at), old.slice(at + label.length)];
  const other = now.slice(before.length, now.length - after.length);
  const isInPlace = label !== "" && at >= 0 && now.startsWith(before) && now.endsWith(after);
  return isInPlace && other.length <= LONGEST_LABEL && !other.startsWith(`${label} `) && !PASSING.test(label + other);
}
