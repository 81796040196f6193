/** Keeps a page's scripts in step with the `persist` controls that they set or read. They hear of the file's state as of a change. */

import type { Recording } from "../early/recording";
import { CONTROLS, type Control, fieldOf, isPersisted, readState, stateOf, writtenState } from "./controls";
import type { Copy } from "./copy";
import { isInData } from "./page-data";
import type { Rendering } from "./rendering";
import { RestoredControls } from "./restored-controls";
import type { Showing } from "./showing";
import { hasModel } from "./template-syntax";

/** A select may get its options only once another has its choice back. */
const LOOKS_MS = [0, 20, 100, 500];

export class ScriptedControls {
  readonly #restored: RestoredControls;

  constructor(
    private readonly copy: Copy,
    private readonly rendering: Rendering,
    private readonly recording: Recording,
  ) {
    this.#restored = new RestoredControls(copy, recording);
    const afterLoad = (): void => {
      for (const delay of LOOKS_MS) setTimeout(() => this.#restoreAll(delay === 0), delay);
    };
    if (document.readyState === "complete") afterLoad();
    else addEventListener("load", afterLoad);
  }

  /** For a field that a library has drawn anew. */
  restoreIn(field: Element): void {
    for (const control of field instanceof HTMLSelectElement ? field.options : [field]) {
      const twin = this.copy.twinOf(control) as Control | undefined;
      if (twin && isPersisted(control) && !hasModel(fieldOf(twin))) readState(control, twin);
      else this.#restoreModel(control);
    }
    this.#restoreChoice(field);
  }

  /**
   * Takes an outside edit. A library would set its control back, and a total that a load worked out would be wrong.
   * Returns whether that takes a reload: before any input, a save in answer to an event would keep all rendering.
   */
  takePatch({ attributes, texts }: Showing): boolean {
    const states = attributes.flatMap(([element, name]) => (/^(value|checked|selected)$/.test(name) ? element : []));
    let needsReload = false;
    for (const control of [...states, ...texts]) {
      const twin = this.copy.twinOf(control) as Control | undefined;
      this.#restoreChoice(control);
      if (!twin || !isPersisted(control) || (control.matches("option, [type=radio]") && !hasState(twin))) continue;
      const isRead = this.recording.readControls?.has(fieldOf(control)) === true && !followsEdits();
      if (hasModel(fieldOf(twin)) || (isRead && this.#hasBeenUsed)) this.#restored.tellSoon(twin);
      else needsReload ||= isRead;
    }
    return needsReload;
  }

  get #hasBeenUsed(): boolean {
    return this.recording.causes?.actedAt !== undefined;
  }

  #restoreAll(isFirst: boolean): void {
    if (this.#hasBeenUsed) return;
    for (const control of isFirst ? document.querySelectorAll(CONTROLS) : []) this.#restoreModel(control);
    for (const select of document.querySelectorAll("select[persist]")) this.#restoreChoice(select);
  }

  /** A library sets a control from its own data, whatever the file has. */
  #restoreModel(control: Element): void {
    const twin = this.copy.twinOf(control) as Control | undefined;
    if (!twin || !isPersisted(control) || !hasModel(fieldOf(twin)) || !hasState(twin)) return;
    // The library may show another item of what the page has stored, which the file's text would overwrite.
    const saved = writtenState(twin);
    if (typeof saved === "string" && stateOf(control) !== saved && /\p{L}.* /u.test(saved) && isInData(saved)) return;
    // Vue leaves a radio button as the file has it, and its own data as it was.
    if (control.matches("[type=radio]")) this.#restored.tellSoon(twin);
    else this.#restored.tellIfOther(twin);
  }

  /** Only where a script has drawn the options. Among the file's own, its choice stands, as for any control. */
  #restoreChoice(select: Node): void {
    const twin = select instanceof HTMLSelectElement ? this.copy.twinOf(select) : undefined;
    const isDrawn = this.rendering.changes.has(select) || !twin?.querySelector("option[selected]");
    if (twin?.hasAttribute("persist") && isDrawn) this.#restored.tellIfOther(twin);
  }
}

export const followsEdits = (): boolean => [...document.scripts].some(({ text }) => text.includes("clay:sync-applied"));

/** Whether the file says what a control holds. */
function hasState(twin: Control): boolean {
  if (twin instanceof HTMLOptionElement) return twin.hasAttribute("selected");
  if (twin instanceof HTMLTextAreaElement) return twin.defaultValue !== "";
  return twin.type === "checkbox" || twin.hasAttribute(twin.type === "radio" ? "checked" : "value");
}
