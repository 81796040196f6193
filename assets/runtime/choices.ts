/** A `persist` select or radio group has one value, but the merge sees an attribute on each option. */

import type { Copy } from "./source/copy";
import type { Showing } from "./source/showing";
import { showNotice } from "./ui/notice";

/** Takes the attributes that a patch has changed. Where it chose one option and the person another, the person's stays. */
export function keepChoices(copy: Copy, changed: Showing["attributes"]): void {
  const isChosen = (option: Element): boolean => copy.twinOf(option)?.matches("[selected], [checked]") ?? false;
  const patched = changed.filter(([, name]) => /^(selected|checked)$/.test(name)).map(([option]) => option);
  for (const theirs of patched.filter(isChosen)) {
    const mine = rivalsOf(theirs).find((rival) => isChosen(rival) && !patched.includes(rival));
    // The patch is reported first, so that this counts as an edit.
    if (mine) queueMicrotask(() => overrule(theirs, mine));
  }
}

/** The other options that exclude this one. */
function rivalsOf(choice: Element): Element[] {
  const group =
    choice instanceof HTMLInputElement && choice.matches("[persist][type=radio]")
      ? [...document.getElementsByName(choice.name)].filter((radio) => (radio as HTMLInputElement).form === choice.form)
      : [...(choice.closest("select[persist]:not([multiple])")?.querySelectorAll("option") ?? [])];
  return group.filter((option) => option !== choice);
}

function overrule(theirs: Element, mine: Element): void {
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
