/** The address that the page was loaded from. Its scripts may have put another in the address bar since. */
export const loadedFrom = (): URL => new URL(performance.getEntriesByType("navigation")[0]?.name ?? location.href);

/** A path that a script has pushed names no file, so the reload goes to the page's own. */
export function reloadAt(path: string): void {
  if (location.pathname !== path) history.replaceState(null, "", location.origin + path + loadedFrom().search);
  location.reload();
}
