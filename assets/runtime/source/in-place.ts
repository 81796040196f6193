/** Follows a page's links to its own parts, with no navigation. */

const { replaceState } = History.prototype;

/** Changes the address, also while the page can't. */
export const setAddress = (address: string): void => replaceState.call(history, history.state, "", address);

/** Clicks a control. A link to another part of the page is followed at once, and adds nothing to the history. */
export function pressInPlace(control: Element): void {
  const [oldURL, newURL] = [location.href, control instanceof HTMLAnchorElement ? control.href : ""];
  (control as HTMLElement).click();
  if (!newURL.startsWith(`${oldURL.split("#")[0]}#`) || newURL === oldURL || location.href !== oldURL) return;
  setAddress(newURL);
  dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
  dispatchEvent(new HashChangeEvent("hashchange", { oldURL, newURL }));
}
