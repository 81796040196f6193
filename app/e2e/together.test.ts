import { caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { outcome, paragraphs, send, staleWriter, text, working } from "./story.ts";

test("I type while a program changes the same paragraph, others and what lies above", async ({ app, page }) => {
  const filler = Array.from({ length: 60 }, () => "look-alike");
  const doc = await app.open(
    "n/a.htmlclay",
    html(`<ul><li>item</li></ul>${paragraphs(...filler, "alpha middle omega", ...filler)}`),
  );
  await visit(page, doc);
  const mine = page.locator("p", { hasText: "middle" });
  await mine.evaluate((p) => p.scrollIntoView({ block: "center" }));
  await caretAfter(page, "p:has-text('middle')", "middle");
  const top = async () => Math.round((await mine.boundingBox()).y);
  const before = await top();

  const typing = page.keyboard.type(" one two three four five six", { delay: 15 });
  for (const [from, to] of [
    ["alpha", "ALPHA and more"],
    ["<li>item</li>", "<li>item</li><li>added</li><li>above</li>"],
    ["omega", "<b>omega</b>"],
    ["<p>look-alike</p>", "<p>new</p>\n<p>look-alike</p>"],
  ]) {
    doc.replace(from, to);
    await expect.poll(() => page.innerHTML("body")).toContain(to);
  }
  await typing;
  await page.keyboard.type("!");
  expect(await text(page, "p:has-text('middle')")).toBe("ALPHA and more middle one two three four five six! omega");
  expect(Math.abs((await top()) - before)).toBeLessThanOrEqual(1);
  await expect
    .poll(() => doc.read())
    .toContain("<p>ALPHA and more middle one two three four five six! <b>omega</b></p>");
  await expect(page.getByText("same words")).toHaveCount(0);
});

test("a selection and a composition hold", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("first chosen last", "other")));
  await visit(page, doc);
  await caretAfter(page, "p >> nth=0", "chosen");
  await page.keyboard.press("Control+Shift+ArrowLeft");
  doc.replace("first", "the <i>very</i> first");
  await expect(page.locator("i")).toBeVisible();
  expect(await page.evaluate("String(getSelection())")).toBe("chosen");

  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send("Input.imeSetComposition", { text: "とう", selectionStart: 2, selectionEnd: 2 });
  doc.replace("other", "changed");
  await expect(page.locator("p >> nth=1")).toHaveText("changed");
  doc.replace("last", "final");
  await expect.poll(async () => (await app.history(doc)).filter((v) => v.who === "outside").length).toBe(3);
  await keyboard.send("Input.imeSetComposition", { text: "とうきょう", selectionStart: 5, selectionEnd: 5 });
  await keyboard.send("Input.insertText", { text: "東京" });
  await expect.poll(() => text(page, "p >> nth=0")).toBe("the very first 東京 final");
  await expect.poll(() => doc.read()).toContain("first 東京 final");
});

test("a program's stale copy doesn't erase what I saved meanwhile", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("mine", "theirs")));
  await app.serve(doc, staleWriter("s/theirs/theirs edited/"));
  await visit(page, doc);
  await send(page);
  await working(page);
  await caretAfter(page, "p >> nth=0");
  await page.keyboard.type(" saved");
  await page.keyboard.press("Control+s");
  await expect.poll(() => doc.read()).toContain("mine saved");
  await page.keyboard.type(" held");
  await page.evaluate("new Promise((resolve) => document.addEventListener('clay:save-saving', resolve))");
  expect(doc.read()).not.toContain("held");

  app.file("ask", "");
  expect(await outcome(page)).toBe("done");
  expect(await text(page)).toBe("\nmine saved held\ntheirs edited\n");
  expect(doc.read()).toBe(html(paragraphs("mine saved held", "theirs edited")));
});

test("two overlapping requests both land, and each can be undone", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("first", "second")));
  await app.serve(doc, staleWriter("s/$HTMLCLAY_WIRE_ID/& done/"));
  await visit(page, doc);
  for (const id of ["first", "second"]) {
    await send(page, id);
    await working(page, id);
  }
  for (const id of ["second", "first"]) {
    app.file(id, "");
    expect(await outcome(page, id)).toBe("done");
  }
  expect(await text(page)).toBe("\nfirst done\nsecond done\n");
  expect(doc.read()).toBe(html(paragraphs("first done", "second done")));
  await app.run("undo", doc.path, "--request", "second");
  expect(doc.read()).toBe(html(paragraphs("first done", "second")));
});

