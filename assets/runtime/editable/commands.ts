/** The commands, which the keys, the toolbar and the menu share. */
import { element } from "../ui/dom";
import { boxOf, HEADING } from "./blocks";
import { selectionIn, startOf } from "./caret";
import { setTick } from "./checklists";
import { edit } from "./edit";
import {
  blockAtCaret,
  insertBlock,
  moveBlock,
  setTag,
  startLineBeside,
  toggleCode,
  toggleList,
  toggleQuote,
} from "./formats";
import { selectedLink } from "./links";
import { kindOf, type ListKind } from "./lists";
import { addMark, hasMark, MARKS, type Mark, markNextLetters, removeMark } from "./marks";
import { splitsAt } from "./paragraphs";
import { holdsParagraphs } from "./region";
import {
  addColumn,
  addRow,
  type Cell,
  canMoveColumn,
  canMoveRow,
  cellAtCaret,
  enterCell,
  moveColumn,
  newTable,
  removeColumn,
  removeRow,
  removeTable,
} from "./tables";

export interface Command {
  label: string;
  group: "text" | "block" | "table";
  /** The path of a 16 by 16 line drawing. A command that has one is in the toolbar. */
  icon?: string;
  /** Pressed with Ctrl or Cmd, such as `B` or `Shift+8`. */
  key?: string;
  /** The Markdown that does the same. */
  typed?: string;
  /** What other editors call it. The menu finds it by these too. */
  alias?: string;
  appliesTo(region: HTMLElement): boolean;
  isOn?(region: HTMLElement): boolean;
  run(region: HTMLElement): void;
}

type Behaviour = Pick<Command, "group" | "appliesTo" | "isOn" | "run">;

export function createCommands(askForLink: (region: HTMLElement) => void): Command[] {
  return [
    {
      label: "Insert row above",
      ...inTable(
        (cell) => enterCell(addRow(cell, false).cells[0] ?? cell),
        (cell) => !cell.closest("thead"),
      ),
    },
    {
      label: "Insert row below",
      key: "Enter",
      ...inTable(
        (cell) => enterCell(addRow(cell, true).cells[0] ?? cell),
        (cell) => !cell.closest("tfoot"),
      ),
    },
    { label: "Insert column left", ...inTable((cell) => enterCell(addColumn(cell, false))) },
    { label: "Insert column right", ...inTable((cell) => enterCell(addColumn(cell, true))) },
    {
      label: "Move row up",
      key: "Shift+ArrowUp",
      ...inTable(
        (_, region) => moveBlock(region, false),
        (cell) => canMoveRow(cell, false),
      ),
    },
    {
      label: "Move row down",
      key: "Shift+ArrowDown",
      ...inTable(
        (_, region) => moveBlock(region, true),
        (cell) => canMoveRow(cell, true),
      ),
    },
    {
      label: "Move column left",
      ...inTable(
        (cell) => moveColumn(cell, false),
        (cell) => canMoveColumn(cell, false),
      ),
    },
    {
      label: "Move column right",
      ...inTable(
        (cell) => moveColumn(cell, true),
        (cell) => canMoveColumn(cell, true),
      ),
    },
    { label: "Delete row", ...inTable(removeRow) },
    { label: "Delete column", ...inTable(removeColumn) },
    { label: "Delete table", ...inTable(removeTable) },

    { label: "Text", alias: "paragraph", key: "Alt+0", ...heading("p") },
    { label: "Heading 1", key: "Alt+1", typed: "#", ...heading("h1") },
    { label: "Heading 2", key: "Alt+2", typed: "##", icon: "M4 3v10M12 3v10M4 8h8", ...heading("h2") },
    { label: "Heading 3", key: "Alt+3", typed: "###", ...heading("h3") },
    {
      label: "Bulleted list",
      key: "Shift+8",
      typed: "-",
      icon: "M6 4h8M6 8h8M6 12h8M2 4h.5M2 8h.5M2 12h.5",
      ...list("ul"),
    },
    {
      label: "Numbered list",
      key: "Shift+7",
      typed: "1.",
      icon: "M8 4.5h6M8 11.5h6M2 3l1.5-1v4.5M2 10c1-1.5 4 0 0 4h3",
      ...list("ol"),
    },
    {
      label: "Checklist",
      alias: "todo to-do task checkbox",
      key: "Shift+9",
      typed: "[]",
      icon: "M2.5 2.5h11v11h-11zM5.5 8l2 2 3-4",
      ...list("checklist"),
    },
    { label: "Quotation", alias: "quote", key: "Alt+Q", typed: ">", ...block(toggleQuote), isOn: isIn("blockquote") },
    {
      label: "Code block",
      key: "Alt+K",
      typed: "```",
      ...block(toggleCode, (region) => takesBlocks(region) || (holdsParagraphs(region) && isIn("pre")(region))),
      isOn: isIn("pre"),
    },
    { label: "Table", typed: "|a|b|", ...block(insertTable) },
    { label: "Divider", alias: "rule line", typed: "---", ...block((region) => insertBlock(region, element("hr"))) },
    { label: "Tick or untick", key: "Enter", ...block(tick, (region) => !!boxOf(blockAtCaret(region, "li"))) },
    {
      label: "Leave the code",
      key: "Enter",
      ...block(
        (region) => startLineBeside(blockAtCaret(region, "pre") as Element, "after"),
        (region) => holdsParagraphs(region) && isIn("pre")(region),
      ),
    },
    { label: "Move up", key: "Shift+ArrowUp", ...block((region) => moveBlock(region, false), canMove) },
    { label: "Move down", key: "Shift+ArrowDown", ...block((region) => moveBlock(region, true), canMove) },

    { label: "Bold", key: "B", icon: "M4.5 8h4a2.5 2.5 0 0 0 0-5h-4v10H9a2.5 2.5 0 0 0 0-5", ...mark("b") },
    { label: "Italic", key: "I", icon: "M7 3h5M4 13h5M9.5 3l-3 10", ...mark("i") },
    { label: "Underline", key: "U", ...mark("u") },
    {
      label: "Strikethrough",
      key: "Shift+X",
      icon: "M2 8h12M11.5 4.5C11 2 4.5 2 4.5 5.2M4.5 11.5c.5 2.5 7 2.5 7-.7",
      ...mark("s"),
    },
    { label: "Code", key: "E", icon: "M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5", ...mark("code") },
    {
      label: "Link",
      group: "text",
      key: "K",
      icon: "M6.5 5h-2a3 3 0 0 0 0 6h2M9.5 5h2a3 3 0 0 1 0 6h-2M5.5 8h5",
      appliesTo: (region) => !region.closest("a") && !isIn("pre")(region),
      isOn: (region) => !!selectedLink(region),
      run: askForLink,
    },
  ];
}

