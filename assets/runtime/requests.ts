/** The part of the runtime that talks to programs: `clay.wire`, and the ask panel on top of it. */

export { startAsk } from "./ask";
export { createWire } from "./wire";
