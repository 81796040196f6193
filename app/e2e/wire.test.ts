import { EventEmitter, once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page, WebSocketRoute } from "@playwright/test";
import type { App } from "./app.ts";
import { awaitFile, caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { type Asker, edit, openAsker, outcome, reply, send, states } from "./requests.ts";

const record = (value: object) => `echo '${JSON.stringify(value)}'`;

test("a request goes through its states, and is done when its edit is visible", async ({ app, page }) => {
  await openAsker(app, page, `cat > request.json; echo peeling; ${edit("apple", "pear")}`);
  const seen = await page.evaluate(async () => {
    const { wire } = (window as Asker).clay;
    const events: string[] = [];
    const lines: unknown[] = [];
    document.addEventListener("clay:wire-state", (event) => events.push((event as CustomEvent).detail.state));
    wire.on((_, frame) => frame && lines.push(frame.text));
    wire.on(() => events.push("unsubscribed"))();
    const request = wire.send({ said: "swap" }, { id: "r1", text: "swap it" });
    const before = [request.state, wire.isBusy()];
    const done = await request.done;
    const fruit = document.getElementById("fruit")?.textContent;
    const after = [wire.isBusy(), wire.get("r1")?.state, wire.list().length, wire.cancel("r1"), await request.changed];
    return { events, lines, before, done, fruit, after };
  });
  expect(seen).toMatchObject({
    events: ["sent", "acked", "acked", "landing", "done"],
    lines: ["peeling"],
    before: ["sent", true],
    done: { id: "r1", type: "wire/request", state: "done", text: "peeling", error: null },
    fruit: "pear",
    after: [false, "done", 1, false, true],
  });
  const envelope = JSON.parse(readFileSync(join(app.home, "request.json"), "utf8"));
  expect(Object.keys(envelope)).toEqual(["v", "type", "id", "from", "file", "text", "payload"]);
  expect(envelope).toMatchObject({ from: "page", text: "swap it", payload: { said: "swap" } });
});

test("sending saves first, unless the request leaves the document alone", async ({ app, page }) => {
  const doc = await app.open("manual.htmlclay", html('<p editable>Mine</p><div id="out"></div>', { root: "" }));
  await app.serve(doc, 'grep -c "Mine too" "$HTMLCLAY_WIRE_FILE" || true');
  await visit(page, doc);
  await caretAfter(page, "p");
  await page.keyboard.type(" too");
  await send(page, { document: "none" });
  expect(await outcome(page)).toMatchObject({ state: "done", text: "0" });
  await send(page);
  expect(await outcome(page)).toMatchObject({ state: "done", text: "1" });
});

test("failures are outcomes", async ({ app, page }) => {
  const doc = await openAsker(app, page);
  await send(page);
  expect(await outcome(page)).toMatchObject({ state: "error", error: "no agent is attached to this file" });

  await app.serve(doc, `${awaitFile("go")}; exit 3`);
  await send(page, { id: "taken" });
  const mistakes = await page.evaluate(async () => {
    const { wire } = (window as Asker).clay;
    const handles = [
      wire.send({}, { id: "taken" }),
      wire.send({}, { helper: "" }),
      wire.send({}, { document: "some" as "none" }),
      wire.send({}, { into: null }),
      wire.send({ big: 1n }),
      wire.send({}, { helper: "counter" }),
      wire.send({}, { type: "nonsense" }),
      wire.send("x".repeat(1 << 20)),
    ];
    const outcomes = await Promise.all(handles.map(({ done }) => done));
    return outcomes.map(({ errorCode, error }) => (errorCode === "refused" ? error : errorCode));
  });
  expect(mistakes).toEqual([
    "duplicate_request",
    "invalid_helper",
    "invalid_document",
    "invalid_into",
    "invalid_payload",
    "helper_protocol_unsupported",
    "the wire refused this request (400)",
    "the wire refused this request (413)",
  ]);
  app.file("go", "");
  expect(await outcome(page)).toMatchObject({ id: "taken", state: "error", error: "exit status 3" });
});

test("a signal cancels, and the program is stopped", async ({ app, page }) => {
  await openAsker(app, page, `trap 'touch stopped; exit' TERM; echo ready; ${awaitFile("never")}`);
  const ends = await page.evaluate(async () => {
    const { wire } = (window as Asker).clay;
    const controller = new AbortController();
    const early = wire.send({}, { signal: AbortSignal.abort() });
    const late = wire.send({}, { signal: controller.signal, onStatus: () => controller.abort() });
    return [(await early.done).state, (await late.done).state, await early.changed, await late.changed];
  });
  expect(ends).toEqual(["cancelled", "cancelled", false, false]);
  expect(existsSync(join(app.home, "stopped"))).toBe(true);
});

test("a structured handler gives progress, a result or an error", async ({ app, page }) => {
  const handler = `${record({ type: "status", text: "counting", progress: { completed: 1, total: 2 } })}
    ${awaitFile("go")}
    if grep -q '"helper":"count"'; then ${record({ type: "result", value: { words: 2 } })}
    else ${record({ type: "error", code: "unknown", message: "No such thing", details: [1] })}; fi`;
  await openAsker(app, page, handler, "--protocol=jsonl");
  const status = await page.evaluate(
    () =>
      new Promise((onStatus) => {
        const asker = window as Asker;
        asker.request = asker.clay.wire.send({}, { helper: "count", onStatus });
      }),
  );
  expect(status).toEqual({ text: "counting", progress: { completed: 1, total: 2 } });
  app.file("go", "");
  expect(await outcome(page)).toMatchObject({ state: "done", helper: "count", result: { words: 2 } });
  expect(await states(page)).toEqual(["sent", "acked", "done"]);
  await send(page, { helper: "other" });
  expect(await outcome(page)).toMatchObject({
    error: "No such thing",
    errorCode: "unknown",
    errorDetails: [1],
    errorSource: "application",
  });
});

test("a program that never answers has 15 seconds", async ({ app, page }) => {
  await page.clock.install();
  const doc = await openAsker(app, page);
  const listener = app.spawn("wire", "listen", "--handler", doc.path);
  await listener.printed(/attached as handler/);
  await send(page);
  await listener.printed(/wire\/request/);
  await page.clock.fastForward(15_000);
  expect(await outcome(page)).toMatchObject({ error: "the agent never answered", errorCode: "ack_timeout" });
  await listener.printed(/wire\/cancel/);
});

test("each status line buys two more minutes", async ({ app, page }) => {
  await page.clock.install();
  await openAsker(app, page, `echo one; ${awaitFile("go")}; echo two; ${awaitFile("never")}`);
  await send(page);
  for (const line of ["one", "two"]) {
    await expect.poll(() => page.evaluate(() => (window as Asker).heard.at(-1)?.text)).toBe(line);
    await page.clock.fastForward(80_000);
    app.file("go", "");
  }
  expect(await states(page)).toEqual(["sent", "acked"]);
  await page.clock.fastForward(40_000);
  expect(await outcome(page)).toMatchObject({ state: "error", error: "the agent stopped responding" });
});

test("a structured handler has its budget instead", async ({ app, page }) => {
  await page.clock.install();
  await openAsker(app, page, awaitFile("never"), "--protocol=jsonl");
  await send(page);
  await expect.poll(() => states(page)).toEqual(["sent", "acked"]);
  await page.clock.fastForward(250_000);
  expect(await states(page)).toEqual(["sent", "acked"]);
  await page.clock.fastForward(65_000);
  expect(await outcome(page)).toMatchObject({ state: "error", errorCode: "helper_timeout", errorSource: "client" });
});

const TWO_HALVES = `printf 'First half, '; ${awaitFile("go")}; ${edit("apple", "pear")}; printf 'second half.'`;

test("a request, its answer and its outcome survive a reload", async ({ app, page }) => {
  await openAsker(app, page, TWO_HALVES, "--protocol=text");
  const id = await send(page);
  await expect(page.locator("#out")).toHaveText("First half,");
  await page.reload();
  expect(await page.evaluate(() => (window as Asker).clay.wire.list())).toMatchObject([{ id }]);
  await expect(page.locator("#out")).toHaveText("First half,");
  app.file("go", "");
  const chunks = await page.evaluate(async (id) => {
    const events = await Array.fromAsync((window as Asker).clay.wire.attach(id) ?? []);
    return events.map((event) => (event.type === "stream" ? event.chunk : "")).join("");
  }, id);
  expect(chunks).toBe("First half, second half.");
  expect(await states(page)).toEqual(["sent", "acked", "landing", "done"]);
  await expect(page.locator("#out")).toHaveText("First half, second half.");
  await expect(page.locator("#fruit")).toHaveText("pear");
});

test("a request that ends while the tab is away is reported on its return, once", async ({ app, page }) => {
  const doc = await openAsker(app, page, `${reply("Half")}; ${awaitFile("go")}; ${reply(" and half", true)}`);
  await send(page);
  await expect(page.locator("#out")).toHaveText("Half");
  await page.goto("about:blank");
  app.file("go", "");
  await expect.poll(async () => (await app.status()).files[0].requests).toEqual([]);
  await visit(page, doc);
  await expect.poll(() => states(page)).toContain("done");
  await expect(page.locator("#out")).toHaveText("Half and half");
  await page.reload();
  expect(await page.evaluate(() => (window as Asker).clay.wire.list())).toEqual([]);
});

test("a dropped socket loses and doubles nothing", async ({ app, page }) => {
  const sockets: WebSocketRoute[] = [];
  const network = new EventEmitter();
  const restored = once(network, "up");
  await page.routeWebSocket(/./, async (socket) => {
    if (sockets.push(socket) > 1) await restored;
    socket.connectToServer();
  });
  await openAsker(app, page, `${reply("a")}; ${reply("b", true)}; ${awaitFile("go")}; ${reply("c", true)}`);
  await send(page);
  await expect(page.locator("#out")).toHaveText("ab");
  await sockets[0].close();
  app.file("go", "");
  await expect.poll(async () => (await app.status()).files[0].requests).toEqual([]);
  network.emit("up");
  expect(await outcome(page)).toMatchObject({ state: "done" });
  await expect(page.locator("#out")).toHaveText("abc");
});

test("a request survives a crash of the app, and then a reload", async ({ app, page }) => {
  await openAsker(app, page, TWO_HALVES, "--protocol=text");
  await send(page);
  await expect(page.locator("#out")).toHaveText("First half,");
  await app.kill();
  await app.start();
  await page.reload();
  app.file("go", "");
  await expect.poll(() => states(page)).toEqual(["sent", "acked", "landing", "done"]);
  await expect(page.locator("#out")).toHaveText("First half, second half.");
});

test("a request ends well although the app crashed under it", async ({ app, page }) => {
  await openAsker(app, page, TWO_HALVES, "--protocol=text");
  await send(page);
  await expect(page.locator("#out")).toHaveText("First half,");
  await app.kill();
  app.file("go", "");
  await app.start();
  expect(await outcome(page)).toMatchObject({ state: "done" });
  expect(await page.locator("#out, #fruit").allTextContents()).toEqual(["pear", "First half, second half."]);
});

test("an answer outlives the reload that its changed script causes", async ({ app, page }) => {
  await openAsker(
    app,
    page,
    `${edit("window.heard", "window.edited = window.heard")}; printf 'New script.'`,
    "--protocol=text",
  );
  await send(page);
  await page.waitForFunction(() => "edited" in window);
  await expect(page.locator("#out")).toHaveText("New script.");
});

test("a program that answers after the page gave up is told so", async ({ app, page }) => {
  await page.clock.install();
  const doc = await openAsker(app, page);
  const listener = app.spawn("wire", "listen", "--handler", doc.path);
  await listener.printed(/attached as handler/);
  const id = await send(page);
  await listener.printed(/wire\/request/);
  await page.clock.fastForward(15_000);
  await listener.printed(/wire\/cancel/);
  const ack = app.spawn("wire", "send", doc.path, "--id", id, "--type", "wire/ack");
  expect(await ack.exited).toBe(6);
  expect(JSON.parse(ack.stdout)).toMatchObject({ ok: false, delivered: 0 });
  expect(ack.stderr).toContain("the page gave up waiting");
});

/** A line of bash that ends the request by hand. */
const DONE_WITH_TEXT =
  'htmlclay wire send "$HTMLCLAY_WIRE_FILE" --id "$HTMLCLAY_WIRE_ID" --type wire/done --text "All tidy." </dev/null >&2';
const untilAnswerShows = `${awaitFile("go")}; ${DONE_WITH_TEXT}`;

for (const [name, script, protocol] of [
  ["replies", `${reply("Looked.")}; ${untilAnswerShows}`, "raw"],
  ["events", `printf Looked.; ${untilAnswerShows}`, "text"],
]) {
  test(`the text of wire/done follows an answer of ${name}`, async ({ app, page }) => {
    await openAsker(app, page, script, `--protocol=${protocol}`);
    await send(page);
    await expect(page.locator("#out")).toHaveText("Looked.");
    app.file("go", "");
    expect(await outcome(page)).toMatchObject({ state: "done", text: "All tidy." });
    await expect(page.locator("#out p").nth(1)).toHaveText("All tidy.");
    expect(await page.evaluate(() => (window as Asker).request.answer)).toBe("Looked.\n\nAll tidy.");
  });
}

async function openPanel(app: App, page: Page, handler: string) {
  const doc = await app.open("panel.htmlclay", html("<p editable>Mine</p>", { plugins: "sync,wire,ask" }));
  await app.serve(doc, handler);
  await visit(page, doc);
  await page.keyboard.press("Control+j");
}

async function askInPanel(page: Page, words: string) {
  const panel = page.getByRole("dialog", { name: "Ask" });
  await expect(panel.getByRole("button", { name: "Send" })).toBeEnabled();
  await panel.getByRole("textbox").fill(words);
  await page.keyboard.press("Enter");
}

test("the text of wire/done shows in the ask panel, also after a reload", async ({ app, page }) => {
  await openPanel(app, page, DONE_WITH_TEXT);
  await askInPanel(page, "tidy up");
  await expect(page.locator("article[data-state=done] .answer")).toHaveText("All tidy.");
  await page.reload();
  await expect(page.locator("article .answer")).toHaveText("All tidy.");
});

test("eight programs that print flat out all end well, with their last line", async ({ app, page }) => {
  await openPanel(app, page, `${awaitFile("go")}; seq 200000`);
  await askInPanel(page, "count");
  await page.evaluate(() => Array.from({ length: 7 }, () => (window as Asker).clay.wire.send().id));
  const listed = () => page.evaluate(() => (window as Asker).clay.wire.list().map(({ state, text }) => state + text));
  await expect.poll(listed).toEqual(Array(8).fill("acked"));
  app.file("go", "");
  await expect.poll(listed, { timeout: 60_000 }).toEqual(Array(8).fill("done200000"));
});
