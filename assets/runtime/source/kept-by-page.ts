/** An action whose result a load reads back must not be done again, or it would count twice. */

import { theRecording } from "../early/the-recording";
import { isPersisted } from "./controls";
import { listOf } from "./list-change";
import type { ListParts } from "./memory-lists";
import { elementAt, textOf } from "./nodes";
import { hasMarks } from "./row-marks";
import { stateOfField } from "./steps";
import type { Use } from "./uses";

/** `hasRows` says that the lists have rows of the person's. Adding one may reset a form and set attributes for show. */
export function isKeptByPage(
  { copy, held, drawn }: ListParts,
  use: Use,
  records: MutationRecord[],
  hasRows: boolean,
): boolean {
  const isReadFigure = ({ type, target }: MutationRecord): boolean => {
    const line = elementAt(target) as Element;
    const isRead = theRecording().reads?.texts.has(line) && copy.twinOf(line) && !hasMarks(copy.twinOf(line) as Node);
    return type !== "attributes" && Boolean(isRead) && !line.firstElementChild && /\d/.test(textOf(line));
  };
  const isData = (record: MutationRecord): boolean => {
    const list = listOf(copy, record) as Node;
    if (/^(data-|value$)/.test(record.attributeName ?? "") && !drawn.numbers.has(record.target))
      return copy.twinOf(record.target) !== undefined;
    return (
      record.type === "childList" && (held.has(list) || (drawn.isRead(list) && !hasMarks(copy.twinOf(list) as Node)))
    );
  };
  if (records.some(isReadFigure)) return true;
  return (
    !hasRows &&
    (records.some(isData) ||
      (use.cookies !== undefined && use.cookies !== document.cookie) ||
      [...use.fields].some(
        ([field, { state }]) => isPersisted(field) && field.isConnected && stateOfField(field) !== state,
      ))
  );
}
