/** Removes the styling that a browser adds to make edited text look as it did, and nothing else. */
import { dropIds, unwrap } from "./blocks";
import { keepingSelection, selectionIn } from "./caret";
import { createdBy } from "./changes";
import { noteProppedEnds } from "./spacing";

let waiting: MutationRecord[] = [];

/** Tidies what `records` brought in. Moving text would end an IME's composition, so that waits. */
export function tidy(region: HTMLElement, records: MutationRecord[], composing: boolean): void {
  waiting = waiting.concat(records);
  if (composing) return;
  const edit = waiting;
  waiting = [];
  noteProppedEnds(edit);

  const created = new Set(createdBy(edit).filter((node) => node instanceof Element));
  for (const { target, attributeName, oldValue } of [...edit].reverse()) {
    if (attributeName !== "style" || !(target instanceof Element)) continue;
    if (oldValue === null) target.removeAttribute("style");
    else target.setAttribute("style", oldValue);
  }
  for (const element of created) {
    if (element.id && document.querySelectorAll(`#${CSS.escape(element.id)}`).length > 1) dropIds(element);
  }

  const wrappers = [...created].filter((element) => isStyling(element) && !isSplitOff(element, created));
  const range = wrappers.length ? selectionIn(region) : undefined;
  if (!range) return;
  keepingSelection(range, () => {
    for (const wrapper of wrappers) unwrap(wrapper);
  });
}

function isStyling(element: Element): boolean {
  return (
    element.matches("font") ||
    (element.matches("span") && element.getAttributeNames().every((name) => name === "style"))
  );
}

/** Formatting part of an author's span splits it, and both halves are the author's. */
function isSplitOff(element: Element, created: Set<Element>): boolean {
  const tag = element.cloneNode();
  const nearby = element.parentElement?.closest(":not(b,i,u,a)")?.querySelectorAll(element.localName) ?? [];
  return [...nearby].some((other) => !created.has(other) && other.cloneNode().isEqualNode(tag));
}
