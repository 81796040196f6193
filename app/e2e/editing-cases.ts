/** What editing does to the source, in every engine. */
import type { Action } from "./editing.ts";

/** Or a program replaces words of the file, before the edit is saved. Or a picture is dropped, or an element clicked. */
export type Step = Action | { program: [from: string, to: string] } | { dropAtEnd: string } | { click: string };

/**
 * The source with the selection marked by `|`, what the person does, and the source afterwards.
 * Markup with no `editable` is put in a region. A result in one line is compared without the source's line breaks.
 */
export type Case = [before: string, steps: Step[], after: string];

const [ENTER, BACKSPACE, DELETE, TAB, UNDO] = ["{Enter}", "{Backspace}", "{Delete}", "{Tab}", "{Ctrl+z}"];
const [BULLETS, CUT, PASTE] = ["{Ctrl+Shift+8}", "{Ctrl+x}", "{Ctrl+v}"];
const menu = (words: string) => ["{Ctrl+/}", words, ENTER];
const EMPTY = "<p>|<br></p>";
const [BOX, TICKED] = ['<input type="checkbox">', '<input type="checkbox" checked="">'];
const list = (tag: string, ...items: string[]) =>
  `<${tag}>${items.map((item) => `<li>${item}</li>`).join("")}</${tag.split(" ")[0]}>`;
const rows = (tag: string, ...lines: string[]) =>
  lines
    .map(
      (line) =>
        `<tr>${line
          .split(",")
          .map((cell) => `<${tag}>${cell || "<br>"}</${tag}>`)
          .join("")}</tr>`,
    )
    .join("");
const table = (...lines: string[]) => `<table><tbody>${rows("td", ...lines)}</tbody></table>`;

const typing: Record<string, Case> = {
  "at the end of a source line": [
    "<p editable>\n  one|\n  two\n</p>",
    [" x y"],
    "<p editable>\n  one x y\n  two\n</p>",
  ],
  "at the start of a source line": ["<p editable>\n  one\n  |two\n</p>", ["x "], "<p editable>\n  one\n  x two\n</p>"],
  "at the end of the text": ["<p editable>\n  one|\n</p>", [" x"], "<p editable>\n  one x\n</p>"],
  "a word again": ["<p editable>a b|\n  c</p>", [BACKSPACE, "x"], "<p editable>a x\n  c</p>"],
  "the first word again": ["<p editable>a| b</p>", [BACKSPACE, "xy"], "<p editable>xy b</p>"],
  "in bold": ["<p>a|</p>", [" ", "{Ctrl+b}", "b", "{Ctrl+b}", " c"], "<p>a <b>b</b> c</p>"],
  "over code": ["<p>a <code>|b|</code> c</p>", [BACKSPACE, "x"], "<p>a x c</p>"],
  "over a link's words": ['<p><a href="x">|a|</a> b</p>', ["cd"], '<p><a href="x">cd</a> b</p>'],
  "over a link, as Firefox selects it": [
    '<p editable>a\n|  <a href="x">b</a>| c</p>',
    ["de"],
    '<p editable>a\n  <a href="x">de</a> c</p>',
  ],
  "the last letter away": ["<p editable>\n  one|\n</p>", [BACKSPACE], "<p editable>\n  on\n</p>"],
  "a space, and going away": ["<p>a|</p><p>b</p>", [" ", "{ArrowDown}", "{End}", "c"], "<p>a </p><p>bc</p>"],
  "a word away": [
    "<p>one <b>two</b> three|</p>",
    ["{Ctrl+Backspace}", BACKSPACE, "{Ctrl+Backspace}", "x"],
    "<p>one x</p>",
  ],
  "after a link": ['<p><a href="x">a|</a></p>', ["b"], '<p><a href="x">a</a>b</p>'],
  "in an empty region": ["<div editable></div>", ["a ", ENTER, "b"], "<div editable>\n  <p>a</p>\n  <p>b</p>\n</div>"],
  "over two paragraphs": ["<p>abc|def</p><p>123|456789</p>", ["X"], "<p>abcX456789</p>"],
  "over everything": [`<p>a|</p><h2>b</h2>${list("ul", "c")}${table("d,e")}`, ["{Ctrl+a}", "xy"], "<p>xy</p>"],
  "over an item's own list": [
    `<ul><li>a|\n<ul><li>b</li></ul>\n</li></ul>${table("c|d")}`,
    ["xy"],
    list("ul", "axy") + table("d"),
  ],
  "from one item into another's list": [list("ul", "a|b", `c${list("ul", "d|e", "f")}`), ["x"], list("ul", "axe", "f")],
  "before a list that was just nested": [
    "\n<ul>\n  <li>a</li>\n  <li>b|</li>\n</ul>\n",
    [TAB, "{ArrowUp}", "{End}", "x"],
    "\n<ul>\n  <li>ax\n    <ul>\n      <li>b</li>\n    </ul>\n  </li>\n</ul>\n",
  ],
  "over cells": [table("a|b,c", "d,e|f"), ["x"], table("ax,", ",f")],
  "a line break": ["<p>a|</p>", ["{Shift+Enter}", "b"], "<p>a<br>b</p>"],
  "is undone a few words at a time": [EMPTY, ["Hi. To be", UNDO, "Go"], "<p>Hi. Go</p>"],
};

