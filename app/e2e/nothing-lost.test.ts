// Editors, git and programs at the file while a person types, and what every view says of it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expectAccessible } from "./accessibility.ts";
import { awaitFile, caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { outcome, paragraphs, send, staleWriter, text, working } from "./story.ts";

const source = (...texts) =>
  html(`<header><h1>Plans</h1></header>${paragraphs(...texts)}`, { plugins: "sync,wire,ask" });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const status = (page) => expect(page.locator("html"));

async function opened(app, page, handler?) {
  const doc = await app.open("n/a.htmlclay", source("We meet on Monday at noon.", "Bring a red cake.", "No dogs."));
  if (handler) await app.serve(doc, handler);
  await visit(page, doc);
  return doc;
}

async function typeAtEnd(page, paragraph, words) {
  await caretAfter(page, `main p >> nth=${paragraph}`);
  await page.keyboard.type(words);
}

async function typeOver(page, paragraph, word, words) {
  await caretAfter(page, `main p >> nth=${paragraph}`, word);
  await page.keyboard.press("Control+Shift+ArrowLeft");
  await page.keyboard.type(words);
}

async function ask(page, words) {
  await page.keyboard.press("Control+j");
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
  await expect(page.getByText("Done", { exact: true })).toBeVisible();
}

test("an editor's save from an older copy keeps my sentence, and the file as written is offered", async ({
  app,
  page,
}) => {
  const doc = await opened(app, page);
  const inEditor = doc.read().replace("red", "green");
  await typeAtEnd(page, 0, " Be early.");
  await status(page).toHaveAttribute("savestatus", "saved");
  doc.write(inEditor);
  await expect
    .poll(() => doc.read())
    .toBe(source("We meet on Monday at noon. Be early.", "Bring a green cake.", "No dogs."));
  await expect(page.getByText("they were merged back")).toBeVisible();
  await button(page, "Use the file as it was written").click();
  await expect.poll(() => doc.read()).toBe(inEditor);
  await expect(page.getByText("Be early")).toHaveCount(0);
});

test("a sed loop that races my saves takes none of them", async ({ app, page }) => {
  const doc = await opened(app, page);
  const loop = `i=0; until [ -e "$HOME/stop" ]; do sed -i "s/dogs[^.]*/dogs $((i+=1))/" "$0"; sleep 0.003; done`;
  const sed = spawn("bash", ["-c", loop, doc.path], { env: app.env });
  const words = Array.from({ length: 25 }, (_, i) => ` word${i}`);
  try {
    await caretAfter(page, "main p >> nth=0");
    for (const word of words) {
      await page.keyboard.type(word);
      await page.keyboard.press("Control+s");
    }
  } finally {
    app.file("stop", "");
    await once(sed, "exit");
  }
  await expect.poll(() => doc.read()).toContain(`noon.${words.join("")}</p>`);
  expect(doc.read()).toMatch(/<p>No dogs \d+\.<\/p>/);
});

test("git's checkout stands, and my sentence is offered back", async ({ app, page }) => {
  const doc = await opened(app, page);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], {
      cwd: dirname(doc.path),
      env: app.env,
    });
  git("init", "-qb", "main");
  git("add", ".");
  git("commit", "-qm", "first");
  git("checkout", "-qb", "other");
  await app.run("close", doc.path); // so that the app never sees the other branch
  doc.replace("red", "green");
  const onBranch = doc.read();
  git("commit", "-qam", "second");
  git("checkout", "-q", "main");
  await visit(page, await app.open("n/a.htmlclay"));
  await typeAtEnd(page, 0, " Be early.");
  await status(page).toHaveAttribute("savestatus", "saved");
  git("checkout", "-qf", "other");
  await expect(page.getByRole("listitem")).toContainText("Be early.");
  expect(doc.read()).toBe(onBranch);
  await button(page, "Bring them back").click();
  await expect.poll(() => doc.read()).toBe(onBranch.replace("noon.", "noon. Be early."));
});

