/**
 * Gives the values in a library's data a path of names, such as `items/Rice/amount`, that means the same on every load.
 * A place in a list may mean another item next time, so what has only that gets none.
 */

import type { Root } from "./library-data";
import { BESIDE } from "./row-names";
import { hasLetters } from "./words";

export type Value = string | number | boolean | null | undefined;
type Holder = Record<string, unknown>;
type Entry<T = unknown> = [key: string, value: T];

/** Starts the last step of the path that says whether a list has a value: `read/+"Dune"`. */
export const MEMBER = "+";

const DEEPEST = 10;
const MOST_VALUES = 200_000;
const LONGEST = 60;

interface Place {
  /** Without the library's proxy, through which reading is slow. */
  holder: Holder;
  root: Root;
  owner?: [Place, key: string];
}

const stepOf = (name: string): string => name.replace(/[%/]/g, encodeURIComponent);
export const stepsOf = (path: string): string[] =>
  path.split("/").map((step) => step.replace(/%2[5F]/g, decodeURIComponent));
const holderIn = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

const isValue = (value: unknown): value is Value =>
  value === null || !/object|function|symbol|bigint/.test(typeof value);
const isText = (value: unknown): value is string =>
  typeof value === "string" && (hasLetters(value) || /\d-\d/.test(value));
export const isHolder = (value: unknown): value is Holder =>
  Array.isArray(value) || Object.prototype.toString.call(value) === "[object Object]";

export class DataPaths {
  /** All values as of the last `read`. */
  values = new Map<string, Value>();
  #places = new Map<string, Place>();
  /** An object keeps the path at which it was first seen, wherever it is moved and whatever it is called later. */
  readonly #paths = new WeakMap<object, string>();
  readonly #seenAt = new WeakMap<object, number>();
  #reads = 0;
  /** Paths that two objects have had at once. */
  readonly #shared = new Set<string>();

