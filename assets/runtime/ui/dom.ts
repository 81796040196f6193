/** A string is always text. `false` and `undefined` are skipped, for conditional children. */
export type Child = Node | string | false | undefined;

/** Properties of the element, and attributes for the names that have a hyphen. */
export type Props<E> = Partial<Omit<E, "style" | "innerHTML" | "outerHTML">> & {
  [attribute: `${string}-${string}`]: string;
};

/** Builds an element, for example `element("button", { onclick: save, "data-kind": "save" }, "Save")`. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  props: Props<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const built = document.createElement(tag);
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined) continue;
    if (name.includes("-")) built.setAttribute(name, String(value));
    else Reflect.set(built, name, value);
  }
  built.append(...children.filter((child) => child !== false && child !== undefined));
  return built;
}

/** A listener that ignores the second click of a double click, which would redo an undo, or send twice. */
export const singleClick =
  (act: () => void) =>
  ({ detail }: MouseEvent): void => {
    if (detail < 2) act();
  };
