/** The Edit text switch of a plain page. While it is on, the person can retype any text that stands in the source. */

import { startEditing } from "../editing";
import { matchesKey } from "../key-names";
import type { Session } from "../session";
import { closest } from "../source/nodes";
import { element } from "../ui/dom";
import { createLayer } from "../ui/layer";
import { hideNotice, showNotice } from "../ui/notice";
import { TabStore } from "../wire/tab-store";
import { isInOwnEditor } from "./editors";
import css from "./retype.css";
import { Typist } from "./typist";

/** The page's scripts don't hear these while the switch is on, so that a click on a button's label doesn't press it. */
const SILENCED = "pointerdown pointerup mousedown mouseup click dblclick keydown keyup keypress input paste cut".split(
  " ",
);

const FIELDS = "input, textarea, select";
const APART = `${FIELDS}, [contenteditable]`;

export function startRetyping(session: Session): void {
  startEditing(session, false);
  const store = new TabStore<true>("retype");
  const control = element(
    "button",
    { className: "panel switch", role: "switch", ariaChecked: "false", title: "Ctrl+E", onclick: () => toggle() },
    "Edit text",
    element("span", { className: "track" }),
  );
  const layer = createLayer("retype", css);
  layer.append(control);
  // The ask panel opens over the switch.
  document.querySelector("htmlclay-ask")?.before(layer.host);

  // In Chrome, design mode stops at the contents of a <details> or of a component.
  const reach = new CSSStyleSheet();
  reach.replaceSync(
    "body :not(input, textarea, select, [contenteditable], [contenteditable] *) { -webkit-user-modify: read-write }",
  );

  // Unlike `contenteditable`, this leaves no mark in the page.
  const setDesignMode = (isOn: boolean): void => {
    if (isOn === document.adoptedStyleSheets.includes(reach)) return;
    document.designMode = isOn ? "on" : "off";
    document.adoptedStyleSheets = [
      ...document.adoptedStyleSheets.filter((sheet) => sheet !== reach),
      ...(isOn ? [reach] : []),
    ];
  };

  let listening: AbortController | undefined;
  const toggle = (): void => {
    const isOn = !listening;
    listening?.abort();
    listening = isOn ? new AbortController() : undefined;
    control.ariaChecked = String(isOn);
    store.write(isOn || undefined);
    setDesignMode(isOn);
    hideNotice("retype");
    if (!listening) return;
    const options = { capture: true, signal: listening.signal };
    // In design mode, Firefox gives a field no focus, and types into the text instead.
    const follow = ({ target }: Event): void =>
      setDesignMode(
        !(target instanceof Node && closest(target, FIELDS)) && !isInOwnEditor(session.changes?.copy, target),
      );
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, follow, options);
    addEventListener("focusout", reviveCaret, options);
    listen(session, listening.signal, toggle);
  };
  if (store.read()) toggle();

  // The page's own use of the key comes first.
  addEventListener("keydown", (event) => {
    if (!matchesKey("E", event) || event.defaultPrevented) return;
    event.preventDefault();
    toggle();
  });
}

/** Once the focus has been in a shadow root, such as our own, Firefox moves the caret by no key until design mode starts anew. */
function reviveCaret({ target }: FocusEvent): void {
  if (!(target as Element).shadowRoot) return;
  setTimeout(() => {
    const selection = getSelection();
    if (document.designMode !== "on" || document.activeElement !== document.body || !selection) return;
    const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
    document.designMode = "off";
    document.designMode = "on";
    if (anchorNode && focusNode) selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
  });
}

/** Fields, the page's own editors and our panels work as ever. */
function isInText(event: Event): boolean {
  const isApart = (node: EventTarget): boolean =>
    node instanceof Element &&
    (node.localName.startsWith?.("htmlclay-") || Element.prototype.matches.call(node, APART));
  return !event.composedPath().some(isApart);
}

/** A click on a summary opens it. Only one on its marker closes it, so that its words can be retyped. */
function toggleDetails({ target, clientX }: MouseEvent): void {
  const summary = target instanceof Element ? Element.prototype.closest.call(target, "summary") : null;
  const details = summary?.parentElement;
  if (!summary || !(details instanceof HTMLDetailsElement)) return;
  const range = new Range();
  range.selectNodeContents(summary);
  const { left, right } = range.getBoundingClientRect();
  const isOnMarker = getComputedStyle(summary).direction === "rtl" ? clientX > right : clientX < left;
  details.open = !details.open || !isOnMarker;
}

function listen(session: Session, signal: AbortSignal, turnOff: () => void): void {
  const refuse = (why: string): void => {
    const ask = (): void => {
      hideNotice("retype");
      dispatchEvent(new KeyboardEvent("keydown", { key: "j", ctrlKey: true }));
    };
    showNotice("retype", { text: why, tone: "info", actions: [{ label: "Ask instead", run: ask }] });
  };
  const typist = new Typist(session, refuse);
  const on = <E extends Event>(type: string, handle: (event: E) => void): void =>
    addEventListener(type, (event) => isInText(event) && handle(event as E), {
      capture: true,
      signal,
    });

  on("beforeinput", (event: InputEvent) => typist.input(event));
  on("compositionstart", () => typist.startComposing());
  on("compositionend", ({ data }: CompositionEvent) => typist.endComposing(data));
  on("click", (event: MouseEvent) => {
    if (!event.isTrusted) return;
    event.preventDefault();
    hideNotice("retype");
    session.changes?.unobserved(() => toggleDetails(event));
    if (event.composedPath()[0] === event.target) typist.checkCaret();
    else refuse("This text is inside a component, where it can't be retyped.");
  });
  const explainLocked = ({ target, isTrusted }: Event): void => {
    const apart = target instanceof Element ? Element.prototype.closest.call(target, APART) : null;
    if (isTrusted && apart?.matches("[contenteditable=false i]:not(input, textarea, select)"))
      refuse("The page marks this text as not editable, so it can't be retyped.");
  };
  addEventListener("click", explainLocked, { capture: true, signal });
  on("dragstart", (event) => event.preventDefault());
  on("keydown", (event: KeyboardEvent) => {
    if (!matchesKey("E", event) && (event.key !== "Escape" || event.isComposing)) return typist.key(event);
    event.preventDefault();
    turnOff();
  });
  for (const type of SILENCED) on(type, (event) => event.isTrusted && event.stopPropagation());
  signal.addEventListener("abort", () => typist.finish());
}
