/** The ways in which scripts write styles. */

import type { Files } from "./files";
import { whenParsed } from "./inlined";
import { argument, prototypeOf, wrap } from "./wrap";

export function answerStyles(files: Files): void {
  const style = (index: number) => argument(index, (text) => files.replaceInStyle(text));
  for (const name of ["insertRule", "replace", "replaceSync"]) wrap(CSSStyleSheet.prototype, name, style(0));
  wrap(CSSStyleDeclaration.prototype, "cssText", style(0));
  wrap(CSSStyleDeclaration.prototype, "setProperty", style(1));
  wrap(self, "FontFace", style(1));
  // An @import is loaded as soon as its sheet joins the page.
  for (const [holder, name] of [
    [Node.prototype, "textContent"],
    [Element.prototype, "innerHTML"],
  ] as const) {
    Object.defineProperty(HTMLStyleElement.prototype, name, { ...Object.getOwnPropertyDescriptor(holder, name) });
    wrap(HTMLStyleElement.prototype, name, style(0));
  }
  // A script that measures the page has a style's files loaded at once. Some browsers have no setter to wrap.
  for (const name of ["background", "background-image"]) {
    const property = {
      configurable: true,
      get(this: CSSStyleDeclaration): string {
        return this.getPropertyValue(name);
      },
      set(this: CSSStyleDeclaration, value: string): void {
        this.setProperty(name, value);
      },
    };
    const holder = prototypeOf("CSSStyleProperties") ?? CSSStyleDeclaration.prototype;
    Object.defineProperty(holder, name.replace("-i", "I"), property);
  }

  // What another style names is loaded only when the page is next drawn, which is after this.
  const restyle = (element: Element): void => {
    const isSheet = element.localName === "style";
    const before = (isSheet ? element.textContent : element.getAttribute("style")) ?? "";
    const after = files.replaceInStyle(before);
    if (after === before) return;
    if (isSheet) element.textContent = after;
    else (element as HTMLElement).style.cssText = after;
  };
  const restyleAll = (top: Element): void => [top, ...top.querySelectorAll('style, [style*="url("]')].forEach(restyle);
  const observer = new MutationObserver((records) => {
    for (const { target, addedNodes } of records) {
      if (target instanceof Element) restyle(target);
      for (const node of addedNodes) if (node instanceof Element) restyleAll(node);
    }
  });
  const observe = <T extends Node>(root: T): T => {
    observer.observe(root, { subtree: true, childList: true, attributeFilter: ["style"] });
    return root;
  };
  observe(document);
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options: ShadowRootInit): ShadowRoot {
    return observe(attachShadow.call(this, options));
  };
  whenParsed(() => restyleAll(document.documentElement));
}
