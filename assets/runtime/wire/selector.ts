/** A selector that matches just this element of the document, starting from the nearest id or data-id. */
export function selectorFor(target: Element): string {
  const parent = target.parentElement;
  if (!parent || target === document.body) return target.localName;
  const dataId = target.getAttribute("data-id");
  const named = [target.id && `#${CSS.escape(target.id)}`, dataId && `[data-id="${CSS.escape(dataId)}"]`];
  const unique = named.find((selector) => selector && document.querySelectorAll(selector).length === 1);
  if (unique) return unique;
  const { index, count } = placeAmongAlike(target);
  const position = count > 1 ? `:nth-of-type(${index + 1})` : "";
  return `${selectorFor(parent)} > ${CSS.escape(target.localName)}${position}`;
}

/** An element's place among the siblings of its name that count. Walking them is far quicker than listing them. */
export function placeAmongAlike(
  target: Element,
  counts = (_: Element): boolean => true,
): { index: number; count: number } {
  const { localName } = target;
  let [index, count] = [0, 0];
  for (let sibling = target.parentElement?.firstElementChild; sibling; sibling = sibling.nextElementSibling) {
    if (sibling === target) index = count;
    if (sibling.localName === localName && counts(sibling)) count++;
  }
  return { index, count };
}
