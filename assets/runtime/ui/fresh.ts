const PAUSE_MS = 400;
/** On a large page a preview takes long, and must leave the app its time. */
const PAUSE_TIMES = 5;

/**
 * Keeps a preview true for as long as it is open: any writer may change the page, or a file that it loads.
 * `show` gets each new answer, and returns its element. Removing that closes the preview.
 */
export async function keepFresh<Answer>(
  first: Answer,
  ask: () => Promise<Answer>,
  show: (answer: Answer) => Element,
): Promise<void> {
  let [shown, content, took] = [JSON.stringify(first), show(first), 0];
  while (content.isConnected) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS + PAUSE_TIMES * took));
    if (document.hidden || !content.checkVisibility()) continue;
    const began = performance.now();
    const answer = await ask();
    took = performance.now() - began;
    if (content.isConnected && JSON.stringify(answer) !== shown)
      [shown, content] = [JSON.stringify(answer), show(answer)];
  }
}
