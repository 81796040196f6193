/** Makes a long list a few stops of the Tab key: the arrow keys go from row to row, and Tab goes through one row. */

const CONTROLS = "a[href], button, summary";

/** Returns a function to call when the rows have changed. */
export function useArrowKeys(list: HTMLElement): () => void {
  let current: Element | null = null;
  const rowOf = (target: EventTarget | null): Element | null =>
    Array.from(list.children).find((row) => row.contains(target as Node)) ?? null;
  const arrange = (): void => {
    const stop = current?.isConnected ? current : list.firstElementChild;
    for (const control of list.querySelectorAll<HTMLElement>(CONTROLS)) {
      const index = stop?.contains(control) ? 0 : -1;
      if (control.tabIndex !== index) control.tabIndex = index;
    }
  };
  list.addEventListener("focusin", ({ target }) => {
    current = rowOf(target);
    arrange();
  });
  list.addEventListener("keydown", (event) => {
    const row = rowOf(event.target);
    const targets: Record<string, Element | null | undefined> = {
      ArrowDown: row?.nextElementSibling,
      ArrowUp: row?.previousElementSibling,
      Home: list.firstElementChild,
      End: list.lastElementChild,
    };
    const next = (event.target as Element).matches(CONTROLS) && targets[event.key];
    if (!next) return;
    event.preventDefault();
    next.querySelector<HTMLElement>(CONTROLS)?.focus();
  });
  return arrange;
}
