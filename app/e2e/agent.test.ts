/** An agent that the app starts, shown with a scripted one that speaks ACP. */
import { spawn } from "node:child_process";
import { chmodSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expectAccessible } from "./accessibility.ts";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { ask, button, openPantry, panel, say, status } from "./panel.ts";
import { heard, useScriptedAgent } from "./scripted-agent.ts";

const answer = (page: Page) => panel(page).locator(".answer").last();

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function follow(page: Page, name: string) {
  const opened = page.context().waitForEvent("page");
  await panel(page).getByRole("link", { name }).click();
  return opened;
}

test("the panel leads to consent, before which nothing starts", async ({ app, page }) => {
  const agent = join(import.meta.dirname, "scripted-agent.mjs");
  chmodSync(app.file("bin/gemini", `#!/bin/sh\nexec '${process.execPath}' '${agent}'\n`).path, 0o755);
  await expect.poll(async () => (await app.status()).installed.length).toBe(2);
  const doc = await openPantry(app, page);
  await page.keyboard.press("Control+j");
  await say(page, "swap apple pear\nsay Swapped");
  await expect(status(page)).toHaveText("Waits for an agent");
  const consent = await follow(page, "Gemini CLI");
  await expect(consent.locator("#folder")).toHaveText(join(app.home, "pages"));
  await expect(consent.getByRole("button")).toBeEnabled();
  await expectAccessible(consent);
  expect(heard(app, "initialize")).toEqual([]);

  const closed = consent.waitForEvent("close");
  await consent.getByRole("button", { name: "Use Gemini CLI" }).click();
  await closed;
  await expect(panel(page).locator("article")).toContainText("SwappedDone");
  expect(doc.read()).toContain("One pear");
  expect(heard(app, "session/new")[0].params.cwd).not.toContain("pages");

  await page.goto(app.homeUrl);
  await expect(page.locator("#files")).toContainText(`Gemini CLIThe agent of ${app.home}/pages`);
  await page.getByRole("button", { name: "Turn off" }).click();
  await expect.poll(() => isAlive(heard(app, "initialize")[0].pid)).toBe(false);
  await page.getByLabel("Folder for an agent").fill(join(app.home, "pages"));
  await page.getByLabel("Agent", { exact: true }).selectOption("Demonstration");
  await page.getByRole("button", { name: "Use agent" }).click();
  await expect(page.locator("#agents")).toContainText("Demonstration");
  await expectAccessible(page);
});

test("one conversation is warmed, streams, edits while I type, is cancelled and goes on", async ({ app, page }) => {
  const doc = await openPantry(app, page);
  await useScriptedAgent(app);
  await page.keyboard.press("Control+j");
  await expect.poll(() => heard(app, "session/new").length).toBe(1);
  await say(page, "say Let me **see**.\nswap apple pear\nawait go\nsay Swapped.");
  await expect(answer(page)).toHaveText("Let me see.");
  await expect(status(page)).toHaveText("Editing my pantry.htmlclay");
  await caretAfter(page, "#shelf", "salt");
  await page.keyboard.type("!");
  app.file("go", "");
  await expect(answer(page).locator("p")).toHaveText(["Let me see.", "Swapped."]);
  await expect.poll(() => doc.read()).toMatch(/salt!.*One pear/);

  await say(page, "swap Rice Ice\nawait never\nswap Oats Soot");
  await expect(page.locator("main li")).toHaveText(["Oats", "Ice"]);
  await button(page, "Cancel").click();
  await expect(status(page)).toHaveText("Cancelled. The page was changed.");
  await button(page, "Undo").last().click();
  await expect(page.locator("main li")).toHaveText(["Oats", "Rice"]);
  await ask(page, "say Still me");
  const prompts = heard(app, "session/prompt");
  expect(new Set(prompts.map(({ pid }) => pid)).size).toBe(1);
  expect(prompts.map(({ params }) => /Change only what|"thread":/.test(params.prompt[0].text))).toEqual([
    true,
    false,
    false,
  ]);

  // One that ignores a cancel is stopped, and its successor is told of the talk so far.
  await say(page, "say Stuck\nhang");
  await expect(answer(page)).toHaveText("Stuck");
  await button(page, "Cancel").click();
  await expect.poll(() => isAlive(prompts[0].pid)).toBe(false);
  await ask(page, "say New");
  expect(heard(app, "session/prompt").at(-1)?.params.prompt[0].text).toContain('"agent":"Still me"');
});

test("a rename ends the running request with that reason, and the agent takes the next", async ({ app, page }) => {
  const doc = await openPantry(app, page);
  await useScriptedAgent(app);
  await page.keyboard.press("Control+j");
  await say(page, "swap Rice Ice\nawait never");
  await expect(page.locator("main li")).toHaveText(["Oats", "Ice"]);
  renameSync(doc.path, join(app.home, "pages/larder.htmlclay"));
  await expect(status(page)).toHaveText("Failed: the file was moved or renamed. The page was changed.");
  await ask(page, "swap Oats Boats");
  await button(page, "Undo").first().click();
  await expect(page.locator("main li")).toHaveText(["Boats", "Rice"]);
});

