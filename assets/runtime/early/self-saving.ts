/** The app puts this at the top of a page that names the runtime. */

import { followScripts } from "./follow";

document.currentScript?.remove();
followScripts();