const blocks: Record<string, Case> = {
  "Enter in bare text": ["a|b", [ENTER], "<p>a</p><p>b</p>"],
  "Enter keeps ids unique and the file's tabs": [
    '\n\t<p id="p" class="c"><b id="b">a|b</b></p>\n',
    [ENTER, BULLETS],
    '\n\t<p id="p" class="c"><b id="b">a</b></p>\n\t<ul>\n\t\t<li class="c"><b>b</b></li>\n\t</ul>\n',
  ],
  "Enter after a heading": ["<h2>a|</h2>", [ENTER, "b"], "<h2>a</h2><p>b</p>"],
  "joining to a heading": [
    '<h2>a</h2><p>|b <code style="color:blue">c</code></p>',
    [BACKSPACE],
    '<h2>ab <code style="color:blue">c</code></h2>',
  ],
  "Delete joins items of a checklist": [list("ul", `${BOX} a|`, `${TICKED} b`), [DELETE], list("ul", `${BOX} ab`)],
  "an empty line goes, both ways": [
    "<p>a</p><p><br></p><p>|<br></p><p><br></p><h2>b</h2>",
    [BACKSPACE, BACKSPACE, DELETE, "x"],
    "<p>ax</p><h2>b</h2>",
  ],
  "a click ticks, and the caret stays": [
    list("ul", `${BOX} a|`),
    [{ click: "input" }, "b"],
    list("ul", `${TICKED} ab`),
  ],
  "Left leaves an item of a checklist": [
    list("ul", `${BOX} a`, `${BOX} |b`),
    ["{ArrowLeft}", "x", "{ArrowRight}", "y"],
    list("ul", `${BOX} ax`, `${BOX} yb`),
  ],
  "Enter in a quotation of bare text": [
    "<blockquote>a|</blockquote>",
    [ENTER, ENTER, "b"],
    "<blockquote><p>a</p></blockquote><p>b</p>",
  ],
  "Up and Down pass a rule": [
    "<p>a</p><hr><p>|b</p>",
    ["{ArrowUp}", "x", "{ArrowDown}", "y"],
    "<p>ax</p><hr><p>yb</p>",
  ],
  "Up from a table": [list("ul", "a", "b") + table("c|"), ["{ArrowUp}", "x"], list("ul", "a", "bx") + table("c")],
  "a line of code comes and goes": ["<pre><code>a|</code></pre>", [ENTER, BACKSPACE], "<pre><code>a</code></pre>"],
  "a list that is the region has one empty item": [
    "<ul editable><li>a|</li></ul>",
    [ENTER, ENTER, "b"],
    "<ul editable><li>a</li><li>b</li></ul>",
  ],
  "the caret stays as two lists become one": [
    `${list("ul", "a")}<h3>|b</h3>${list("ul", "c|d")}<p><br></p>${list("ul", "e")}<p>f</p>`,
    ["x", "{ArrowDown}", DELETE, "y"],
    `${list("ul", "a", "xd", "ye")}<p>f</p>`,
  ],
  "Delete takes the first item of an item's list": [
    "<ul editable>\n  <li>a|\n    <ul><li>b</li><li>c</li></ul>\n  </li>\n</ul>",
    [DELETE, "x"],
    "<ul editable>\n  <li>axb\n    <ul><li>c</li></ul>\n  </li>\n</ul>",
  ],
  "deleting a rule": ["\n<p>a</p>\n<hr>\n<p>|b</p>\n", [BACKSPACE], "\n<p>a</p>\n<p>b</p>\n"],
  "Backspace after a table": [`${table("a")}<p>|b</p>`, [BACKSPACE, "x"], `${table("a")}<p>xb</p>`],
  "Backspace makes a heading and a quotation text": [
    "<blockquote><h2>|a</h2></blockquote>",
    [BACKSPACE, BACKSPACE],
    "<p>a</p>",
  ],
  "Backspace joins a link that Enter has cut": [
    '<p><a href="x">a <b>b|c</b></a></p>',
    [ENTER, BACKSPACE, "d"],
    '<p><a href="x">a <b>bdc</b></a></p>',
  ],
  "starting, nesting and leaving a list": [
    "\n  <p>a|</p>\n",
    [BULLETS, ENTER, TAB, "b", ENTER, ENTER, "c", ENTER, ENTER, "d"],
    "\n  <ul>\n    <li>a\n      <ul>\n        <li>b</li>\n      </ul>\n    </li>\n    <li>c</li>\n  </ul>\n  <p>d</p>\n",
  ],
  "nesting and back": [
    "\n  <ul>\n    <li>a</li>\n    <li>b|</li>\n  </ul>\n",
    [TAB, "{Shift+Tab}", "c"],
    "\n  <ul>\n    <li>a</li>\n    <li>bc</li>\n  </ul>\n",
  ],
  "a Tab too many stays in the list": [
    list("ul", "a|"),
    ["b", "{Shift+Tab}", ENTER, "c", TAB, TAB, "d"],
    list("ul", `ab${list("ul", "cd")}`),
  ],
  "lines of code in and out": [
    "\n<pre><code>a\nb|b\n\nc|\nd</code></pre>\n",
    [TAB, TAB, "{ArrowRight}", "{Shift+Tab}", "x"],
    "\n<pre><code>a\n    bb\n\n  cx\nd</code></pre>\n",
  ],
  "Right leaves code that ends a line": ["<p><code>a|</code></p>", ["{ArrowRight}", " b"], "<p><code>a</code> b</p>"],
  "moving all that is selected": [
    `<p>|a</p>${list("ul", "b|")}<p>c</p>`,
    ["{Ctrl+Shift+ArrowDown}"],
    `<p>c</p><p>a</p>${list("ul", "b")}`,
  ],
  "numbering two paragraphs": ["<p>|a</p><p>b|</p><p>c</p>", ["{Ctrl+Shift+7}"], `${list("ol", "a", "b")}<p>c</p>`],
  "taking an item out": [list("ul", "a", "b|", "c"), [BULLETS], `${list("ul", "a")}<p>b</p>${list("ul", "c")}`],
  "several items in, out and off": [
    list("ul", "a", "|b", "c|", "d"),
    [TAB, "{Shift+Tab}", "{Ctrl+Alt+3}"],
    `${list("ul", "a")}<h3>b</h3><h3>c</h3>${list("ul", "d")}`,
  ],
  "joining items": [list("ul", "a", "|b", "c"), [BACKSPACE, BACKSPACE], list("ul", "ab", "c")],
  "moving an item": [list("ol", "a", "b|"), ["{Ctrl+Shift+ArrowUp}", "c"], list("ol", "bc", "a")],
  "keys for headings, quotations and code": [
    '<p id="k">a|</p>',
    ["{Ctrl+Alt+2}", ENTER, "b", "{Ctrl+Alt+q}", ENTER, ENTER, "c", "{Ctrl+Alt+k}", "d"],
    '<h2 id="k">a</h2><blockquote><p>b</p></blockquote><pre><code>cd</code></pre>',
  ],
  "marks over other marks": [
    "<p>|a <i>b</i></p><p><del>c|d</del></p>",
    ["{Ctrl+b}", "{Ctrl+e}", "{Ctrl+e}"],
    "<p><b>a <i>b</i></b></p><p><del><b>c</b>d</del></p>",
  ],
  "a mark off a part": [
    "<p><del>a<i>b|c</i>d|e</del></p>",
    ["{Ctrl+Shift+x}"],
    "<p><del>a<i>b</i></del><i>c</i>d<del>e</del></p>",
  ],
  "a heading gains no blocks": [
    "<h1 editable>a|b</h1>",
    [ENTER, BULLETS, { html: `<p>x</p>${list("ul", "y")}` }],
    "<h1 editable>a<br>x<br>yb</h1>",
  ],
  "a single line stays one": [
    '<div editable="single-line">a|b</div>',
    [ENTER, "{Shift+Enter}", { text: "x\ny" }],
    '<div editable="single-line">ax yb</div>',
  ],
  "links to a file and to a local server": [
    EMPTY,
    ["{Ctrl+k}", "notes.md", ENTER, " ", "{Ctrl+k}", "localhost:3000", ENTER],
    '<p><a href="notes.md">notes.md</a> <a href="http://localhost:3000">http://localhost:3000</a></p>',
  ],
};

