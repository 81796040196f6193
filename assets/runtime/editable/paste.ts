/** Pasted and dropped text and images. */
import type { Host } from "../host";
import { element } from "../ui/dom";
import { hideNotice, showNotice } from "../ui/notice";
import { holdOpen, insertAfter, isBlank, lineAt, removeBlock, unwrap } from "./blocks";
import { type Point, pointAfter, rangeBetween, select, selectionIn, startOf } from "./caret";
import { cleanBlocks, flatten, textBlocks } from "./clean";
import { edit } from "./journal";
import { setLink } from "./links";
import { clearSelection, paragraphAtCaret, splitOff, splitsAt } from "./paragraphs";
import { elementAt, hasToken, regionOf } from "./region";

export function handlePaste(host: Host): void {
  addEventListener("paste", (event) => {
    const region = regionOf(event.target);
    if (!region || !event.clipboardData || event.defaultPrevented) return;
    event.preventDefault();
    receive(host, region, event.clipboardData);
  });
  // The browser announces dropped text as an edit, but not dropped files.
  document.addEventListener("beforeinput", (event) => {
    const region = regionOf(event.target);
    if (!region || event.inputType !== "insertFromDrop" || !event.dataTransfer) return;
    event.preventDefault();
    receive(host, region, event.dataTransfer);
  });
  addEventListener("dragover", (event) => {
    if (regionOf(event.target) && event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const region = regionOf(event.target);
    const { dataTransfer, clientX, clientY } = event;
    if (!region || !dataTransfer?.files.length || event.defaultPrevented) return;
    // An image that is dragged within the page is moved, not stored again.
    if (dataTransfer.types.includes("text/html")) return;
    event.preventDefault();
    const position = document.caretPositionFromPoint(clientX, clientY);
    const inside = position && region.contains(position.offsetNode);
    select(
      inside
        ? { node: position.offsetNode, offset: position.offset }
        : { node: region, offset: region.childNodes.length },
    );
    receive(host, region, dataTransfer);
  });
}

function receive(host: Host, region: HTMLElement, data: DataTransfer): void {
  const text = data.getData("text/plain");
  const rich = cleanBlocks(data.getData("text/html"));
  // A word processor also offers a picture of the copied text.
  if (data.files.length && !rich.some((block) => block.textContent?.trim())) {
    void insertImages(host, region, [...data.files]);
    return;
  }
  const blocks = rich.length ? rich : textBlocks(text);
  if (!blocks.length) return;
  edit(region, "insertFromPaste", () => {
    if (selectionIn(region)?.collapsed === false && /^https?:\/\/\S+$/.test(text)) return setLink(region, text);
    const caret = clearSelection(region);
    if (caret) select(insert(region, caret, blocks, text));
  });
}

/** Inserts as much of the structure of `blocks` as the place can hold, and gives the point after it. */
function insert(region: HTMLElement, caret: Point, blocks: HTMLElement[], text: string): Point {
  const around = elementAt(caret.node);
  if (around?.closest("pre")) return insertInline(region, caret, new Text(text.replace(/\r\n?/g, "\n")));
  if (around?.closest("a")) {
    for (const link of blocks.flatMap((block) => [...block.querySelectorAll("a")])) unwrap(link);
  }
  const onePhrase = blocks.length === 1 && blocks[0].matches("p");
  const { container, nodes } = lineAt(region, caret);
  const needsParagraph = container === region && nodes.every(isBlank);
  if (splitsAt(region, caret) && (!onePhrase || needsParagraph)) return insertBlocks(region, caret, blocks);
  return insertInline(
    region,
    caret,
    flatten(blocks, () => (hasToken(region, "single-line") ? " " : element("br"))),
  );
}

function insertInline(region: HTMLElement, caret: Point, content: Node): Point {
  const { nodes } = lineAt(region, caret);
  const placeholder = nodes.every(isBlank) ? nodes.filter((node) => node.nodeName === "BR").pop() : undefined;
  const last = content instanceof DocumentFragment ? content.lastChild : content;
  if (!last) return caret;
  rangeBetween(caret).insertNode(content);
  placeholder?.remove();
  return pointAfter(last);
}

function insertBlocks(region: HTMLElement, at: Point, pasted: HTMLElement[]): Point {
  const [head, caret] = paragraphAtCaret(region, at);
  const blocks = head.matches("li") ? pasted.flatMap(asItems) : pasted;
  const tail = splitOff(head, caret);
  const continues = (block?: HTMLElement): block is HTMLElement => !!block?.matches("p,li");

  let end: Node = head;
  if (continues(blocks[0])) {
    if (isBlank(head)) head.replaceChildren();
    head.append(...(blocks.shift()?.childNodes ?? []));
  }
  const last = blocks.at(-1);
  if (continues(last) && !isBlank(tail)) {
    end = last.lastChild ?? end;
    tail.prepend(...(blocks.pop()?.childNodes ?? []));
  } else {
    end = last ?? end;
    while (end.lastChild) end = end.lastChild;
  }
  insertAfter(head, ...blocks);
  if (isBlank(head)) removeBlock(region, head);
  if (isBlank(tail) && !last?.matches("table,hr,pre")) removeBlock(region, tail);
  else holdOpen(tail);
  return pointAfter(end);
}

function asItems(block: HTMLElement): HTMLElement[] {
  if (block.matches("ul,ol")) return [...block.querySelectorAll<HTMLElement>(":scope > li")];
  return [element("li", {}, ...(block.matches("p") ? block.childNodes : [block]))];
}

async function insertImages(host: Host, region: HTMLElement, files: File[]): Promise<void> {
  // A live range keeps the place while the person and others go on editing.
  const place = selectionIn(region);
  if (!place) return;
  const release = host.keepAlive();
  for (const file of files) {
    const key = `upload ${file.name}`;
    try {
      if (!file.type.startsWith("image/")) throw new Error("Only images can be added to the text.");
      showNotice(key, { tone: "info", sticky: true, text: `Adding ${file.name}…` });
      const image = element("img", { src: await host.upload(file), alt: file.name.replace(/\.\w+$/, "") });
      if (!region.isConnected) throw new Error("Its place in the page is gone.");
      edit(region, "insertFromPaste", () => placeImage(region, place, image));
      hideNotice(key);
    } catch (error) {
      showNotice(key, { tone: "error", sticky: true, text: `${file.name} was not added. ${(error as Error).message}` });
    }
  }
  release();
}

function placeImage(region: HTMLElement, place: Range, image: HTMLImageElement): void {
  const selection = selectionIn(region);
  const stillThere = [Range.START_TO_START, Range.END_TO_END].every(
    (how) => selection?.compareBoundaryPoints(how, place) === 0,
  );
  const caret = (stillThere && clearSelection(region)) || startOf(place);
  const after = stillThere ? insert(region, caret, [element("p", {}, image)], "") : insertInline(region, caret, image);
  place.setEnd(after.node, after.offset);
  place.collapse();
  if (stillThere) select(after);
}
