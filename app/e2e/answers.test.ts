import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { App } from "./app.ts";
import { awaitFile, caretAfter, expect, shared, test } from "./fixtures.ts";
import { type Asker, openAsker, outcome, reply, send } from "./requests.ts";

/** Opens a page whose handler prints a file, and gives a function that has it answer with some content. */
async function answering(app: App, page: Page, protocol: "text" | "htmd") {
  await openAsker(app, page, "cat answer", `--protocol=${protocol}`);
  return async (content: string) => {
    app.file("answer", content);
    await send(page);
    return outcome(page);
  };
}

const jsonl = (...events: object[]) => events.map((event, seq) => `${JSON.stringify({ seq, ...event })}\n`).join("");
const stream = (target: string, chunk: string) => ({ type: "stream", target, chunk });
const END = { type: "doc-done", id: "d" };

const markup = (page: Page) => page.locator("#out [data-htmd-content]").last().innerHTML();
const texts = (page: Page, selector: string) => page.locator(`#out ${selector}`).allTextContents();

const FIXTURES: Record<string, { shows: string[]; hides?: string }> = {
  "01-single-message": { shows: ["Looking at the Q4", "Revenue is up 12% quarter"] },
  "02-ordered-fill": { shows: ["Plan", "Collect the data", "Publish the table", "Say go and"] },
  "04-region-replace": { shows: ["Corrected: the answer is 54,"], hides: "wrong dataset" },
  "05-nested": { shows: ["summary panel", "Q4 Summary", "Churn flat"] },
  "07-choice-selection": { shows: ["Three options", "Dig into", "Export the table", "different cut"] },
  "08-resume": { shows: ["Part one", "Part two", "Part three", "Part four"] },
  "10-all-elements": {
    shows: ["Every element", "(sum, order) => sum", "Best week", "Export the table", "Refine", "Refine"],
  },
};

test("every fixture of the reference renders", async ({ app, page }) => {
  const folder = shared("fixtures/htmd");
  test.skip(!folder, "no outside fixtures");
  const answer = await answering(app, page, "htmd");
  for (const name of readdirSync(folder as string).filter((name) => name.endsWith(".jsonl"))) {
    const lines = readFileSync(join(folder as string, name), "utf8").split("\n");
    const withReplay = [...lines.slice(0, 4), ...lines.slice(2)].join("\n");
    expect(await answer(withReplay), name).toMatchObject({ state: "done" });
    const { shows, hides = "</" } = FIXTURES[name.replace(".jsonl", "")];
    const text = (await page.locator("#out").textContent()) ?? "";
    expect(text.match(new RegExp(shows.map((words) => words.replace(/[()]/g, "\\$&")).join("|"), "g"))).toEqual(shows);
    expect(text).not.toContain(hides);
    expect(text).not.toContain('="');
    await expect(page.locator("#out > [data-state=done]")).toHaveCount(1);
    await expect(page.locator("#out [data-htmd-region]:not([data-htmd-done])")).toHaveCount(0);
  }
});

test("regions nest, fill out of order, and are replaced and finished", async ({ app, page }) => {
  const answer = await answering(app, page, "htmd");
  await answer(
    jsonl(
      {
        type: "region",
        id: "$.top",
        tag: "section",
        attrs: { class: "wide", onclick: "x()", style: "top:0", id: "a" },
      },
      { type: "region", id: "$.end", tag: "script" },
      stream("$.end.old", "stale"),
      { type: "region", id: "$.aside", tag: "span", parent: "$.top" },
      stream("$.aside", "second"),
      stream("$.top", "first"),
      { type: "region-done", id: "$.top" },
      stream("$.aside", "too late"),
      { type: "region-replace", id: "$.aside", body: "too late" },
      { type: "region-replace", id: "$.end", body: "thi" },
      stream("$.end", "rd"),
      { type: "error", message: "<b>slow</b>", recoverable: true, region: "$.end" },
      END,
    ),
  );
  expect(await texts(page, "p")).toEqual(["first", "second", "third", "<b>slow</b>"]);
  const top = await page.locator("#out section").evaluate((section) => section.getAttributeNames());
  expect(top).toEqual(["data-htmd-region", "class", "data-htmd-done"]);
  await expect(page.locator("#out section > span")).toHaveText("second");
  await expect(page.locator("#out script")).toHaveCount(0);
});

