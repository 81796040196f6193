import { element } from "../../runtime/ui/dom";
import { actAndVisit } from "./api";
import { browseButton } from "./browser";
import { field, showDialog } from "./dialog";

const TEMPLATES = [
  ["blank", "Blank", "A title, and room to write"],
  ["notes", "Notes", "Notes with follow-ups"],
  ["kanban", "Board", "Cards in columns"],
  ["report", "Report", "Sections and figures"],
];

let lastPlace: string | undefined;

/** `usualPlace` is offered until a page has been made in another. */
export function askForNewPage(usualPlace: string): void {
  const name = element("input", { className: "grow", placeholder: "Untitled" });
  const place = element("input", {
    className: "grow",
    value: lastPlace ?? usualPlace,
    ariaLabel: "Place",
    spellcheck: false,
  });
  const choices = TEMPLATES.map(([value, title, about], index) =>
    element(
      "label",
      {},
      element("input", { type: "radio", name: "template", value, checked: index === 0 }),
      element("strong", {}, title),
      element("span", { className: "muted" }, about),
    ),
  );
  const templates = element("fieldset", { className: "templates" }, element("legend", {}, "Template"), ...choices);
  const content = [field("Name", name), field("Place", place, browseButton(place)), templates];
  const dialog = showDialog("New page", content, [element("button", { className: "primary" }, "Create")], async () => {
    const template = templates.querySelector<HTMLInputElement>(":checked")?.value;
    if (!(await actAndVisit({ verb: "new", path: place.value, name: name.value, template }, dialog.complain))) return;
    lastPlace = place.value;
    dialog.close();
  });
}
