import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expectAccessible } from "./accessibility.ts";
import type { App } from "./app.ts";
import { perform } from "./editing.ts";
import { caretAfter, expect, repository, test, visit } from "./fixtures.ts";

async function openTemplate(app: App, page: Page, template: string) {
  const name = `htmlclay/${template}.htmlclay`;
  await app.run("new", "--template", template, name);
  const doc = await app.open(name);
  await visit(page, doc);
  return doc;
}

const cards = (page: Page, column: string) => page.locator(`#${column} li`);
const card = (page: Page, text: string) => page.getByRole("listitem").filter({ hasText: text });

for (const template of ["blank", "welcome", "notes", "kanban", "report"]) {
  test(`${template} is accessible, and typing in it changes only those letters and the title`, async ({
    app,
    page,
  }) => {
    const hosts = new Set<string>();
    page.on("request", (request) => hosts.add(new URL(request.url()).host));
    const doc = await openTemplate(app, page, template);
    const source = doc.read();
    await expectAccessible(page);
    await caretAfter(page, "h1");
    await page.keyboard.type(" of mine");
    await expect.poll(() => doc.read()).toBe(source.replace(/<\/(h1|title)>/g, " of mine$&"));
    expect([...hosts]).toEqual([new URL(doc.url).host]);
  });
}

test("the welcome page's steps work as written", async ({ app, page }) => {
  await openTemplate(app, page, "welcome");
  await page.keyboard.press("ControlOrMeta+j");
  const opened = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Try the demonstration" }).click();
  await (await opened).getByRole("button", { name: "Use Demonstration" }).click();
  await expect(page.getByRole("textbox", { name: "What do you want?" })).toBeFocused();
  await page.keyboard.type("Some <figs>");
  await page.keyboard.press("Enter");
  await expect(page.locator("#picnic li")).toHaveText(["A blanket", "You asked: Some <figs>"]);
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(page.locator("#picnic li")).toHaveText(["A blanket"]);
});

test("kanban cards are added, edited, moved and deleted by keyboard", async ({ app, page }) => {
  const doc = await openTemplate(app, page, "kanban");
  const source = doc.read();
  await page.locator("#todo").getByLabel("New card").focus();
  await page.keyboard.type("Buy <milk>\n");
  await caretAfter(page, "#todo li:last-child p");
  await page.keyboard.type(" today\n");
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowUp"]) await page.keyboard.press(key);
  await expect(cards(page, "done")).toHaveText(["Buy <milk> today", "Make a board"]);
  await expect(page.locator("main").getByRole("status")).toContainText("card 1 in Done");
  await expect.poll(() => doc.read()).toMatch(/>Buy &lt;milk&gt; today<\/p><\/li>\n {10}<li data-id="board">/);

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(card(page, "Make a board").getByLabel("Move card")).toBeFocused();
  await expect.poll(() => doc.read()).toBe(source);
});

test("a card that the kanban agent adds can be dragged, and the agent moves it on", async ({ app, page }) => {
  const doc = await openTemplate(app, page, "kanban");
  await app.serve(doc, [process.execPath, join(repository, "assets/examples/agents/kanban.mjs")]);
  await app.run("wire", "ask", doc.path, "add Write to R&D");
  const [handle, target] = [card(page, "R&D").getByLabel("Move card"), card(page, "Try moving")];
  await handle.dragTo(target, { targetPosition: { x: 50, y: 3 } });
  await expect(cards(page, "doing")).toHaveText(["Write to R&D", "Try moving this card"]);
  await expect.poll(() => doc.read()).toMatch(/id="doing".*R&amp;D/s);
  expect(doc.read().split("<script")[0]).not.toMatch(/<button|style=|draggable/);

  await app.run("wire", "ask", doc.path, "move write to r&d to to do");
  await expect(cards(page, "todo").last()).toHaveText("Write to R&D");
  await expect(cards(page, "doing")).toHaveCount(1);
  await expect(app.run("wire", "ask", doc.path, "move unicorn to done")).rejects.toThrow('No card mentions "unicorn"');
});

