/** Calls `note` if anything waits for this promise. Both `await` and `then` read its constructor. */
export function whenAwaited<T extends object>(promise: T, note: () => void): T {
  return Object.defineProperty(promise, "constructor", {
    configurable: true,
    get: (): unknown => {
      note();
      return Reflect.get(Promise.prototype, "constructor", promise);
    },
  });
}
