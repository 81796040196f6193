/** A choice between two versions, as the page and the home page show it. */
import { element, singleClick } from "./dom";

/** A passage as plain text. The types mirror packages passage and document. */
export interface Quote {
  current: string;
  other: string;
  isSource?: boolean;
  before: string;
  after: string;
  /** Its place in the source, from 0 to 100. */
  position: number;
}

export interface Choice {
  id: string;
  kind: "conflict" | "kept" | "dropped" | "unmerged";
  places: Quote[] | null;
  count: number;
  hasBoth?: boolean;
}

export type Answer = "current" | "other" | "both";

export const WORDING = {
  conflict: {
    why: "Two writers changed the same words.",
    other: "Other version",
    keep: "Keep this",
    take: "Use the other version",
  },
  kept: {
    why: "The file was written without recent changes, so they were merged back.",
    other: "As written",
    keep: "Keep both",
    take: "Use the file as it was written",
  },
  dropped: {
    why: "A later change to the file replaced or removed recent edits.",
    other: "Earlier",
    keep: "Keep this",
    take: "Use the earlier version instead",
  },
  unmerged: {
    why: "A tab's text could not be merged, because history lacks the version that it started from.",
    other: "The tab had",
    keep: "Keep this",
    take: "Use the tab's version",
  },
} as const;

export function quoted(text: string, isSource?: boolean): HTMLElement {
  return text ? element(isSource ? "code" : "q", {}, text) : element("i", {}, "nothing");
}

export interface ChoiceActions {
  choose: (answer: Answer) => void;
  /** A choice itself quotes only the first few. */
  allPlaces: () => Promise<Quote[] | null | undefined>;
}

/** Returns the choice's element, and a function that shows its passages as they now are. */
export function choiceView(
  first: Choice,
  { choose, allPlaces }: ChoiceActions,
  ...more: HTMLElement[]
): { root: HTMLElement; update: (choice: Choice) => void } {
  const wording = WORDING[first.kind];
  let shown = first;
  let showsAll = false;
  const versions = element("div", { className: "versions" });
  // The second click of a double click would land on the next choice.
  const button = (label: string, answer: Answer): HTMLElement =>
    element("button", { onclick: singleClick(() => choose(answer)) }, label);
  const take = button(wording.take, "other");
  const showAll = element("button", { onclick: () => update(shown, true) }, "List all places");
  const buttons = element(
    "div",
    { className: "buttons" },
    button(wording.keep, "current"),
    take,
    first.hasBoth && button("Keep both", "both"),
    ...more,
  );
  const root = element("li", { className: "choice" }, element("p", {}, wording.why), versions, buttons);

  function draw(places: Quote[], isAll: boolean): void {
    const rows = places.map(({ current, other, isSource }) =>
      element(
        "dl",
        {},
        element("dt", {}, "Now"),
        element("dd", { className: "current" }, quoted(current, isSource)),
        element("dt", {}, wording.other),
        element("dd", { className: "other" }, quoted(other, isSource)),
      ),
    );
    versions.replaceChildren(...rows, isAll ? "" : showAll);
    const onlyAdds = first.kind === "dropped" && isAll && places.every(({ current }) => !current);
    const label = onlyAdds ? "Bring them back" : wording.take;
    if (take.textContent !== label) take.textContent = label;
  }

  async function update(choice: Choice, wantsAll = showsAll): Promise<void> {
    [shown, showsAll] = [choice, wantsAll];
    const places = choice.places ?? [];
    const all = choice.count <= places.length ? places : wantsAll && (await allPlaces());
    if (shown === choice) draw(all || places, !!all);
  }
  return { root, update };
}
