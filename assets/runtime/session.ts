/** One tab's life with its document. It joins the parts of the core, and is the Host that plugins see. */

import { startAlerts } from "./alerts";
import type { Changes, PageKind } from "./changes";
import { Connection, type Message } from "./connection";
import { theRecording } from "./early/the-recording";
import { dispatch, Emitter } from "./emitter";
import type {
  Applied,
  Delivery,
  Frame,
  Host,
  Receipt,
  SaveResult,
  Shared,
  UndoOptions,
  UndoResult,
  Unsubscribe,
} from "./host";
import { followLoads } from "./loads";
import { loadPart } from "./parts";
import { Place } from "./place";
import { Reloader } from "./reloader";
import type { SaveMode, Saver } from "./saver";
import { Mirror } from "./source/mirror";
import { Sync } from "./sync";

const CONNECT_PATIENCE_MS = 15_000;

type StartSaver = (connection: Connection, sync: Sync) => Saver;

export interface Settings {
  token: string;
  etag: string;
  isEditMode: boolean;
  /** Changes are shown as they happen, not only after a save or a request. */
  live: boolean;
  /** The page doesn't name the runtime, and gets no sign of it. */
  isPlain: boolean;
  kindOf: (changes: Changes) => PageKind;
  /** Says that another runtime has taken the page over. */
  givesWay?: () => boolean;
}

const folderOf = (path: string): string => path.replace(/[^/]*$/, "");

export class Session implements Host {
  readonly isEditMode: boolean;
  path = "";
  handler: string | undefined;
  link: Host["link"] = "connecting";

  /** What the person last clicked in the page. */
  clicked: EventTarget | null = null;

  readonly #settings: Settings;
  readonly #connection: Connection;
  readonly #handlers = new Emitter();
  readonly #frames = new Emitter<Delivery>();
  readonly #applied = new Emitter<Applied>();
  readonly #shared = new Emitter<Shared>();
  readonly #place: Place;
  readonly #reloader: Reloader;
  #sync: Sync | undefined;
  #saver: Saver | undefined;
  #saverStart: StartSaver | undefined;
  #following = (): { ids: string[]; after: number } => ({ ids: [], after: 0 });
  #urlPath: string | undefined;
  /** The document's revision when the last request ended. */
  #revision = 0;