const markdown: Record<string, Case> = {
  blocks: [
    EMPTY,
    ["## a", ENTER, "- b", ENTER, ENTER, "4. c", ENTER, ENTER, "> d", ENTER, ENTER, "---", ENTER, "e"],
    `<h2>a</h2>${list("ul", "b")}${list('ol start="4"', "c")}<blockquote><p>d</p></blockquote><hr><p>e</p>`,
  ],
  words: [
    EMPTY,
    ["**a** *b* `c*d*` ~~e~~ [f](g.md) 2*3*4 a_b_c"],
    '<p><b>a</b> <i>b</i> <code>c*d*</code> <s>e</s> <a href="g.md">f</a> 2*3*4 a_b_c</p>',
  ],
  "bold and italic at once": [EMPTY, ["***a*** b"], "<p><i><b>a</b></i> b</p>"],
  "brackets in and around addresses": [
    EMPTY,
    ["[a](b_(c).md) (www.d.org/e_(f)). g"],
    '<p><a href="b_(c).md">a</a> (<a href="https://www.d.org/e_(f)">www.d.org/e_(f)</a>). g</p>',
  ],
  "a checklist goes on from the one above": [
    list("ul", `${BOX} a`) + EMPTY,
    ["- [x] b"],
    list("ul", `${BOX} a`, `${TICKED} b`),
  ],
  "the menu knows other editors' names": [
    EMPTY,
    ["/quote", ENTER, "/todo", ENTER, "a"],
    `<blockquote>${list("ul", `${BOX} a`)}</blockquote>`,
  ],
  "an address has no emphasis": [
    EMPTY,
    ["www.a.org?_b_ _c_"],
    '<p><a href="https://www.a.org?_b_">www.a.org?_b_</a> <i>c</i></p>',
  ],
  "an item's own number": [EMPTY, ["1. a", ENTER, "2. b", ENTER, "9. c"], list("ol", "a", "b", "9. c")],
  "an address": [EMPTY, ["www.a.org, b"], '<p><a href="https://www.a.org">www.a.org</a>, b</p>'],
  "Undo gives the characters back": [EMPTY, ["## ", UNDO, "**a**", UNDO, "."], "<p>## **a**.</p>"],
  "a checklist": [
    EMPTY,
    ["[] a", "{Ctrl+Enter}", ENTER, "x", BACKSPACE, "b", "{Home}", "c", "{End}", ENTER, ENTER, "d"],
    `${list("ul", `${TICKED} a`, `${BOX} cb`)}<p>d</p>`,
  ],
  code: [
    "\n<p>|<br></p>\n",
    ["```js", ENTER, "a", ENTER, ENTER, TAB, "*b*", ENTER, ENTER, ENTER, "c"],
    '\n<pre><code class="language-js">a\n\n  *b*</code></pre>\n<p>c</p>\n',
  ],
  "a slash opens the menu, or is text": [EMPTY, ["/h3", ENTER, "a", ENTER, "/usr"], "<h3>a</h3><p>/usr</p>"],
};

