import { element } from "../ui/dom";
import { type AnswerEvent, ROOT, SCHEMA_VERSION } from "./events";
import { Region } from "./region";

// The amount of text is limited by the app, which fails a request whose answer is too large.
const MAX_REGIONS = 1000;
const MAX_DEPTH = 32;

/** The protocol's rules for a consumer: which events count, and the tree of regions that they build. */
export class AnswerDocument {
  readonly root = new Region(ROOT);
  /** Regions whose text has changed. The renderer takes them out. */
  readonly changed = new Set<Region>();
  /** The `seq` of the last event that was applied. */
  cursor = -1;
  /** Set once the document has ended, with the reason if it failed. */
  ending?: { failure?: string };

  readonly #regions = new Map([[ROOT, this.root]]);
  #id?: string;

  /** Gives false, having changed nothing, for a replayed event or one that may not come now. */
  apply(event: AnswerEvent): boolean {
    if (this.ending || !(event.seq > this.cursor) || !this.#apply(event)) return false;
    this.cursor = event.seq;
    return true;
  }

  /** Has the text shown as it stands, with nothing held back, though no region is done. */
  interrupt(): void {
    for (const region of this.root.all()) {
      region.markdown.end();
      this.changed.add(region);
    }
  }

  #apply(event: AnswerEvent): boolean {
    switch (event.type) {
      case "doc-open":
        if (this.cursor >= 0 || event.schemaVersion !== SCHEMA_VERSION) return false;
        this.#id = event.id;
        return true;
      case "region":
        if (event.parent && this.#isWithin(event.parent, event.id)) return false;
        return this.#region(event.id, event) !== undefined;
      case "stream":
        return this.#write(this.#region(event.target), event.chunk);
      case "region-done":
        return this.#finish(this.#region(event.id));
      case "region-replace":
        return this.#replace(this.#region(event.id), event.body);
      case "doc-done":
        if ((this.#id ?? event.id) !== event.id) return false;
        this.ending = {};
        return this.#finish(this.root);
      case "error":
        if (event.recoverable) this.#warn(event.message, event.region);
        else this.ending = { failure: event.message };
        return true;
      default:
        return false;
    }
  }

  #write(region: Region | undefined, text: string): boolean {
    if (!region || region.done) return false;
    region.markdown.write(text);
    this.changed.add(region);
    return true;
  }

  #finish(region: Region | undefined): boolean {
    for (const inner of region?.all() ?? []) {
      if (inner.done) continue;
      inner.finish();
      this.changed.add(inner);
    }
    return region !== undefined;
  }

  #replace(region: Region | undefined, text: string): boolean {
    if (!region || region.parent?.done) return false;
    for (const inner of region.all()) {
      if (inner === region) continue;
      this.#regions.delete(inner.id);
      this.changed.delete(inner);
    }
    region.reset();
    return this.#write(region, text);
  }

  #warn(message: string, id = ROOT): void {
    (this.#regions.get(id) ?? this.root).element.append(element("p", { "data-htmd-note": "warning" }, message));
  }

  #isWithin(inner: string, outer: string): boolean {
    let id = inner;
    while (id && id !== outer) id = this.#regions.get(id)?.parent?.id ?? impliedParent(id);
    return id !== "";
  }

  /** Finds the region, or creates it with its missing ancestors if it may. */
  #region(
    id: string,
    declared: { parent?: string; tag?: string; attrs?: Record<string, string> } = {},
  ): Region | undefined {
    const known = this.#regions.get(id);
    if (known) return known;
    const missing = [id];
    let nearest = declared.parent ?? impliedParent(id);
    for (; nearest && !this.#regions.has(nearest); nearest = impliedParent(nearest)) missing.push(nearest);
    let region = this.#regions.get(nearest);
    if (!region || region.done) return undefined;
    if (region.depth + missing.length > MAX_DEPTH || this.#regions.size - 1 + missing.length > MAX_REGIONS) {
      this.ending = { failure: `it has more than ${MAX_REGIONS} regions, or more than ${MAX_DEPTH} levels of them` };
      return undefined;
    }
    for (const next of missing.reverse()) {
      region = next === id ? new Region(id, region, declared.tag, declared.attrs) : new Region(next, region);
      this.#regions.set(next, region);
    }
    return region;
  }
}

function impliedParent(id: string): string {
  return id.slice(0, Math.max(0, id.lastIndexOf(".")));
}
