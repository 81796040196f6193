/** The app puts this at the top of a page with Vue or petite-vue, whose data may be out of reach otherwise. See source/library-data.ts. */

/** A page's data is among the first. */
const MOST = 10_000;

document.currentScript?.remove();
const made: WeakRef<object>[] = [];
Object.defineProperty(self, Symbol.for("htmlclay.proxies"), { value: made });
self.Proxy = new Proxy(Proxy, {
  construct(original: ProxyConstructor, [target, handler]: object[]): object {
    const proxy = new original(target, handler);
    if (typeof target === "object" && made.length < MOST) made.push(new WeakRef(proxy));
    return proxy;
  },
});
