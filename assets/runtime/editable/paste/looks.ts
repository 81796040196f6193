/** Word processors say much with styles alone. This reads what they mean. */

/** Read from the attribute, since the browser drops Word's own properties. The last one wins. */
export function styleOf(source: Element, name: string): string {
  const style = source.getAttribute("style");
  const all = style?.includes(name) ? [...style.matchAll(new RegExp(`(?:^|;)\\s*${name}\\s*:([^;!]*)`, "gi"))] : [];
  return all.at(-1)?.[1].trim().toLowerCase() ?? "";
}

/** Excel and Apple's programs style by class. This puts those rules in the elements' attributes. */
export function inlineStyleSheets(source: Document): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync([...source.querySelectorAll("style")].map((style) => style.textContent).join("\n"));
  for (const rule of [...sheet.cssRules].reverse()) {
    if (!(rule instanceof CSSStyleRule) || !/^\w*\.[\w-]+(, \w*\.[\w-]+)*$/.test(rule.selectorText)) continue;
    for (const styled of source.querySelectorAll(rule.selectorText)) {
      styled.setAttribute("style", `${rule.style.cssText};${styled.getAttribute("style") ?? ""}`);
    }
  }
}

export function isHidden(source: Element): boolean {
  return (
    source.hasAttribute("hidden") || styleOf(source, "display") === "none" || styleOf(source, "mso-hide") === "all"
  );
}

export const isMonospace = (source: Element): boolean =>
  /mono\b|monospace|courier|consolas|menlo|monaco/.test(styleOf(source, "font-family"));

/** The marks of a piece of text, from the outside in: for each meaning, the tag that says it. */
export type Marks = Map<string, string>;

const MEANING: Record<string, string> = {
  b: "b",
  strong: "b",
  i: "i",
  em: "i",
  cite: "i",
  var: "i",
  dfn: "i",
  u: "u",
  ins: "u",
  s: "s",
  del: "s",
  strike: "s",
  code: "code",
  kbd: "code",
  samp: "code",
  tt: "code",
  sub: "sub",
  sup: "sup",
  mark: "mark",
  q: "q",
};
const OLD_TAGS: Record<string, string> = { strike: "s", tt: "code" };

/** The marks inside `source`, given those around it. */
export function marksIn(source: Element, around: Marks): Marks {
  const marks = new Map(around);
  const set = (meaning: string, on: boolean, tag = meaning): void => {
    if (!on) marks.delete(meaning);
    else if (!marks.has(meaning)) marks.set(meaning, tag);
  };
  const tag = source.localName;
  if (Object.hasOwn(MEANING, tag)) set(MEANING[tag], true, OLD_TAGS[tag] ?? tag);
  const [weight, slant, height] = ["font-weight", "font-style", "vertical-align"].map((name) => styleOf(source, name));
  const lines = styleOf(source, "text-decoration") + styleOf(source, "text-decoration-line");
  // A heading's weight is its look, and so is a link's underline and the line through a ticked item.
  if (!source.closest("h1,h2,h3,h4,h5,h6,th,[role=heading]")) {
    // Other values, such as `inherit`, 500 or a variable, leave it to the tags.
    if (/^(bold|[6-9]\d\d)/.test(weight)) set("b", true);
    if (/^(normal|lighter|[1-4]\d\d)/.test(weight)) set("b", false);
  }
  if (/^(italic|oblique|normal)/.test(slant)) set("i", slant !== "normal");
  if (lines.includes("line-through") && !source.closest("[aria-checked=true]")) set("s", true);
  if (lines.includes("underline")) set("u", true);
  if (source.closest("a[href]")) set("u", false);
  if (height === "super") set("sup", true);
  if (height === "sub") set("sub", true);
  if (source.matches("span,font") && isMonospace(source)) set("code", true);
  return marks;
}
