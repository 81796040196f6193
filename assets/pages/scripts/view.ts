/** Updating a page in place, so that focus, selection and hover survive. */

export interface View<Item> {
  root: HTMLElement;
  update?(item: Item): void;
}

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function setShown(node: HTMLElement, shown: boolean): void {
  if (!shown) handFocusOn(node);
  node.hidden = !shown;
}

/** Returns a function that makes `list` show the given items, each in the view that it had before. */
export function keyedList<Item>(
  list: HTMLElement,
  keyOf: (item: Item) => string,
  create: (item: Item) => View<Item>,
): (items: Item[] | null) => void {
  let views = new Map<string, View<Item>>();
  return (items) => {
    const wanted = new Map((items ?? []).map((item) => [keyOf(item), item]));
    for (const [key, { root }] of views) {
      if (wanted.has(key)) continue;
      handFocusOn(root);
      root.remove();
    }
    views = new Map([...wanted].map(([key, item]) => [key, views.get(key) ?? create(item)]));
    let next = list.firstElementChild;
    for (const [key, view] of views) {
      view.update?.(wanted.get(key) as Item);
      if (view.root === next) next = next.nextElementSibling;
      else list.insertBefore(view.root, next);
    }
  };
}

/** When a control goes away with the focus on it, the keyboard carries on from the nearest heading. */
function handFocusOn(leaving: HTMLElement): void {
  if (!leaving.contains(document.activeElement)) return;
  const around = leaving.parentElement?.closest(".file, section, main");
  const headings = Array.from(around?.querySelectorAll<HTMLElement>("h2[tabindex], h3[tabindex], h3 a") ?? []);
  headings.find((heading) => !leaving.contains(heading))?.focus({ preventScroll: true });
}
