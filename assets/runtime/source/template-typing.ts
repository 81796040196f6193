/** Typing in a text that a library fills in. The file keeps its placeholders, and gains none. */

import type { Changes } from "../changes";
import { commonEnds } from "../common-ends";
import { intentAt } from "../regions";
import { textsIn } from "./marked-up";
import { childrenOf, elementAt, own, TAKES_WORK } from "./nodes";
import { isFilledIn, literalsIn, literalsShown, syntaxIn } from "./template-syntax";

/** It doesn't show, and no library takes braces with it between them for a placeholder. */
const WORD_JOINER = "\u2060";

export class TemplateTyping {
  /** What texts of the file were when the library read them. It goes on drawing from that. */
  readonly #asRead = new WeakMap<Node, string>();
  #fillsBraces: boolean | undefined;

  constructor(private readonly changes: Changes) {}

  /** Takes the person's changes. Carries typing beside a placeholder to the file's text, and returns the others. */
  carry(records: MutationRecord[]): MutationRecord[] {
    this.#defuseBraces(records);
    const node = records[0]?.target;
    if (!(node instanceof Text) || records.some(({ target }) => target !== node)) return records;
    const [twin, old] = [this.changes.copy.twinOf(node), records[0]?.oldValue ?? ""];
    if (!twin || !isFilledIn(twin.data, old)) return records;
    const { head, tail } = commonEnds(old, node.data);
    const template = spelledAs(twin.data, old);
    const piece = literalsShown(template, old)?.find(({ from, to }) => from <= head && old.length - tail <= to);
    if (!piece) return records;
    if (!this.#asRead.has(twin)) this.#asRead.set(twin, template);
    twin.data = template;
    twin.replaceData(piece.at + head - piece.from, old.length - tail - head, node.data.slice(head, node.length - tail));
    this.changes.edited(intentAt(node.parentElement));
    return [];
  }

  /** Takes a library's changes. Where it has filled in a text anew, that gets its twin and what was typed there again. */
  refill(records: MutationRecord[]): void {
    const { copy, recording } = this.changes;
    for (const element of new Set(records.map(({ target }) => elementAt(target)))) {
      const twin = copy.twinOf(element);
      if (!element || !twin || !own(element).closest(TAKES_WORK)) continue;
      const [nodes, copies] = [childrenOf(element), childrenOf(twin)];
      for (const [i, copied] of nodes.length === copies.length ? copies.entries() : []) {
        const node = nodes[i];
        if (!(node instanceof Text && copied instanceof Text) || !isFilledIn(copied.data, node.data)) continue;
        const pieces = literalsShown(this.#asRead.get(copied) ?? spelledAs(copied.data, node.data), node.data);
        const literals = literalsIn(copied.data);
        if (pieces?.length !== literals.length) continue;
        copy.link(node, copied);
        if (!this.#asRead.has(copied) || literalsShown(copied.data, node.data)) continue;
        const values = pieces.map(({ to }, k) => node.data.slice(to, pieces[k + 1]?.from ?? to));
        node.data = literals.map(({ text }, k) => text + values[k]).join("");
        recording.skip();
      }
    }
  }

  #defuseBraces(records: MutationRecord[]): void {
    // Braces that showed before are not read as a placeholder.
    const written = records.flatMap(({ type, target, addedNodes, oldValue }) =>
      type === "attributes" || oldValue?.includes("{{") ? [] : type === "childList" ? [...addedNodes] : target,
    );
    for (const text of new Set(written.flatMap((node) => (node instanceof Comment ? [] : textsIn(node))))) {
      if (!text.data.includes("{{") || !text.parentElement?.isContentEditable) continue;
      this.#fillsBraces ??= this.#hasFilledBraces();
      if (!this.#fillsBraces) return;
      for (const { index } of [...text.data.matchAll(/\{(?=\{)/g)].reverse()) text.insertData(index + 1, WORD_JOINER);
      this.changes.recording.skip();
    }
  }

  #hasFilledBraces(): boolean {
    const edited = this.changes.copy.twinOf(document.activeElement);
    const shown = syntaxIn([document.documentElement, ...(edited ? [edited] : [])]);
    return [...syntaxIn([this.changes.copy.root])].some(
      (part) => part.startsWith("ng-") || (/^(\{\{|v-|@)/.test(part) && !shown.has(part)),
    );
  }
}

/** Vue makes one space of each run. */
const spelledAs = (template: string, shown: string): string =>
  literalsShown(template, shown) ? template : template.replace(/[ \t\r\n]+/g, " ");
