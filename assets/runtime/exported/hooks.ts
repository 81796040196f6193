/** The ways in which scripts load files. */

import type { Files } from "./files";
import { whenParsed } from "./inlined";
import { argument, type Change, prototypeOf, wrap } from "./wrap";

export function answerRequests(files: Files): void {
  const address = (value: string): string => files.replace(value);
  const fetchItself = fetch;
  self.fetch = async (wanted: RequestInfo | URL, options?: RequestInit): Promise<Response> => {
    const asked = wanted instanceof Request ? wanted.url : String(wanted);
    const method = options?.method ?? (wanted instanceof Request ? wanted.method : "GET");
    if (files.comesLater(asked)) await new Promise<void>((resolve) => whenParsed(resolve));
    const found = /^(get|head)$/i.test(method) && (files.find(asked) ?? files.findPage(asked));
    if (found) return fetchItself(found, { signal: options?.signal ?? null });
    if (files.isOnDisk(asked)) return new Response("", { status: 404, statusText: "Not in this export" });
    return fetchItself(wanted, options);
  };
  const early = new WeakMap<object, unknown[]>();
  wrap(XMLHttpRequest.prototype, "open", (values, request) => {
    if (files.comesLater(values[1])) early.set(request as object, [...values]);
    else early.delete(request as object);
    values[1] = files.find(values[1]) ?? files.findPage(values[1]) ?? values[1];
  });
  wrap(XMLHttpRequest.prototype, "send", (_, request) => {
    const opened = early.get(request as object);
    if (opened && files.comesLater(opened[1])) return true;
    return opened && Reflect.apply(XMLHttpRequest.prototype.open, request, opened);
  });
  for (const name of ["Worker", "SharedWorker", "Audio"]) wrap(self, name, argument(0, address));
  wrap(prototypeOf("Worklet"), "addModule", argument(0, address));
  // No service worker can start, and a page takes a refusal for an error.
  const workers = prototypeOf("ServiceWorkerContainer");
  if (workers) Reflect.set(workers, "register", () => new Promise(() => {}));

  // A script finds its other files from its own address.
  const source = Object.getOwnPropertyDescriptor(HTMLScriptElement.prototype, "src");
  Object.defineProperty(HTMLScriptElement.prototype, "src", {
    ...source,
    get(): string {
      const inlined: string = source?.get?.call(this);
      const key = files.keyOf(inlined);
      return key ? files.addressOf(key) : inlined;
    },
  });
  for (const { prototype } of [HTMLScriptElement, HTMLImageElement]) {
    prototype.getAttribute = function (name: string): string | null {
      const value = Element.prototype.getAttribute.call(this, name);
      return (name === "src" && files.keyOf(value)) || value;
    };
  }
}

export function answerElements(files: Files): void {
  const replace = argument(0, (value) => files.replace(value));
  const address: Change = (values, element) => files.comesLater(values[0]) || replace(values, element);
  const sourceSet = argument(0, (set) => files.replaceInSourceSet(set));
  const markup = (index: number): Change => argument(index, (text) => files.replaceInMarkup(text));
  for (const kind of ["Image", "Script", "Media", "Source", "Track", "IFrame", "Embed", "Input"]) {
    wrap(prototypeOf(`HTML${kind}Element`), "src", address);
    wrap(prototypeOf(`HTML${kind}Element`), "srcset", sourceSet);
  }
  wrap(HTMLLinkElement.prototype, "href", address);
  wrap(HTMLVideoElement.prototype, "poster", address);
  wrap(HTMLObjectElement.prototype, "data", address);
  wrap(SVGAnimatedString.prototype, "baseVal", address);
  for (const [method, at] of [
    ["setAttribute", 0],
    ["setAttributeNS", 1],
  ] as const) {
    wrap(Element.prototype, method, (values, element) => {
      const name = String(values[at]).toLowerCase();
      const tag = (element as Element).localName;
      const value = values[at + 1];
      if (name === "srcset") values[at + 1] = files.replaceInSourceSet(String(value));
      if (!/^(src|poster|(xlink:)?href)$/.test(name) && `${tag} ${name}` !== "object data") return false;
      if (tag === "a" || tag === "area") return false;
      values[at + 1] = files.replace(value);
      return files.comesLater(value);
    });
  }
  wrap(Element.prototype, "innerHTML", markup(0));
  wrap(Element.prototype, "outerHTML", markup(0));
  wrap(ShadowRoot.prototype, "innerHTML", markup(0));
  wrap(Element.prototype, "insertAdjacentHTML", markup(1));
  wrap(HTMLIFrameElement.prototype, "srcdoc", markup(0));
  for (const name of ["write", "writeln"]) wrap(Document.prototype, name, markup(0));
  for (const holder of [Element.prototype, ShadowRoot.prototype]) {
    for (const name of ["setHTML", "setHTMLUnsafe"]) wrap(holder, name, markup(0));
  }
  for (const name of ["parseHTML", "parseHTMLUnsafe"]) wrap(Document, name, markup(0));
  // Other XML is data, whatever its tags are called.
  wrap(
    DOMParser.prototype,
    "parseFromString",
    (values) => /html|svg/.test(String(values[1])) && markup(0)(values, null),
  );
  wrap(Range.prototype, "createContextualFragment", markup(0));
  // Its result is no string, so the hooks above pass it by.
  wrap(prototypeOf("TrustedTypePolicy"), "createHTML", markup(0));

  // An element that got its address in any other way, or before the parser came to the file, has a second try.
  const retry = (element: Element): void => {
    const found = files.find(Element.prototype.getAttribute.call(element, "src") ?? "");
    if (found) element.setAttribute("src", found);
  };
  addEventListener("error", ({ target }) => target instanceof Element && whenParsed(() => retry(target)), true);
}
