import { PageText } from "../conflicts/locate";
import type { UndoResult } from "../host";
import { elementAt } from "../source/nodes";
import { type Quote, quoted } from "../ui/choice";
import { element } from "../ui/dom";
import type { Marks } from "./marks";

/** `other` is what the passage was before the request. That is unknown for one that has been edited since. */
type Step = Quote & { isEdited?: boolean };

/** Steps through a request's changes, and shows each in the page. */
export function tourOf({ changes: intact = [], edited = [], files = [] }: UndoResult, marks: Marks): HTMLElement {
  const unplaced = { other: "", before: "", after: "", position: 0, isEdited: true };
  const changes: Step[] = [...intact, ...edited.map((current) => ({ ...unplaced, current }))];
  const counter = element("span");
  const words = element("p");
  let current = 0;

  const go = (step: number): void => {
    current = (current + step + changes.length) % changes.length;
    const change = changes[current];
    const place = placeOf(change);
    counter.textContent = `Change ${current + 1} of ${changes.length}`;
    words.replaceChildren(...wording(change), place || change.isEdited ? "" : " (not visible in the page)");
    (place instanceof Range ? elementAt(place.startContainer) : place)?.scrollIntoView({ block: "center" });
    marks.light(place && (() => place));
  };
  const arrow = (ariaLabel: string, text: string, step: number): HTMLElement | false =>
    changes.length > 1 && element("button", { type: "button", ariaLabel, onclick: () => go(step) }, text);

  go(0);
  const steps = element("div", {}, counter, arrow("Previous change", "‹", -1), arrow("Next change", "›", 1));
  const beside = files.length > 0 && element("p", {}, `It also changed ${files.join(", ")}.`);
  return element("div", { className: "tour" }, steps, words, beside);
}

function wording({ current, other, isSource, isEdited }: Step): (Node | string)[] {
  if (isEdited) return current ? ["Edited since, and now ", quoted(current, isSource)] : ["Deleted since"];
  const [was, is] = [element("del", {}, quoted(other, isSource)), element("ins", {}, quoted(current, isSource))];
  return other ? (current ? [was, " → ", is] : ["Removed ", was]) : ["Added ", is];
}

/** A removal is shown by a line where the words were, and a change in a tag by the element whose words follow. */
function placeOf(change: Step): Range | Element | undefined {
  const page = new PageText();
  if (change.isEdited) {
    // With no words around it, only one that stands once in the page can be found.
    const [first, last] = [0, 100].map((position) => page.find({ ...change, position }));
    return last && first?.compareBoundaryPoints(Range.START_TO_START, last) === 0 ? first : undefined;
  }
  if (!change.isSource) return page.find(change);
  const following = page.find({ ...change, isSource: false, current: change.after, after: "" });
  return (following && elementAt(following.startContainer)) ?? undefined;
}
