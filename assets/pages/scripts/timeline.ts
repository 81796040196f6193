/** The list of versions. Only the rows in sight exist, so its length doesn't matter. */
import { element } from "../../runtime/ui/dom";
import { briefCommand } from "../../runtime/ui/shell";
import type { Version } from "./api";
import { moment } from "./format";
import { keyedList, type View } from "./view";

const ROW_HEIGHT = 60;
const SPARE_ROWS = 5;

const AUTHORS: Record<string, string> = {
  opened: "As it was opened",
  page: "Edited in the page",
  program: "Edited by a program",
  outside: "Changed outside",
  merge: "Edits merged",
  unsaved: "Typed, but never in the file",
};

export function summaryOf({ who, text }: Version): string {
  if (who === "program" && text) return `“${text}”`;
  if (who === "undo") return `Took back ${text ?? "a change"}`;
  if (who === "restore") return `Restored ${text ?? "a version"}`;
  return AUTHORS[who] ?? who;
}

export class Timeline {
  private versions: Version[] = [];
  private selected = 0;
  private readonly track = element("div");
  private readonly showRows = keyedList<number>(
    this.track,
    (index) => String(this.versions[index].number),
    (index) => this.row(this.versions[index]),
  );

  constructor(
    private readonly list: HTMLElement,
    private readonly onSelect: (version: Version) => void,
  ) {
    list.append(this.track);
    list.onscroll = () => this.draw();
    list.onkeydown = (event) => this.handleKey(event);
    new ResizeObserver(() => this.draw()).observe(list);
  }

  /** Shows `versions`, with the one numbered `number` selected, or else the newest. */
  show(versions: Version[], number: number): void {
    this.versions = versions;
    this.track.style.height = `${versions.length * ROW_HEIGHT}px`;
    this.select(versions.findIndex((version) => version.number === number));
  }

  private select(index: number): void {
    this.selected = Math.max(0, Math.min(index, this.versions.length - 1));
    const top = this.selected * ROW_HEIGHT;
    this.list.scrollTop = Math.min(top, Math.max(this.list.scrollTop, top + ROW_HEIGHT - this.list.clientHeight));
    this.draw();
    this.list.setAttribute("aria-activedescendant", `version-${this.versions[this.selected].number}`);
    this.onSelect(this.versions[this.selected]);
  }

  private handleKey(event: KeyboardEvent): void {
    const page = Math.floor(this.list.clientHeight / ROW_HEIGHT);
    const steps: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    };
    if (!(event.key in steps)) return;
    event.preventDefault();
    this.select(this.selected + steps[event.key]);
  }

  private draw(): void {
    const first = Math.floor(this.list.scrollTop / ROW_HEIGHT) - SPARE_ROWS;
    const length = Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    // The selected row always exists, for screen readers.
    const indexes = [this.selected, ...Array.from({ length }, (_, row) => first + row)];
    this.showRows(indexes.filter((index) => index in this.versions).sort((a, b) => a - b));
  }

  private row(version: Version): View<number> {
    const details = [`#${version.number}`, moment(version.time), briefCommand(version.command ?? "")]
      .filter(Boolean)
      .join(" · ");
    const root = element(
      "div",
      { id: `version-${version.number}`, role: "option", "data-who": version.who },
      element("span", { className: "one-line" }, summaryOf(version)),
      element("span", { className: "muted one-line" }, details),
    );
    root.style.height = `${ROW_HEIGHT}px`;
    const update = (index: number): void => {
      root.style.top = `${index * ROW_HEIGHT}px`;
      root.ariaSelected = String(index === this.selected);
      root.ariaPosInSet = String(index + 1);
      root.ariaSetSize = String(this.versions.length);
      root.onclick = () => this.select(index);
    };
    return { root, update };
  }
}
