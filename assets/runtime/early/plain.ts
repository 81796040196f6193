/** The app puts this at the top of a plain page. The runtime follows without holding anything up. */

import { theRecording } from "./recording";

document.currentScript?.remove();
// Not import(): after that, some browsers refuse the page's import map.
const runtime = Object.assign(document.createElement("script"), { src: `${location.origin}/_/plain.js` });
document.documentElement.appendChild(runtime).remove();
theRecording();
