/** The saved values that only their own fields can hand to a library: how a load gets to them, and what shows until then. */

import type { Changes } from "../changes";
import type { Aside } from "./aside";
import type { Root } from "./library-data";
import { LibraryTotals } from "./library-totals";
import { LibraryViews, type Visitor } from "./library-views";
import type { RowNames } from "./row-names";
import { keyOfPiece, strandedAmong } from "./row-pieces";
import { idOf, type RowSlots } from "./row-slots";

export class UnreachedValues {
  readonly #views: LibraryViews;
  readonly #totals: LibraryTotals;
  /** The pieces that the person has written since the last look, and the field of the last. */
  readonly #written = new Set<HTMLTemplateElement>();
  #field: Element | undefined;

  constructor(
    private readonly page: Pick<Changes, "copy" | "recording">,
    aside: Aside,
    private readonly slots: RowSlots,
    private readonly names: RowNames,
  ) {
    this.#views = new LibraryViews(page, aside);
    this.#totals = new LibraryTotals(page.recording, aside);
  }

  /** Those that the library lacks, and whose rows don't show. */
  get behind(): HTMLTemplateElement[] {
    const shown = this.slots.shownKeys;
    return this.#views.behind.filter((piece) => !shown.has(idOf(keyOfPiece(piece))));
  }

  /** Reports whether a patch has brought or changed one of those. */
  takePatch(): boolean {
    return this.#views.hasNews() && this.behind.length > 0;
  }

  /** Call as an action begins. */
  begin(path: EventTarget[]): void {
    this.#views.begin(path, [...this.slots.shownKeys].join());
  }

  noteWritten(piece: HTMLTemplateElement, field: Element): void {
    this.#written.add(piece);
    this.#field = field;
  }

  /** Takes what the library has drawn. */
  noteDrawn(records: MutationRecord[]): void {
    if (this.#field && this.#written.size > 0) this.#totals.note(records, this.names.rowOf(this.#field));
  }

  /** Call once the fields that show have their values. `isTurn` says that the person has brought them into view. */
  look(roots: Root[], isTurn: boolean, visitor: Visitor): void {
    const keys = this.slots.shownKeys;
    const isShown = (piece: Element): boolean => piece.isConnected && keys.has(idOf(keyOfPiece(piece)));
    this.#views.read(roots, isTurn ? [...keys].join() : undefined);
    for (const piece of this.#views.behind.filter(isShown)) this.#views.noteGiven(piece);
    for (const piece of [...this.#written].filter(isShown)) {
      this.#views.mark(piece);
      this.#totals.mark(piece);
    }
    this.#written.clear();
    const { behind } = this;
    const shown = behind.length > 0 ? [...this.slots.shown] : [];
    const stranded = new Set(
      strandedAmong(
        behind,
        shown.map(([, { key }]) => key),
        this.page.copy,
      ),
    );
    const rows = shown.flatMap(([field, { name }]) => (name.rows.length > 0 ? this.names.rowOf(field) : []));
    this.#totals.show(
      behind.filter((piece) => !stranded.has(piece)),
      rows,
    );
    if (roots.length > 0) this.#views.visitSoon(visitor);
  }
}
