/** Watches the page, and knows which branches of the mirror are out of date and how much that matters. */

import { Marks, Mirror, type Splice } from "./mirror";
import { isFrozen, isUnsaved, watchLevel } from "./regions";
import { isSavedAttribute } from "./serialize";

/** How much an edit matters. The numbers are those of the app's document.Intent. */
export const Intent = { incidental: 0, unwatched: 1, unsaved: 2, autosave: 3 } as const;
export type Intent = (typeof Intent)[keyof typeof Intent];

export interface Edit {
  splices: Splice[];
  intent: Intent;
}

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
const REGION_ATTRIBUTE = /^(clay|no-save|no-snapshot|freeze)$/;

type Part = "tags" | "contents";

const partHolding = (control: Element): Part => (control instanceof HTMLTextAreaElement ? "contents" : "tags");

export class Changes {
  readonly mirror: Mirror;
  /** While set, changes are the side effects of loading or of a patch. A person's input ends that. */
  incidental = true;
  stale = new Marks();
  intent: Intent = Intent.incidental;
  private readonly observer = new MutationObserver((records) => {
    this.note(records);
    this.report();
  });

  /** `onWork` is called after each batch of changes while some of them should be sent. */
  constructor(private readonly onWork: () => void) {
    this.mirror = new Mirror((content) => this.observer.observe(content, EVERYTHING));
    this.observer.observe(document.documentElement, EVERYTHING);
    for (const type of ["keydown", "pointerdown", "beforeinput", "click", "drop"]) {
      addEventListener(type, (event) => event.isTrusted && this.endIncidental(), true);
    }
    for (const type of ["input", "change", "reset"]) {
      addEventListener(type, (event) => this.noteControl(event), true);
    }
  }

  /** Incidental and unwatched changes are saved along, but are nobody's work. */
  get hasWork(): boolean {
    return this.intent >= Intent.unsaved;
  }

  endIncidental(): void {
    if (!this.incidental) return;
    this.catchUp();
    this.incidental = false;
  }

  /** Takes in the changes that the observer has not delivered yet. */
  catchUp(): void {
    this.note(this.observer.takeRecords());
  }

  /** Scripts set the value of a control without any event, so a save looks at them all. */
  suspectControls(): void {
    for (const control of document.querySelectorAll("[persist], select[persist] option")) {
      const branch = this.mirror.branchOf(control);
      if (branch) this.stale[partHolding(control)].add(branch);
    }
  }

  take(): Edit {
    this.catchUp();
    const edit = { splices: this.mirror.refresh(this.stale), intent: this.intent };
    this.stale = new Marks();
    this.intent = Intent.incidental;
    return edit;
  }

  private report(): void {
    if (this.intent > Intent.incidental) this.onWork();
  }

  private note(records: MutationRecord[]): void {
    for (const record of records) {
      const { target, attributeName } = record;
      if (record.type === "characterData") {
        this.markContent(target.parentNode);
      } else if (record.type === "childList") {
        const concernsFile = (node: Node): boolean =>
          !(node instanceof Element && isUnsaved(node)) || this.mirror.branchOf(node) !== undefined;
        if ([...record.addedNodes, ...record.removedNodes].some(concernsFile)) this.markContent(target);
        for (const node of record.addedNodes) this.mirror.forget(node);
      } else if (REGION_ATTRIBUTE.test(attributeName as string) && target !== document.documentElement) {
        this.mirror.forget(target);
        this.markContent(target.parentNode);
      } else if (isSavedAttribute(target as Element, attributeName as string)) {
        this.mark(target, "tags");
      }
    }
  }

  private markContent(node: Node | null): void {
    if (!(node instanceof Element && isFrozen(node))) this.mark(node, "contents");
  }

  private noteControl(event: Event): void {
    const control = event.target;
    if (
      event.isTrusted &&
      control instanceof Element &&
      this.mirror.branchOf(control) &&
      (control.hasAttribute("persist") || (control as HTMLElement).isContentEditable)
    ) {
      // What a person enters must not be treated as a script's doing, also where it starts no save.
      this.intent = Math.max(this.intent, Intent.unwatched) as Intent;
      queueMicrotask(() => this.report());
    }
    if (!(control instanceof Element) || (event.type !== "reset" && !control.hasAttribute("persist"))) return;
    const mark = (): void => {
      // Choosing one radio button or option changes the others, with no event for them.
      if (!control.matches("textarea, input:not([type=radio])")) this.suspectControls();
      this.mark(control, partHolding(control));
      this.report();
    };
    // A form resets after its event.
    if (event.type === "reset") setTimeout(mark);
    else mark();
  }

  /** A node that the mirror doesn't have yet is marked through the nearest ancestor that it has. */
  private mark(changed: Node | null, part: Part): void {
    let branch = this.mirror.branchOf(changed);
    for (let node = changed; !branch; branch = this.mirror.branchOf(node)) {
      if (!node || (node instanceof Element && isUnsaved(node))) return;
      node = node.parentNode;
      if (node instanceof Element && isFrozen(node)) return;
    }
    this.stale[branch === this.mirror.branchOf(changed) ? part : "contents"].add(branch);
    if (this.incidental || this.intent === Intent.autosave) return;
    const level = watchLevel(changed instanceof Element ? changed : branch.element);
    const autosaves = level === "autosave" && document.documentElement.hasAttribute("autosave");
    const intent = autosaves ? Intent.autosave : level === "none" ? Intent.incidental : Intent.unsaved;
    this.intent = Math.max(this.intent, intent) as Intent;
  }
}
