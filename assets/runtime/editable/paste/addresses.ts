/** A browser copies addresses in full, with the app's host and port. Those mean nothing in a file. */

import { withoutOurHost } from "../../address";

/** Whether the address is of a file that the app serves, for this folder or for another. */
const isServed = (url: URL): boolean => url.port === location.port && /(^|\.)localhost$/.test(url.hostname);

/** The address as a file should have it, or undefined if it leads to another folder's page and has no such form. */
export function asWritten(address: string): string | undefined {
  const url = URL.parse(address);
  if (!url || !/^http/.test(url.protocol) || !(url.origin === location.origin || isServed(url))) return address;
  if (url.origin !== location.origin) return undefined;
  for (const same of document.querySelectorAll("[href], [src]")) {
    const written = same.getAttribute("href") ?? same.getAttribute("src") ?? "";
    if (!URL.canParse(written) && URL.parse(written, document.baseURI)?.href === url.href) return written;
  }
  return withoutOurHost(url.href);
}
