/** Carries the person's place, and what they have put in fields, through a reload that we cause. */

import { reloadAt } from "./address";
import { captionOf, FIELDS } from "./caption";
import { type Bearing, bearingOf, type Point, pointAt, select, selectionEnds } from "./caret";
import { isHolding } from "./early/keys";
import { hasWarned, release, startHolding, takeHeld } from "./held-keys";
import { type Field, isField, isOurs, type Place } from "./place";
import { textsIn } from "./source/marked-up";
import { own } from "./source/nodes";
import { showNotice } from "./ui/notice";

/** Scripts get this long after the load to make what was there before. */
const PATIENCE_MS = 3000;
const RETRY_MS = 50;
/** The load is waited for this long once the page is parsed, since a picture may never come. */
const LOADING_MS = 1000;

/** Finds an element again: the nth match of a selector, within the shadow root of a host if there is one. */
interface Address {
  selector: string;
  index: number;
  host?: Address;
  /** For a field: its caption, which of how many matches with that caption it is, and the number of all matches. */
  known?: { caption: string; rank: number; alike: number; all: number };
}

interface Entry {
  at: Address;
  value?: string | boolean | string[];
  /** An address that a script has pushed, with its state. */
  route?: [address: string, state: unknown];
  open?: boolean | "modal";
  scroll?: [number, number];
  focus?: { range?: [number, number]; selection?: Bearing[] };
  /** The ends of the selection while Edit text is on. */
  caret?: TextPlace[];
  /** The focus was in the ask panel, which takes it back by itself. */
  isAsking?: true;
}

interface TextPlace extends Bearing {
  startsNode: boolean;
}

const isInText = ({ focus, caret, isAsking }: Entry): boolean =>
  Boolean(focus?.range ?? focus?.selection ?? caret ?? isAsking);
const isInPanel = (): boolean => document.activeElement?.localName === "htmlclay-ask";

/** What an input method or a dead key makes of a key can't be held. */
const isComposer = ({ composedIn }: Place): boolean =>
  document.hasFocus() &&
  composedIn !== undefined &&
  (document.designMode === "on" || composedIn.matches(":focus")) &&
  (composedIn as Field).value !== "";

/** What the last reload has stored, and is not back yet. */
let waiting: Entry[] | undefined;

/**
 * Reports whether that covers all that the person has entered. Passwords and chosen files are never stored.
 * Unless the person `hasAsked`, it may give undefined, to be called again soon.
 */
export function storePlace(place: Place, hasAsked = false): boolean | undefined {
  const isSecret = (field: Field): boolean => /^(password|file)$/.test(field.type);
  const fields = [...place.filled].filter((field) => field.isConnected);
  const entries: Entry[] = [];
  const add = (element: Element, entry: Omit<Entry, "at">): unknown =>
    own(element).isConnected && entries.push({ at: addressOf(element), ...entry });
  if (location.pathname !== place.path) add(document.documentElement, { route: [location.href, history.state] });
  for (const field of fields)
    if (!isSecret(field) && !field.hasAttribute("persist")) add(field, { value: fieldValue(field) });
  for (const details of place.toggled) add(details, { open: details.hasAttribute("open") });
  for (const dialog of document.querySelectorAll("dialog:modal")) add(dialog, { open: "modal" });
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (focused && focused !== document.body && !isOurs(focused)) add(focused, { focus: caretIn(focused) });
  if (isInPanel() && isField(focused)) add(document.documentElement, { isAsking: true });
  const isInPage = !focused || !(isField(focused) || isOurs(focused) || own(focused).hasAttribute("contenteditable"));
  const ends = document.designMode === "on" && isInPage ? selectionEnds() : undefined;
  if (ends?.every(({ node }) => document.body.contains(node))) add(document.body, { caret: ends.map(textPlaceOf) });
  for (const element of [document.scrollingElement ?? document.documentElement, ...place.scrolled]) {
    add(element, { scroll: [element.scrollLeft, element.scrollTop] });
  }
  waiting ??= takeStored(place.key);
  entries.push(...waiting);
  const isWhole =
    !fields.some((field) => isSecret(field) && field.value) &&
    ![...place.unsaved].some((text) => text.isConnected) &&
    !isComposer(place);
  if (isWhole && !hasAsked && entries.some(isInText) && !hasWarned()) return undefined;
  try {
    sessionStorage.setItem(place.key, JSON.stringify(entries));
    if (isWhole && entries.some(isInText)) startHolding(place.path);
    return isWhole;
  } catch {
    return isWhole && fields.length === 0;
  }
}

let hasAnnounced = false;

