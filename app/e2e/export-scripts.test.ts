// The ways in which an exported page's scripts get the files that are inside.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { App } from "./app.ts";
import { testInEachEngine } from "./engines.ts";
import { expect, plain, test } from "./fixtures.ts";

/** A picture that its width tells apart. */
const picture = (width: number) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="5"/>`;

async function exported(app: App, page: string, files: Record<string, string>) {
  for (const [name, content] of Object.entries({ ...files, "page.html": page })) app.file(`site/${name}`, content);
  const out = join(app.home, "sent.html");
  const report = await app.run("export", "site/page.html", "-o", out);
  return { report, text: readFileSync(out, "utf8"), url: pathToFileURL(out).href };
}

/** No string names a picture. This runs before the parser has come to them. */
const EARLY = `<script>
const name = (width) => [width, "svg"].join("."), tag = (width) => ["<img", " src=", name(width), ">"].join("");
const load = (address) => new Promise((done) => {
  const image = new Image();
  image.onload = image.onerror = () => done(image.naturalWidth);
  image.src = address;
});
const widthIn = (text) => Number(/width="(\\d+)/.exec(text)?.[1]);
const early = [
  load(name(1)),
  fetch(name(2)).then((got) => got.text()).then(widthIn),
  new Promise((done) => {
    const request = new XMLHttpRequest();
    request.open("GET", name(3));
    request.onloadend = () => done(widthIn(request.response));
    request.send();
  }),
];
</script><link rel="stylesheet" href="css/main.css"><style>h2 { background: url(3.svg) }</style>`;

const LATE = `<img src="it's (5).svg"><img id="first" src="1.svg"><p id="p" style="background: url(4.svg)">Text</p><script>
const written = first.getAttribute("src"), url = (width) => ["url", "(", name(width), ")"].join("");
first.remove();
const make = (tag) => document.body.appendChild(document.createElement(tag));
const drawn = (root) => load(root.querySelector("img").src);
const styled = async (set, node = make("p")) => {
  set(node);
  await null;
  return load(/"(.*)"/.exec(getComputedStyle(node).backgroundImage)?.[1]);
};
const ways = {
  written: () => written,
  early: () => Promise.all(early),
  fromTheRoot: () => load("/" + name(4)),
  parser: () => drawn(new DOMParser().parseFromString(tag(1), "text/html")),
  xml: () => new DOMParser().parseFromString('<link href="' + name(1) + '"/>', "text/xml").firstChild.getAttribute("href"),
  fragment: () => drawn(document.createRange().createContextualFragment(tag(2))),
  unsafe: (node = make("div")) => (node.setHTMLUnsafe(tag(3)), drawn(node)),
  frame: (frame = make("iframe")) => {
    frame.srcdoc = tag(4);
    return new Promise((done) => (frame.onload = () => frame.contentDocument.images[0] && done(drawn(frame.contentDocument))));
  },
  drawing: (image = document.createElementNS("http://www.w3.org/2000/svg", "image")) => {
    image.href.baseVal = name(1);
    return load(image.href.baseVal.startsWith("data:") ? image.href.baseVal : "");
  },
  styles: () => Promise.all([
    styled(({ style }) => (style.backgroundImage = url(1))),
    styled(({ style }) => (style.background = "red " + url(2))),
    styled(({ style }) => (style.cssText = "background:" + url(3))),
    styled(({ style }) => style.setProperty("background-image", url(4))),
  ]),
  cleared: ({ style } = make("p")) => ((style.background = "red"), (style.background = null), style.cssText),
  shadow: (root = make("div").attachShadow({ mode: "closed" })) => {
    root.innerHTML = "<style>p { background:" + url(2) + "}</style><p>";
    return styled(() => {}, root.lastChild);
  },
  imported: (sheet = document.createElement("style")) => {
    sheet.textContent = '@import "' + ["css", "more.css"].join("/") + '";';
    return new Promise((done) => {
      sheet.onload = sheet.onerror = ({ type }) => done(type);
      document.head.append(sheet);
    });
  },
  brackets: () => styled(({ style }) => (style.background = 'url("' + name("it's (5)") + '")')),
  trusted: (node = make("div")) => {
    node.innerHTML = self.trustedTypes?.createPolicy("own", { createHTML: (text) => text }).createHTML(tag(2)) ?? tag(2);
    return drawn(node);
  },
  secondTry: (image = make("img")) => {
    image.setAttributeNode(Object.assign(document.createAttribute("src"), { value: name(3) }));
    return new Promise((done) => (image.onload = () => done(image.naturalWidth)));
  },
  itself: () => fetch(location.href).then((got) => got.text()).then((text) => text.includes('id="p"')),
};
window.seen = Promise.all(Object.entries(ways).map(async ([way, go]) => [way, await go()])).then(Object.fromEntries);
</script>`;

testInEachEngine("scripts get by address the files that only markup and styles name", async (app, engine) => {
  const pictures = Object.fromEntries([1, 2, 3, 4].map((width) => [`${width}.svg`, picture(width)]));
  const { report, text, url } = await exported(app, plain(LATE, EARLY), {
    ...pictures,
    "it's (5).svg": picture(5),
    "css/main.css": '@import "more.css";',
    "css/more.css": "h1 { background: url(../2.svg) }",
  });
  expect(report).not.toMatch(/Left out|may be missing/i);
  expect(text.split(btoa(picture(1)))).toHaveLength(2);
  await engine.goto(url);
  expect(await engine.run(() => Reflect.get(window, "seen"))).toEqual({
    written: "1.svg",
    early: [1, 2, 3],
    fromTheRoot: 4,
    parser: 1,
    xml: "1.svg",
    fragment: 2,
    unsafe: 3,
    frame: 4,
    drawing: 1,
    styles: [1, 2, 3, 4],
    cleared: "",
    shadow: 2,
    imported: "load",
    brackets: 5,
    trusted: 2,
    secondTry: 3,
    itself: true,
  });
});

testInEachEngine("a link opens a picture that is inside", async (app, engine) => {
  const link = '<a href="a.svg"><img src="a.svg" style="position: fixed; inset: 0; width: 200px; height: 200px"></a>';
  const { report, url } = await exported(app, plain(link), { "a.svg": picture(7) });
  expect(report).not.toContain("Left out");
  await engine.goto(url);
  await engine.click(50, 50);
  const width = () => engine.run(() => document.documentElement.getAttribute("width")).catch(() => "on its way");
  await expect.poll(width).toBe("7");
});

test("a script's download has the file that is inside", async ({ app, page }) => {
  const body = `<button onclick="Object.assign(document.createElement('a'), { href: 'rows.csv', download: '' }).click()">Get</button>
<script>fetch("rows.csv")</script>`;
  await page.goto((await exported(app, plain(body), { "rows.csv": "a,b" })).url);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("button")]);
  expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual(["rows.csv", "a,b"]);
});

test("the report says that a page with any script may lack files", async ({ app }) => {
  const body = "<script>onclick = ({ target }) => (location = target.title + suffix)</script>";
  const { report } = await exported(app, plain(body), { "next.html": "Next" });
  expect(report).toMatch(/KB\)\.\nThe page has scripts, and a file that they ask for as it runs may not load\.\n$/);
});
