/** The ask panel and the Edit text switch. They come with the first sign of a person; until then the page is as it was written. */

import { storageKey } from "../address";
import { shortcutOf } from "../early/shortcuts";
import { theRecording } from "../early/the-recording";
import { loadPart } from "../parts";
import type { Session } from "../session";

export class Controls {
  #starting: Promise<void> | undefined;
  #areThere = false;

  constructor(
    private readonly session: Session,
    areUnwanted: () => boolean,
  ) {
    const arrive = async (event: Event): Promise<void> => {
      if (this.#areThere || !event.isTrusted || areUnwanted()) return;
      const key = shortcutOf(event);
      if (key === "j") event.preventDefault();
      await this.#start();
      // The key that brought them is theirs.
      if (key && this.#areThere && (key === "j" || !event.defaultPrevented))
        dispatchEvent(new KeyboardEvent("keydown", event));
    };
    for (const type of ["pointermove", "pointerdown", "keydown"]) addEventListener(type, arrive, true);
    for (const [event] of theRecording().missed ?? []) if (event instanceof UIEvent) void arrive(event);
  }

  /** After a reload they carry on at once. The panel has to name its requests before the socket connects. */
  async resume(): Promise<void> {
    try {
      const wasInUse = (name: string): unknown => sessionStorage.getItem(storageKey(name));
      if (["ask", "wire", "retype"].some(wasInUse)) await this.#start();
    } catch {
      // Storage is forbidden, so nothing was kept.
    }
  }

  #start(): Promise<void> {
    const { session } = this;
    this.#starting ??= Promise.all([loadPart("wire"), loadPart("retype")]).then(
      ([requests, { startRetyping }]) => {
        requests.startAsk(session, requests.createWire(session));
        startRetyping(session);
        this.#areThere = true;
      },
      () => {
        this.#starting = undefined;
      },
    );
    return this.#starting;
  }
}
