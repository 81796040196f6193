/** Scripts that arrive in a patch: a new one runs, and a changed one reloads the page, so old and new code never both run. */

import { type Bearing, bearingOf, pointAt, select, selectionEnds } from "./caret";
import type { Unsubscribe } from "./host";
import type { Patch } from "./patch";
import { isCode, needsReload } from "./regions";
import { showNotice } from "./ui/notice";

const IDLE_MS = 700;
const PATIENT_REFUSALS = 4;
const PLACE_KEY = `htmlclay:place:${location.pathname}`;

interface Place {
  x: number;
  y: number;
  /** The focused element, as indexes among elements from the root. */
  focus?: number[];
  selection?: Bearing[];
}

const codeIn = (roots: Element[]): Element[] =>
  roots.flatMap((root) => [root, ...root.querySelectorAll("script")].filter(isCode));

export class Scripts {
  private outdated = false;
  private holds = 0;
  private refusals = 0;
  private timer: number | undefined;

  /** `isSettled` says that nothing would be lost by a reload. */
  constructor(private readonly isSettled: () => boolean) {
    for (const type of ["keydown", "pointerdown", "input", "wheel"]) {
      addEventListener(type, () => this.timer !== undefined && this.reloadWhenIdle(), { capture: true, passive: true });
    }
  }

  take(patch: Patch): void {
    this.outdated ||=
      patch.leavesData ||
      patch.touched.all().some((branch) => needsReload(branch.element)) ||
      codeIn(patch.removed).length > 0;
    if (this.outdated) return;
    for (const inert of patch.newScripts) {
      const script = document.createElementNS(inert.namespaceURI, "script");
      if (script instanceof HTMLScriptElement) script.async = false;
      for (const attribute of inert.attributes) script.setAttributeNode(attribute.cloneNode() as Attr);
      script.textContent = inert.textContent;
      inert.replaceWith(script);
    }
  }

  /** A reload gets the file, so it only helps once the change is there. */
  fileChanged(): void {
    if (this.outdated) this.reloadWhenIdle();
  }

  hold(): Unsubscribe {
    let held = true;
    this.holds++;
    return () => {
      if (held) this.holds--;
      held = false;
    };
  }

  private reloadWhenIdle(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.holds > 0 || !this.isSettled()) {
        if (this.holds === 0 && ++this.refusals === PATIENT_REFUSALS) {
          showNotice("scripts", {
            tone: "info",
            sticky: true,
            text: "This page's scripts have changed. It reloads once it is saved.",
            actions: [{ label: "Reload now", run: () => location.reload() }],
          });
        }
        return this.reloadWhenIdle();
      }
      sessionStorage.setItem(PLACE_KEY, JSON.stringify(currentPlace()));
      location.reload();
    }, IDLE_MS);
  }
}

function currentPlace(): Place {
  const place: Place = { x: scrollX, y: scrollY };
  const focused = document.activeElement;
  if (!focused || focused === document.body) return place;
  place.focus = [];
  for (let element = focused; element.parentElement; element = element.parentElement) {
    place.focus.unshift([...element.parentElement.children].indexOf(element));
  }
  const ends = selectionEnds();
  if (ends?.every((end) => focused.contains(end.node))) place.selection = ends.map((end) => bearingOf(end, focused));
  return place;
}

/** Returns to where the person was before a reload for changed scripts. */
export function restorePlace(): void {
  const stored = sessionStorage.getItem(PLACE_KEY);
  if (!stored) return;
  sessionStorage.removeItem(PLACE_KEY);
  const place: Place = JSON.parse(stored);
  const focused = place.focus?.reduce<Element | undefined>(
    (element, index) => element?.children[index],
    document.documentElement,
  );
  if (focused instanceof HTMLElement) {
    focused.focus({ preventScroll: true });
    const [anchor, focus] = place.selection?.map((bearing) => pointAt(bearing, focused)) ?? [];
    if (anchor && focus) select(anchor, focus);
  }
  scrollTo({ left: place.x, top: place.y, behavior: "instant" });
}