test("I move a card while a program retitles it and adds another", async ({ app, page }) => {
  const card = (title, note) => `<li><h3>${title}</h3><p>${note}</p></li>`;
  const doc = await app.open(
    "n/a.htmlclay",
    html(
      `<ul class="todo">${card("Milk", "two litres")}${card("Tax", "by Friday")}</ul><ul class="done">${card("Bins", "green one")}</ul>`,
    ),
  );
  await app.serve(doc, staleWriter(`s|Milk|Oat milk|; s|</ul>|${card("Call", "the bank")}&|`));
  await visit(page, doc);
  await send(page);
  await working(page);
  await page.evaluate(
    "document.body.onclick = () => document.querySelector('.done').append(document.querySelector('li'))",
  );
  await page.getByText("Milk").click();
  app.file("ask", "");
  await outcome(page);
  await expect(page.locator(".todo h3")).toHaveText(["Tax", "Call"]);
  await expect(page.locator(".done h3")).toHaveText(["Bins", "Oat milk"]);
  await expect
    .poll(() => doc.read())
    .toContain(
      `${card("Call", "the bank")}</ul><ul class="done">${card("Bins", "green one")}${card("Oat milk", "two litres")}</ul>`,
    );
});

test("a card that a program moves keeps my caret", async ({ app, page }) => {
  const [a, b] = ['<li id="a" editable>typing</li>', '<li id="b">other</li>'];
  const doc = await app.open("n/a.htmlclay", html(`<ul>${a}${b}</ul><ol></ol>`));
  await visit(page, doc);
  await caretAfter(page, "#a", "typ");
  doc.write(html(`<ul>${b}</ul><ol>${a}</ol>`));
  await expect(page.locator("ol #a")).toBeFocused();
  await page.keyboard.type("-");
  await expect.poll(() => doc.read()).toContain('<ol><li id="a" editable>typ-ing</li></ol>');
});

test("typing is saved in what a program or a loading script has just added", async ({ app, page }) => {
  const build = `<script>clay.ready.then(() => document.querySelector("main").insertAdjacentHTML("beforeend", "<h2>built</h2>"))</script>`;
  const doc = await app.open("n/a.htmlclay", html(paragraphs("first")).replace("</body>", `${build}</body>`));
  await visit(page, doc);
  await caretAfter(page, "h2");
  await page.keyboard.type("!");
  await expect.poll(() => doc.read()).toContain("<h2>built!</h2>");
  doc.replace("<h2>", "<h3>added</h3><h2>");
  await caretAfter(page, "h3");
  await page.keyboard.type("!");
  await expect.poll(() => doc.read()).toContain("<h3>added!</h3>");
});

test("two tabs type in one paragraph and converge", async ({ app, context }) => {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("start middle end")));
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) await visit(tab, doc);
  await caretAfter(tabs[0], "p", "start");
  await caretAfter(tabs[1], "p", "end");
  await Promise.all([
    tabs[0].keyboard.type(" the quick brown fox", { delay: 7 }),
    tabs[1].keyboard.type(" jumps over a lazy dog", { delay: 5 }),
  ]);
  const expected = "start the quick brown fox middle end jumps over a lazy dog";
  for (const tab of tabs) await expect.poll(() => text(tab, "p")).toBe(expected);
  await expect.poll(() => doc.read()).toBe(html(paragraphs(expected)));
});

test("two tabs that type at one place keep their words apart", async ({ app, context }) => {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("start")));
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) {
    await visit(tab, doc);
    await caretAfter(tab, "p");
  }
  const typeIn = async (tab, words, expected) => {
    await tabs[tab].keyboard.type(words);
    for (const each of tabs) await expect.poll(() => text(each, "p")).toBe(expected);
  };
  await typeIn(0, " ", "start ");
  await typeIn(1, " one two", "start one two ");
  await typeIn(0, "alpha ", "start one two alpha ");
  // Another writer goes on from that space.
  await expect.poll(() => doc.read()).toBe(html(paragraphs("start one two alpha ")));
  doc.replace("alpha ", "alpha three");
  await expect.poll(() => text(tabs[0], "p")).toBe("start one two alpha three");
  await typeIn(0, "bravo", "start one two alpha bravo three");
  await expect.poll(() => doc.read()).toBe(html(paragraphs("start one two alpha bravo three")));
});

test("a page without sync saves after an outside edit, and gets it", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("mine", "theirs"), { plugins: "" }));
  await visit(page, doc);
  doc.replace("theirs", "outside");
  await caretAfter(page, "p >> nth=0");
  await page.keyboard.type(" typed");
  await expect.poll(() => doc.read()).toBe(html(paragraphs("mine typed", "outside"), { plugins: "" }));
  await expect(page.locator("p >> nth=1")).toHaveText("outside");
});

