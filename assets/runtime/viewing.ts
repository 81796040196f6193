/** The part of the runtime for a page that saves itself, while it is only viewed. It shows what was saved as edit mode does. */

import type { Changes, PageKind } from "./changes";
import type { Batch, Recording } from "./early/recording";
import { Copy } from "./source/copy";
import { isOutdated } from "./source/outdated";
import { Rendering } from "./source/rendering";
import { Repeats } from "./source/repeats";
import { TemplateFields } from "./source/template-fields";
import { Templates } from "./source/templates";

class Viewer {
  readonly fields: TemplateFields;
  readonly #repeats: Repeats;

  constructor(private readonly page: Pick<Changes, "copy" | "rendering" | "recording">) {
    this.#repeats = new Repeats(page);
    this.fields = new TemplateFields(page, new Templates(page.copy, page.recording.reads));
  }

  take(records: MutationRecord[]): void {
    this.fields.release(records);
    this.#repeats.join(records, (due) => this.page.rendering.take(due));
    this.fields.link(records);
    this.#repeats.voidFigures();
  }
}

/** For a page that follows its file. */
export function extend(changes: Changes): PageKind {
  const viewer = new Viewer(changes);
  return {
    take: (records) => viewer.take(records),
    needsReload: (showing) => isOutdated(changes, viewer.fields, showing),
  };
}

/** For one that doesn't. Returns the listener for its later changes. */
export function alone(recording: Recording): (batch: Batch) => void {
  const copy = new Copy(recording);
  const viewer = new Viewer({ copy, rendering: new Rendering(copy), recording });
  for (const { records } of copy.earlier.splice(0)) viewer.take(records);
  return ({ records }) => viewer.take(records);
}