const MERGED = '<table><tbody><tr><td rowspan="2">a</td><td>b|</td></tr><tr><td>c</td></tr></tbody></table>';

const tables: Record<string, Case> = {
  "made, filled and left": [
    "\n  <p>|<br></p>\n",
    ["|u|v|", ENTER, "w", TAB, "y", TAB, "e", ENTER, "f"],
    `\n  <table>\n    <thead>\n      ${rows("th", "u,v")}\n    </thead>\n    <tbody>\n      ${rows("td", "w,y")}\n      ${rows("td", "e,")}\n    </tbody>\n  </table>\n  <p>f</p>\n`,
  ],
  "columns are added and moved": [
    table("a|,b", "c,d"),
    [...menu("ins col r"), "x", ...menu("mov col r")],
    table("a,b,x", "c,d,"),
  ],
  "rows move, and both are deleted": [
    table("a|,b", "c,d", "e,f"),
    ["{Ctrl+Shift+ArrowDown}", ...menu("del col"), "{ArrowDown}", ...menu("del row")],
    table("d", "b"),
  ],
  "a merged cell grows and shrinks": [
    MERGED,
    ["{Ctrl+Enter}", "x", "{ArrowUp}", ...menu("del row")],
    MERGED.replace("b|", "x"),
  ],
  "a row comes above the totals": [
    `<table><tbody>${rows("td", "a|")}</tbody><tfoot>${rows("td", "z")}</tfoot></table>`,
    [TAB, "b", "{ArrowDown}", "{ArrowDown}", "c"],
    `<table><tbody>${rows("td", "a", "b")}</tbody><tfoot>${rows("td", "z")}</tfoot></table><p>c</p>`,
  ],
  "a spreadsheet's text fills cells": [table("a,b|"), [{ text: '1\t2\n"3\n3"\t4\n' }], table("a,1,2", ",3<br>3,4")],
  "a spreadsheet's HTML fills cells": [
    table("a|,b"),
    [{ html: "<style>.x{font-weight:700}</style><table><tr><td class=x>1<td>2</table>" }],
    table("<b>1</b>,2"),
  ],
};

