/** One page on the home page: a line that unfolds to all that can be done with it. */
import { element } from "../../runtime/ui/dom";
import { briefCommand } from "../../runtime/ui/shell";
import { actAndVisit, address } from "./api";
import type { Entry } from "./entries";
import { actionButton, fileActivity } from "./file-activity";
import { ago, count } from "./format";
import { askForName } from "./rename";
import { setShown, setText, type View } from "./view";

/** The paths of the rows that are unfolded. A row keeps that when it goes from one list to the other. */
export const unfolded = new Set<string>();

export function fileRow({ path, name, folder }: Entry): View<Entry> {
  const historyUrl = address("/history", { file: path });
  const link = element("a", { className: "one-line", title: path }, name);
  const badge = element("span", { className: "badge one-line" });
  const used = element("time", { className: "muted" });
  const close = actionButton("Close", { verb: "close", path });
  const open = element("button", { onclick: () => actAndVisit({ verb: "open", path }) }, "Open");
  const bringBack = actionButton("Bring back", { verb: "bringBack", path });
  const toggle = element("button", { className: "unfold", ariaLabel: `More about ${name}`, onclick: fold });
  const line = element(
    "div",
    { className: "line" },
    element("span", { className: "icon page" }),
    element(
      "div",
      { className: "names" },
      element("h3", {}, link),
      element("p", { className: "muted one-line" }, folder),
    ),
    badge,
    used,
    element(
      "div",
      { className: "quick" },
      element("a", { className: "button", href: historyUrl }, "History"),
      close,
      open,
      bringBack,
    ),
    toggle,
  );
  const root = element("li", { className: "file" }, line);
  let details: Required<View<Entry>> | undefined;
  let entry: Entry;

  line.onclick = ({ target, detail }): void => {
    if (detail === 1 && !(target as Element).closest("a, button")) fold();
  };
  link.onclick = (event): void => {
    if (entry.open || entry.isMissing) return;
    event.preventDefault();
    open.click();
  };

  function fold(): void {
    if (!unfolded.delete(path)) unfolded.add(path);
    update(entry);
  }

  function update(next: Entry): void {
    entry = next;
    const { open: file, isMissing } = entry;
    const state = isMissing ? "missing" : file ? "open" : "closed";
    root.dataset.state = state;
    const href = file?.url ?? (isMissing ? historyUrl : address("/open", { file: path }));
    if (link.getAttribute("href") !== href) Object.assign(link, { href, target: file ? "_blank" : "" });
    setText(badge, badgeOf(entry));
    setText(used, ago(entry.used));
    setShown(close, state === "open");
    setShown(open, state === "closed");
    setShown(bringBack, state === "missing");
    const isUnfolded = unfolded.has(path);
    toggle.ariaExpanded = String(isUnfolded);
    if (isUnfolded && !details) {
      details = fileDetails(path);
      root.append(details.root);
    }
    if (details) setShown(details.root, isUnfolded);
    if (isUnfolded) details?.update(entry);
  }
  return { root, update };
}

function badgeOf({ open, isMissing }: Entry): string {
  if (isMissing) return "Missing";
  if (!open) return "";
  return [open.handler && briefCommand(open.handler.command), open.tabs && count(open.tabs, "tab")]
    .filter(Boolean)
    .join(" · ");
}

function fileDetails(path: string): Required<View<Entry>> {
  const rename = element("button", { onclick: () => askForName(path, (to) => unfolded.add(to)) }, "Rename…");
  const exportIt = actionButton("Export", { verb: "export", path });
  exportIt.title = "Write one file beside it that has its styles and pictures inside, to send to someone";
  const show = actionButton("Show in folder", { verb: "show", path });
  const close = actionButton("Close", { verb: "close", path });
  const gone = element("p", {}, "It was deleted, or moved to where it hasn't been found. Its history is kept.");
  const root = element(
    "div",
    { className: "details" },
    gone,
    element("div", { className: "bar tools" }, rename, exportIt, show, close),
  );
  let activity: ReturnType<typeof fileActivity> | undefined;

  function update({ open, isMissing }: Entry): void {
    for (const button of [rename, exportIt, show]) setShown(button, !isMissing);
    setShown(close, !!isMissing && !!open);
    setShown(gone, !!isMissing && !open);
    if (open && !activity) {
      activity = fileActivity(open);
      root.prepend(activity.root);
    }
    if (activity) setShown(activity.root, !!open);
    if (open) activity?.update(open);
  }
  return { root, update };
}
