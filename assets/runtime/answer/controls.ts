/** Works the buttons and fields of an answer's components. */
import { element } from "../ui/dom";

/** What the person answered to an answer. It is the payload of the next request. */
export interface Response {
  said: string;
  choice?: { name: string; value: string; region?: string };
  refine?: { target: string; prompt: string; region?: string };
}

const MAX_ROWS = 1000;
const COPIED_MS = 1500;

/** Each response is a `choice` or `refine` event first. It goes to `respond` unless the page cancels that. */
export function workControls(answer: HTMLElement, respond: (response: Response) => void): void {
  const announce = (from: HTMLElement, type: "choice" | "refine", detail: object, said: string): void => {
    const region = from.closest<HTMLElement>("[data-htmd-region]")?.dataset.htmdRegion;
    const event = new CustomEvent(type, { detail: { ...detail, region }, bubbles: true, cancelable: true });
    if (from.dispatchEvent(event)) respond({ said, [type]: event.detail });
  };

  const choose = (item: HTMLButtonElement): void => {
    const group = item.closest<HTMLElement>('[data-htmd="choice-group"]');
    if (!group) return;
    for (const other of group.querySelectorAll("[aria-pressed]")) other.ariaPressed = String(other === item);
    group.dataset.htmdUsed = "";
    announce(item, "choice", { name: group.dataset.name, value: item.value }, item.textContent.trim() || item.value);
  };

  const refine = (box: HTMLElement): void => {
    const input = box.querySelector("input");
    const submit = box.querySelector("button");
    const prompt = input?.value.trim();
    if (!input || !submit || !prompt) return;
    input.value = "";
    flash(submit, box.dataset.working ?? "");
    announce(box, "refine", { target: box.dataset.target, prompt }, prompt);
  };

  answer.addEventListener("click", ({ target, detail }) => {
    const control = (target as Element).closest<HTMLButtonElement>("[data-htmd-action]");
    const component = control?.parentElement;
    if (!control || !component || detail > 1) return;
    const action = control.dataset.htmdAction;
    if (action === "choose") choose(control);
    if (action === "refine") refine(component);
    if (action === "load") void loadTable(component);
    if (action === "copy") void copyWith(control, codeAround(component));
  });
  answer.addEventListener("keydown", (event) => {
    const box = event.target instanceof HTMLInputElement && event.target.closest('[data-htmd="refine-prompt"]');
    if (!box || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    refine(box as HTMLElement);
  });
}

/** Copies the text, and has the button say how that went. */
export async function copyWith(button: HTMLElement, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    flash(button, "Copied");
  } catch {
    flash(button, "Not copied");
  }
}

function flash(button: HTMLElement, label: string): void {
  button.dataset.label ??= button.textContent;
  button.textContent = label;
  setTimeout(() => button.replaceChildren(button.dataset.label ?? ""), COPIED_MS);
}

/** All the code of a block, which is in several parts if it is long. */
function codeAround(part: HTMLElement): string {
  const parts = Array.from(part.closest("[data-htmd-region]")?.querySelectorAll('[data-htmd="code-block"]') ?? []);
  const goesOn = (at: number): boolean => parts[at]?.hasAttribute("data-htmd-continues");
  let first = parts.indexOf(part);
  let last = first;
  while (goesOn(first - 1)) first--;
  while (goesOn(last)) last++;
  return parts
    .slice(first, last + 1)
    .map((each) => each.querySelector("code")?.textContent)
    .join("\n");
}

async function loadTable(component: HTMLElement): Promise<void> {
  const { src = "", loading = "", empty = "", error = "" } = component.dataset;
  const retry = component.querySelector("button") ?? "";
  component.dataset.htmdUsed = "";
  component.replaceChildren(loading);
  try {
    const response = await fetch(src, { mode: "same-origin" });
    if (!response.ok) throw new Error(response.statusText);
    const { columns, rows } = await response.json();
    component.replaceChildren(...(rows.length > 0 ? tableOf(columns, rows) : [empty]));
  } catch {
    component.replaceChildren(`${error} `, retry);
  }
}

type Column = string | { key: string; label?: string };
type Row = unknown[] | Record<string, unknown>;

function tableOf(columns: Column[], rows: Row[]): (Node | string)[] {
  const named = columns.map((column) => (typeof column === "string" ? { key: column } : column));
  const text = (value: unknown): string => (value instanceof Object ? JSON.stringify(value) : String(value ?? ""));
  const head = element("tr", {}, ...named.map(({ key, label }) => element("th", {}, text(label ?? key))));
  const body = rows.slice(0, MAX_ROWS).map((row) => {
    const cells = named.map(({ key }, index) => element("td", {}, text(Array.isArray(row) ? row[index] : row[key])));
    return element("tr", {}, ...cells);
  });
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
  return rows.length > MAX_ROWS ? [table, `The first ${MAX_ROWS} of ${rows.length} rows.`] : [table];
}
