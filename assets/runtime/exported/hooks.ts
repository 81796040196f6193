/** The ways in which scripts load files. */

import type { Files } from "./files";

type Change = (values: unknown[], receiver: unknown) => void;

/** Lets `change` alter the arguments of a function, a constructor or a setter, if this browser has it. */
function wrap(holder: object | undefined, name: string, change: Change): void {
  const property = holder && Object.getOwnPropertyDescriptor(holder, name);
  if (!holder || !property) return;
  const part = property.set ? "set" : "value";
  const wrapped = new Proxy(property[part], {
    apply(target, receiver, values): unknown {
      change(values, receiver);
      return Reflect.apply(target, receiver, values);
    },
    construct(target, values, made): object {
      change(values, undefined);
      return Reflect.construct(target, values, made);
    },
  });
  Object.defineProperty(holder, name, { ...property, [part]: wrapped });
}

const argument =
  (index: number, replace: (value: string) => unknown): Change =>
  (values: unknown[]): void => {
    const value = values[index];
    if (typeof value === "string" || value instanceof URL) values[index] = replace(String(value));
  };

const prototypeOf = (name: string): object | undefined => Reflect.get(self, name)?.prototype;

export function answerRequests(files: Files): void {
  const address = (value: string): string => files.replace(value);
  const fetchItself = fetch;
  self.fetch = async (wanted: RequestInfo | URL, options?: RequestInit): Promise<Response> => {
    const asked = wanted instanceof Request ? wanted.url : String(wanted);
    const method = options?.method ?? (wanted instanceof Request ? wanted.method : "GET");
    const found = /^(get|head)$/i.test(method) && files.find(asked);
    if (found) return fetchItself(found, { signal: options?.signal ?? null });
    if (files.isOnDisk(asked)) return new Response("", { status: 404, statusText: "Not in this export" });
    return fetchItself(wanted, options);
  };
  wrap(XMLHttpRequest.prototype, "open", argument(1, address));
  for (const name of ["Worker", "SharedWorker", "Audio"]) wrap(self, name, argument(0, address));
  wrap(prototypeOf("Worklet"), "addModule", argument(0, address));
  wrap(
    self,
    "FontFace",
    argument(1, (source) => files.replaceInStyle(source)),
  );
  // No service worker can start, and a page takes a refusal for an error.
  const workers = prototypeOf("ServiceWorkerContainer");
  if (workers) Reflect.set(workers, "register", () => new Promise(() => {}));

  // A script finds its other files from its own address.
  const keyIn = (inlined: string | null): string | undefined => {
    const name = /^data:[^,]*;name=([^;,]*)/.exec(inlined ?? "")?.[1];
    if (!inlined || !name) return undefined;
    const key = decodeURIComponent(name);
    files.add(key, inlined); // It may ask for that address next.
    return key;
  };
  const source = Object.getOwnPropertyDescriptor(HTMLScriptElement.prototype, "src");
  Object.defineProperty(HTMLScriptElement.prototype, "src", {
    ...source,
    get(): string {
      const inlined: string = source?.get?.call(this);
      const key = keyIn(inlined);
      return key ? files.addressOf(key) : inlined;
    },
  });
  HTMLScriptElement.prototype.getAttribute = function (name: string): string | null {
    const value = Element.prototype.getAttribute.call(this, name);
    return keyIn(value) ?? value;
  };
}

export function answerElements(files: Files): void {
  const address = argument(0, (value) => files.replace(value));
  const sourceSet = argument(0, (set) => files.replaceInSourceSet(set));
  const markup = (index: number): Change => argument(index, (text) => files.replaceInMarkup(text));
  for (const kind of ["Image", "Script", "Media", "Source", "Track", "IFrame", "Embed", "Input"]) {
    wrap(prototypeOf(`HTML${kind}Element`), "src", address);
    wrap(prototypeOf(`HTML${kind}Element`), "srcset", sourceSet);
  }
  wrap(HTMLLinkElement.prototype, "href", address);
  wrap(HTMLVideoElement.prototype, "poster", address);
  wrap(HTMLObjectElement.prototype, "data", address);
  for (const [method, at] of [
    ["setAttribute", 0],
    ["setAttributeNS", 1],
  ] as const) {
    wrap(Element.prototype, method, (values, element) => {
      const name = String(values[at]).toLowerCase();
      if (name === "srcset") values[at + 1] = files.replaceInSourceSet(String(values[at + 1]));
      else if (/^(src|poster|(xlink:)?href)$/.test(name) && (element as Element).localName !== "a")
        values[at + 1] = files.replace(values[at + 1]);
    });
  }
  wrap(Element.prototype, "innerHTML", markup(0));
  wrap(Element.prototype, "outerHTML", markup(0));
  wrap(ShadowRoot.prototype, "innerHTML", markup(0));
  wrap(Element.prototype, "insertAdjacentHTML", markup(1));
  wrap(Document.prototype, "write", markup(0));
  const style = argument(0, (text) => files.replaceInStyle(text));
  for (const name of ["insertRule", "replace", "replaceSync"]) wrap(CSSStyleSheet.prototype, name, style);

  // What a style names is loaded only when the page is next drawn, which is after this.
  const restyle = (element: Element): void => {
    const isSheet = element.localName === "style";
    const before = (isSheet ? element.textContent : element.getAttribute("style")) ?? "";
    const after = files.replaceInStyle(before);
    if (after === before) return;
    if (isSheet) element.textContent = after;
    else (element as HTMLElement).style.cssText = after;
  };
  new MutationObserver((records) => {
    for (const { target, addedNodes } of records) {
      if (target instanceof Element) restyle(target);
      for (const node of addedNodes)
        if (node instanceof Element) [node, ...node.querySelectorAll('style, [style*="url("]')].forEach(restyle);
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["style"] });
}
