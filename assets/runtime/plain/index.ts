/** The runtime of a plain page, served as /_/plain.js. The source is the truth, and the page never hears of us. */

import { theRecording } from "../early/the-recording";
import { loadPart } from "../parts";
import { Session } from "../session";
import { Controls } from "./controls";
import { hideLayersFromCopies } from "./layers";
import { Staleness } from "./staleness";

const PAINT_PATIENCE_MS = 200;

const recording = theRecording();
const root = recording.served ?? document.documentElement;

const hasOwnRuntime = (): boolean =>
  ["clay", "hyperclay"].some((name) => Object.hasOwn(window, name) && isRuntime(Reflect.get(window, name)));
const isRuntime = (value: unknown): boolean =>
  typeof value === "object" && value !== null && ("ready" in value || "savePage" in value);

async function start(): Promise<void> {
  // Copying the page is work, so it waits for the first paint. A hidden tab paints nothing.
  await new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, document.hidden ? 0 : PAINT_PATIENCE_MS);
  });
  const token = root.getAttribute("savetoken") ?? "";
  const isViewed = new URLSearchParams(location.search).get("editmode") === "false" || root.hasAttribute("viewonly");
  const session = new Session({
    token,
    etag: root.getAttribute("documentetag") ?? "",
    isEditMode: token !== "" && !isViewed,
    live: true,
    isPlain: true,
    kindOf: (changes) => new Staleness(changes),
    givesWay: hasOwnRuntime,
  });
  const controls = session.isEditMode ? new Controls(session, hasOwnRuntime) : undefined;

  recording.missed = undefined;

  if (hasOwnRuntime()) {
    recording.listener ??= (): void => {};
    return;
  }
  recording.onMeasure = (): Promise<unknown> => {
    recording.onMeasure = undefined;
    return loadPart("measures").catch(() => {}); // without it, each patch reloads
  };
  if (recording.measures?.size) await recording.onMeasure();
  await controls?.resume();
  session.start();
  hideLayersFromCopies();
}

// `document.open` drops every listener, but no timer.
const startOnce = (): void => {
  if (document.readyState === "loading") return;
  clearInterval(timer);
  document.removeEventListener("DOMContentLoaded", startOnce);
  void start();
};
const timer = setInterval(startOnce, PAINT_PATIENCE_MS);
document.addEventListener("DOMContentLoaded", startOnce);
startOnce();
