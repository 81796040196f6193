const navigation = (): PerformanceNavigationTiming | undefined =>
  performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming;

/** In an address, it says that the runtime loads the file, for an answer or a copy, and the page doesn't. */
export const NOT_THE_PAGES = "htmlclay-answer";

/** The address that the page was loaded from. Its scripts may have put another in the address bar since. */
export const loadedFrom = (): URL => new URL(navigation()?.name ?? location.href);

/**
 * The key of something that the browser keeps about this file. It holds the file's identity, which outlasts a move and
 * is never another file's. That comes in the one header that a page can read. A page that is not open has none.
 */
export const storageKey = (name: string): string =>
  `htmlclay:${name}:${navigation()?.serverTiming?.[0]?.name ?? loadedFrom().pathname}`;

/** A path that a script has pushed names no file, so the reload goes to the page's own. */
export function reloadAt(path: string): void {
  if (location.pathname !== path) history.replaceState(null, "", location.origin + path + loadedFrom().search);
  location.reload();
}

/** The file's own address, without a route inside the page. */
export function fileAddress(): URL {
  const ownPart = ({ pathname }: URL | Location): string | undefined =>
    /^.*?\.(html?|htmlclay)(?=\/|$)/i.exec(pathname)?.[0];
  return new URL(location.origin + (ownPart(location) ?? ownPart(loadedFrom()) ?? loadedFrom().pathname));
}

/**
 * Makes the addresses on the app's hostnames relative. Browsers spell them out in what is dragged or cut,
 * and they would lead nowhere once the file is moved or sent.
 */
export function withoutOurHost(value: string): string {
  if (!value.includes(".localhost:")) return value;
  const base = document.querySelector("base[href]") ? new URL(document.baseURI) : fileAddress();
  if (base.origin !== location.origin) return value;
  const ours = new RegExp(`(?<![^\\s,("'])http://[\\w-]+\\.localhost:${location.port}(/[^\\s"?#]*)(#?)`, "gi");
  return value.replace(ours, (_, path: string, hash: string) => {
    if (path.startsWith("/_/")) return path + hash;
    if (path === base.pathname && hash) return hash;
    const [from, to] = [base.pathname.split("/").slice(0, -1), path.split("/")];
    while (from.length > 0 && to.length > 1 && from[0] === to[0]) {
      from.shift();
      to.shift();
    }
    const relative = "../".repeat(from.length) + to.join("/");
    // One that starts like a scheme, or is empty, needs a folder before it.
    return (/^([^/]*:|$)/.test(relative) ? "./" : "") + relative + hash;
  });
}
