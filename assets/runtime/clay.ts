/** The page runtime, served as /_/clay.js: our own implementation of the ClayJS page API. */

import { dispatch } from "./emitter";
import { captureWhileParsing } from "./frozen";
import type { SaveResult } from "./host";
import { loadedPart, loadPart } from "./parts";
import { restorePlace } from "./scripts";
import { Session } from "./session";

declare global {
  interface Window {
    clayEditMode?: boolean;
  }
}

const RETRY_MS = 1000;

const root = document.documentElement;
const script = document.currentScript as HTMLScriptElement | null;
const options = new URL(script?.src ?? location.origin).searchParams;
const listed = (name: string): string[] =>
  options.getAll(name).flatMap((list) => list.split(",").map((item) => item.trim()));

function wantsEditMode(): boolean {
  const asked = new URLSearchParams(location.search).get("editmode");
  if (asked === "true" || asked === "false") return asked === "true";
  return !root.hasAttribute("viewonly") && (window.clayEditMode ?? true);
}

function toggleEditMode(isEditMode: boolean): void {
  const address = new URL(location.href);
  address.searchParams.set("editmode", String(!isEditMode));
  location.assign(address);
}

function saveOnRequest(save: () => Promise<SaveResult>): void {
  document.addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key?.toLowerCase() === "s") {
      event.preventDefault();
      void save();
    }
  });
  addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("[trigger-save]")) void save();
  });
}

function when(state: "interactive" | "complete", run: () => void): void {
  if (document.readyState === "complete" || document.readyState === state) queueMicrotask(run);
  else if (state === "interactive") document.addEventListener("DOMContentLoaded", run);
  else addEventListener("pageshow", run, { once: true }); // after every load listener
}

/** Resolves once the `editable` elements that the page has now can be typed in. */
async function startEditorWhenNeeded(session: Session): Promise<void> {
  const check = async (): Promise<void> => {
    if (!document.querySelector("[editable]")) return;
    observer.disconnect();
    try {
      (loadedPart("editor") ?? (await loadPart("editor"))).startEditable(session);
    } catch {
      setTimeout(check, RETRY_MS);
    }
  };
  const observer = new MutationObserver(check);
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ["editable"] });
  await check();
}

function install(): void {
  const plugins = listed("plugins");
  const token = root.getAttribute("savetoken") ?? "";
  const isEditMode = token !== "" && wantsEditMode();
  const session = new Session({
    token,
    etag: root.getAttribute("documentetag") ?? "",
    isEditMode,
    live: plugins.includes("sync"),
  });
  // The app sends this part along with the core, because `clay.wire` is there right after the tag.
  const requests = plugins.includes("wire") || plugins.includes("ask") ? loadedPart("wire") : undefined;
  const wire = requests?.createWire(session);
  const save = (): Promise<SaveResult> => session.save();
  const ready = Promise.withResolvers<unknown>();
  const clay = {
    ready: ready.promise,
    isEditMode,
    toggleEditMode: (): void => toggleEditMode(isEditMode),
    ...(wire && { wire }),
    ...(isEditMode && {
      save: Object.assign(save, { force: save }),
      getHTML: (): string => session.snapshot(),
      undoRequest: (id?: string): Promise<{ ok: boolean; msg: string }> =>
        session.undo(id).then(({ ok, msg }) => ({ ok, msg })),
    }),
  };
  Object.defineProperty(window, "clay", { value: clay, configurable: true, enumerable: true, writable: true });
  root.setAttribute("editmode", String(isEditMode));
  captureWhileParsing();

  when("interactive", async () => {
    if (isEditMode || wire || plugins.includes("sync")) session.start();
    if (isEditMode) {
      saveOnRequest(save);
      if (wire && plugins.includes("ask")) requests?.startAsk(session, wire);
    }
    // Opening a page changes no byte, whatever its scripts do to it on the way.
    when("complete", () => {
      session.loaded();
      restorePlace();
    });
    if (isEditMode && !listed("exclude").includes("richclay")) await startEditorWhenNeeded(session);
    ready.resolve(clay);
    dispatch("ready", { clay });
  });
}

// The app adds this script after one that names clayjs.com. It stands in only if that one failed to load.
if (script?.hasAttribute("data-htmlclay-standin")) script.remove();
if (!Object.hasOwn(window, "clay")) install();
