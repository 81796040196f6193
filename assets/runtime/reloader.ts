/** Reloads the page when no patch can make it right, at a moment when that loses nothing. */

import { reloadAt } from "./address";
import type { Unsubscribe } from "./host";
import { loadedPart, loadPart } from "./parts";
import type { Place } from "./place";

/** A reload waits for the person to pause this long, longer in the midst of writing, and a moment for more changes. */
const IDLE_MS = 700;
const WRITING_MS = 2500;
const GATHER_MS = 20;
const RETRY_MS = 100;
const PATIENCE_MS = 3000;

export class Reloader {
  /** The page's scripts are not those of the file any more. */
  outdated = false;
  #holds = 0;
  #busyUntil = 0;
  #refusedSince: number | undefined;
  #hasExplained = false;
  #timer: number | undefined;

  /** `isSaved` says that the file has all of the person's work. */
  constructor(
    private readonly place: Place,
    private readonly isSaved: () => boolean,
  ) {
    const noteInput = (event: Event): void => {
      this.#busyUntil = performance.now() + ((event as InputEvent).data ? WRITING_MS : IDLE_MS);
    };
    // Not passive: Angular's zone.js would make all later listeners of the event so.
    for (const type of ["keydown", "pointerdown", "beforeinput", "input", "wheel"])
      addEventListener(type, noteInput, true);
  }

  /** A reload gets the file, so it only helps once the change is there. */
  fileChanged(): void {
    if (this.outdated) this.reloadSoon();
  }

  hold(): Unsubscribe {
    let held = true;
    this.#holds++;
    return () => {
      if (held) this.#holds--;
      held = false;
    };
  }

  reloadSoon(delayMs = GATHER_MS): void {
    this.outdated = true;
    clearTimeout(this.#timer);
    loadPart("place").catch(() => {}); // the next attempt tries again
    this.#timer = setTimeout(() => {
      const store = loadedPart("place")?.storePlace;
      const isFree = store && this.#holds === 0 && performance.now() >= this.#busyUntil;
      const isStored = isFree && this.isSaved() && store(this.place);
      if (isStored) return reloadAt(this.place.path);
      if (isFree && isStored === false) this.#explain();
      else if (this.#holds === 0 && this.#busyUntil > performance.now() + IDLE_MS)
        loadedPart("place")?.announceReload();
      this.reloadSoon(RETRY_MS);
    }, delayMs);
  }

  #explain(): void {
    this.#refusedSince ??= performance.now();
    if (this.#hasExplained || (performance.now() - this.#refusedSince < PATIENCE_MS && !this.isSaved())) return;
    this.#hasExplained = true;
    loadedPart("place")?.offerReload(this.place, this.isSaved());
  }
}
