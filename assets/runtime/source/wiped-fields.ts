/** A script that draws its fields anew knows nothing of what the person has put in them. */

import { isPersisted } from "./controls";
import type { Copy } from "./copy";
import { holds, own, TAKES_WORK, textOf } from "./nodes";
import { dataTexts, hasText } from "./page-data";
import { keyOf, saysItDeletes } from "./row-marks";
import { hasLetters, squeezed } from "./words";

const WORDS = "textarea[persist], input[persist]:is([type=text], :not([type])), [editable], [contenteditable]";

const contentOf = (field: Element): string => (isPersisted(field) ? field.value : textOf(field)).trim();

/** Call once these changes are in the copy. Gives the texts that the file has lost by them, with no wish of the person's. */
export function wipedBy(records: MutationRecord[], copy: Copy): string[] {
  const event = window.event;
  if (
    !event ||
    saysItDeletes(event.composedPath()) ||
    (event as KeyboardEvent).ctrlKey ||
    (event as KeyboardEvent).metaKey
  )
    return [];
  const withFields = (nodes: NodeList): Element[] =>
    [...nodes].filter((node): node is Element => holds(node, TAKES_WORK));
  const drawn = records.flatMap(({ addedNodes }) => withFields(addedNodes));
  const names = new Set(drawn.map(keyOf));
  const texts = records
    .flatMap(({ target, removedNodes }) => ((target as HTMLElement).isContentEditable ? [] : withFields(removedNodes)))
    .filter((old) => names.has(keyOf(old)) && !own(old).isConnected)
    .flatMap((old) => [old, ...own(old).querySelectorAll(WORDS)])
    .filter((field) => own(field).matches(WORDS) && copy.twinOf(field))
    .map(contentOf)
    .filter(hasLetters);
  if (texts.length === 0) return [];
  const values = [...copy.root.querySelectorAll("input")].map((input) => input.defaultValue);
  const [file, data] = [squeezed([textOf(copy.root), ...values].join(" ")), dataTexts().join()];
  return texts.filter((text) => !file.includes(squeezed(text)) && !hasText(data, text));
}