test("a command needs a yes that the page can't give", async ({ app, page }) => {
  await openPantry(app, page);
  await useScriptedAgent(app);
  await page.keyboard.press("Control+j");
  await say(page, "run rm -r <b>x\u202e");
  await expect(status(page)).toContainText("wants to run a command: rm -r <b>x\\u202e");
  await expectAccessible(page);
  const [{ id }] = (await app.status()).files[0].questions;
  await page.evaluate(
    async ([home, id]) => {
      const body = JSON.stringify({ verb: "allow", question: id });
      for (const url of [`${home}api/action`, "/api/action"])
        await fetch(url, { method: "POST", body, mode: "no-cors" }).catch(() => {});
    },
    [app.homeUrl, id],
  );
  await button(page, "Refuse").click();
  await expect(answer(page)).toHaveText("reject_once");

  await say(page, "run make");
  const review = await follow(page, "Review…");
  await expect(review.locator(".question code")).toHaveText("make in the folder /here");
  await review.getByRole("button", { name: "Allow" }).click();
  await expect(answer(page)).toHaveText("allow_once");

  await say(page, "run make");
  await expect(button(page, "Refuse")).toBeVisible();
  await button(page, "Cancel").click();
  await expect.poll(async () => (await app.status()).files[0].questions).toBeUndefined();
});

test("files that it reads and writes through the app keep to the rules", async ({ app }) => {
  const doc = await app.open("pages/page.htmlclay", html("<p>apple</p>"));
  app.file("pages/notes.txt", "near");
  app.file("diary.txt", "far");
  await useScriptedAgent(app);
  expect(await app.run("wire", "ask", doc.path, "read pages/notes.txt\nwrite pages/new.css p{}")).toBe("near\n");
  expect(readFileSync(join(app.home, "pages/new.css"), "utf8")).toBe("p{}");
  expect(heard(app, "session/new")[0].params.cwd).toBe(join(app.home, "pages"));
  expect(heard(app, "session/set_mode")[0].params.modeId).toBe("default");
  for (const [verb, printed] of [
    ["refuse", /did not allow/],
    ["allow", /^far/],
  ] as const) {
    const asking = app.spawn("wire", "ask", doc.path, "read diary.txt");
    await asking.printed(/wants to read/);
    const id = /question (\w+) .*\n +\| .*diary.txt/.exec(await app.run("status"))?.[1] ?? "";
    await app.run("agent", verb, id);
    await asking.exited;
    expect(asking.stdout).toMatch(printed);
  }

  // A folder with settings of its own is not made the agent's working folder.
  app.file("pages/.agent/settings.json", "{}");
  await useScriptedAgent(app);
  await app.run("wire", "ask", doc.path, "say Hi");
  expect(heard(app, "session/new")[1].params.cwd).not.toContain("pages");
});

test("its troubles are named, and it doesn't outlive the app", async ({ app }) => {
  const doc = await app.open("pages/page.htmlclay", html("<p>apple</p>"));
  const signedOut = app.file("signed-out", "");
  await useScriptedAgent(app);
  await expect(app.run("wire", "ask", doc.path, "say Hi")).rejects.toThrow(/is not signed in. Start it in a terminal/);
  rmSync(signedOut.path);
  await expect(app.run("wire", "ask", doc.path, "crash")).rejects.toThrow(/stopped unexpectedly: Out of ideas/);
  expect((await app.run("wire", "ask", doc.path, "flood 20000")).trim().split(" ")).toHaveLength(20000);

  const asking = app.spawn("wire", "ask", doc.path, "say Stuck\nawait never");
  await asking.printed(/Stuck/);
  await app.killOnceStored(doc);
  await expect.poll(() => heard(app, "initialize").filter(({ pid }) => isAlive(pid))).toEqual([]);
  await app.start();
  await expect.poll(async () => (await app.status()).files[0].failure?.error).toContain("which ended this request");
});

test("on a plain page, the first click is the target, and only edits reach the file", async ({ app, page }) => {
  const source = "<!DOCTYPE html>\n<title>Plain</title>\n<p>One apple\n<p>Two figs\n";
  const doc = await app.open("pages/plain.html", source);
  await useScriptedAgent(app);
  await visit(page, doc);
  await page.getByText("One apple").click();
  await page.getByRole("button", { name: "Ask" }).click();
  await ask(page, "swap apple pear\nsay A *pear*.");
  expect(heard(app, "session/prompt")[0].params.prompt[0].text).toContain('"line":3,"markup":"<p>One apple"');
  await button(page, "Keep in page").click();
  await expect(page.locator("body > p")).toHaveText(["One pear", "A pear.", "Two figs"]);
  expect(doc.read()).toBe(source.replace("apple", "pear\n<p>A <em>pear</em>.</p>"));
});

test("an agent that is already running gets the page's console errors over MCP", async ({ app, page }) => {
  const doc = await app.open("broken.htmlclay", html("<script>missing()</script>"));
  await visit(page, doc);
  await page.evaluate(() => console.error("Later"));
  const server = app.adopt(spawn(process.env.HTMLCLAY_BIN as string, ["mcp"], { env: app.env }));
  const send = (method: string, params: object, id?: number) =>
    server.child.stdin?.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  send(
    "initialize",
    { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } },
    1,
  );
  await server.printed(/serverInfo/);
  send("notifications/initialized", {});
  let id = 1;
  await expect
    .poll(() => {
      send("tools/call", { name: "console_errors", arguments: { file: doc.path } }, ++id);
      return server.stdout;
    })
    .toMatch(/missing is not defined.*\\nLater/);
});
