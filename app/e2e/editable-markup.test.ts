import { type Action, openMarked, perform } from "./editing.ts";
import { expect, test } from "./fixtures.ts";

const inDiv = (content: string) => `<div editable>${content}</div>`;
const [ENTER, BACKSPACE, BULLETS] = ["{Enter}", "{Backspace}", "{Ctrl+Shift+8}"];

const WORD_PROCESSOR = `<meta charset=utf-8><b style="font-weight:normal"><p dir=ltr><span style="font-weight:700">x</span></p>
<h3 class=z>h</h3><ul><li><p>i</p></li></ul><script>x()</script><style>p{}</style>
<p onclick=x()><a href="javascript:x()">j</a> <a href="https://example.com" target=x><font size=1>k</font></a></p></b>`;

/** The source with the selection marked, what the person does, and the source afterwards. */
const cases: Record<string, [string, Action[], string]> = {
  "typing at the end of a source line": [
    "<p editable>\n  one|\n  two\n</p>",
    [" x y"],
    "<p editable>\n  one x y\n  two\n</p>",
  ],
  "typing at the start of a source line": [
    "<p editable>\n  one\n  |two\n</p>",
    ["x "],
    "<p editable>\n  one\n  x two\n</p>",
  ],
  "typing at the end of the text": ["<p editable>\n  one|\n</p>", [" x"], "<p editable>\n  one x\n</p>"],
  "retyping a word": ["<p editable>a b|\n  c</p>", [BACKSPACE, "x"], "<p editable>a x\n  c</p>"],
  "retyping the first word": ["<p editable>a| b</p>", [BACKSPACE, "xy"], "<p editable>xy b</p>"],
  "typing in bold": ["<p editable>a|</p>", [" ", "{Ctrl+b}", "b", "{Ctrl+b}", " c"], "<p editable>a <b>b</b> c</p>"],
  "typing over code": ["<p editable>a <code>|b|</code> c</p>", [BACKSPACE, "x"], "<p editable>a x c</p>"],
  "typing in an empty region": [inDiv(""), ["a", ENTER, "b"], inDiv("<p>a</p><p>b</p>")],
  "typing over everything": [inDiv("<p>|a</p><h2>b</h2><ul><li>c|</li></ul>"), ["x"], inDiv("<p>x</p>")],
  "Enter in bare text": [inDiv("a|b"), [ENTER], inDiv("<p>a</p><p>b</p>")],
  "Enter keeps ids unique": [
    inDiv('\n  <p id="p" class="c"><b id="b">a|b</b></p>\n'),
    [ENTER],
    inDiv('\n  <p id="p" class="c"><b id="b">a</b></p>\n  <p class="c"><b>b</b></p>\n'),
  ],
  "Enter after a heading": [inDiv("<h2>a|</h2>"), [ENTER, "b"], inDiv("<h2>a</h2><p>b</p>")],
  "joining a paragraph to a heading": [
    inDiv('<h2>a</h2>\n<p>|b <code style="color:blue">c</code></p>'),
    [BACKSPACE],
    inDiv('<h2>ab <code style="color:blue">c</code></h2>'),
  ],
  "deleting a rule": [inDiv("<p>a</p>\n<hr>\n<p>|b</p>"), [BACKSPACE], inDiv("<p>a</p>\n<p>b</p>")],
  "Backspace after a table": [
    inDiv("<table><tr><td>a</td></tr></table><p>|b</p>"),
    [BACKSPACE, "x"],
    inDiv("<table><tr><td>a</td></tr></table><p>xb</p>"),
  ],
  "starting and leaving a list": [
    inDiv("\n  <p>a|</p>\n"),
    [BULLETS, ENTER, "b", ENTER, ENTER, "c"],
    inDiv("\n  <ul>\n    <li>a</li>\n    <li>b</li>\n  </ul>\n  <p>c</p>\n"),
  ],
  "numbering two paragraphs": [
    inDiv("<p>|a</p><p>b|</p><p>c</p>"),
    ["{Ctrl+Shift+7}"],
    inDiv("<ol><li>a</li><li>b</li></ol><p>c</p>"),
  ],
  "taking an item out of a list": [
    inDiv("<ul><li>a</li><li>b|</li><li>c</li></ul>"),
    [BULLETS],
    inDiv("<ul><li>a</li></ul><p>b</p><ul><li>c</li></ul>"),
  ],
  "joining list items": [
    inDiv("<ul><li>a</li><li>|b</li><li>c</li></ul>"),
    [BACKSPACE, BACKSPACE],
    inDiv("<ul><li>ab</li><li>c</li></ul>"),
  ],
  "a heading gains no blocks": [
    "<h1 editable>a|b</h1>",
    [ENTER, BULLETS, { html: "<p>x</p><ul><li>y</li></ul>" }],
    "<h1 editable>a<br>x<br>yb</h1>",
  ],
  "a single line stays one": [
    '<div editable="single-line">a|b</div>',
    [ENTER, "{Shift+Enter}", { text: "x\ny" }],
    '<div editable="single-line">ax yb</div>',
  ],
  "pasting from a word processor": [
    inDiv("<p>a|b</p>"),
    [{ html: WORD_PROCESSOR }],
    inDiv('<p>a<b>x</b></p><h3>h</h3><ul><li>i</li></ul><p>j <a href="https://example.com">k</a>b</p>'),
  ],
  "pasting lines into a list": [
    inDiv("<ul><li>a|</li></ul>"),
    [{ text: "<x>\ny\n" }],
    inDiv("<ul><li>a&lt;x&gt;</li><li>y</li></ul>"),
  ],
  "pasting an address over words": [
    "<p editable>a |b|</p>",
    [{ text: "https://example.com/" }],
    '<p editable>a <a href="https://example.com/">b</a></p>',
  ],
};

