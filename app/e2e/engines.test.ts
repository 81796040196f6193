// The product's everyday work, with real keys and clicks, in Chromium, Firefox and WebKit.
import { pathToFileURL } from "node:url";
import type { App, Doc } from "./app.ts";
import { Tab } from "./engine-tab.ts";
import { testInEachEngine } from "./engines.ts";
import { awaitFile, expect, html, plain, test } from "./fixtures.ts";
import { lastRequest, RECORD } from "./panel.ts";
import { edit } from "./requests.ts";
import { paragraphs, rows, staleWriter } from "./story.ts";

const STATUS = "article:last-child [role=status]";

testInEachEngine("everyday work", async (app, engine) => {
  for (const story of [
    typeWhileAProgramEdits,
    followAndRetypeAPlainPage,
    followAPageWithAPolicy,
    askPointAndComment,
    addToAListInMemory,
  ]) {
    await test.step(story.name, () => story(app, new Tab(engine)));
  }
});

const withPanel = (body: string) => html(body, { plugins: "sync,ask" });

async function load(tab: Tab, doc: Doc) {
  await tab.engine.goto(doc.url);
  await tab.engine.run(() => Reflect.get(window, "clay").ready.then(() => {}));
}

const saved = (doc: Doc) => expect.poll(() => doc.read());

async function typeWhileAProgramEdits(app: App, tab: Tab) {
  const gap = '<div style="height: 900px"></div>';
  const file = (above: string, ...texts: string[]) => withPanel(above + gap + paragraphs(...texts) + gap);
  const doc = await app.open("a/main.htmlclay", file("", "alpha middle", "the red door", "one window"));
  await app.serve(doc, `HTMLCLAY_WIRE_ID=go; ${staleWriter("s/red/green/; s/window/open window/")}`);
  await load(tab, doc);
  const top = () => tab.engine.run(() => (document.querySelector("main") as Element).getBoundingClientRect().top);
  await tab.engine.run(() => scrollTo(0, 800));

  await tab.click("main p", "middle");
  await tab.press("End");
  await tab.type(" one");
  await saved(doc).toContain("middle one<");
  const topBefore = await top();
  const typing = tab.type(" two three four five");
  doc.write(file("<h1>Home</h1>", "<b>Alpha</b> and middle one", "the red door", "one window"));
  await typing;
  await tab.shows("main b", "Alpha");
  expect(Math.abs((await top()) - topBefore), "how far my line has moved").toBeLessThanOrEqual(1);
  await tab.type("!");
  const first = "<b>Alpha</b> and middle one two three four five!";
  await saved(doc).toBe(file("<h1>Home</h1>", first, "the red door", "one window"));

  await tab.press("Control+j");
  await tab.type("Paint it");
  await tab.press("Enter");
  await tab.shows(STATUS, "has read");
  await tab.select("main p", "red");
  await tab.type("blue");
  await tab.shows("main p:nth-child(2)", "the blue door");
  app.file("go", "");
  await saved(doc).toBe(file("<h1>Home</h1>", first, "the blue door", "one open window"));
  await tab.shows(".choice dd", /blue/, /green/);
  await tab.click("button", "Use the other version");
  await tab.shows("main p:nth-child(2)", "the green door");
  await saved(doc).toBe(file("<h1>Home</h1>", first, "the green door", "one open window"));

  await tab.click("main p", "window");
  await tab.press("End");
  await tab.type("?");
  await tab.click("article button", "Undo");
  await tab.shows(STATUS, /^Undone/);
  await saved(doc).toContain("<p>one window?</p>");
  await tab.click("main p", "window");
  await tab.press("Control+z");
  await saved(doc).toContain("<p>one window</p>");
  expect(doc.read()).toContain(first);
}

const SHOPPING = `<h1>Shopping</h1>
<P class=lead>Fish &amp; chips,
    <a href='gone.html'>twice</a> a week</P>
<label>Note <input></label>
${rows}`;