test("a page's own fetch save keeps the outside edits that overtook it", async ({ app, page }) => {
  const doc = await app.open("n/a.html", "<!DOCTYPE html>\n<html><body>\n<p>mine</p>\n<p>theirs</p>\n</body></html>\n");
  await visit(page, doc);
  const body = await page.evaluate(() => {
    document.querySelector("p").append(" typed");
    return `<!DOCTYPE html>${document.documentElement.outerHTML}`;
  });
  // A second patch only comes once the app has heard that the first is shown.
  for (const [from, to] of [
    ["theirs", "between"],
    ["between", "outside"],
  ]) {
    doc.replace(from, to);
    await page.getByText(to).waitFor();
  }
  await page.evaluate(
    (body) => fetch(`/_/save/${document.documentElement.getAttribute("savetoken")}`, { method: "POST", body }),
    body,
  );
  expect(doc.read()).toBe("<!DOCTYPE html>\n<html><body>\n<p>mine typed</p>\n<p>outside</p>\n</body></html>\n");
});

for (const upset of ["a reload", "a kill", "a reload and a kill"]) {
  test(`typing and the outcome survive ${upset} in the middle of a request`, async ({ app, page }) => {
    const doc = await app.open("n/a.htmlclay", html(paragraphs("mine", "theirs")));
    await app.serve(doc, `${staleWriter("s/theirs/edited/")}; touch wrote`);
    await visit(page, doc);
    await send(page);
    await working(page);
    await caretAfter(page, "p >> nth=0");
    await page.keyboard.type(" typed");
    if (upset.includes("reload")) {
      await page.reload();
      await expect.poll(() => text(page)).toContain("mine typed");
    }
    if (upset.includes("kill")) await app.killOnceStored(doc);
    app.file("ask", "");
    if (upset.includes("kill")) {
      await expect.poll(() => doc.read()).toContain("edited");
      await app.start();
    }
    await expect.poll(() => page.evaluate("clay.wire.get('ask')?.state")).toBe("done");
    expect(await text(page)).toBe("\nmine typed\nedited\n");
    await expect.poll(() => doc.read()).toBe(html(paragraphs("mine typed", "edited")));
  });
}

test("when both change the same words mine stay, and theirs are one click away", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("the red door", "other")));
  await app.serve(doc, staleWriter("s/red/green/; s/other/another/"));
  await visit(page, doc);
  await send(page);
  await working(page);
  await caretAfter(page, "p >> nth=0", "red");
  await page.keyboard.press("Control+Shift+ArrowLeft");
  await page.keyboard.type("blue");
  app.file("ask", "");
  await outcome(page);
  await expect.poll(() => doc.read()).toBe(html(paragraphs("the blue door", "another")));
  await expect(page.getByRole("listitem")).toContainText("green");

  await page.getByRole("button", { name: "Use the other version" }).click();
  await expect.poll(() => text(page)).toBe("\nthe green door\nanother\n");
  expect(doc.read()).toBe(html(paragraphs("the green door", "another")));
});

test("a checkout and a restore are not undone by the next keystroke", async ({ app, page }) => {
  const original = html(paragraphs("one", "two"));
  const doc = await app.open("n/a.htmlclay", original);
  await visit(page, doc);
  for (const goBack of [() => doc.write(original), () => app.run("restore", doc.path, "1")]) {
    await caretAfter(page, "p >> nth=0");
    await page.keyboard.type(" regretted");
    await expect.poll(() => doc.read()).toContain("regretted");
    await goBack();
    await expect.poll(() => text(page)).toBe("\none\ntwo\n");
    await caretAfter(page, "p >> nth=1");
    await page.keyboard.type("!");
    await expect.poll(() => doc.read()).toBe(html(paragraphs("one", "two!")));
  }
});

test("undo takes back the program, keeps my typing, and can be undone", async ({ app, page }) => {
  const doc = await app.open("n/a.htmlclay", html(paragraphs("mine", "theirs")));
  await app.serve(
    doc,
    'sed -i s/theirs/draft/ "$HTMLCLAY_WIRE_FILE"; sed -i s/draft/final/ "$HTMLCLAY_WIRE_FILE"; exit 3',
  );
  await visit(page, doc);
  await send(page, "reword");
  expect(await outcome(page, "reword")).toBe("error");
  expect((await app.history(doc))[0]).toMatchObject({
    who: "program",
    text: "reword",
    command: expect.stringContaining("bash"),
  });
  await caretAfter(page, "p >> nth=0");
  await page.keyboard.type(" since");
  await expect.poll(() => doc.read()).toContain("since");

  for (const second of ["theirs", "final"]) {
    await app.run("undo", doc.path);
    expect(doc.read()).toBe(html(paragraphs("mine since", second)));
    await expect.poll(() => text(page)).toBe(`\nmine since\n${second}\n`);
  }
});
