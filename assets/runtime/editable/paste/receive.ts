/** Picks, among what a paste or a drop offers, the form that says most. */
import type { Host } from "../../host";
import { loadedPart, loadPart } from "../../parts";
import { elementAt } from "../../source/nodes";
import { element } from "../../ui/dom";
import { hideNotice, showNotice } from "../../ui/notice";
import { endOf, select, selectionIn, startOf } from "../caret";
import { clearSelection } from "../deleting";
import { edit } from "../edit";
import { setLink } from "../links";
import { cellAtCaret } from "../tables";
import { asWritten } from "./addresses";
import { type Cleaned, cleanHtml, MISSING_PICTURE } from "./clean";
import { insertClip, insertInline } from "./insert";
import { type Clip, keptClip, sharedClip } from "./own";
import { isGrid, isMarkdown, textBlocks, textTable } from "./text";

const MAX_LENGTH = 20_000_000;

export function receive(host: Host, region: HTMLElement, data: DataTransfer, asPlainText = false): void {
  const text = data.getData("text/plain").replace(/\r\n?/g, "\n");
  const html = asPlainText ? "" : data.getData("text/html");
  const range = selectionIn(region);
  if (!range) return;
  hideNotice("paste");
  const paste = (change: () => void): void => edit(region, "insertFromPaste", change);
  const own = keptClip(html);
  const shared = html && !own ? sharedClip(data) : undefined;
  const inCode = elementAt(range.startContainer)?.closest("pre, code");
  const isOverWords = /^(?!https?:)\s*\S/.test(range.toString());
  if (inCode && text && !own?.isWhole) {
    paste(() => insertCode(region, inCode.closest("pre") ? text : text.replaceAll("\n", " ")));
  } else if (own) {
    paste(() => insertClip(region, own));
  } else if (shared) {
    void insertLater(host, region, async () => (await shared) ?? withStoredPictures(host, cleanHtml(html)));
  } else if (html.length > MAX_LENGTH || text.length > MAX_LENGTH) {
    showNotice("paste", { tone: "error", text: "Nothing was pasted: that is over 20 MB. Paste it in parts." });
  } else if (asPlainText) {
    if (text) paste(() => insertClip(region, { blocks: textBlocks(text, false) }));
  } else if (isAddress(text) && isOverWords && !data.files.length) {
    paste(() => setLink(region, asWritten(text.trim()) ?? text.trim()));
  } else {
    receiveForeign(host, region, data, text, cleanHtml(html));
  }
}

const isAddress = (text: string): boolean => /^\s*https?:\/\/\S+\s*$/.test(text);

function insertCode(region: HTMLElement, text: string): void {
  const caret = clearSelection(region);
  if (caret) select(insertInline(region, caret, new Text(text)));
}

function receiveForeign(host: Host, region: HTMLElement, data: DataTransfer, text: string, rich: Cleaned): void {
  // Code editors offer their colours as HTML, and some programs the same text in bare lines.
  const isSource = /"mode":"markdown"/.test(data.getData("vscode-editor-data"));
  const isOnlyText = isSource || rich.blocks.every((block) => block.matches("p") && !block.querySelector(":not(br)"));
  const cells = isOnlyText ? textTable(text) : undefined;
  // A word processor also offers a picture of the copied text.
  if (data.files.length && !rich.blocks.some((block) => block.textContent.trim())) {
    const files = [...data.files];
    void insertLater(host, region, () => storeFiles(host, files));
  } else if (cells && (cellAtCaret(region) || isGrid(cells))) {
    insertCleaned(host, region, { ...rich, blocks: [cells] });
  } else if (isOnlyText && (isSource || isMarkdown(text))) {
    insertMarkdown(host, region, text);
  } else {
    const takesText = !rich.blocks.length || (isOnlyText && isAddress(text));
    insertCleaned(host, region, takesText ? { ...rich, blocks: textBlocks(text, true) } : rich);
  }
}

