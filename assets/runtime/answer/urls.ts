import { NOT_THE_PAGES } from "../address";
import type { Host } from "../host";

const MAX_LENGTH = 2048;

let page: Pick<Host, "address"> = { address: location.pathname };

/** Names the page from which an answer's relative addresses start. */
export function resolveFrom(host: Pick<Host, "address">): void {
  page = host;
}

/** The page's base as its file has it, whatever a script has put in the address bar. */
export function pageBase(): URL {
  const own = new URL(location.origin + page.address);
  return URL.parse(document.querySelector("base[href]")?.getAttribute("href") ?? "", own) ?? own;
}

/** Marks what an answer loads, which loads.ts then doesn't take for a file of the page. */
export function forAnswer(address: string): string {
  const url = new URL(address);
  url.search += (url.search && "&") + NOT_THE_PAGES;
  return url.href;
}

export function withoutAnswerMark(address: string): string {
  return address.replace(new RegExp(`[?&]${NOT_THE_PAGES}(?=#|$)`), "");
}

/** The address of a component's image, download or data, if it may be used. That takes the page's own origin. */
export function componentUrl(written: string | undefined): string | undefined {
  if (written === undefined || written.length > MAX_LENGTH) return undefined;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is removed
  const address = written.replace(/[\x00-\x1f\x7f]/g, "").trim();
  const url = address ? URL.parse(address, pageBase()) : null;
  return url && isOwn(url) ? url.href : undefined;
}

/** A blob: address has the page's origin too, and an address with a password is not the page's own. */
export function isOwn({ origin, protocol, username, password }: URL): boolean {
  return origin === location.origin && protocol === location.protocol && !username && !password;
}
