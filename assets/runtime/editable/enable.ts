/** Lets the person type in each element that has `editable`, for as long as it has that. */
import { REGION } from "./region";

/** Calls `found` for each region, now and whenever one comes. */
export function enableRegions(found: () => void): void {
  const enable = (region: Element): void => {
    if (region instanceof HTMLElement && region.contentEditable !== "true") region.contentEditable = "true";
    found();
  };
  const enableWithin = (root: Element): void => {
    if (root.matches(REGION)) enable(root);
    for (const region of root.querySelectorAll(REGION)) enable(region);
  };
  enableWithin(document.documentElement);
  new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      if (type === "attributes" && target instanceof HTMLElement) {
        if (target.matches(REGION)) enable(target);
        else target.removeAttribute("contenteditable");
      }
      for (const node of addedNodes) if (node instanceof Element) enableWithin(node);
    }
  }).observe(document.documentElement, { subtree: true, childList: true, attributeFilter: ["editable"] });
}
