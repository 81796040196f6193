/** The part of the runtime for a page that saves itself, while it is only viewed. It shows what was saved as edit mode does. */

import type { Changes, PageKind } from "./changes";
import type { Batch, Recording } from "./early/recording";
import { Copy } from "./source/copy";
import { Rendering } from "./source/rendering";
import { Repeats } from "./source/repeats";
import { changesTemplates } from "./source/template-patches";

/** Adds that to a page that follows its file. */
export function extend({ copy, recording }: Changes, following: PageKind): PageKind {
  const repeats = new Repeats(copy, recording);
  return {
    ...following,
    take: (records, author) => repeats.join(records, () => following.take(records, author)),
    needsReload: (showing) => changesTemplates(copy, recording.reads, showing) || following.needsReload(showing),
  };
}

/** Does it for a page that doesn't. Returns the listener for its later changes. */
export function alone(recording: Recording): (batch: Batch) => void {
  const copy = new Copy(recording);
  const [repeats, rendering] = [new Repeats(copy, recording), new Rendering(copy)];
  const take = ({ records }: Batch): void => void repeats.join(records, () => rendering.take(records));
  for (const batch of copy.earlier.splice(0)) take(batch);
  return take;
}
