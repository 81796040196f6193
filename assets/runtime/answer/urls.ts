const MAX_LENGTH = 2048;

/** The address of a component's image, download or data, if it may be used. That takes the page's own origin. */
export function componentUrl(written: string | undefined): string | undefined {
  if (written === undefined || written.length > MAX_LENGTH) return undefined;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is removed
  const address = written.replace(/[\x00-\x1f\x7f]/g, "").trim();
  const url = address ? URL.parse(address, document.baseURI) : null;
  return url && isOwn(url) ? url.href : undefined;
}

/** A blob: address has the page's origin too, and an address with a password is not the page's own. */
export function isOwn({ origin, protocol, username, password }: URL): boolean {
  return origin === location.origin && protocol === location.protocol && !username && !password;
}
