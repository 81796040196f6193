import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { expectAccessible } from "./accessibility.ts";
import { Doc } from "./app.ts";
import { awaitFile, caretAfter, expect, html, test, visit } from "./fixtures.ts";

const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

const search = (page: Page) => page.getByLabel("Search, or paste a path");
const names = (page: Page) => section(page, "Files").getByRole("heading", { level: 3 });
const tabAfter = async (page: Page, action: Promise<unknown>) =>
  (await Promise.all([page.context().waitForEvent("page"), action]))[0];

test("a file is opened by its path in any spelling, closed, and opened again", async ({ app, page }) => {
  const name = "a <b>&amp; #1.htmlclay";
  const doc = app.file(name, html("<h1>Hello</h1>"));
  await page.goto(app.homeUrl);
  await expect(page.getByText("No file has been opened yet")).toBeVisible();
  await expectAccessible(page);

  await search(page).fill("~/missing.html");
  await search(page).press("Enter");
  await expect(page.getByRole("alert")).toContainText(`Can't open ${app.home}/missing.html`);
  await expect(search(page)).toHaveValue(/missing/);

  for (const spelling of [doc.path, `~/${name}`, `"${doc.path}"`, pathToFileURL(doc.path).href]) {
    await search(page).fill(spelling);
    const tab = await tabAfter(page, search(page).press("Enter"));
    await expect(tab.getByRole("heading")).toHaveText("Hello");
  }
  await expect(names(page)).toHaveText([name]);
  await expect(section(page, "Files")).toContainText("4 tabs");

  await button(page, "Close").press("Enter");
  await expect(page.getByRole("link", { name, exact: true })).toBeFocused();
  await expectAccessible(page);
  await tabAfter(page, page.keyboard.press("Enter"));
  await expect(button(page, "Close")).toBeVisible();
});

