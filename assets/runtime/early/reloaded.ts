/** The app puts this at the top of a page that we reload while the caret is in a text. */

import { holdKeys } from "./keys";

document.currentScript?.remove();
holdKeys(true);
