/** Edits a run of text nodes in place, so that a caret in them stays. */

export interface TextEdit {
  from: number;
  to: number;
  text: string;
}

/** The offsets of the edits count in `old`. */
export function editText(nodes: CharacterData[], old: string, edits: TextEdit[]): void {
  if (nodes.reduce((length, node) => length + node.length, 0) !== old.length) {
    // The snapshot had to escape something, and the offsets count the escaped text.
    for (const [i, node] of nodes.entries()) node.data = i === 0 ? old : "";
  }
  for (const { from, to, text } of edits.toReversed()) {
    let start = 0;
    let pending: string | undefined = text;
    for (const node of nodes) {
      const length = node.length;
      let at = Math.max(from - start, 0);
      const count = Math.min(to - start, length) - at;
      start += length;
      if (at > length) continue;
      // Inserting first leaves a caret at the end of the old words behind the new ones.
      if (pending) node.insertData(at, pending);
      at += pending?.length ?? 0;
      pending = undefined;
      if (count > 0) node.deleteData(at, count);
    }
  }
}
