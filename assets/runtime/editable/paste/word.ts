/** Word writes a list as paragraphs, each with its level in a style and its bullet or number as text. */
import { styleOf } from "./looks";

const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10, l: 50 };

/** Makes each such paragraph a list of one item with a `data-aria-level`, which is how Word on the web writes lists. */
export function rewriteWordLists(source: Document): void {
  /** The kind of numbering of each level of each list. It tells the letter i from the number. */
  const types = new Map<string, string>();
  for (const paragraph of source.querySelectorAll('[style*="mso-list"]')) {
    const [id, level] = /\bl\d+ level(\d+)/.exec(styleOf(paragraph, "mso-list").replace(/\s+/g, " ")) ?? [];
    const bullet = [...paragraph.querySelectorAll("span")].find((span) => styleOf(span, "mso-list") === "ignore");
    if (!id || !bullet || !paragraph.matches("p")) continue;
    const [, number] = /(\d+|\b[a-z]+(?=[.)]))[.)]?$/i.exec(bullet.textContent.trim()) ?? [];
    const list = source.createElement(number ? "ol" : "ul");
    if (number) {
      const type = types.get(id) ?? typeOf(number);
      types.set(id, type);
      list.setAttribute("type", type);
      list.setAttribute("start", String(valueIn(number.toLowerCase(), type)));
    }
    bullet.remove();
    const item = list.appendChild(source.createElement("li"));
    item.dataset.ariaLevel = level;
    paragraph.replaceWith(list);
    item.append(paragraph);
  }
}

function typeOf(number: string): string {
  if (/\d/.test(number)) return "1";
  const type = /^(i|[ivxl]{2,})$/i.test(number) ? "i" : "a";
  return /[A-Z]/.test(number) ? type.toUpperCase() : type;
}

function valueIn(number: string, type: string): number {
  if (type === "1") return Number(number) || 1;
  if (/a/i.test(type)) return (number.length - 1) * 26 + number.charCodeAt(0) - 96;
  const digits = [...number].map((digit) => ROMAN[digit] ?? 0);
  return digits.reduce((sum, digit, i) => sum + (digit < digits[i + 1] ? -digit : digit), 0);
}