test("a folder that is opened comes into view, and a search finds its pages", async ({ app, page }) => {
  const docs = Array.from({ length: 20 }, (_, i) => app.file(`work/page ${i}.html`, html(`${i}`)));
  for (const name of ["site/archive/old.html", "site/index.html", "other/map.html"]) app.file(name, html(name));
  await app.run("open", "--no-browser", ...docs.map(({ path }) => path));
  await page.goto((await app.run("open", "--no-browser", "site")).trim());
  const pages = page.getByRole("list", { name: "Pages in site" }).getByRole("link");
  await expect(pages).toHaveText(["index.html", "archive/old.html"]);
  await expect(pages.first()).toBeInViewport();

  await search(page).fill("old.html");
  await expect(pages).toHaveText(["archive/old.html"]);
  await expect(page.getByText("No file matches")).toBeHidden();

  await search(page).fill("~/other");
  await search(page).press("Enter");
  await expect(page.getByRole("link", { name: "map.html" })).toBeFocused();

  await button(page, "Open…").click();
  await page.getByRole("dialog").getByRole("button", { name: "work", exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText("page 19.html");
  await button(page, "Open this folder").click();
  await expect(page.getByRole("list", { name: "Pages in work" }).getByRole("link").first()).toBeFocused();
});

test("200 files are searched, sorted and walked by keys, and a double click acts once", async ({ app, page }) => {
  const docs = Array.from({ length: 200 }, (_, i) =>
    app.file(`${i % 2 ? "café" : "work"}/page ${i}.html`, html(`${i}`)),
  );
  await app.run("open", "--no-browser", ...docs.map(({ path }) => path));
  await page.goto(app.homeUrl);
  await expect(names(page).first()).toHaveText("page 199.html");
  await page.getByLabel("Order").selectOption("By name");
  await expect(names(page)).toHaveText(Array.from({ length: 20 }, (_, i) => `page ${i}.html`));

  await page.keyboard.press("Escape");
  await page.getByRole("heading", { name: "Files" }).press("/");
  await page.keyboard.type("CAFE 19");
  await expect(names(page)).toHaveText([19, 119, 191, 193, 195, 197, 199].map((i) => `page ${i}.html`));
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("link", { name: "page 119.html" })).toBeFocused();
  await search(page).fill("page 7.");
  await expect(names(page).first()).toHaveText("page 7.html");
  await search(page).fill("");
  for (const _ of [1, 2]) await page.keyboard.press("Tab");
  await expect(button(page, "New page")).toBeFocused();
  await button(page, "Show 180 more").click();
  await expect(names(page)).toHaveCount(200);
  await page.getByRole("link", { name: "page 7.html" }).focus();
  for (const _ of [1, 2, 3, 4]) await page.keyboard.press("Tab");
  await expect(page.getByLabel("Folder for an agent")).toBeFocused();

  // Here the next row moves under the pointer between the clicks.
  await page.getByRole("radio", { name: "Open 200" }).check();
  await button(page, "Close").first().click();
  await expect(names(page).first()).toHaveText("page 1.html");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button(page, "New page").dblclick();
  await tabAfter(page, button(page, "Create").dblclick());
  await expect(page.getByRole("radio", { name: "All 201" })).toBeVisible();
  expect((await app.status()).files).toHaveLength(200);
});

test("a page is made, renamed, found by browsing, deleted and brought back", async ({ app, page }) => {
  app.file("Trips/2027/taken.htmlclay", html(""));
  app.file("Trips/.plans/secret.html", html(""));
  app.file("Trips/passport.pdf", "");
  const dialog = page.getByRole("dialog").last();
  const contents = dialog.getByRole("list", { name: "Contents" }).getByRole("button");
  await page.goto(app.homeUrl);
  await button(page, "New page").dblclick();
  await page.keyboard.type("taken");
  await dialog.getByRole("button", { name: "Browse…" }).click();
  await contents.getByText("Trips").dblclick();
  await expect(contents).toHaveText(["2027"]);
  await expectAccessible(page);
  await dialog.getByLabel("Show hidden").check();
  await expect(contents).toHaveText([".plans", "2027"]);
  await contents.last().click();
  await expect(dialog).toContainText("No folders are here");
  await button(page, "Choose this folder").click();
  await page.getByLabel("Board").check();
  await button(page, "Create").click();
  await expect(dialog.getByRole("alert")).toContainText("taken.htmlclay is there already");
  await expectAccessible(page);
  await dialog.getByLabel("Name").fill("Rome & <Pisa>");
  const tab = await tabAfter(page, page.keyboard.press("Enter"));
  await expect(tab.getByRole("heading", { level: 1 })).toHaveText("Rome & <Pisa>");
  await expect(tab.getByText("Doing", { exact: true })).toBeVisible();
  // A tab's address follows only once it is connected.
  await visit(tab, { url: tab.url() });

  await button(page, "More about Rome & <Pisa>.htmlclay").click();
  const rename = async (name: string) => {
    await button(page, "Rename…").click();
    await page.keyboard.type(name);
    await page.keyboard.press("Enter");
    await expect(names(page)).toHaveText([`${name}.htmlclay`]);
  };
  await rename("Tuscany");
  await expect(tab).toHaveURL(/Trips\/2027\/Tuscany.htmlclay$/);
  await button(page, "Close").click();
  await expect(button(page, "Open")).toBeVisible();
  await rename("Italy");
  await expect(button(page, "Open")).toBeVisible();
  await button(page, "Export").dblclick();
  await expect(page.getByText("Exported Italy.htmlclay")).toBeVisible();
  expect(readdirSync(join(app.home, "Trips/2027")).filter((name) => name.endsWith(".html"))).toHaveLength(1);

  const path = join(app.home, "Trips/2027/Italy.htmlclay");
  const text = readFileSync(path, "utf8");
  rmSync(join(app.home, "Trips/2027"), { recursive: true });
  await page.getByRole("radio", { name: "Missing 1" }).check();
  await expectAccessible(page);
  await button(page, "Bring back").click();
  await expect(names(page)).toHaveCount(0);
  expect(readFileSync(path, "utf8")).toBe(text);

  await button(page, "Open…").click();
  await expect(contents).toHaveText(["Italy.htmlclay"]);
  await expect(await tabAfter(page, contents.click())).toHaveTitle("Rome & <Pisa>");
});

test("what is typed while a file is closed is merged in when it is open again", async ({ app, page }) => {
  const doc = await app.open(
    "pages/page.htmlclay",
    html('<div id="text" editable><p>One</p></div>\n<p>old</p>', { root: "" }),
  );
  const closeAndType = async (words: string) => {
    await app.run("close", doc.path);
    await expect(page.getByText("This file is closed")).toBeVisible();
    await caretAfter(page, "#text");
    await page.keyboard.type(words);
  };
  await visit(page, doc);
  await closeAndType(" two");
  doc.replace("old", "new");
  await app.open("pages/page.htmlclay");
  await button(page, "Reload").click();
  await expect.poll(() => doc.read()).toContain("<p>One two</p></div>\n<p>new</p>");
  await expect(page.locator("#text")).toHaveText("One two");

  await closeAndType(" three");
  const renamed = new Doc(join(app.home, "pages/leaf.htmlclay"));
  renameSync(doc.path, renamed.path);
  await button(page, "Open it again…").click();
  await button(page, "Open").click();
  await expect.poll(() => renamed.read()).toContain("<p>One two three</p>");
  await page.reload();
  await expect(page.locator("#text")).toHaveText("One two three");
  expect((await app.status()).files[0].choices).toBeUndefined();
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

  await expect(page.locator("code", { hasText: "seq 2000" })).toBeVisible();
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
  await expect(section(page, "Running or waiting for you")).toContainText("deleted");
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
  await expect(section(page, "Files")).toBeHidden();
  await expectAccessible(page);

  await app.start();
  await expect(page.getByText(`process ${app.process.child.pid}`)).toBeVisible();
});

test("every refusal says why, and leads on", async ({ app, page }) => {
  const links = ["it's linked.htmlclay", "../away/far.html", "gone.html"];
  const doc = await app.open("work/page.htmlclay", html(links.map((to) => `<a href="${to}">${to}</a>`).join("\n")));
  app.file("work/it's linked.htmlclay", html("<main><h1>Linked</h1></main>"));
  app.file("away/far.html", html("<h1>Far</h1>"));
  const gone = await app.open("work/gone.html", html("<h1>Back</h1>"));
  await app.run("close", gone.path);
  rmSync(gone.path);
  const follow = (name: string | RegExp) => page.getByRole("link", { name }).click();
  const arrives = async (heading: string) => {
    await expect(page.locator("html[savetoken] h1")).toHaveText(heading);
    await page.goto(doc.url);
  };

  await page.goto(new URL("/", doc.url).href);
  await expectAccessible(page);
  await follow("page.htmlclay");
  await follow(links[0]);
  await expect(page.getByRole("complementary")).toContainText("because you haven't opened it");
  await follow("Open it for editing");
  await expect(page.getByRole("heading")).toHaveText("Open it's linked.htmlclay?");
  expect((await app.status()).files).toHaveLength(1);
  await button(page, "Open").click();
  await arrives("Linked");

  await follow(links[1]);
  await expect(page.getByText("The link leads out of its page's folder")).toBeVisible();
  await expectAccessible(page);
  await follow("Open far.html");
  await button(page, "Open").click();
  await arrives("Far");

  await follow(links[2]);
  await follow("Look for gone.html");
  await expect(button(page, "Bring it back")).toBeEnabled();
  await expectAccessible(page);
  await button(page, "Bring it back").click();
  await arrives("Back");

  app.file("wiki/style.css", "h1 { color: rgb(1, 2, 3) }");
  const topic = await app.open(
    "wiki/topics/a.html",
    html("<h1>Topic</h1>", { head: '<link rel="stylesheet" href="../style.css">' }),
  );
  await page.goto(topic.url);
  const consent = await tabAfter(page, follow("Open the folder"));
  await Promise.all([consent.waitForEvent("close"), button(consent, "Open the folder").click()]);
  await page.reload();
  await expect(page.getByRole("heading")).toHaveCSS("color", "rgb(1, 2, 3)");

  const body = `<a href="${doc.url}?x=1#end">Page</a>`;
  await page.route("http://another-site.localhost/", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("http://another-site.localhost/");
  await follow("Page");
  await expect(page.getByRole("heading")).toHaveText("You came here from another site");
  await follow("Go on");
  await expect(page.locator("html[savetoken]")).toBeAttached();
  await expect(page).toHaveURL(`${doc.url}?x=1#end`);

  for (const address of [`${app.homeUrl}api/browse`, new URL("/_/nothing", doc.url).href]) {
    await page.goto(address);
    await follow("Go to the home page");
    await expect(page).toHaveURL(app.homeUrl);
  }
});

test("starting at login is turned on and off", async ({ app, page }) => {
  await page.goto(app.homeUrl);
  for (const on of [true, false]) {
    await page.getByLabel("Start at login").click();
    await expect.poll(async () => (await app.status()).startsAtLogin).toBe(on);
    await expect(page.getByLabel("Start at login")).toBeChecked({ checked: on });
  }
});
