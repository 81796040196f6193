/** Where each library keeps a page's data, and how it hears of a change to that. */

// biome-ignore lint/suspicious/noExplicitAny: the objects of other people's libraries
type Foreign = any;

export interface Root {
  data: object;
  /** What its paths start with, if it has no name. */
  prefix?: string;
  /** For a library that needs more than an assignment. */
  get?: (value: unknown) => unknown;
  set?: (holder: Foreign, key: string, value: unknown) => void;
  /** For one that would draw only after a timer. */
  draw?: () => void;
}

const global: Foreign = self;

/** The outer ones come first. `code` is all that the page has. */
export function rootsOfPage(code: string): Root[] {
  const elements: Foreign[] = [...document.querySelectorAll(":not(form)")];
  return [
    ...elements.flatMap((element) => [...vue(element._vnode), ...vue2(element.__vue__), ...alpine(element)]),
    ...alpineStores(code),
    ...petiteVue(),
    ...angular(),
    ...knockout(),
    ...tinybind(),
    ...unnamed(),
  ].filter(({ data }) => data && typeof data === "object");
}

function vue(node: Foreign): Root[] {
  const { component, children } = node ?? {};
  if (component) return [{ data: component.data }, { data: component.setupState }, ...vue(component.subTree)];
  return Array.isArray(children) ? children.flatMap(vue) : [];
}

const vue2 = (instance: Foreign): Root[] =>
  instance ? [instance.$data, instance._setupState].map((data) => ({ data, set: instance.$set })) : [];

const alpine = (element: Foreign): Root[] =>
  element._x_dataStack && element.hasAttribute("x-data") ? [{ data: element._x_dataStack[0] }] : [];

const alpineStores = (code: string): Root[] =>
  [...new Set(global.Alpine?.store ? code.match(/(?<=\$store\.)\w+/g) : [])].map((name) => ({
    data: global.Alpine.store(name),
  }));

/** See early/proxies.ts. */
const reactives = (): Foreign[] =>
  (global[Symbol.for("htmlclay.proxies")] ?? [])
    .map((proxy: Foreign) => proxy.deref())
    .filter((data: Foreign) => data?.__v_raw);

const petiteVue = (): Root[] => reactives().flatMap((data) => (Object.hasOwn(data, "$refs") ? { data } : []));

/** A list that Vue watches, and that the template only knows through what is worked out from it. */
const unnamed = (): Root[] =>
  reactives().flatMap((data) => (Array.isArray(data) && data.length > 0 ? { data, prefix: "*/" } : []));

function angular(): Root[] {
  const app = document.querySelector(".ng-scope, [ng-app], [data-ng-app]");
  const top = app && global.angular?.element?.(app).injector()?.get("$rootScope");
  const set: Root["set"] = (holder, key, value): void => {
    holder[key] = value;
    top.$evalAsync();
  };
  const scopes: Foreign[] = top ? [top] : [];
  for (const scope of scopes)
    for (let child = scope.$$childHead; child; child = child.$$nextSibling) scopes.push(child);
  return scopes.map((data) => ({ data, set, draw: (): void => top.$digest() }));
}

function knockout(): Root[] {
  const { ko } = global;
  const bound = ko?.contextFor ? [...document.querySelectorAll("[data-bind]")] : [];
  const get: Root["get"] = (value: Foreign): unknown =>
    ko.isObservable(value) && !ko.isComputed(value) ? value.peek() : value;
  const set: Root["set"] = (holder, key, value): void => {
    if (ko.isObservable(holder[key])) holder[key](value);
    else holder[key] = value;
  };
  return [...new Set(bound.map((element) => ko.contextFor(element)?.$root))].map((data) => ({ data, get, set }));
}

function tinybind(): Root[] {
  const watched: Foreign[] = Object.values((global.tinybind ?? global.rivets)?.adapters?.["."]?.weakmap ?? {});
  const listeners: Foreign[] = watched.flatMap(({ callbacks }) => Object.values(callbacks).flat());
  const models = new Set(listeners.map((listener) => listener.view?.models));
  return [...models].flatMap((data) => (data?.$parent ? [] : { data }));
}
