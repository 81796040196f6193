/** The list of versions. Only the rows in sight exist, so its length doesn't matter. */
import { element } from "../../runtime/ui/dom";
import { briefCommand } from "../../runtime/ui/shell";
import type { Version } from "./api";
import { count, moment, period } from "./format";
import type { Spell } from "./spells";
import { keyedList, setText, type View } from "./view";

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

/** When it was, and for a spell how many saves it has. */
export function timeOf({ oldest, newest, saves }: Spell): string {
  return saves > 1 ? `${count(saves, "save")} · ${period(oldest.time, newest.time)}` : moment(newest.time);
}

export class Timeline {
  private spells: Spell[] = [];
  private selected = 0;
  private readonly track = element("div");
  private readonly showRows = keyedList<number>(
    this.track,
    (index) => idOf(this.spells[index]),
    () => this.row(),
  );

  /** `onPick` hears of the person's own choices. */
  constructor(
    private readonly list: HTMLElement,
    private readonly onPick: (spell: Spell) => void,
  ) {
    list.append(this.track);
    list.onscroll = () => this.draw();
    list.onkeydown = (event) => this.handleKey(event);
    new ResizeObserver(() => this.draw()).observe(list);
  }

  /** Shows `spells`, with one selected. While that stays the same, new rows don't move those that are in sight. */
  show(spells: Spell[], selected: number): void {
    const [was, now] = [this.spells[this.selected], spells[selected]];
    const added = selected - this.selected;
    const { scrollTop } = this.list;
    const staysPut = was && now && (idOf(was) === idOf(now) || (selected === 0 && added === 0));
    this.spells = spells;
    this.track.style.height = `${spells.length * ROW_HEIGHT}px`;
    if (staysPut && scrollTop > 0) this.list.scrollTop = scrollTop + added * ROW_HEIGHT;
    this.select(selected, !staysPut);
  }

  private select(index: number, reveal: boolean): void {
    this.selected = Math.max(0, Math.min(index, this.spells.length - 1));
    const top = this.selected * ROW_HEIGHT;
    const { list } = this;
    if (reveal) list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
    this.draw();
    if (this.spells.length > 0) list.setAttribute("aria-activedescendant", idOf(this.spells[this.selected]));
    else list.removeAttribute("aria-activedescendant");
  }

  private pick(index: number): void {
    this.select(index, true);
    if (this.spells.length > 0) this.onPick(this.spells[this.selected]);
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
    this.pick(this.selected + steps[event.key]);
  }

  private draw(): void {
    const first = Math.floor(this.list.scrollTop / ROW_HEIGHT) - SPARE_ROWS;
    const length = Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    // The selected row always exists, for screen readers.
    const indexes = [this.selected, ...Array.from({ length }, (_, row) => first + row)];
    this.showRows(indexes.filter((index) => index in this.spells).sort((a, b) => a - b));
  }

  private row(): View<number> {
    const summary = element("span", { className: "one-line" });
    const details = element("span", { className: "muted one-line" });
    const root = element("div", { role: "option" }, summary, details);
    root.style.height = `${ROW_HEIGHT}px`;
    const update = (index: number): void => {
      const spell = this.spells[index];
      const { number, who, command = "" } = spell.newest;
      setText(summary, summaryOf(spell.newest));
      setText(details, [`#${number}`, timeOf(spell), briefCommand(command)].filter(Boolean).join(" · "));
      root.id = idOf(spell);
      root.dataset.who = who;
      root.style.top = `${index * ROW_HEIGHT}px`;
      root.ariaSelected = String(index === this.selected);
      root.ariaPosInSet = String(index + 1);
      root.ariaSetSize = String(this.spells.length);
      root.onclick = () => this.pick(index);
    };
    return { root, update };
  }
}

/** A spell keeps it as it grows. */
const idOf = ({ oldest }: Spell): string => `version-${oldest.number}`;
