/**
 * Chromium drops all keys until a new page has painted something, however long the page's own head takes.
 * So the parser waits here while a stand-in body is painted.
 */

const TURN = "htmlclay-turn";
/** An empty script. */
const PAUSE = "/_/pause.js";
/** For a window that nothing is painted in, such as a covered one. */
const PATIENCE_MS = 300;

/** Call from a script at the top of the page. `look` is the stand-in's style. */
export function paintFirst(look: string): void {
  const standIn = document.createElement("body");
  standIn.textContent = "Reloading…";
  standIn.style.cssText = `font: 14px system-ui; ${look}`;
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
