/** The app puts this at the top of a plain page. The runtime follows without holding anything up. */

import { followContentReads } from "./content-reads";
import { collectErrors } from "./errors";
import { followMeasures } from "./measures";
import { escapePolicy } from "./policy";
import { Reads } from "./reads";
import { startRecording } from "./recording";

/** Set by the build, for a page that has a Content-Security-Policy. */
declare const HAS_POLICY: boolean;

document.currentScript?.remove();
// Not import(): after that, some browsers refuse the page's import map.
const runtime = document.createElement("script");
runtime.src = `${location.origin}/_/plain.js${HAS_POLICY ? "?guarded" : ""}`;
document.documentElement.appendChild(runtime).remove();
const exemptions = HAS_POLICY ? escapePolicy() : undefined;
const recording = startRecording();
collectErrors(recording);
recording.exemptions = exemptions;
recording.reads = new Reads();
followContentReads(recording.reads);
recording.measures = followMeasures(recording, recording.reads);