test("Markdown has tables, code, lists and late link definitions", async ({ app, page }) => {
  const answer = await answering(app, page, "text");
  const late = `See [the map][m].\n\n${"filler\n\n".repeat(6000)}[m]: https://maps.example/?a=1&amp;b=2\n`;
  await answer(
    `| a | b |\r\n|--|-:|\r\n| \`<i>\` | ~~2~~ |\r\n\r\n\`\`\`js\nx < 1 && y\n\`\`\`\n3. [x] &copy; &nope;\n\n${late}`,
  );
  expect(await texts(page, "td :is(code, del)")).toEqual(["<i>", "2"]);
  expect(await texts(page, "pre > code.language-js")).toEqual(["x < 1 && y"]);
  expect(await texts(page, 'ol[start="3"] li:has(:checked)')).toEqual([" © &nope;"]);
  expect(await texts(page, 'a[href="https://maps.example/?a=1&b=2"]')).toEqual(["the map"]);
  expect(await texts(page, "p")).toHaveLength(6001);
});

test("custom elements show their content", async ({ app, page }) => {
  const answer = await answering(app, page, "text");
  const tree = {
    tag: "ul",
    children: [
      { tag: "li", text: "leaf" },
      { tag: "script", text: "inert" },
    ],
  };
  await answer(`<chat-message author="agent">
Try \`<code-block>\`:
<code-block language="sh">echo *a*

echo *b*</code-block>
<image-card src="/a.png" alt="a > b"/>

<choice-group name="n"><choice-item value="1">**Tea**</choice-item></choice-group>

<htmd-fragment>${JSON.stringify(tree)}</htmd-fragment>
</chat-message>`);
  const message = page.locator('#out [data-htmd="chat-message"][data-author="agent"]');
  await expect(message.locator("> p")).toHaveText("Try <code-block>:");
  expect(await message.locator("pre > code.language-sh").textContent()).toBe("echo *a*\n\necho *b*");
  await expect(message.locator("figure > img")).toHaveAttribute("alt", "a > b");
  await expect(message.getByRole("group", { name: "n" }).getByRole("button").locator("strong")).toHaveText("Tea");
  expect(await message.locator('[data-htmd="htmd-fragment"]').innerHTML()).toBe(
    "<ul><li>leaf</li><div>inert</div></ul>",
  );
});

test("an element that is not valid shows its content, and only the page's origin is loaded, when asked", async ({
  app,
  page,
}) => {
  const answer = await answering(app, page, "text");
  app.file(
    "rows.mjs",
    JSON.stringify({ columns: ["Week", { key: "n", label: "Sold" }], rows: [["w1", 3], { Week: "w2", n: "<b>" }] }),
  );
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  const elsewhere = `http://elsewhere.localhost:${app.port}`;
  await answer(`<chat-message author="robot">No author</chat-message>

<choice-group name="n" data-htmd-version="2">Later</choice-group>

<image-card src="${elsewhere}/a.png" alt="Far &amp;amp; away"/>
<file-preview name="plan.pdf" mime="application/pdf" size-bytes="482133" href="plan.pdf"/>
<file-preview name="trick" href="java&#9;script:alert(1)"/>
<data-table src="${elsewhere}/rows" error-text="Not here"/>
<data-table src="rows.mjs"/>
<data-table src="none.mjs"/>

<image-card src="a.png" alt="Unclosed">The rest`);
  expect(await texts(page, "p")).toEqual([
    "No author",
    "Image: Far &amp; away",
    "plan.pdf application/pdf · 482.1 kB",
    "trick ",
    "Not here",
    "The rest",
  ]);
  await expect(page.locator("#out")).toContainText("Later");
  await expect(page.locator("#out a")).toHaveAttribute("download", "plan.pdf");
  expect(requested.filter((url) => !url.includes("/_/"))).toEqual([]);
  for (const name of ["rows.mjs", "none.mjs"]) await page.getByRole("button", { name }).click();
  await expect(page.locator("#out :is(th, td)")).toHaveText(["Week", "Sold", "w1", "3", "w2", "<b>"]);
  await expect(page.locator("#out")).toContainText("The table could not be loaded.");
});

