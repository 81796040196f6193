import { Inlined } from "./inlined";

/** A key or an address without what leads up to the site's root, which a page on disk doesn't have. */
const fromRoot = (address: string): string => address.replace(/^(\.\.\/|\/)+/, "");

/** The files that came with an exported page, as data: addresses. */
export class Files {
  readonly #table: Record<string, string>;
  readonly #inlined: Inlined | undefined;
  readonly #byPath = new Map<string, string>();
  readonly #byPathFromRoot = new Map<string, string>();
  /** The key of each address that a script was given. */
  readonly #given = new Map<string, string>();
  readonly #base = new URL(/^(file|https?):/.test(document.baseURI) ? document.baseURI : "file:///page/");

  /** A key is the address that the file had, from the page. Those in `inlined` stand in its markup and styles. */
  constructor(table: Record<string, string>, inlined: string[]) {
    this.#table = table;
    if (inlined.length > 0)
      this.#inlined = new Inlined(Object.values(table).filter((file) => /^data:text\/css/.test(file)));
    for (const key of [...inlined, ...Object.keys(table)]) {
      this.#byPath.set(this.#pathOf(key) ?? "", key);
      this.#byPathFromRoot.set(this.#pathOf(fromRoot(key)) ?? "", key);
    }
  }

  /** The address that an element had before it got this data: address. */
  keyOf(inlined: string | null): string | undefined {
    if (!inlined?.startsWith("data:")) return undefined;
    const name = /^data:[^,]*;clayfile=([^;,]*)/.exec(inlined)?.[1];
    const key = name ? decodeURIComponent(name) : this.#given.get(inlined);
    if (key && !this.find(key)) {
      // It stands in a template, and the script may ask for that address next.
      this.#table[key] = inlined.replace(/#.*/, "");
      this.#byPath.set(this.#pathOf(key) ?? "", key);
    }
    return key;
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

  #keyFor(address: string): string | undefined {
    if (/^(data:|#|$)/.test(address)) return undefined;
    const path = this.#pathOf(address);
    if (path === undefined) return undefined;
    return this.#byPath.get(path) ?? this.#byPathFromRoot.get(this.#pathOf(address.replace(/^\//, "")) ?? "?");
  }

  find(address: unknown): string | undefined {
    const key = this.#keyFor(String(address));
    const file = key && (this.#table[key] ?? this.#inlined?.find(key));
    if (!file) return undefined;
    this.#given.set(file, key);
    return file + (/#.*/.exec(String(address))?.[0] ?? "");
  }

  /** The page itself, as it is now, if the address is its own. */
  findPage(address: unknown): string | undefined {
    if (!this.isOnDisk(String(address)) || this.#pathOf(String(address)) !== this.#pathOf("")) return undefined;
    return URL.createObjectURL(
      new Blob([`<!doctype html>${document.documentElement.outerHTML}`], { type: "text/html" }),
    );
  }

  /** Whether the file stands in a part of the page that the parser has not come to. */
  comesLater(address: unknown): boolean {
    return document.readyState === "loading" && this.#keyFor(String(address)) !== undefined && !this.find(address);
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
    // An address that is inlined already may be long, and is passed over.
    const quoted = /((?:url\(|@import|image-set\()\s*(["']))(?!data:)(.*?)(?=\2)/g;
    const bare = /(url\(\s*())(?!data:)([^"')\s]+)/g;
    const replace = (_: string, start: string, _quote: string, address: string): string =>
      start + this.replace(address);
    return style.replace(quoted, replace).replace(bare, replace);
  }

  replaceInMarkup(markup: string): string {
    return markup.replace(
      /<(img|source|video|audio|track|link|script|image|embed|iframe|input|object)\s[^>]*>/gi,
      (tag) =>
        tag.replace(
          /(\s(src|srcset|(?:xlink:)?href|poster|data)\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)/gi,
          (whole, start, name, value) => {
            const address = value.replace(/^["']|["']$/g, "").replaceAll("&amp;", "&");
            const replaced = /srcset/i.test(name) ? this.replaceInSourceSet(address) : this.replace(address);
            return replaced === address ? whole : `${start}"${replaced}"`;
          },
        ),
    );
  }
}
