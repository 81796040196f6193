// A click marks a row, a cell or a figure that a script keeps in memory. A load brings that back, and looking saves nothing.
import type { Page } from "@playwright/test";
import type { App } from "./app.ts";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";

const STYLE = "<style>.cell { display: inline-block; min-width: 40px; height: 40px }</style>";

/** A page whose script sets `#part` to what `markup` makes of `data`. A press of the nth `.cell` runs `press`. */
const drawn = (data: string, markup: string, press: string, more = "") =>
  `<div id="part"></div>${more}<script>let data = ${data}, turn = 0;
const draw = () => (part.innerHTML = ${markup});
part.onclick = ({ target }) => { const i = [...part.querySelectorAll(".cell")].indexOf(target); ${press}; draw() };
draw()</script>`;
const cells = (tag: string) => `data.map((mark) => '<${tag} class="cell">' + mark + "</${tag}>").join("")`;
/** In `row`, code stands in double square brackets. */
const rows = (row: string) =>
  `["Milk", "Eggs", "Tea", "Jam"].map((name, i) => \`${row.replace(/\[\[(.*?)\]\]/g, (_, code) => `\${${code}}`)}\`).join("")`;
const appended = (make: string) =>
  `<div id="part"></div><script>for (const name of ["Anna", "Bert", "Cleo", "Dirk"]) {
  const cell = part.appendChild(Object.assign(document.createElement("button"), { className: "cell" })); ${make} }</script>`;
const MOVE = 'data[i] = "XO"[turn++ % 2]';
const TOGGLE = "data[i] = !data[i]";

const marked = {
  "buttons of a board": drawn('Array(4).fill("·")', cells("button"), MOVE),
  "blank cells": drawn('Array(4).fill("")', cells("div"), MOVE),
  "a table's cells": drawn(
    'Array(4).fill("")',
    `"<table>" + [0, 2].map((at) => "<tr>" + ${cells("td").replace("data", "data.slice(at, at + 2)")}).join("")`,
    MOVE,
  ),
  "a board on which the script answers": drawn(
    'Array(40).fill("")',
    cells("div"),
    'data[i] = "X"; queueMicrotask(() => { data[4 + Math.floor(Math.random() * 36)] = "O"; draw() })',
  ),
  "buttons with words": drawn('Array(4).fill("Free")', cells("button"), 'data[i] = "Taken"'),
  "a row's class": drawn("[]", rows('<p class="cell [[data[i] ? "bought" : ""]]">[[name]]</p>'), TOGGLE),
  "a sign in a row": drawn("[]", rows('<p>[[name]] <b class="cell">[[data[i] ? "★" : "☆"]]</b></p>'), TOGGLE),
  "a class in a row": drawn("[]", rows('<p>[[name]] <b class="cell [[data[i] ? "filled" : ""]]"></b></p>'), TOGGLE),
  "a row's picked button": drawn(
    "[]",
    rows('<p>[[name]] <button class="cell [[data[i] ? "active" : ""]]">Here</button></p>'),
    TOGGLE,
  ),
  "colours, in place": appended('cell.onclick = () => (cell.style.background = "red")'),
  "labels, in place": appended(
    'cell.textContent = name + " is in"; cell.onclick = () => (cell.textContent = name + " is out")',
  ),
  "a score": `<div id="part"><b id="score">0</b>${[1, 2, 3, 4].map((n) => `<button class="cell" onclick="add(${n})">+${n}</button>`).join("")}</div>
<script>let sum = 0; const add = (n) => (score.textContent = sum += n); add(0)</script>`,
  "a board in the markup": `<div id="part">${'<div class="cell"></div>'.repeat(4)}</div><script>const data = [], all = [...part.children]; let turn = 0;
const draw = () => all.forEach((cell, i) => (cell.textContent = data[i] ?? ""));
all.forEach((cell, i) => (cell.onclick = () => { ${MOVE}; draw() })); draw()</script>`,
};

const lookedAt = {
  "an accordion": drawn(
    "-1",
    rows('<div><h3 class="cell">[[name]]</h3>[[data === i ? "<p>Is sold out</p>" : ""]]</div>'),
    "data = i",
  ),
  "arrows that unfold": drawn("-1", rows('<p><b class="cell">[[data === i ? "▼" : "▶"]]</b>[[name]]</p>'), "data = i"),
  "tabs with a style of their own": drawn(
    "1",
    rows('<p class="cell [[data === i ? "bg-blue" : ""]]">[[name]]</p>'),
    "data = i",
  ),
  "a calendar's days": drawn(
    "9",
    `Array.from({ length: 31 }, (_, i) => \`<b class="cell \${data === i ? "selected" : ""}">\${i + 1}</b>\`).join("")`,
    "data = i",
  ),
};

