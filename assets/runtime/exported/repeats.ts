/** In the export of a page that saves itself, this shows once what a load draws again, as view mode does. */

import { followScripts } from "../early/follow";
import { theRecording } from "../early/the-recording";
import { alone } from "../viewing";

document.currentScript?.remove();
followScripts();
addEventListener(
  "DOMContentLoaded",
  () => {
    theRecording().listener = alone(theRecording());
  },
  true,
);
