/**
 * A library may hold a row's value by position or id, so that only the row's own field can hand it over. Its piece then has the
 * controls by which the person brought the row into view. A load uses them, and then sets back what they changed, unpainted.
 */

import type { Changes } from "../changes";
import { isField } from "../place";
import { type Aside, PATH, TOTALS, VIEW } from "./aside";
import { entriesOf, isHolder, plain, type Value } from "./data-paths";
import type { Root } from "./library-data";
import { textOf } from "./nodes";
import { Quiet } from "./quiet";
import { markOf } from "./row-marks";
import { type Identity, identityOf, PRESSED, perform, targetOf } from "./steps";

/** The fields of a view get their values in this many rounds at most, since boxes take turns. */
const MOST_ROUNDS = 100;

/** A button, or a select with its value. In the file, a button's run is one turn with a count. */
type Turn = [target: string, value?: string];
type Settings = Map<object, Map<string, { value: unknown; set: () => void }>>;

export interface Visitor {
  /** Hears that other rows are about to show. */
  begin: () => void;
  /** Hands over the values of those that show. Reports whether there is more to do. */
  give: () => boolean;
}

/** What is at the top of the library's data and in its objects there, each with what sets it to that again. */
function settingsOf(roots: Root[]): Settings {
  const settings: Settings = new Map();
  const add = (root: Root, holder: object, isTop: boolean): void => {
    const own = new Map();
    settings.set(plain(root, holder) as object, own);
    for (const [key, value] of entriesOf(plain(root, holder) as Record<string, unknown>, root)) {
      const set = (): void => {
        (root.set ?? Reflect.set)(holder, key, value as Value);
        root.draw?.();
      };
      own.set(key, { value, set });
      if (isTop && isHolder(value) && !Array.isArray(value) && !root.get) add(root, Reflect.get(holder, key), false);
    }
  };
  for (const root of roots) if (!root.prefix) add(root, root.data, true);
  return settings;
}

/** What sets back each one that has changed. */
const changesOf = (before: Settings, now: Settings): (() => void)[] =>
  [...before].flatMap(([holder, own]) =>
    [...own].flatMap(([key, { value, set }]) =>
      now.get(holder)?.has(key) && now.get(holder)?.get(key)?.value !== value ? set : [],
    ),
  );

export class LibraryViews {
  #roots: Root[] = [];
  #settings: Settings = new Map();
  #control: Identity | undefined;
  /** The way from the first view to this one, if it can be gone again, and that to each view so far. */
  #way: Turn[] | undefined = [];
  readonly #ways = new Map<string, Turn[] | undefined>();
  /** The text of each piece that the library has got. */
  readonly #given = new WeakMap<Element, string>();
  #texts: Set<string>;
  #hasVisited = false;

  constructor(
    private readonly page: Pick<Changes, "recording">,
    private readonly aside: Aside,
  ) {
    this.#texts = new Set(this.#marked.map((piece) => piece.outerHTML));
  }

  /** Call as an action begins. `shown` names the rows in view. */
  begin([target]: EventTarget[], shown: string): void {
    if (!this.#ways.has(shown)) this.#ways.set(shown, this.#way);
    this.#control = target instanceof Element ? identityOf(target.closest(`select, ${PRESSED}`) ?? target) : undefined;
  }

  /** `shown` is given if the person has brought other rows into view since the last call. */
  read(roots: Root[], shown?: string): void {
    const before = this.#settings;
    [this.#roots, this.#settings] = [roots, settingsOf(roots)];
    const control = this.#control;
    if (shown === undefined || !control) return;
    const { element } = control;
    const canComeBack = changesOf(before, this.#settings).length > 0;
    const isChoice = element instanceof HTMLSelectElement;
    const turn: Turn = isChoice ? [targetOf(control), element.value] : [targetOf(control)];
    this.#way =
      this.#ways.get(shown) ??
      (this.#way && canComeBack && (isChoice || !isField(element) || element.matches("[type=radio]"))
        ? [...this.#way, turn]
        : undefined);
    this.#control = undefined;
  }

  /** Call with a piece that the person has written, and whose field shows. */
  mark(piece: HTMLTemplateElement): void {
    const isNeeded = this.#way?.length && !piece.hasAttribute(PATH);
    this.aside.mark(piece, { [VIEW]: isNeeded ? spell(this.#way as Turn[]) : null });
    this.noteGiven(piece);
  }

  noteGiven(piece: HTMLTemplateElement): void {
    this.#given.set(piece, textOf(piece.content));
  }

  /** Those whose value the library lacks, as when another writer has changed it. */
  get behind(): HTMLTemplateElement[] {
    return this.#marked.filter((piece) => this.#given.get(piece) !== textOf(piece.content));
  }

  /** Whether a patch has brought or changed one since the last call. */
  hasNews(): boolean {
    const [last, texts] = [this.#texts, this.behind.map((piece) => piece.outerHTML)];
    this.#texts = new Set(texts);
    return texts.some((text) => !last.has(text));
  }

  get #marked(): HTMLTemplateElement[] {
    return [...new Set([...this.aside.all(VIEW), ...this.aside.all(TOTALS)])];
  }

  /** Goes to each view once the library has its data. */
  visitSoon(visitor: Visitor): void {
    if (this.#hasVisited) return;
    this.#hasVisited = true;
    const views = new Set(this.aside.all(VIEW).map((piece) => markOf(piece, VIEW) as string));
    // In a task of its own, since the page is muffled meanwhile.
    if (views.size > 0) setTimeout(() => this.#visit([...views].map(wayIn).sort(), visitor));
  }

  async #visit(ways: Turn[][], { begin, give }: Visitor): Promise<void> {
    const { causes } = this.page.recording;
    if (causes?.actedAt !== undefined) return;
    const quiet = new Quiet();
    const act = (run: () => void): Promise<void> => quiet.act(run, () => causes?.enter("rendering"));
    let [gone, back] = [[] as Turn[], [] as (() => void)[]];
    const settle = async (): Promise<void> => {
      for (let round = 0; round < MOST_ROUNDS && give(); round++) await act(() => {});
    };
    const comeBack = async (): Promise<void> => {
      begin();
      await act(() => {
        for (const set of back.reverse()) set();
      });
      [gone, back] = [[], []];
      await settle();
    };
    try {
      for (const way of ways) {
        if (`${way.slice(0, gone.length)}` !== `${gone}`) await comeBack();
        for (const [on, value] of way.slice(gone.length)) {
          const before = settingsOf(this.#roots);
          begin();
          await perform(
            value === undefined ? { do: "click", on } : { do: "change", on, fill: [[on, value]] },
            () => undefined,
            act,
          );
          back.push(...changesOf(before, settingsOf(this.#roots)));
          await settle();
        }
        gone = way;
      }
      await comeBack();
    } finally {
      quiet.end();
    }
  }
}

function spell(way: Turn[]): string {
  const runs: [string, string | number][] = [];
  for (const [on, value] of way) {
    const last = runs.at(-1);
    if (last?.[0] === on) last[1] = value ?? Number(last[1]) + 1;
    else runs.push([on, value ?? 1]);
  }
  return JSON.stringify(runs);
}

function wayIn(view: string): Turn[] {
  try {
    const runs: [string, string | number][] = JSON.parse(view);
    return runs.flatMap(([on, value]): Turn[] => (typeof value === "number" ? Array(value).fill([on]) : [[on, value]]));
  } catch {
    return []; // Someone has written something else there.
  }
}
