import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expectAccessible } from "./accessibility.ts";
import { awaitFile, expect, html, test } from "./fixtures.ts";

const section = (page: Page, name: string) => page.getByRole("region", { name });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

test("a file is opened by its path, closed, and opened again from Recent", async ({ app, page }) => {
  const doc = app.file("a <b>&amp; #1.htmlclay", html("<h1>Hello</h1>"));
  await page.goto(app.homeUrl);
  await expect(page.getByText("No file is open")).toBeVisible();
  await expectAccessible(page);

  const field = page.getByLabel("Path of a file to open");
  await field.fill(join(app.home, "missing.html"));
  await field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("missing.html");
  await expect(field).toHaveValue(/missing/);

  await field.fill(doc.path);
  const [tab] = await Promise.all([page.context().waitForEvent("page"), field.press("Enter")]);
  await expect(tab.getByRole("heading")).toHaveText("Hello");
  await expect(section(page, "Open files").getByRole("link", { name: "a <b>&amp; #1.htmlclay" })).toBeVisible();
  await expect(section(page, "Open files")).toContainText("1 tab");

  await button(page, "Close").press("Enter");
  await expect(page.getByRole("heading", { name: "Open files" })).toBeFocused();
  await expect(section(page, "Recent")).toContainText(doc.path);
  await expectAccessible(page);
  await button(page, "Open").click();
  await expect(section(page, "Open files")).toContainText(doc.path);
});

test("a request shows live, keeps the focus, and can be cancelled", async ({ app, page }) => {
  const doc = await app.open("page.htmlclay", html("<p>one</p>"));
  const handler = await app.serve(
    doc,
    `echo begun; ${awaitFile("go")}; seq 2000; echo '<i>last</i>'; ${awaitFile("never")}`,
  );
  await page.goto(app.homeUrl);
  const asking = app.spawn("wire", "ask", doc.path, "make it <b>short</b>");
  const request = page.getByRole("list", { name: "Requests" });
  await expect(request).toContainText("make it <b>short</b>begun");
  await expectAccessible(page);

  await button(page, "Cancel").focus();
  app.file("go", "");
  await expect(request).toContainText("<i>last</i>");
  await expect(request.locator("time")).not.toHaveText("0 s");
  await page.keyboard.press("Enter");
  await expect(request).toBeHidden();
  expect(await asking.exited).not.toBe(0);

  await expect(page.getByText("seq 2000")).toBeVisible();
  await button(page, "Detach").click();
  expect(await handler.exited).toBe(0);
  await page.getByText("No program is attached").click();
  await expect(page.getByText(`htmlclay wire serve ${doc.path} --`)).toBeVisible();
});

test("a failed request's change can be undone, and a deleted file is reported", async ({ app, page }) => {
  const source = html("<p>one</p>");
  const doc = await app.open("page.htmlclay", source);
  await app.serve(doc, `perl -pi -e s/one/two/ "$HTMLCLAY_WIRE_FILE"; echo 'out of' ideas >&2; exit 1`);
  await page.goto(app.homeUrl);
  await app.spawn("wire", "ask", doc.path, "count on").exited;
  await expect(page.getByText(/“count on” failed: .*out of ideas/)).toBeVisible();
  await expectAccessible(page);
  expect(doc.read()).toContain("two");

  await button(page, "Undo").click();
  await expect.poll(() => doc.read()).toBe(source);
  rmSync(doc.path);
  await expect(section(page, "Open files")).toContainText("deleted");
});

test("a folder is trusted and then no longer", async ({ app, page }) => {
  app.file("work/page.htmlclay", html(""));
  const folder = join(app.home, "work");
  await page.goto(app.homeUrl);
  await page.getByLabel("Path of a folder to trust").fill(folder);
  await button(page, "Trust folder").click();
  await expect(section(page, "Trusted folders").getByRole("listitem")).toContainText(folder);
  expect((await app.status()).trusted).toEqual([folder]);

  await button(page, "Stop trusting").click();
  await expect(section(page, "Trusted folders").getByRole("listitem")).toHaveCount(0);
  expect((await app.status()).trusted).toEqual([]);
});

test("after Quit the page says so, and it comes back with the app", async ({ app, page }) => {
  await page.goto(app.homeUrl);
  await button(page, "Quit").click();
  expect(await app.process.exited).toBe(0);
  await expect(page.getByRole("heading", { name: "htmlclay is not running" })).toBeVisible();
  await expect(section(page, "Open files")).toBeHidden();
  await expectAccessible(page);

  await app.start();
  await expect(page.getByText(`process ${app.process.child.pid}`)).toBeVisible();
});

test("a folder's address and a read-only file both lead on", async ({ app, page }) => {
  const doc = await app.open("work/page.htmlclay", html(""));
  const linked = app.file("work/it's linked.htmlclay", html("<main><h1>Linked</h1></main>"));
  await page.goto(new URL("/", doc.url).href);
  await expectAccessible(page);
  await page.getByRole("link", { name: "page.htmlclay" }).click();
  await expect(page).toHaveURL(doc.url);

  await page.goto(new URL("it's linked.htmlclay", doc.url).href);
  await expect(page.getByRole("complementary")).toContainText(`htmlclay open '${linked.path.replace("'", "'\\''")}'`);
  await page.getByRole("link", { name: "home page" }).click();
  await expect(page).toHaveURL(app.homeUrl);
});

test("a new page is made, and starting at login is turned on and off", async ({ app, page }) => {
  await page.goto(app.homeUrl);
  const [tab] = await Promise.all([page.context().waitForEvent("page"), button(page, "New page").click()]);
  await expect(tab).toHaveURL(/htmlclay\/Untitled.htmlclay$/);
  for (const on of [true, false]) {
    await page.getByLabel("Start at login").click();
    await expect.poll(async () => (await app.status()).startsAtLogin).toBe(on);
    await expect(page.getByLabel("Start at login")).toBeChecked({ checked: on });
  }
});
