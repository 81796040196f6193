/** What the steps of an entry first did to the rest of the page is in the file already. So doing them again must leave that as it is. */

import type { Changes } from "../changes";
import { setAttribute } from "./attributes";
import { childrenOf, holds, isBlank, own, parentOf, remove, setChildren, textOf } from "./nodes";
import { hasLetters } from "./words";

/** Leaves alone these lists, and what each load draws. Unless the replay `isWhole`, the file's figures may not fit. */
export function takeBackSideEffects(
  { copy, rendering }: Pick<Changes, "copy" | "rendering">,
  records: MutationRecord[],
  lists: Element[],
  isWhole: boolean,
): void {
  for (const [target, together] of Map.groupBy(records, (record) => record.target)) {
    const twin = copy.twinOf(target);
    if (!(twin instanceof Element && target instanceof Element) || lists.some((list) => own(list).contains(target)))
      continue;
    const copies = childrenOf(twin);
    const isDrawn = [target, ...copies.flatMap((copied) => (copied instanceof Text && copy.twinOf(copied)) || [])].some(
      (node) => rendering.changes.has(node),
    );
    for (const { attributeName: name, oldValue } of isDrawn ? [] : together.toReversed()) {
      if (name === "open" && target instanceof HTMLDialogElement && oldValue === null) target.close();
      else if (name && name !== "open") setAttribute(target, name, oldValue);
    }
    const added = new Set(together.flatMap(({ addedNodes }) => [...addedNodes]));
    const hasReplaced = together.some(({ removedNodes }) => [...removedNodes].some((node) => !added.has(node)));
    const isOnlyText = copies.every((copied) => copied instanceof Text);
    const filled = copies.filter((copied) => !isBlank(copied));
    // A log keeps some of its lines, and a counter has none to keep.
    const isLog = filled.some(
      (copied) =>
        textOf(copied).trim() && textOf(target).includes(textOf(copied).trim()) && textOf(target) !== textOf(twin),
    );
    if (
      hasReplaced &&
      !isDrawn &&
      filled.length > 0 &&
      (isOnlyText ? isWhole || (isLog && hasLetters(textOf(twin))) : isLog)
    )
      setChildren(target, new Set(copies.flatMap((copied) => copy.twinOf(copied) ?? [])));
    if (hasReplaced || copies.length === 0 || (isDrawn && isOnlyText) || target instanceof HTMLSelectElement) continue;
    for (const node of added)
      if (
        parentOf(node) === target &&
        !copy.twinOf(node) &&
        (target === document.body || !holds(node, "input, svg, canvas"))
      )
        remove(node);
  }
}

/** Returns what gives each line outside these lists, such as a status, the text and the attributes that it has now. */
export function holdLines(lists: Element[]): () => void {
  const observer = new MutationObserver(() => {});
  observer.observe(document.body, { subtree: true, childList: true, attributeOldValue: true });
  return () => {
    for (const [line, together] of Map.groupBy(observer.takeRecords(), ({ target }) => target)) {
      const first = together.find(({ type }) => type === "childList");
      const old = [...(first?.removedNodes ?? [])];
      const isLine = [...old, ...childrenOf(line)].every((node) => node instanceof Text);
      if (!first || first.previousSibling || first.nextSibling || !isLine) continue;
      if (old.map(textOf).join("") === textOf(line) || lists.some((list) => own(list).contains(line))) continue;
      setChildren(line, new Set(old));
      for (const { attributeName, oldValue } of together.toReversed())
        if (attributeName) setAttribute(line as Element, attributeName, oldValue);
    }
    observer.disconnect();
  };
}
