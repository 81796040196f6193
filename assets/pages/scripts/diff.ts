/** A word-level diff, with long stretches folded so that any size stays quick to draw. */
import { element } from "../../runtime/ui/dom";
import type { Span } from "./api";
import { count } from "./format";

/** How many characters stay in sight at each end of a fold. */
const KEPT = { same: 200, added: 5000, removed: 5000, file: 5000 };
const CONTEXT_LINES = 3;
const UNFOLDED_AT_ONCE = 100_000;
const SPANS_AT_ONCE = 1500;
const TAGS = { same: "span", added: "ins", removed: "del", file: "h3" } as const;

export function diffView(spans: Span[]): HTMLElement {
  const view = element("div", { className: "diff", role: "region", ariaLabel: "Changes to the source", tabIndex: 0 });
  view.append(...spansFrom(spans, 0));
  return view;
}

function spansFrom(spans: Span[], first: number): Node[] {
  const end = first + SPANS_AT_ONCE;
  const nodes = spans.slice(first, end).flatMap((span, offset) => {
    const index = first + offset;
    if (span.kind !== "same") return folded(span, KEPT[span.kind], KEPT[span.kind]);
    const head = index > 0 ? contextLength(span.text.slice(0, KEPT.same).split("\n")) : 0;
    const tail = index < spans.length - 1 ? contextLength(span.text.slice(-KEPT.same).split("\n").reverse()) : 0;
    return folded(span, head, tail);
  });
  return end < spans.length ? [...nodes, unfoldButton("Show more changes", () => spansFrom(spans, end))] : nodes;
}

/** The length of the first lines: the rest of the changed one, and a few whole ones. */
const contextLength = (lines: string[]): number => lines.slice(0, CONTEXT_LINES + 1).join("\n").length + 1;

/** Shows about `head` characters from the start and `tail` from the end, cut between lines where it can. */
function folded({ kind, text }: Span, head: number, tail: number): Node[] {
  const piece = (shown: string): Node => element(TAGS[kind], {}, shown);
  if (text.length < head + tail + KEPT.same) return [piece(text)];
  const start = text.slice(0, head).replace(/(?<=\n)[^\n]*$|[\ud800-\udbff]$/, "");
  const end = text.slice(text.length - tail).replace(/^[^\n]*\n|^[\udc00-\udfff]/, "");
  const hidden = text.slice(start.length, text.length - end.length);
  const lines = hidden.split("\n").length - 1;
  const adjective = kind === "same" ? "unchanged" : `more ${kind}`;
  const amount = lines > 1 ? count(lines, `${adjective} line`) : count(hidden.length, `${adjective} character`);
  const unfold = (): Node[] => folded({ kind, text: hidden }, UNFOLDED_AT_ONCE, 0);
  return [piece(start), unfoldButton(`Show ${amount}`, unfold), piece(end)];
}

function unfoldButton(label: string, content: () => Node[]): HTMLElement {
  const button = element("button", {}, label);
  button.onclick = () => {
    button.parentElement?.focus({ preventScroll: true });
    button.replaceWith(...content());
  };
  return button;
}