function insertMarkdown(host: Host, region: HTMLElement, text: string): void {
  const markdown = loadedPart("markdown");
  if (markdown) {
    insertCleaned(host, region, cleanHtml(markdown.toHtml(text)));
    return;
  }
  void insertLater(host, region, async () => {
    const part = await loadPart("markdown").catch(() => undefined);
    return part ? withStoredPictures(host, cleanHtml(part.toHtml(text))) : { blocks: textBlocks(text, true) };
  });
}

const hasContent = (block: Element): boolean => block.hasChildNodes() || block.matches("hr");

const INLINE_PICTURE = 'img:is([src^="data:"], [src^="blob:"])';

function insertCleaned(host: Host, region: HTMLElement, cleaned: Cleaned): void {
  if (cleaned.blocks.some((block) => block.querySelector(INLINE_PICTURE))) {
    void insertLater(host, region, () => withStoredPictures(host, cleaned));
    return;
  }
  tellMissing(cleaned.missing);
  if (cleaned.blocks.some(hasContent)) edit(region, "insertFromPaste", () => insertClip(region, cleaned));
}

function tellMissing(missing: string[]): void {
  if (!missing.length) return;
  const text = `The paste left out ${new Intl.ListFormat("en").format(new Set(missing))}.`;
  showNotice("paste", { tone: "warning", sticky: true, text });
}

/** Pictures that come inside the clipboard's HTML become files, which keeps them out of the source. */
async function withStoredPictures(host: Host, { blocks, missing }: Cleaned): Promise<Clip> {
  for (const picture of blocks.flatMap((block) => [...block.querySelectorAll<HTMLImageElement>(INLINE_PICTURE)])) {
    try {
      const blob = await (await fetch(picture.src)).blob();
      const name = `picture.${/^image\/(\w+)/.exec(blob.type)?.[1] ?? "png"}`;
      picture.setAttribute("src", await host.upload(new File([blob], name, { type: blob.type })));
    } catch {
      // A data address works without a file. The other kind ends with the page that made it.
      if (picture.src.startsWith("data:")) continue;
      removeWithWrappers(picture);
      missing.push(MISSING_PICTURE);
    }
  }
  tellMissing(missing);
  return { blocks: blocks.filter(hasContent) };
}

function removeWithWrappers(inline: Element): void {
  const parent = inline.parentElement;
  inline.remove();
  if (parent?.matches("a,p") && !parent.hasChildNodes()) removeWithWrappers(parent);
}

async function storeFiles(host: Host, files: File[]): Promise<Clip> {
  const pictures: HTMLElement[] = [];
  for (const file of files) {
    const key = `upload ${file.name}`;
    try {
      if (!file.type.startsWith("image/")) throw new Error("Only images can be added to the text.");
      showNotice(key, { tone: "info", sticky: true, text: `Adding ${file.name}…` });
      pictures.push(element("img", { src: await host.upload(file), alt: file.name.replace(/\.\w+$/, "") }));
      hideNotice(key);
    } catch (error) {
      showNotice(key, { tone: "error", sticky: true, text: `${file.name} was not added. ${(error as Error).message}` });
    }
  }
  return { blocks: pictures.length ? [element("p", {}, ...pictures)] : [] };
}

/** Inserts at the place of the selection once the blocks are ready, while the person and others go on editing. */
async function insertLater(host: Host, region: HTMLElement, prepare: () => Promise<Clip>): Promise<void> {
  const place = selectionIn(region) as Range;
  const release = host.keepAlive();
  const clip = await prepare();
  release();
  if (!clip.blocks.length) return;
  if (!region.isConnected || !region.contains(place.commonAncestorContainer)) {
    showNotice("paste", {
      tone: "error",
      sticky: true,
      text: "Nothing was pasted, because its place in the page is gone.",
    });
    return;
  }
  const now = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0).cloneRange() : undefined;
  const hasMoved = [Range.START_TO_START, Range.END_TO_END].some((how) => now?.compareBoundaryPoints(how, place) !== 0);
  edit(region, "insertFromPaste", () => {
    // What was selected may have been typed over since.
    select(startOf(place), hasMoved ? startOf(place) : endOf(place));
    insertClip(region, clip);
    if (hasMoved && now) select(startOf(now), endOf(now));
  });
}
