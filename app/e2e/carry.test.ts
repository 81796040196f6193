/** What only the browser has about a file stays that file's, also when it goes to another hostname. */
import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { Doc } from "./app.ts";
import { awaitFile, caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { button, openPantry, panel, say, status } from "./panel.ts";

const comments = (tab) => tab.getByRole("list", { name: "Comments" }).getByRole("listitem");

function move(app, from, to) {
  const moved = new Doc(join(app.home, to));
  mkdirSync(dirname(moved.path), { recursive: true });
  renameSync(from.path, moved.path);
  return moved;
}

test("a comment that waits in the browser follows its file to another folder, and no other file gets it", async ({
  app,
  page,
  context,
  browser,
}) => {
  const doc = await openPantry(app, page);
  const other = await app.open("pages/other.htmlclay", html("<p>Other</p>", { plugins: "ask" }));
  await page.keyboard.press("Control+j");
  await app.killOnceStored(doc);
  await page.getByText("Oats").click();
  await panel(page).getByRole("textbox").fill("Rolled?");
  await page.keyboard.press("Control+Enter");
  await expect(panel(page)).toContainText("only in this browser");
  await page.close();
  move(app, doc, "work/store.htmlclay");
  renameSync(other.path, doc.path);
  await app.start();

  const reopen = async (browsing, name) => {
    const tab = await browsing.newPage();
    await visit(tab, await app.open(name), "?kept=1#Oats");
    expect(tab.url()).toMatch(/htmlclay\?kept=1#Oats$/);
    await tab.keyboard.press("Control+j");
    await expect(panel(tab)).toBeVisible();
    return tab;
  };
  const stranger = await reopen(context, "pages/my pantry.htmlclay");
  const inAnotherBrowser = await reopen(await browser.newContext(), "work/store.htmlclay");
  await expect(comments(await reopen(context, "work/store.htmlclay"))).toHaveText([/OatsRolled/]);
  await expect(comments(inAnotherBrowser)).toHaveText([/OatsRolled/]);
  await expect(comments(stranger)).toHaveCount(0);
  expect(await stranger.evaluate("localStorage.length")).toBe(0);
  await inAnotherBrowser.context().close();
});

test("the thread, the panel's draft and a field's follow a page that is moved during a request", async ({
  app,
  page,
}) => {
  const doc = await app.open("pages/a.htmlclay", html("<p>Text</p><input name=find>", { plugins: "ask" }));
  await app.serve(doc, `echo Begun; ${awaitFile("go")}`, "--protocol=text");
  await visit(page, doc);
  await page.fill("input[name=find]", "a draft");
  await page.keyboard.press("Control+j");
  await say(page, "Shorter");
  await expect(panel(page)).toContainText("Begun");
  await panel(page).getByRole("textbox").fill("And then");

  const { origin } = new URL(doc.url);
  move(app, doc, "work/b.htmlclay");
  await page.waitForURL((url) => url.origin !== origin && url.pathname === "/work/b.htmlclay");
  await expect(panel(page).locator("article")).toContainText(/Shorter.*Begun/);
  await expect(status(page)).toHaveText("Failed: the file was moved or renamed");
  await expect(panel(page).getByRole("textbox")).toHaveValue("And then");
  await expect(page.locator("input[name=find]")).toHaveValue("a draft");
  app.file("go", "");
  await button(page, "Retry").click();
  await expect(status(page)).toHaveText("Done");
});

test("what is typed in a closed file follows it to another hostname, by any way back", async ({ app, page }) => {
  const source = (words) => html(`<p editable>${words}</p>`);
  let doc = await app.open("0/a.htmlclay", source("Start"));
  await visit(page, doc);
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  const ways = {
    async button() {
      await click("Open it again…");
      await click("Open");
    },
    async reload(name) {
      await app.open(name);
      await click("Reload");
    },
    async taken(_, old) {
      await app.run("new", old.path);
      await app.run("open", "--no-browser", old.path);
      await click("Reload");
      await expect(page.getByText("This tab still has what you typed in a.htmlclay")).toBeVisible();
      await click("Open it again…");
      await click("Open");
      expect(old.read()).not.toContain("Start");
    },
  };
  let typed = "Start";
  for (const [way, goBack] of Object.entries(ways)) {
    await app.run("close", doc.path);
    await expect(page.getByText("This file is closed")).toBeVisible();
    await caretAfter(page, "p[editable]");
    await page.keyboard.type(` ${way}`);
    typed += ` ${way}`;
    const old = doc;
    doc = move(app, old, `${way}/a.htmlclay`);
    await goBack(`${way}/a.htmlclay`, old);
    await expect.poll(() => doc.read()).toBe(source(typed));
    await expect(page.locator("p[editable]")).toHaveText(typed);
  }
});

test("handlers stay with their files when those swap names while the app is off", async ({ app }) => {
  const [a, b] = [await app.open("one/a.html", html("A")), await app.open("two/b.html", html("B"))];
  const folders = [await app.open("left/c.html", html("C")), await app.open("right/c.html", html("D"))];
  const handlers = [];
  for (const [place, name] of [
    [a, "for A"],
    [b, "for B"],
    [new Doc(dirname(folders[0].path)), "for C"],
  ])
    handlers.push(await app.serve(place, `echo ${name}`, "--protocol=text"));
  await app.run("quit");
  await app.process.exited;
  for (const [first, second] of [[a.path, b.path], folders.map(({ path }) => dirname(path))]) {
    renameSync(first, `${first}.swap`);
    renameSync(second, first);
    renameSync(`${first}.swap`, second);
  }
  await app.start();
  for (const handler of handlers) await handler.printed(/attached as handler.*attached as handler/s);
  expect(await app.run("wire", "ask", b.path, "who")).toContain("for A");
  expect(await app.run("wire", "ask", a.path, "who")).toContain("for B");
  expect(await app.run("wire", "ask", folders[1].path, "who")).toContain("for C");
});

test("a comment from while the app was down does not come back from a tab that connects late", async ({
  app,
  page,
  context,
}) => {
  const doc = await openPantry(app, page);
  const late = await context.newPage();
  let isLate = false;
  await late.routeWebSocket(/\/_\/socket/, (socket) => (isLate ? socket.close() : socket.connectToServer()));
  await late.goto(doc.url);
  for (const tab of [late, page]) await tab.keyboard.press("Control+j");
  await expect(panel(late)).toContainText("No AI agent");
  isLate = true;
  await app.kill();
  await panel(page).getByRole("textbox").fill("Once");
  await page.keyboard.press("Control+Enter");
  await expect(comments(late)).toHaveCount(1);
  await app.start();
  await expect(panel(page)).toContainText("No AI agent");
  await button(page, "Remove comment 1").click();
  await expect.poll(() => page.evaluate("localStorage.length")).toBe(0);
  isLate = false;
  await expect(panel(late)).toContainText("No AI agent");
  await panel(late).getByRole("textbox").fill("Next");
  await late.keyboard.press("Control+Enter");
  await expect(comments(page)).toHaveText([/Next/]);
});

test("a comment from a tab that has stayed on the old hostname is fetched too", async ({ app, page, context }) => {
  const doc = await app.open("pages/a.htmlclay", html("<input type=password>", { plugins: "ask" }));
  await visit(page, doc);
  await page.fill("input[type=password]", "holds up the reload");
  move(app, doc, "work/a.htmlclay");
  await expect(page.getByRole("button", { name: "Reload now" })).toBeVisible();
  const [moved, next] = [await app.open("work/a.htmlclay"), await context.newPage()];
  await visit(next, moved);
  await app.kill();
  await page.keyboard.press("Control+j");
  await panel(page).getByRole("textbox").fill("Late");
  await page.keyboard.press("Control+Enter");
  await expect(panel(page)).toContainText("only in this browser");
  await page.close();
  await next.goto("about:blank");
  await app.start();
  await visit(next, moved);
  await next.keyboard.press("Control+j");
  await expect(comments(next)).toHaveText([/Late/]);
});
