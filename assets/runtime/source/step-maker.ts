/** Makes steps of the person's uses. They get no more of what was entered than the result needs, since the rest of a form may be secret. */

import { FIELDS } from "../caption";
import { type Field, isField } from "../place";
import { isPersisted } from "./controls";
import { surelyFilters } from "./filter-controls";
import { closest, holds, own, textOf } from "./nodes";
import { isSearchField } from "./search-field";
import { type Identity, identityOf, type Spot, type State, type Step, targetOf } from "./steps";
import { type Trail, TYPED_IN } from "./trail";
import { holdsSecret, wasPassword } from "./typed-texts";
import type { Place, Use } from "./uses";
import { figuresIn, isMost, wordsIn } from "./words";

const NO_DATA = "[type=password], [type=hidden], [type=file], [type=button], [type=submit], [type=reset], [type=image]";
const AMOUNT = /^-?\d{0,7}([.,]\d{1,4})?$/;

interface Result {
  /** What the page shows of it. */
  shown: string;
  /** Whether a total has changed by more than a count would. */
  hasSum?: boolean;
  lists: Element[];
  /** Any select of the page may have picked what was marked. */
  isMark?: boolean;
}

/** What shows each control that is out of sight on load. A form may stay open for several rows. */
const openers = new Map<string, string>();

export function stepsOf(uses: Use[], trail: Trail, result: Result): Step[] {
  const isKept = keeper(uses, result);
  const steps = uses.map((use) => stepOf(use, trail, result, isKept));
  const [use, step] = [uses.at(-1) as Use, steps.at(-1) as Step];
  const field = [...use.fields].find(
    ([one, { state }]) => trail.touched.has(one) && state && one.matches(TYPED_IN),
  )?.[0];
  const opening = field && !use.row ? uses.findLastIndex(({ fields }) => !fields.get(field)?.isShown) : -1;
  if (opening < 0 || opening === uses.length - 1 || uses[opening].row)
    return steps.with(-1, { ...step, opener: openers.get(step.on) });
  openers.set(step.on, steps[opening].on);
  return steps.toSpliced(opening, 1).with(opening, { ...steps[opening + 1], opener: steps[opening].on });
}

type Keeps = (value: string, field?: Field) => "shown" | "needed" | undefined;

/** A value is kept if it shows. Unless it looks secret, so is one that the script has taken from its field, and an amount or a date that may count. */
function keeper(uses: Use[], { shown, hasSum }: Result): Keeps {
  const words = new Set(wordsIn(shown.toLowerCase()));
  const figures = figuresIn(shown);
  const entered = uses.flatMap(({ fields, answers }) => [
    ...[...fields.values()].map(({ state }) => `${state}`),
    ...answers,
  ]);
  const hasOtherFigure = figures.some(
    (figure) =>
      figure < 1e9 &&
      !entered.some((value) => Math.abs(Number(value)) === figure || wordsIn(value).includes(`${figure}`)),
  );
  return (value, field) => {
    const parts = wordsIn(value.toLowerCase());
    const isShown = (word: string): boolean => words.has(word) || words.has(`${Number(word)}`);
    const isHidden = field !== undefined && holdsSecret(field, value);
    const shows = isHidden ? parts.every(isShown) : isMost(parts, isShown) || figures.includes(Math.abs(Number(value)));
    if (parts.length > 0 && shows) return "shown";
    if (isHidden && parts.length > 0) return undefined;
    const isTaken = !field || field.value !== value || field.required || !field.checkVisibility();
    if (parts.length === 0 || (isTaken && (!field || uses.at(-1)?.fields.get(field)?.isShown))) return "needed";
    if (/date|time|month|week/.test(field?.type ?? ""))
      return hasOtherFigure || parts.some((part) => figures.includes(Number(part))) || /day|due|tomorrow/i.test(shown)
        ? "needed"
        : undefined;
    return AMOUNT.test(value.trim()) &&
      field?.type !== "tel" &&
      (hasOtherFigure || hasSum || /range|color/.test(field?.type ?? ""))
      ? "needed"
      : undefined;
  };
}

