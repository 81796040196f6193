/** Finds the files that stand in the page's markup and styles, so that the export needs no second copy for scripts. */

/** The export has put each file's key in its data: address. */
const LABELLED = /data:([^,;"'\s]*)[^,"'\s]*;clayfile=([^;,]*);base64,([\w+/=]*)/g;

export class Inlined {
  readonly #byKey = new Map<string, string>();
  /** What has not been searched yet. The parser may still add to a text node. */
  readonly #texts: (string | Node)[];
  readonly #observer = new MutationObserver((records) => this.#collect(records));

  /** The style sheets that scripts may ask for hold such files too. */
  constructor(sheets: string[]) {
    this.#texts = sheets;
    this.#add(document.documentElement);
    this.#observer.observe(document, { subtree: true, childList: true });
    whenParsed(() => {
      this.#collect(this.#observer.takeRecords());
      this.#observer.disconnect();
    });
  }

  // This runs before each script of the page, so it has the values as they were written.
  #collect(records: MutationRecord[]): void {
    for (const { target, addedNodes } of records) {
      for (const node of addedNodes) {
        if (node instanceof Element) this.#add(node);
        else if (/^(style|noscript)$/i.test(target.nodeName)) this.#texts.push(node);
      }
    }
  }

  #add(element: Element): void {
    for (const { name, value } of element.attributes)
      if (name !== "srcdoc" && value.includes(";clayfile=")) this.#texts.push(value);
  }

  find(key: string): string | undefined {
    this.#collect(this.#observer.takeRecords());
    while (!this.#byKey.has(key) && this.#texts.length > 0) {
      const text = this.#texts.pop() ?? "";
      const source = typeof text === "string" ? text : (text.textContent ?? "");
      for (const [address, type, name, content] of source.matchAll(LABELLED)) {
        this.#byKey.set(decodeURIComponent(name ?? ""), address);
        if (type === "text/css") this.#texts.push(atob(content ?? ""));
      }
    }
    return this.#byKey.get(key);
  }
}

export function whenParsed(act: () => void): void {
  if (document.readyState === "loading") document.addEventListener("readystatechange", act, { once: true });
  else act();
}
