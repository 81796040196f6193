/** An item of a checklist is `<li><input type="checkbox"> words</li>`. The `checked` attribute is its state. */
import { element } from "../ui/dom";
import { boxOf, emptyCopy } from "./blocks";
import { edit } from "./edit";
import { REGION } from "./region";

/** Puts an unticked box at the start of an item, like the box of a neighbour if there is one. */
export function addBox(item: HTMLElement, like?: HTMLInputElement): HTMLInputElement {
  const box = (like ? emptyCopy(like) : element("input", { type: "checkbox" })) as HTMLInputElement;
  setTick(box, false);
  item.prepend(box, " ");
  return box;
}

export function removeBox(item: HTMLElement): void {
  const box = boxOf(item);
  const next = box?.nextSibling;
  if (next instanceof Text && next.data.startsWith(" ")) next.deleteData(0, 1);
  box?.remove();
}

export function setTick(box: HTMLInputElement, on: boolean): void {
  box.defaultChecked = on;
  box.checked = on;
}

export function handleTicks(): void {
  // The caret stays where it is.
  addEventListener("mousedown", (event) => {
    const { target } = event;
    if (target instanceof Element && target.closest(REGION) && boxOf(target.parentElement) === target)
      event.preventDefault();
  });
  addEventListener("click", ({ target: box, defaultPrevented }) => {
    if (!(box instanceof HTMLInputElement) || defaultPrevented || boxOf(box.parentElement) !== box) return;
    const region = box.closest<HTMLElement>(REGION);
    if (region) edit(region, "formatTick", () => setTick(box, !box.defaultChecked));
  });
  // Once it has been clicked, a box no longer follows its attribute, which Undo and programs change.
  new MutationObserver((records) => {
    for (const { target: box } of records) {
      if (box instanceof HTMLInputElement && box.closest(REGION) && boxOf(box.parentElement) === box) {
        box.checked = box.defaultChecked;
      }
    }
  }).observe(document.documentElement, { subtree: true, attributeFilter: ["checked"] });
}
