/** The panel's size: the person changes it, and the notices keep clear of it. */
import { element } from "../ui/dom";

interface Size {
  width: number;
  height: number;
}

const KEY = "htmlclay:ask-size";
const SMALLEST: Size = { width: 300, height: 240 };
const KEY_STEP_PX = 40;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const MARGIN_PX = 16;
const NARROWEST_NOTICE_PX = 340;

/** A handle for the dialog's top left corner. Dragging it or its arrow keys resize, and a double click resets. */
export function resizeHandle(dialog: HTMLElement): HTMLElement {
  const handle = element("button", { type: "button", className: "resize", ariaLabel: "Resize with the arrow keys" });
  const grow = (from: Size, wider: number, taller: number): void => {
    const width = Math.max(SMALLEST.width, from.width + wider);
    const height = Math.max(SMALLEST.height, from.height + taller);
    setSize(dialog, { width, height });
    store({ width, height });
  };
  handle.onpointerdown = ({ pointerId, x, y }): void => {
    const from = dialog.getBoundingClientRect();
    handle.setPointerCapture(pointerId);
    handle.onpointermove = (move): void => grow(from, x - move.x, y - move.y);
  };
  handle.addEventListener("lostpointercapture", () => {
    handle.onpointermove = null;
  });
  handle.onkeydown = (event): void => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    grow(dialog.getBoundingClientRect(), arrow[0] * KEY_STEP_PX, arrow[1] * KEY_STEP_PX);
  };
  handle.ondblclick = (): void => {
    setSize(dialog, undefined);
    store(undefined);
  };
  setSize(dialog, stored());
  return handle;
}

function setSize({ style }: HTMLElement, size: Size | undefined): void {
  style.setProperty("--width", size ? `${size.width}px` : null);
  style.setProperty("--height", size ? `${size.height}px` : null);
}

function stored(): Size | undefined {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

function store(size: Size | undefined): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(size ?? null));
  } catch {
    // The size then lasts until the next reload.
  }
}

/** Notices stand beside the open dialog if there is room, and else at the top of the window. */
export function keepNoticesClear(dialog: HTMLElement): void {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  let lastRule = "";
  const arrange = (): void => {
    const gap = dialog.offsetWidth + MARGIN_PX;
    const fitsBeside = innerWidth - gap - 2 * MARGIN_PX >= NARROWEST_NOTICE_PX;
    const setting = fitsBeside ? `--notices-gap: ${gap}px` : "--notices-inset: 16px auto auto 16px";
    const rule = dialog.hidden ? "" : `htmlclay-notices { ${setting} }`;
    if (rule !== lastRule) sheet.replaceSync(rule);
    lastRule = rule;
    document.querySelector("htmlclay-notices")?.shadowRoot?.dispatchEvent(new Event("crowded"));
  };
  new ResizeObserver(arrange).observe(dialog);
  addEventListener("resize", arrange);
}