async function followAndRetypeAPlainPage(app: App, tab: Tab) {
  const style = app.file("b/style.css", "h1 { color: red }");
  const doc = await app.open("b/plain.html", plain(SHOPPING, '<link rel="stylesheet" href="style.css">'));
  await tab.engine.goto(doc.url);
  await tab.click("li", "milk");
  doc.replace("Shopping</h1>", "Market</h1><h2>Friday</h2>");
  await tab.shows("h1, h2", "Market", "Friday");
  style.replace("red", "blue");
  const colour = () => tab.engine.run(() => getComputedStyle(document.querySelector("h1") as Element).color);
  await expect.poll(colour).toBe("rgb(0, 0, 255)");
  await tab.shows("li.done", "milk");

  await tab.click("label", "Note");
  await tab.type("draft");
  doc.replace('"eggs"', '"eggs","rice"');
  await tab.shows("#list li", "milk", "eggs", "rice");
  await tab.shows("label:has(:focus)", "Note");
  await tab.type("!");
  const note = () => tab.engine.run(() => document.querySelector("input")?.value);
  expect(await note()).toBe("draft!");

  const before = doc.read();
  await tab.click("[role=switch]", "Edit text");
  await tab.select("a", "twice");
  await tab.type("three times");
  await tab.press("End");
  await tab.type(" or <less>");
  const retyped = before.replace("twice", "three times").replace("a week", "a week or &lt;less&gt;");
  await saved(doc).toBe(retyped);
  await tab.click("input");
  await tab.type("?");
  expect(await note()).toBe("draft!?");
  await tab.click("h2", "Friday");
  await tab.press("End", "Backspace", "Backspace", "Backspace");
  await saved(doc).toBe(retyped.replace("Friday", "Fri"));
  await tab.press("Control+z");
  await saved(doc).toMatch(/<h2>Frid/);
  await tab.click("li", "eggs");
  await tab.type("x");
  await tab.shows(".notice p", /^A script made this text/);
  await tab.shows("#list li", "milk", "eggs", "rice");

  await app.run("export", doc.path, "-o", "sent.html");
  await tab.engine.goto(pathToFileURL(`${app.home}/sent.html`).href);
  await tab.shows("#list li", "milk", "eggs", "rice");
  expect(await colour()).toBe("rgb(0, 0, 255)");
}

async function followAPageWithAPolicy(app: App, tab: Tab) {
  const policy = "default-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'";
  const doc = await app.open(
    "d/policy.html",
    plain("<p>before</p>", `<meta http-equiv="Content-Security-Policy" content="${policy}">`),
  );
  await tab.engine.goto(doc.url);
  doc.replace("<p>before", "<h2>New</h2><p>after");
  await tab.shows("body > *", "New", "after");
}

async function askPointAndComment(app: App, tab: Tab) {
  const body = "<h1>Pantry</h1>\n<p editable>One apple a day</p>\n<ul><li>Oats</li><li>Rice</li></ul>";
  const handler = `${RECORD}; printf 'Let me '; ${awaitFile("answer")}; ${edit("apple", "pear")}; printf '**see**.'`;
  const doc = await app.open("c/ask.htmlclay", withPanel(body));
  await app.serve(doc, handler, "--protocol=text");
  await load(tab, doc);
  const before = doc.read();

  await tab.select("p", "apple");
  await tab.press("Control+j");
  await tab.shows(".about span", /“apple”/);
  await tab.type("Another fruit");
  await tab.press("Enter");
  await tab.shows(".answer", "Let me");
  expect(lastRequest(app).payload).toMatchObject({ said: "Another fruit", target: { text: "apple", line: 9 } });
  await load(tab, doc);
  await tab.shows(".answer", "Let me");
  app.file("answer", "");
  await tab.shows(".answer strong", "see");
  await tab.shows(STATUS, "Done");
  await tab.shows("p[editable]", "One pear a day");

  for (const [place, words] of [
    ["Rice", "Brown?"],
    ["Oats", "Rolled?"],
  ]) {
    await tab.click("body li", place);
    await tab.press("Control+j");
    await tab.type(words);
    await tab.press("Control+Enter");
  }
  await tab.shows(".marks .pin", "1", "2");
  await tab.click("button", "Send all");
  await tab.shows("article [role=status]", "Done", "Done");
  expect(lastRequest(app).payload.comments).toMatchObject([
    { said: "Brown?", target: { markup: "<li>Rice</li>" } },
    { said: "Rolled?", target: { markup: "<li>Oats</li>" } },
  ]);
  await tab.shows(".marks .pin");
  expect(doc.read()).toBe(before.replace("apple", "pear"));
}

async function addToAListInMemory(app: App, tab: Tab) {
  const doc = await app.open(
    "m/a.html",
    html(`<form id="form"><label>Cost <input id="cost"></label><button>Add</button></form><ul id="list"></ul><p id="total"></p>
<script>const costs = [5], draw = () => { list.innerHTML = costs.map((one, i) => "<li>Bill " + one + " <button value=" + i + ">Delete</button></li>").join(""); total.textContent = costs.reduce((sum, one) => sum + one, 0) };
form.onsubmit = (event) => { event.preventDefault(); costs.push(Number(cost.value)); form.reset(); draw() };
list.onclick = ({ target }) => { costs.splice(target.value, 1); draw() }; draw()</script>`),
  );
  await load(tab, doc);
  await tab.click("label", "Cost");
  for (const cost of ["20", "300"]) {
    await tab.type(cost);
    await tab.press("Enter");
  }
  await tab.click("li:first-child button", "Delete");
  await saved(doc).toContain("clay-removed");
  await load(tab, doc);
  await tab.shows("#total", "320");
  await tab.shows("li", /^Bill 20/, /^Bill 300/);
}
