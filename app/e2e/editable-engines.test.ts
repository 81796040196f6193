import type { App } from "./app.ts";
import { EDITING_STYLES, pasteInPage, selectMarked } from "./editing.ts";
import { CHANGING, cases, REARRANGING, RICH, type Step } from "./editing-cases.ts";
import { type Engine, testInEachEngine } from "./engines.ts";
import { expect, html, test } from "./fixtures.ts";

/** `CASE=words` runs the cases with those words in their name. `SEED` and `EDITS` vary the random test. */
const chosen = cases.filter(([name]) => name.includes(process.env.CASE ?? ""));
const [SEED, EDITS] = [Number(process.env.SEED ?? 1), Number(process.env.EDITS ?? 30)];

const inRegion = (markup: string) => (markup.includes(" editable") ? markup : `<div editable>${markup}</div>`);

/** One page has a section for each piece of markup, so that a browser starts and loads once. */
async function openSections(app: App, engine: Engine, sections: string[]) {
  const body = sections.map((markup, i) => `<section id="s${i}">\n${inRegion(markup).replaceAll("|", "")}\n</section>`);
  const doc = await app.open("page.htmlclay", html(body.join("\n"), { head: EDITING_STYLES }));
  await engine.goto(doc.url);
  await engine.run(() => Reflect.get(window, "clay").ready.then(() => {}));
  const shown = (i: number) => engine.run((i) => document.querySelector(`#s${i} > *`)?.innerHTML as string, i);

  async function perform(i: number, steps: Step[]) {
    for (const step of steps) {
      if (typeof step === "string") {
        await engine.press(step.startsWith("{") ? [step.slice(1, -1).replace("Ctrl", "Control")] : [...step]);
      } else if ("click" in step) {
        await engine.click(...(await engine.run(middleOf, `#s${i} ${step.click}`)));
      } else if ("program" in step) {
        doc.replace(...step.program);
        await expect.poll(() => shown(i), { intervals: [20] }).toContain(step.program[1]);
      } else {
        const before = await shown(i);
        await ("dropAtEnd" in step ? engine.run(dropInPage, step.dropAtEnd) : engine.run(pasteInPage, step));
        await expect.poll(() => shown(i), { intervals: [20] }).not.toBe(before);
      }
    }
  }
  const saved = (i: number) => new RegExp(`<section id="s${i}">\\n(.*?)\\n</section>`, "s").exec(doc.read())?.[1] ?? "";
  return { shown, perform, saved };
}

/** Undoes until the region is as it was, redoes as often, and says what it had at both ends. It runs in the page. */
function undoAndRedo([i, original]: [number, string]) {
  const region = document.querySelector(`#s${i} > *`) as HTMLElement;
  const press = (shiftKey: boolean) =>
    region.dispatchEvent(
      new KeyboardEvent("keydown", { key: "z", ctrlKey: true, shiftKey, bubbles: true, cancelable: true }),
    );
  const markup = () => region.innerHTML.replaceAll("&nbsp;", " ");
  const edited = markup();
  let steps = 0;
  for (; steps < 500 && markup() !== original; steps++) press(false);
  const undone = markup();
  while (steps--) press(true);
  return { undone, redone: markup(), edited };
}