  /** Gives the paths whose value is another than at the last call, each with whether its object is another too. */
  read(roots: Root[]): Map<string, boolean> {
    const [values, places] = [this.values, this.#places];
    [this.values, this.#places] = [new Map(), new Map()];
    const seen = new Set<object>();
    this.#reads++;
    for (const root of roots) this.#visit({ holder: plain(root, root.data) as Holder, root }, root.prefix ?? "", seen);
    const changed = new Map<string, boolean>();
    for (const path of [...values.keys(), ...this.values.keys()]) {
      if (Object.is(values.get(path), this.values.get(path))) continue;
      const [before, now] = [places.get(holderIn(path)), this.#placeOf(path)];
      if (before && now) changed.set(path, before.holder !== now.holder && !Array.isArray(now.holder));
    }
    return changed;
  }

  /** The object that has the value. */
  holderOf(path: string): object | undefined {
    return this.#placeOf(path)?.holder;
  }

  set(path: string, value: Value): void {
    const [place, key] = [this.#placeOf(path) as Place, stepsOf(path).at(-1) as string];
    const [holder, { root, owner }] = [live(place), place];
    const set = root.set ?? Reflect.set;
    if (Array.isArray(holder)) {
      const index = holder.findIndex((member) => isValue(member) && MEMBER + JSON.stringify(member) === key);
      if (value && index < 0) holder.push(JSON.parse(key.slice(1)));
      if (!value && index >= 0) holder.splice(index, 1);
      // Some libraries hear of that only so.
      if (root.set && owner) set(live(owner[0]), owner[1], holder);
      if (!value) return void this.values.delete(path);
    } else if (isValue(plain(root, holder[key]))) {
      set(holder, key, value);
    }
    this.values.set(path, value);
  }

  #placeOf(path: string): Place | undefined {
    const holder = holderIn(path);
    return this.#shared.has(holder) ? undefined : this.#places.get(holder);
  }

  #visit(place: Place, prefix: string, seen: Set<object>, depth = 0): void {
    const { holder, root } = place;
    // A list without a name may be one that has had a name.
    if (depth === 0 && this.#paths.has(holder) && prefix) return;
    if (seen.has(holder) || depth > DEEPEST || this.values.size > MOST_VALUES) return;
    seen.add(holder);
    const other = this.#places.get(prefix)?.holder;
    // One that has been replaced may still be reached, until it is collected.
    if (other && Number(this.#seenAt.get(holder)) < Number(this.#seenAt.get(other))) return;
    if (other) this.#shared.add(prefix);
    if (prefix) this.#places.set(prefix, place);
    if (!this.#seenAt.has(holder)) this.#seenAt.set(holder, this.#reads);
    const [entries, isList] = [entriesOf(holder, root), Array.isArray(holder)];
    for (const [key, value] of prefix ? entries : []) {
      if (!isValue(value)) continue;
      if (isList) this.values.set(prefix + stepOf(MEMBER + JSON.stringify(value)), true);
      else this.values.set(prefix + stepOf(key), value);
    }
    const inner = entries.filter((entry): entry is Entry<Holder> => isHolder(entry[1]));
    const names = isList && inner.some(([, item]) => !this.#paths.has(item)) ? namesOf(inner, root) : [];
    // An item belongs to the longest list that has it. A shorter one is a page of that, or what is picked.
    if (!isList) inner.sort(([, a], [, b]) => sizeOf(b) - sizeOf(a));
    for (const [i, [key, item]] of inner.entries()) {
      const name = isList ? names[i] : key;
      if (name && !this.#paths.has(item)) this.#paths.set(item, `${prefix}${stepOf(name)}/`);
      const path = this.#paths.get(item);
      if (path) this.#visit({ holder: item, root, owner: [place, key] }, path, seen, depth + 1);
    }
  }
}

/** A value less what a library has put around it. Undefined for one that it works out. */
export function plain(root: Root, value: unknown): unknown {
  const inner = (root.get ? root.get(value) : value) as Holder | undefined;
  if (typeof inner !== "object" || !inner) return inner;
  if (inner.__v_isRef) return "effect" in inner ? undefined : plain(root, inner.value);
  return inner.__v_raw ?? inner;
}

/** The object as the library watches it. */
function live({ root, owner }: Place): Holder {
  if (!owner) return root.data as Holder;
  const value = live(owner[0])[owner[1]];
  const inner = (root.get ? root.get(value) : value) as Holder;
  return (inner.__v_isRef ? inner.value : inner) as Holder;
}

/** Less what a library keeps there for itself, and what it works out. */
export function entriesOf(holder: Holder, root: Root): Entry[] {
  const entries: Entry[] = [];
  for (const key of Object.keys(holder)) {
    const { get, set, value } = Object.getOwnPropertyDescriptor(holder, key) ?? {};
    if (key[0] !== "$" && key[0] !== "_" && (set || !get)) entries.push([key, plain(root, get ? holder[key] : value)]);
  }
  return entries;
}

const sizeOf = (holder: Holder): number =>
  Array.isArray(holder) ? holder.length + 0.5 : Object.values(holder).filter(isHolder).length;

/** The name of each item of a list: its name or title, or else its most telling text. Namesakes get their other texts too. */
function namesOf(items: Entry<Holder>[], root: Root): string[] {
  const isId = (key: string): boolean => /(^|_)(id|key|uu?id)$|[a-z]Id$/.test(key);
  const [[, first]] = items;
  const keys = (Array.isArray(first) ? [] : entriesOf(first, root)).flatMap(([key, value]) =>
    isText(value) && !isId(key) ? key : [],
  );
  const textAt = (item: Holder, key: string): string =>
    [plain(root, item[key])].filter(isText).join().slice(0, LONGEST);
  const variety = new Map(keys.map((key) => [key, new Set(items.map(([, item]) => textAt(item, key))).size]));
  // One namesake more is no reason to call the items by something else.
  const enough = Math.max(...variety.values()) * 0.75;
  const label =
    keys.find((key) => /name|title|label/i.test(key)) ?? keys.find((key) => Number(variety.get(key)) >= enough);
  const names = items.map(([, item]) => (label ? textAt(item, label) : ""));
  const counts = Map.groupBy(names, (name) => name);
  return names.map((name, i) => {
    const others =
      counts.get(name)?.length === 1 ? [] : keys.filter((key) => key !== label).map((key) => textAt(items[i][1], key));
    return name && [name, ...others].join(BESIDE);
  });
}
