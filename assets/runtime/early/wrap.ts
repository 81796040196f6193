/** Puts our code around the browser's own functions. */

/** A proxy still prints as native code, which some libraries check. */
export function wrap(
  owner: object | undefined,
  name: string,
  around: (call: (values: unknown[]) => unknown, values: unknown[], self: unknown) => unknown,
): void {
  const original = owner && Reflect.get(owner, name);
  if (!original) return;
  const apply = (target: () => void, self: unknown, values: unknown[]): unknown =>
    around((given) => Reflect.apply(target, self, given), values, self);
  Reflect.set(owner, name, new Proxy(original, { apply }));
}

/** Calls `note` after each use of these getters or methods, with the result and the first argument. */
export function watch<T, Result>(
  kinds: { prototype: T }[],
  names: string,
  note: (self: T, result: Result, argument: string, name: string) => void,
): void {
  for (const { prototype } of kinds) {
    for (const name of names.split(" ")) {
      const { get, value } = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
      const noted = (self: unknown, result: unknown, argument?: unknown): unknown => {
        note(self as T, result as Result, argument as string, name);
        return result;
      };
      if (value) wrap(prototype as object, name, (call, values, self) => noted(self, call(values), values[0]));
      if (!get) continue;
      Object.defineProperty(prototype, name, {
        get(): unknown {
          return noted(this, get.call(this));
        },
      });
    }
  }
}

/** Calls `note` before each assignment to these properties. */
export function watchSetters(kinds: { prototype: object }[], names: string, note: (self: Node) => unknown): void {
  for (const { prototype } of kinds) {
    for (const name of names.split(" ")) {
      const setter = Object.getOwnPropertyDescriptor(prototype, name);
      wrap(setter, "set", (call, values, self) => {
        note(self as Node);
        return call(values);
      });
      if (setter) Object.defineProperty(prototype, name, setter);
    }
  }
}
