// Pages whose own scripts change them.
import { awaitFile, caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { outcome, paragraphs, send } from "./story.ts";

test("what each tab renders on load stays in that tab", async ({ app, page, context }) => {
  const render =
    "list.replaceChildren(Object.assign(document.createElement('li'), { id: crypto.randomUUID(), textContent: 'item' }))";
  const doc = await app.open(
    "n/a.htmlclay",
    html(`${paragraphs("text")}<ul id="list"></ul><script>${render}</script>`),
  );
  const other = await context.newPage();
  for (const tab of [page, other, other]) await visit(tab, doc);
  for (const [tab, word] of [
    [page, " one"],
    [other, " two"],
  ]) {
    await caretAfter(tab, "p");
    await tab.keyboard.type(word);
    await expect.poll(() => doc.read()).toContain(word);
  }
  expect(doc.read()).not.toContain("<li ");
  for (const tab of [page, other]) await expect(tab.locator("li")).toHaveCount(1);
});

test("a rendering survives outside edits with its listeners, and loses to them", async ({ app, page }) => {
  const render = `const row = document.createElement("tr"); row.innerHTML = "<td>cell"; row.onclick = () => (window.clicked = true);
    document.querySelector("table").append(row); document.querySelector("h1").textContent = "rendered"`;
  const doc = await app.open(
    "n/a.htmlclay",
    html(`<h1>authored</h1><table></table><p>before</p><script>${render}</script>`),
  );
  await visit(page, doc);
  doc.replace("before", "after");
  await expect(page.locator("p")).toHaveText("after");
  await expect(page.locator("h1")).toHaveText("rendered");
  await page.click("td");
  expect(await page.evaluate("clicked")).toBe(true);
  doc.replace("authored", "checked out");
  await expect(page.locator("h1")).toHaveText("checked out");
});

test("an unwatched clock and an animation hold nothing up, and raise no conflict", async ({ app, page, context }) => {
  const tick =
    "setInterval(() => { clock.style.opacity = Math.random(); clock.firstChild.textContent = performance.now() })";
  const doc = await app.open(
    "n/a.htmlclay",
    html(`<div id="clock" no-watch><b>0</b></div>${paragraphs("text")}<script>${tick}</script>`),
  );
  await app.serve(doc, `sed -i 's|</b>|&<i>added</i>|' "$HTMLCLAY_WIRE_FILE"`);
  const other = await context.newPage();
  for (const tab of [other, page]) await visit(tab, doc);
  await caretAfter(page, "p");
  await page.keyboard.type(" and more words", { delay: 20 });
  await send(page);
  await outcome(page);
  expect(await page.locator("i").count()).toBe(1);
  await expect(other.locator("p")).toHaveText("text and more words");
  await expect(page.getByText("same words")).toHaveCount(0);
});

test("a page that has read a block of data reloads when a program changes it", async ({ app, page }) => {
  const show =
    "<p no-watch></p><script>document.querySelector('p').textContent = JSON.parse(data.textContent)</script>";
  const doc = await app.open(
    "n/a.htmlclay",
    html(`<script type="application/json" id="data">["milk"]</script>${show}`),
  );
  await visit(page, doc);
  doc.replace('"milk"', '"milk","eggs"');
  await expect(page.locator("p")).toHaveText("milk,eggs");
});

test("a page's own fetch save counts from what it has been shown", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("one"), { root: "" }));
  await visit(page, doc);
  doc.replace("</main>", "<p>added</p></main>");
  await page.getByText("added").evaluate((added) => added.remove());
  await page.evaluate("clay.undoRequest()"); // any call, so that the app has heard from the tab
  await page.evaluate(
    "{ const root = document.documentElement; fetch('/_/save/' + root.getAttribute('savetoken'), { method: 'POST', body: root.outerHTML }) }",
  );
  expect(doc.read()).not.toContain("added");
});

test("data that the page writes back before that reload erases nothing", async ({ app, page }) => {
  const code = `const items = JSON.parse(data.textContent); const draw = () => (list.textContent = items); draw();
    add.onclick = () => { items.unshift("mine"); data.textContent = JSON.stringify(items); draw() }`;
  const doc = await app.open(
    "n/a.htmlclay",
    html(
      `<script type="application/json" id="data">["milk"]</script><p id="list"></p><button id="add">Add</button><script>${code}</script>`,
    ),
  );
  await app.serve(doc, `sed -i 's/"milk"/&,"eggs"/; s/>Add</>Add one</' "$HTMLCLAY_WIRE_FILE"; ${awaitFile("end")}`);
  await visit(page, doc);
  await send(page);
  await page.getByText("Add one").click();
  app.file("end", "");
  await expect(page.locator("#list")).toHaveText("mine,milk,eggs");
  expect(doc.read()).toContain('["mine","milk","eggs"]');
});

test("what I type in an unwatched region starts no save, and outlives a restart", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html(`<textarea persist no-watch></textarea>${paragraphs("before")}`));
  await visit(page, doc);
  await page.locator("textarea").pressSequentially("scratch");
  doc.replace("before", "after");
  await expect(page.locator("p")).toHaveText("after");
  await app.process.stop();
  doc.replace("after", "later");
  await app.start();
  await expect(page.locator("p")).toHaveText("later");
  expect(doc.read()).not.toContain("scratch");
  await page.evaluate("clay.save()");
  expect(doc.read()).toContain(">scratch<");
});

test("without sync too, a rendering loses to an outside edit", async ({ app, page }) => {
  const render = "<script>document.querySelector('h1').textContent = 'rendered'</script>";
  const source = (title, words) => html(`<h1 class='kept'>${title}</h1>${paragraphs(words)}${render}`, { plugins: "" });
  const doc = await app.open("n/a.htmlclay", source("authored", "text"));
  await visit(page, doc);
  doc.write(source("checked out", "text"));
  await app.history(doc); // makes the app look
  await caretAfter(page, "p");
  await page.keyboard.type("!");
  await expect.poll(() => doc.read()).toBe(source("checked out", "text!"));
});