test("keys stay out of other paragraphs when mine is removed, and my sentence comes back whole", async ({
  app,
  page,
}) => {
  const doc = await opened(app, page);
  const first = doc.read();
  const withMine = (words) => first.replace("<p>No dogs", `<p>${words}</p>\n$&`);
  await typeAtEnd(page, 1, "\nWe walk ");
  await expect.poll(() => doc.read()).toBe(withMine("We walk "));
  doc.write(first);
  await expect(page.getByText("A later change to the file replaced or removed recent edits.")).toBeVisible();
  await page.keyboard.press("Backspace");
  await page.keyboard.type("down to th");
  await expect.poll(() => doc.read()).toBe(withMine("down to th"));
  await button(page, "Bring them back").click();
  await expect.poll(() => doc.read()).toBe(withMine("We walk down to th"));

  await typeAtEnd(page, 2, "e ri");
  await expect.poll(() => doc.read()).toBe(withMine("We walk down to the ri"));
  await app.run("restore", doc.path, "1");
  await expect(page.locator("main p")).toHaveCount(3);
  await page.keyboard.type("ver");
  await expect.poll(() => doc.read()).toBe(withMine("ver"));
  await app.run("undo", doc.path);
  await expect(page.locator("main p").nth(2)).toHaveText("We walk down to the river");
  await page.keyboard.type(".");
  await expect.poll(() => doc.read()).toBe(withMine("We walk down to the river."));
});

test("a choice says that it replaces, lists all its places, and its labels hide no words", async ({ app, page }) => {
  const lines = (word) => source(...Array.from({ length: 7 }, (_, i) => `Row ${i} has ${word}${i} in it.`));
  const doc = await app.open("n/a.htmlclay", lines("old"));
  await visit(page, doc);
  for (let i = 0; i < 7; i++) await typeOver(page, i, `old${i}`, `new${i}`);
  await expect.poll(() => doc.read()).toBe(lines("new"));
  doc.write(lines("old"));
  const take = button(page, "Use the earlier version instead");
  await expect(take).toBeInViewport();
  const label = await page.getByText("Earlier: new1").boundingBox();
  const words = await page.locator("main p").evaluateAll((all) =>
    all.map((line) => {
      const range = new Range();
      range.selectNodeContents(line);
      return range.getBoundingClientRect().toJSON();
    }),
  );
  const isCovered = ({ right, top, bottom }) =>
    label.x < right && label.y < bottom - 2 && top + 2 < label.y + label.height;
  expect(words.filter(isCovered)).toEqual([]);
  await button(page, "List all places").click();
  await expect(page.getByRole("listitem")).toContainText("new6");
  const [{ id }] = (await app.status()).files[0].choices;
  expect(await app.run("choose", doc.path, id)).toContain("current “old6”, other “new6”");
  await take.click();
  await expect.poll(() => doc.read()).toBe(lines("new"));
});

test("each conflict shows in its place and in every view, and a choice takes the whole passage", async ({
  app,
  page,
  context,
}) => {
  const second = `${awaitFile("second")}; sed -i s/red/yellow/ "$HTMLCLAY_WIRE_FILE"`;
  const doc = await opened(app, page, `${staleWriter("s/Monday/the third of March/")}; ${second}`);
  await send(page);
  await working(page);
  await typeOver(page, 1, "red", "blue");
  await typeOver(page, 0, "Monday", "Fri");
  app.file("ask", "");
  await expect(page.getByText("A choice waits for you")).toBeVisible();
  await page.keyboard.type("day or so");
  app.file("second", "");
  await outcome(page);
  await page.reload();

  const choices = page.getByRole("listitem");
  await expect(choices).toHaveText([/Friday or so.*the third of March/, /blue.*yellow/]);
  const label = await page.getByText("Other version: yellow").boundingBox();
  const line = await page.locator("main p >> nth=1").boundingBox();
  expect(Math.abs(label.y - line.y)).toBeLessThan(3 * label.height);
  await expect(button(page, "Use the other version").last()).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  expect(await app.run("status")).toContain("current “blue”, other “yellow”");

  const home = await context.newPage();
  await home.goto(app.homeUrl);
  await expectAccessible(home);
  await button(home, "Use the other version").first().click();
  await expect(choices).toHaveCount(1);
  expect(doc.read()).toBe(source("We meet on the third of March at noon.", "Bring a blue cake.", "No dogs."));
  await app.run("choose", doc.path, (await app.status()).files[0].choices[0].id, "current");
  await expect(choices).toHaveCount(0);
  await expect(page.getByText("Other version")).toHaveCount(0);
});

