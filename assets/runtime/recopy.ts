/** All of saving that a plain page needs, after a save by its own code. */

export { copyAll } from "./source/copy-all";
