/** The toolbar over the region that has the focus, and its field for a link's address. */
import { element } from "../ui/dom";
import { createLayer } from "../ui/layer";
import { endOf, select, selectionIn, startOf } from "./caret";
import { type Command, createCommands, keyName } from "./commands";
import { edit } from "./journal";
import { completeAddress, isSafeAddress, selectedLink, setLink } from "./links";
import { hasToken, regionOf } from "./region";
import css from "./toolbar.css";

const GAP = 10;

const LINKING = "htmlclay-linking";
let linkingStyle: CSSStyleSheet | undefined;

/** The browser hides the selection while the address field has the focus. */
function showAsSelected(range: Range | undefined): void {
  if (!range) {
    CSS.highlights?.delete(LINKING);
    return;
  }
  if (!linkingStyle) {
    linkingStyle = new CSSStyleSheet();
    linkingStyle.replaceSync(`::highlight(${LINKING}) { background: Highlight; color: HighlightText }`);
    document.adoptedStyleSheets.push(linkingStyle);
  }
  CSS.highlights?.set(LINKING, new Highlight(range));
}

export class Toolbar {
  readonly commands: Command[] = createCommands((region) => this.askForLink(region));
  private readonly buttons = this.commands.map((command) => this.button(command));
  private readonly bar = element("div", { role: "toolbar", ariaLabel: "Formatting" }, ...this.buttons);
  private readonly address = element("input", {
    ariaLabel: "Link address",
    placeholder: "https://…",
    spellcheck: false,
  });
  private readonly unlink = element("button", { type: "button", onclick: () => this.closeLink("") }, "Remove");
  private readonly form = element(
    "form",
    {},
    this.address,
    element("button", { className: "primary" }, "Apply"),
    this.unlink,
  );
  private readonly panel = element("section", { className: "panel", ariaLabel: "Editing tools" }, this.bar, this.form);
  /** The selection that is getting a link, while the focus is in the address field. */
  private linking?: { region: HTMLElement; range: Range };
  private frame = 0;

  constructor() {
    for (const type of ["focusin", "focusout", "selectionchange", "input", "scroll", "resize"]) {
      addEventListener(type, () => this.drawSoon(), { capture: true, passive: true });
    }
    // A press on a button must leave the focus and the selection where they are.
    this.panel.onmousedown = (event) => {
      if (event.target !== this.address) event.preventDefault();
    };
    this.address.oninput = () => this.address.setCustomValidity("");
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.submitLink();
    };
    this.form.onkeydown = (event) => {
      if (event.key === "Escape") this.closeLink();
    };
    this.form.addEventListener("focusout", ({ relatedTarget }) => {
      // The form stays while the person fetches an address from another window.
      if (document.hasFocus() && !this.form.contains(relatedTarget as Node | null)) this.linking = undefined;
    });
  }

  private button(command: Command): HTMLButtonElement {
    const svg = "http://www.w3.org/2000/svg";
    const icon = document.createElementNS(svg, "svg");
    icon.appendChild(document.createElementNS(svg, "path")).setAttribute("d", command.icon);
    const onclick = (): void => {
      const region = regionOf(document.activeElement);
      if (region) command.run(region);
    };
    return element(
      "button",
      { ariaLabel: command.label, title: `${command.label} (${keyName(command)})`, tabIndex: -1, onclick },
      icon,
    );
  }

  private askForLink(region: HTMLElement): void {
    const range = selectionIn(region);
    if (!range) return;
    const href = selectedLink(region)?.getAttribute("href");
    this.address.value = href ?? "";
    this.address.setCustomValidity("");
    this.unlink.hidden = !href;
    this.linking = { region, range };
    this.draw();
    this.address.focus();
    this.address.select();
  }

  private submitLink(): void {
    const href = completeAddress(this.address.value.trim());
    if (isSafeAddress(href)) {
      this.closeLink(href);
      return;
    }
    this.address.setCustomValidity("Use a web address, an email address or the name of a file.");
    this.address.reportValidity();
  }

  private closeLink(href?: string): void {
    if (!this.linking) return;
    const { region, range } = this.linking;
    this.linking = undefined;
    region.focus({ preventScroll: true });
    select(startOf(range), endOf(range));
    if (href !== undefined) edit(region, "insertLink", () => setLink(region, href));
  }

  private drawSoon(): void {
    if (this.frame || (this.panel.hidden && !regionOf(document.activeElement))) return;
    this.frame = requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  private draw(): void {
    const region = this.linking?.region ?? regionOf(document.activeElement);
    const range = this.linking?.range ?? (region && selectionIn(region));
    const onSelect = !!region && hasToken(region, "toolbar-on-select");
    const wanted = region && !hasToken(region, "no-toolbar") && !(onSelect && range?.collapsed);
    showAsSelected(this.linking?.range);
    this.panel.hidden = !range || !(wanted || this.linking);
    if (!region || !range || this.panel.hidden) return;

    if (!this.panel.isConnected) createLayer("toolbar", css).append(this.panel);
    this.bar.hidden = !!this.linking;
    this.form.hidden = !this.linking;
    for (const [index, command] of this.commands.entries()) {
      this.buttons[index].hidden = !command.appliesTo(region);
      this.buttons[index].ariaPressed = String(command.isOn(region));
    }
    const selected = onSelect || this.linking ? range.getClientRects()[0] : undefined;
    this.place(selected ?? region.getBoundingClientRect(), !!selected);
  }

  /** Above a selection, or at the top right of a region, where it stays while the region scrolls by. */
  private place(box: DOMRect, isSelection: boolean): void {
    const { offsetWidth: width, offsetHeight: height, style } = this.panel;
    const left = isSelection ? box.left + (box.width - width) / 2 : box.right - width;
    const above = box.top - height - GAP;
    const fitsBelow = box.top >= 0 && box.height < 3 * height;
    const top = above >= 0 ? above : fitsBelow ? box.bottom + GAP : Math.min(GAP, box.bottom - height);
    style.left = `${Math.max(GAP, Math.min(left, document.documentElement.clientWidth - width - GAP))}px`;
    style.top = `${top}px`;
  }
}
