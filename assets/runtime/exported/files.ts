/** The files that came with an exported page, as data: addresses. */
export class Files {
  readonly #byKey: Record<string, string>;
  readonly #byPath = new Map<string, string>();
  readonly #base = new URL(/^(file|https?):/.test(document.baseURI) ? document.baseURI : "file:///page/");

  /** A key is the address that the file had, from the page. */
  constructor(byKey: Record<string, string>) {
    this.#byKey = byKey;
    for (const key of Object.keys(byKey)) this.#byPath.set(this.#pathOf(key) ?? "", key);
  }

  add(key: string, inlined: string): void {
    this.#byKey[key] ??= inlined;
    this.#byPath.set(this.#pathOf(key) ?? "", key);
  }

  addressOf(key: string): string {
    return new URL(key, this.#base).href;
  }

  #pathOf(address: string): string | undefined {
    try {
      const { protocol, host, pathname } = new URL(address, this.#base);
      return protocol === this.#base.protocol && host === this.#base.host ? decodeURIComponent(pathname) : undefined;
    } catch {
      return undefined;
    }
  }

  find(address: unknown): string | undefined {
    const text = String(address);
    const key = /^(data:|#|$)/.test(text) ? undefined : this.#byPath.get(this.#pathOf(text) ?? "?");
    return key === undefined ? undefined : this.#byKey[key] + (/#.*/.exec(text)?.[0] ?? "");
  }

  /** Whether asking for the address would reach for the reader's disk. */
  isOnDisk(address: string): boolean {
    return this.#base.protocol === "file:" && this.#pathOf(address) !== undefined;
  }

  replace<T>(address: T): T | string {
    return this.find(address) ?? address;
  }

  replaceInSourceSet(set: string): string {
    return set.replace(/[^\s,]+/g, (address) => this.replace(address));
  }

  replaceInStyle(style: string): string {
    return style.replace(/url\(\s*(["']?)([^"')]+)\1\s*\)/g, (whole, quote: string, address: string) => {
      const found = this.find(address);
      return found ? `url(${quote}${found}${quote})` : whole;
    });
  }

  replaceInMarkup(markup: string): string {
    return markup.replace(/<(img|source|video|audio|track|link|script|image|embed|iframe)\s[^>]*>/gi, (tag) =>
      tag.replace(/(\s(src|srcset|href|poster)\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)/gi, (whole, start, name, value) => {
        const address = value.replace(/^["']|["']$/g, "");
        const replaced = /srcset/i.test(name) ? this.replaceInSourceSet(address) : this.replace(address);
        return replaced === address ? whole : `${start}"${replaced}"`;
      }),
    );
  }
}
