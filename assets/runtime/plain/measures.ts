/** Takes again each measure that the page's scripts have taken. If a change alters one, what they drew is out of date. */

import { PLACE, STYLE } from "../early/measures";
import { theRecording } from "../early/the-recording";

/** What scripts take from a computed style to draw with. */
const LOOKS = ["color", "background-color", "fill", "stroke", "font-size", "font-family", "line-height"];
/** What a script may have laid over the elements that it has measured: connecting lines, notes in the margin. */
const OVERLAYS = 'svg, canvas, [style*="top"], [style*="left"], [style*="translate"]';

/** Call before a change. The result says, after it, whether only a reload will do. */
export function measure(): () => boolean {
  const [sizes, places] = [sizesNow(), placesNow()];
  return () => {
    if (sizesNow() !== sizes) return true;
    const moved = [...placesNow()].flatMap(([element, place]) => (places.get(element) === place ? [] : element));
    if (moved.length === 0) return false;
    if (moved.some((element) => element.style.height || element.style.minHeight) || isOverlaid(moved)) return true;
    // A script that remembers positions, as for the current entry of a menu, takes them again on this.
    setTimeout(() => dispatchEvent(new Event("resize")));
    return false;
  };
}

function measures(): [Element, Set<string>][] {
  const all = theRecording().measures ?? new Map<Element, Set<string>>();
  for (const element of all.keys()) if (!element.isConnected) all.delete(element);
  return [...all];
}

/** The page's own size changes with any edit. */
const isPage = (element: Element): boolean => element === document.body || element === document.documentElement;

function sizesNow(): string {
  const values = measures().flatMap(([element, names]) => {
    const asked = [...names].filter((name) => name[0] === STYLE && name !== STYLE).map((name) => name.slice(1));
    // No code can hear which property of a computed style is read.
    const styles = names.has(STYLE) && asked.length === 0 ? LOOKS : asked;
    const sizes = isPage(element) ? [] : [...names].filter((name) => name[0] !== STYLE && name !== PLACE);
    return [
      ...styles.map((name) => getComputedStyle(element).getPropertyValue(name)),
      ...sizes.map((name) => Reflect.get(element, name)),
    ];
  });
  return values.join();
}

/** A place counts from the positioned element around it, since an overlay there moves along. */
function placesNow(): Map<HTMLElement, string> {
  const places = new Map<HTMLElement, string>();
  for (const [element, names] of measures()) {
    if (!names.has(PLACE) || isPage(element) || !(element instanceof HTMLElement)) continue;
    places.set(element, [element.offsetTop, element.offsetLeft, element.offsetHeight, element.scrollHeight].join());
  }
  return places;
}

function isOverlaid(elements: HTMLElement[]): boolean {
  return [...document.querySelectorAll(OVERLAYS)].some((overlay) => {
    if (getComputedStyle(overlay).position !== "absolute" || !overlay.checkVisibility()) return false;
    const frame = overlay instanceof HTMLElement ? overlay.offsetParent?.parentElement : overlay.parentElement;
    return elements.some((element) => frame?.contains(element));
  });
}
