/** The part of the runtime for a page that saves itself, while it is only viewed. It shows what was saved as edit mode does. */

import type { Changes, PageKind } from "./changes";
import type { Batch, Recording } from "./early/recording";
import { Copy } from "./source/copy";
import { Rendering } from "./source/rendering";
import { Repeats } from "./source/repeats";
import { TemplateFields } from "./source/template-fields";
import { changesTemplates } from "./source/template-patches";
import { Templates } from "./source/templates";

type Page = Pick<Changes, "copy" | "rendering" | "recording">;

/** Gives the function that takes in the page's changes. */
function follower(page: Page): (records: MutationRecord[]) => void {
  const { copy, rendering, recording } = page;
  const repeats = new Repeats(copy, recording);
  const fields = new TemplateFields(page, new Templates(copy, recording.reads));
  return (records) => {
    repeats.join(records, () => rendering.take(records));
    fields.link(records);
  };
}

/** Adds that to a page that follows its file. */
export function extend(changes: Changes, following: PageKind): PageKind {
  return {
    take: follower(changes),
    needsReload: (showing) =>
      changesTemplates(changes.copy, changes.recording.reads, showing) || following.needsReload(showing),
  };
}

/** Does it for a page that doesn't. Returns the listener for its later changes. */
export function alone(recording: Recording): (batch: Batch) => void {
  const copy = new Copy(recording);
  const take = follower({ copy, rendering: new Rendering(copy), recording });
  for (const { records } of copy.earlier.splice(0)) take(records);
  return ({ records }) => take(records);
}
