import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { caretAfter, expect, html, plain, test, visit } from "./fixtures.ts";
import { codeOf, start, typeIn, vue } from "./template-libraries.ts";

/** A picture that its width tells apart. */
const picture = (width: number) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="5"/>`;

/** Opens a file from disk, and gives its errors and what else it asked for. */
async function fromDisk(page: Page, path: string) {
  const problems: string[] = [];
  const address = pathToFileURL(path).href;
  page.on("pageerror", ({ message }) => problems.push(message));
  page.on("console", (said) => said.type() === "error" && problems.push(said.text()));
  page.on(
    "request",
    (asked) => !/^(data|blob):/.test(asked.url()) && asked.url() !== address && problems.push(asked.url()),
  );
  await page.goto(address);
  return problems;
}

const FILES = {
  "css/main.css": '@import "more.css" layer(a) screen; h1 { background: url( ../p/a\\ b.svg ) }',
  "css/more.css": '@import url(main.css); h1 { color: rgb(1, 2, 3) } h1::after { content: "é url(x.png)" }',
  "js/first.js": 'var order = ["first </script>"], where = document.currentScript.src.split("/").slice(-2).join("/")',
  "js/deferred.js": "order.push(document.querySelector('h1').localName)",
  "js/a.js":
    'import { b } from "./b.js"; export const a = () => "a" + b; export const art = new URL("../p/7.svg", import.meta.url);',
  "js/b.js":
    'import "lib/a.js"; export * from "count"; export const b = /["`]/.test("") || "b"; self.runs = (self.runs ?? 0) + 1',
  "js/count.js": "export const count = 1",
  "js/late-one.js": 'export default "late"',
  "js/worker.js": 'importScripts("shared.js"); postMessage(shared)',
  "js/shared.js": 'var shared = "worker"',
  "rows.json": '{"rows":[{"picture":"8"}]}',
  "rows.csv": "a,b",
  "config.json": '{"unrelated":"SECRET"}',
  "frame.html": '<img src="p/1.svg"><script src="js/shared.js"></script>',
  "icons.svg":
    '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><g id="title"><rect width="9" height="9"/></g></svg>',
  "p/a b.svg": picture(9),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((width) => [`p/${width}.svg`, picture(width)])),
};

const PAGE = plain(
  `<h1 id="title">Title</h1>
<IMG SRC="p/1.svg?v=1"><img srcset="p/2.svg 1x, p/3.svg 2x"><picture><source srcset="/p/4.svg"><img src="p/1.svg"></picture>
<svg><use href="icons.svg#title"/></svg><iframe src="frame.html"></iframe><a href="other.html">Other</a>
<script type="module">
import { a, art } from "./js/a.js";
const add = (src) => document.body.appendChild(Object.assign(new Image(), { src }));
const name = "one", { rows } = await (await fetch("rows.json")).json();
add("p/5.svg");
document.body.insertAdjacentHTML("beforeend", '<img src="p/6.svg">');
add(art);
add(\`p/\${rows[0].picture}.svg\`);
document.createElement("a").download = "config.json";
const late = await import(\`./js/late-\${name}.js\`);
const csv = await new Promise((done) => {
  const request = Object.assign(new XMLHttpRequest(), { onload: () => done(request.response) });
  request.open("GET", "rows.csv");
  request.send();
});
const worker = await new Promise((done) => (new Worker("js/worker.js").onmessage = ({ data }) => done(data)));
await Promise.all([...document.images].map((image) => image.decode()));
window.seen = [a(), late.default, csv, worker, runs, order, where, [...document.images].map((image) => image.width)];
</script>`,
  `<link rel="stylesheet" href="css/main.css"><link rel="icon" href="p/1.svg"><link rel="modulepreload" href="js/a.js">
<script type="importmap">{"imports":{"count":"./js/count.js","lib/":"./js/"}}</script>
<script defer src="js/deferred.js"></script><script src="js/first.js"></script>`,
);

test("an export does from disk what the page does when it is served", async ({ app, page }) => {
  for (const [name, content] of Object.entries(FILES)) app.file(`site/${name}`, content);
  const doc = await app.open("site/page.html", PAGE);
  const out = join(app.home, "sent.html");
  expect(await app.run("export", doc.path, "-o", out)).toMatch(
    /Left out:\n {2}other.html: the page links to it\nMay be missing: files loaded by a script in page.html\. .*\n$/,
  );
  expect(readFileSync(out, "utf8")).not.toContain(btoa(FILES["config.json"]));
  const observe = async () => {
    await page.waitForFunction("window.seen");
    return page.evaluate(`[seen, getComputedStyle(h1 = document.querySelector("h1")).color, getComputedStyle(h1, "::after").content,
      document.querySelector("use").getBBox().width, frames[0].shared, frames[0].document.images[0].width]`);
  };
  const problems = await fromDisk(page, out);
  const exported = await observe();
  expect(problems).toEqual([]);
  await page.goto(doc.url);
  expect(await observe()).toEqual(exported);
  expect(exported).toEqual([
    ["ab", "late", "a,b", "worker", 1, ["first </script>", "h1"], "js/first.js", [1, 2, 4, 5, 6, 7, 8]],
    "rgb(1, 2, 3)",
    '"é url(x.png)"',
    9,
    "worker",
    1,
  ]);
});

