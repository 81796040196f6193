/** Finishes a patch on a page that names the runtime, and says whether only a reload can make it right. */

import type { Changes } from "../changes";
import { STEPS } from "./aside";
import type { Copy } from "./copy";
import { UNSEEN } from "./entries";
import { childrenOf, closest, isBlank, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { blockAround } from "./page-data";
import { followsEdits } from "./scripted-controls";
import type { Showing } from "./showing";
import type { TemplateFields } from "./template-fields";
import { changesTemplates } from "./template-patches";

const FIGURE = /^\s*\D{0,20}\d[\d.,]*\D{0,20}\s*$/;

export function isOutdated(changes: Changes, { controls, rows }: TemplateFields, showing: Showing): boolean {
  const isStale = [rows.takePatch(), controls.takePatch(showing)].includes(true);
  const changesData = [...showing.changed, ...showing.missed].some(
    (one) => one.localName !== "script" && blockAround(one),
  );
  // Only a load tells the script of such a row.
  const listed = [...showing.changed, ...showing.children.map(([parent]) => parent)].filter(
    (node) => !closest(node, TAKES_WORK),
  );
  const changesEntries = [...listed.map((node) => changes.copy.twinOf(node)), ...showing.missed].some(
    (copied) => copied && closest(copied, `[${STEPS}], [${UNSEEN}]`),
  );
  if (
    changesData ||
    changesEntries ||
    listed.some((node) => isReadFigure(changes, node)) ||
    changesTemplates(changes, showing)
  )
    return true;
  const unshown = [...showing.missed].filter((copied) => !showPlainly(changes.copy, copied, showing));
  return unshown.length > 0 || showing.changesScripts || isStale;
}

/** A script that has read a figure on load goes on from its own copy, and would write that over the new one. */
function isReadFigure({ recording }: Changes, node: Node): boolean {
  const isRead = [node, parentOf(node)].some((one) => one && recording.reads?.texts.has(one));
  return isRead && FIGURE.test(textOf(node)) && !followsEdits();
}

/** Where rendering has replaced a text that the file then changes, the file's text wins. Reports whether it could. */
function showPlainly(copy: Copy, copied: Element, { changed }: Showing): boolean {
  const element = copy.shown(copied);
  const children = childrenOf(copied);
  if (!element || children.some((child) => child instanceof Element)) return false;
  // The rows that a script has drawn are not gone because the file has none.
  if (children.every(isBlank) && own(element).firstElementChild) return false;
  for (const child of children) copy.link(child.cloneNode(), child);
  own(element).replaceChildren(...children.map((child) => copy.twinOf(child) as Node));
  changed.add(element);
  return true;
}
