import { element } from "./dom";
import { createLayer } from "./layer";
import css from "./notice.css";

export interface NoticeAction {
  label: string;
  /** Opens in a new tab, so that the document stays open. */
  href?: string;
  run?: () => void;
}

export interface Notice {
  text?: string;
  /** In place of the text. Its owner keeps it up to date, and only its owner hides it. */
  body?: HTMLElement;
  tone: "info" | "warning" | "error";
  /** Stays until it is hidden or dismissed. Others leave after a few seconds. */
  sticky?: boolean;
  actions?: NoticeAction[];
}

const LINGER_MS = 6000;

const shown = new Map<string, { box: HTMLElement; looks: string; timer?: number }>();
let stack: HTMLElement | undefined;

/** Shows a message in the corner of the page, in place of any that has the same key. */
export function showNotice(key: string, notice: Notice): void {
  // A repeat, such as each retry of a failing save, keeps focus and isn't announced again.
  const looks = JSON.stringify(notice);
  const earlier = shown.get(key);
  const box = earlier?.looks === looks ? earlier.box : noticeBox(key, notice);
  clearTimeout(earlier?.timer);
  stack ??= createLayer("notices", css).appendChild(element("section", { ariaLabel: "Notices" }));
  if (!earlier) stack.append(box);
  else if (earlier.box !== box) earlier.box.replaceWith(box);
  shown.set(key, { box, looks });
  if (!notice.sticky) hideLater(key);
}

export function hideNotice(key: string): void {
  const notice = shown.get(key);
  clearTimeout(notice?.timer);
  notice?.box.remove();
  shown.delete(key);
}

function hideLater(key: string): void {
  const notice = shown.get(key);
  if (!notice) return;
  notice.timer = setTimeout(() => {
    if (notice.box.matches(":hover, :focus-within")) hideLater(key);
    else hideNotice(key);
  }, LINGER_MS);
}

function noticeBox(key: string, { text, body, tone, actions = [] }: Notice): HTMLElement {
  if (body) return element("div", { className: `panel notice ${tone}`, role: "status", ariaAtomic: "false" }, body);
  return element(
    "div",
    { className: `panel notice ${tone}`, role: tone === "info" ? "status" : "alert" },
    element("p", {}, text),
    ...actions.map(actionControl),
    element("button", { className: "dismiss", ariaLabel: "Dismiss", onclick: () => hideNotice(key) }, "✕"),
  );
}

function actionControl({ label, href, run }: NoticeAction): HTMLElement {
  const onclick = (): void => run?.();
  return href
    ? element("a", { className: "button", href, target: "_blank", referrerPolicy: "origin", onclick }, label)
    : element("button", { onclick }, label);
}
