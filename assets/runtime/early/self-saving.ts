/** The app puts this at the top of a page that names the runtime. */

import { followArrivals } from "./arrivals";
import { type Causes, followCauses } from "./cause";
import { followElements } from "./elements";
import { theRecording } from "./recording";

document.currentScript?.remove();
const recording = theRecording();
followCauses(recording);
followArrivals(recording.causes as Causes);
followElements(recording.causes as Causes);
