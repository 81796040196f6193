/** What a load has worked out from a `persist` control, such as a total, is wrong once another writer has changed that. */

import type { Changes } from "../changes";
import { isPersisted } from "./controls";
import type { Showing } from "./showing";
import { hasModel } from "./template-syntax";

export function changesReadControl({ copy, recording }: Changes, { attributes, texts }: Showing): boolean {
  const states = attributes.flatMap(([element, name]) => (/^(value|checked|selected)$/.test(name) ? element : []));
  const isRead = (control: Element): boolean => {
    const field = control.closest("select") ?? control;
    return recording.readControls?.has(field) === true && !hasModel(copy.twinOf(field) ?? field);
  };
  const followsEdits = (): boolean => [...document.scripts].some(({ text }) => text.includes("clay:sync-applied"));
  return [...states, ...texts].some((node) => isPersisted(node) && isRead(node)) && !followsEdits();
}
