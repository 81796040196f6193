/** The figures that a script works out from a list, such as a total. */

import { own, parentOf, textOf } from "./nodes";
import { newWords } from "./words";

const hasFigure = (text: string): boolean => /\d/.test(text);
const isTime = (node: Node): boolean => /\d:\d\d/.test(textOf(node));

/** The elements in which these changes show other figures than before, other than in the rows that the list has gained. */
export function changedFigures(records: MutationRecord[], list: Element, gained: Element[]): Node[] {
  const texts = records.filter(({ type }) => type !== "attributes");
  return [...Map.groupBy(texts, ({ target }) => target)].flatMap(([target, together]) => {
    if (target instanceof Text)
      return hasFigure(target.data) && !isTime(target) && !own(list).contains(target) ? (parentOf(target) ?? []) : [];
    const added = together
      .flatMap(({ addedNodes }) => [...addedNodes])
      .filter((node) => parentOf(node) && !gained.includes(node as Element));
    const removed = together.flatMap(({ removedNodes }) => [...removedNodes]);
    const isInRow = target !== list && own(list).contains(target);
    return !isInRow &&
      newWords(
        added.filter((node) => target === list || !isTime(node)),
        removed,
      ).some(hasFigure)
      ? target
      : [];
  });
}
