/** What a person sees and does in a tab of any engine. A selector also reaches into shadow roots, where our panels are. */
import type { Engine } from "./engines.ts";
import { expect } from "./fixtures.ts";

const SOON = { intervals: [25, 50, 100], timeout: 15_000 };

export class Tab {
  readonly engine: Engine;

  constructor(engine: Engine) {
    this.engine = engine;
  }

  type(text: string) {
    return this.engine.press([...text]);
  }

  press(...keys: string[]) {
    return this.engine.press(keys);
  }

  /** Waits until the visible elements that match have these texts. It outlasts a reload. */
  async shows(selector: string, ...texts: (string | RegExp)[]) {
    const wanted = texts.map((text) => (typeof text === "string" ? text : expect.stringMatching(text)));
    await expect(async () => {
      const found = await this.engine.run(look, { selector });
      expect(
        found.map(({ text }) => text),
        selector,
      ).toEqual(wanted);
    }).toPass(SOON);
  }

  /** Clicks on an element, or on those words of it, once it stands still and nothing covers it. */
  async click(selector: string, words = "", times = 1) {
    let place: number[] | undefined;
    await expect(async () => {
      const before = place;
      place = (await this.engine.run(look, { selector, words })).find(({ place }) => place)?.place;
      expect(place, `“${words}” in ${selector} can be clicked`).toEqual(before ?? "a place");
    }).toPass(SOON);
    await this.engine.click(...(place as [number, number]), times);
  }

  /** Selects a word by a double click. On a busy machine the two clicks can come too far apart, so it tries again. */
  async select(selector: string, word: string) {
    await expect(async () => {
      await this.click(selector, word, 2);
      expect(await this.engine.run(() => String(getSelection()).trim())).toBe(word);
    }).toPass({ intervals: [600], timeout: 30_000 });
  }
}

/** Gives the text of each visible match, and the middle of `words` in it. It runs in the page. */
function look({ selector, words }: { selector: string; words?: string }) {
  function rangeOf(element: Element, words: string) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const start = (walker.currentNode as Text).data.indexOf(words);
      if (start < 0) continue;
      const range = new Range();
      range.setStart(walker.currentNode, start);
      range.setEnd(walker.currentNode, start + words.length);
      return range;
    }
  }
  function placeIn(element: Element) {
    const target = words ? rangeOf(element, words) : element;
    if (!target) return;
    element.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = target.getBoundingClientRect();
    const place = [Math.round(x + width / 2), Math.round(y + height / 2)];
    if (element.contains((element.getRootNode() as Document).elementFromPoint(place[0], place[1]))) return place;
  }
  return [document, ...[...document.querySelectorAll("*")].flatMap(({ shadowRoot }) => shadowRoot ?? [])]
    .flatMap((root) => [...root.querySelectorAll(selector)])
    .filter((element) => element.checkVisibility())
    .map((element) => ({
      text: element.textContent.replace(/\s+/g, " ").trim(),
      place: words === undefined ? undefined : placeIn(element),
    }));
}
