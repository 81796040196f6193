/**
 * Each load marks the first slide or tab with a class, and a key or a click moves that on. Saved, it would be
 * on two of them after the next load.
 */

import type { Reads } from "../early/reads";
import type { Copy } from "./copy";
import { listAt, own, parentOf } from "./nodes";

const namesIn = (value: string | null): string[] => value?.match(/\S+/g) ?? [];
const classesOf = (element: Node): string[] => [...own(element as Element).classList];

export class MovingClasses {
  /** Classes that the file has, and that the load has set all the same. */
  readonly #setAgain = new WeakMap<Node, string[]>();

  constructor(
    private readonly copy: Copy,
    private readonly reads: Reads,
  ) {}

  /** Takes what the load has done. */
  note(records: MutationRecord[]): void {
    for (const { target, attributeName, oldValue } of records) {
      if (attributeName !== "class" || !this.copy.twinOf(target)) continue;
      const added = classesOf(target).filter((name) => !namesIn(oldValue).includes(name));
      this.#setAgain.set(target, [...(this.#setAgain.get(target) ?? []), ...added]);
    }
  }

  /** Takes what an action has done, and leaves out the classes of the elements that such a class has left or reached. */
  without(records: MutationRecord[]): MutationRecord[] {
    const before = new Map<Node, string[]>();
    for (const { target, attributeName, oldValue } of records)
      if (attributeName === "class" && !before.has(target)) before.set(target, namesIn(oldValue));
    const [left, reached] = [new Map<string, Node[]>(), new Map<string, Node[]>()];
    for (const [element, old] of before) {
      const now = classesOf(element);
      for (const name of now) if (!old.includes(name)) listAt(reached, name).push(element);
      for (const name of old) if (!now.includes(name) && this.#isLoads(element, name)) listAt(left, name).push(element);
    }
    const passed = new Set([...left].flatMap(([name, from]) => reached.get(name)?.concat(from) ?? []));
    return records.filter(({ target, attributeName }) => attributeName !== "class" || !passed.has(target));
  }

  /** Whether each load sets this class, without looking for one that has it. */
  #isLoads(element: Node, name: string): boolean {
    const twin = this.copy.twinOf(element);
    if (!twin || (classesOf(twin).includes(name) && !this.#setAgain.get(element)?.includes(name))) return false;
    for (let root = parentOf(element); root; root = parentOf(root)) {
      if ([...(this.reads.of.get(root)?.keys() ?? [])].some((what) => what.includes(`.${name}`))) return false;
    }
    return true;
  }
}
