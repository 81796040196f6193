/** The person's latest uses of the page's controls, with what the fields held. step-maker.ts makes steps of those that matter. */

import { FIELDS } from "../caption";
import { type Field, isField, isOurs } from "../place";
import { choicesAround, surelyFilters } from "./filter-controls";
import { closest, holds, own, parentOf, textOf } from "./nodes";
import { DRAFT } from "./row-looks";
import { controlIn, rowsOf, saysItDeletes } from "./row-marks";
import { isSearchField, TEXT_FIELD } from "./search-field";
import { type Gesture, type Identity, PRESSED, type Step, targetOf } from "./steps";
import { wasPassword } from "./typed-texts";
import { fieldsNow, followCalls, isView, type Place, placeOf, type Use, type UsedRow } from "./uses";

export const TYPED_IN =
  "textarea, select, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=image])";
const GESTURES: Record<string, Gesture> = {
  click: "click",
  dblclick: "dblclick",
  keydown: "Enter",
  input: "change",
  change: "change",
  blur: "blur",
  focusout: "blur",
  dragover: "drop",
  drop: "drop",
};
const MOST_USES = 60;
const MOST_TURNS = 40;

const leaves = ({ control }: Use): boolean => control.element.matches("a[href]:not([href^='#'], [href^=javascript])");

export class Trail {
  /** Hear that an action begins, that it has only brought other rows into view, and that it has changed a field in a row. */
  onBegin?: () => void;
  onTurn?: () => void;
  onAsked?: (use: Use) => void;
  onRowField?: (use: Use) => void;
  /** The way to the rows that show now. */
  #view: { step: Step; search?: string }[] = [];
  readonly touched = new WeakSet<Field>();

  /** What was last picked in each row of choices. */
  readonly choices = new Map<Node, Identity>();
  /** The clicks and Enters since the last entry. */
  #uses: Use[] = [];
  #presses: Use[] = [];
  #last: Use | undefined;
  #lastWork: Use | undefined;
  /** A change of a field, or leaving it. That counts only if a script answers at once. */
  #passing: [Event, Use] | undefined;
  #running: Event | undefined;
  #typedIn: Element | undefined;
  #dragged: Place | undefined;

