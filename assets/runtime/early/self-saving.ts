/** The app puts this at the top of a page that names the runtime. */

import { followCauses } from "./cause";
import { theRecording } from "./recording";

document.currentScript?.remove();
followCauses(theRecording());
