/** Carries what the person does to `persist` controls to the copy. No mutation shows that. */

import type { Causes } from "../early/cause";
import type { Recording } from "../early/recording";
import { wrap } from "../early/wrap";
import { setAttribute } from "./attributes";
import type { Carrier } from "./carrier";
import { CONTROLS, type Control, fieldOf, isPersisted, stateOf, writeState } from "./controls";
import type { Copy } from "./copy";
import type { Keeper } from "./keeper";
import { own } from "./nodes";
import { keepDefault, restoreDefaults } from "./resets";
import { hasModel } from "./template-syntax";
import type { Templates } from "./templates";

export class Persisted {
  /** The state that controls had until the person first acted, which is rendering. */
  #resting = new WeakMap<Node, string | boolean>();
  readonly #causes: Causes;
  /** Hears of a control that the person has changed. Without one, a script has changed some for them. */
  onUsed?: (control?: Element) => void;
  /** Whether a control shows other data in each view, so that its markup can't hold its state. */
  isShared?: (control: Element) => boolean;
  /** The controls in rows that a filter hides. */
  hidden?: () => Element[];
  /** Hears that a control is saved from which a library gets its data back. */
  onModelKept?: () => void;

  constructor(
    private readonly copy: Copy,
    recording: Recording,
    private readonly keeper: Keeper,
    private readonly carrier: Carrier,
    private readonly templates: Templates,
    private readonly seedsWith: (node: Node) => Node[],
  ) {
    this.#causes = recording.causes as Causes;
    const rest = (): void => {
      this.#resting = new WeakMap(this.#controls().map((control) => [control, stateOf(control)]));
    };
    let hasBegun = this.#causes.actedAt !== undefined;
    // On a slow page, the person may have filled in a control already.
    if (hasBegun) queueMicrotask(() => this.keep());
    else rest();
    addEventListener("pageshow", () => hasBegun || rest());
    const begin = ({ type, isTrusted }: Event): void => {
      if (!isTrusted || this.#causes.actedAt === undefined) return;
      if (!hasBegun && type !== "change") rest();
      hasBegun = true;
    };
    for (const type of ["keydown", "pointerdown", "beforeinput", "submit", "change"])
      addEventListener(type, begin, true);
    const noteControl = ({ type, target }: Event): void => {
      if (!(target instanceof Element) || (type !== "reset" && !own(target).hasAttribute("persist"))) return;
      if (this.#causes.actedAt === undefined) return;
      if (type === "reset")
        restoreDefaults(
          this.#controls().filter(({ form }) => form === target),
          copy,
          recording,
        );
      hasBegun = true;
      const isPersons = this.#causes.author !== "rendering" && this.keeper.isSaved(target);
      const keep = (): void => {
        const group =
          target instanceof HTMLInputElement
            ? document.getElementsByName(target.name)
            : own(target).querySelectorAll(CONTROLS);
        for (const control of [target, ...group]) this.#resting.delete(control);
        // Choosing one radio button or option changes the others, with no event for them.
        this.keep(own(target).matches("textarea, input:not([type=radio])") ? [target] : undefined);
        if (isPersons) this.onUsed?.(type === "reset" ? undefined : target);
      };
      // A form resets after its event.
      if (type === "reset") setTimeout(keep);
      else keep();
    };
    for (const type of ["input", "change", "reset"]) addEventListener(type, noteControl, true);
    this.#followSetters();
  }

  /** A button such as Clear sets a control with no event. */
  #followSetters(): void {
    let isDue = false;
    const noting: Parameters<typeof wrap>[2] = (call, values, control) => {
      if (!isDue && this.#causes.author === "person" && (control as Element).closest("[persist]")) {
        isDue = true;
        setTimeout(() => {
          isDue = false;
          this.keep();
          this.onUsed?.();
        });
      }
      return call(values);
    };
    for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement, HTMLOptionElement]) {
      for (const name of ["stepUp", "stepDown", "setRangeText"]) wrap(prototype, name, noting);
      for (const name of ["value", "valueAsNumber", "valueAsDate", "checked", "selected", "selectedIndex"]) {
        const property = Object.getOwnPropertyDescriptor(prototype, name);
        wrap(property, "set", noting);
        if (property) Object.defineProperty(prototype, name, property);
      }
    }
  }

  /** Code of unknown cause may have set a control, so a save looks at them all. */
  keep(controls: Element[] = [...this.#controls(), ...(this.hidden?.() ?? [])]): void {
    if (this.#causes.actedAt === undefined) return;
    const hasMade = this.templates.maker();
    for (const control of controls) {
      if (!isPersisted(control) || this.#resting.get(control) === stateOf(control) || !this.keeper.isSaved(control))
        continue;
      if (this.isShared?.(fieldOf(control))) continue;
      this.#resting.delete(control);
      const before = this.copy.twinOf(control)?.outerHTML;
      const isRendered = !this.copy.twinOf(control);
      const isMade = isRendered && hasMade(control);
      if (control instanceof HTMLOptionElement && control.selected) this.#nameChoice(control, isMade);
      if (isMade) continue;
      this.carrier.keep(isRendered ? [control, ...this.seedsWith(control)] : []);
      const twin = this.copy.twinOf(control) as Control;
      keepDefault(control, twin);
      writeState(control, twin);
      if (twin.outerHTML === before) continue;
      this.carrier.raise(control);
      if (hasModel(fieldOf(twin))) this.onModelKept?.();
    }
  }

  /** The file has no option of its own to mark where a library makes them, so the select names its value. */
  #nameChoice(option: HTMLOptionElement, isMade: boolean): void {
    const select = option.closest("select") as HTMLSelectElement;
    const [twin, value] = [this.copy.twinOf(select), isMade ? option.value : null];
    if (!twin || select.multiple || twin.getAttribute("value") === value) return;
    setAttribute(twin, "value", value);
    this.carrier.raise(select);
    if (hasModel(twin)) this.onModelKept?.();
  }

  #controls(): Control[] {
    return [...document.querySelectorAll<Control>(CONTROLS)];
  }
}
