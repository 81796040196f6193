import { PageText } from "../conflicts/locate";
import { type Quote, quoted } from "../ui/choice";
import { element } from "../ui/dom";
import type { Marks } from "./marks";

/** Steps through a request's changes, and shows each in the page. `other` is what a passage was before. */
export function tourOf(changes: Quote[], marks: Marks): HTMLElement {
  const counter = element("span");
  const words = element("p");
  let current = 0;

  const go = (step: number): void => {
    current = (current + step + changes.length) % changes.length;
    const change = changes[current];
    const place = placeOf(change);
    counter.textContent = `Change ${current + 1} of ${changes.length}`;
    words.replaceChildren(...wording(change), place ? "" : " (not visible in the page)");
    (place instanceof Range ? elementOf(place) : place)?.scrollIntoView({ block: "center" });
    marks.light(place && (() => place));
  };
  const arrow = (ariaLabel: string, text: string, step: number): HTMLElement | false =>
    changes.length > 1 && element("button", { type: "button", ariaLabel, onclick: () => go(step) }, text);

  go(0);
  const steps = element("div", {}, counter, arrow("Previous change", "‹", -1), arrow("Next change", "›", 1));
  return element("div", { className: "tour" }, steps, words);
}

function wording({ current, other, isSource }: Quote): (Node | string)[] {
  const [was, is] = [element("del", {}, quoted(other, isSource)), element("ins", {}, quoted(current, isSource))];
  return other ? (current ? [was, " → ", is] : ["Removed ", was]) : ["Added ", is];
}

/** A removal is shown by a line where the words were, and a change in a tag by the element whose words follow. */
function placeOf(change: Quote): Range | Element | undefined {
  const page = new PageText();
  if (!change.isSource) return page.find(change);
  const following = page.find({ ...change, isSource: false, current: change.after, after: "" });
  return (following && elementOf(following)) ?? undefined;
}

function elementOf({ startContainer }: Range): Element | null {
  return startContainer instanceof Element ? startContainer : startContainer.parentElement;
}