  constructor(private readonly isList: (list: Node | null) => boolean) {
    const hasCode = (): boolean => [...document.scripts].some(({ src }) => !src.includes("/_/"));
    const listen = (types: string[], note: (event: Event, target: Element) => void): void => {
      const listener = (event: Event): void => {
        const [target] = event.composedPath();
        if (event.isTrusted && target instanceof Element && !isOurs(target) && hasCode()) note(event, target);
      };
      for (const type of types) addEventListener(type, listener, true);
    };
    listen(["pointerdown", "keydown", "beforeinput"], (event, target) => {
      const isTyping =
        isField(target) &&
        target.matches(DRAFT) &&
        !/^(pointerdown|Enter|Tab)$/.test((event as KeyboardEvent).key ?? event.type);
      // Only the first key in a field begins anything.
      if (!closest(target, "[editable]") && !(isTyping && this.#typedIn === target)) this.onBegin?.();
      this.#typedIn = isTyping ? target : undefined;
    });
    listen(["dragstart"], (event, target) => {
      this.#dragged = placeOf(target, event, this.isList);
    });
    listen(Object.keys(GESTURES), (event, target) => this.#note(event, target));
    followCalls(
      () => this.latest,
      (use) => this.onAsked?.(use),
    );
  }

  /** The use that the running code answers. Undefined for a key or a gesture that makes no step. */
  get latest(): Use | undefined {
    const [[event, use] = [], running] = [this.#passing, window.event];
    if (event?.eventPhase) return use;
    const isOther =
      running instanceof KeyboardEvent
        ? running.key !== "Enter"
        : /^(pointer|mouse|touch|context)/.test(running?.type ?? "");
    return isOther ? undefined : this.#last;
  }

  /** The last one that was no filter's, for a result that is known only later. */
  get latestWork(): Use | undefined {
    return this.#lastWork;
  }

  /** Call when a script answers the person. */
  noteAnswer(isKept: boolean): void {
    const use = this.latest;
    if (use) use.isKept ||= isKept;
    if (use && !isView(use)) this.#lastWork = use;
  }

  /** The earlier uses that may have prepared this one, such as Edit or Start. */
  leadOf(use: Use): Use[] {
    const isPlain = (other: Use): boolean =>
      (other.gesture !== "Enter" || other.row !== undefined) &&
      !isView(other) &&
      !other.isKept &&
      !other.isStored &&
      !other.hasAsked &&
      !leaves(other);
    return this.#uses.filter((other) => other !== use && other.at <= use.at && isPlain(other));
  }

  /** The presses that have turned a list to other pages or days, and that no entry has yet. The way to the rows then starts here. */
  takeTurns(): Use[] {
    const isTurn = (use: Use): boolean =>
      isView(use) &&
      use.gesture === "click" &&
      !isField(use.control.element) &&
      !use.isChoice &&
      !use.hasAsked &&
      !leaves(use);
    const turns = this.#presses.splice(0).filter(isTurn);
    if (turns.length > 0) this.#view = [];
    return turns;
  }

  /** No later change answers the uses so far. */
  end(): void {
    this.#last = undefined;
    this.forget();
  }

  /** Drops the uses up to this one, or all. */
  forget(use?: Use): void {
    this.#uses = this.#uses.filter(({ at }) => use && at > use.at);
  }

  /** The way to a row that shows now. It has a search only if the row says the same, since the file must not learn of any other. */
  viewOf({ line }: UsedRow): Step[] | undefined {
    const steps = this.#view.flatMap(({ step, search = "" }) =>
      line.toLowerCase().includes(search.toLowerCase()) ? step : [],
    );
    return steps.length > 0 ? steps : undefined;
  }

  /** Call when the latest use has only brought other rows into view. */
  noteTurn(): void {
    const use = this.latest;
    if (!use || use.isTurn || use.row || use.gesture === "blur") return;
    const { element } = use.control;
    const isFilled = isField(element) && use.gesture !== "click";
    if (
      isFilled &&
      !(
        element instanceof HTMLSelectElement ||
        isSearchField(element) ||
        element.value === "" ||
        use.gesture === "change"
      )
    )
      return;
    if (
      saysItDeletes(use.path) ||
      /\badd\b|\+/i.test(controlIn(use.path)) ||
      (element as HTMLButtonElement).form?.querySelector(":user-valid")
    )
      return;
    use.isTurn = true;
    const on = targetOf(use.control);
    const step: Step = { do: use.gesture, on, fill: isFilled ? [[on, element.value]] : undefined };
    const search = isFilled && element.matches(TEXT_FIELD) ? element.value : undefined;
    const earlier = this.#view.filter((other) => !(isFilled && other.step.on === on));
    this.#view = [...earlier, { step, search }].slice(-MOST_TURNS);
    this.onTurn?.();
  }

  #note(event: Event, target: Element): void {
    const [path, gesture] = [event.composedPath(), GESTURES[event.type]];
    if (gesture === "change" && isField(target)) this.touched.add(target);
    if (isField(target)) wasPassword(target);
    // A script may press or leave a control in answer to another.
    if (this.#running?.eventPhase || (gesture === "Enter" && (event as KeyboardEvent).key !== "Enter")) return;
    const isPress = /click|drop/.test(gesture);
    if (gesture !== "drop" && own(target).matches(TYPED_IN) === isPress) return;
    if (closest(target, "[editable], [contenteditable]") || (gesture === "change" && target.matches("[persist]")))
      return;
    // A label hands its click on to its control.
    if (isPress && !isField(target) && (closest(target, "label") as HTMLLabelElement | null)?.control) return;
    this.#running = event;
    const place = placeOf((gesture !== "drop" && isPress && closest(target, PRESSED)) || target, event, this.isList);
    const use: Use = {
      ...place,
      gesture,
      path,
      at: Date.now(),
      fields: fieldsNow(event.type === "input"),
      answers: [],
      lots: [],
    };
    if (gesture === "drop") return void this.#drop(use, event as DragEvent);
    if (isPress || event.type === "keydown") return void this.#add(use);
    this.#passing = [event, use];
    if (gesture === "change" && use.row) setTimeout(() => target.isConnected && this.onRowField?.(use));
  }

  /** A script may move a row while it is dragged, or when it is dropped. */
  #drop(use: Use, { clientY }: DragEvent): void {
    if (!this.#dragged) return;
    const { top, height } = use.control.element.getBoundingClientRect();
    const onto = { control: use.control, row: use.row, y: Math.round(((clientY - top) / (height || 1)) * 100) / 100 };
    if (this.#last?.gesture !== "drop" || this.#last.control !== this.#dragged.control)
      this.#add({ ...use, ...this.#dragged, onto });
    else if (onto.row?.row !== this.#dragged.row?.row || onto.control.element !== this.#dragged.control.element)
      this.#last.onto = onto;
  }

  #add(use: Use): void {
    const isPartOfIt = (other?: Use): boolean =>
      other?.control.name === use.control.name && other.gesture === "click" && use.gesture === "dblclick";
    while (isPartOfIt(this.#uses.at(-1))) this.#uses.pop();
    // Enter in a form goes on to press its button.
    if (
      this.#last?.gesture === "Enter" &&
      use.gesture === "click" &&
      use.at - this.#last.at < 50 &&
      this.#uses.at(-1) === this.#last
    )
      this.#uses.pop();
    this.#uses = [...this.#uses, use].slice(-MOST_USES);
    this.#presses = [...this.#presses, use].slice(-MOST_USES);
    use.isChoice = choicesAround(use.path).length > 0;
    use.cookies = document.cookie;
    this.#last = use;
    if (!isView(use)) this.#lastWork = use;
    const { element } = use.control;
    const group = parentOf(element) as Node;
    if (use.row || isField(element) || surelyFilters(use.path) || rowsOf(group).length < 2 || holds(group, FIELDS))
      return;
    // A choice is marked as the one that is picked.
    const marks = (): string =>
      rowsOf(group)
        .map((one) => `${one.className} ${one.ariaPressed} ${textOf(one).length}`)
        .join();
    const before = marks();
    setTimeout(
      () =>
        marks() !== before && /active|select|pick|\bon\b|true/.test(marks()) && this.choices.set(group, use.control),
    );
  }
}
