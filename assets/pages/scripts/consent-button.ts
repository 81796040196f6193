import { element } from "../../runtime/ui/dom";

/** How long a button must have been in plain view. A page could otherwise slip it under a click that was meant for itself. */
const ARMING_MS = 600;

let inViewSince = performance.now();
const restart = (): void => {
  inViewSince = performance.now();
};
addEventListener("focus", restart);
addEventListener("resize", restart);
document.addEventListener("visibilitychange", restart);

/** A button for a yes. It takes no click that comes too soon to have been a decision. */
export function consentButton(label: string, consent: () => void): HTMLButtonElement {
  const shownAt = performance.now();
  const waitMs = (): number => Math.max(shownAt, inViewSince) + ARMING_MS - performance.now();
  const button = element("button", { className: "primary", onclick: () => waitMs() <= 0 && consent() }, label);
  const arm = (): void => {
    button.disabled = waitMs() > 0;
    if (button.disabled) setTimeout(arm, waitMs());
  };
  arm();
  return button;
}