test("the panel, the home page and the command agree on what is undone", async ({ app, page, context }) => {
  const doc = await opened(app, page, `sed -i 's/red/yellow/; s/dogs/cats/' "$HTMLCLAY_WIRE_FILE"`);
  await ask(page, "Change it");
  await button(page, "Preview undo").click();
  await expect(page.getByText("It would remove “yellow”, “cats”.")).toBeVisible();
  expect(await app.run("undo", "--dry-run", doc.path)).toContain("[-yellow-]{+red+}");
  expect(doc.read()).toContain("yellow");

  await app.run("undo", doc.path);
  await expect(page.getByText("Undone", { exact: true })).toBeVisible();
  const home = await context.newPage();
  await home.goto(app.homeUrl);
  await button(home, "Redo").click();
  await expect(page.getByText("Done", { exact: true })).toBeVisible();

  await button(page, "Preview undo").click();
  await button(home, "Preview").click();
  for (const view of [page, home]) await expect(view.getByText("It would remove “yellow”, “cats”.")).toBeVisible();
  await typeOver(page, 2, "cats", "birds");
  for (const view of [page, home]) await expect(view.getByText("since. It would remove “yellow”.")).toBeVisible();
  await button(page, "Undo").dblclick();
  await expect(page.getByText("Took back “Change it” only in part: “birds” has been edited since")).toBeVisible();
  await expect(home.getByText("Partly undone: “Change it”")).toBeVisible();
  expect(doc.read()).toBe(source("We meet on Monday at noon.", "Bring a red cake.", "No birds."));
});

test("an undo that can take back nothing fails", async ({ app, page }) => {
  const doc = await opened(app, page, `sed -i 's/dogs/cats/' "$HTMLCLAY_WIRE_FILE"`);
  await ask(page, "Change it");
  await typeOver(page, 2, "cats", "birds");
  await button(page, "Undo").click();
  await expect(page.getByText("nothing of “Change it” could be taken back")).toBeVisible();
  expect(await app.spawn("undo", doc.path).exited).toBe(1);
});

test("the page says saved only of what is in the file", async ({ app, page }) => {
  const doc = await opened(app, page, staleWriter("s/red/green/"));
  await send(page);
  await working(page);
  const kept = page.evaluate("new Promise((resolve) => document.addEventListener('clay:save-saving', resolve))");
  await typeAtEnd(page, 0, " Be early.");
  await kept;
  await status(page).toHaveAttribute("savestatus", "saving");
  await app.kill();
  await status(page).toHaveAttribute("savestatus", "offline");
  const warned = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await warned).accept();
  await app.start();
  await expect.poll(() => doc.read(), { timeout: 8000 }).toContain("Be early.");
});

test("a page that doesn't autosave says unsaved", async ({ app, page }) => {
  await visit(page, await app.open("n/a.htmlclay", html(paragraphs("text"), { root: "" })));
  await typeAtEnd(page, 0, "!");
  await status(page).toHaveAttribute("savestatus", "unsaved");
  await page.keyboard.press("Control+s");
  await status(page).toHaveAttribute("savestatus", "saved");
});

test("with history gone, an old tab's save overwrites nothing", async ({ app, page }) => {
  const doc = await app.open(
    "n/a.html",
    "<!DOCTYPE html><html><head></head><body><p>mine</p><p>theirs</p></body></html>",
  );
  await page.route("**/_/plain.js", (route) => route.abort()); // or the tab would follow the file
  await page.goto(doc.url);
  doc.replace("theirs", "outside");
  await app.run("quit");
  rmSync(join(app.home, ".local/share/htmlclay/history.db"));
  await app.start();
  const answer = await page.evaluate(async () => {
    const root = document.documentElement;
    document.querySelector("p").append(" typed");
    const body = `<!DOCTYPE html>${root.outerHTML}`;
    return (await fetch(`/_/save/${root.getAttribute("savetoken")}`, { method: "POST", body })).json();
  });
  expect(answer).toMatchObject({ ok: false, msg: expect.stringContaining("Nothing was overwritten") });
  expect(doc.read()).toContain("outside");
  expect(await app.run("status")).toContain("other “typed”");
});

test("a cut-off file can be taken as it is", async ({ app, page }) => {
  const doc = await opened(app, page);
  doc.write(doc.read().replace(/ cake.*/s, ""));
  await button(page, "Use the file as it is").click();
  await expect.poll(() => text(page)).toMatch(/Bring a red$/);
});
