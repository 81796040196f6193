/** A list of commands that narrows as the person types. */

import { keyName } from "../key-names";
import { element } from "../ui/dom";
import type { Command } from "./commands";

/** Gets the chosen command, or else what was typed. */
export type Choose = (command: Command | undefined, typed: string) => void;

export class Menu {
  readonly field = element("input", {
    ariaLabel: "Find a command",
    placeholder: "Type to find",
    role: "combobox",
    ariaExpanded: "true",
    "aria-controls": "commands",
    spellcheck: false,
  });
  private readonly list = element("div", { id: "commands", role: "listbox", ariaLabel: "Commands" });
  readonly root = element("div", { className: "menu" }, this.field, this.list);
  private commands: Command[] = [];
  private shown: Command[] = [];
  private active = 0;
  private choose: Choose = () => {};
  /** It was opened by a typed slash, so words that name no command are meant as text. */
  private givesUp = false;

  constructor() {
    this.field.oninput = (event) => {
      this.narrow();
      if (this.givesUp && !this.shown.length && !(event as InputEvent).isComposing) this.close();
    };
    this.field.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const leaves = /^(Escape|Tab)$/.test(event.key) || (event.key === "Backspace" && !this.field.value);
      if (event.isComposing || !(step || leaves || event.key === "Enter")) return;
      event.preventDefault();
      if (step) this.point((this.active + step + this.shown.length) % this.shown.length);
      else this.close(leaves ? undefined : this.shown[this.active]);
    };
  }

  open(commands: Command[], givesUp: boolean, choose: Choose): void {
    [this.commands, this.givesUp, this.choose] = [commands, givesUp, choose];
    this.field.value = "";
    this.narrow();
  }

  private close(command?: Command): void {
    this.choose(command, this.field.value);
  }

  private narrow(): void {
    const query = this.field.value.toLowerCase();
    // "h2" finds Heading 2, and "del col" finds Delete column.
    const starts = query.match(/[\p{L}-]+|\S/gu) ?? [];
    const fits = ({ label, alias = "" }: Command): boolean =>
      starts.every((start) => ` ${label.toLowerCase()} ${alias}`.includes(` ${start}`));
    this.shown = this.givesUp && query.startsWith(" ") ? [] : this.commands.filter(fits);
    this.list.replaceChildren(
      ...this.shown.map((command, index) =>
        element(
          "div",
          {
            id: `command-${index}`,
            role: "option",
            onclick: () => this.close(command),
            onpointermove: () => this.point(index),
          },
          element("span", {}, command.label),
          command.typed && element("code", {}, command.typed),
          command.key && element("kbd", {}, keyName(command.key)),
        ),
      ),
    );
    this.point(0);
  }

  private point(index: number): void {
    this.active = index;
    for (const [i, option] of [...this.list.children].entries()) option.ariaSelected = String(i === index);
    this.field.ariaActiveDescendantElement = this.list.children[index] ?? null;
    this.list.children[index]?.scrollIntoView({ block: "nearest" });
  }
}
