/** The toolbar over the region that has the focus, its menu, and its field for a link's address. */

import { keyName, matchesKey } from "../key-names";
import { elementAt } from "../source/nodes";
import { element } from "../ui/dom";
import { createLayer } from "../ui/layer";
import { lineAt } from "./blocks";
import { endOf, rangeBetween, select, selectionIn, startOf } from "./caret";
import { type Command, createCommands } from "./commands";
import { deleteRange } from "./deleting";
import { edit } from "./edit";
import { completeAddress, isSafeAddress, selectedLink, setLink } from "./links";
import { Menu } from "./menu";
import { asWritten } from "./paste/addresses";
import { placeBar, placeMenu, rectOf } from "./placing";
import { hasToken, regionOf } from "./region";
import { cellAtCaret } from "./tables";
import css from "./toolbar.css";
import { type } from "./typing";

const HELD = "htmlclay-held";
const MENU_KEY = "/";

function iconButton(
  label: string,
  path: string,
  key: string | undefined,
  run: (region: HTMLElement) => void,
): HTMLButtonElement {
  const svg = "http://www.w3.org/2000/svg";
  const icon = document.createElementNS(svg, "svg");
  icon.appendChild(document.createElementNS(svg, "path")).setAttribute("d", path);
  const onclick = (): void => {
    const region = regionOf(document.activeElement);
    if (region) run(region);
  };
  const title = key ? `${label} (${keyName(key)})` : label;
  return element("button", { ariaLabel: label, title, tabIndex: -1, onclick }, icon);
}

export class Toolbar {
  readonly commands: Command[] = createCommands((region) => this.askForLink(region));
  private readonly buttons = new Map(
    this.commands.flatMap((command) =>
      command.icon ? [[command, iconButton(command.label, command.icon, command.key, command.run)]] : [],
    ),
  );
  private readonly tableButton: HTMLElement = iconButton(
    "Rows and columns",
    "M2 3h12v10H2zM2 6.5h12M6.5 3v10",
    undefined,
    (region) => this.openMenu(region, this.tableButton, "table"),
  );
  private readonly moreButton: HTMLElement = iconButton("More", "M3 8h.5M7.75 8h.5M12.5 8h.5", MENU_KEY, (region) =>
    this.openMenu(region, this.moreButton),
  );
  private readonly divider = element("hr", { ariaHidden: "true" });
  private readonly bar = element(
    "div",
    { role: "toolbar", ariaLabel: "Formatting" },
    ...this.buttonsOf("text"),
    this.divider,
    ...this.buttonsOf("block"),
    this.tableButton,
    this.moreButton,
  );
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
  private readonly menu = new Menu();
  private readonly panel = element(
    "section",
    { className: "panel", ariaLabel: "Editing tools" },
    this.bar,
    this.form,
    this.menu.root,
  );
  /** The selection, while the focus is in the link's form or in the menu. */
  private held?: { region: HTMLElement; range: Range; words: string; view: HTMLElement; anchor?: DOMRect };
  private frame = 0;