/** For a reload that waits for a pause in the person's writing. */
export function announceReload(): void {
  const text = "This page has changed, and reloads when you pause.";
  if (!hasAnnounced) showNotice("reload", { tone: "info", sticky: true, text });
  hasAnnounced = true;
}

/** For a reload that can't go ahead by itself. */
export function offerReload(place: Place, isSaved: boolean): void {
  hasAnnounced = true;
  let why = isSaved ? "That would lose something that you have entered." : "It reloads once it is saved.";
  if (isSaved && isComposer(place)) why = "It waits until you leave the text that you are writing.";
  const reload = (): void => {
    storePlace(place, true);
    reloadAt(place.path);
  };
  showNotice("reload", {
    tone: "info",
    sticky: true,
    text: `This page has changed in a way that needs a reload. ${why}`,
    actions: [{ label: "Reload now", run: reload }],
  });
}

/** It ends when all is back, or when the person takes over. */
export function restorePlace(place: Place): void {
  waiting ??= takeStored(place.key);
  let [start, deadline] = [0, 0];
  const takeOver = ({ type }: Event): void => {
    const isAway = waiting?.some(isInText);
    if (type === "keydown" && isAway && isHolding()) return;
    waiting = waiting?.filter((entry) => entry.value !== undefined || (type === "wheel" && isInText(entry)));
    if (type === "wheel") return;
    if (isAway) showHeld();
    listening.abort();
  };
  const listening = new AbortController();
  for (const type of ["keydown", "pointerdown", "wheel"])
    addEventListener(type, takeOver, { capture: true, signal: listening.signal });
  let timer: number | undefined;
  const again = (): void => {
    timer = setTimeout(attempt, RETRY_MS);
  };
  const attempt = (): void => {
    clearTimeout(timer);
    const [now, isLoading] = [performance.now(), document.readyState !== "complete"];
    if (document.readyState === "loading" || !start) start = now + LOADING_MS;
    if (isLoading || !deadline) deadline = now + PATIENCE_MS;
    if (isLoading && now < start) return void again();
    waiting = waiting?.filter((entry) => !put(place, entry));
    if (!waiting?.some(isInText)) release();
    if (!waiting?.length) return;
    if (performance.now() < deadline) return void again();
    if (waiting.some(isInText)) showHeld();
    showLeftOver(waiting.splice(0).map(({ value }) => value));
  };
  addEventListener("pageshow", attempt, { once: true });
  attempt();
}

function showHeld(): void {
  const keys: string[] = [];
  for (const key of takeHeld()) key === "\b" ? keys.pop() : keys.push(key);
  const text = `You typed this during the reload, and its field was not back: ${keys.join("")}`;
  if (keys.join("").trim()) showNotice("held", { text, tone: "warning", sticky: true });
}

function put(place: Place, { at, route, value, open, scroll, focus, caret, isAsking }: Entry): boolean {
  const element = find(at);
  if (!element || (isAsking && !isInPanel()) || (caret && document.designMode !== "on")) return false;
  // Only now, since the page's relative addresses count from its own. A router takes it as a step through history.
  if (route && route[0] !== location.href) {
    history.replaceState(route[1], "", route[0]);
    dispatchEvent(new PopStateEvent("popstate", { state: route[1] }));
  }
  if (value !== undefined && isField(element) && !place.filled.has(element)) {
    place.filled.add(element);
    fill(element, value);
  }
  if (open === "modal" && element instanceof HTMLDialogElement && !element.open) element.showModal();
  if (typeof open === "boolean") place.toggled.add(element);
  if (typeof open === "boolean") element.toggleAttribute("open", open);
  if (focus && element instanceof HTMLElement) {
    element.focus({ preventScroll: true });
    // An editor may not have started yet.
    if (focus.selection && element.matches("[editable]") && !element.isContentEditable) return false;
    if (focus.range) (element as HTMLInputElement).setSelectionRange?.(...focus.range);
    const [anchor, end] = focus.selection?.map((bearing) => pointAt(bearing, element)) ?? [];
    if (anchor && end) select(anchor, end);
  }
  if (caret) {
    const [anchor, end] = caret.map(pointOf);
    if (!anchor || !end) return false;
    select(anchor, end);
  }
  if (!scroll) return true;
  element.scrollTo({ left: scroll[0], top: scroll[1], behavior: "instant" });
  // The page may not have grown to its height yet.
  return Math.abs(element.scrollTop - scroll[1]) < 1;
}

function textPlaceOf(point: Point): TextPlace {
  const bearing = bearingOf(point, document.body);
  // The file has a plain space where one was just typed.
  return { ...bearing, before: bearing.before.replace(/\u00a0$/, " "), startsNode: point.offset === 0 };
}

