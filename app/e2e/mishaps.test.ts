import {
  appendFileSync,
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { asPage } from "./app.ts";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";

async function typing(app, page, words, options = {}) {
  const doc = await app.open("n/a.htmlclay", html("<p editable>text</p>\n<p>rest</p>", options));
  await visit(page, doc);
  await caretAfter(page, "p >> nth=0");
  await page.keyboard.type(words);
  return doc;
}

test("a failed save is shown, and retried until it works", async ({ app, page }) => {
  const doc = await typing(app, page, "");
  chmodSync(doc.path, 0o444);
  await page.keyboard.type(" kept");
  await expect(page.getByText("Not saved")).toContainText("read-only");
  await expect(page.locator("html")).toHaveAttribute("savestatus", "error");
  chmodSync(doc.path, 0o644);
  await expect.poll(() => doc.read()).toContain("text kept");
  await expect(page.getByText("Not saved")).toHaveCount(0);
  await expect(page.locator("html")).toHaveAttribute("savestatus", "saved");
});

test("typing while the app is dead is saved when it is back, with what happened meanwhile", async ({ app, page }) => {
  const doc = await typing(app, page, " before");
  await app.killOnceStored(doc);
  await page.keyboard.type(" during");
  await expect(page.locator("html")).toHaveAttribute("savestatus", "offline");
  doc.replace("rest", "outside");
  await app.start();
  await expect.poll(() => doc.read()).toBe(html("<p editable>text before during</p>\n<p>outside</p>"));
  await expect(page.locator("p >> nth=1")).toHaveText("outside");
  const log = join(app.home, ".local/state/htmlclay/htmlclay.log");
  expect(existsSync(log) ? readFileSync(log, "utf8") : "").not.toContain(await page.getAttribute("html", "savetoken"));
});

test("quitting saves the last keystrokes", async ({ app, page }) => {
  const doc = await typing(app, page, " last");
  await app.run("quit");
  expect(await app.process.exited).toBe(0);
  expect(doc.read()).toContain("text last");
});

test("closing a file lets its tab save, and the tab says so", async ({ app, page }) => {
  const doc = await typing(app, page, " last", { root: "" });
  await app.run("close", doc.path);
  expect(doc.read()).toContain("text last");
  await expect(page.getByText("This file is closed")).toBeVisible();
  expect(await page.evaluate("clay.save()")).toMatchObject({ ok: false });
});

test("a half-written file is never shown", async ({ app, page }) => {
  const doc = await typing(app, page, "");
  await page.evaluate(
    "window.shown = []; document.addEventListener('clay:sync-applied', () => shown.push(document.body.innerText))",
  );
  const next = doc.read().replace("text", "new").replace("rest", "end");
  for (const part of ["", next.slice(0, next.indexOf("<p>"))]) {
    writeFileSync(doc.path, part);
    await app.history(doc); // makes the app look
  }
  appendFileSync(doc.path, next.slice(next.indexOf("<p>")));
  await expect.poll(() => page.evaluate("shown")).toEqual(["new\n\nend"]);
});

test("an emptied file is not shown either, and the page can put it back", async ({ app, page }) => {
  const doc = await typing(app, page, "");
  const whole = doc.read();
  writeFileSync(doc.path, "");
  await expect(page.getByText("emptied or cut off")).toBeVisible();
  await expect(page.locator("p >> nth=0")).toHaveText("text");
  await page.getByRole("button", { name: "Save this page" }).click();
  await expect.poll(() => doc.read()).toBe(whole);
});

test("a deleted file is recreated only on request", async ({ app, page }) => {
  const doc = await typing(app, page, "");
  rmSync(doc.path);
  await expect(page.getByText("was deleted or moved away")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("savestatus", "error");
  await page.keyboard.type(" kept");
  expect(await page.evaluate("clay.save()")).toMatchObject({ ok: false, code: "not-found" });
  expect(existsSync(doc.path)).toBe(false);
  await page.getByRole("button", { name: "Save it here again" }).click();
  await expect(page.getByText("was deleted or moved away")).toHaveCount(0);
  expect(doc.read()).toContain("text kept");
  await expect(page.locator("html")).toHaveAttribute("savestatus", "saved");
});

test("a renamed file takes its tab and its typing along", async ({ app, page }) => {
  const doc = await typing(app, page, "");
  const renamed = join(dirname(doc.path), "new name.htmlclay");
  renameSync(doc.path, renamed);
  await page.keyboard.type(" kept");
  await expect(page).toHaveURL(/new%20name.htmlclay$/);
  await expect.poll(() => readFileSync(renamed, "utf8")).toContain("text kept");
  expect(existsSync(doc.path)).toBe(false);
});

test("a replaced folder is watched again", async ({ app, page }) => {
  const doc = await typing(app, page, "");
  app.file("new/a.htmlclay", doc.read().replace("rest", "swapped"));
  renameSync(join(app.home, "n"), join(app.home, "old"));
  renameSync(join(app.home, "new"), join(app.home, "n"));
  await expect(page.locator("p >> nth=1")).toHaveText("swapped");
  doc.replace("swapped", "again");
  await expect(page.locator("p >> nth=1")).toHaveText("again");
});

test("twenty tabs of one folder work", async ({ app, context }) => {
  const doc = await app.open("n/a.htmlclay", html("<p>before</p>"));
  const tabs = [];
  while (tabs.length < 20) {
    tabs.push(await context.newPage());
    await visit(tabs.at(-1), doc);
  }
  await tabs[19].evaluate("document.querySelector('p').textContent = 'after'; clay.save()");
  for (const tab of tabs) await expect(tab.locator("p")).toHaveText("after");
});

test("200 kills during saves corrupt nothing and lose no acknowledged save", async ({ app }) => {
  test.setTimeout(600_000);
  const numbered = (n) => `<!DOCTYPE html><html><body><p>save ${n}</p>${"<p>padding</p>".repeat(2000)}</body></html>`;
  const doc = await app.open("n/a.html", numbered(0));
  const saveUrl = await doc.route("save");
  let sent = 0;
  for (let kill = 0; kill < 200; kill++) {
    let acknowledged = ++sent;
    expect((await asPage(saveUrl, numbered(sent))).status).toBe(200);
    const killed = new Promise((resolve) => setTimeout(resolve, kill % 20)).then(() => app.kill());
    while ((await asPage(saveUrl, numbered(++sent))).status === 200) acknowledged = sent;
    await killed;
    expect(
      [numbered(acknowledged), numbered(sent)].includes(doc.read()),
      `after kill ${kill}: ${doc.read().slice(0, 60)}`,
    ).toBe(true);
    await app.start();
  }
  expect((await app.status()).problems).toEqual([]);
  expect(await app.run("status")).not.toContain("choice");
  await app.history(doc);
  expect(readdirSync(dirname(doc.path))).toEqual(["a.html"]);
});

for (const [root, signal] of [
  ["autosave", "SIGTERM"],
  ["", "SIGKILL"],
]) {
  test(`a new paragraph that is revised while the app is away is not doubled (${signal})`, async ({
    app,
    page,
    context,
  }) => {
    const doc = await typing(app, page, "", { root });
    doc.replace("<p>rest</p>", "<div editable><p>rest</p></div>");
    const other = await context.newPage();
    await visit(other, doc);
    await caretAfter(page, "div p");
    await page.keyboard.type("\nalpha bravo");
    await expect(other.getByText("alpha bravo")).toBeVisible();
    await app.process.stop(signal);
    await page.keyboard.type(" charlie");
    await page.keyboard.press("Home");
    await page.keyboard.type("first ");
    await app.start();
    await expect(other.locator("div p")).toHaveText(["rest", "first alpha bravo charlie"]);
    await page.evaluate("clay.save()");
    expect(doc.read().match(/bravo/g)).toHaveLength(1);
  });
}

test("typing that never reached a deleted file goes to history, not to a new file of that name", async ({
  app,
  page,
}) => {
  const doc = await typing(app, page, "");
  rmSync(doc.path);
  await page.keyboard.type(" private");
  await app.run("close", doc.path);
  expect(await app.run("diff", doc.path)).toContain("private");
  const fresh = html("<p>another page</p>");
  await app.open("n/a.htmlclay", fresh);
  await app.run("close", doc.path);
  expect(doc.read()).toBe(fresh);
});

test("absurd nesting is refused with its cause, and the page stays", async ({ app, page }) => {
  const doc = await typing(app, page, "");
  doc.replace("<p>rest</p>", "<div>".repeat(100_000));
  await expect(page.getByText("nested more than 512 deep")).toBeVisible();
  await expect(page.locator("p >> nth=1")).toHaveText("rest");
  doc.write(html("<p editable>text</p>\n<p>mended</p>"));
  await expect(page.locator("p >> nth=1")).toHaveText("mended");
  await expect(page.getByText("nested more than 512 deep")).toHaveCount(0);
});
