import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expectAccessible } from "./accessibility.ts";
import { awaitFile, caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { ask, button, lastRequest, openPantry, panel, RECORD, say, status } from "./panel.ts";
import { edit, reply } from "./requests.ts";

test("it sends what was said, the target and the thread", async ({ app, page }) => {
  await openPantry(app, page, `${RECORD}; ${reply("Noted")}; ${reply(", **thanks**", true)}`);
  const send = async (words: string) => {
    await say(page, words);
    await expect(panel(page).locator("article").last()).toContainText(`${words}Noted, thanksDone`);
    return lastRequest(app);
  };
  await caretAfter(page, "#shelf", "One ");
  for (const _ of "apple") await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("Control+j");
  await expect(panel(page)).toContainText("“apple”");
  const first = await send("Which kind?");
  expect(first.text).toBe("Which kind?");
  expect(first.payload).toEqual({
    said: "Which kind?",
    target: {
      selector: "#shelf > p:nth-of-type(2)",
      text: "apple",
      line: 11,
      endLine: 11,
      markup: "<p>One apple a day</p>",
      scripted: false,
    },
  });

  await page.getByText("Rice").click();
  expect((await send("And this")).payload).toEqual({
    said: "And this",
    thread: [{ you: "Which kind?", agent: "Noted, **thanks**" }],
    target: {
      selector: '[data-id="list"] > li:nth-of-type(2)',
      text: "",
      line: 12,
      endLine: 12,
      markup: "<li>Rice</li>",
      scripted: false,
    },
  });

  await button(page, "Ask about the whole page").click();
  await button(page, "Clear the conversation").click();
  expect((await send("<b>All</b>")).payload).toEqual({ said: "<b>All</b>" });
});

test("it shows progress, highlights the change, undoes it, and saves nothing of its own", async ({ app, page }) => {
  const doc = await openPantry(
    app,
    page,
    `echo Slicing; ${awaitFile("go")}; ${edit("apple", "pear")}; ${reply("Swapped")}`,
  );
  const before = doc.read();
  await page.getByText("One apple").click();
  await page.keyboard.press("Control+j");
  await say(page, "Swap the fruit");
  await expect(status(page)).toHaveText("Slicing");
  await expectAccessible(page);

  const highlighted = page.waitForFunction(() => {
    const glow = document.getAnimations().find(({ id }) => id === "htmlclay-changed");
    glow?.pause();
    return (glow?.effect as KeyframeEffect | undefined)?.target?.outerHTML;
  });
  app.file("go", "");
  expect(await (await highlighted).jsonValue()).toBe("<p>One pear a day</p>");
  await expect(status(page)).toHaveText("Done");
  await expectAccessible(page);

  await caretAfter(page, "#shelf", "salt");
  await page.keyboard.type("!");
  await button(page, "Undo").click();
  await expect(status(page)).toHaveText("Undone");
  await expect.poll(() => doc.read()).toBe(before.replace("salt", "salt!"));
  await button(page, "Redo").click();
  await expect(page.locator("#shelf")).toContainText("One pear a day");
});

test("Undo is offered after a failure or a cancel only if the file changed", async ({ app, page }) => {
  const handler = `case $(cat) in
    *'"said":"fail"'*) exit 1;;
    *'"said":"spoil"'*) ${edit("Oats", "Soot")}; exit 1;;
    *) trap 'finish' TERM; finish() { ${edit("Rice", "Ice")}; exit; }; echo Waiting; ${awaitFile("never")};;
  esac`;
  await openPantry(app, page, handler);
  await page.keyboard.press("Control+j");
  await say(page, "fail");
  await expect(status(page)).toHaveText("Failed: exit status 1");
  await expect(button(page, "Undo")).toHaveCount(0);
  await expectAccessible(page);

  await say(page, "spoil");
  await expect(page.locator("li")).toHaveText(["Soot", "Rice"]);
  await button(page, "Undo").click();
  await expect(page.locator("li")).toHaveText(["Oats", "Rice"]);

  await say(page, "wait");
  await expect(status(page)).toHaveText("Waiting");
  await button(page, "Cancel").click();
  await expect(status(page)).toHaveText("Cancelled. The page was changed.");
  await button(page, "Undo").click();
  await expect(status(page)).toHaveText("Undone");
  await expect(page.locator("li")).toHaveText(["Oats", "Rice"]);
});

test("with nothing attached a request waits, also through a reload", async ({ app, page }) => {
  const doc = await openPantry(app, page);
  await page.getByRole("button", { name: "Ask" }).click();
  await expect(panel(page).getByRole("link", { name: "Try the demonstration" })).toBeVisible();
  await page.keyboard.type("Hello");
  await page.keyboard.press("Enter");
  await expectAccessible(page);
  await page.reload();
  await expect(status(page)).toHaveText("Waits for an agent");

  await app.serve(doc, reply("Hi"));
  await expect(panel(page)).not.toContainText("demonstration");
  await expect(panel(page).locator("article")).toContainText("HelloHiDone");
});

test("the keyboard opens it, works it and leaves the caret where it was", async ({ app, page }) => {
  await openPantry(app, page, `echo Waiting; ${awaitFile("never")}`);
  await expectAccessible(page);
  await caretAfter(page, "#shelf", "Flour");
  await page.keyboard.press("Control+j");
  await expect(button(page, "Send")).toBeEnabled();
  await page.keyboard.type("one");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("two");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(status(page)).toHaveText("Waiting");
  for (const _ of ["text box", "whole page", "Cancel"]) await page.keyboard.press("Shift+Tab");
  await expect(button(page, "Cancel")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(status(page)).toHaveText("Cancelled");
  await page.keyboard.press("Escape");
  await expect(panel(page)).toBeHidden();
  await page.keyboard.type(", yeast");
  await expect(page.locator("#shelf p").first()).toHaveText("Flour, yeast and salt");
});

test("it picks up its request after a reload, and keeps the conversation after another", async ({ app, page }) => {
  const handler = `printf 'Let me '; ${awaitFile("go")}; ${edit("apple", "pear")}; printf '**see**.'`;
  await openPantry(app, page, handler, "--protocol=text");
  await page.keyboard.press("Control+j");
  await say(page, "Swap the fruit");
  await expect(panel(page).locator(".answer")).toHaveText("Let me");
  await page.reload();
  await expect(panel(page).locator(".answer")).toHaveText("Let me");
  await expect(button(page, "Cancel")).toBeVisible();
  app.file("go", "");
  await expect(status(page)).toHaveText("Done");
  await page.reload();
  await expect(panel(page).locator(".answer")).toHaveText("Let me see.");
  await button(page, "Undo").click();
  await expect(page.getByText("One apple a day")).toBeVisible();
});

test("closed, it tells how a request ended until it is opened", async ({ app, page }) => {
  const { path: script } = app.file("deep/down/fail.sh", `${awaitFile("go")}; exit 1`);
  const doc = await openPantry(app, page);
  await app.serve(doc, ["bash", script]);
  await page.keyboard.press("Control+j");
  await expect(panel(page).getByTitle(`bash ${script}`)).toHaveText("bash …/fail.sh");
  await say(page, "Try");
  await page.keyboard.press("Escape");
  const launcher = page.getByRole("button", { name: "Ask" });
  await expect(launcher).toHaveText(/^Working Ask/);
  app.file("go", "");
  await expect(launcher).toHaveText(/^Failed Ask/);
  await expectAccessible(page);
  await launcher.click();
  await page.keyboard.press("Escape");
  await expect(launcher).toHaveText(/^Ask/);
});

test("a new item glows, and not the list around it", async ({ app, page }) => {
  const doc = await openPantry(app, page, `echo Waiting; ${awaitFile("never")}`);
  doc.replace("<li>Rice</li>", "<li>Rice</li>\n");
  await expect.poll(() => page.locator("ul").innerHTML()).toContain("\n");
  await page.keyboard.press("Control+j");
  await say(page, "Add beans");
  await expect(status(page)).toHaveText("Waiting");
  const glowing = page.waitForFunction(() => {
    const glows = document.getAnimations().filter(({ id }) => id === "htmlclay-changed");
    return glows.length > 0 && glows.map(({ effect }) => (effect as KeyframeEffect).target?.outerHTML);
  });
  doc.replace("<li>Rice</li>\n", "<li>Rice</li>\n  <li>Beans</li>\n");
  expect(await (await glowing).jsonValue()).toEqual(["<li>Beans</li>"]);
});

test("a follow-up points at what the target has become", async ({ app, page }) => {
  const rewrite = `${edit("apple a", "ripe pear each")}; ${edit("<li>Rice<.li>", "<dd>Barley<\\/dd>")}`;
  await openPantry(app, page, `${RECORD}; grep -q Change request.json && { ${rewrite}; }; true`);
  await caretAfter(page, "#shelf", "One ");
  for (const _ of "apple a") await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("Control+j");
  await ask(page, "Change it");
  await expect(panel(page).locator(".about")).toContainText("“ripe pear each”");
  await page.reload();
  await ask(page, "Shorter");
  expect(lastRequest(app).payload.target).toMatchObject({
    text: "ripe pear each",
    markup: "<p>One ripe pear each day</p>",
  });
});

test("a cell that a script made is located by its table, and console errors go along", async ({ app, page }) => {
  const body = `<table>
  <tbody id="rows"></tbody>
</table>
<script>
  rows.insertRow().insertCell().textContent = "Made";
  console.error("No prices", 7);
  missing();
</script>`;
  const doc = await app.open("made.htmlclay", html(body, { plugins: "sync,ask" }));
  await app.serve(doc, RECORD);
  await visit(page, doc);
  await page.evaluate(() => console.error("No prices", 8));
  await page.getByText("Made").click();
  await page.keyboard.press("Control+j");
  await ask(page, "Why?");
  const { target, errors } = lastRequest(app).payload;
  expect(target).toMatchObject({ line: 9, endLine: 9, markup: "<td>Made</td>", scripted: true });
  expect(errors).toEqual(["No prices 7", expect.stringContaining("missing is not defined"), "No prices 8"]);
});

test("the words of a waiting request outlive its tab, unless it is withdrawn", async ({ app, page, context }) => {
  const doc = await openPantry(app, page);
  await page.keyboard.press("Control+j");
  await page.evaluate("history.pushState(null, '', 'settings')");
  await say(page, "Never mind");
  await button(page, "Cancel").click();
  await say(page, "Sort the list");
  await expect(status(page)).toHaveText("Waits for an agent");
  await page.close();

  const next = await context.newPage();
  await app.serve(doc, RECORD);
  await visit(next, doc);
  await next.keyboard.press("Control+j");
  await expect(next.getByRole("list", { name: "Comments" }).getByRole("listitem")).toHaveText([/Sort the list/]);
  await button(next, "Send all").click();
  await expect(status(next)).toContainText("Done");
  expect(lastRequest(app).text).toBe("Sort the list");
});

test("comments wait for an agent, outlive an edit and the tab, and go as one request", async ({
  app,
  page,
  context,
}) => {
  const doc = await openPantry(app, page);
  const before = doc.read();
  await page.keyboard.press("Control+j");
  for (const [place, words] of [
    ["Rice", "Brown?"],
    ["Flour and salt", "Less salt"],
    ["Pantry", "Wrong"],
  ]) {
    await page.getByText(place, { exact: true }).click();
    await panel(page).getByRole("textbox").fill(words);
    await page.keyboard.press("Control+Enter");
  }
  await button(page, "Remove comment 3").click();
  await expect(page.locator(".marks .pin")).toHaveText(["1", "2"]);
  await expectAccessible(page);
  await page.keyboard.press("Control+s");
  await page.close();
  expect(doc.read()).toBe(before);

  doc.write(before.replace("<li>Oats", "<li>Beans</li>\n<li>Oats").replace("Flour and salt", "Rye flour and salt and"));
  const next = await context.newPage();
  await visit(next, doc);
  await next.keyboard.press("Control+j");
  await button(next, "Send all").click();
  await expect(status(next)).toHaveText("Waits for an agent");
  await app.serve(doc, `${RECORD}; [ -e failed ] || { touch failed; exit 1; }`);
  await expect(panel(next).getByRole("listitem")).toHaveCount(2);
  await button(next, "Retry").click();
  await expect(status(next)).toHaveText("Done");
  expect(lastRequest(app).payload).toMatchObject({
    said: "1. Brown?\n2. Less salt",
    comments: [
      { said: "Brown?", target: { markup: "<li>Rice</li>", line: 13 } },
      { said: "Less salt", target: { markup: "<p>Rye flour and salt and</p>", line: 11 } },
    ],
  });
  await next.reload();
  await expect(status(next)).toHaveText("Done");
  await expect(next.locator(".pin")).toHaveCount(0);
});

test("comments belong to the document: through a dead app, a move while closed, and in another browser", async ({
  app,
  page,
  context,
  browser,
}) => {
  const doc = await openPantry(app, page);
  const comments = (tab) => tab.getByRole("list", { name: "Comments" }).getByRole("listitem");
  const pin = async (tab, place, words) => {
    await tab.getByText(place, { exact: true }).first().click();
    await panel(tab).getByRole("textbox").fill(words);
    await tab.keyboard.press("Control+Enter");
  };
  const reopen = async (browsing) => {
    const tab = await browsing.newPage();
    await visit(tab, doc);
    await tab.keyboard.press("Control+j");
    return tab;
  };
  await page.keyboard.press("Control+j");
  await pin(page, "Rice", "Brown?");
  await expect.poll(() => page.evaluate("localStorage.length")).toBe(0);
  await app.kill();
  await pin(page, "Oats", "Rolled?");
  await expect(panel(page)).toContainText("only in this browser");
  await page.close();
  const renamed = doc.path.replace("my pantry", "store");
  renameSync(doc.path, renamed);
  await app.start();
  doc.url = (await app.open("pages/store.htmlclay")).url;
  const again = await reopen(context);
  await expect(comments(again)).toHaveText([/RiceBrown/, /OatsRolled/]);
  await expect.poll(() => again.evaluate("localStorage.length")).toBe(0);
  await again.close();

  await app.run("close", renamed);
  renameSync(renamed, app.file("moved/neighbour.txt", "").path.replace("neighbour.txt", "larder.htmlclay"));
  doc.url = (await app.open("moved/larder.htmlclay")).url;
  const elsewhere = await browser.newContext();
  const [here, there] = [await reopen(context), await reopen(elsewhere)];
  await expect(comments(there)).toHaveText([/RiceBrown/, /OatsRolled/]);
  await button(there, "Remove comment 1").click();
  await pin(there, "Pantry", "Larder");
  await expect(comments(here)).toHaveText([/OatsRolled/, /PantryLarder/]);
  await button(here, "Send all").click();
  await expect(comments(there)).toHaveCount(0);
  await here.close();
  await expect(comments(there)).toHaveCount(2);
  await elsewhere.close();
});

test("an answer's pictures start from the file's folder, and a missing one is not the page's fault", async ({
  app,
  page,
}) => {
  app.file("pages/jar.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  const refusals: string[] = [];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => payload.includes("loadRefused") && refusals.push(String(payload))),
  );
  const answer = "![Jar](jar.svg) ![Lost](/lost.png) [Up](#shelf)";
  const doc = await openPantry(app, page, `echo '${answer}'`, "--protocol", "text");
  await page.evaluate("history.pushState(null, '', 'deep/in/settings')");
  await page.keyboard.press("Control+j");
  const missing = page.waitForResponse(/lost\.png/);
  await ask(page, "Show me");
  await expect(panel(page).getByRole("img", { name: "Jar" })).toHaveJSProperty("naturalWidth", 9);
  await missing;
  await page.evaluate("new Image().src = '/own.png'");
  await page.getByText("own.png was not loaded").waitFor();
  expect(refusals).toEqual([expect.stringContaining("own.png")]);
  await button(page, "Keep in page").click();
  await expect.poll(() => doc.read()).toMatch(/src="jar\.svg">.*href="#shelf"/);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Export the page as one file").click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toContain('src="data:image/svg+xml');
});

test("more can be sent while one runs, and each goes in its turn", async ({ app, page }) => {
  await openPantry(app, page, `${RECORD}; echo Busy; ${awaitFile("go")}; ${reply("Yes")}`);
  await page.keyboard.press("Control+j");
  for (const words of ["First", "Second", "Third"]) await say(page, words);
  await expect(panel(page).getByRole("status")).toHaveText(["Busy", "Waits for its turn", "Waits for its turn"]);
  await button(page, "Cancel").nth(1).click();
  app.file("go", "");
  await expect(panel(page).getByRole("status")).toHaveText(["Done", "Cancelled", "Done"]);
  expect(lastRequest(app).payload).toEqual({ said: "Third", thread: [{ you: "First", agent: "Yes" }] });
});

test("Show changes steps through them, and an answer can be copied and kept", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const answer = "See **this** [list](list.html).";
  const doc = await openPantry(app, page, `${edit("apple", "pear")}; ${edit("Rice", "Barley")}; ${reply(answer)}`);
  await page.getByText("Pantry").click();
  await page.keyboard.press("Control+j");
  await ask(page, "Swap");
  await button(page, "Show changes").click();
  for (const [step, words] of [
    ["1 of 2", "pear"],
    ["2 of 2", "Barley"],
  ]) {
    await expect(panel(page).locator(".tour")).toContainText(new RegExp(`${step}.*${words}`));
    const lit = await page.locator(".spotlight").boundingBox();
    const changed = await page.locator("main").getByText(words).boundingBox();
    expect(Math.abs((lit?.y ?? 0) - (changed?.y ?? 99))).toBeLessThan(4);
    await expectAccessible(page);
    await button(page, "Next change").click();
  }

  await button(page, "Copy").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(answer);
  await button(page, "Keep in page").dblclick();
  await expect(page.locator("main > h1 + p")).toHaveText("See this list.");
  expect(doc.read()).toContain(
    '</h1>\n<p>See <strong>this</strong> <a href="list.html" target="_blank" rel="noreferrer">list</a>.</p>\n<div',
  );
});

test("a kept checklist has its lines in the source and can be ticked, and Ctrl+J works in any alphabet", async ({
  app,
  page,
}) => {
  const file = (kept: string) => html(`  <div editable>\n    <p>Shop</p>${kept}\n  </div>`, { plugins: "sync,ask" });
  const doc = await app.open("a.htmlclay", file(""));
  await app.serve(doc, "printf -- '- [ ] Rye\\n\\n~~~\\na\\n<b>\\n~~~'", "--protocol=text");
  await visit(page, doc);
  await page.evaluate("clay.ready.then(() => {})");
  await page.getByText("Shop").click();
  await page.locator("body").dispatchEvent("keydown", { key: "о", code: "KeyJ", ctrlKey: true });
  await ask(page, "What?");
  await button(page, "Keep in page").click();
  await page.locator("[editable] input").click();
  const list = '<ul>\n      <li><input type="checkbox" aria-label="Done" checked=""> Rye</li>\n    </ul>';
  await expect.poll(() => doc.read()).toBe(file(`\n    ${list}\n    <pre><code>a\n&lt;b&gt;</code></pre>`));
});

test("a choice and a refinement go back as the next request", async ({ app, page }) => {
  app.file(
    "answer.md",
    `<choice-group name="grain"><choice-item value="rye">Dark rye</choice-item></choice-group>
<refine-prompt target="$.body" placeholder="Or else?"/>`,
  );
  await openPantry(app, page, `${RECORD}; cat answer.md; : > answer.md`, "--protocol=text");
  await page.keyboard.press("Control+j");
  await ask(page, "Which?");
  await expectAccessible(page);
  await button(page, "Dark rye").dblclick();
  await expect(panel(page).getByRole("status")).toHaveText(["Done", "Done"]);
  expect(lastRequest(app).payload).toMatchObject({
    said: "Dark rye",
    choice: { name: "grain", value: "rye", region: "$.body" },
  });
  await panel(page).getByPlaceholder("Or else?").fill("Spelt");
  await page.keyboard.press("Enter");
  await expect(panel(page).getByRole("status")).toHaveText(["Done", "Done", "Done"]);
  expect(lastRequest(app).payload).toMatchObject({ said: "Spelt", refine: { target: "$.body", prompt: "Spelt" } });
});

test("a table keeps its numbers whole, and the panel keeps a new size", async ({ app, page }) => {
  const row = (cell: string) => `|${`${cell}|`.repeat(5)}\n`;
  await openPantry(app, page, reply(row("Department") + row("-") + row("1,212,900.00")));
  await page.keyboard.press("Control+j");
  await ask(page, "Sums");
  const lines = (cell: Element) => {
    const range = new Range();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
  };
  expect(await panel(page).getByRole("cell").first().evaluate(lines)).toBe(1);
  await panel(page).getByRole("button", { name: "Resize" }).hover();
  await page.mouse.down();
  await page.mouse.move(300, 100);
  await page.mouse.up();
  const box = await panel(page).boundingBox();
  expect(box?.width).toBeGreaterThan(750);
  await page.reload();
  await expect.poll(() => panel(page).boundingBox()).toEqual(box);
});

test("it says what has really happened to the program, the app and the file", async ({ app, page }) => {
  const doc = await openPantry(app, page);
  const handler = `echo Waiting; ${awaitFile("never")}`;
  const start = async () => {
    const serving = await app.serve(doc, handler);
    await say(page, "Work");
    await expect(status(page)).toHaveText("Waiting");
    return serving;
  };
  await page.keyboard.press("Control+j");
  await (await start()).stop("SIGINT");
  await expect(status(page)).toHaveText("Failed: the program was stopped");

  const serving = await start();
  await app.run("detach", doc.path);
  await expect(status(page)).toHaveText("Cancelled");
  await serving.exited;

  const doomed = await start();
  await app.kill();
  await doomed.stop("SIGKILL");
  await expect(status(page)).toHaveText("Out of touch: htmlclay is not running");
  await app.start();
  await expect(status(page)).toHaveText("htmlclay was restarted, and waits for the handler to come back");
  expect(await app.run("status")).toContain("waits for the handler to come back");
  await button(page, "Cancel").click();
  await start();
  await app.run("close", doc.path);
  await expect(status(page)).toHaveText("Failed: the file was closed");
  await expect(panel(page)).toContainText("This file was closed");
});

test("a notice never covers the text box", async ({ app, page }) => {
  const doc = await openPantry(app, page);
  await page.keyboard.press("Control+j");
  await app.run("close", doc.path);
  const overlap = async () => {
    const [a, b] = [
      await page.locator(".notice").first().boundingBox(),
      await panel(page).locator("form").boundingBox(),
    ];
    return !a || !b || (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height);
  };
  for (const width of [900, 700, 380]) {
    await page.setViewportSize({ width, height: 700 });
    await expect.poll(overlap).toBe(false);
  }
});

test("in a small window, a choice covers neither its words nor the panel", async ({ app, page }) => {
  await page.setViewportSize({ width: 700, height: 600 });
  const doc = await openPantry(app, page, `echo Read; ${awaitFile("go")}; sed -i s/apple/pear/ pages/my*`);
  await page.keyboard.press("Control+j");
  await say(page, "Swap the fruit");
  await expect(status(page)).toHaveText("Read");
  await caretAfter(page, "#shelf", "apple");
  for (const _ of "apple") await page.keyboard.press("Backspace");
  await page.keyboard.type("plum");
  app.file("go", "");
  await expect(page.getByText("A choice waits for you")).toBeVisible();
  const covers = async (other) => {
    const [a, b] = [await page.getByRole("region", { name: "Notices" }).boundingBox(), await other.boundingBox()];
    return !a || !b || (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height);
  };
  for (const top of [0, 130, 380]) {
    await page.locator("main").evaluate((main, top) => main.animate({ paddingTop: `${top}px` }, { fill: "both" }), top);
    await expect.poll(async () => (await page.locator(".tint").boundingBox())?.y).toBeGreaterThan(top + 60);
    for (const other of [page.locator(".tint"), panel(page)]) await expect.poll(() => covers(other)).toBe(false);
  }
  await page.getByRole("button", { name: "Use the other version" }).click();
  await expect.poll(() => doc.read()).toContain("One pear a day");
});

test("a request doesn't reach the program if the page can't be saved first", async ({ app, page }) => {
  const doc = await openPantry(app, page, "touch ran");
  await page.keyboard.press("Control+j");
  rmSync(doc.path);
  await expect.poll(async () => (await app.status()).files[0].problem).toBeTruthy();
  await say(page, "Go");
  await expect(status(page)).toContainText("Failed: the page could not be saved first");
  expect(existsSync(join(app.home, "ran"))).toBe(false);
});

test("a kept answer comes into view, and the thread stays at its end when help appears below", async ({
  app,
  page,
}) => {
  const doc = await app.open("pages/a.htmlclay", html(`<main>${"<p>Line</p>".repeat(80)}</main>`, { plugins: "ask" }));
  const handler = await app.serve(doc, "seq 40 | sed 's/.*/Point &\\n/'", "--protocol=text");
  await visit(page, doc);
  await page.keyboard.press("Control+j");
  await ask(page, "List");
  await button(page, "Keep in page").click();
  await expect(
    page
      .locator("main")
      .getByText(/^Point/)
      .last(),
  ).toBeInViewport();
  await expect(button(page, "Keep again")).toBeVisible();
  await handler.stop();
  await expect(panel(page)).toContainText("No AI agent");
  await expect(panel(page).getByText("The answer is in the page now.")).toBeInViewport();
});

test("Show changes counts a change that has been edited since", async ({ app, page }) => {
  const doc = await openPantry(app, page, `sed -i 's/Flour/Meal/; s/Rice/Barley/' "$HTMLCLAY_WIRE_FILE"`);
  await page.keyboard.press("Control+j");
  await ask(page, "Swap");
  await caretAfter(page, "#shelf", "Meal");
  await page.keyboard.type("s");
  await expect.poll(() => doc.read()).toContain("Meals");
  await button(page, "Show changes").click();
  await expect(page.locator(".tour")).toContainText(/Change 1 of 2.*Barley/);
  await button(page, "Next change").click();
  await expect(page.locator(".tour p")).toHaveText("Edited since, and now Meals");
});
