/** What an exported page gets in place of /_/clay.js: the page API, in view mode for good. */

import { dispatch } from "../emitter";
import type { SaveResult } from "../host";
import type { Handle, Snapshot, Wire } from "../wire/types";

const READ_ONLY = "This is an exported copy of the page. It can't be changed.";

function refusedRequest(): Handle {
  const ended: Snapshot = {
    id: "",
    type: "wire/request",
    state: "error",
    text: "",
    error: READ_ONLY,
    startedAt: Date.now(),
    helper: null,
    result: null,
    errorCode: null,
    errorDetails: null,
    errorSource: "client",
  };
  return {
    id: ended.id,
    state: ended.state,
    answer: "",
    done: Promise.resolve(ended),
    changed: Promise.resolve(false),
    cancel: (): boolean => false,
    async *[Symbol.asyncIterator](): AsyncGenerator<never> {},
  };
}

const wire: Wire = {
  send: refusedRequest,
  attach: (): undefined => undefined,
  cancel: (): boolean => false,
  get: (): undefined => undefined,
  list: (): Snapshot[] => [],
  isBusy: (): boolean => false,
  on: () => (): void => {},
};

/** What is entered in a `persist` control would look saved, and not be. */
function lockControls(): void {
  const refuse = (event: Event): void => {
    const control = event.target instanceof Element && event.target.closest("[persist]");
    if (control && !(event instanceof KeyboardEvent && (event.key === "Tab" || event.ctrlKey || event.metaKey)))
      event.preventDefault();
  };
  addEventListener("beforeinput", refuse, true);
  addEventListener("click", refuse, true);
  for (const type of ["mousedown", "keydown"]) {
    addEventListener(
      type,
      (event) => (event.target as Element).matches?.("select, [type=range], [type=date]") && refuse(event),
      true,
    );
  }
}

export function standInForClay(): void {
  if (Object.hasOwn(window, "clay")) return;
  const save = async (): Promise<SaveResult> => ({ ok: false, msg: READ_ONLY, msgType: "skipped" });
  const clay = {
    ready: new Promise((resolve) => {
      const announce = (): void => {
        resolve(clay);
        dispatch("ready", { clay });
      };
      if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", announce);
      else setTimeout(announce);
    }),
    isEditMode: false,
    toggleEditMode: (): void => {},
    save: Object.assign(save, { force: save }),
    export: async (): Promise<unknown> => ({ ...(await save()), leftOut: [] }),
    wire,
  };
  Reflect.set(window, "clay", clay);
  document.documentElement.setAttribute("editmode", "false");
  lockControls();
}
