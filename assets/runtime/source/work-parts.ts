/** Makes the parts that work.ts asks about a page's changes, and has them hear of each other. Each listens to events in this order. */

import type { Changes } from "../changes";
import type { Causes } from "../early/cause";
import type { Reads } from "../early/reads";
import { hideNotice } from "../ui/notice";
import { Aim } from "./aim";
import { Apps } from "./apps";
import { Aside } from "./aside";
import { tellOfAside } from "./aside-notice";
import { Carrier } from "./carrier";
import { CONTROLS } from "./controls";
import type { Copy } from "./copy";
import { DrawnLists } from "./drawn-lists";
import { followElements } from "./elements";
import { Entered } from "./entered";
import { EntryLog } from "./entry-log";
import { FilterState } from "./filter-state";
import { HeldLists } from "./held-lists";
import { HiddenRows } from "./hidden-rows";
import { unsaveHighlights } from "./highlights";
import { Keeper } from "./keeper";
import { Looks } from "./looks";
import { followModules } from "./modules";
import { MovingClasses } from "./moving-classes";
import { NextLoad } from "./next-load";
import { childrenOf, own, parentOf, textOf } from "./nodes";
import { readsStorage, storesOnLeaving } from "./page-data";
import { Persisted } from "./persisted";
import { Redrawn } from "./redrawn";
import { followReentry } from "./reentered";
import { RememberedRows } from "./remembered-rows";
import type { Rendering } from "./rendering";
import { Repeats } from "./repeats";
import { explainReturnedRows, serveReturnedRows } from "./returned";
import { hasMarks } from "./row-marks";
import { Rows } from "./rows";
import { Stored, type Write } from "./stored";
import { TemplateFields } from "./template-fields";
import { TemplateTyping } from "./template-typing";
import { Templates } from "./templates";
import { UnkeptWords } from "./unkept-words";
import { UnseenEntries } from "./unseen-entries";
import { Untaken } from "./untaken";
import { Verdicts } from "./verdicts";
import { ViewFields } from "./view-fields";
import { shownText, squeezed } from "./words";

export class WorkParts {
  readonly copy: Copy;
  readonly rendering: Rendering;
  readonly causes: Causes;
  readonly aim = new Aim();
  readonly filter = new FilterState();
  readonly entered = new Entered();
  readonly keeper: Keeper;
  readonly redrawn: Redrawn;
  readonly carrier: Carrier;
  readonly stored: Stored;
  readonly repeats: Repeats;
  readonly nextLoad: NextLoad;
  readonly aside: Aside;
  readonly templates: Templates;
  readonly templateFields: TemplateFields;
  readonly unkept: UnkeptWords;
  readonly templateTyping: TemplateTyping;
  readonly drawn: DrawnLists;
  readonly fields: ViewFields;
  readonly verdicts: Verdicts;
  readonly classes: MovingClasses;
  readonly remembered: RememberedRows;
  readonly hiddenRows: HiddenRows;
  readonly held: HeldLists;
  readonly rows: Rows;
  readonly log: EntryLog;
  readonly looks: Looks;
  readonly unseen: UnseenEntries;
  readonly untaken: Untaken;
  readonly apps: Apps;
  readonly controls: Persisted;

  constructor(changes: Changes) {
    const { copy, rendering, recording } = changes;
    const [causes, reads] = [recording.causes as Causes, recording.reads as Reads];
    [this.copy, this.rendering, this.causes] = [copy, rendering, causes];
    this.keeper = new Keeper(copy);
    this.redrawn = new Redrawn(copy, rendering);
    this.carrier = new Carrier(changes, this.keeper, this.redrawn);
    this.stored = new Stored(causes, (node) => this.carrier.takeBack(node));
    this.repeats = new Repeats(changes);
    this.nextLoad = new NextLoad(copy, reads);
    this.aside = new Aside(changes);
    this.aside.onChange = (): void => this.carrier.raise(document.head);
    this.templates = new Templates(copy, reads);
    this.templateFields = new TemplateFields(changes, this.templates, this.aside);
    this.unkept = new UnkeptWords(this.aside, (node) => this.keeper.isSaved(node));
    this.templateTyping = new TemplateTyping(changes);
    this.drawn = new DrawnLists(copy, reads, this.nextLoad);
    this.fields = new ViewFields(copy);
    this.verdicts = new Verdicts({ ...this, reads });
    this.classes = new MovingClasses(copy, reads);
    this.remembered = new RememberedRows(copy, reads);
    this.hiddenRows = new HiddenRows(this.aim);
    this.held = new HeldLists({
      ...this,
      recording,
      absent: this.keeper.absent,
      twinFor: (row) => {
        const twin = this.keeper.savedForm(row);
        this.unsaveHighlights([row]);
        return twin;
      },
    });
    this.rows = new Rows(
      copy,
      this.aim,
      this.hiddenRows,
      this.drawn,
      this.remembered,
      this.nextLoad,
      this.entered,
      this.fields,
      (node) => this.repeats.wasBroughtBack(node),
    );
    this.log = new EntryLog({ ...this });
    this.looks = new Looks({ ...this });
    this.unseen = new UnseenEntries({ ...this }, this.log.trail);
    this.untaken = new Untaken(this.repeats, this.aside);
    this.apps = this.#makeApps();
    this.controls = new Persisted(copy, recording, this.keeper, this.carrier, this.templates, (node) =>
      this.verdicts.seedsWith(node),
    );
    this.#joinLists();
    this.#joinWords();
    this.#joinControls();
    this.keeper.onRenderedCopy = (element): void => this.redrawn.noteCopy(element);
    followModules(causes);
    followElements(changes, this.keeper, this.redrawn);
  }

