// What a script does by itself is saved only through clay.keep. Opened from the disk, the page has no runtime.
const clay = Reflect.get(window, "clay");
/** @type {(change: () => void) => void} */
const keep = clay?.keep ?? ((change) => change());

/** @param {Node | null} node */
const wordsOf = (node) => (node?.textContent ?? "").replace(/\s+/g, " ").trim();

// The title follows the heading, unless it has been given other words.
let headline = wordsOf(document.querySelector("h1"));
new MutationObserver(() => {
  const [before, now] = [headline, wordsOf(document.querySelector("h1"))];
  headline = now || before;
  if (headline === before || document.title !== before) return;
  keep(() => {
    document.title = headline;
  });
}).observe(document.body, { subtree: true, childList: true, characterData: true });
