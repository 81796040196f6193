/** Turns Markdown tokens into nodes. Nothing is parsed as HTML, so the tags and attributes here are all there can be. */
import type { MarkedToken, Token, Tokens } from "marked";
import { element } from "../ui/dom";
import { buildComponent, codeOf } from "./components";
import { type ElementToken, isWaiting } from "./elements";
import { forAnswer, isOwn, pageBase } from "./urls";

export type KnownToken = MarkedToken | ElementToken | { type: "element-end"; raw: string };

const LINK_SCHEMES = ["http:", "https:", "mailto:"];
const MAX_NESTING = 64;

export function build(tokens: Token[], depth = 0): Node[] {
  return tokens.flatMap((token) => {
    const built = depth > MAX_NESTING ? token.raw : buildToken(token as KnownToken, depth + 1);
    return typeof built === "string" ? new Text(built) : built;
  });
}

function buildToken(token: KnownToken, depth: number): Node | Node[] | string {
  const inner = "tokens" in token && token.tokens ? build(token.tokens, depth) : [];
  switch (token.type) {
    case "paragraph":
      return element("p", {}, ...inner);
    case "heading":
      return element(`h${token.depth}` as "h1", {}, ...inner);
    case "blockquote":
    case "strong":
    case "em":
    case "del":
    case "br":
    case "hr":
      return element(token.type, {}, ...inner);
    case "list":
      return list(token, build(token.items, depth));
    case "list_item":
      return element("li", {}, ...inner);
    case "checkbox":
      return [
        element("input", { type: "checkbox", disabled: true, defaultChecked: token.checked, ariaLabel: "Done" }),
        new Text(" "),
      ];
    case "table":
      return table(token, depth);
    case "code":
      return codeOf(token.text, token.lang);
    case "element":
      return buildComponent(token, inner, isWaiting(token));
    case "codespan":
      return element("code", {}, token.text);
    case "link":
      return token.autolink ? link(token.href, token, [token.text]) : link(decodeEntities(token.href), token, inner);
    case "image":
      return image(token, element("span", {}, ...inner).textContent);
    case "html":
      return rawHtml(token);
    case "text":
      return token.tokens ? inner : decodeEntities(token.text);
    case "escape":
      return token.text;
    case "element-end":
    case "def":
    case "space":
      return [];
  }
}

function list({ ordered, start }: Tokens.List, items: Node[]): Node {
  return ordered
    ? element("ol", { start: start === 1 ? undefined : Number(start) }, ...items)
    : element("ul", {}, ...items);
}

function table({ header, rows }: Tokens.Table, depth: number): Node {
  const cell = ({ header, align, tokens }: Tokens.TableCell): Node =>
    element(header ? "th" : "td", { align: align ?? undefined }, ...build(tokens, depth));
  const row = (cells: Tokens.TableCell[]): Node => element("tr", {}, ...cells.map(cell));
  return element("table", {}, element("thead", {}, row(header)), element("tbody", {}, ...rows.map(row)));
}

function rawHtml({ raw, block }: Tokens.HTML | Tokens.Tag): Node | string {
  return block ? element("p", { "data-htmd-raw": "" }, raw.trimEnd()) : raw;
}

function link(address: string, { title }: Tokens.Link | Tokens.Image, label: (Node | string)[]): Node {
  const url = URL.parse(address, pageBase());
  if (!url || !LINK_SCHEMES.includes(url.protocol)) return element("span", {}, ...label);
  const target = address.startsWith("#") ? undefined : "_blank";
  return element(
    "a",
    { href: target ? url.href : address, title: title ? decodeEntities(title) : undefined, target, rel: "noreferrer" },
    ...label,
  );
}

/** A picture from elsewhere becomes a link, since loading it would tell its server whatever its address holds. */
function image(token: Tokens.Image, alt: string): Node {
  const address = decodeEntities(token.href);
  const url = URL.parse(address, pageBase());
  if (url && isOwn(url)) {
    return element("img", { loading: "lazy", alt, src: forAnswer(url.href) });
  }
  return link(address, token, [`Image: ${alt || url?.host || "untitled"}`]);
}

let decoder: HTMLTextAreaElement | undefined;

function decodeEntities(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (reference) => {
    decoder ??= document.createElement("textarea");
    decoder.innerHTML = reference;
    // HTML reads the start of "&notation;" as a name of its own; Markdown does not.
    return decoder.value.length > 1 && decoder.value.endsWith(";") ? reference : decoder.value;
  });
}