test("kanban columns are added, moved and deleted, and a double click deletes once", async ({ app, page }) => {
  const doc = await openTemplate(app, page, "kanban");
  const source = doc.read();
  const [columns, added] = [page.locator(".column h2"), page.locator(".column", { hasText: "Later" })];
  await page.getByLabel("New column").focus();
  await page.keyboard.type("Later <on>\n");
  await added.getByLabel("New card").focus();
  await page.keyboard.type("Rest\n");
  await added.getByLabel("Move column").press("ArrowLeft");
  await expect(columns).toHaveText(["To do", "Doing", "Later <on>", "Done"]);
  await added.getByLabel("Move column").dragTo(page.locator("#todo"));
  await expect(columns).toHaveText(["Later <on>", "To do", "Doing", "Done"]);
  await expect
    .poll(() => doc.read())
    .toMatch(
      /"board">\n {6}<section.*\n {8}<h2.*Later.*\n {8}<ul>\n {10}<li.*Rest.*\n {8}<\/ul>\n {6}<\/section>\n\n {6}<sec/,
    );

  const withColumn = doc.read();
  await added.getByLabel("Delete column").dblclick();
  await expect.poll(() => doc.read()).toBe(source);
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(() => doc.read()).toBe(withColumn);
  // The two moves, the card and the column.
  for (let step = 0; step < 4; step++) await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(() => doc.read()).toBe(source);
});

test("the report keeps its contents and totals right, whoever edits it", async ({ app, page, context }) => {
  const doc = await openTemplate(app, page, "report");
  // Before any input, and without saving what another script draws.
  const chart = `<script>document.body.append("dra" + "wn")</script>`;
  doc.write(doc.read().replace("Report</h1>", `Plan</h1>${chart}`).replace("<td>1,500", "<td>2,500"));
  await expect.poll(() => doc.read()).toMatch(/<title>Plan<.*<td>43,500</s);
  expect(doc.read()).not.toContain("drawn");
  doc.replace("<td>2,500", "<td>1,500");
  await expect.poll(() => doc.read()).toContain("<td>42,500");

  const other = await context.newPage();
  await visit(other, doc);
  await caretAfter(page, "#risks");
  await page.keyboard.type(" ahead");
  await caretAfter(page, "#budget", "12,500");
  await page.keyboard.type(".5");
  await expect.poll(() => doc.read()).toContain("<td>Total</td><td>71,500.5</td><td>42,500</td>");
  expect(doc.read()).toContain('<li><a href="#risks">Risks ahead</a></li>');

  doc.write(doc.read().replace("36,000", "($1,000)").replace('<h2 id="costs">', "<h2>R&amp;D</h2>\n      $&"));
  await expect.poll(() => doc.read()).toContain("<td>71,500.5</td><td>$5,500</td>");
  await expect
    .poll(() => doc.read())
    .toMatch(/Findings<\/a><\/li>\n {8}<li><a href="#r-d">R&amp;D<\/a><\/li>\n {8}<li><a href="#costs/);
  for (const tab of [page, other]) await expect(tab.locator("#contents li")).toHaveCount(9);

  doc.replace("<td>2,000", "<td>2 or 3");
  await expect(page.locator("tfoot td")).toHaveText(["Total", "71,500.5", "?"]);
  await expect.poll(() => doc.read()).toContain("<td>?</td>");
  expect(doc.read().match(/<li><a href/g)).toHaveLength(9);
  await expect(page.locator(".notice")).toHaveCount(0);
});

test("the report's totals mix no units, pass merged cells, and follow Undo", async ({ app, page }) => {
  const doc = await openTemplate(app, page, "report");
  const [source, totals] = [doc.read(), page.locator("tfoot td")];
  await caretAfter(page, "#budget", "Reserve");
  await perform(page, "{Tab}", "12k");
  await expect(totals).toHaveText(["Total", "?", "42,500"]);
  await perform(page, "{Tab}", "45", "{Ctrl+z}", "{Ctrl+z}");
  await expect(totals).toHaveText(["Total", "71,500", "42,500"]);
  await expect(page.locator(".notice")).toHaveCount(0);
  await page.evaluate("clay.save()");
  expect(doc.read()).toBe(source);

  doc.write(source.replace("<td>Training", '<td rowspan="2">Training').replace("<td>Reserve</td><td>5", "<td>CHF 6"));
  await expect.poll(() => doc.read()).toContain("<td>CHF 72,500</td><td>42,500</td>");
  doc.replace("CHF 6", "CHF 7");
  await expect(totals).toHaveText(["Total", "CHF 73,500", "42,500"]);
});
