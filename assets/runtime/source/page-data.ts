/** The places from which a page's scripts get their data on load. */

import type { Causes } from "../early/cause";
import { theRecording } from "../early/the-recording";
import { isCode } from "../regions";
import { closest, own, textOf } from "./nodes";
import { codeIn } from "./template-patterns";
import { wordsIn } from "./words";

const BLOCKS = "script, [hidden]:not(:has(*))";
/** As in `localStorage.items` and `localStorage["items"]`. A computed name matches with no group. */
const PROPERTY =
  /localStorage\s*(?:\.\s*(?!(?:get|set|remove)Item|clear|key\b|length)([\w$]+)|\[\s*(?:["'](.+?)["']\s*\])?)/g;

const isTemplate = (script: Element): boolean =>
  /templ|tmpl|handlebars|mustache|html/i.test(script.getAttribute("type") ?? "");

/** A `<script>` of data, or a hidden element that holds JSON. */
export const isBlock = (element: Element): boolean =>
  element.localName === "script"
    ? !isCode(element) && !isTemplate(element)
    : /^\s*(\[\s*["{[\]\d]|\{\s*["}])/.test(textOf(element));

export function blockAround(node: Node): Element | undefined {
  const element = closest(node, BLOCKS);
  return element && isBlock(own(element)) ? element : undefined;
}

/** A copy of the page's markup is not what the page is drawn from. */
export const isBackup = (value: string): boolean => value.includes("</");

/** Nor is a key that the page's code only writes. */
let isNeverRead = (_key: string): boolean => false;

/** Nor is what it remembers of the last entries, to offer them again. */
export function isReminder(key: unknown, value: string): boolean {
  const isOffered = !value.includes("{") && document.querySelector("datalist") !== null;
  const isOfLast = /(?<![a-z])(last(?!.?name)|recent|suggest)/i.test(`${key}`);
  if (isOffered && (isOfLast || /hist|recent|suggest|complet|known/i.test(`${key}`))) return true;
  return isNeverRead(`${key}`) || (isOfLast && !/^\s*[[{]/.test(value));
}

/** Whether a key in storage is the runtime's. */
export const isOurKey = (key: unknown): boolean => String(key).startsWith("htmlclay");

export function localItems(): Record<string, string> {
  try {
    return { ...localStorage };
  } catch {
    return {}; // storage is forbidden
  }
}

/** The page's blocks of data, and its storage under these keys. */
export function dataTexts(isRead = (key: string): boolean => !isOurKey(key)): string[] {
  const blocks = [...document.querySelectorAll(BLOCKS)].filter(isBlock).map(textOf);
  const stored = Object.entries(localItems()).flatMap(([key, value]) =>
    isRead(key) && !isBackup(value) && !isReminder(key, value) ? value : [],
  );
  return [...blocks, ...stored];
}

/** Returns what tells whether the data that this load has read has all words of a row's name. */
export function namesInReadData(): (name: string) => boolean {
  const read = theRecording().causes?.readOnLoad;
  const data = wordsInData((key) => !isOurKey(key) && (!read || read.has(key) || read.has(Storage) || hasOtherCode()));
  return (name) => wordsIn(name).length > 0 && wordsIn(name).every((word) => data.has(word));
}

const hasOtherCode = (): boolean => document.querySelector("script[src]:not([src*='/_/'])") !== null;

export const wordsInData = (isRead?: (key: string) => boolean): Set<string> =>
  new Set(dataTexts(isRead).flatMap(wordsIn));

/** Whether some data has a text, as it is or in JSON. */
export const hasText = (data: string, text: string): boolean =>
  text !== "" && (data.includes(text) || data.includes(JSON.stringify(text).slice(1, -1)));
export const isInData = (text: string): boolean =>
  dataTexts().some((data) => hasText(data, text)) ||
  hasText(document.cookie, encodeURIComponent(text)) ||
  hasText(document.cookie, text);

export function hasFetched(): boolean {
  const requests = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  return requests.some(
    ({ initiatorType, name }) => /^(fetch|xmlhttprequest)$/.test(initiatorType) && !name.includes("/_/"),
  );
}

/** Whether the page reads storage or a database on load. */
export const readsStorage = (causes: Causes | undefined): boolean =>
  [...(causes?.readOnLoad ?? [])].some((key) => !isOurKey(key));

/** Whether a load may get data from elsewhere than the page's code and markup. */
export const keepsOwnData = (): boolean =>
  readsStorage(theRecording().causes) ||
  hasFetched() ||
  [...document.scripts].some((script) => isBlock(script) || script.text.includes("document.cookie"));

/** Whether it may do that with what it has stored as it was last left. */
export const storesOnLeaving = (causes: Causes | undefined): boolean =>
  readsStorage(causes) && [...document.scripts].some(({ text }) => /unload|pagehide|visibilitychange/.test(text));

export const usesProperties = (root: Element): boolean => codeIn(root).search(PROPERTY) >= 0;

/** No code can hear of a key that is read as a property, so those are looked for in the page's code. `Storage` stands for any. */
export function notePropertyKeys(causes: Causes | undefined, root: Element): void {
  const code = codeIn(root);
  const written = new Set<string>();
  let last: RegExpExecArray | undefined;
  for (const match of code.matchAll(PROPERTY)) {
    const [key, end] = [match[1] ?? match[2], match.index + match[0].length];
    // A value that is only read to be written back is not what the page is drawn from.
    const isInWrite = key && last?.[0] === match[0] && !/[;\n]/.test(code.slice(last.index, match.index));
    last = /^\s*=[^=]/.test(code.slice(end, end + 9)) ? match : undefined;
    if (last && key) written.add(key);
    if (!last && !isInWrite) causes?.readOnLoad.add(key ?? Storage);
  }
  isNeverRead = (key): boolean =>
    written.has(key) && !hasOtherCode() && !causes?.readOnLoad.has(key) && !causes?.readOnLoad.has(Storage);
}
