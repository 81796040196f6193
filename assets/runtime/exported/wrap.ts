/** Stands between the page's scripts and the browser's own functions. */

import { whenParsed } from "./inlined";

/** Alters the arguments in place. It returns true if the call must wait until the page is parsed. */
export type Change = (values: unknown[], receiver: unknown) => unknown;

/** Lets `change` alter the arguments of a function, a constructor or a setter, if this browser has it. */
export function wrap(holder: object | undefined, name: string, change: Change): void {
  const property = holder && Object.getOwnPropertyDescriptor(holder, name);
  if (!holder || !property) return;
  const part = property.set ? "set" : "value";
  const wrapped = new Proxy(property[part], {
    apply(target, receiver, values): unknown {
      if (change(values, receiver) !== true) return Reflect.apply(target, receiver, values);
      return whenParsed(() => Reflect.apply(wrapped, receiver, values));
    },
    construct(target, values, made): object {
      change(values, undefined);
      return Reflect.construct(target, values, made);
    },
  });
  Object.defineProperty(holder, name, { ...property, [part]: wrapped });
}

export const argument =
  (index: number, replace: (value: string) => unknown): Change =>
  (values: unknown[]): void => {
    const value = values[index];
    if (typeof value === "string" || value instanceof URL) values[index] = replace(String(value));
  };

export const prototypeOf = (name: string): object | undefined => Reflect.get(self, name)?.prototype;
