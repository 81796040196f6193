/** A selector that matches just this element of the document, starting from the nearest id or data-id. */
export function selectorFor(target: Element): string {
  const parent = target.parentElement;
  if (!parent || target === document.body) return target.localName;
  const dataId = target.getAttribute("data-id");
  const named = [target.id && `#${CSS.escape(target.id)}`, dataId && `[data-id="${CSS.escape(dataId)}"]`];
  const unique = named.find((selector) => selector && document.querySelectorAll(selector).length === 1);
  if (unique) return unique;
  const alike = Array.from(parent.children).filter(({ localName }) => localName === target.localName);
  const position = alike.length > 1 ? `:nth-of-type(${alike.indexOf(target) + 1})` : "";
  return `${selectorFor(parent)} > ${CSS.escape(target.localName)}${position}`;
}
