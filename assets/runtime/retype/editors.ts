/** The page's own `contenteditable` elements. In design mode they get no events, since the whole page is the editor. */

import type { Copy } from "../source/copy";
import { withPlainSpaces } from "../source/marked-up";
import { closest, textOf } from "../source/nodes";

export const editorAround = (node: Node): Element | null =>
  closest(node, "[contenteditable]:not([contenteditable=false i])");

/** Whether the node is in an editor with no text of the file to retype. That one has to work as ever. */
export function isInOwnEditor(copy: Copy | undefined, node: unknown): boolean {
  const editor = node instanceof Node && editorAround(node);
  if (!editor) return false;
  const twin = copy?.twinOf(editor);
  return !twin || !textOf(twin).trim() || withPlainSpaces(textOf(twin)) !== withPlainSpaces(textOf(editor));
}
