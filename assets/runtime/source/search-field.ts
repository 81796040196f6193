/** Whether a field is made for searching. */

import { captionOf } from "../caption";

export const TEXT_FIELD = "input:is([type=search], [type=text], :not([type]))";
const SEARCH = /(?<!re)search|filter|\bfind\b|query|\bq\b|suche|cherch|busca/i;

export const namesOf = (field: Element): string =>
  `${["id", "name", "type", "placeholder", "aria-label"].map((name) => field.getAttribute(name))} ${captionOf(field).slice(-30)}`;

export const isSearchField = (field: Element): boolean => field.matches(TEXT_FIELD) && SEARCH.test(namesOf(field));
