import type { Changes } from "../changes";
import { Keeper } from "./keeper";
import { keepSpacesPlain } from "./propped";
import type { Templates } from "./templates";

/** Makes the copy the page as it is, rendering and all, but for these templates. */
export function copyAll({ copy, recording }: Changes, templates?: Templates): void {
  recording.flush();
  new Keeper(copy, templates).all();
  keepSpacesPlain(copy);
}
