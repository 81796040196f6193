// Keys that are typed while the page reloads arrive in their field, in order.
import type { Page, Route } from "@playwright/test";
import type { App } from "./app.ts";
import { caretAfter, expect, html, plain, reloadsOf, test, visit } from "./fixtures.ts";

const places = [
  { name: "a persist field", make: html, body: '<textarea id="text" persist>One</textarea>', isSaved: true },
  { name: "an editable", make: html, body: '<p id="text" editable>One</p>', isSaved: true },
  { name: "a plain page's field", make: plain, body: '<textarea id="text">One</textarea>' },
  { name: "Edit text", make: plain, body: '<p id="text">One</p>', isSaved: true, key: "e" },
  { name: "the ask panel", make: plain, body: "<p>Text</p>", key: "j" },
];

for (const { name, make, body, isSaved, key } of places) {
  test(name, async ({ app, page }) => {
    app.file("n/slow.js", "");
    const scripts = '<script>window.version = 1</script><script src="slow.js"></script>';
    const doc = await app.open("n/a.html", make(body + scripts));
    await visit(page, doc);
    const text = key === "j" ? page.getByPlaceholder("What do you want?") : page.locator("#text");
    if (key) await page.keyboard.press(`Control+${key}`);
    if (key === "e") await expect(page.getByRole("switch", { name: "Edit text" })).toBeChecked();
    if (key === "j") await text.fill("One");
    await text.click();
    if (key === "e") await caretAfter(page, "#text");
    else await page.keyboard.press("End");

    const loading = new Promise<Route>((resolve) => page.route("**/slow.js", resolve));
    doc.replace("version = 1", "version = 2");
    const route = await loading;
    await expect.poll(() => page.evaluate("window.version")).toBe(2);
    await page.keyboard.type(" twx");
    await page.keyboard.press("Backspace");
    await route.continue();
    await page.keyboard.type("o three", { delay: 20 });
    const shown = () => text.evaluate((element: HTMLTextAreaElement) => element.value ?? element.textContent);
    await expect.poll(shown).toBe("One two three");
    if (isSaved) await expect.poll(() => doc.read()).toContain(">One two three<");
  });
}

/** Stops in the midst of a reload, with the caret after "One". Returns what lets it go on. */
async function reloading(app: App, page: Page) {
  app.file("n/slow.js", "");
  const body =
    '<textarea id="text">One</textarea><p>Text</p><script>window.version = 1</script><script src="slow.js"></script>';
  const doc = await app.open("n/a.html", plain(body));
  await visit(page, doc);
  await page.locator("#text").press("End");
  const loading = new Promise<Route>((resolve) => page.route("**/slow.js", resolve));
  doc.replace("version = 1", "version = 2");
  const route = await loading;
  await expect.poll(() => page.evaluate("window.version")).toBe(2);
  return () => route.continue();
}

test("a key that was pressed between the two pages is known by its release", async ({ app, page }) => {
  const goOn = await reloading(app, page);
  await page.keyboard.down("b");
  await page.keyboard.up("a");
  await page.keyboard.up("b");
  await page.keyboard.press("Shift+C");
  await goOn();
  await expect(page.locator("#text")).toHaveValue("OneabC");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a reload says that it waits for a pause in the writing", async ({ app, page }) => {
  const doc = await app.open("n/a.html", plain("<textarea id=text></textarea><script>window.version = 1</script>"));
  await visit(page, doc);
  await page.locator("#text").press("a");
  doc.replace("version = 1", "version = 2");
  await expect(async () => {
    await page.keyboard.press("a");
    expect(await page.getByText("reloads when you pause").isVisible()).toBe(true);
  }).toPass({ intervals: [50] });
  await page.waitForFunction("window.version === 2");
  await expect(page.locator("#text")).toBeFocused();
});

test("it waits until a text is left in which an input method was used", async ({ app, page }) => {
  const doc = await app.open(
    "n/a.html",
    plain("<textarea id=text></textarea><p>Text</p><script>window.version = 1</script>"),
  );
  await visit(page, doc);
  const reloads = reloadsOf(page);
  await page.click("#text");
  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
  await browser.send("Input.insertText", { text: "你" });
  doc.replace("version = 1", "version = 2");
  await expect(page.getByText("until you leave the text")).toBeVisible();
  expect(reloads()).toBe(0);
  await page.getByText("Text", { exact: true }).click();
  await page.waitForFunction("window.version === 2");
  await expect(page.locator("#text")).toHaveValue("你");
});

