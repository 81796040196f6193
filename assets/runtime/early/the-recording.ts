/** How the runtime and its parts reach what the script at the top of the page has started. */

import type { Recording } from "./recording";

export const RECORDING = Symbol.for("htmlclay.recording");

export const theRecording = (): Recording => Reflect.get(self, RECORDING);