async function open(app: App, page: Page, body: string) {
  const doc = await app.open("n/a.html", html(STYLE + body));
  await visit(page, doc);
  const press = async (...places: number[]) => {
    for (const i of places) await page.locator(".cell").nth(i).click();
    await page.evaluate("clay.save()");
  };
  const shown = async () => (await page.locator("#part").innerHTML()).replace(/ clay-\w+="\w*"/g, "");
  return { doc, press, shown };
}

for (const [name, body] of Object.entries(marked)) {
  test(`${name}: a load brings it back`, async ({ app, page }) => {
    const { doc, press, shown } = await open(app, page, body);
    for (const places of [[2, 0], [3]]) {
      const first = await shown();
      await press(...places);
      const [before, saved] = [await shown(), doc.read()];
      expect(before).not.toBe(first);
      await visit(page, doc);
      await expect.poll(shown).toBe(before);
      expect(doc.read()).toBe(saved);
    }
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

for (const [name, body] of Object.entries(lookedAt)) {
  test(`${name}: looking writes nothing`, async ({ app, page }) => {
    const { doc, press, shown } = await open(app, page, body);
    const first = await shown();
    await press(2, 0);
    expect(await shown()).not.toBe(first);
    expect(doc.read()).toBe(html(STYLE + body));
  });
}

test("a score that the script reads from the page gets no steps", async ({ app, page }) => {
  const body = marked["a score"].replace("sum = 0", "sum = Number(score.textContent)");
  const { doc, press } = await open(app, page, body);
  await press(2, 0);
  expect(doc.read()).toBe(html(STYLE + body.replace(">0<", ">4<")));
});

test("a new game outlasts a load", async ({ app, page }) => {
  const reset = `<button onclick="data.fill(''); turn = 0; draw()">New game</button>`;
  const { doc, press } = await open(app, page, drawn('Array(4).fill("")', cells("div"), MOVE, reset));
  await press(2, 0);
  await page.getByText("New game").click();
  await press(1);
  await visit(page, doc);
  await expect(page.locator(".cell")).toHaveText(["", "X", "", ""]);
});

test("moves are not made on another deal", async ({ app, page }) => {
  const body = drawn('Object.assign(Array(4).fill(""), { deal: Math.random() })', cells("div"), "data[i] = data.deal");
  const { press } = await open(app, page, body);
  await press(2);
  await page.reload();
  await expect(page.getByText("could not be made again")).toBeVisible();
  await expect(page.locator("#part")).toHaveText("");
});

const counts = (load: string, store: string) =>
  drawn(
    load,
    rows('<p>[[name]] <b>[[data[i] ?? 0]]</b><button class="cell">+</button></p>'),
    `data[i] = (data[i] ?? 0) + 1; ${store}`,
  );
const stores = {
  "in storage, later": counts(
    'JSON.parse(localStorage.getItem("data") ?? "[]")',
    'setTimeout(() => localStorage.setItem("data", JSON.stringify(data)), 50)',
  ),
  "in a cookie": counts(
    'JSON.parse(document.cookie.match(/data=([^;]*)/)?.[1] ?? "[]")',
    'document.cookie = "data=" + JSON.stringify(data)',
  ),
  "in an attribute": counts("JSON.parse(part.dataset.all)", "part.dataset.all = JSON.stringify(data)").replace(
    "<div",
    '<div data-all="[]"',
  ),
};
for (const [where, body] of Object.entries(stores)) {
  test(`a count that the page keeps ${where} is not doubled`, async ({ app, page }) => {
    const { doc, press } = await open(app, page, body);
    await press(1, 1, 2);
    if (where.includes("later")) await page.waitForFunction("localStorage.data === JSON.stringify(data)");
    await expect.poll(() => doc.read()).not.toContain("clay-steps");
    await visit(page, doc);
    await press(0);
    await expect(page.locator("#part b")).toHaveText(["1", "2", "1", "0"]);
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

const WEEK = rows('<p class="cell [[data[turn + name] ? "packed" : ""]]">[[name]]</p>');
const PACK = "data[turn + target.textContent] = true";
for (const [how, control, go] of [
  [
    "buttons",
    '<button onclick="turn--; draw()">‹</button><button onclick="turn++; draw()">›</button>',
    (page) => page.getByText("›").click(),
  ],
  [
    "a select",
    '<select onchange="turn = this.selectedIndex; draw()"><option>Ann<option>Bob</select>',
    (page) => page.locator("select").press("ArrowDown"),
  ],
]) {
  test(`a mark comes back in the view that ${how} had picked`, async ({ app, page }) => {
    const { doc, press } = await open(app, page, drawn("{}", WEEK, PACK, control));
    await press(0);
    await go(page);
    await press(1);
    await visit(page, doc);
    await expect.poll(() => page.evaluate("Object.keys(data)")).toEqual(["0Milk", "1Eggs"]);
  });
}

test("a move by a key can't come back, and the page says so", async ({ app, page }) => {
  const keys = "<script>onkeydown = ({ key }) => { data[0] = key; draw() }</script>";
  await open(app, page, drawn('Array(4).fill("")', cells("div"), "", keys));
  await page.keyboard.press("7");
  await expect(page.getByText("will be gone after a reload")).toBeVisible();
});

test("what a page shows of the keys that type and save stays out of the file", async ({ app, page }) => {
  const body = `<p editable>Note</p><p id="help">Help</p><div id="part"></div><script>addEventListener("keyup", () => (help.hidden = true));
const show = (keys) => (part.innerHTML = keys.map((key) => "<div>" + key + "</div>").join(""));
let down = []; onkeydown = ({ key }) => show((down = [...down, key])); onkeyup = () => show((down = ["None"])); show(["None"])</script>`;
  const { doc, press } = await open(app, page, body);
  await caretAfter(page, "[editable]");
  await page.keyboard.type("s");
  await page.keyboard.press("Control+s");
  await press();
  expect(doc.read()).toBe(html(STYLE + body.replace("Note", "Notes")));
});

const SALE = 'onclick="stock--; sold++; draw()"';
const readBack = {
  "a figure of the markup": `<div id="part"><b id="left">9</b><i id="count"></i><button class="cell" ${SALE}>Sell</button></div>
<script>let stock = Number(left.textContent), sold = 0; const draw = () => ([left.textContent, count.textContent] = [stock, sold]); draw()</script>`,
  "rows of the markup": `<ul id="part"><li>Tea <b id="left">9</b></li><li>Jam</li></ul><i id="count"></i>
<script>let stock = Number([...part.children][0].querySelector("b").textContent), sold = 0;
const draw = () => { part.innerHTML = '<li>Tea <b id="left">' + stock + '</b><button class="cell" ${SALE}>Sell</button></li><li>Jam</li>'; count.textContent = sold };
draw()</script>`,
  "an attribute of what it draws in": `<div id="part" data-stock="9"></div><button class="cell" onclick="window.part.dataset.stock--; draw()">Sell</button>
<script>const draw = () => (part.innerHTML = '<b id="left">' + part.dataset.stock + "</b>"); draw()</script>`,
  "a style": `<div id="part" style="width: 9em"></div><b id="left"></b><button class="cell" ${SALE}>Sell</button>
<script>let stock = parseInt(part.style.width), sold = 0; const draw = () => (part.style.width = (left.textContent = stock) + "em"); draw()</script>`,
};
for (const [what, body] of Object.entries(readBack)) {
  test(`a click counts once where the script reads ${what}`, async ({ app, page }) => {
    const { doc, press } = await open(app, page, body);
    for (const left of ["8", "7", "6"]) {
      await press(0);
      await visit(page, doc);
      await expect(page.locator("#left")).toHaveText(left);
    }
  });
}

test("a score that a program puts in the script counts once", async ({ app, page }) => {
  const { doc, press } = await open(app, page, marked["a score"]);
  await press(1, 2);
  const loaded = page.waitForEvent("load");
  doc.replace("sum = 0", "sum = 5");
  await loaded;
  await visit(page, doc);
  await press(0);
  await visit(page, doc);
  await expect(page.locator("#score")).toHaveText("6");
});

test("a row with a mark and a saved field shows once", async ({ app, page }) => {
  const body = `<div id="part"></div><script>for (const name of ["Oslo", "Rome"]) part.insertAdjacentHTML("beforeend", "<p>" + name + '<button class="cell">☆</button><input persist></p>');
part.onclick = ({ target }) => target.matches("button") && (target.textContent = "★")</script>`;
  const { doc, press } = await open(app, page, body);
  await page.locator("input").last().pressSequentially("Pasta");
  for (const [i, rows] of [
    [1, ["Oslo☆", "Rome★"]],
    [0, ["Oslo★", "Rome★"]],
  ]) {
    await press(i);
    await visit(page, doc);
    await expect(page.locator("#part p")).toHaveText(rows);
  }
  await expect(page.locator("input").last()).toHaveValue("Pasta");
});

test("a secret in a field of a row that was added stays out of the file", async ({ app, page }) => {
  const body = `<div id="part"></div><button class="cell" onclick="data.push({ name: '', value: '' }); draw()">Add</button><script>const data = [];
const draw = () => (part.innerHTML = data.map(() => '<p><input name="name"><input name="value"><button>×</button></p>').join("")); draw()</script>`;
  const { doc, press } = await open(app, page, body);
  await press(0);
  await page.locator("[name=name]").pressSequentially("Authorization");
  await page.locator("[name=value]").fill("Bearer quince77");
  await page.keyboard.press("Tab");
  await expect.poll(() => doc.read()).toContain("Authorization");
  await press();
  expect(doc.read()).not.toContain("quince77");
});

test("a mark in an item that has a key of its own in storage gets no steps", async ({ app, page }) => {
  const load =
    '(localStorage.getItem("items"), [0, 1, 2, 3].map((i) => i < localStorage.length && localStorage.getItem("items-" + i)))';
  const markup = rows('<p class="cell [[data[i] ? "packed" : ""]]">[[name]]</p>');
  const { doc, press } = await open(
    app,
    page,
    drawn(load, markup, 'localStorage.setItem("items-" + i, (data[i] = "yes"))'),
  );
  await press(3);
  await expect(page.locator(".packed")).toHaveText("Jam");
  expect(doc.read()).not.toContain("clay-steps");
});

test("a script that has looked for an empty id doesn't stop the saving", async ({ app, page }) => {
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const { doc, press } = await open(app, page, `<script>document.getElementById("")</script>${marked["blank cells"]}`);
  await press(1);
  await visit(page, doc);
  await expect(page.locator(".cell")).toHaveText(["", "X", "", ""]);
  expect(errors).toEqual([]);
});

test("two tabs add to one score", async ({ app, page, context }) => {
  const { doc, press } = await open(app, page, marked["a score"]);
  const other = await context.newPage();
  await visit(other, doc);
  const loaded = other.waitForEvent("load");
  await press(0);
  await loaded;
  await expect.poll(() => other.evaluate("sum")).toBe(1);
  await other.getByText("+4").click();
  await expect.poll(() => page.evaluate("sum").catch(() => 0)).toBe(5);
});

test("a count goes on from the figure that a program has written", async ({ app, page }) => {
  const { doc, press } = await open(app, page, marked["a score"].replace("sum = 0", "sum = Number(score.textContent)"));
  const loaded = page.waitForEvent("load");
  doc.replace(">0<", ">50<");
  await loaded;
  await page.evaluate("clay.ready.then(() => {})");
  await press(0);
  await expect.poll(() => doc.read()).toContain(">51<");
});

test("an edit in a field that takes its row's place is saved", async ({ app, page }) => {
  const body = `<ul id="part"><li><span>Milk</span></li></ul><script>part.ondblclick = ({ target }) => {
  const field = document.createElement("input"); target.replaceWith(field); field.focus();
  field.onchange = () => { target.textContent = field.value; field.replaceWith(target) } }</script>`;
  const { doc } = await open(app, page, body);
  await page.getByText("Milk").dblclick();
  await page.keyboard.type("Oat");
  await page.keyboard.press("Tab");
  await expect.poll(() => doc.read()).toBe(html(STYLE + body.replace("Milk", "Oat")));
});

test("a score outlasts the reload for a changed script", async ({ app, page }) => {
  const { doc, press } = await open(app, page, marked["a score"]);
  await press(1, 2);
  doc.replace("add(0)<", "add(0); window.isNew = true<");
  await page.waitForFunction("window.isNew");
  await visit(page, doc);
  await expect.poll(() => page.evaluate("sum")).toBe(5);
});