const isIn =
  (selector: string) =>
  (region: HTMLElement): boolean =>
    !!blockAtCaret(region, selector);
const canMove = (region: HTMLElement): boolean => !!blockAtCaret(region) && !cellAtCaret(region);

function takesBlocks(region: HTMLElement): boolean {
  const range = selectionIn(region);
  return !!range && holdsParagraphs(region) && splitsAt(region, startOf(range));
}

function mark(name: Mark): Behaviour {
  return {
    group: "text",
    appliesTo: (region) => !isIn("pre")(region),
    isOn: (region) => hasMark(region, name),
    run(region: HTMLElement): void {
      const isOn = hasMark(region, name);
      if (selectionIn(region)?.collapsed) markNextLetters(region, name, !isOn);
      else if (isOn) edit(region, "formatRemove", () => removeMark(region, MARKS[name]));
      else edit(region, "formatMark", () => addMark(region, MARKS[name], document.createElement(name)));
    },
  };
}

function block(change: (region: HTMLElement) => void, appliesTo = takesBlocks): Behaviour {
  return { group: "block", appliesTo, run: (region) => edit(region, "formatBlock", () => change(region)) };
}

function heading(tag: string): Behaviour {
  const isOn = (region: HTMLElement): boolean => blockAtCaret(region, `p,li,${HEADING}`)?.localName === tag;
  return { ...block((region) => setTag(region, isOn(region) ? "p" : tag)), isOn };
}

function list(kind: ListKind): Behaviour {
  const appliesTo = (region: HTMLElement): boolean =>
    takesBlocks(region) || (kind === "checklist" && region.matches("ul,ol"));
  return {
    ...block((region) => toggleList(region, kind), appliesTo),
    isOn: (region) => kindOf(blockAtCaret(region, "li")) === kind,
  };
}

function inTable(change: (cell: Cell, region: HTMLElement) => void, isPossible?: (cell: Cell) => boolean): Behaviour {
  const appliesTo = (region: HTMLElement): boolean => {
    const cell = cellAtCaret(region);
    return !!cell && (isPossible?.(cell) ?? true);
  };
  return { ...block((region) => change(cellAtCaret(region) as Cell, region), appliesTo), group: "table" };
}

function insertTable(region: HTMLElement): void {
  const table = newTable(["", "", ""]);
  insertBlock(region, table);
  if (table.isConnected) enterCell(table.rows[0].cells[0]);
}

function tick(region: HTMLElement): void {
  const box = boxOf(blockAtCaret(region, "li")) as HTMLInputElement;
  setTick(box, !box.checked);
}