/** The end of one paragraph and the start of the next are the same place in the page's text. */
function pointOf(place: TextPlace): Point | undefined {
  const point = pointAt(place, document.body);
  if (!point) return undefined;
  const texts = textsIn(document.body);
  const at = texts.indexOf(point.node as Text);
  const [previous, next] = [texts[at - 1], texts[at + 1]];
  if (place.startsNode && next && point.offset === texts[at]?.length) return { node: next, offset: 0 };
  if (!place.startsNode && previous && point.offset === 0) return { node: previous, offset: previous.length };
  return point;
}

function showLeftOver(values: Entry["value"][]): void {
  const texts = values.filter((value) => typeof value === "string" && value);
  const text = `The page no longer has the field in which you typed: ${texts.join(" · ")}`;
  if (texts.length > 0) showNotice("typed", { text, tone: "warning", sticky: true });
}

function takeStored(key: string): Entry[] {
  try {
    const stored = JSON.parse(sessionStorage.getItem(key) ?? "[]");
    sessionStorage.removeItem(key);
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    // A reload that leads to another hostname ends with a step from the page that carries storage there.
    const isReload = navigation?.type === "reload" || document.referrer.includes("/_/carry?");
    return isReload && Array.isArray(stored) ? stored : [];
  } catch {
    return [];
  }
}

function caretIn(focused: Element): Entry["focus"] {
  const { selectionStart, selectionEnd } = focused as HTMLInputElement;
  if (isField(focused))
    return typeof selectionStart === "number" ? { range: [selectionStart, selectionEnd as number] } : {};
  const ends = selectionEnds();
  return ends?.every((end) => focused.contains(end.node))
    ? { selection: ends.map((end) => bearingOf(end, focused)) }
    : {};
}

function fieldValue(field: Field): Entry["value"] {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ value }) => value);
  return /^(checkbox|radio)$/.test(field.type) ? (field as HTMLInputElement).checked : field.value;
}

/** Tells the page's scripts too, so that what they show agrees with the field. */
function fill(field: Field, value: Entry["value"]): void {
  if (JSON.stringify(fieldValue(field)) === JSON.stringify(value)) return;
  if (typeof value === "string") field.value = value;
  else if (typeof value === "boolean") (field as HTMLInputElement).checked = value;
  else
    for (const option of (field as HTMLSelectElement).options ?? [])
      option.selected = value?.includes(option.value) ?? false;
  for (const type of typeof value === "string" ? ["input"] : ["input", "change"])
    field.dispatchEvent(new Event(type, { bubbles: true }));
}

function addressOf(node: Element, isCaptioned: boolean = isField(node)): Address {
  const element = own(node);
  const root = element.getRootNode() as Document | ShadowRoot;
  const names = element.hasAttribute("id") ? ["id"] : ["type", "name", "placeholder", "aria-label"];
  const tests = names
    .filter((name) => element.hasAttribute(name))
    .map((name) => `[${name}="${CSS.escape(element.getAttribute(name) as string)}"]`);
  const selector = CSS.escape(element.localName) + tests.join("");
  const all = [...root.querySelectorAll(selector)];
  const host = root instanceof ShadowRoot ? addressOf(root.host, isCaptioned) : undefined;
  const address = { selector, index: all.indexOf(node), host };
  if (!isCaptioned) return address;
  const caption = captionOf(node);
  const alike = all.filter((other) => captionOf(other) === caption);
  return { ...address, known: { caption, rank: alike.indexOf(node), alike: alike.length, all: all.length } };
}

/** Gives no field that may be another. */
function find({ selector, index, host, known }: Address): Element | undefined {
  const root = host ? find(host)?.shadowRoot : document;
  const all = [...(root?.querySelectorAll(selector) ?? [])];
  const element = all[index];
  if (!root || !known) return element;
  const hasCaption = (other: Element): boolean => captionOf(other) === known.caption;
  const alike = all.filter(hasCaption);
  if (alike.length > 0) return alike.length === known.alike ? alike[known.rank] : undefined;
  if (!element || all.length !== known.all) return undefined;
  // Its caption has changed. That of a slider may show its value.
  const isLabelled = (other: Element): boolean => Boolean((other as Field).labels?.length);
  if ([...root.querySelectorAll(FIELDS)].some((other) => isLabelled(other) && hasCaption(other))) return undefined;
  const withoutFigures = (text: string): string => text.replace(/[\d.,]/g, "");
  const isOnlyOne = all.length === 1 && (/\[(?!type=)/.test(selector) || !isLabelled(element));
  return isOnlyOne || withoutFigures(captionOf(element)) === withoutFigures(known.caption) ? element : undefined;
}
