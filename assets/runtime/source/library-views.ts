/**
 * A library may hold a row's value by position or id, so that only the row's own field can hand it over. Its piece then has the
 * values in the library's data that bring the row into view, such as a page's number. A load goes there and back, unpainted.
 */

import type { Changes } from "../changes";
import { type Aside, PATH, VIEW } from "./aside";
import { entriesOf, plain, type Value } from "./data-paths";
import type { Root } from "./library-data";
import { textOf } from "./nodes";
import { Quiet } from "./quiet";
import { markOf } from "./row-marks";

/** The fields of a view get their values in this many rounds at most, since boxes take turns. */
const MOST_ROUNDS = 100;

type Settings = Map<string, { root: object; value: unknown; set: (value: Value) => void }>;

const isSingle = (value: unknown): value is Value => value === null || /number|string|boolean/.test(typeof value);

/** What is at the top of the library's data, and in its objects there. */
function settingsOf(roots: Root[]): Settings {
  const settings: Settings = new Map();
  const add = (root: Root, holder: object, prefix: string): void => {
    for (const [key, value] of entriesOf(plain(root, holder) as Record<string, unknown>, root)) {
      const set = (other: Value): void => {
        (root.set ?? Reflect.set)(holder, key, other);
        root.draw?.();
      };
      if (!settings.has(prefix + key)) settings.set(prefix + key, { root: root.data, value, set });
      if (!prefix && value?.constructor === Object && !root.get) add(root, Reflect.get(holder, key), `${key}.`);
    }
  };
  for (const root of roots) if (!root.prefix) add(root, root.data, "");
  return settings;
}

interface Visitor {
  /** Hears that other rows are about to show. */
  begin: () => void;
  /** Hands over the values of those that show. Reports whether there is more to do. */
  give: () => boolean;
}

export class LibraryViews {
  #settings: Settings = new Map();
  /** Those that the person has changed to see other rows, each with its first value. */
  readonly #first = new Map<string, Value>();
  /** The text of each piece that the library has got. */
  readonly #given = new WeakMap<Element, string>();
  /** Single values are all that the script changes to show other rows. */
  #isPlain = true;
  #hasVisited = false;

  constructor(
    private readonly page: Pick<Changes, "recording">,
    private readonly aside: Aside,
  ) {}

  /** `isTurn` says that the person has brought other rows into view since the last call. */
  read(roots: Root[], isTurn: boolean): void {
    const before = this.#settings;
    this.#settings = settingsOf(roots);
    for (const [name, { root, value }] of isTurn ? before : []) {
      const now = this.#settings.get(name);
      if (now?.root !== root || now.value === value || this.#first.has(name)) continue;
      if (isSingle(value) && isSingle(now.value)) this.#first.set(name, value);
      else this.#isPlain = false;
    }
  }

  /** Call with a piece that the person has written, and whose field shows. */
  mark(piece: HTMLTemplateElement): void {
    const values = [...this.#first].flatMap(([name, first]) => {
      const value = this.#settings.get(name)?.value;
      // A text that the page's code lacks has been typed, as a search.
      const isTyped =
        typeof value === "string" &&
        ![...document.querySelectorAll("script, option, button, a")].some((one) => textOf(one).includes(value));
      return value === first || value === undefined || isTyped ? [] : [[name, value]];
    });
    const isNeeded = values.length > 0 && this.#isPlain && !piece.hasAttribute(PATH);
    this.aside.mark(piece, { [VIEW]: isNeeded ? JSON.stringify(Object.fromEntries(values)) : null });
    this.#given.set(piece, textOf(piece.content));
  }

  /** Whether another writer has changed a value that only a load can hand over. */
  isBehind(isShown: (piece: Element) => boolean): boolean {
    return this.aside.all(VIEW).some((piece) => !isShown(piece) && this.#given.get(piece) !== textOf(piece.content));
  }

  /** Goes to each view once the library has its data. */
  visitSoon(visitor: Visitor): void {
    const pieces = this.#hasVisited ? [] : this.aside.all(VIEW);
    if (pieces.length === 0) return;
    this.#hasVisited = true;
    for (const piece of pieces) this.#given.set(piece, textOf(piece.content));
    // In a task of its own, since the page is muffled meanwhile.
    setTimeout(() => this.#visit(new Set(pieces.map((piece) => markOf(piece, VIEW) as string)), visitor));
  }

  async #visit(views: Set<string>, { begin, give }: Visitor): Promise<void> {
    const { causes } = this.page.recording;
    if (causes?.actedAt !== undefined) return;
    const quiet = new Quiet();
    const go = async (values: [string, Value][]): Promise<void> => {
      const act = (run: () => void): Promise<void> => quiet.act(run, () => causes?.enter("rendering"));
      await act(() => {
        begin();
        for (const [name, value] of values) this.#settings.get(name)?.set(value);
      });
      for (let round = 0; round < MOST_ROUNDS && give(); round++) await act(() => {});
    };
    try {
      for (const view of views) {
        const values = valuesIn(view).filter(([name]) => this.#settings.has(name));
        const back = values.map(([name]): [string, Value] => [name, this.#settings.get(name)?.value as Value]);
        await go(values);
        await go(back);
      }
    } finally {
      quiet.end();
    }
  }
}

function valuesIn(view: string): [string, Value][] {
  try {
    return Object.entries(JSON.parse(view));
  } catch {
    return []; // Someone has written something else there.
  }
}
