/** Has the page load changed stylesheets, images and fonts again, by marking their addresses. */

import { withoutSwapMark } from "./loads";
import { loadedPart } from "./parts";

const ADDRESSES: [selector: string, attribute: string][] = [
  ["link[rel~=stylesheet], link[rel~=icon], image, use", "href"],
  ["img, input[type=image], iframe", "src"],
  ["object", "data"],
  ["video", "poster"],
];

type Render = (run: () => void) => void;

/** A sheet that never arrives is given up on after this many looks. */
const LOOKS = 200;
const LOOK_MS = 25;

const STAND_IN = "data-htmlclay-standin";

type SheetOwner = HTMLLinkElement | HTMLStyleElement;

/**
 * `versions` holds a number for the path of each changed file. Resolves with the paths that the page was found to use,
 * or with none if the swap has changed what its scripts measured.
 */
export async function swapFiles(versions: Map<string, number>, render: Render): Promise<Set<string>> {
  const found = new Set<string>();
  const covers = new Map<SheetOwner, SheetOwner>();
  const hasMeasureChanged = loadedPart("measures")?.measure();
  // A sheet can't be read while it or one of its imports is loading, and no event says when a new import is there.
  for (let look = 0; look < LOOKS && !markAll(versions, render, found, covers); look++) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
  }
  render(() => {
    for (const cover of covers.values()) cover.remove();
  });
  return hasMeasureChanged?.() ? new Set() : found;
}

const isServedHere = (address: string | undefined): boolean => address?.startsWith(`${location.origin}/`) === true;

function isLoading(owner: SheetOwner, loaded: Set<StyleSheet>): boolean {
  if (coming.has(owner)) return true;
  if (owner instanceof HTMLLinkElement && (owner.disabled || !isServedHere(owner.href))) return false;
  return owner.sheet ? !loaded.has(owner.sheet) : owner instanceof HTMLLinkElement;
}

/** Reports whether every sheet was there to be read. */
function markAll(
  versions: Map<string, number>,
  render: Render,
  found: Set<string>,
  covers: Map<SheetOwner, SheetOwner>,
): boolean {
  let isWhole = true;
  /** The browser drops a whole sheet while one of its imports loads, so a copy of it must be there first. */
  const isCovered = (sheet: CSSStyleSheet): boolean => {
    if (sheet.parentStyleSheet) return isCovered(sheet.parentStyleSheet);
    const owner = sheet.ownerNode as SheetOwner;
    const cover = covers.get(owner) ?? standInFor(owner);
    if (!covers.has(owner)) {
      for (const type of ["load", "error"]) cover.addEventListener(type, () => arrived.add(cover));
      covers.set(owner, cover);
      owner.before(cover);
    }
    return arrived.has(cover);
  };
  const marked = (address: string, base: string = document.baseURI): string => {
    const url = URL.parse(address, base);
    const version = url?.origin === location.origin && !address.startsWith("#") && versions.get(url.pathname);
    if (!url || !version) return address;
    found.add(url.pathname);
    const [file = "", ...fragment] = withoutSwapMark(address).split("#");
    return [`${file}${file.includes("?") ? "&" : "?"}htmlclay-swap=${version}`, ...fragment].join("#");
  };
  const markStyle = (style: CSSStyleDeclaration, base?: string): void => {
    const text = style.cssText.replace(/url\("(.*?)"\)/g, (_, address) => `url("${marked(address, base)}")`);
    if (text !== style.cssText) style.cssText = text;
  };
  const markRules = (owner: CSSStyleSheet | CSSGroupingRule, base?: string): void => {
    for (const [i, rule] of [...owner.cssRules].entries()) {
      if (rule instanceof CSSImportRule) {
        const address = marked(rule.href, base);
        if (address === rule.href) {
          isWhole &&= rule.styleSheet !== null || !isServedHere(URL.parse(address, base ?? document.baseURI)?.href);
          markSheet(rule.styleSheet);
          continue;
        }
        isWhole = false;
        if (!isCovered(owner as CSSStyleSheet)) continue;
        owner.insertRule(
          rule.cssText.replace(rule.href, () => address),
          i,
        );
        owner.deleteRule(i + 1);
      }
      if ("style" in rule) markStyle(rule.style as CSSStyleDeclaration, base);
      if ("cssRules" in rule) markRules(rule as CSSGroupingRule, base);
    }
  };
  const markSheet = (sheet: CSSStyleSheet | null): void => {
    if ((sheet?.ownerNode as Element | null)?.hasAttribute(STAND_IN)) return;
    // The rules of another origin's sheet can't be read.
    if (sheet && (!sheet.href || isServedHere(sheet.href))) markRules(sheet, sheet.href ?? undefined);
  };
  const markElement = (element: Element, name: string, value: string): void => {
    if (value === element.getAttribute(name)) return;
    if (!element.matches("link[rel~=stylesheet]")) element.setAttribute(name, value);
    else swapSheet(element as HTMLLinkElement, value, render);
  };
  const markRoot = (root: Document | ShadowRoot): void => {
    for (const [selector, name] of ADDRESSES) {
      for (const element of root.querySelectorAll(`:is(${selector})[${name}]`)) {
        markElement(element, name, marked(element.getAttribute(name) as string));
      }
    }
    for (const element of root.querySelectorAll("[srcset]")) {
      const list = element.getAttribute("srcset") as string;
      markElement(
        element,
        "srcset",
        list.replace(/[^\s,]+/g, (address) => marked(address)),
      );
    }
    for (const element of root.querySelectorAll<HTMLElement>('[style*="url("]')) markStyle(element.style);
    const loaded = new Set(root.styleSheets);
    const owners = root.querySelectorAll<SheetOwner>(`:is(link[rel~=stylesheet], style):not([${STAND_IN}])`);
    isWhole &&= ![...owners].some((owner) => isLoading(owner, loaded));
    for (const sheet of loaded) markSheet(sheet);
    for (const { shadowRoot } of root.querySelectorAll("*")) if (shadowRoot instanceof ShadowRoot) markRoot(shadowRoot);
  };
  render(() => markRoot(document));
  return isWhole;
}

/** The links that are being swapped, with their new addresses. */
const coming = new WeakMap<SheetOwner, string>();
const arrived = new WeakSet<SheetOwner>();

function standInFor<Owner extends SheetOwner>(owner: Owner): Owner {
  const standIn = owner.cloneNode(true) as Owner;
  standIn.removeAttribute("id");
  standIn.setAttribute("clay", "no-save");
  standIn.setAttribute(STAND_IN, "");
  return standIn;
}

/** A stand-in shows the new sheet while the link itself loads it, so that the page is never without its styles. */
function swapSheet(link: HTMLLinkElement, address: string, render: Render): void {
  if (coming.get(link) === address || link.hasAttribute(STAND_IN)) return;
  // A disabled or alternate sheet may never load.
  if (!link.sheet && !coming.has(link)) {
    link.setAttribute("href", address);
    return;
  }
  coming.set(link, address);
  const standIn = standInFor(link);
  standIn.href = address;
  const whenDone = (element: Element, run: () => void): void => {
    const listening = new AbortController();
    const done = (): void => {
      listening.abort();
      render(run);
    };
    for (const type of ["load", "error"]) element.addEventListener(type, done, listening);
  };
  whenDone(standIn, () => {
    if (coming.get(link) !== address || !link.isConnected) return standIn.remove();
    whenDone(link, () => {
      standIn.remove();
      if (coming.get(link) === address) coming.delete(link);
    });
    link.setAttribute("href", address);
  });
  link.after(standIn);
}