/** A small AMD loader. It finds its first module and its folder in its own tag. */
const LOADER = `{
  const main = document.currentScript.dataset.main, root = main.replace(/[^/]*$/, ""), modules = {};
  const load = (name) => (modules[name] ??= new Promise((done) => {
    const script = Object.assign(document.createElement("script"), { done });
    script.src = [root, name, ".js"].join("");
    document.head.append(script);
  }));
  self.require = (names, then) => Promise.all(names.map(load)).then((all) => then(...all));
  self.define = (names, make) => document.currentScript.done(require(names, make));
  load(main.slice(root.length));
}`;

test("the modules that a loader asks for by name are inside, and no others", async ({ app, page }) => {
  const files = {
    "loader.js": LOADER,
    "js/main.js": 'require(["views/title"], (title) => (document.title = title)); console.debug("private")',
    "js/views/title.js": 'define(["words"], (words) => words.join(" "))',
    "js/words.js": 'define([], () => ["All", "here"])',
    "js/private.js": "SECRET",
  };
  for (const [name, content] of Object.entries(files)) app.file(`site/${name}`, content);
  const doc = await app.open("site/page.html", plain('<script data-main="js/main" src="loader.js"></script>'));
  const out = join(app.home, "sent.html");
  const report = await app.run("export", doc.path, "-o", out);
  expect(report).toContain("May be missing: files loaded by loader.js.");
  expect(report).not.toContain("private");
  const problems = await fromDisk(page, out);
  await expect(page).toHaveTitle("All here");
  expect(problems).toEqual([]);
});

test("a script whose address nothing names is reported, and is inside once a tab has loaded it", async ({
  app,
  page,
}) => {
  app.file(
    "site/lib/boot.js",
    `const folder = document.currentScript.getAttribute("src").replace(/[^/]*$/, "");
document.write('<script src="' + folder + "part" + 6 * 7 + '.js"></scr' + 'ipt>')`,
  );
  app.file("site/lib/part42.js", 'document.title = "Booted"');
  const doc = await app.open("site/page.html", plain('<script src="lib/boot.js"></script>'));
  const out = join(app.home, "sent.html");
  const exported = () => app.run("export", doc.path, "-o", out, "--force");
  const report = await exported();
  expect(report).toContain("May be missing: files loaded by lib/boot.js.");
  expect(report).not.toContain("part42");

  await page.goto(doc.url);
  await expect.poll(exported).toContain("lib/part42.js");
  await page.goto("about:blank");
  const problems = await fromDisk(page, out);
  await expect(page).toHaveTitle("Booted");
  expect(problems).toEqual([]);
});

test("a script can request the source of another by its address", async ({ app, page }) => {
  app.file("site/title.txt", "From a template");
  const body = `<script type="text/plain" src="title.txt"></script><script>
fetch(document.querySelector("[type='text/plain']").getAttribute("src")).then(async (got) => (document.title = await got.text()))</script>`;
  const doc = await app.open("site/page.html", plain(body));
  const out = join(app.home, "sent.html");
  await app.run("export", doc.path, "-o", out);
  const problems = await fromDisk(page, out);
  await expect(page).toHaveTitle("From a template");
  expect(problems).toEqual([]);
});

test("a page exports itself with its latest typing, and is read-only from disk", async ({ app, page }) => {
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'">`;
  app.file(
    "site/own.js",
    "clay.ready.then(() => clay.wire.on(() => {})).then(() => (document.title = 'edit ' + clay.isEditMode))",
  );
  const body =
    '<p editable>One</p><input type="checkbox" persist><img src="gone.png"><script defer src="own.js"></script>';
  await visit(page, await app.open("site/notes.htmlclay", html(body, { root: "", head: policy })));
  await caretAfter(page, "p");
  await page.keyboard.type(" two");
  const [download, result] = await Promise.all([page.waitForEvent("download"), page.evaluate("clay.export()")]);
  expect(result).toMatchObject({ ok: true, leftOut: [{ address: "gone.png" }] });
  const out = join(app.home, download.suggestedFilename());
  await download.saveAs(out);
  expect(out).toMatch(/notes\.html$/);

  await page.goto("about:blank");
  const problems = await fromDisk(page, out);
  await expect(page).toHaveTitle("edit false");
  await page.locator("input").click();
  await page.locator("p").click();
  await page.keyboard.type("x");
  await expect(page.locator("p")).toHaveText("One two");
  await expect(page.locator("input")).not.toBeChecked();
  expect(problems).toEqual([]);
});