const wordItem = (level: number, marker: string, text: string) =>
  `<p style='mso-list:l0 level${level} lfo1'><![if !supportLists]><span style='mso-list:Ignore'>${marker}<span>&nbsp; </span></span><![endif]>${text}<o:p></o:p></p>`;
const SECTION = '<h2 id="s" class="x">|a <img src="i/p.png" alt=""></h2><p lang="fr"><a href="../b.md">b</a>.|</p>';
const OTHER_SECTION = SECTION.replace('id="s"', 'id="o"');
const FULL_TABLE = `<table id="t"><caption>|a</caption><thead>${rows("th", "b")}</thead><tbody>${rows("td", "c|")}</tbody></table>`;
const unmarked = (markup: string) => markup.replaceAll("|", "");

const pasting: Record<string, Case> = {
  "from a word processor": [
    "<p>a|b</p>",
    [
      {
        html: `<meta charset=utf-8><b style="font-weight:normal"><p dir=ltr><span style="font-weight:700">x</span></p>
<h3 class=z>h</h3><ul><li><p>i</p></li></ul><script>x()</script><style>p{}</style>
<p onclick=x()><a href="javascript:x()">j</a> <a href="https://example.com" target=x><font size=1>k</font></a></p></b>`,
      },
    ],
    '<p>a<b>x</b></p><h3>h</h3><ul><li>i</li></ul><p>j <a href="https://example.com">k</a>b</p>',
  ],
  "struck and raised text": [
    EMPTY,
    [
      {
        html: '<span style="text-decoration:line-through">a</span> <del>b</del> m<span style="vertical-align:super">2</span>',
      },
    ],
    "<p><s>a</s> <del>b</del> m<sup>2</sup></p>",
  ],
  "emphasis in a page's styles, and an icon": [
    EMPTY,
    [
      {
        html: '<b style="font-weight:var(--x)"><span style="font-weight:inherit">a</span></b><i style="font-style:inherit">b</i><img src=c.png width=20>',
      },
    ],
    '<p><b>a</b><i>b</i><img src="c.png" alt="" width="20"></p>',
  ],
  "numbers and ticks in a cell": [table("|a"), [{ text: "4. x\n5. y\n\n- [x] z" }], table("4. x<br>5. y<br>☑ za")],
  "a ticked item after words": [list("ul", "a|"), [{ text: "- [x] b" }], list("ul", "a", `${TICKED} b`)],
  "a heading and numbers among bullets": [
    list("ul", "a|", "b"),
    [{ html: "<h2>x</h2><ol><li>y</ol>" }, "z"],
    `${list("ul", "a")}<h2>x</h2>${list("ol", "yz")}${list("ul", "b")}`,
  ],
  "front matter and Windows paths": [
    EMPTY,
    [{ text: "---\na: b\n---\n\n## C:\\x\\_y \\\\s\\z \\*" }],
    '<pre><code class="language-yaml">a: b</code></pre><h2>C:\\x\\_y \\\\s\\z *</h2>',
  ],
  "a table with short rules": [
    EMPTY,
    [{ text: "|a|b|\n|:-|-:|\n|c|d|" }],
    `<table><thead>${rows("th", "a,b")}</thead><tbody>${rows("td", "c,d")}</tbody></table><p><br></p>`,
  ],
  "a program is no Markdown": [EMPTY, [{ text: "f(`a`);" }], "<p>f(`a`);</p>"],
  "lists that count on, and ticks": [
    EMPTY,
    [
      {
        html: "<ol start=4><li>a</li><ol><li>b</li></ol><li>c</li></ol><ul><li><input type=checkbox checked disabled> d<li role=checkbox aria-checked=false>e</ul>",
      },
    ],
    list('ol start="4"', `a${list("ol", "b")}`, "c") + list("ul", `${TICKED} d`, `${BOX} e`),
  ],
  "Markdown keeps what it would drop or change": [
    EMPTY,
    [{ text: "## 2*3*4 __init__.py a<b and c>d <div>\n\n[^1]: note\n\n1. a\n5. b\n\n|c|\n|---|\n|d|e|" }],
    "<h2>2*3*4 __init__.py a&lt;b and c&gt;d &lt;div&gt;</h2><p>[^1]: note</p>" +
      `${list("ol", "a")}${list('ol start="5"', "b")}<table><thead><tr><th>c</th><th><br></th></tr></thead>` +
      "<tbody><tr><td>d</td><td>e</td></tr></tbody></table><p><br></p>",
  ],
  "a formula and a reading keep their meaning": [
    EMPTY,
    [{ html: "<math><mfrac><msup><mi>x</mi><mn>2</mn></msup><mn>3</mn></mfrac></math><ruby>漢<rt>kan</rt></ruby>" }],
    "<p><code>((x^2)/3)</code>漢(kan)</p>",
  ],
  "Word's lists": [
    EMPTY,
    [{ html: wordItem(1, "1.", "a") + wordItem(2, "o", "b") + wordItem(1, "2.", "c") + wordItem(3, "iv.", "d") }],
    list("ol", `a${list("ul", "b")}`, `c${list('ol type="i" start="4"', "d")}`),
  ],
  "code with line breaks": [
    "\n<p>|<br></p>\n",
    [{ html: "<pre>a<br>b</pre>" }, "c"],
    "\n<pre><code>a\nb</code></pre>\n<p>c</p>\n",
  ],
  Markdown: [
    EMPTY,
    [{ text: "## a\n\n- [x] **b**\n- [ ] List<T>\n" }],
    `<h2>a</h2>${list("ul", `${TICKED} <b>b</b>`, `${BOX} List&lt;T&gt;`)}`.replaceAll("b>", "strong>"),
  ],
  "a dropped picture": [
    "<p>|a</p><p>b</p>",
    [{ dropAtEnd: "pic.svg" }],
    '<p>a</p><p>b<img src="STORED" alt="pic"></p>',
  ],
  "indented lines": [EMPTY, [{ text: "a:\n  b" }], "<p>a:</p><p>&nbsp;&nbsp;b</p>"],
  "lines into a list": [list("ul", "a|"), [{ text: "<x>\ny\n" }], list("ul", "a&lt;x&gt;", "y")],
  "an address, over words and alone": [
    "<p>|a|</p>",
    [{ text: "https://a.org/" }, "{End}", " ", { text: "https://b.org/" }],
    '<p><a href="https://a.org/">a</a> <a href="https://b.org/">https://b.org/</a></p>',
  ],
  "paragraphs before a heading": [
    '<h2 id="r">|c</h2>',
    [{ html: "<p>a</p><p>b</p>" }],
    '<p>a</p><p>b</p><h2 id="r">c</h2>',
  ],
  "a section that was cut": [`${SECTION}<p>c</p>`, [CUT, "{End}", PASTE], `<p>c</p>${unmarked(SECTION)}`],
  "a table that was cut": [
    `${FULL_TABLE}<p>d</p><p>e</p>`,
    [CUT, "{End}", PASTE],
    `<p>d</p>${unmarked(FULL_TABLE)}<p>e</p>`,
  ],
  "items that were cut": [
    `${list('ol class="k"', "|a", "b|", "c")}<p>d</p>`,
    [CUT, "{Ctrl+End}", PASTE],
    `${list('ol class="k"', "c")}<p>d</p>${list('ol class="k"', "a", "b")}`,
  ],
  "items that were cut, in their list": [list("ol", "|a", "b|", "c"), [CUT, "{End}", PASTE], list("ol", "c", "a", "b")],
  "everything, back in place": [OTHER_SECTION, ["{Ctrl+a}", CUT, PASTE], unmarked(OTHER_SECTION)],
  ...Object.fromEntries(
    Object.entries({
      "a heading and a paragraph": "<h2>a|b</h2><p>c|d</p>",
      "a paragraph and a list": `<p>a|b</p>${list("ul", "c|d", "e")}`,
      "a checklist": list("ul", `${BOX} a|b`, `${TICKED} c|d`),
      "bold words": "<p><b>a|b</b> c|d</p>",
      "two cells": table("a|b,c|d"),
      "a row, from the end of a cell": table("a|,b,c|"),
      "two rows": table("a,|b", "c,d|"),
    }).map(([what, marked]): [string, Case] => [
      `part of ${what}, back in place`,
      [marked, [CUT, PASTE], unmarked(marked)],
    ]),
  ),
  "lines into a checklist": [list("ul", `${BOX} a|`), [{ text: "b\nc" }], list("ul", `${BOX} ab`, `${BOX} c`)],
  "words that were copied": [
    '<p><a id="w" href="w.md">a|b|</a> c</p>',
    ["{Ctrl+c}", "{End}", PASTE],
    '<p><a id="w" href="w.md">ab</a> c<a href="w.md">b</a></p>',
  ],
};