  readonly onHandler = this.#handlers.on;
  readonly onFrame = this.#frames.on;
  readonly onShared = this.#shared.on;
  readonly onApplied = this.#applied.on;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.isEditMode = settings.isEditMode;
    this.#connection = new Connection();
    this.#place = new Place(settings.isPlain, theRecording()?.missed);
    this.#reloader = new Reloader(
      this.#place,
      () =>
        this.#connection.isOpen &&
        !this.#saver?.hasUnsavedWork &&
        !this.#saver?.hasUnwatchedInput &&
        !this.#sync?.composing,
    );
    const noteClick = ({ target }: Event): void => {
      this.clicked = target;
    };
    addEventListener("click", noteClick, true);
  }

  /** There once the session has started. */
  get changes(): Changes | undefined {
    return this.#sync?.changes;
  }

  get address(): string {
    return this.#place.path;
  }

  /** The page waits for a reload. */
  get isOutdated(): boolean {
    return this.#reloader.outdated;
  }

  /** Call once the DOM is parsed. */
  start(): void {
    const settings = this.#settings;
    const connection = this.#connection;
    connection.messages.on(() => {
      if (settings.givesWay?.()) connection.abandon();
    });
    const sync = new Sync(connection, {
      token: settings.token,
      address: () => location.origin + this.address,
      base: settings.etag,
      viewer: !this.isEditMode,
      live: settings.live,
      isPlain: settings.isPlain,
      kindOf: settings.kindOf,
      following: () => this.#following(),
    });
    this.#sync = sync;
    this.#startSaver();
    startAlerts(connection, this, sync);
    if (this.isEditMode) startConflictsWhenNeeded(connection, sync);
    connection.messages.on((message) => this.#receive(message));
    connection.lost.on(() => this.#setHandler(undefined, connection.ended ? "closed" : "down"));
    theRecording().onError = (): void => this.#reportErrors();
    const swapAgain = followLoads(connection, {
      reload: () => this.#reloader.reloadSoon(),
      render: (run) => sync.changes.unobserved(run),
    });
    sync.patched.on(({ elements, update }) => {
      this.#reloader.outdated ||= sync.isBehind;
      if (update.fromDisk) this.#reloader.fileChanged();
      swapAgain();
      const detail = { seq: update.revision, source: update.fromDisk ? "disk" : "peer" } as const;
      this.#applied.emit({ ...detail, elements });
      if (!settings.isPlain) dispatch("sync-applied", detail);
    });
    addEventListener("pagehide", () => sync.flush());
    addEventListener("beforeunload", (event) => {
      sync.flush();
      if (this.#saver?.wouldLoseWork) event.preventDefault();
    });
    void this.#place.restore();
    connection.connect();
  }

  /** Saving comes with the part that lets the person change the page. That may load before the session starts, or after. */
  saveWith(start: StartSaver): void {
    this.#saverStart = start;
    this.#startSaver();
  }

  #startSaver(): void {
    if (this.#sync) this.#saver ??= this.#saverStart?.(this.#connection, this.#sync);
  }

  /** For a change that the page's scripts only take in on a load. */
  reloadSoon(): void {
    this.#reloader.reloadSoon();
  }

  snapshot(): string {
    const { changes } = this;
    if (!changes) throw new Error("the page is still loading; wait for clay.ready");
    changes.recording.flush();
    changes.kind.beforeSave?.();
    const mirror = new Mirror(changes.copy.root);
    mirror.stop();
    return mirror.html();
  }

  /** A script's own save. It includes what the script has just done, and before any input the whole page as it is. */
  async saveForScript(): Promise<SaveResult> {
    const recording = theRecording();
    const asItIs = recording.causes?.actedAt === undefined;
    if (!asItIs) recording.flush("person");
    if (!this.#saver) await this.#connection.whenOpen(CONNECT_PATIENCE_MS);
    if (asItIs) await this.#sync?.keepAll();
    return this.save();
  }

  async save(mode: SaveMode = "now"): Promise<SaveResult> {
    if (!this.isEditMode)
      return { ok: false, msg: "this page is open for viewing only", msgType: "error", code: "forbidden" };
    if (!this.#saver) await this.#connection.whenOpen(CONNECT_PATIENCE_MS);
    return this.#saver?.save(mode) ?? { ok: false, msg: "the page is still loading", msgType: "error" };
  }

  async settled(): Promise<void> {
    const pulled = this.#settings.live ? undefined : await this.#call({ type: "pull" }).catch(() => undefined);
    await this.#sync?.reach(pulled?.revision ?? this.#revision);
  }

  async undo(requestId?: string, options?: UndoOptions): Promise<UndoResult> {
    this.#sync?.flush();
    try {
      return (await this.#call<UndoResult>({ type: "undo", request: requestId, ...options })).result;
    } catch (error) {
      return { ok: false, msg: (error as Error).message };
    }
  }

  async upload(file: File): Promise<string> {
    return (await loadPart("upload")).upload(this.#settings.token, file);
  }

  isRendered(node: Node): boolean {
    return !this.changes?.copy.twinOf(node);
  }

  errors(): string[] {
    return [...(theRecording().errors ?? [])];
  }

  keepAlive(): Unsubscribe {
    return this.#reloader.hold();
  }

  async sendFrame(frame: Frame, afterSave?: boolean): Promise<Receipt> {
    return this.ask({ type: "wire", frame, afterSave });
  }

  async ask<Result>(message: object): Promise<Result> {
    return (await this.#call<Result>(message)).result;
  }

  follow(waiting: () => { ids: string[]; after: number }): void {
    this.#following = waiting;
  }

  async #call<T>(message: object): Promise<{ result: T; revision: number }> {
    if (!this.#connection.isOpen) await this.#connection.whenOpen(CONNECT_PATIENCE_MS);
    return this.#connection.call<T>(message);
  }

  #receive(message: Message): void {
    switch (message.type) {
      case "welcome":
        this.path = message.path;
        this.#revision = 0;
        // The file was renamed.
        if (this.#urlPath && this.#urlPath !== message.urlPath) {
          // A path that a script has pushed stays.
          if (location.pathname === this.address)
            history.replaceState(
              history.state,
              "",
              location.origin + message.urlPath + location.search + location.hash,
            );
          this.#place.path = message.urlPath;
          // In another folder, the page's addresses lead to other files.
          if (folderOf(this.#urlPath) !== folderOf(message.urlPath)) this.#reloader.reloadSoon();
        }
        if (message.elsewhere) this.#reloader.reloadSoon();
        this.#urlPath = message.urlPath;
        this.#reportErrors();
        break;
      case "handler":
        this.#setHandler(message.command, "open");
        break;
      case "state":
        this.#shared.emit(message);
        break;
      case "update":
        this.#reloader.outdated ||= message.reload === true;
        if (message.recopy) this.#place.unsaved.clear();
        if (message.fromDisk && !message.ops) this.#reloader.fileChanged();
        break;
      case "frames":
        this.#revision = Math.max(this.#revision, message.revision);
        for (const delivery of message.deliveries) this.#frames.emit(delivery);
        break;
      case "farewell":
        void this.#leave(message.why);
        break;
    }
  }

  /** The app keeps them for an agent that asks. Each welcome brings them up to date, so a lost call does no harm. */
  #reportErrors(): void {
    if (this.path) this.#connection.call({ type: "errors", errors: this.errors() }).catch(() => {});
  }

  #setHandler(command: string | undefined, link: Host["link"]): void {
    this.handler = command;
    this.link = link;
    this.#handlers.emit();
  }

  /** After a restart the tab hands in its unsaved work again, so only closing the file forces a save. */
  async #leave(why: "closed" | "restart"): Promise<void> {
    this.#sync?.flush();
    if (why === "closed" && this.path && this.#saver?.hasUnsavedWork) await this.#saver.save("now");
    else if (this.#saver?.isAutosaveDue) await this.#saver.save("auto");
    // With its last edit answered, the tab knows exactly what the app has.
    if (this.path) await this.#connection.call({ type: "pull" }).catch(() => undefined);
    this.#connection.close();
  }
}

/** Loads the view of choices with the first of them, and hands it the message that it has missed. */
function startConflictsWhenNeeded(connection: Connection, sync: Sync): void {
  let latest: Message | undefined;
  const stop = connection.messages.on(async (message) => {
    if (message.type !== "state") return;
    latest = message;
    if (!message.choices?.length) return;
    const part = await loadPart("conflicts").catch(() => undefined);
    if (!part || !latest) return;
    stop();
    part.startConflicts(connection, sync);
    connection.messages.emit(latest);
    latest = undefined;
  });
}
