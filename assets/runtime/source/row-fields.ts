/** A template has one field for all its rows, so what the person puts in each is set aside under the row's name. */

import type { Changes } from "../changes";
import { isField } from "../place";
import { type Aside, PATH, WAS } from "./aside";
import { isPersisted } from "./controls";
import { contentOfField, fillField, spell } from "./field-content";
import type { Bound } from "./model-finder";
import { childrenOf, closest, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { hasText, isInData } from "./page-data";
import { sendChange } from "./restored-controls";
import { controlIn, saysItDeletes, saysItResets } from "./row-marks";
import { RowModels } from "./row-models";
import { RowNames } from "./row-names";
import { claimPieces, headsOf, isWords, keyOfPiece, marksOf, type Pieces, piecesIn, SEVERAL } from "./row-pieces";
import { type Action, idOf, type Key, keyOf, RowSlots, type Slot } from "./row-slots";
import type { Write } from "./stored";
import { UnreachedValues } from "./unreached-values";
import { countIn, plainly, shownText } from "./words";

/** While the person types, the rows are looked at this often. */
const TYPING_MS = 250;
/** A change of the library's data answers the person for this long after their action. */
const ANSWER_MS = 1000;

interface State {
  /** What the library drew in the field, what that held at the last look, and what the file had then. */
  drawn: Node[];
  held: string;
  saved?: string;
  /** The library's data has got what the file has, and decides from then on. */
  isGiven?: boolean;
  /** What the library first drew there, if the field depends on a view and was not blank. */
  was?: string;
  /** What the library first drew there, and how many commands the person had given when the field last left. */
  first: string;
  leftAt?: number;
  /** The action that last changed it. */
  action?: Action;
  /** What the file had when the person deleted the row. */
  deleted?: Node[];
}

export class RowFields {
  /** Hears that a control is saved from which a library gets its data back. */
  onModelKept?: () => void;
  /** Hears that another writer has changed a value that the library can't get yet. */
  onBehind?: () => void;
  readonly #names: RowNames;
  readonly #slots: RowSlots;
  readonly #models: RowModels;
  readonly unreached: UnreachedValues;
  readonly #fields = new Set<Element>();
  readonly #states = new WeakMap<Slot, State>();
  /** Those with a model that the person has changed in this tab. */
  readonly #changed = new Set<Slot>();
  /** Those that last lost their field. */
  #left: Slot[] = [];
  readonly #writes: Write[] = [];
  #action: Action = { path: [], filled: new Set() };
  #isUndo = false;
  #isTyping = false;
  /** We are bringing other rows into view. What the library changes for that is set back later, so it gets no value yet. */
  #isTurning = false;
  /** A script has set controls for the person since the last look. */
  #mayBeSet = false;
  /** The actions in which a button has done anything but show other rows. */
  readonly #commands = new Set<Action>();
  /** The file has values for the library's data, whether or not any row shows. */
  #hasModels: boolean;
  #timer: number | undefined;

  constructor(
    private readonly page: Pick<Changes, "copy" | "recording">,
    private readonly aside: Aside,
  ) {
    this.#names = new RowNames(page.copy);
    this.#slots = new RowSlots(this.#names);
    this.#models = new RowModels(page, aside);
    this.unreached = new UnreachedValues(page, aside, this.#slots, this.#names);
    this.#hasModels = this.#models.hasPieces;
    const begin = (event: Event & Partial<KeyboardEvent>): void => {
      if (!event.isTrusted || !this.#isInUse) return;
      const isTyping =
        (event.key?.length === 1 || event.key === "Backspace") && this.#slots.shown.has(event.target as Element);
      if (isTyping && this.#isTyping) return;
      this.flush();
      this.#isTyping = isTyping;
      this.#action = { path: event.composedPath(), filled: new Set() };
      this.unreached.begin(this.#action.path);
      if (controlIn(this.#action.path) && !isField(event.target)) this.#commands.add(this.#action);
      this.#isUndo = event.key === "z" || /undo|restore/i.test(controlIn(this.#action.path));
      for (const [field, slot] of this.#slots.shown)
        if (isField(field)) this.#stateOf(slot).held = spell(contentOfField(field));
    };
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, begin, true);
    addEventListener("focusin", ({ target }) => this.#fields.has(target as Element) && this.flush(), true);
  }

  /** Whether a field that the file has once shows other data in each view. Its content is kept here too. */
  isShared(field: Element): boolean {
    const pattern = this.#names.patternOf(field);
    return pattern?.dependsOnView === true && pattern.rows.length === 0;
  }

  /** Takes the fields that a library has just made, and that stand for none of the file's. Call after any of its changes. */
  add(fields: Element[]): void {
    for (const field of fields) if (!closest(parentOf(field) as Node, TAKES_WORK)) this.#fields.add(field);
    if (this.#isInUse)
      this.#timer ??= setTimeout(() => this.#look(), this.#isTyping && fields.length === 0 ? TYPING_MS : 0);
  }

  flush(): void {
    if (this.#timer) this.#look();
  }

  /** Takes changes by the person. Returns those that are not edits in such a field. */
  takeEdits(records: MutationRecord[]): MutationRecord[] {
    const editor = document.activeElement as Element;
    if (!this.#slots.shown.has(editor) || isField(editor)) return records;
    const others = records.filter(({ target }) => !own(editor).contains(target));
    if (others.length < records.length) this.#keep(editor, true);
    return others;
  }

  /** Call when the person has changed a control, or a script has for them. */
  takeControls(used?: Element): void {
    if (this.#fields.size === 0) return;
    if (used && this.#slots.shown.has(used)) this.#keep(used, true);
    // Only a radio button changes others.
    if (used && !used.matches("[type=radio]")) return;
    this.#mayBeSet = true;
    if (this.#isTyping) this.add([]);
    else this.#look();
  }

  /** Reports whether a load should give the library what has changed. It would take the person out of their view. */
  takePatch(): boolean {
    this.#hasModels = this.#models.hasPieces;
    if (this.#isInUse) queueMicrotask(() => this.#look());
    const isBehind = this.unreached.takePatch();
    if (isBehind) this.onBehind?.();
    return isBehind && this.page.recording.causes?.actedAt === undefined;
  }

  /** Takes what the page has stored by its own means. */
  takeStored(write: Write): void {
    if (this.#fields.size > 0) this.#writes.push(write);
    this.add([]);
  }

  /** The pieces that the page doesn't show, and the keys of the fields that it has. */
  survey(): { unshown: HTMLTemplateElement[]; unsure: HTMLTemplateElement[]; shown: Key[] } {
    this.flush();
    const pieces = piecesIn(this.aside);
    const unsure = [...this.#slots.shown].flatMap(([field, slot]) => {
      const piece = pieces.get(idOf(slot.key));
      return piece && this.#hasModel(field) && this.#isUnsure(slot, piece) ? piece : [];
    });
    const unshown = [...pieces.values()].filter(
      (piece) => !this.#slots.has(keyOfPiece(piece)) && !this.#models.hasGot(piece),
    );
    return {
      unshown: [...new Set([...unshown, ...this.unreached.behind])],
      unsure,
      shown: [...this.#slots.shown.values()].map(({ key }) => key),
    };
  }

  /** Whether a field may show other data than when its piece was written. */
  #isUnsure(slot: Slot, piece: Element): boolean {
    return piece.getAttribute(WAS) === SEVERAL || piece.getAttribute(WAS) !== (this.#stateOf(slot).was ?? null);
  }

  #stateOf(slot: Slot): State {
    return this.#states.get(slot) as State;
  }

  get #isInUse(): boolean {
    return this.#fields.size > 0 || this.#hasModels;
  }

  #hasModel(field: Element): boolean {
    return isField(field) && this.#names.mayHaveModel(field);
  }

  #boundOf(field: Element, { name, key }: Slot): Bound {
    // A row that has been renamed has its first name in the path.
    const rows = name.rows.length > 0 && keyOf(name).row !== key.row ? [...name.rows, key.row] : name.rows;
    return { ...name, rows, pattern: this.#names.patternOf(field), choice: (field as HTMLInputElement).value };
  }

  #seek(field: Element, slot: Slot, piece: HTMLTemplateElement): void {
    // A row is known by the name that the library first draws.
    const { first } = this.#stateOf(slot);
    if (isWords(slot.key.field, first) && slot.key.row.includes(first)) return;
    this.#models.seek(piece, this.#boundOf(field, slot));
    this.#hasModels = true;
  }

  #keep(field: Element, isByHand: boolean, pieces = piecesIn(this.aside)): void {
    if (isField(field) && !(field instanceof HTMLSelectElement || isPersisted(field))) return;
    const slot = this.#slots.shown.get(field) as Slot;
    const [state, content, piece] = [this.#stateOf(slot), contentOfField(field), pieces.get(idOf(slot.key))];
    // A field reports its change again as it is left, which is in the next action.
    if (isByHand && state.held === spell(content)) return;
    // With no sign of a view on the page, only this shows that the field stands for several things.
    if (!isByHand && slot.name.view === "" && !saysItDeletes(this.#action.path)) state.was = SEVERAL;
    if (isByHand) this.#action.filled.add(this.#names.rowOf(field));
    // The library may only be showing other data here, or may never have got the file's.
    const isReplaced = isByHand ? !state.isGiven && this.#hasModel(field) : !saysItDeletes(this.#action.path);
    const old = piece ? textOf(piece.content) : "";
    if (isReplaced && isWords(slot.key.field, old) && !spell(content).includes(old) && !isInData(old))
      this.aside.rescue(old);
    state.held = spell(content);
    state.saved = state.held;
    const written = this.aside.write({ ...marksOf(slot.key), [WAS]: state.was ?? null }, content, piece);
    if (this.#hasModel(field)) {
      state.isGiven = true;
      state.action = this.#action;
      this.#changed.add(slot);
      // A model such as `form.amount` is the same place in every view.
      if (slot.name.rows.length > 0 || slot.key.field.includes("[")) this.unreached.noteWritten(written, field);
      this.#seek(field, slot, written);
      this.onModelKept?.();
    }
    this.add([]);
  }

  #look(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#isTurning) return;
    const isOurs = (field: Element): boolean =>
      this.#fields.has(field) && (!this.page.copy.twinOf(field) || this.isShared(field));
    const fields = [...document.querySelectorAll(TAKES_WORK)].filter(isOurs);
    this.#fields.clear();
    for (const field of fields) this.#fields.add(field);
    if (this.#hasModels || [...fields, ...this.#slots.shown.keys()].some((field) => this.#hasModel(field)))
      this.#models.read(this.#isTyping);
    const [before, pieces] = [new Map(this.#slots.shown), piecesIn(this.aside)];
    const left = this.#slots.update(fields, this.#action);
    for (const [slot, field] of left) this.#leave(slot, field, pieces);
    const fresh = [...this.#slots.shown].filter(([field, slot]) => before.get(field) !== slot);
    const isTurn = this.#noteTurn(new Set(before.values()));
    claimPieces(
      this.#slots,
      fresh.flatMap(([, slot]) => (this.#states.has(slot) ? [] : slot)),
      pieces,
      this.#names.kinds,
    );
    for (const [field, slot] of fresh) this.#enter(slot, field, pieces);
    const now = fresh.length > 0 ? piecesIn(this.aside) : pieces;
    const keys = this.#slots.shownKeys;
    const isShown = (piece: Element): boolean => keys.has(idOf(keyOfPiece(piece)));
    // Boxes that share a model each add to what the library last drew them with, so they take turns.
    let hasTicked = this.#giveHidden(isShown);
    for (const [field, slot] of this.#slots.shown) {
      const takesTurns = field.matches("[type=checkbox][value]") && this.#hasModel(field);
      if (!(takesTurns && hasTicked))
        hasTicked = (this.#showSaved(field, slot, now.get(idOf(slot.key))) && takesTurns) || hasTicked;
    }
    for (const [field, slot] of this.#mayBeSet ? this.#slots.shown : [])
      if (isField(field) && this.#stateOf(slot).held !== spell(contentOfField(field))) this.#keep(field, false, now);
    this.#mayBeSet = false;
    if (left.size > 0) this.#left = [...left.keys()];
    for (const write of this.#writes.splice(0)) this.#followStored(write);
    this.#models.locate(isShown);
    this.#takeHidden(isShown, left, isTurn);
    this.unreached.look(this.#models.roots, isTurn, {
      begin: () => {
        this.#action = { path: [], filled: new Set() };
        this.#isTurning = true;
      },
      give: () => {
        const isDue = this.#isTurning || this.#timer !== undefined;
        this.#isTurning = false;
        if (isDue) this.#look();
        return isDue;
      },
    });
  }

  /** Reports whether the action has only brought other rows into view, in place of these or beside them. */
  #noteTurn(before: Set<Slot>): boolean {
    const { path } = this.#action;
    if ([...this.#slots.shown.values()].every((slot) => before.has(slot))) return false;
    if (saysItDeletes(path) || saysItResets(path)) return false;
    this.#commands.delete(this.#action);
    // Another page or view loses nothing.
    if ([...before].some((slot) => !slot.field)) this.onModelKept?.();
    return true;
  }

  #takeHidden(isShown: (piece: Element) => boolean, left: Map<Slot, Element>, isTurn: boolean): void {
    const isAnswer = performance.now() - (this.page.recording.causes?.actedAt ?? -Infinity) < ANSWER_MS;
    if (!isAnswer || !this.aside.onChange) return;
    const gone = [...left].flatMap(([slot, field]) => (this.#hasModel(field) ? this.#boundOf(field, slot) : []));
    if (!this.#models.takeHidden(isShown, gone, !isTurn, saysItDeletes(this.#action.path))) return;
    this.#hasModels = true;
    this.onModelKept?.();
  }

  /** Reports whether the library has got any. */
  #giveHidden(isShown: (piece: Element) => boolean): boolean {
    const hidden = this.#hasModels ? this.aside.all(PATH).filter((piece) => !isShown(piece)) : [];
    const given = this.#models.give(hidden);
    if (given.length === 0) return false;
    // A page may work out its totals only when a field changes.
    const kinds = new Set(given.map((piece) => keyOfPiece(piece).field));
    const [field] =
      [...this.#slots.shown].find(
        ([one, { key }]) => kinds.has(key.field) && this.#names.patternOf(one)?.hasListener,
      ) ?? [];
    if (field)
      setTimeout(() => {
        this.page.recording.causes?.enter("rendering");
        sendChange(field);
      });
    this.add([]);
    return true;
  }

  /** A field that goes on to another item must not take the first one's content along. */
  #leave(slot: Slot, field: Element, pieces: Pieces): void {
    const [state, piece, { path }] = [this.#stateOf(slot), pieces.get(idOf(slot.key)), this.#action];
    state.leftAt = this.#commands.size - Number(this.#commands.has(this.#action));
    if (this.#fields.has(field) && state.saved === spell(contentOfField(field)) && !this.#hasModel(field))
      this.#show(field, state.drawn);
    if (!piece || slot.field || !saysItDeletes(path) || !path.includes(this.#names.rowOf(field))) return;
    // The button may only have closed a part of the row.
    const name = headsOf(keyOf(slot.name)).at(-1);
    if (name ? plainly(shownText(document.body)).includes(plainly(name)) : own(field).isConnected) return;
    state.deleted = childrenOf(piece);
    this.aside.drop(piece);
  }

  #enter(slot: Slot, field: Element, pieces: Pieces): void {
    const [earlier, drawn, piece] = [this.#states.get(slot), contentOfField(field), pieces.get(idOf(slot.key))];
    const state: State = {
      drawn,
      held: spell(drawn),
      first: earlier?.first ?? spell(drawn),
      isGiven: earlier?.isGiven,
    };
    const hasValue = slot.name.view !== undefined && this.#hasModel(field) && !/^(false)?$/.test(state.held);
    state.was = earlier ? earlier.was : hasValue ? state.held : undefined;
    if (piece && this.#models.hasGot(piece) && state.held === spell(childrenOf(piece))) {
      state.was = piece.getAttribute(WAS) ?? undefined;
      state.isGiven = true;
      state.first = earlier?.first ?? "";
    }
    this.#states.set(slot, state);
    if (earlier?.deleted && this.#isUndo) this.aside.write(marksOf(slot.key), earlier.deleted);
    if (!piece?.isConnected || !this.#hasModel(field)) return;
    const saved = spell(childrenOf(piece));
    // A page may make a view's data anew each time that it shows.
    const isForgotten = state.held === state.first && earlier?.leftAt === this.#commands.size;
    const isKnown = earlier?.isGiven && earlier.saved === saved && !isForgotten;
    if (isKnown || this.#isUnsure(slot, piece) || (isWords(slot.key.field, saved) && isInData(saved)))
      state.saved = saved;
    if (isKnown && state.held !== saved && this.aside.onChange) this.#keep(field, false, pieces);
  }

  /** The next load draws from what the page has stored: the data of its models, and its rows by their new names. */
  #followStored({ before, after }: Write): void {
    const pieces = piecesIn(this.aside);
    const nameOf = (slot: Slot): string => headsOf(keyOf(slot.name)).at(-1) as string;
    for (const slot of new Set([...this.#changed, ...this.#left])) {
      const [state, piece] = [this.#stateOf(slot), pieces.get(idOf(slot.key))];
      // A tick or a figure may be in the data by chance, so only the answer to its own change counts.
      const signs = /^(checkbox|radio)/.test(slot.key.field) ? ["true", nameOf(slot)] : [state.held];
      const isAnswer =
        state.action === this.#action && signs.some((sign) => sign && countIn(after, sign) !== countIn(before, sign));
      const hasValue = isWords(slot.key.field, state.held) ? hasText(after, state.held) : isAnswer;
      const isGone =
        !slot.field &&
        saysItDeletes(this.#action.path) &&
        hasText(before, nameOf(slot)) &&
        !hasText(after, nameOf(slot));
      if (!piece || !((this.#changed.has(slot) && hasValue) || isGone)) continue;
      this.#changed.delete(slot);
      state.saved = undefined;
      if (isGone) state.deleted = childrenOf(piece);
      this.aside.drop(piece);
    }
    for (const slot of this.#slots.shown.values()) {
      if (keyOf(slot.name).row === slot.key.row || !hasText(after, nameOf(slot))) continue;
      const piece = pieces.get(idOf(slot.key));
      this.#slots.rekey(slot);
      if (piece?.isConnected) this.aside.write(marksOf(slot.key), childrenOf(piece), piece);
    }
  }

  /** A library may fill in an editor's text again, over what was typed. A control is left to its model. Reports whether it has looked. */
  #showSaved(field: Element, slot: Slot, piece: HTMLTemplateElement | undefined): boolean {
    const [state, content] = [this.#stateOf(slot), piece?.isConnected ? childrenOf(piece) : undefined];
    const saved = content && spell(content);
    if (saved === state.saved && (!content || isField(field))) return false;
    if (piece && content && this.#hasModel(field)) this.#seek(field, slot, piece);
    // Another tab may have found that the page stores it.
    if (content || !this.#hasModel(field)) this.#show(field, content ?? state.drawn);
    state.held = spell(contentOfField(field));
    state.saved = saved;
    if (content && this.#hasModel(field)) state.isGiven = true;
    if (isField(field)) this.add([]);
    return true;
  }

  #show(field: Element, content: Node[]): void {
    if (spell(contentOfField(field)) === spell(content)) return;
    const { recording } = this.page;
    recording.flush();
    recording.causes?.enter("rendering");
    fillField(field, content);
    recording.skip();
    this.#action.filled.add(this.#names.rowOf(field));
    if (isField(field) && !field.matches("[type=radio]:not(:checked)")) sendChange(field);
    this.add([]);
  }
}