test("a choice is an event, and then the next request unless the page cancels that", async ({ app, page }) => {
  const choices =
    '<choice-group name="n">\n  <choice-item value="1">Tea</choice-item>\n\n  <choice-item value="2">Milk</choice-item>\n</choice-group>';
  app.file("answer.md", choices);
  await openAsker(app, page, "cat answer.md; cat > answer.md", "--protocol=text");
  await send(page);
  await outcome(page);
  await page.evaluate(() => addEventListener("choice", (event) => event.preventDefault(), { once: true }));
  await page.getByRole("button", { name: "Tea" }).click();
  await expect(page.getByRole("button", { pressed: true })).toHaveText("Tea");
  await page.getByRole("button", { name: "Milk" }).click();
  await expect
    .poll(() => readFileSync(join(app.home, "answer.md"), "utf8"))
    .toContain('"choice":{"name":"n","value":"2"');
  expect(await page.evaluate(() => (window as Asker).clay.wire.list().length)).toBe(2);
});

test("a line of dashes in a code-block makes no heading of the text above it", async ({ app, page }) => {
  const answer = await answering(app, page, "text");
  await answer("Like so:\n<code-block>a: 1\n---\nb: 2</code-block>\n\nTitle\n---\n");
  expect(await markup(page)).toMatch(/^<p>Like so:<\/p><div.*<code>a: 1\n---\nb: 2<\/code>.*<h2>Title<\/h2>$/);
});

test("an answer's markup stays text, and nothing remote loads", async ({ app, page }) => {
  const answer = await answering(app, page, "text");
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  const raw = ["<script>document.title = 1</script>", "Some <img src=x onerror=alert(1)> more", "<my-tag>x</my-tag>"];
  const unsafe = "[a](javascript:alert(1)) [b](JaVa&#x09;script:x) [c](data:text/html,x) <vbscript:d> ![e](file:///x)";
  const remote = `![chart](http://elsewhere.localhost:${app.port}/x.png) [mail](mailto:a@b.example) ![own](own.png)`;
  await answer([...raw, unsafe, remote].join("\n\n"));
  expect(await texts(page, "p")).toEqual([...raw, "a b c vbscript:d Image: e", "Image: chart mail "]);
  expect(await texts(page, "a")).toEqual(["Image: chart", "mail"]);
  await expect(page.locator("#out img")).toHaveAttribute("alt", "own");
  await expect
    .poll(() => requested.filter((url) => !url.includes("/_/")))
    .toEqual([new URL("own.png?htmlclay-answer", page.url()).href]);
});

test("half-written markup is tidied while it streams, and a selection holds", async ({ app, page }) => {
  const steps = [
    ["Keep **bo", "<p>Keep <strong>bo</strong></p>"],
    ["ld** `a*", "<p>Keep <strong>bold</strong> <code>a</code></p>"],
    ["` [map](https://ma", "<p>Keep <strong>bold</strong> <code>a*</code> map</p>"],
    ["p.example)\n-", /<a href="https:\/\/map.example\/".*<\/a><\/p>$/],
    [" item <choice-it", /<ul><li>item *<\/li><\/ul>$/],
  ] as const;
  const handler = steps.map(([text], step) => `${awaitFile(`go${step}`)}; printf %s '${text}'`).join("; ");
  await openAsker(app, page, `${handler}; ${awaitFile("never")}`, "--protocol=text");
  await send(page);
  for (const [step, [, expected]] of steps.entries()) {
    app.file(`go${step}`, "");
    await expect.poll(() => markup(page)).toMatch(expected);
    if (step > 0) continue;
    await page.locator("#out p").evaluate(({ firstChild }) => {
      getSelection()?.setBaseAndExtent(firstChild as Node, 0, firstChild as Node, 4);
    });
  }
  expect(await page.evaluate(() => String(getSelection()))).toBe("Keep");
  await expect(page.locator("#out > [data-state=streaming]")).toHaveAttribute("aria-busy", "true");
});

