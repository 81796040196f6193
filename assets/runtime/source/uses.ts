/** One use of a page's control: where it was, what the fields held, and what the script got from outside. */

import { FIELDS } from "../caption";
import { theRecording } from "../early/the-recording";
import { wrap } from "../early/wrap";
import type { Field } from "../place";
import { whenAwaited } from "./awaited";
import { isLoneNext, surelyFilters } from "./filter-controls";
import { holds, parentOf, textOf } from "./nodes";
import { DRAFT, lineOf } from "./row-looks";
import { watchMarking } from "./row-marking";
import { rowsOf, stemOf } from "./row-marks";
import { isSearchField } from "./search-field";
import { type Gesture, type Identity, identityOf, type State, stateOfField, targetOf } from "./steps";
import { isSecret } from "./typed-texts";

const MOST_LOTS = 40;

/** The row in which a control was used, as it was then. */
export interface UsedRow {
  row: Element;
  list: Element;
  name: string;
  line: string;
  /** How many rows before it said the same. */
  nth: number;
  index: number;
  hasDraft: boolean;
  /** The control as it is known in the row. */
  target: string;
  /** Whether the script has marked the row since. */
  isMarked?: () => boolean;
}

export interface Place {
  control: Identity;
  row?: UsedRow;
}

export interface Use extends Place {
  gesture: Gesture;
  path: EventTarget[];
  at: number;
  fields: Map<Field, { state: State; isShown: boolean }>;
  answers: string[];
  /** The random numbers that the script has asked for. */
  lots: number[];
  /** Where a dragged control was dropped, and how far down in that. */
  onto?: Place & { y: number };
  /** It has only brought other rows into view, or the page has kept its result in another way. */
  isTurn?: boolean;
  isKept?: boolean;
  /** It is one of a filter's buttons. */
  isChoice?: boolean;
  /** The page's cookies before it. */
  cookies?: string;
  /** The script has kept its result where a load reads it. */
  isStored?: boolean;
  /** The script has waited for the network, whose answer no load can give it again. */
  hasAsked?: boolean;
}

/** Whether a use only picks what to show. In a row, "Next" may move that on, and a number may be a keypad's. */
export const isView = ({ isTurn, row, path, control }: Use): boolean =>
  isTurn === true ||
  (!row &&
    ((surelyFilters(path) && !isLoneNext(path) && !/^\s*\d+\s*$/.test(textOf(control.element))) ||
      isSearchField(control.element)));

/** Call before a script answers the event. */
export function placeOf(element: Element, event: Event, isList: (list: Node | null) => boolean): Place {
  const control = identityOf(element);
  const row = event.composedPath().find((node): node is Element => node instanceof Element && isList(parentOf(node)));
  if (!row) return { control };
  const [list, line] = [parentOf(row) as Element, lineOf(row)];
  const rows = rowsOf(list);
  const index = rows.indexOf(row);
  const nth = rows.slice(0, index).filter((other) => lineOf(other) === line).length;
  const isMarked = event.type === "click" ? watchMarking(list, row, element) : undefined;
  const target = targetOf(control, row);
  return {
    control,
    row: { row, list, name: stemOf(row), line, nth, index, hasDraft: holds(row, DRAFT), target, isMarked },
  };
}

export const fieldsNow = (isTyping: boolean): Use["fields"] =>
  new Map(
    [...document.querySelectorAll<Field>(FIELDS)].map((field) => [
      field,
      { state: stateOfField(field), isShown: isTyping || field.checkVisibility() },
    ]),
  );

/** Notes in the latest use the answers and random numbers that its script gets, and whether that waits for the network. */
export function followCalls(latest: () => Use | undefined, onAsked: (use: Use) => void): void {
  wrap(window, "prompt", (call, values) => {
    const answer = call(values);
    latest()?.answers.push(typeof answer === "string" && !isSecret(`${values[0]}`, answer) ? answer : "");
    return answer;
  });
  const noteAsking = (): (() => void) => {
    const use = theRecording().causes?.author === "person" ? latest() : undefined;
    return () => {
      if (use) use.hasAsked = true;
      if (use) onAsked(use);
    };
  };
  wrap(window, "fetch", (call, values) =>
    `${values[0]}`.includes("/_/") ? call(values) : whenAwaited(call(values) as object, noteAsking()),
  );
  wrap(XMLHttpRequest.prototype, "send", (call, values) => {
    noteAsking()();
    return call(values);
  });
  const { random } = Math;
  Math.random = (): number => {
    const lot = random();
    if (theRecording().causes?.author === "person") {
      const lots = latest()?.lots;
      if (lots && lots.length < MOST_LOTS) lots.push(lot);
    }
    return lot;
  };
}
