// The app can't see who wrote the file, or what they had read. These are the cases where that matters.
import { readFileSync, renameSync } from "node:fs";
import { awaitFile, caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { outcome, paragraphs, send, staleWriter, text, working } from "./story.ts";

const edit = (change) => `sed -i "${change}" "$HTMLCLAY_WIRE_FILE"`;
const writeCopy = (change) => `sed "${change}" <<<"$copy" > "$HTMLCLAY_WIRE_FILE"`;
const read = 'copy=$(cat "$HTMLCLAY_WIRE_FILE")';

async function asked(app, page, handler, id = "ask") {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("the first one", "the second one", "the third one")));
  await app.serve(doc, handler);
  await visit(page, doc);
  await send(page, id);
  await working(page, id);
  return doc;
}

test("a lone program's write stands, and the page offers what it dropped of an editor's", async ({ app, page }) => {
  const doc = await asked(app, page, staleWriter("s/first/FIRST/"));
  doc.replace("third", "third, from my editor,");
  await expect.poll(() => text(page)).toContain("editor");
  app.file("ask", "");
  await outcome(page);
  expect(doc.read()).toBe(html(paragraphs("the FIRST one", "the second one", "the third one")));
  await expect(page.getByRole("listitem")).toContainText("from my editor");
  await page.getByRole("button", { name: "Bring them back" }).click();
  await expect
    .poll(() => doc.read())
    .toBe(html(paragraphs("the FIRST one", "the second one", "the third, from my editor, one")));
});

test("a program may replace or withdraw its own changes", async ({ app, page }) => {
  const steps = [
    edit("s|<main editable>|&<b>working on your request now</b>|"),
    edit("s|</main>|<p>Thinking</p>&|"),
    edit("s|Thinking|Answered|"),
    edit("s|<b>.*</b>||"),
  ];
  const doc = await asked(
    app,
    page,
    `echo has read; ${steps.map((step, i) => `${awaitFile(String(i))}; ${step}`).join("; ")}`,
  );
  for (const i of steps.keys()) {
    app.file(String(i), "");
    await expect.poll(async () => (await app.history(doc)).length).toBe(i + 2);
  }
  await outcome(page);
  expect(await text(page)).toBe("\nthe first one\nthe second one\nthe third one\nAnswered");
  expect(doc.read()).not.toMatch(/Thinking|working/);
});

test("my save survives an edit in place followed by a write from the first read", async ({ app, page }) => {
  const handler = `${read}; echo has read; ${awaitFile("1")}; ${edit("s/second/SECOND/")}; ${awaitFile("2")}; ${writeCopy("s/second/SECOND/; s/third/THIRD/")}`;
  const doc = await asked(app, page, handler);
  await caretAfter(page, "p >> nth=0");
  await page.keyboard.type(" saved");
  await page.evaluate("clay.save()");
  app.file("1", "");
  await expect.poll(() => text(page)).toContain("SECOND");
  app.file("2", "");
  await outcome(page);
  expect(doc.read()).toBe(html(paragraphs("the first one saved", "the SECOND one", "the THIRD one")));
});

test("what one of two requests leaves out is kept, and one click removes it", async ({ app, page }) => {
  const handler = `if [ $HTMLCLAY_WIRE_ID = slow ]; then echo has read; ${awaitFile("never")}; else ${edit("/Buy milk/d")}; fi`;
  const doc = await asked(app, page, handler, "slow");
  await caretAfter(page, "p >> nth=0");
  await page.keyboard.type("\nBuy milk");
  await send(page);
  await outcome(page);
  await expect(page.getByRole("listitem")).toContainText("Buy milk");
  await page.getByRole("button", { name: "Use the file as it was written" }).click();
  await expect.poll(() => text(page)).not.toContain("milk");
  expect(doc.read()).not.toContain("milk");
});

test("a program that dies halfway through a rewrite is not shown, and the file is put back", async ({ app, page }) => {
  const doc = await asked(
    app,
    page,
    `${read}; echo has read; ${awaitFile("ask")}; ${writeCopy("s/first/FIRST/; /second/q")}; exit 1`,
  );
  const whole = doc.read();
  app.file("ask", "");
  expect(await outcome(page)).toBe("error");
  expect(await text(page)).toBe("\nthe first one\nthe second one\nthe third one\n");
  expect(doc.read()).toBe(whole);
});

test("a file that only lost its closing tags is shown", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("before")));
  await visit(page, doc);
  doc.write(doc.read().replace("before", "after").replace("</body>\n</html>\n", ""));
  await expect(page.locator("p")).toHaveText("after");
});

test("closing a file during a request saves the typing, and leaves nothing held", async ({ app, page }) => {
  const doc = await asked(app, page, staleWriter("s/never/used/"));
  await caretAfter(page, "p >> nth=0");
  await page.keyboard.type(" before");
  await page.evaluate("new Promise((resolve) => document.addEventListener('clay:save-saving', resolve))");
  await app.run("close", doc.path);
  expect(doc.read()).toContain("one before");
  await visit(page, await app.open("n/a.htmlclay"));
  await caretAfter(page, "p >> nth=0");
  await page.keyboard.type(" after");
  await expect.poll(() => doc.read()).toContain("one before after");
});

test("my choice in a select stays when a program makes another", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html("<select persist><option selected>a<option>b<option>c</select>"));
  await app.serve(doc, staleWriter("s/ selected//; s/<option>c/<option selected>c/"));
  await visit(page, doc);
  await send(page);
  await working(page);
  await page.selectOption("select", "b");
  app.file("ask", "");
  await outcome(page);
  await expect.poll(() => doc.read().match(/selected[^>]*>./g)).toEqual([expect.stringMatching(/>b$/)]);
  await expect(page.locator("select")).toHaveValue("b");
  await page.reload();
  await page.getByRole("button", { name: "Use the other version" }).click();
  await expect.poll(() => doc.read().match(/selected[^>]*>./g)).toEqual([expect.stringMatching(/>c$/)]);
  await expect(page.locator("select")).toHaveValue("c");
});

test("a rename during a request is followed, with the typing", async ({ app, page }) => {
  const doc = await asked(app, page, staleWriter("s/never/used/"));
  const renamed = doc.path.replace("a.htmlclay", "b.htmlclay");
  renameSync(doc.path, renamed);
  await caretAfter(page, "p >> nth=0");
  await page.keyboard.type(" typed");
  await expect(page).toHaveURL(/b.htmlclay$/);
  await expect.poll(() => readFileSync(renamed, "utf8")).toContain("one typed");
});