test("any chunking renders the same", async ({ app, page }) => {
  const lines = [
    ...[
      "",
      "",
      "# Title",
      "plain *words*",
      "===",
      "- item",
      "  more",
      "1. one",
      "2. two",
      "> quote",
      "```",
      "    code",
    ],
    ...[
      "| a | b |",
      "|---|---|",
      "|-x",
      "[ref][r]",
      "[r]: /there",
      "<div>",
      "<code-block>\n\n*x*</code-block>",
      "語🪁\r",
      '<chat-message author="user">',
      "</chat-message>",
      '<choice-group name="n"><choice-item value="1">a</choice-item></choice-group>',
    ],
  ];
  let seed = 7;
  const random = (below: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const documents = Array.from({ length: 150 }, () =>
    Array.from({ length: 14 }, () => lines[random(lines.length)]).join("\n"),
  );
  // Regions take turns to render, so each sees its own text a few characters at a time.
  const whole = documents.map((text, index) => stream(`$.whole.${index}`, text));
  const rounds: object[][] = [];
  for (const [index, text] of documents.entries()) {
    const rest = [...text];
    for (let round = 0; rest.length > 0; round++) {
      rounds[round] ??= [];
      rounds[round].push(stream(`$.cut.${index}`, rest.splice(0, 1 + random(9)).join("")));
    }
  }
  const events = jsonl(...whole, ...rounds.flat(), END).split(/(?<=\n)/);
  await openAsker(
    app,
    page,
    "for n in $(seq 0 99); do until [ -e part$n ]; do sleep 0.01; done; cat part$n; done",
    "--protocol=htmd",
  );
  await send(page);
  let sent = 0;
  for (const [part, { length }] of [whole, ...rounds].entries()) {
    app.file(`part${part}`, events.slice(sent, sent + length).join(""));
    sent += length;
    await page.evaluate(async (last) => {
      for await (const { seq } of (window as Asker).request) if (seq === last) break;
    }, sent - 1);
  }
  for (let part = rounds.length + 1; part < 100; part++) app.file(`part${part}`, events.splice(sent).join(""));
  expect(await outcome(page)).toMatchObject({ state: "done" });
  const [fromWhole, fromChunks] = await page.evaluate(() =>
    ["whole", "cut"].map((name) =>
      Array.from(document.querySelectorAll(`[data-htmd-region^="$.${name}."]`), ({ innerHTML }) => innerHTML),
    ),
  );
  for (const [index, text] of documents.entries()) expect(fromChunks[index], text).toBe(fromWhole[index]);
  expect(fromWhole).toHaveLength(documents.length);
});

test("very long blocks lose nothing where they are split", async ({ app, page }) => {
  const answer = await answering(app, page, "text");
  const numbers = Array.from({ length: 3000 }, (_, index) => String(index));
  const each = (line: (number: string) => string) => numbers.map(line).join("");
  await answer(
    [
      each((number) => `**${number} b** `),
      `\`\`\`\n${each((number) => `*${number}*\n`)}\`\`\``,
      `| n |\n|---|\n${each((number) => `| ${number} |\n`)}`,
      each((number) => `1. ${number}\n`),
      "🪁".repeat(9000),
      "# The end",
    ].join("\n\n"),
  );
  expect(await texts(page, "strong")).toEqual(numbers.map((number) => `${number} b`));
  expect((await texts(page, "pre")).join("\n")).toBe(each((number) => `*${number}*\n`).trimEnd());
  expect(await texts(page, ":is(th, td)")).toEqual(["n", ...numbers]);
  expect(await texts(page, "li")).toEqual(numbers);
  const lastList = page.locator("#out ol").last();
  expect(await lastList.evaluate((list: HTMLOListElement) => list.start + list.children.length)).toBe(3001);
  expect((await texts(page, "p")).join("").match(/🪁/gu)).toHaveLength(9000);
  expect(await texts(page, "h1")).toEqual(["The end"]);
});

test("a person can type while a 1 MB answer renders", async ({ app, page }) => {
  const doc = await openAsker(app, page, `cat answer; ${awaitFile("go")}`, "--protocol=text");
  app.file(
    "answer",
    `${"Some **bold** words in a paragraph that is of about the usual length.\n\n".repeat(15_000)}# Last`,
  );
  await send(page);
  await expect(page.locator("#out strong").first()).toBeAttached();
  await caretAfter(page, "#mine");
  await page.keyboard.type(" and more");
  app.file("go", "");
  await outcome(page);
  expect(await texts(page, "h1")).toEqual(["Last"]);
  await expect(page.locator("#out strong")).toHaveCount(15_000);
  await expect.poll(() => doc.read()).toContain(">Mine and more</p>");
});

test("an interrupted answer looks interrupted", async ({ app, page }) => {
  const answer = await answering(app, page, "htmd");
  const start = stream("$.a", "So **far");
  await answer(jsonl(start, { type: "error", message: "out of ink", recoverable: false }));
  await expect(page.locator("#out > [data-state=interrupted] p")).toHaveText(["So **far", "Interrupted: out of ink"]);
  await answer(jsonl(start));
  await expect(page.locator("#out > [data-state=interrupted] p")).toHaveText(["So **far", /^Interrupted: /]);
  expect(await answer(`${jsonl(start)}{}\n`)).toMatchObject({ error: expect.stringContaining("wire message 2") });
  await expect(page.locator("#out > [data-state=interrupted] p")).toHaveText(["So **far", /wire message 2/]);
  await expect(page.locator("#out [data-htmd-done]")).toHaveCount(0);
});

test("replies in words are an answer too, also a long one", async ({ app, page }) => {
  const lines = [reply("draft"), `echo '{"reply":"tool output"}'`, reply("*Final*"), reply(" words", true)];
  await openAsker(app, page, `if [ -e long ]; then ${reply("é".repeat(3000))}; else ${lines.join("; ")}; fi`);
  await send(page);
  await outcome(page);
  expect(await markup(page)).toBe("<p><em>Final</em> words</p>");
  app.file("long", "");
  await send(page);
  await expect(page.locator("#out")).toHaveText("é".repeat(3000));
});

test("a page that reads replies from status frames gets a streamed answer too", async ({ app, page }) => {
  await openAsker(app, page, "printf 'In words.'", "--protocol=text");
  const replies = await page.evaluate(async () => {
    const { wire } = (window as Asker).clay;
    const replies: string[] = [];
    wire.on((_, frame) => frame && replies.push(JSON.parse(frame.text ?? "").reply));
    await wire.send({}).done;
    return replies;
  });
  expect(replies.join("")).toBe("In words.");
});

test("an answer is never saved and starts no autosave", async ({ app, page }) => {
  const doc = await openAsker(app, page, "printf '# Private'", "--protocol=text");
  const before = doc.read();
  const edits: string[] = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => edits.push(String(payload))));
  await page.reload();
  await send(page, { document: "none" });
  await outcome(page);
  await expect(page.locator("#out h1")).toHaveText("Private");
  expect(edits.filter((message) => /"type":"(edit|save|wire)"/.test(message))).toEqual([
    expect.stringContaining("wire/request"),
  ]);
  await caretAfter(page, "#mine");
  await page.keyboard.type("!");
  await expect.poll(() => doc.read()).toBe(before.replace("Mine", "Mine!"));
  await expect(page.locator("#out h1")).toHaveText("Private");
});