for (const [library, file, body] of [
  [
    "Alpine",
    "alpinejs/dist/cdn.min.js",
    `<div x-data="{ text: '', name: 'a' }" x-init="text = await (await fetch('part.html')).text()">
<div x-html="text"></div><img :src="name ? 'logo.svg' : ''"><img :src="'img/' + name + '.svg'"></div>`,
  ],
  [
    "AngularJS",
    "angular/angular.min.js",
    `<div ng-app ng-init="name = 'a'">
<div ng-include="'part.html'"></div><img ng-src="logo.svg"><img ng-src="img/{{name}}.svg"></div>`,
  ],
]) {
  test(`the files that ${library}'s directives name are inside`, async ({ app, page }) => {
    app.file("site/library.js", codeOf(file));
    app.file("site/part.html", '<p>Part</p><img src="part.svg">');
    for (const [i, name] of ["part", "logo", "img/a", "img/private"].entries()) {
      app.file(`site/${name}.svg`, picture(i + 1));
    }
    const doc = await app.open("site/page.html", plain(`${body}<script src="library.js"></script>`));
    const out = join(app.home, "sent.html");
    await app.run("export", doc.path, "-o", out);
    expect(readFileSync(out, "utf8")).not.toContain("private.svg");
    await fromDisk(page, out);
    await expect(page.locator("p")).toHaveText("Part");
    await expect
      .poll(() => page.evaluate("[...document.images].map((image) => image.naturalWidth)"))
      .toEqual([1, 2, 3]);
  });
}

test("the pictures in Markdown show from disk when a library on the web draws it", async ({ app, page }) => {
  const library = "https://example.test/marked.js";
  const code = codeOf("../../../assets/node_modules/marked/lib/marked.umd.js");
  await page.route(library, (route) => route.fulfill({ contentType: "text/javascript", body: code }));
  for (const width of [1, 2, 3, 4, 5]) app.file(`site/p/${width}.svg`, picture(width));
  app.file("site/more.md", "![](p/4.svg)");
  const body = `<script type="text/markdown" id="m">
![](p/1.svg) ![two][ref] <img src="p/2.svg" hidden> and \`![](private.svg)\`, [notes](private.md)

[ref]: p/3.svg
</script><textarea id="t" hidden>![](p/5.svg)</textarea><div id="o"></div><script src="${library}"></script>
<script type="module">
o.innerHTML = marked.parse([m.textContent, await (await fetch("more.md")).text(), t.value].join("\\n\\n"));
</script>`;
  const doc = await app.open("site/page.html", plain(body));
  const out = join(app.home, "sent.html");
  const exported = () => app.run("export", doc.path, "-o", out, "--force");
  expect(await exported()).not.toMatch(/may be missing/i);

  for (const name of ["private.svg", "private.md"]) app.file(`site/${name}`, "SECRET!!!");
  expect(await exported()).toMatch(/private\.md: the page links to it\nThe page has scripts, and .* may not load/);
  expect(readFileSync(out, "utf8")).not.toContain(btoa("SECRET!!!"));
  const problems = await fromDisk(page, out);
  await expect
    .poll(() => page.evaluate("[...document.images].map((image) => image.naturalWidth)"))
    .toEqual([1, 3, 2, 4, 5]);
  expect(problems).toEqual([library]);
});

test("the command folds a run of links, and lists them with --all", async ({ app }) => {
  const links = Array.from({ length: 40 }, (_, i) => `<a href="part${i}.html">Part</a>`);
  const doc = await app.open("site/page.html", plain(links.join("")));
  const lines = async (...flags: string[]) => (await app.run("export", doc.path, ...flags)).trim().split("\n");
  expect((await lines()).slice(4)).toEqual([
    "  part2.html: the page links to it",
    "  and 37 more for that reason (--all lists them)",
  ]);
  expect(await lines("--all")).toHaveLength(42);
});

test("a template's rows show what was put in them, and words that no load shows stay out", async ({ app, page }) => {
  const body = `<input id="word" @keyup.enter="items.push($event.target.value); $event.target.value = ''">
<p v-for="item in items"><b>{{ item }}</b> <i editable>Note</i></p>`;
  const { doc, saved } = await start(app, page, vue(body, `{ items: ["Tea", "Rice"] }`));
  await typeIn(page, "p:has-text('Rice') i", "s");
  await typeIn(page, "#word", "Quinces\n");
  expect(await saved()).toContain("Quinces");
  const out = join(app.home, "out.html");
  await app.run("export", doc.path, "-o", out);
  expect(readFileSync(out, "utf8")).not.toContain("Quinces");
  expect(await fromDisk(page, out)).toEqual([]);
  await expect(page.locator("p")).toHaveText(["Tea Note", "Rice Notes"]);
});
