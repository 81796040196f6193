/** Lets a link open a file that is inside. Browsers don't go to a data: address, so it gets a blob. */

import type { Files } from "./files";
import { argument, wrap } from "./wrap";

export function answerLinks(files: Files): void {
  const blobs = new Map<string, string>();
  const blobFor = (address: string): string | undefined => {
    // A page would open without its own files.
    const found = /(\.html?|\.htmlclay|\/)([?#]|$)/i.test(address) ? undefined : files.find(address);
    if (!found) return undefined;
    const [head = "", content = "", fragment] = found.split(/[,#]/);
    if (!blobs.has(address)) {
      const text = atob(content);
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      const type = head.replace(/^data:|;(clayfile=|base64).*/g, "");
      blobs.set(address, URL.createObjectURL(new Blob([bytes], { type })) + (fragment ? `#${fragment}` : ""));
    }
    return blobs.get(address);
  };
  const lend = (link: Element): void => {
    const name = link.hasAttribute("href") ? "href" : "xlink:href";
    const address = link.getAttribute(name) ?? "";
    const blob = blobFor(address);
    if (!blob) return;
    if (link.getAttribute("download") === "") link.setAttribute("download", address.replace(/[?#].*|.*\//g, ""));
    link.setAttribute(name, blob);
    setTimeout(() => link.getAttribute(name) === blob && link.setAttribute(name, address));
  };
  const isLink = (node: unknown): node is Element => node instanceof Element && /^(a|area)$/.test(node.localName);
  // The page's own listeners see the address as it is written.
  for (const type of ["click", "auxclick"]) {
    addEventListener(type, (event) => {
      const link = event.composedPath().find(isLink);
      if (link && !event.defaultPrevented) lend(link);
    });
  }
  wrap(HTMLElement.prototype, "click", (_, element) => {
    if (isLink(element) && !element.isConnected) lend(element);
  });
  wrap(
    self,
    "open",
    argument(0, (address) => blobFor(address) ?? address),
  );
}