const withAProgram: Record<string, Case> = {
  "a heading": ["<p>|red fox runs</p>", ["## ", { program: ["runs", "sleeps"] }, "a "], "<h2>a red fox sleeps</h2>"],
  "a checklist": [
    list("ul", `${BOX} buy milk|`),
    ["{Ctrl+Enter}", ENTER, { program: ["buy", "get"] }, "tea"],
    list("ul", `${TICKED} get milk`, `${BOX} tea`),
  ],
  "a column": [
    table("ant|,bee", "cat,dog"),
    [...menu("ins col r"), { program: ["dog", "elk"] }, "x"],
    table("ant,x,bee", "cat,,elk"),
  ],
  "a list is undone around its words": [
    "<p>green pear|</p>",
    [BULLETS, { program: ["green", "green ripe"] }, UNDO],
    "<p>green ripe pear</p>",
  ],
  "its picture outlasts Undo": [
    list("ul", "blue plum|"),
    ["{Ctrl+Shift+7}", { program: ["plum</li>", 'plum</li><li><img src="p.png"></li>'] }, UNDO],
    list("ol", "blue plum", '<img src="p.png">'),
  ],
  "a link keeps to its words": [
    "<p>see |maps| there</p>",
    ["{Ctrl+k}", "m.md", { program: ["see maps", "see new maps"] }, ENTER],
    '<p>see new <a href="m.md">maps</a> there</p>',
  ],
  "bold, and its undo": [
    "<p>old town |hall| clock</p>",
    ["{Ctrl+b}", { program: ["clock", "tower"] }, "{End}", " `x`", UNDO],
    "<p>old town <b>hall</b> tower `x`</p>",
  ],
};

