import { element } from "../ui/dom";

const TAGS = /^(div|span|p|h[1-6]|[uo]l|li|strong|em|code|pre|blockquote|table|thead|tbody|t[rhd])$/;
const MAX_DEPTH = 32;

interface FragmentNode {
  tag?: unknown;
  text?: unknown;
  children?: unknown;
}

/** Builds the JSON tree of an htmd-fragment, or nothing if it is not JSON. */
export function buildFragment(json: string): Node | undefined {
  try {
    return fragmentNode(JSON.parse(json), 0);
  } catch {
    return undefined;
  }
}

function fragmentNode(node: FragmentNode | string, depth: number): Node {
  if (typeof node === "string") return new Text(node);
  const tag = typeof node.tag === "string" && TAGS.test(node.tag) ? node.tag : "div";
  const children = Array.isArray(node.children) && depth < MAX_DEPTH ? node.children : [];
  return element(tag as "div", {}, String(node.text ?? ""), ...children.map((child) => fragmentNode(child, depth + 1)));
}
