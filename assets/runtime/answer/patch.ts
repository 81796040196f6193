/** Makes the children of `parent`, from index `from`, equal to `wanted`. What can stay does, so a selection survives. */
export function patchChildren(parent: Node, from: number, wanted: Node[]): void {
  const present = Array.from(parent.childNodes).slice(from);
  for (const [index, node] of wanted.entries()) {
    if (index < present.length) patchNode(present[index], node);
    else parent.appendChild(node);
  }
  for (const node of present.slice(wanted.length)) node.remove();
}

function patchNode(present: ChildNode, wanted: Node): void {
  if (present.isEqualNode(wanted)) return;
  // A component that the person has used keeps its state.
  if (present instanceof HTMLElement && "htmdUsed" in present.dataset && wanted instanceof HTMLElement) {
    if (present.dataset.htmd === wanted.dataset.htmd) {
      present.append(...Array.from(wanted.childNodes).slice(present.childNodes.length));
      return;
    }
  }
  if (present instanceof Text && wanted instanceof Text && wanted.data.startsWith(present.data)) {
    present.appendData(wanted.data.slice(present.length));
  } else if (present.cloneNode().isEqualNode(wanted.cloneNode())) {
    patchChildren(present, 0, Array.from(wanted.childNodes));
  } else {
    present.replaceWith(wanted);
  }
}
