/** Gives each value in a library's data a path that is the same on every load, such as `items/Rice/amount`. */

import type { Root } from "./library-data";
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
  holder: Holder;
  root: Root;
  /** What holds it, and under which key. */
  owner?: [Holder, string];
}

const stepOf = (name: string): string => name.replace(/[%/]/g, encodeURIComponent);
export const stepsOf = (path: string): string[] =>
  path.split("/").map((step) => step.replace(/%2[5F]/g, decodeURIComponent));
export const hasPosition = (path: string): boolean => /(^|\/)\d+(\/|$)|'\//.test(path);

const isValue = (value: unknown): value is Value =>
  value === null || !/object|function|symbol|bigint/.test(typeof value);
const isText = (value: unknown): boolean => typeof value === "string" && hasLetters(value);
const isHolder = (value: unknown): value is Holder =>
  Array.isArray(value) || Object.prototype.toString.call(value) === "[object Object]";
const read = (root: Root, holder: Holder, key: string): unknown => (root.get ? root.get(holder[key]) : holder[key]);

export class DataPaths {
  /** All values as of the last `read`. */
  values = new Map<string, Value>();
  /** The names in each list when it was first seen. A position means the same only while they are the same. */
  readonly names = new Map<string, string>();
  /** By the path of each object, and of each value at the top. */
  #places = new Map<string, Place>();
  /** An object keeps the path at which it was first seen, wherever it is moved and whatever it is called later. */
  readonly #paths = new WeakMap<object, string>();

  /** Gives the paths whose value is another than at the last call. */
  read(roots: Root[]): string[] {
    const [values, places] = [this.values, this.#places];
    [this.values, this.#places] = [new Map(), new Map()];
    const seen = new Set<object>();
    for (const root of roots) this.#visit({ holder: root.data as Holder, root }, "", seen);
    const differs = (path: string): boolean => !Object.is(values.get(path), this.values.get(path));
    const changed = new Set([...values.keys(), ...this.values.keys()].filter(differs));
    return [...changed].filter((path) => placeOf(path, places) && placeOf(path, this.#places));
  }

  /** Reports whether the data has a place for it. */
  set(path: string, value: Value): boolean {
    const [place, key] = [placeOf(path, this.#places), stepsOf(path).at(-1) as string];
    if (!place || !isValue(read(place.root, place.holder, key))) return false;
    const { holder, root, owner } = place;
    const set = root.set ?? Reflect.set;
    if (!Array.isArray(holder) || !key.startsWith(MEMBER)) {
      set(holder, key, value);
    } else if (value && !this.values.has(path)) {
      holder.push(JSON.parse(key.slice(1)));
    } else if (!value) {
      const index = holder.findIndex((member) => isValue(member) && MEMBER + JSON.stringify(member) === key);
      if (index >= 0) holder.splice(index, 1);
    }
    // Knockout hears of a change in a list only so.
    if (Array.isArray(holder) && root.get && owner) set(...owner, holder);
    this.values.set(path, value);
    return true;
  }

  #visit(place: Place, prefix: string, seen: Set<object>, depth = 0): void {
    const { holder, root } = place;
    if (seen.has(holder) || depth > DEEPEST || this.values.size > MOST_VALUES) return;
    seen.add(holder);
    if (prefix) this.#places.set(prefix, place);
    const [entries, isList] = [entriesOf(holder, root), Array.isArray(holder)];
    for (const [key, value] of entries) {
      const path = prefix + stepOf(key);
      if (!isValue(value) || this.values.has(path)) continue;
      this.values.set(path, value);
      if (!prefix) this.#places.set(path, place);
      if (isList && value !== undefined) this.values.set(prefix + stepOf(MEMBER + JSON.stringify(value)), true);
    }
    const inner = entries.filter((entry): entry is Entry<Holder> => isHolder(entry[1]));
    const label = isList && inner.some(([, item]) => !this.#paths.has(item)) && labelOf(inner, root);
    const nameOf = ([key, item]: Entry<Holder>): string =>
      label ? `${read(root, item, label)}`.slice(0, LONGEST) : key;
    // A list that is empty at first may get its items from a fetch.
    if (isList && (!this.names.has(prefix) || (label && !this.names.get(prefix))))
      this.names.set(prefix, [...inner.map(nameOf), ...entries.map(([, value]) => value).filter(isText)].join());
    // An item belongs to the longest list that has it. A shorter one is a page of that, or what is picked.
    for (const [key, item] of isList ? inner : inner.toSorted(([, a], [, b]) => sizeOf(b) - sizeOf(a))) {
      if (seen.has(item)) continue;
      let path = this.#paths.get(item);
      if (!path) {
        path = `${prefix}${stepOf(nameOf([key, item]))}/`;
        while (this.#places.has(path)) path = `${path.slice(0, -1)}'/`;
        this.#paths.set(item, path);
      }
      this.#visit({ holder: item, root, owner: [holder, key] }, path, seen, depth + 1);
    }
  }
}

const placeOf = (path: string, places: Map<string, Place>): Place | undefined =>
  places.get(path.slice(0, path.lastIndexOf("/") + 1) || path);

/** Less what a library keeps there for itself, and what it works out. */
function entriesOf(holder: Holder, root: Root): Entry[] {
  return Object.keys(holder).flatMap((key): Entry[] => {
    const { get, set, value } = Object.getOwnPropertyDescriptor(holder, key) ?? {};
    const isWorkedOut = (get && !set) || (value?.__v_isRef && "effect" in value);
    return /^[$_]/.test(key) || isWorkedOut ? [] : [[key, read(root, holder, key)]];
  });
}

const sizeOf = (holder: Holder): number =>
  Array.isArray(holder) ? holder.length + 0.5 : Object.values(holder).filter(isHolder).length;

/** The key whose values tell the items of a list apart. An id may be made up anew on each load, so words come first. */
function labelOf(items: Entry<Holder>[], root: Root): string | undefined {
  const tells = ([key]: Entry): boolean => {
    const values = items.map(([, item]) => read(root, item, key));
    return values.every((value) => value != null && isValue(value)) && new Set(values).size === values.length;
  };
  const [[, first]] = items;
  const entries = Array.isArray(first) ? [] : entriesOf(first, root).filter(tells);
  const isId = (key: string): boolean => /(^|_)(id|key|uu?id)$|[a-z]Id$/.test(key);
  return (entries.find(([key, value]) => value && /name|title|label/i.test(key)) ??
    entries.find(([key, value]) => (isText(value) && !isId(key)) || /date|day/i.test(key)) ??
    entries.find(([key, value]) => isId(key) && /^\d{1,6}$/.test(`${value}`)))?.[0];
}