  constructor() {
    for (const type of ["focusin", "focusout", "selectionchange", "input", "keyup", "click", "scroll", "resize"]) {
      addEventListener(type, () => this.drawSoon(), { capture: true, passive: true });
    }
    addEventListener("keydown", (event) => {
      const region = regionOf(event.target);
      if (!region || event.defaultPrevented || !matchesKey(MENU_KEY, event)) return;
      event.preventDefault();
      this.openMenu(region);
    });
    addEventListener("input", (event) => {
      const region = regionOf(event.target);
      if (region && (event as InputEvent).data === "/" && !hasToken(region, "no-toolbar")) this.answerSlash(region);
    });
    // A press on a button must leave the focus and the selection where they are.
    this.panel.onmousedown = (event) => {
      if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
    };
    this.address.oninput = () => this.address.setCustomValidity("");
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.submitLink();
    };
    this.form.onkeydown = (event) => {
      if (event.key === "Escape") this.closeLink();
    };
    this.panel.addEventListener("focusout", ({ relatedTarget }) => {
      // The form stays while the person fetches an address from another window.
      if (document.hasFocus() && !this.panel.contains(relatedTarget as Node | null)) this.held = undefined;
    });
    this.drawSoon(); // The caret may be in a region before the editor has loaded.
  }

  private buttonsOf(group: Command["group"]): HTMLElement[] {
    return [...this.buttons].flatMap(([command, button]) => (command.group === group ? [button] : []));
  }

  private hold(region: HTMLElement, view: HTMLElement, field: HTMLInputElement, anchor?: DOMRect): void {
    const range = selectionIn(region);
    if (!range) return;
    this.held = { region, range, words: range.toString(), view, anchor };
    this.draw();
    field.focus();
    field.select();
  }

  /** Gives the focus and the selection back. */
  private release(): HTMLElement | undefined {
    if (!this.held) return undefined;
    const { region, range, words } = this.held;
    this.held = undefined;
    // A range takes in what a program puts right before it.
    const now = range.toString();
    const start = range.startOffset + now.length - words.length;
    if (words && now.endsWith(words) && start <= Number(range.startContainer.nodeValue?.length))
      range.setStart(range.startContainer, start);
    region.focus({ preventScroll: true });
    select(startOf(range), endOf(range));
    return region;
  }

  private openMenu(region: HTMLElement, button?: HTMLElement, group?: Command["group"]): void {
    const commands = this.commands.filter(
      (command) => (!group || command.group === group) && command.appliesTo(region),
    );
    this.menu.open(commands, false, (command) => this.release() && command?.run(region));
    this.hold(region, this.menu.root, this.menu.field, button?.getBoundingClientRect());
  }

  /** A slash that is alone in its line opens the menu. */
  private answerSlash(region: HTMLElement): void {
    const caret = selectionIn(region);
    const words = caret && lineAt(region, startOf(caret)).nodes.map((node) => node.textContent);
    if (words?.join("").trim() !== "/" || elementAt(caret?.startContainer ?? region)?.closest("pre,code")) return;
    const commands = this.commands.filter((command) => command.group !== "text" && command.appliesTo(region));
    if (!commands.length) return;
    this.menu.open(commands, true, (command, typed) => {
      const after = this.release() && selectionIn(region);
      if (!after) return;
      if (!command) return typed ? type(region, typed) : undefined;
      const slash = rangeBetween(
        { node: after.startContainer, offset: Math.max(0, after.startOffset - 1) },
        endOf(after),
      );
      if (slash.toString() === "/") edit(region, "deleteContent", () => deleteRange(region, slash));
      if (command.appliesTo(region)) command.run(region);
    });
    this.hold(region, this.menu.root, this.menu.field);
  }

  private askForLink(region: HTMLElement): void {
    const href = selectedLink(region)?.getAttribute("href");
    this.address.value = href ?? "";
    this.address.setCustomValidity("");
    this.unlink.hidden = !href;
    this.hold(region, this.form, this.address);
  }

  private submitLink(): void {
    const href = completeAddress(this.address.value.trim());
    if (isSafeAddress(href)) {
      this.closeLink(asWritten(href) ?? href);
      return;
    }
    this.address.setCustomValidity("Use a web address, an email address or the name of a file.");
    this.address.reportValidity();
  }

  private closeLink(href?: string): void {
    const region = this.release();
    if (region && href !== undefined) edit(region, "insertLink", () => setLink(region, href));
  }

  private drawSoon(): void {
    if (this.frame || (this.panel.hidden && !regionOf(document.activeElement))) return;
    this.frame = requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  private draw(): void {
    const { held } = this;
    const region = held?.region ?? regionOf(document.activeElement);
    const range = held?.range ?? (region && selectionIn(region));
    const onSelect = !!region && hasToken(region, "toolbar-on-select");
    const table = region && !held ? cellAtCaret(region)?.closest("table") : undefined;
    const wanted = region && !hasToken(region, "no-toolbar") && !(onSelect && range?.collapsed && !table);
    if (held) CSS.highlights?.set(HELD, new Highlight(held.range));
    else CSS.highlights?.delete(HELD);
    this.panel.hidden = !range || !(wanted || held);
    if (!region || !range || this.panel.hidden) return;

    if (!this.panel.isConnected) createLayer("toolbar", css).append(this.panel);
    for (const view of [this.bar, this.form, this.menu.root]) view.hidden = view !== (held?.view ?? this.bar);
    if (!held) this.drawButtons(region, !!table);
    if (held?.view === this.menu.root) placeMenu(this.panel, held.anchor ?? rectOf(range));
    else if (held || (onSelect && !range.collapsed)) placeBar(this.panel, rectOf(range), true);
    else placeBar(this.panel, (onSelect && table ? table : region).getBoundingClientRect(), false);
  }

  private drawButtons(region: HTMLElement, isInTable: boolean): void {
    for (const [command, button] of this.buttons) {
      button.hidden = !command.appliesTo(region);
      button.ariaPressed = String(!button.hidden && command.isOn?.(region));
    }
    this.tableButton.hidden = !isInTable;
    this.moreButton.hidden = !this.commands.some((command) => command.group !== "text" && command.appliesTo(region));
    this.divider.hidden = this.moreButton.hidden || this.buttonsOf("text").every((button) => button.hidden);
  }
}
