/** A `persist` select or radio group has one value, but the merge sees an attribute on each option. */

import { showNotice } from "./ui/notice";

/** The other options that exclude this one. */
export function rivalsOf(choice: Element): Element[] {
  const group =
    choice instanceof HTMLInputElement && choice.matches("[persist][type=radio]")
      ? [...document.getElementsByName(choice.name)].filter((radio) => (radio as HTMLInputElement).form === choice.form)
      : [...(choice.closest("select[persist]:not([multiple])")?.querySelectorAll("option") ?? [])];
  return group.filter((option) => option !== choice);
}

export function overrule(theirs: Element, mine: Element): void {
  choose(mine);
  showNotice("conflict", {
    text: "You and another writer chose different options. Yours stays.",
    tone: "warning",
    sticky: true,
    actions: [{ label: "Use the other version", run: () => choose(theirs) }],
  });
}

function choose(choice: Element): void {
  if (choice instanceof HTMLOptionElement) choice.selected = true;
  else (choice as HTMLInputElement).checked = true;
  (choice.closest("select") ?? choice).dispatchEvent(new Event("change", { bubbles: true }));
}