  /** Whether the running action has written to data that the page reads on load. */
  get hasStored(): boolean {
    // A draft, a name or a number that is stored beside a new row doesn't bring that back.
    const taken = this.entered.justTaken;
    const isAside = ({ after }: Write): boolean =>
      taken.length > 0 && /^[^[{]{0,24}$/.test(after) && !taken.some((text) => squeezed(after).includes(text));
    return this.stored.written.some((write) => !isAside(write));
  }

  takeSavedRows(rows: Node[]): void {
    this.unkept.takeRows(rows);
    if (this.unkept.own.size === 0) hideNotice("filtered");
  }

  unsaveHighlights(nodes: Node[]): void {
    for (const parent of unsaveHighlights(this.copy, nodes)) {
      this.rendering.lacksChildren(parent);
      this.redrawn.add(this.rendering.missingIn(parent));
    }
  }

  #makeApps(): Apps {
    const { carrier, copy, nextLoad, stored } = this;
    return new Apps(copy, this.entered, {
      hasOwnData: (parent) => this.redrawn.hasOwnData(parent),
      isNoticed: (node) => nextLoad.notices(node),
      isSeed: (node, parent) => nextLoad.seedsWith(node, parent).length > 0,
      hasStored: () => this.hasStored,
      storedAt: () => stored.at,
      readsStorage: () => readsStorage(this.causes),
      storesOnLeaving: () => storesOnLeaving(this.causes),
      watchStorage: () => stored.watch(),
      keep: (parent) => {
        carrier.keep(childrenOf(parent).filter((child) => !copy.twinOf(child)));
        this.rows.numberAll(parent);
        carrier.raise(parent);
        this.unkept.takeStored({ before: "", after: shownText(parent) });
      },
    });
  }

  #joinLists(): void {
    const { carrier, copy, held, repeats, rows } = this;
    repeats.onDrawnAnew = (copies): void => this.redrawn.add(copies);
    this.hiddenRows.onChange = (list): void => carrier.raise(list);
    held.onChange = (list, gained): void => {
      carrier.raise(list);
      this.takeSavedRows(gained);
    };
    carrier.hiddenIn = (list): Set<Node> => new Set([...rows.hiddenIn(list), ...held.hiddenIn(list)]);
    carrier.onKept = (parent): void => rows.numberRowsOf(parent);
    rows.hasOtherData = (): boolean => repeats.hasOtherData();
    followReentry(this);
    serveReturnedRows((node) => repeats.wasBroughtBack(node) && hasMarks(copy.twinOf(parentOf(node)) ?? node));
    explainReturnedRows((node) => repeats.wasBroughtBack(node) && repeats.lists.untaken.rows.length === 0);
  }

  #joinWords(): void {
    const { apps, aside, copy, held, rows, unkept } = this;
    this.repeats.onNotShown = (words): void => {
      apps.tellOfWords(words);
      addEventListener("input", () => aside.rescue(words.join(" ")), { capture: true, once: true });
    };
    unkept.isFilteredOut = (text): boolean =>
      (rows.isFiltering || held.isFiltering) && !textOf(copy.root).includes(text);
    unkept.hasDrawnPart = (): boolean => held.hasDrawnPart;
    unkept.onKept = (piece, isFilteredOut): void => {
      const [list, notes] = held.isFiltering ? [held.latest, this.unseen] : [rows.filteredList, this.log];
      if (!isFilteredOut || !list || !notes.noteUnseenRow(list, textOf(piece.content)))
        apps.tellOfUnkept(() => piece.isConnected, isFilteredOut);
    };
    this.stored.onWrite = (write): void => {
      apps.takeBackLoss();
      this.log.takeStored(write);
      unkept.takeStored(write);
      this.templateFields.rows.takeStored(write);
    };
    tellOfAside(aside, unkept, this.templateFields.rows, copy);
  }

  #joinControls(): void {
    const { apps, controls, held } = this;
    const { rows } = this.templateFields;
    controls.hidden = (): Element[] => held.hiddenNodes.flatMap((row) => [...own(row).querySelectorAll(CONTROLS)]);
    controls.onUsed = (control): void => rows.takeControls(control);
    controls.onModelKept = (): void => apps.noteModelKept();
    controls.isShared = (control): boolean => rows.isShared(control);
    rows.onModelKept = (): void => {
      apps.noteModelKept();
      this.stored.watch();
    };
  }
}
