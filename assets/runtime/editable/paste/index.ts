/** The clipboard, and dragging and dropping. */
import type { Host } from "../../host";
import { matchesKey } from "../../key-names";
import { element } from "../../ui/dom";
import { type Point, pointBefore, rangeBetween, select, selectionIn } from "../caret";
import { edit } from "../edit";
import { closestWithin, regionOf } from "../region";
import { copyRange, cutRange } from "./copy";
import { insertClip } from "./insert";
import { type Clip, keptClip, shareClip } from "./own";
import { receive } from "./receive";

/** Ctrl+Shift+V pastes the text as it is. */
let wantsPlain = false;
let dragged: { region: HTMLElement; range: Range } | undefined;

export function handlePaste(host: Host): void {
  addEventListener(
    "keydown",
    (event) => {
      // Safari's has Option too.
      wantsPlain = matchesKey("Shift+V", event) || matchesKey("Alt+Shift+V", event);
    },
    true,
  );
  addEventListener("paste", (event) => {
    const region = regionOf(event.target);
    if (!region || !event.clipboardData || event.defaultPrevented) return;
    event.preventDefault();
    receive(host, region, event.clipboardData, wantsPlain);
    wantsPlain = false;
  });
  for (const type of ["copy", "cut"] as const) {
    addEventListener(type, (event) => {
      const region = regionOf(event.target);
      const range = region && selectionIn(region);
      if (!region || !range || range.collapsed || !event.clipboardData || event.defaultPrevented) return;
      event.preventDefault();
      copyRange(region, range, event.clipboardData);
      shareClip(event.clipboardData);
      if (type === "cut") edit(region, "deleteByCut", () => cutRange(region, range));
    });
  }
  handleDrags(host);
}

function handleDrags(host: Host): void {
  addEventListener("dragstart", ({ target, dataTransfer, defaultPrevented }) => {
    const region = regionOf(target);
    if (!region || !dataTransfer || defaultPrevented) return;
    const range = selectionIn(region) ?? new Range();
    if (range.collapsed || !range.intersectsNode(target as Node)) {
      const thing = closestWithin(region, target as Node, "a") ?? closestWithin(region, target as Node, "img");
      if (!thing) return;
      range.selectNode(thing);
    }
    dragged = { region, range };
    copyRange(region, range, dataTransfer);
  });
  addEventListener("dragend", () => {
    dragged = undefined;
  });
  addEventListener("dragover", (event) => {
    if (regionOf(event.target) && event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const region = regionOf(event.target);
    const [source, data] = [dragged, event.dataTransfer];
    dragged = undefined;
    if (!region || !data || event.defaultPrevented) return;
    event.preventDefault();
    const point = pointUnder(event, region);
    const clip = source && !event.ctrlKey && !event.altKey ? keptClip(data.getData("text/html")) : undefined;
    if (clip && source?.range.isPointInRange(point.node, point.offset)) return;
    region.focus({ preventScroll: true });
    if (source && clip) return move(source.region, source.range, region, point, clip);
    select(point);
    receive(host, region, data);
  });
}

function pointUnder({ clientX, clientY }: MouseEvent, region: HTMLElement): Point {
  // WebKit has only the older of these two.
  const position = document.caretPositionFromPoint?.(clientX, clientY);
  const range = position
    ? rangeBetween({ node: position.offsetNode, offset: 0 })
    : document.caretRangeFromPoint?.(clientX, clientY);
  if (!range || regionOf(range.startContainer) !== region) return { node: region, offset: region.childNodes.length };
  return { node: range.startContainer, offset: position?.offset ?? range.startOffset };
}

function move(from: HTMLElement, range: Range, to: HTMLElement, point: Point, clip: Clip): void {
  edit(to, "insertFromDrop", () => {
    // Unlike a range, a node keeps its place when its line is joined to another.
    const marker = element("img");
    rangeBetween(point).insertNode(marker);
    cutRange(from, range);
    const place = pointBefore(marker);
    marker.remove();
    select(place);
    insertClip(to, clip);
  });
  if (from !== to) from.dispatchEvent(new InputEvent("input", { inputType: "deleteByDrag", bubbles: true }));
}
