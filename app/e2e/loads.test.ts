// The files that a page loads.
import { existsSync, statSync } from "node:fs";
import { caretAfter, expect, html, plain, reloadsOf, test, visit } from "./fixtures.ts";

const picture = (width: number) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="10"/>`;
const link = '<link rel="stylesheet" href="style.css">';

for (const [kind, source] of Object.entries({
  plain: (body) => plain(body, link),
  "self-saving": (body) => html(body, { head: link }),
})) {
  test(`a ${kind} page swaps styles and images in place, and reloads for scripts and data`, async ({ app, page }) => {
    const sheet = app.file("n/style.css", '@import "more.css"; p { color: rgb(1, 1, 1); background: url(back.svg) }');
    const more = app.file("n/more.css", "p { margin: 1px }");
    const [image, back] = [app.file("n/a b.svg", picture(10)), app.file("n/back.svg", picture(10))];
    const code = app.file(
      "n/app.js",
      "fetch('data.json').then((r) => r.json()).then((n) => (out.textContent = n * 1))",
    );
    const data = app.file("n/data.json", "1");
    const doc = await app.open(
      "n/a.html",
      source('<p editable>text</p><img src="a b.svg"><b id="out"></b><script src="app.js"></script>'),
    );
    const before = doc.read();
    await visit(page, doc);
    const reloads = reloadsOf(page);
    await expect(page.locator("#out")).toHaveText("1");
    more.replace("1px", "2px");
    await expect(page.locator("p")).toHaveCSS("margin-top", "2px");
    for (const shade of [2, 3]) {
      sheet.replace(`rgb(${shade - 1},`, `rgb(${shade},`);
      await expect(page.locator("p")).toHaveCSS("color", `rgb(${shade}, 1, 1)`);
    }
    await expect(page.locator("p")).toHaveCSS("margin-top", "2px");
    image.write(picture(20));
    await expect(page.locator("img")).toHaveJSProperty("naturalWidth", 20);
    const fetched = page.waitForResponse(/back\.svg\?/);
    back.write(picture(20));
    await fetched;
    expect(reloads()).toBe(0);
    if (kind !== "plain") {
      await caretAfter(page, "p");
      await page.keyboard.type("!");
      await expect.poll(() => doc.read()).toBe(before.replace(">text<", ">text!<"));
    }
    data.write("2");
    await expect(page.locator("#out")).toHaveText("2");
    code.replace("* 1", "* 10");
    await expect(page.locator("#out")).toHaveText("20");
  });
}

test("what a request does to them is versioned, shown and undone with it", async ({ app, page }) => {
  const sheet = app.file("n/style.css", "p { color: red }\nh1 { margin: 0 }\n");
  const data = app.file("n/data.json", "[1]");
  const doc = await app.open("n/a.html", plain("<p>text</p><script>fetch('data.json')</script>", link));
  await app.serve(doc, `sed -i s/red/blue/ n/style.css; sed -i s/1/2/ n/data.json`);
  await visit(page, doc);
  data.write("[1] ");
  await page.waitForEvent("load"); // so the app knows of the file that only a script names
  await app.run("wire", "ask", doc.path, "make it blue");
  await expect(page.locator("p")).toHaveCSS("color", "rgb(0, 0, 255)");
  expect(await app.run("diff", doc.path)).toMatch(/data\.json:\n.*\[-.*\nstyle\.css:\n.*\[-red-\]\{\+blue\+\}/);
  expect((await app.history(sheet))[0]).toMatchObject({ who: "program", text: "make it blue" });

  sheet.replace("margin: 0", "margin: 1em");
  data.write("[3] ");
  expect(await app.run("undo", doc.path)).toMatch(/only in part.*changed style\.css.*data\.json stays as it is/s);
  expect([sheet.read(), data.read()]).toEqual(["p { color: red }\nh1 { margin: 1em }\n", "[3] "]);
  await expect(page.locator("p")).toHaveCSS("color", "rgb(255, 0, 0)");
  await app.run("undo", doc.path);
  expect(sheet.read()).toBe("p { color: blue }\nh1 { margin: 1em }\n");
});

test("a failed program leaves no half or missing file, and its whole edits stay", async ({ app }) => {
  const [half, whole] = ["style", "more"].map((name) => app.file(`n/${name}.css`, "p { color: navy }\n"));
  const doc = await app.open("n/a.html", plain("<p>text</p>", link + link.replace("style.css", "more.css")));
  const [before, { mode }] = [doc.read(), statSync(doc.path)];
  await app.serve(doc, `cd "$HOME/n"; printf 'a { col' > style.css; sed -i s/navy/red/ more.css; rm a.html; exit 1`);
  expect(await app.spawn("wire", "ask", doc.path, "go").exited).toBe(1);
  expect([half.read(), whole.read()]).toEqual(["p { color: navy }\n", "p { color: red }\n"]);
  await expect.poll(() => existsSync(doc.path) && doc.read()).toBe(before);
  expect(statSync(doc.path).mode).toBe(mode);
  await app.run("undo", doc.path);
  expect([half.read(), whole.read(), doc.read()]).toEqual(["p { color: navy }\n", "p { color: navy }\n", before]);
});

test("a refused load says why, and its advice works", async ({ app, page }) => {
  app.file("wiki/style.css", "h1 { color: rgb(1, 2, 3) }");
  const doc = await app.open("wiki/topics/a.html", plain("<h1>a</h1>", '<link rel="stylesheet" href="../style.css">'));
  await visit(page, doc);
  const notice = await page.getByText("style.css was not loaded").textContent();
  await app.run(...(notice?.split("htmlclay ")[1].split(" ") ?? []), "--no-browser");
  await page.reload();
  await expect(page.locator("h1")).toHaveCSS("color", "rgb(1, 2, 3)");
});

for (const address of ["../data.json", ".hidden/data.json"]) {
  test(`a refused fetch of ${address} says why, also when the page reads no answer`, async ({ app, page }) => {
    app.file(`wiki/topics/${address}`, "1");
    await visit(page, await app.open("wiki/topics/a.html", plain(`<script>fetch("${address}")</script>`)));
    await expect(page.getByText("data.json was not loaded")).toBeVisible();
  });
}

test("an image that changes while its stylesheet waits for an import is swapped too", async ({ app, page }) => {
  app.file("n/style.css", '@import "more.css"; p { background: url(back.svg) }');
  const [more, back] = [app.file("n/more.css", "p { margin: 1px }"), app.file("n/back.svg", picture(10))];
  await visit(page, await app.open("n/a.html", plain("<p>text</p>", link)));
  const reloads = reloadsOf(page);
  await page.route(/more\.css/, async (route) => {
    back.write(picture(20));
    await page.waitForTimeout(300); // a slow disk
    await route.continue();
  });
  more.replace("1px", "2px");
  await expect(page.locator("p")).toHaveCSS("background-image", /back\.svg\?/);
  await expect(page.locator("p")).toHaveCSS("margin-top", "2px");
  expect(reloads()).toBe(0);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a sheet keeps its styles while its import is swapped, and a measured size reloads", async ({ app, page }) => {
  const sheet = app.file("n/style.css", '@import "more.css"; p { color: rgb(1, 1, 1) } div { width: 50px }');
  const more = app.file("n/more.css", "p { margin: 1px }");
  const code = `out.textContent = box.clientWidth; const colors = new Set();
    setInterval(() => colors.add(getComputedStyle(text).color), 5)`;
  const body = `<p id="text">text</p><div id="box"></div><b id="out"></b><script>${code}</script>`;
  await visit(page, await app.open("n/a.html", plain(body, link)));
  await page.route(/more\.css\?/, async (route) => {
    await page.waitForTimeout(200); // a slow disk
    await route.continue();
  });
  more.replace("1px", "2px");
  await expect(page.locator("p")).toHaveCSS("margin-top", "2px");
  await expect(page.locator("link")).toHaveCount(1);
  expect(await page.evaluate("[...colors]")).toEqual(["rgb(1, 1, 1)"]);
  await page.unrouteAll();
  sheet.replace("50px", "70px");
  await expect(page.locator("#out")).toHaveText("70");
});
