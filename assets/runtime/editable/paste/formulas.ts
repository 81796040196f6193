/** A pasted formula as one line of text. */

/** How MathML's layouts are written, with their parts for the numbers. */
const FORMS: Record<string, string> = {
  msup: "0^1",
  mover: "0^1",
  msub: "0_1",
  munder: "0_1",
  msubsup: "0_1^2",
  munderover: "0_1^2",
  mfrac: "(0/1)",
  mroot: "root(0, 1)",
};

/** As its author wrote it, where the page has that. */
export function formulaOf(source: Element): string {
  const written = source.querySelector("annotation")?.textContent ?? source.getAttribute("alttext");
  return (written ?? inOneLine(source)).replace(/\s+/g, " ").trim();
}

function inOneLine(source: Element): string {
  if (!source.firstElementChild || !source.closest("math")) return source.textContent.trim();
  const parts = [...source.children].map(inOneLine);
  const grouped = (part = ""): string => (/^(\w+|.)$/u.test(part) ? part : `(${part})`);
  if (source.localName === "msqrt") return `√${grouped(parts.join(""))}`;
  if (Object.hasOwn(FORMS, source.localName))
    return FORMS[source.localName].replace(/\d/g, (digit) => grouped(parts[Number(digit)]));
  return parts.join({ mtable: "; ", mtr: ", " }[source.localName] ?? "");
}
