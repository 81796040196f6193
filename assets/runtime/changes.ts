/** Watches the page, keeps its copy, and knows how much the copy's unsent changes matter. */

import type { Author } from "./early/cause";
import type { Batch, Recording } from "./early/recording";
import { Intent } from "./intent";
import { Copy } from "./source/copy";
import { Mirror, type Splice } from "./source/mirror";
import { Rendering } from "./source/rendering";
import type { HeldSelection } from "./source/selection";
import type { Showing } from "./source/showing";

export interface Edit {
  splices: Splice[];
  intent: Intent;
}

/** What differs between a plain page and one that saves itself. */
export interface PageKind {
  /** Takes in changes of the page, and carries to the copy those that belong in the file. */
  take: (records: MutationRecord[], author: Author) => void;
  beforeSave?: () => void;
  beforePatch?: () => void;
  /** Whether the page's scripts have read the text that this node is part of. */
  hasRead?: (node: Node) => boolean;
  /** Finishes a patch, and says whether only a reload can make the page right. */
  needsReload: (showing: Showing) => boolean;
}

export class Changes {
  readonly copy: Copy;
  readonly mirror: Mirror;
  readonly rendering: Rendering;
  readonly kind: PageKind;
  /** Comes with the part that lets the person change the page. */
  holdSelection?: () => HeldSelection;
  intent: Intent = Intent.none;
  #isReported = false;

  /** `onWork` is called soon after a change that should be sent. */
  constructor(
    readonly recording: Recording,
    kindOf: (changes: Changes) => PageKind,
    private readonly onWork: () => void,
  ) {
    this.copy = new Copy(recording);
    this.mirror = new Mirror(this.copy.root);
    this.rendering = new Rendering(this.copy);
    this.kind = kindOf(this);
    const take = ({ records, author }: Batch): void =>
      this.kind.take(records, author === "parser" ? "rendering" : author);
    for (const batch of this.copy.earlier.splice(0)) take(batch);
    recording.listener = take;
  }

  /** Changes in an unwatched region are saved along, but are nobody's work. */
  get hasWork(): boolean {
    return this.intent >= Intent.unsaved;
  }

  /** Call with each change of the copy that the file should get. */
  edited(intent: Intent): void {
    if (intent <= this.intent && this.#isReported) return;
    this.intent = Math.max(this.intent, intent) as Intent;
    this.#isReported = true;
    queueMicrotask(() => {
      this.#isReported = false;
      if (this.intent > Intent.none) this.onWork();
    });
  }

  take(): Edit {
    this.recording.flush();
    const edit = { splices: this.mirror.refresh(), intent: this.intent };
    this.intent = Intent.none;
    return edit;
  }

  /** What `run` does to the page is neither work nor a script's doing. What the page's observers do about it is rendering. */
  unobserved(run: () => void): void {
    this.recording.flush();
    this.recording.causes?.enter("rendering");
    try {
      run();
    } finally {
      this.recording.skip();
    }
  }
}
