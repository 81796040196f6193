/** Carries the person's place, and what they have put in fields, through a reload that we cause. */

import { type Bearing, bearingOf, pointAt, select, selectionEnds } from "./caret";
import { type Field, isField, isOurs, type Place } from "./place";
import { own } from "./source/nodes";
import { showNotice } from "./ui/notice";

/** Scripts get this long after the load to make what was there before. */
const PATIENCE_MS = 3000;
const RETRY_MS = 50;

/** Finds an element again: the nth match of a selector, within the shadow root of a host if there is one. */
interface Address {
  selector: string;
  index: number;
  host?: Address;
}

interface Entry {
  at: Address;
  value?: string | boolean | string[];
  open?: boolean | "modal";
  scroll?: [number, number];
  focus?: { range?: [number, number]; selection?: Bearing[] };
}

/** Reports whether that covers all that the person has entered. Passwords and chosen files are never stored. */
export function storePlace(place: Place): boolean {
  const isSecret = (field: Field): boolean => /^(password|file)$/.test(field.type);
  const fields = [...place.filled].filter((field) => field.isConnected);
  const entries: Entry[] = [];
  const add = (element: Element, entry: Omit<Entry, "at">): unknown =>
    own(element).isConnected && entries.push({ at: addressOf(element), ...entry });
  for (const field of fields)
    if (!isSecret(field) && !field.hasAttribute("persist")) add(field, { value: fieldValue(field) });
  for (const details of place.toggled) add(details, { open: details.hasAttribute("open") });
  for (const dialog of document.querySelectorAll("dialog:modal")) add(dialog, { open: "modal" });
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (focused && focused !== document.body && !isOurs(focused)) add(focused, { focus: caretIn(focused) });
  for (const element of [document.scrollingElement ?? document.documentElement, ...place.scrolled]) {
    add(element, { scroll: [element.scrollLeft, element.scrollTop] });
  }
  const isWhole =
    !fields.some((field) => isSecret(field) && field.value) && ![...place.unsaved].some((text) => text.isConnected);
  try {
    sessionStorage.setItem(place.key, JSON.stringify(entries));
    return isWhole;
  } catch {
    return isWhole && fields.length === 0;
  }
}

/** Call once the page has loaded. It ends when all is back, or when the person takes over. */
export function restorePlace(place: Place): void {
  let entries = takeStored(place.key);
  const deadline = performance.now() + PATIENCE_MS;
  const takeOver = (): void => {
    entries = entries.filter(({ value }) => value !== undefined);
  };
  for (const type of ["keydown", "pointerdown", "wheel"])
    addEventListener(type, takeOver, { capture: true, once: true, passive: true });
  const attempt = (): void => {
    entries = entries.filter((entry) => !put(place, entry));
    if (entries.length === 0) return;
    if (performance.now() < deadline) setTimeout(attempt, RETRY_MS);
    else showLeftOver(entries);
  };
  attempt();
}

function put(place: Place, { at, value, open, scroll, focus }: Entry): boolean {
  const element = find(at);
  if (!element) return false;
  if (value !== undefined && isField(element) && !place.filled.has(element)) {
    place.filled.add(element);
    fill(element, value);
  }
  if (open === "modal" && element instanceof HTMLDialogElement && !element.open) element.showModal();
  if (typeof open === "boolean") place.toggled.add(element);
  if (typeof open === "boolean") element.toggleAttribute("open", open);
  if (focus && element instanceof HTMLElement) {
    element.focus({ preventScroll: true });
    if (focus.range) (element as HTMLInputElement).setSelectionRange?.(...focus.range);
    const [anchor, end] = focus.selection?.map((bearing) => pointAt(bearing, element)) ?? [];
    if (anchor && end) select(anchor, end);
  }
  if (!scroll) return true;
  element.scrollTo({ left: scroll[0], top: scroll[1], behavior: "instant" });
  // The page may not have grown to its height yet.
  return Math.abs(element.scrollTop - scroll[1]) < 1;
}

function showLeftOver(entries: Entry[]): void {
  const texts = entries.flatMap(({ value }) => (typeof value === "string" && value ? [value] : []));
  const text = `The page no longer has the field in which you typed: ${texts.join(" · ")}`;
  if (texts.length > 0) showNotice("typed", { text, tone: "warning", sticky: true });
}

function takeStored(key: string): Entry[] {
  try {
    const stored = JSON.parse(sessionStorage.getItem(key) ?? "[]");
    sessionStorage.removeItem(key);
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    return navigation?.type === "reload" && Array.isArray(stored) ? stored : [];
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

function addressOf(node: Element): Address {
  const element = own(node);
  const root = element.getRootNode() as Document | ShadowRoot;
  const names = element.hasAttribute("id") ? ["id"] : ["type", "name", "placeholder", "aria-label"];
  const tests = names
    .filter((name) => element.hasAttribute(name))
    .map((name) => `[${name}="${CSS.escape(element.getAttribute(name) as string)}"]`);
  const selector = CSS.escape(element.localName) + tests.join("");
  const index = [...root.querySelectorAll(selector)].indexOf(node);
  return { selector, index, host: root instanceof ShadowRoot ? addressOf(root.host) : undefined };
}

function find({ selector, index, host }: Address): Element | undefined {
  return (host ? find(host)?.shadowRoot : document)?.querySelectorAll(selector)[index];
}
