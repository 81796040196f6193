/** Carries a change of an attribute between an element and its twin. */

import { inert, parseWithin } from "./markup";
import { own } from "./nodes";

const NAMESPACES: Record<string, string> = {
  xlink: "http://www.w3.org/1999/xlink",
  xml: "http://www.w3.org/XML/1998/namespace",
  xmlns: "http://www.w3.org/2000/xmlns/",
};

export function setAttribute(element: Element, name: string, value: string | null): void {
  const target = own(element);
  const namespace = element instanceof HTMLElement ? undefined : NAMESPACES[name.split(":")[0] as string];
  if (target.getAttribute(name) === value) return;
  if (value === null) target.removeAttribute(name);
  else if (namespace) target.setAttributeNS(namespace, name, value);
  else if (/^[a-z][\w:.-]*$/i.test(name)) target.setAttribute(name, value);
  else target.setAttributeNode(attributeNamed(name, value));
}

/** The parser accepts names, such as `@click`, that older browsers' setAttribute refuses. */
function attributeNamed(name: string, value: string): Attr {
  const [holder] = parseWithin(inert.createElement("div"), `<p ${name}>`);
  const attribute = (holder as Element).attributes[0]?.cloneNode() as Attr;
  attribute.value = value;
  return attribute;
}

/**
 * What an attribute that is now `current` becomes, when its twin goes from `before` to `after`.
 * Classes and styles change one by one, so that those which only one side has stay on that side.
 */
export function changedValue(
  name: string,
  current: string | null,
  before: string | null,
  after: string | null,
): string | null {
  if (current === before || (name !== "class" && name !== "style")) return after;
  const read = name === "class" ? classesIn : stylesIn;
  const [result, old, wanted] = [read(current), read(before), read(after)];
  const untouched = [...result].join();
  for (const key of old.keys()) if (!wanted.has(key)) result.delete(key);
  for (const [key, text] of wanted) if (old.get(key) !== text) result.set(key, text);
  if ([...result].join() === untouched) return current;
  return [...result.values()].join(" ") || null;
}

/** The classes that only one of two values has. */
export function classesChanged(before: string | null, after: string | null): string[] {
  const [old, now] = [classesIn(before), classesIn(after)];
  return [...old.keys(), ...now.keys()].filter((name) => old.has(name) !== now.has(name));
}

function classesIn(value: string | null): Map<string, string> {
  return new Map(value?.match(/\S+/g)?.map((name) => [name, name]));
}

/** Each declaration by its property, as the browser writes it. */
export function stylesIn(value: string | null): Map<string, string> {
  const { style } = inert.createElement("p");
  style.cssText = value ?? "";
  const declarations = style.cssText.match(/(?:"(?:\\.|[^"\\])*"|\([^()"]*\)|[^;"])+;/g) ?? [];
  return new Map(declarations.map((text) => [text.split(":")[0]?.trim() as string, text.trim()]));
}
