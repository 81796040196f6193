/**
 * Builds the protocol's nine elements from plain ones. They have no listeners of their own, since a node may be
 * kept while the text around it streams: controls.ts works them.
 */
import { element } from "../ui/dom";
import type { Attributes, ElementName, ElementToken } from "./elements";
import { buildFragment } from "./fragment";
import { componentUrl, forAnswer } from "./urls";

/** Gives undefined for a missing or bad attribute. */
type Builder = (attributes: Attributes, content: Node[], text: string) => HTMLElement | undefined;

const REGION_ID = /^\$(\.[\w-]+)*$/;
const SIZE_UNITS = ["byte", "kilobyte", "megabyte", "gigabyte"];

const isOneOf = (value: string | undefined, ...allowed: (string | undefined)[]): boolean => allowed.includes(value);
const isCount = (value: string | undefined): boolean => value === undefined || /^\d{1,15}$/.test(value);
const isJson = (value = "null"): boolean => {
  try {
    return JSON.parse(value) !== undefined;
  } catch {
    return false;
  }
};
const button = (action: string, label: string): HTMLElement =>
  element("button", { type: "button", "data-htmd-action": action }, label);

const BUILDERS: Record<ElementName, Builder> = {
  "chat-message": (attributes, content) => {
    const message = element("div", {}, ...content);
    return markAsMessage(message, attributes) ? message : undefined;
  },

  "choice-group": ({ name, value }, content) => {
    if (!name) return undefined;
    const items = content.filter((node) => !(node instanceof Text) || node.data.trim());
    const group = element("div", { role: "group", ariaLabel: name, "data-name": name }, ...items);
    for (const item of group.querySelectorAll<HTMLButtonElement>('[data-htmd="choice-item"]')) {
      item.disabled = false;
      item.ariaPressed = String(item.value === value);
    }
    return group;
  },

  // Its group enables it.
  "choice-item": ({ value }, content) => {
    if (value === undefined) return undefined;
    return element("button", { type: "button", value, disabled: true, "data-htmd-action": "choose" }, ...content);
  },

  "code-block": ({ language = "", "show-copy": showCopy }, _, text) => {
    if (!isOneOf(showCopy, undefined, "", "true", "false")) return undefined;
    const code = codeOf(text.replace(/^\n|\n$/g, ""), language);
    return element("div", {}, code, showCopy !== "false" && button("copy", "Copy"));
  },

  "data-table": ({ src, "loading-text": loading, "empty-text": empty, "error-text": error }) => {
    if (!src) return undefined;
    const url = componentUrl(src);
    if (!url) return element("p", {}, error ?? `A table from elsewhere is not loaded: ${src}`);
    const table = element("div", {}, button("load", `Load the table from ${src}`));
    Object.assign(table.dataset, {
      src: forAnswer(url),
      loading: loading ?? "Loading…",
      empty: empty ?? "The table is empty.",
      error: error ?? "The table could not be loaded.",
    });
    return table;
  },

  "file-preview": ({ name, mime, "size-bytes": size, href }) => {
    if (!name || !isCount(size)) return undefined;
    const url = componentUrl(href);
    const title = url ? element("a", { href: url, download: name }, name) : element("span", {}, name);
    const facts = [mime, size && readableSize(Number(size))].filter(Boolean).join(" · ");
    return element("p", {}, title, " ", element("small", {}, facts));
  },

  "htmd-fragment": ({ kind, state }, _, text) => {
    const tree = isJson(state) ? buildFragment(text) : undefined;
    return tree && element("div", kind ? { "data-kind": kind } : {}, tree);
  },

  "image-card": ({ src, alt, width, height, caption }) => {
    if (!src || alt === undefined || !isCount(width) || !isCount(height)) return undefined;
    const url = componentUrl(src);
    const size = { width: Number(width) || undefined, height: Number(height) || undefined };
    const image = url
      ? element("img", { loading: "lazy", alt, src: forAnswer(url), ...size })
      : element("p", {}, `Image: ${alt}`);
    return element("figure", {}, image, !!caption && element("figcaption", {}, caption));
  },

  "refine-prompt": ({ target = "", placeholder, "submit-label": label, "working-label": working }) => {
    if (!REGION_ID.test(target)) return undefined;
    const hint = placeholder || "What should be different?";
    const input = element("input", { placeholder: hint, ariaLabel: hint });
    const data = { "data-target": target, "data-working": working || "Sent" };
    return element("div", data, input, button("refine", label || "Refine"));
  },
};

/** One that is not valid, or whose end tag never came, shows only its content. */
export function buildComponent(token: ElementToken, content: Node[], isWaiting: boolean): Node | Node[] {
  const { name, attributes, text, tokens } = token;
  const isKnown = isOneOf(attributes["data-htmd-version"], undefined, "1");
  const built = isKnown && !isWaiting ? BUILDERS[name](attributes, content, text) : undefined;
  if (!built) return tokens ? content : codeOf(text.trim());
  built.dataset.htmd = name;
  return built;
}

/** Makes a chat-message of an element, unless an attribute is bad. The style sheet draws its heading. */
export function markAsMessage(message: HTMLElement, attributes: Attributes): boolean {
  const { author = "", "author-id": authorId, "author-name": name, status, "created-at": createdAt } = attributes;
  if (!isOneOf(author, "user", "agent", "system")) return false;
  if (!isOneOf(status, undefined, "streaming", "complete", "failed")) return false;
  const time = new Date(createdAt ?? Number.NaN);
  const when = !Number.isNaN(time.getTime()) && time.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const heading = [name || author, when, status === "failed" && status].filter(Boolean).join(" · ");
  Object.assign(
    message.dataset,
    { htmd: "chat-message", author, heading },
    status && { status },
    authorId && { authorId },
  );
  return true;
}

export function codeOf(text: string, language = ""): HTMLElement {
  const name = /^[\w+#-]+/.exec(language)?.[0];
  return element("pre", {}, element("code", { className: name && `language-${name}` }, text));
}

function readableSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), SIZE_UNITS.length - 1);
  return (bytes / 1000 ** power).toLocaleString([], {
    style: "unit",
    unit: SIZE_UNITS[power],
    maximumFractionDigits: 1,
  });
}
