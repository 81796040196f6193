/** The page runtime, served as /_/clay.js: our own implementation of the ClayJS page API. */

import type { PageKind } from "./changes";
import { startRecording } from "./early/recording";
import { dispatch } from "./emitter";
import type { SaveResult } from "./host";
import { loadedPart, loadPart } from "./parts";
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

function whenParsed(run: () => void): void {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", run);
  else queueMicrotask(run);
}

/** For a page whose part could not be loaded. Only a reload is sure to show an edit there. */
const WITHOUT_PART: PageKind = { take: (): void => {}, needsReload: (): boolean => true };

/** Keeps trying while the app is away. */
async function loadSurely(name: "saving" | "undo" | "editor"): Promise<void> {
  while (!(await loadPart(name).catch(() => undefined))) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
}

/** Starts Undo, and the editor once the page has an `editable`. */
function startWriting(session: Session): Promise<void> | undefined {
  let editor: Promise<void> | undefined;
  loadedPart("undo")?.startUndo(session);
  loadedPart("undo")?.enableRegions(() => {
    editor ??= loadSurely("editor").then(() => loadedPart("editor")?.startEditable(session));
  });
  return editor;
}

function install(): void {
  const recording = startRecording();
  const plugins = listed("plugins");
  const token = root.getAttribute("savetoken") ?? "";
  const isEditMode = token !== "" && wantsEditMode();
  const session = new Session({
    token,
    etag: root.getAttribute("documentetag") ?? "",
    isEditMode,
    live: plugins.includes("sync"),
    isPlain: false,
    kindOf: (changes) => loadedPart(isEditMode ? "saving" : "viewing")?.extend(changes) ?? WITHOUT_PART,
  });
  // The app sends this part along with the core, because `clay.wire` is there right after the tag.
  const requests = plugins.includes("wire") || plugins.includes("ask") ? loadedPart("wire") : undefined;
  const wire = requests?.createWire(session);
  const save = (): Promise<SaveResult> => session.saveForScript();
  const ready = Promise.withResolvers<unknown>();
  const clay = {
    ready: ready.promise,
    isEditMode,
    toggleEditMode: (): void => toggleEditMode(isEditMode),
    export: (): Promise<unknown> => loadPart("export").then((part) => part.exportPage(session)),
    ...(wire && { wire }),
    ...(isEditMode && {
      save: Object.assign(save, { force: save }),
      keep: (change: () => void): void => {
        recording.flush();
        change();
        recording.flush("person");
      },
      getHTML: (): string => session.snapshot(),
      undoRequest: (id?: string): Promise<{ ok: boolean; msg: string }> =>
        session.undo(id).then(({ ok, msg }) => ({ ok, msg })),
    }),
  };
  Object.defineProperty(window, "clay", { value: clay, configurable: true, enumerable: true, writable: true });
  root.setAttribute("editmode", String(isEditMode));

  const part = isEditMode
    ? loadSurely("saving").then(() => loadedPart("saving")?.startSaving(session))
    : loadPart("viewing").catch(() => {});
  const undo = isEditMode && !listed("exclude").includes("richclay") && loadSurely("undo");
  const loadEditor = (): unknown => document.querySelector("[editable]") && loadSurely("editor");
  if (undo) loadEditor();
  whenParsed(async () => {
    await part;
    if (isEditMode || wire || plugins.includes("sync")) session.start();
    else recording.listener = loadedPart("viewing")?.alone(recording) ?? ((): void => {});
    if (isEditMode) {
      loadedPart("saving")?.saveOnRequest(session);
      if (wire && plugins.includes("ask")) requests?.startAsk(session, wire);
    }
    if (undo) {
      await Promise.all([undo, loadEditor()]);
      await startWriting(session);
    }
    ready.resolve(clay);
    dispatch("ready", { clay });
  });
}

// The app adds this script after one that names clayjs.com. It stands in only if that one failed to load.
if (script?.hasAttribute("data-htmlclay-standin")) script.remove();
if (!Object.hasOwn(window, "clay")) install();