export const cases: [string, Case][] = Object.entries({
  typing,
  blocks,
  markdown,
  tables,
  pasting,
  withAProgram,
}).flatMap(([group, each]) => Object.entries(each).map(([name, what]): [string, Case] => [`${group}: ${name}`, what]));

export const RICH = `
  <h2 id="h">Some heading</h2>
  <p id="rich">
    one <b>two <i>three</i></b> <code id="c">four</code>
    five <a href="x">six</a>
  </p>
  <ul>
    <li>a b</li>
    <li>${TICKED} c
      <ul>
        <li>d</li>
      </ul>
    </li>
  </ul>
  <blockquote>
    <p>q r</p>
  </blockquote>
  <hr>
  <table>
    <tbody>
      <tr><td>1</td><td>2</td></tr>
      <tr><td colspan="2">3</td></tr>
    </tbody>
  </table>
  <pre><code>x\ny</code></pre>
  <p>last<br>line</p>
`;

/** What the random test picks from. The first group only rearranges, so it must keep every letter. */
export const REARRANGING: Step[][] = [
  ...["Shift+8", "Shift+7", "Shift+9", "Alt+2", "Alt+q", "Alt+k", "b", "e", "Shift+x", "Enter"].map((key) => [
    `{Ctrl+${key}}`,
  ]),
  ...["ins col l", "mov col", "move up", "move down", "divider"].map((words) => [...menu(words), "{Escape}"]),
];
export const CHANGING: Step[][] = [
  ...[ENTER, BACKSPACE, DELETE, TAB, "{Shift+Enter}", "w", " ", " *v*", CUT, PASTE].map((step) => [step]),
  ...["## ", "[] ", "> ", "1. ", "--- ", "``` "].map((marker) => ["{Home}", marker]),
  ...["del row", "del col", "table"].map((words) => [...menu(words), "{Escape}"]),
  [{ html: '<h3>H</h3><ul><li>i<ol><li>j</li></ol></li></ul><p><a href="k">k</a></p>' }],
  [{ text: "l\nm" }],
  [{ text: "n\to\np\tq" }],
];