for (const [name, [before, actions, after]] of Object.entries(cases)) {
  test(name, async ({ app, page }) => {
    const { doc, region } = await openMarked(app, page, before);
    const [source, original] = [doc.read(), await region.innerHTML()];
    await perform(page, ...actions);
    await expect.poll(() => doc.read()).toBe(source.replace(before.replaceAll("|", ""), after));

    const edited = await region.innerHTML();
    await perform(page, ...actions.map(() => "{Ctrl+z}"));
    expect(await region.innerHTML()).toBe(original);
    await perform(page, ...actions.map(() => "{Ctrl+Shift+z}"));
    expect(await region.innerHTML()).toBe(edited);
  });
}

const RICH = inDiv(`
  <h2 id="h">Some heading</h2>
  <p id="p">
    one <b>two <i>three</i></b> <code id="c">four</code>
    five <a href="x">six</a>
  </p>
  <ul>
    <li>a b</li>
    <li>c<ul><li>d</li></ul></li>
  </ul>
  <blockquote><p>q r</p></blockquote><hr>
  <table><tr><td>1<td>2</table>
  <p>last<br>line</p>
`);

const RANDOM_ACTIONS: Action[] = [
  ...[ENTER, BACKSPACE, BULLETS, "{Delete}", "{Shift+Enter}", "{Ctrl+b}", "{Ctrl+Shift+7}", "w", " "],
  { html: '<h3>H</h3><ul><li>i<ol><li>j</li></ol></li></ul><p><a href="k">k</a></p>' },
  { text: "l\nm" },
];

for (const seed of [1, 2, 3, 4]) {
  test(`random edits leave sound markup and can all be undone, seed ${seed}`, async ({ app, page }) => {
    let state = seed * 7919;
    const below = (limit: number) => {
      state = (state * 48271) % 2147483647;
      return state % limit;
    };
    const { region } = await openMarked(app, page, RICH);
    const original = await region.innerHTML();
    const steps = Array.from({ length: 25 }, () => RANDOM_ACTIONS[below(RANDOM_ACTIONS.length)]);

    for (const action of steps) {
      await region.evaluate(
        (element, [start, length]) => {
          getSelection()?.collapse(element, 0);
          for (let i = 0; i < start + length; i++)
            getSelection()?.modify(i < start ? "move" : "extend", "forward", "character");
        },
        [below(70), below(2) * below(12)],
      );
      await perform(page, action);
      const { markup, reparsed } = await region.evaluate(({ outerHTML }) => ({
        markup: outerHTML,
        reparsed: new DOMParser().parseFromString(outerHTML, "text/html").body.innerHTML,
      }));
      expect(reparsed).toBe(markup);
      expect(markup).not.toMatch(/style=|<span|<font|.<div|( id="\w+").*\1/s);
    }
    expect(await region.innerHTML()).not.toBe(original);
    await perform(page, ...steps.map(() => "{Ctrl+z}"));
    expect(await region.innerHTML()).toBe(original);
  });
}