test("keys are held for as long as the page takes to load", async ({ app, page }) => {
  const goOn = await reloading(app, page);
  await page.evaluate("{ const { now } = Date; Date.now = () => now() + 60_000; }");
  await page.keyboard.type(" two");
  await goOn();
  await expect(page.locator("#text")).toHaveValue("One two");
});

for (const make of [plain, html]) {
  // Chromium drops a person's keys until then, but not those of a test.
  test(`a ${make === plain ? "plain" : "self-saving"} page is painted before its head has loaded`, async ({
    app,
    page,
  }) => {
    app.file("n/slow.js", "");
    const source = make('<textarea id="text">One</textarea>').replace(
      "</head>",
      '<script>window.version = 1; window.found = document.body</script><script src="slow.js"></script></head>',
    );
    const doc = await app.open("n/a.html", source);
    await visit(page, doc);
    const markup = () => page.evaluate("document.head.outerHTML + document.querySelectorAll('body').length");
    const before = `${await markup()}`;
    await page.locator("#text").press("End");
    const loading = new Promise<Route>((resolve) => page.route("**/slow.js", resolve));
    doc.replace("version = 1", "version = 2");
    const route = await loading;
    await expect.poll(() => page.evaluate("window.version")).toBe(2);
    await page.waitForFunction("performance.getEntriesByName('first-contentful-paint').length", null, { polling: 20 });
    await page.keyboard.type(" two");
    await route.continue();
    await expect(page.locator("#text")).toHaveValue("One two");
    expect(await page.evaluate("window.found")).toBeNull();
    expect(await markup()).toBe(before.replace("version = 1", "version = 2"));
    expect(doc.read()).toBe(source.replace("version = 1", "version = 2"));
  });
}

test("the page is covered until its styles are there", async ({ app, page }) => {
  app.file("n/slow.css", "p { display: none }");
  const body = "<textarea id=text></textarea><p>Secret</p>";
  const doc = await app.open(
    "n/a.html",
    plain(body, '<script>window.version = 1</script><link rel="stylesheet" href="slow.css">'),
  );
  await visit(page, doc);
  await page.click("#text");
  const loading = new Promise<Route>((resolve) => page.route("**/slow.css", resolve));
  doc.replace("version = 1", "version = 2");
  const route = await loading;
  const cover = () =>
    page.evaluate(
      "new Promise(requestAnimationFrame).then(() => getComputedStyle(document.documentElement, '::after').content)",
    );
  await page.getByText("Secret").waitFor({ state: "attached" });
  expect(await cover()).toContain("Reloading");
  await route.continue();
  await expect.poll(cover).toBe("none");
  expect(await page.evaluate("document.adoptedStyleSheets.length")).toBe(0);
});

for (const { name, make, body } of places.slice(0, 3)) {
  test(`${name} is back though a picture never comes`, async ({ app, page }) => {
    const doc = await app.open("n/a.html", make(`${body}<script>window.version = 1</script>`));
    await visit(page, doc);
    await page.click("#text");
    await page.keyboard.press("End");
    await page.route("**/never.png", () => {});
    doc.replace("version = 1", "version = 2; if (performance.navigation.type) document.write('<img src=never.png>')");
    await expect.poll(() => page.evaluate("window.version").catch(() => 0)).toBe(2);
    await page.keyboard.type(" two");
    await expect.poll(() => page.evaluate("text.value ?? text.textContent")).toBe("One two");
  });
}

test("the page is covered before it goes, and a key then puts the reload off", async ({ app, page }) => {
  const doc = await app.open("n/a.html", plain("<textarea id=text></textarea><script>window.version = 1</script>"));
  await visit(page, doc);
  await page.click("#text");
  // The page's time stands still once it is covered.
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    window.isCovered = () => getComputedStyle(document.documentElement, "::after").content.includes("Reloading");
    let stopped: number | undefined;
    performance.now = () => {
      if (!window.isCovered() || window.goOn) return now();
      stopped ??= now();
      return stopped;
    };
  });
  doc.replace("version = 1", "version = 2");
  await page.waitForFunction("isCovered()");
  await page.keyboard.press("a");
  expect(await page.evaluate("[version, text.value, isCovered(), goOn = true]")).toEqual([1, "a", false, true]);
  await page.waitForFunction("window.version === 2");
  await expect(page.locator("#text")).toHaveValue("a");
});
