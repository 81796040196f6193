/** The formatting commands, which the keys and the toolbar share. */
import { selectionIn, startOf } from "./caret";
import { edit } from "./journal";
import { selectedLink } from "./links";
import { itemAt, type ListTag, toggleList } from "./lists";
import { holdsParagraphs } from "./region";

export interface Command {
  label: string;
  /** The path of a 16 by 16 line drawing. */
  icon: string;
  /** Pressed with Ctrl or Cmd: a letter, or a digit with Shift. */
  key: string;
  appliesTo(region: HTMLElement): boolean;
  isOn(region: HTMLElement): boolean;
  run(region: HTMLElement): void;
}

export function createCommands(askForLink: (region: HTMLElement) => void): Command[] {
  return [
    { label: "Bold", key: "B", icon: "M4.5 8h4a2.5 2.5 0 0 0 0-5h-4v10H9a2.5 2.5 0 0 0 0-5", ...emphasis("Bold") },
    { label: "Italic", key: "I", icon: "M7 3h5M4 13h5M9.5 3l-3 10", ...emphasis("Italic") },
    {
      label: "Link",
      key: "K",
      icon: "M6.5 5h-2a3 3 0 0 0 0 6h2M9.5 5h2a3 3 0 0 1 0 6h-2M5.5 8h5",
      appliesTo: (region) => !region.closest("a"),
      isOn: (region) => !!selectedLink(region),
      run: askForLink,
    },
    { label: "Bulleted list", key: "8", icon: "M6 4h8M6 8h8M6 12h8M2 4h.5M2 8h.5M2 12h.5", ...list("ul") },
    { label: "Numbered list", key: "7", icon: "M8 4.5h6M8 11.5h6M2 3l1.5-1v4.5M2 10c1-1.5 4 0 0 4h3", ...list("ol") },
  ];
}

type Behaviour = Pick<Command, "appliesTo" | "isOn" | "run">;

function emphasis(name: "Bold" | "Italic"): Behaviour {
  return {
    appliesTo: () => true,
    isOn: () => document.queryCommandState(name),
    run: (region) => edit(region, `format${name}`, () => document.execCommand(name)),
  };
}

function list(tag: ListTag): Behaviour {
  return {
    appliesTo: holdsParagraphs,
    isOn(region: HTMLElement): boolean {
      const range = selectionIn(region);
      return !!range && !!itemAt(region, startOf(range))?.parentElement?.matches(tag);
    },
    run: (region) =>
      edit(region, tag === "ul" ? "insertUnorderedList" : "insertOrderedList", () => toggleList(region, tag)),
  };
}

const isDigit = (command: Command): boolean => /\d/.test(command.key);

export function matchesKey(command: Command, event: KeyboardEvent): boolean {
  if (isDigit(command)) return event.shiftKey && event.code === `Digit${command.key}`;
  return !event.shiftKey && event.key.toUpperCase() === command.key;
}

/** Ctrl+B and Ctrl+K move the caret and cut text on a Mac, so only Cmd counts there. */
const isMac = navigator.platform.startsWith("Mac");

export function hasCommandKey(event: KeyboardEvent | MouseEvent): boolean {
  return (isMac ? event.metaKey : event.ctrlKey) && !event.altKey;
}

export function keyName(command: Command): string {
  return `${isMac ? "Cmd" : "Ctrl"}+${isDigit(command) ? "Shift+" : ""}${command.key}`;
}