function spotOf({ control, row }: Place, lists: Element[]): Spot {
  const isListed = row && lists.includes(row.list);
  return {
    on: isListed ? row.target : targetOf(control),
    row: isListed ? row.line : undefined,
    nth: (isListed && row.nth) || undefined,
  };
}

function stepOf(use: Use, trail: Trail, { lists, isMark }: Result, isKept: Keeps): Step {
  const { control, gesture, answers, lots, onto, path } = use;
  const row = use.row && lists.includes(use.row.list) ? use.row.row : undefined;
  const isInRow = (element: Element): boolean => row !== undefined && own(row).contains(element);
  const target = (identity: Identity): string => targetOf(identity, isInRow(identity.element) ? row : undefined);
  // A row that has been drawn anew has left the page with its fields.
  const isListed = (element: Element): boolean =>
    lists.some((list) => list !== element && own(list).contains(element)) ||
    (!element.isConnected && !path.includes(own(element).getRootNode())) ||
    (!element.isConnected &&
      closest(element, "li, tr") !== null &&
      !path.includes(closest(element, "li, tr") as Element));
  const fields = [...use.fields].filter(
    ([field]) =>
      !field.matches(NO_DATA) &&
      !wasPassword(field) &&
      (field === control.element ? gesture !== "click" : !(isSearchField(field) || surelyFilters([field]))) &&
      (isInRow(field) ? field.matches(TYPED_IN) && !(isMark && isPersisted(field)) : !isListed(field)),
  );
  const isText = (field: Field, state: State): state is string => typeof state === "string" && !field.matches("select");
  const shownAs = (field: Field, state: State): string =>
    [...((field as HTMLSelectElement).options ?? [])].find(({ value }) => value === state)?.text ?? `${state}`;
  const typed = fields.flatMap(([field, { state }]) =>
    trail.touched.has(field) && typeof state === "string" && isKept(shownAs(field, state), field) === "shown"
      ? field
      : [],
  );
  const area = gesture === "drop" ? undefined : areaOf(use, row ? [] : typed, row);
  const fill: Step["fill"] = [...trail.choices.values()]
    .filter(({ element }) => element !== control.element && !row && area?.contains(element) && !isListed(element))
    .map((choice) => [targetOf(choice)]);
  for (const [field, { state }] of fields) {
    if (!(area?.contains(field) || (isMark && field.matches("select"))) || (field.type === "radio" && !state)) continue;
    const isSet =
      state !== "" || field === control.element || (field as HTMLInputElement).defaultValue !== "" || isInRow(field);
    if (!isText(field, state) || (isSet && isKept(state, field))) fill.push([target(identityOf(field)), state]);
  }
  return {
    do: gesture,
    ...spotOf(use, lists),
    fill: fill.length > 0 ? fill : undefined,
    answers: answers.length > 0 ? answers.map((text) => (isKept(text) ? text : "")) : undefined,
    ticks: control.element.matches("[type=checkbox]")
      ? use.fields.get(control.element as Field)?.state === true
      : undefined,
    onto: onto && { ...spotOf(onto, lists), y: onto.y },
    lots: lots.length > 0 ? lots : undefined,
    at: use.at,
  };
}

/** The row or the form of a control, or else the least that has it and the fields that were typed in. */
function areaOf({ path, control }: Use, typed: Field[], row?: Element): Element | undefined {
  const around = path.filter((node) => node instanceof Element);
  const hasAll = (one: Element): boolean => typed.every((field) => own(one).contains(field));
  const form = around.find((one) => one instanceof HTMLFormElement && hasAll(one));
  return (
    row ?? (form && own(form)) ?? around.find((one) => one !== control.element && holds(one, FIELDS) && hasAll(one))
  );
}

/** The words and addresses that a row shows. */
export function shownBy(row: Element): string {
  const parts = [row, ...own(row).querySelectorAll("*")];
  return parts
    .flatMap((part) => [
      ...[...part.childNodes].filter((node) => node instanceof Text).map(textOf),
      ...["href", "src", "title", "alt"].map((name) => own(part).getAttribute(name) ?? ""),
      isField(part) && part.matches(TYPED_IN) && !holdsSecret(part, part.value) ? part.value : "",
    ])
    .join(" ");
}
