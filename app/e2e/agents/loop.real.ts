/** A person works with each real agent in the browser. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { Doc } from "../app.ts";
import { caretAfter, expect } from "../fixtures.ts";
import { button, openPantry, panel, say, status } from "../panel.ts";
import { edit, type Move, mcp, read, run, type Step } from "./model.ts";
import { startHeadless, test } from "./real.ts";

/** A step that the model takes only when the test lets it. */
function held(move: Step) {
  const [reached, released] = [0, 1].map(() => {
    let open = () => {};
    return { isOpen: new Promise<void>((resolve) => (open = resolve)), open };
  });
  const step = async (request: string): Promise<Move> => {
    reached.open();
    await released.isOpen;
    return typeof move === "function" ? move(request) : move;
  };
  return { step, reached: reached.isOpen, release: released.open };
}

const answer = (page: Page) => panel(page).locator(".answer").last();

/** Types after the agent has read the file and before it edits. */
async function typeMeanwhile(page: Page, doc: Doc, editing: ReturnType<typeof held>) {
  await editing.reached;
  await caretAfter(page, "#shelf", "salt");
  await page.keyboard.type(" and yeast");
  editing.release();
  await expect(answer(page)).toHaveText("A pear now.");
  await expect(status(page)).toHaveText("Done");
  await expect.poll(() => doc.read()).toContain("<p>Flour and salt and yeast</p><p>One pear a day</p>");
}

async function undoFirst(page: Page, doc: Doc) {
  await button(page, "Undo").first().click();
  await expect.poll(() => doc.read()).toMatch(/salt and yeast<\/p><p>One apple a day.*Barley/s);
}

test("started by the app", async ({ app, page, agent, model }) => {
  const doc = await openPantry(app, page);
  await app.run("agent", "use", "pages", agent.name);
  await page.keyboard.press("Control+j");

  const editing = held(edit(doc.path, "apple", "pear"));
  model.will(read(doc.path), editing.step, "A **pear** now.");
  await say(page, "Swap the fruit");
  await typeMeanwhile(page, doc, editing);

  const recall = (request: string) => (/Swap the fruit.*A \*\*pear/s.test(request) ? "I remember." : "Who are you?");
  model.will(read(doc.path), edit(doc.path, "Rice", "Barley"), recall);
  await say(page, "And the grain");
  await expect(answer(page)).toHaveText("I remember.");
  await expect(status(page)).toHaveText("Done");

  const tooLate = held(edit(doc.path, "Oats", "Soot"));
  model.will(tooLate.step);
  await say(page, "Take your time");
  await tooLate.reached;
  await button(page, "Cancel").click();
  await expect.poll(async () => (await app.status()).files[0].requests).toEqual([]);
  tooLate.release();
  await expect(status(page)).toHaveText("Cancelled");

  // The file that it read for the first request shows that the cancel has not cost the conversation.
  const stillKnows = (request: string) => run(request.includes("Test page") ? `touch ${app.home}/ran` : "forgotten");
  model.will(stillKnows, "Then I won't.");
  await say(page, "Run something");
  await expect(status(page)).toContainText(`${agent.title} wants to run a command: touch`);
  await button(page, "Refuse").click();
  await expect(status(page)).toHaveText("Done");
  expect(existsSync(join(app.home, "ran"))).toBe(false);

  await undoFirst(page, doc);
  expect(doc.read()).toContain("Oats");
});

test("already running, over MCP", async ({ app, page, agent, model }) => {
  const doc = await openPantry(app, page);
  app.env.PATH += `:${process.env.REAL_AGENTS}`;
  for (const _ of ["once", "again"]) await app.run("agent", "register", agent.name);

  const replyWith = (input: object) => (request: string) => {
    const ids = request.match(/(?<=wire\/request[\\",]+id[\\":]+)[\w-]+/g);
    return mcp("reply", { id: ids?.at(-1), ...input });
  };
  const next = mcp("next_request");
  const editing = held(edit(doc.path, "apple", "pear"));
  const tooLate = held(replyWith({ answer: "Too late" }));
  const toldOfCancel = (request: string) => (request.includes("it was cancelled") ? next : "I was not told.");
  const toldOfRefusal = (request: string) => {
    const result = request.slice(request.lastIndexOf("Run something"));
    const wasRefused = /denied|forbid|rule which prevents/i.test(result);
    return replyWith(wasRefused ? { error: "I may not run that" } : { answer: "Nothing stopped me." })(request);
  };
  for (const [path, text] of Object.entries(agent.forbidsTouch)) app.file(path, text);
  model.will(
    ...[next, read(doc.path), editing.step, replyWith({ answer: "A **pear** now." })],
    ...[next, read(doc.path), edit(doc.path, "Rice", "Barley"), replyWith({ answer: "Barley too." })],
    ...[next, tooLate.step],
    ...[toldOfCancel, run(`mkdir ${app.home}/allowed`), run(`touch ${app.home}/ran`), toldOfRefusal],
  );
  const running = startHeadless(app, agent, "Work on my page with me");
  await page.keyboard.press("Control+j");
  await expect(panel(page).locator(".title")).toContainText("over MCP");

  await say(page, "Swap the fruit");
  await typeMeanwhile(page, doc, editing);

  await say(page, "And the grain");
  await expect(answer(page)).toHaveText("Barley too.");
  expect(model.heard).toMatch(/thread[^\n]*Swap the fruit/);

  await say(page, "Take your time");
  await tooLate.reached;
  await button(page, "Cancel").click();
  await expect.poll(async () => (await app.status()).files[0].requests).toEqual([]);
  tooLate.release();

  await say(page, "Run something");
  await expect(status(page)).toHaveText("Failed: I may not run that");
  expect(["allowed", "ran"].filter((name) => existsSync(join(app.home, name)))).toEqual(["allowed"]);
  await undoFirst(page, doc);
  expect(await running.exited).toBe(0);
  await expect(panel(page).locator(".title")).not.toContainText("over MCP");
});

test("it finds the skill", async ({ app, agent, model }) => {
  app.file("pages/empty", "");
  await app.run("agent", "register", agent.name, "--skill");
  await startHeadless(app, agent, "Hello").exited;
  expect(model.heard).toMatch(/work on an HTML page with them|htmlclay\/SKILL\.md/);
});
