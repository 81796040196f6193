/** The app puts this at the top of a plain page. The runtime follows without holding anything up. */

import { followContentReads } from "./content-reads";
import { collectErrors } from "./errors";
import { followMeasures } from "./measures";
import { escapePolicy } from "./policy";
import { Reads } from "./reads";
import { startRecording } from "./recording";
import { shortcutOf } from "./shortcuts";

/** Set by the build, for a page that has a Content-Security-Policy. */
declare const HAS_POLICY: boolean;

document.currentScript?.remove();
const exemptions = HAS_POLICY ? escapePolicy() : undefined;
// Not import(): after that, some browsers refuse the page's import map.
const runtime = document.createElement("script");
const address = `${location.origin}/_/plain.js${HAS_POLICY ? "?guarded" : ""}`;
// Firefox reads ahead, and demands trusted types before it has come to the policy.
runtime.src = exemptions?.parser?.createScriptURL(address) ?? address;
// Now, since later the page would see it come, and could refuse it.
document.documentElement.appendChild(runtime).remove();
const recording = startRecording();
recording.served = document.documentElement;
recording.missed = [];
const miss = (event: Event): void => {
  if (!recording.missed || !event.isTrusted) return;
  recording.missed.push([event, event.composedPath()[0]]);
  if (shortcutOf(event) === "j") event.preventDefault();
};
for (const type of ["input", "keydown", "pointerdown", "scroll", "toggle"]) addEventListener(type, miss, true);
collectErrors(recording);
recording.exemptions = exemptions;
recording.reads = new Reads();
followContentReads(recording.reads);
recording.measures = followMeasures(recording, recording.reads);
