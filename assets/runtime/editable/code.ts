/** Tab and Shift+Tab in a block of code. */

const INDENT = "  ";

/** Indents the lines that the range has something of, or takes one indentation off each. */
export function shiftCode(code: HTMLElement, range: Range, back: boolean): void {
  const starts: [node: Text, offset: number][] = [];
  const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  let startsLine = true;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.nodeName === "BR") startsLine = true;
    if (!(node instanceof Text) || !node.length) continue;
    const offsets = [...node.data.matchAll(/\n(?=.|\n)/g)].map(({ index }) => index + 1);
    for (const offset of startsLine ? [0, ...offsets] : offsets) {
      const side = range.comparePoint(node, offset);
      const isAtEnd = !range.collapsed && node === range.endContainer && offset === range.endOffset;
      const isAtStart = node === range.startContainer && offset === range.startOffset;
      if (side < 0 || isAtStart) starts.length = 0;
      if (side <= 0 && !isAtEnd) starts.push([node, offset]);
    }
    startsLine = node.data.endsWith("\n");
  }
  for (const [node, offset] of starts.reverse()) {
    const head = node.data.slice(offset, offset + INDENT.length);
    if (back) node.deleteData(offset, /^(\t| *)/.exec(head)?.[0].length ?? 0);
    else if (!head.startsWith("\n")) node.insertData(offset, INDENT);
  }
}