testInEachEngine("editing", async (app, engine) => {
  test.setTimeout(240_000 + EDITS * 1000);
  const { shown, perform, saved } = await openSections(app, engine, [...chosen.map(([, [before]]) => before), RICH]);
  const expectUndoable = async (i: number, original: string, what: string) => {
    const { undone, redone, edited } = await engine.run(undoAndRedo, [i, original]);
    expect.soft([undone, redone], `${what}, undone and redone`).toEqual([original, edited]);
  };

  for (const [i, [what, [before, steps]]] of chosen.entries()) {
    const original = await engine.run(selectMarked, [`#s${i} > *`, inRegion(before)]);
    await perform(i, steps);
    if (!what.startsWith("withAProgram")) await expectUndoable(i, original, what);
  }

  const random = chosen.length;
  let state = SEED * 7919;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const original = await shown(random);
  for (let edits = 0; edits < EDITS; edits++) {
    const steps = [...REARRANGING, ...CHANGING][below(REARRANGING.length + CHANGING.length)];
    const before = await engine.run(selectAtRandom, [random, below(80), below(2) * below(12)]);
    await perform(random, steps);
    const after = await engine.run(inspect, random);
    const what = `${JSON.stringify(steps)} at ${before.selected} in ${before.markup}`;
    expect(after.reparsed, what).toBe(after.markup);
    expect(after.markup, what).not.toMatch(/style=|<span|<font|<div|( id="\w+").*\1/s);
    expect(after.markup, `a block shares its line: ${what}`).not.toMatch(/\S *<(p|h\d|[uo]l|li|tr|pre|hr|table)[ >]/);
    const letters = (markup: string) =>
      markup
        .replace(/<.*?>|&nbsp;|\s/g, "")
        .split("")
        .sort()
        .join("");
    if (REARRANGING.includes(steps)) expect(letters(after.markup), what).toBe(letters(before.markup));
  }
  await expectUndoable(random, original, "random edits");

  const last = await engine.run(() => Reflect.get(window, "clay").save());
  expect(last.ok).toBe(true);
  const parsed = (markup: string) => new DOMParser().parseFromString(markup, "text/html").body.innerHTML;
  expect.soft(await engine.run(parsed, saved(random))).toBe(`<div editable="">${await shown(random)}</div>`);
  for (const [i, [what, [, , after]]] of chosen.entries()) {
    const source = saved(i).replace(/src="[^":]+\.svg"/, 'src="STORED"');
    expect.soft(after.includes("\n") ? source : source.replace(/\n\s*/g, ""), what).toBe(inRegion(after));
  }
});

/** Selects from one character of the region's text to another. It runs in the page. */
function selectAtRandom([i, start, length]: number[]) {
  const region = document.querySelector(`#s${i} > *`) as HTMLElement;
  const walker = document.createTreeWalker(region, NodeFilter.SHOW_TEXT);
  const points: [Node, number][] = [];
  while (walker.nextNode()) {
    for (const { index } of walker.currentNode.nodeValue?.matchAll(/\S|(?<=\S)/g) ?? [])
      points.push([walker.currentNode, index]);
  }
  const from = start % points.length;
  const [a, b] = [points[from], points[Math.min(from + length, points.length - 1)]].map(
    (point) => point ?? [region, 0],
  );
  region.focus();
  getSelection()?.setBaseAndExtent(...a, ...b);
  return { markup: region.innerHTML, selected: JSON.stringify([a[0].nodeValue, a[1], b[0].nodeValue, b[1]]) };
}

function inspect(i: number) {
  const markup = document.querySelector(`#s${i} > *`)?.innerHTML as string;
  return { markup, reparsed: new DOMParser().parseFromString(`<body>${markup}`, "text/html").body.innerHTML };
}

/** Drops a file at the end of the focused region's last line. It runs in the page. */
function dropInPage(name: string) {
  const line = document.activeElement?.lastElementChild as Element;
  line.scrollIntoView({ block: "center" });
  const { right, top } = line.getBoundingClientRect();
  const value = new DataTransfer();
  value.items.add(new File(['<svg xmlns="http://www.w3.org/2000/svg"/>'], name, { type: "image/svg+xml" }));
  const event = new MouseEvent("drop", { bubbles: true, cancelable: true, clientX: right - 30, clientY: top + 5 });
  line.dispatchEvent(Object.defineProperty(event, "dataTransfer", { value }));
}

function middleOf(selector: string): [number, number] {
  const target = document.querySelector(selector) as Element;
  target.scrollIntoView({ block: "center" });
  const { x, y, width, height } = target.getBoundingClientRect();
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
}
