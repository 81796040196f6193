// Pages that don't name the runtime.
import type { Page, Route } from "@playwright/test";
import { asPage } from "./app.ts";
import { caretAfter, expect, plain, reloadsOf, test, visit } from "./fixtures.ts";
import { rows } from "./story.ts";

async function editText(page: Page) {
  await page.mouse.move(300, 300);
  await page.getByRole("switch", { name: "Edit text" }).click();
}

async function ask(page: Page, words: string) {
  const panel = page.getByRole("dialog", { name: "Ask" });
  await panel.getByRole("textbox").fill(words);
  await expect(panel.getByRole("button", { name: "Send" })).toBeEnabled();
  await page.keyboard.press("Enter");
  await expect(panel.locator("article").last()).toContainText("Done");
}

test("a page has no trace of us, follows its file, and keeps what its scripts made", async ({ app, page }) => {
  const source = plain(`<h1>Shopping</h1>${rows}<script>window.seen = [document.scripts.length, typeof clay]</script>`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  const reloads = reloadsOf(page);
  expect(await page.evaluate("seen")).toEqual([3, "undefined"]);
  expect(await page.evaluate("document.documentElement.children.length")).toBe(2);
  expect((await asPage(doc.url)).body).not.toContain("htmlclay.recording");
  await page.getByText("milk").click();
  doc.replace("<h1>Shopping</h1>", "<h1>Market</h1><p>For Friday</p>");
  await expect(page.locator("h1 + p")).toHaveText("For Friday");
  await page.getByText("eggs").click();
  await expect(page.locator("li.done")).toHaveText(["milk", "eggs"]);
  expect(reloads()).toBe(0);
  expect((await app.history(doc)).map(({ who }) => who)).toEqual(["outside", "opened"]);
});

test("changed data reloads it, with scroll, focus and fields as they were", async ({ app, page }) => {
  const late = `<script>setTimeout(() => document.body.append(Object.assign(document.createElement("textarea"), { id: "late" })), 100)</script>`;
  const form = `<input id="q" oninput="echo.textContent = this.value"><p id="echo"></p><select><option>a<option>b</select><details><summary>More</summary></details>`;
  const doc = await app.open("n/a.html", plain(`${rows}<div style="height: 3000px"></div>${form}${late}`));
  await visit(page, doc);
  await page.locator("#late").fill("second");
  await page.getByText("More").click();
  await page.locator("select").press("b");
  await page.locator("#q").pressSequentially("draft");
  await page.keyboard.press("ArrowLeft");
  const top = await page.evaluate("scrollY");
  doc.replace('"eggs"', '"eggs","rice"');
  await expect(page.locator("li")).toHaveCount(3);
  await expect(page.locator("#late")).toHaveValue("second");
  await expect(page.locator("select")).toHaveValue("b");
  await expect(page.locator("details")).toHaveAttribute("open");
  await expect.poll(() => page.evaluate("scrollY")).toBe(top);
  await expect(page.locator("#echo")).toHaveText("draft");
  await page.keyboard.type("X");
  await expect(page.locator("#q")).toHaveValue("drafXt");
});

test("a field outlasts a second reload that comes before the first has ended", async ({ app, page }) => {
  const doc = await app.open("n/a.html", plain(`<input>${rows}`));
  await visit(page, doc);
  await page.locator("input").pressSequentially("draft");
  await page.route("**/slow.png", (route) => doc.read().includes("tea") && route.abort());
  doc.write(plain(`<input><img src="slow.png">${rows.replace('"eggs"', '"rice"')}`));
  await expect(page.locator("body li")).toHaveText(["milk", "rice"]);
  doc.replace('"rice"', '"rice", "tea"');
  await expect(page.locator("body li")).toHaveText(["milk", "rice", "tea"]);
  await expect(page.locator("input")).toHaveValue("draft");
  await expect(page.locator("input")).toBeFocused();
});

test("a reload that would lose a password waits for the person", async ({ app, page }) => {
  const doc = await app.open("n/a.html", plain(`<input type="password">${rows}`));
  await visit(page, doc);
  await page.locator("input").pressSequentially("secret");
  doc.replace('"eggs"', '"rice"');
  await expect(page.getByText("would lose something")).toBeVisible();
  expect(await page.evaluate("JSON.stringify(sessionStorage)")).not.toContain("secret");
  await page.getByRole("button", { name: "Reload now" }).click();
  await expect(page.locator("li")).toHaveText(["milk", "rice"]);
});

const outOfDate = {
  "highlighted code": [
    `<pre>let a</pre><script>for (const p of document.querySelectorAll("pre")) p.innerHTML = p.textContent.replace(/\\w+$/, "<b>$&</b>")</script>`,
    "let a",
    "let z",
    "b",
    "z",
  ],
  "a table of contents": [
    `<nav></nav><h2>Costs</h2><script>document.querySelector("nav").append(document.querySelector("h2").textContent)</script>`,
    "Costs",
    "Prices",
    "nav",
    "Prices",
  ],
  "a new card that scripts number": [
    `<p class="card">a</p><hr><script>for (const c of document.querySelectorAll(".card")) c.append("!")</script>`,
    "<hr>",
    '<p class="card" id="new">b</p><hr>',
    "#new",
    "b!",
  ],
  "a declarative shadow root": [
    `<div><template shadowrootmode="open"><i>inside</i></template></div>`,
    "inside",
    "within",
    "i",
    "within",
  ],
};
for (const [name, [body, from, to, selector, shown]] of Object.entries(outOfDate)) {
  test(`an edit shows rightly in ${name}`, async ({ app, page }) => {
    const doc = await app.open("n/a.html", plain(body));
    await visit(page, doc);
    doc.replace(from, to);
    await expect(page.locator(selector)).toHaveText(shown);
    expect(doc.read()).toBe(plain(body).replace(from, to));
  });
}

test("asking saves nothing of the DOM", async ({ app, page }) => {
  const doc = await app.open("n/a.html", plain(`<h1>a</h1>${rows}`));
  await app.serve(doc, `sed -i 's/<h1>/&a/' "$HTMLCLAY_WIRE_FILE"`);
  await visit(page, doc);
  await page.keyboard.press("Control+j");
  await ask(page, "once");
  await ask(page, "twice");
  await expect(page.locator("h1")).toHaveText("aaa");
  expect(doc.read()).toBe(plain(`<h1>aaa</h1>${rows}`));
});

test("Edit text changes the file by the typed words, and says what a script made", async ({ app, page }) => {
  const highlight = `<script>code.innerHTML = code.textContent.replace(/\\w+/g, "<i>$&</i>")</script>`;
  const source = plain(`<P class=lead>Fish &amp; chips,
      <a href='gone.html'>twice</a> a week</P><button onclick="document.title = 'pressed'">Go</button><pre id="code">let a</pre>${highlight}${rows}`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await editText(page);
  await page.getByText("twice").dblclick();
  await page.keyboard.type("three times");
  await page.keyboard.press("End");
  await page.keyboard.type(" or <less>");
  await page.getByRole("button", { name: "Go" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type(" on");
  await page.locator("i").last().dblclick();
  await page.keyboard.type("b");
  const edited = source
    .replace("twice", "three times")
    .replace("a week", "a week or &lt;less&gt;")
    .replace(">Go", ">Go on");
  await expect.poll(() => doc.read()).toBe(edited.replace("let a", "let b"));
  await page.keyboard.press("Control+z");
  await expect.poll(() => doc.read()).toBe(edited);
  expect(await page.title()).not.toBe("pressed");

  await page.getByText("milk").click();
  await page.keyboard.type("x");
  await expect(page.getByText("A script made this text")).toBeVisible();
  await expect(page.locator("li")).toHaveText(["milk", "eggs"]);
  await page.getByRole("button", { name: "Ask instead" }).click();
  await expect(page.getByRole("dialog", { name: "Ask" })).toContainText("milk");
  expect(doc.read()).toBe(edited);
});

test("Edit text goes on while a program writes, and takes an input method's text", async ({ app, page, context }) => {
  const doc = await app.open("n/a.html", plain("<details open><summary>Sum</summary><p id=a>One two</p></details>"));
  await visit(page, doc);
  await editText(page);
  await page.locator("body summary").click();
  await page.keyboard.type(" up");
  await page.locator("#a").click();
  await page.keyboard.type(" three ");
  await expect.poll(() => doc.read()).toContain("three ");
  doc.replace("One", "Zero one");
  await expect(page.locator("#a")).toContainText("Zero");
  const ime = await context.newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "し", selectionStart: 1, selectionEnd: 1 });
  await ime.send("Input.insertText", { text: "四" });
  await expect
    .poll(() => doc.read())
    .toBe(plain("<details open><summary>Sum up</summary><p id=a>Zero one two three 四</p></details>"));
  await expect(page.locator("#a")).toHaveText("Zero one two three 四");
});

test("Edit text spares unseen text in a deleted selection", async ({ app, page }) => {
  const unseen = `bare<p>Closed</p></details><p style="visibility: hidden">Hidden</p>`;
  const doc = await app.open(
    "n/a.html",
    plain(`<p id=a>Intro text</p><details><summary>More</summary>${unseen}<p id=b>Outro text</p>`),
  );
  await visit(page, doc);
  await editText(page);
  await page.locator("#a").click();
  await page.evaluate("getSelection().setBaseAndExtent(a.firstChild, 5, b.firstChild, 6)");
  await page.keyboard.press("Delete");
  await expect
    .poll(() => doc.read())
    .toBe(plain(`<p id=a>Intro</p><details><summary></summary>${unseen}<p id=b>text</p>`));
});

test("Edit text opens and closes details, and explains locked text", async ({ app, page }) => {
  const source = plain("<details><summary>More</summary><p id=a>In</p></details><p contenteditable=false>Fixed</p>");
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await editText(page);
  await page.locator("body summary").click();
  await page.locator("#a").click();
  await page.keyboard.type("side");
  await page.locator("body summary").click({ position: { x: 4, y: 8 } });
  await expect(page.locator("#a")).toBeHidden();
  await expect.poll(() => doc.read()).toBe(source.replace(">In<", ">Inside<"));
  await page.getByText("Fixed").click();
  await expect(page.getByText("marks this text as not editable")).toBeVisible();
});

for (const [name, script] of Object.entries({
  "a reload": "",
  "a reload at a pushed path": "history.pushState(0, '', 'view/two')",
})) {
  test(`Edit text keeps its caret through ${name}`, async ({ app, page }) => {
    const doc = await app.open("n/a.html", plain(`<p id=a>Start end.</p><script>var v = 0; ${script}</script>`));
    await visit(page, doc);
    await editText(page);
    await page.locator("#a").click();
    await caretAfter(page, "#a", "Start");
    await page.keyboard.type(" one");
    await expect.poll(() => doc.read()).toContain("Start one end.");
    doc.replace("v = 0", "v = 1");
    await page.waitForFunction("window.v === 1 && getSelection().anchorOffset === 9");
    await page.keyboard.type(" two");
    await expect.poll(() => doc.read()).toContain("Start one two end.");
  });
}

test("typing in highlighted code goes on when a program changes that code", async ({ app, page }) => {
  const highlight = `<script>a.innerHTML = a.textContent.replace(/\\w+/g, "<i>$&</i>")</script>`;
  const doc = await app.open("n/a.html", plain(`<pre id=a>let a = 1;\nlet b = 2;</pre>${highlight}`));
  await visit(page, doc);
  await editText(page);
  await page.locator("#a").click();
  await caretAfter(page, "#a", "2");
  await page.keyboard.type("3");
  await expect.poll(() => doc.read()).toContain("b = 23");
  await page.keyboard.press("Shift");
  doc.replace("a = 1", "a = 700");
  await page.keyboard.type(" + foo + bar + baz", { delay: 60 });
  await expect.poll(() => doc.read()).toContain("let a = 700;\nlet b = 23 + foo + bar + baz;");
  await expect(page.locator("#a")).toContainText("700");
});

test("a reload fills no field that may be another", async ({ app, page }) => {
  const build = `for (const name of ["A", "B"]) {
    named.insertAdjacentHTML("beforeend", "<label>" + name + "<input></label>");
    bare.append(document.createElement("textarea"));
  }`;
  const doc = await app.open("n/a.html", plain(`<div id=bare></div><div id=named></div><script>${build}</script>`));
  await visit(page, doc);
  await page.locator("#bare textarea").last().pressSequentially("unsure");
  await page.getByLabel("B", { exact: true }).pressSequentially("for B");
  doc.replace('["A"', '["Z", "A"');
  await expect(page.getByText("in which you typed: unsure")).toBeVisible();
  const values = await page.evaluate("[...document.querySelectorAll('textarea, input')].map((field) => field.value)");
  expect(values).toEqual(["", "", "", "", "", "for B"]);
});

test("a page under its own policy works, and the policy still binds it", async ({ app, page }) => {
  const policy = "default-src 'none'; script-src 'nonce-a'; require-trusted-types-for 'script'; trusted-types 'none'";
  const body = `<p>before</p><script nonce="a">document.title = "allowed"</script><script>document.title = "forbidden"</script>`;
  const doc = await app.open(
    "n/a.html",
    plain(body, `<meta http-equiv="Content-Security-Policy" content="${policy}">`),
  );
  await app.serve(doc, `echo '{"redpen":1,"reply":"**Noted**"}'`);
  const errors: string[] = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(doc.url);
  const reloads = reloadsOf(page);
  await page.keyboard.press("Control+j");
  await ask(page, "hello");
  await expect(page.locator("strong", { hasText: "Noted" })).toBeVisible();
  await app.process.stop();
  doc.replace("<p>before</p>", "<p>after</p><h2>New</h2>");
  await app.start();
  await expect(page.locator("body h2")).toHaveText("New");
  expect([await page.title(), reloads()]).toEqual(["allowed", 0]);
  expect(errors.filter((error) => !/inline script|WebSocket connection/.test(error))).toEqual([]);
});

test("a page that saves itself with its own code gets nothing of ours, and nothing twice", async ({ app, page }) => {
  const code = `add.onclick = function () {
    list.append(Object.assign(document.createElement("li"), { textContent: "item " + list.children.length }));
    const root = document.documentElement;
    fetch("/_/save/" + root.getAttribute("savetoken"), { method: "POST", body: "<!DOCTYPE html>" + new XMLSerializer().serializeToString(root) });
  }`;
  const doc = await app.open(
    "n/a.html",
    plain(`<h1>a</h1><ul id="list"></ul><button id="add">Add</button><script>${code}</script>`),
  );
  await visit(page, doc);
  const reloads = reloadsOf(page);
  await page.mouse.move(300, 300);
  await expect(page.getByRole("switch")).toBeVisible();
  expect(await page.evaluate("document.documentElement.outerHTML")).not.toContain("<htmlclay");
  for (const count of [1, 2, 3]) {
    await page.click("#add");
    await expect.poll(() => doc.read().match(/<li/g)?.length).toBe(count);
    doc.replace("<h1>", "<h1>a");
    await expect(page.locator("h1")).toHaveText("a".repeat(count + 1));
  }
  await expect(page.locator("li")).toHaveText(["item 0", "item 1", "item 2"]);
  expect(doc.read()).not.toMatch(/htmlclay/);
  expect(reloads()).toBe(0);
});

test("a page that loses the runtime's tag carries on as a plain one", async ({ app, page }) => {
  const doc = await app.open("n/a.html", plain('<p>one</p><script src="/_/clay.js?plugins=sync"></script>'));
  await visit(page, doc);
  doc.write(plain("<p>two</p>"));
  await page.waitForFunction(() => !("clay" in window));
  doc.replace("two", "three");
  await expect(page.locator("p")).toHaveText("three");
});

test("an opened folder lists its pages, which share its files and open by links", async ({ app, page, context }) => {
  app.file("site/style.css", "h1 { color: rgb(1, 2, 3) }");
  app.file("site/index.html", plain('<a href="topics/a.html">Topic</a>'));
  const topic = app.file("site/topics/a.html", plain("<h1>One</h1>", '<link rel="stylesheet" href="/style.css">'));
  await page.goto((await app.run("open", "--no-browser", "site")).trim());
  await expect(page.getByRole("list", { name: "Pages in site" }).getByRole("link")).toHaveText([
    "index.html",
    "topics/a.html",
  ]);
  const [tab] = await Promise.all([
    context.waitForEvent("page"),
    page.getByRole("link", { name: "index.html" }).click(),
  ]);
  await tab.getByText("Topic").click();
  await expect(tab.locator("h1")).toHaveCSS("color", "rgb(1, 2, 3)");
  topic.replace("One", "Two");
  await expect(tab.locator("h1")).toHaveText("Two");
  app.file("site/later.html", plain(""));
  await expect(page.getByRole("link", { name: "later.html" })).toBeVisible();
  await page.getByRole("button", { name: "Close folder" }).click();
  await expect.poll(async () => (await app.status()).files.filter(({ path }) => path.includes("site"))).toEqual([]);
});

test("Edit text fills an empty cell, and the page's own editors hear of typing", async ({ app, page }) => {
  const source = plain(`<table><tr><td>Ann</td><td id=cell width=90></td></tr></table>
<p id=own contenteditable>Own</p><p id=made contenteditable></p><p id=after>After</p><output id=heard></output>
<script>made.append("Made"); for (const p of [own, made]) p.oninput = () => (heard.value = p.textContent)</script>`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await editText(page);
  for (const [id, heard] of [
    ["cell", ""],
    ["own", "Own1 2"],
    ["made", "Made1 2"],
    ["after", "Made1 2"],
  ]) {
    await page.locator(`#${id}`).click();
    await page.keyboard.type("1 2");
    await expect(page.locator("#heard")).toHaveText(heard);
  }
  await expect.poll(() => doc.read()).toBe(source.replace(/width=90>|>Own|>After/g, "$&1 2"));
});

test("a pushed route outlives our reload, and a restart", async ({ app, page }) => {
  app.file("n/router.js", "onpopstate = () => (view.textContent = location.pathname + location.hash + history.state)");
  const body = `<a onclick="history.pushState(7, '', '/view/two#end'); onpopstate()">Go</a><p id=view>Home</p><h1>one</h1>
<script src="router.js"></script><script>var v = 0</script>`;
  const doc = await app.open("n/a.html", plain(body));
  await visit(page, doc);
  await page.getByText("Go", { exact: true }).click();
  doc.replace("v = 0", "v = 1");
  await page.waitForFunction("window.v === 1");
  await expect(page.locator("#view")).toHaveText("/view/two#end7");
  await app.process.stop();
  doc.replace(">one<", ">two<");
  await app.start();
  await expect(page.locator("h1")).toHaveText("two");
  await app.run("close", doc.path);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download a copy" }).click();
  expect((await download).suggestedFilename()).toBe("a.html");
});

test("what is typed and pressed before the runtime has come counts", async ({ app, page }) => {
  const doc = await app.open("n/a.html", plain('<input id="draft"><script>window.version = 1</script>'));
  const loading = new Promise<Route>((resolve) => page.route("**/_/plain.js", resolve, { times: 1 }));
  await page.goto(doc.url, { waitUntil: "domcontentloaded" });
  const route = await loading;
  await page.fill("#draft", "Early");
  await page.keyboard.press("Control+j");
  await route.continue();
  await expect(page.getByPlaceholder("What do you want?")).toBeVisible();
  doc.replace("version = 1", "version = 2");
  await page.waitForFunction("window.version === 2");
  await expect(page.locator("#draft")).toHaveValue("Early");
});

for (const [name, code] of Object.entries({
  "has its own names for the browser's":
    "var performance = []; const self = 1; class Node {}; function addEventListener() {}",
  "writes itself anew": `addEventListener("DOMContentLoaded", () => { document.write(document.body.firstElementChild.outerHTML); document.close() })`,
  "adds a policy": `document.head.append(Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: "default-src 'unsafe-inline'" }))`,
})) {
  test(`a page that ${name} follows its file, and keeps what was typed`, async ({ app, page }) => {
    const doc = await app.open("n/a.html", plain(`<input id="draft"><script>window.version = 1; ${code}</script>`));
    await visit(page, doc);
    const reloads = reloadsOf(page);
    await page.fill("#draft", "Mine");
    await page.locator("#draft").blur();
    doc.replace("version = 1", "version = 2");
    await expect.poll(() => page.evaluate(() => window.version).catch(() => 0)).toBe(2);
    await expect(page.locator("#draft")).toHaveValue("Mine");
    expect(reloads()).toBeLessThan(3);
  });
}
