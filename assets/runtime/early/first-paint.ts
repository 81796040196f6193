/**
 * Chromium drops all keys until a new page has painted something, however long the page's own head takes.
 * So the parser waits here while a cover is painted.
 */

import { cover } from "./cover";

const TURN = "htmlclay-turn";
/** An empty script. */
const PAUSE = "/_/pause.js";
/** For a window that nothing is painted in, such as a covered one. */
const PATIENCE_MS = 300;

/** What would have kept the page from being painted. */
const STYLES = "head > :is(style, link[rel~=stylesheet][href]:not([disabled], [rel~=alternate]))";

/** Nothing keeps a page from being painted any more, so this hides it until its styles are there. */
function coverUntilStyled(look: string): void {
  const uncover = cover(look);
  const done = new WeakSet<object>();
  for (const type of ["load", "error", "DOMContentLoaded"])
    document.addEventListener(type, ({ target }) => done.add(target as object), true);
  const isAwaited = (style: HTMLLinkElement): boolean => !done.has(style) && matchMedia(style.media || "all").matches;
  const check = (): void => {
    const awaitsScript = !done.has(document) && document.querySelector("head > script[blocking]");
    const isEarly = !document.body || document.body.hasAttribute(TURN) || awaitsScript;
    if (
      document.readyState !== "complete" &&
      (isEarly || [...document.querySelectorAll<HTMLLinkElement>(STYLES)].some(isAwaited))
    )
      requestAnimationFrame(check);
    else uncover();
  };
  check();
}

/** Call from a script at the top of the page. `look` has the colours to paint. */
export function paintFirst(look: string): void {
  coverUntilStyled(look);
  const standIn = document.createElement("body");
  standIn.setAttribute(TURN, "");
  // Painting starts when the last thing that blocks it goes, if there is a body by then.
  const blocker = document.createElement("script");
  blocker.setAttribute("blocking", "render");
  blocker.src = PAUSE;
  document.head.append(blocker);
  document.documentElement.append(standIn);
  blocker.remove();

  const deadline = performance.now() + PATIENCE_MS;
  const turn = (): void => {
    for (const script of document.querySelectorAll(`script[${TURN}]`)) script.remove();
    if (performance.getEntriesByName("first-contentful-paint").length > 0 || performance.now() > deadline) {
      standIn.remove();
      removeEventListener(TURN, turn);
    } else {
      // A script from the network stops the parser, and leaves the browser free to paint.
      document.write(
        `<script ${TURN} src="${PAUSE}"></script><script ${TURN}>dispatchEvent(new Event("${TURN}"))</script>`,
      );
    }
  };
  addEventListener(TURN, turn);
  turn();
}
