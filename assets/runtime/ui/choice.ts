/** A choice between two versions, as the page and the home page show it. */
import { element } from "./dom";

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
    why: "The file was written without recent changes, and was left that way.",
    other: "Before",
    keep: "Leave it",
    take: "Bring them back",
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

/** Returns the choice's element, and a function that shows its passages as they now are. */
export function choiceView(
  { kind, hasBoth }: Choice,
  choose: (answer: Answer) => void,
  ...more: HTMLElement[]
): { root: HTMLElement; update: (choice: Choice) => void } {
  const wording = WORDING[kind];
  const versions = element("div", { className: "versions" });
  // The second click of a double click would land on the next choice.
  const button = (label: string, answer: Answer): HTMLElement =>
    element("button", { onclick: (event) => event.detail < 2 && choose(answer) }, label);
  const buttons = element(
    "div",
    { className: "buttons" },
    button(wording.keep, "current"),
    button(wording.take, "other"),
    hasBoth && button("Keep both", "both"),
    ...more,
  );
  const root = element("li", { className: "choice" }, element("p", {}, wording.why), versions, buttons);

  function update({ places, count }: Choice): void {
    const rows = (places ?? []).map(({ current, other, isSource }) =>
      element(
        "dl",
        {},
        element("dt", {}, "Now"),
        element("dd", { className: "current" }, quoted(current, isSource)),
        element("dt", {}, wording.other),
        element("dd", { className: "other" }, quoted(other, isSource)),
      ),
    );
    const rest = count - rows.length;
    versions.replaceChildren(...rows, rest > 0 ? `And ${rest} more ${rest > 1 ? "places" : "place"}.` : "");
  }
  return { root, update };
}
