// A script keeps its list in memory. After a load it has the person's rows again, so its totals and filters are right.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { expect, html, reloadsOf, test, visit } from "./fixtures.ts";

const FIELDS = '<input id="what" placeholder="What"><input id="cost" type="number">';
const SEEDS = '[{ id: 1, name: "Rent", cost: 500 }, { id: 2, name: "Gas", cost: 40 }]';
const ROW = `(item) => '<li data-id="' + item.id + '"><input type="checkbox"' + (item.paid ? " checked" : "") + "><b>" + item.name + "</b> <i>" + item.cost + "</i><button>Edit</button><button>Delete</button></li>"`;

const ways = {
  button: { form: `${FIELDS}<button id="go">Add</button>`, listen: "go.onclick = add" },
  form: {
    form: `<form id="f">${FIELDS}<button id="go">Add</button></form>`,
    listen: "f.onsubmit = (event) => { event.preventDefault(); add() }",
  },
  Enter: { form: FIELDS, listen: 'cost.onkeyup = ({ key }) => key === "Enter" && add()' },
  later: {
    form: `${FIELDS}<button id="go">Add</button>`,
    listen: "go.onclick = async () => { await new Promise((done) => setTimeout(done, 20)); add() }",
  },
};

const costs = ({ way = "button", seeds = SEEDS, more = "", first = "draw()" } = {}) =>
  html(`${ways[way].form}<label><input type="checkbox" id="few">Hide paid</label><ul id="list"></ul><p>Due: <b id="due">0</b></p>
<script>(() => { let items = ${seeds};
const draw = () => {
  list.innerHTML = items.filter(({ paid }) => !paid || !few.checked).map(${ROW}).join("");
  due.textContent = items.reduce((sum, item) => sum + (item.paid ? 0 : item.cost), 0);
};
const add = () => { if (!what.value) return; items.push({ id: Date.now(), name: what.value, cost: Number(cost.value) }); what.value = cost.value = ""; draw(); ${more} };
${ways[way].listen}; few.onchange = draw;
list.onclick = ({ target }) => { const item = items.find(({ id }) => id == target.parentNode.dataset.id);
  if (target.type === "checkbox") item.paid = !item.paid;
  else if (target.textContent === "Edit") item.name = prompt("Name", item.name);
  else if (target.textContent === "Delete" && confirm("Sure?")) items = items.filter(({ id }) => id !== item.id);
  draw() };
${first} })()</script>`);

async function add(page: Page, name: string, cost: number) {
  await page.locator("#what").pressSequentially(name);
  await page.locator("#cost").pressSequentially(`${cost}`);
  if (await page.locator("#go").count()) await page.click("#go");
  else await page.keyboard.press("Enter");
  await expect(page.locator("#what")).toHaveValue("");
}
const inRow = (page: Page, name: string) => page.locator(`#list > :has(b:text-is("${name}"))`);
async function expectShown(page: Page, names: string[], due: number | string) {
  await expect(page.locator("#list b")).toHaveText(names);
  await expect(page.locator("#due")).toHaveText(`${due}`);
}
async function reload(page: Page, doc, query = "") {
  await page.evaluate("clay.save()");
  const saved = doc.read();
  await visit(page, doc, query);
  expect(doc.read()).toBe(saved);
}

for (const way of Object.keys(ways)) {
  test(`a total counts the rows that were added by ${way}`, async ({ app, page }) => {
    const doc = await app.open("n/a.html", costs({ way }));
    await visit(page, doc);
    await add(page, "Tea", 5);
    await add(page, "Rent", 7);
    await reload(page, doc);
    await expectShown(page, ["Rent", "Gas", "Tea", "Rent"], 552);
    await add(page, "Jam", 1);
    await reload(page, doc, "?editmode=false");
    await expectShown(page, ["Rent", "Gas", "Tea", "Rent", "Jam"], 553);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await app.run("export", "n/a.html");
    await page.goto(pathToFileURL(join(app.home, "n/a-export.html")).href);
    await expectShown(page, ["Rent", "Gas", "Tea", "Rent", "Jam"], 553);
  });
}

for (let seed = 1; seed <= Number(process.env.SEEDS ?? 4); seed++) {
  test(`rows and total are those of a model, whatever is done between loads (seed ${seed})`, async ({ app, page }) => {
    let state = seed * 7919;
    const random = (below: number) => {
      state = (state * 48271) % 2147483647;
      return state % below;
    };
    let [answer, count] = ["", 0];
    page.on("dialog", (dialog) => dialog.accept(answer));
    const isEmpty = seed % 3 === 0;
    let model = isEmpty
      ? []
      : [
          { name: "Rent", cost: 500, paid: false },
          { name: "Gas", cost: 40, paid: false },
        ];
    const doc = await app.open(
      "n/a.html",
      costs({ seeds: isEmpty ? "[]" : SEEDS, first: seed % 6 === 0 ? "" : "draw()" }),
    );
    const newName = () => `Item ${String.fromCharCode(97 + count++)}`;
    await visit(page, doc);
    const log = [];
    for (let turn = 0; turn < 16; turn++) {
      const item = model[random(model.length || 1)];
      const action = item ? ["add", "add", "tick", "rename", "delete", "reload", "reload"][random(7)] : "add";
      log.push(`${action} ${item?.name}`);
      if (action === "add") {
        model.push({ name: newName(), cost: 1 + random(90), paid: false });
        await add(page, model.at(-1).name, model.at(-1).cost);
      } else if (action === "tick") {
        await inRow(page, item.name).getByRole("checkbox").click();
        item.paid = !item.paid;
      } else if (action === "rename") {
        answer = newName();
        await inRow(page, item.name).getByText("Edit").click();
        item.name = answer;
      } else if (action === "delete") {
        await inRow(page, item.name).getByText("Delete").click();
        model = model.filter((other) => other !== item);
      }
      if (action === "reload" || turn === 15) await reload(page, doc);
      const due = model.reduce((sum, { cost, paid }) => sum + (paid ? 0 : cost), 0);
      await test.step(log.join(", "), () =>
        expectShown(
          page,
          model.map(({ name }) => name),
          due,
        ),
      );
    }
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a deleted row leaves nothing in the file", async ({ app, page }) => {
  page.on("dialog", (dialog) => dialog.accept());
  const doc = await app.open("n/a.html", costs({ seeds: "[]" }));
  await visit(page, doc);
  await add(page, "Tea", 5);
  await reload(page, doc);
  await inRow(page, "Tea").getByText("Delete").click();
  await page.evaluate("clay.save()");
  expect(doc.read()).toBe(costs({ seeds: "[]" }));
});

test("a load repeats nothing that leaves the page, and keeps no secret", async ({ app, page }) => {
  const more = 'fetch("ping"); navigator.sendBeacon("ping"); alert("Added"); clay.save()';
  const source = costs({ way: "form", more }).replace("<button", '<input id="pin" required><input id="note"><button');
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.locator("#pin").pressSequentially("8841");
  await page.locator("#note").pressSequentially("hunter");
  await add(page, "Tea", 5);
  await page.evaluate("clay.save()");
  const seen = [];
  page.on("request", (request) => request.url().endsWith("ping") && seen.push("request"));
  page.on("dialog", (dialog) => seen.push("dialog") && dialog.dismiss());
  await reload(page, doc);
  await expectShown(page, ["Rent", "Gas", "Tea"], 545);
  expect(seen).toEqual([]);
  expect(doc.read()).not.toMatch(/8841|hunter/);
});

test("a row that a program has put in the script's data is there once", async ({ app, page }) => {
  const doc = await app.open("n/a.html", costs());
  await visit(page, doc);
  await add(page, "Tea", 5);
  await page.evaluate("clay.save()");
  doc.replace("cost: 40 }", 'cost: 40 }, { id: 3, name: "Tea", cost: 6 }');
  await expectShown(page, ["Rent", "Gas", "Tea"], 546);
});

test("another tab's total counts a new row", async ({ app, page, context }) => {
  const doc = await app.open("n/a.html", costs());
  const other = await context.newPage();
  await visit(other, doc);
  await visit(page, doc);
  await add(page, "Tea", 5);
  await expectShown(other, ["Rent", "Gas", "Tea"], 545);
  await add(page, "Jam", 1);
  await expectShown(other, ["Rent", "Gas", "Tea", "Jam"], 546);
});

const breaks = {
  "has lost its button": ["go.onclick = add", ""],
  "makes another row of the same steps": ["name: what.value,", 'name: "Other",'],
};
for (const [name, [old, now]] of Object.entries(breaks)) {
  test(`where the script ${name}, the row shows and the total does not`, async ({ app, page }) => {
    const doc = await app.open("n/a.html", costs());
    await visit(page, doc);
    await add(page, "Tea", 5);
    await page.evaluate("clay.save()");
    const reloads = reloadsOf(page);
    doc.replace(old, now);
    await expect(page.getByRole("alert")).toContainText("doesn't have these rows: Tea 5.");
    await expectShown(page, ["Rent", "Gas", "Tea"], "?");
    await inRow(page, "Gas").getByRole("checkbox").click();
    await expectShown(page, ["Rent", "Gas", "Tea"], "?");
    expect(reloads()).toBeLessThan(3);
    await inRow(page, "Tea").getByText("Delete").click();
    await expectShown(page, ["Rent", "Gas"], 500);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect.poll(() => doc.read()).not.toMatch(/Tea|\?<\/b>/);
  });
}

test("a tick that a filter hides at once is back after a load", async ({ app, page }) => {
  const doc = await app.open("n/a.html", costs());
  await visit(page, doc);
  await add(page, "Tea", 5);
  await page.click("#few");
  await inRow(page, "Tea").getByRole("checkbox").click();
  await inRow(page, "Gas").getByRole("checkbox").click();
  await reload(page, doc);
  await expectShown(page, ["Rent", "Gas", "Tea"], 500);
});

test("a total counts the rows that a script only appends", async ({ app, page }) => {
  const source = html(`${ways.button.form}<ul id="list">\n</ul><p id="due"></p><ol id="log"></ol><p id="times">0</p>
<script>const items = []; const sum = () => (due.textContent = items.reduce((all, one) => all + one, 0));
const add = (name, amount) => { items.push(amount); list.insertAdjacentHTML("beforeend", "<li><b>" + name + "</b> " + amount + "</li>"); sum() };
add("Rent", 500);
go.onclick = () => { add(what.value, Number(cost.value)); what.value = cost.value = ""; times.textContent++ }</script>`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await add(page, "Tea", 5);
  await reload(page, doc);
  await expectShown(page, ["Rent", "Tea"], 505);
  await add(page, "Jam", 1);
  await reload(page, doc);
  await expectShown(page, ["Rent", "Tea", "Jam"], 506);
  await expect(page.locator("#times")).toHaveText("2");
});

test("a dialog, a choice and a row's own form are used again, and a row keeps its day", async ({ app, page }) => {
  const source = html(`<button id="new">New</button><dialog id="ask"><form method="dialog" id="f">
<p id="kinds"><button type="button" class="active">In</button><button type="button">Out</button></p>${FIELDS}<button id="go">Save</button></form></dialog>
<div id="list"></div><p id="due"></p>
<script>const items = []; let sign = 1, editing;
const draw = () => {
  list.innerHTML = items.map((item) => item === editing ? '<div><input value="' + item.name + '"></div>' : "<div><b>" + item.name + "</b> " + item.cost + " <u>" + item.day.getFullYear() + "</u></div>").join("") || "<p>Nothing yet</p>";
  due.textContent = items.reduce((sum, item) => sum + item.cost, 0);
};
window.new.onclick = () => ask.showModal();
kinds.onclick = ({ target }) => { for (const one of kinds.children) one.className = one === target ? "active" : ""; sign = target.textContent === "In" ? 1 : -1 };
f.onsubmit = () => { items.push({ name: what.value, cost: sign * cost.value, day: new Date() }); f.reset(); draw() };
list.ondblclick = ({ target }) => { editing = items[[...list.children].indexOf(target.parentNode)]; draw(); list.querySelector("input").select() };
list.onkeydown = ({ key, target }) => { if (key === "Enter") { editing.name = target.value; editing = undefined; draw() } };
draw()</script>`);
  const doc = await app.open("n/a.html", source);
  await page.clock.setFixedTime("2020-05-05");
  await visit(page, doc);
  await page.click("#new");
  await add(page, "Pay", 90);
  await page.click("#new");
  await page.getByText("Out").click();
  await add(page, "Tea", 5);
  await page.click("#new");
  await add(page, "Jam", 1);
  await page.getByText("Tea").dblclick();
  await page.keyboard.type("Mate\n");
  await page.clock.setFixedTime("2024-05-05");
  await reload(page, doc);
  await expect(page.locator("#list div")).toHaveText(["Pay 90 2020", "Mate -5 2020", "Jam -1 2020"]);
  await expect(page.locator("#due")).toHaveText("84");
  await expect(page.locator("#ask")).toBeHidden();
});

test("cards in the columns of a board come back, also after a drag, and a deleted one leaves the file", async ({
  app,
  page,
}) => {
  const source = html(`<input id="word"><main id="board"></main><script>const columns = { Today: ["Rice"], Later: [] };
const card = (text) => '<li draggable="true"><span>' + text + "</span><button>×</button></li>";
const draw = () => (board.innerHTML = Object.entries(columns).map(([name, cards]) => "<section><h2>" + name + "</h2><ul>" + cards.map(card).join("") + "</ul></section>").join(""));
const take = (text) => { for (const name in columns) columns[name] = columns[name].filter((other) => other !== text) };
draw(); word.onchange = () => { columns.Today.push(word.value); word.value = ""; draw() };
board.onclick = ({ target }) => { if (target.matches("button")) { take(target.previousSibling.textContent); draw() } };
board.ondragstart = (event) => event.dataTransfer.setData("text/plain", event.target.firstChild.textContent);
board.ondragover = (event) => event.preventDefault();
board.ondrop = (event) => { const text = event.dataTransfer.getData("text/plain"); take(text); columns[event.target.closest("section").firstChild.textContent].push(text); draw() }</script>`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.locator("#word").pressSequentially("Quinces\nA mistake\nCall Ann\n");
  await page.click("li:has-text('mistake') button");
  await page.locator("li:has-text('Quinces')").dragTo(page.getByText("Later"));
  await reload(page, doc);
  await expect(page.locator("section")).toHaveText(["TodayRice×Call Ann×", "LaterQuinces×"]);
  expect(doc.read()).not.toContain("mistake");
});

test("Undo of a deletion puts the total right", async ({ app, page }) => {
  page.on("dialog", (dialog) => dialog.accept());
  const doc = await app.open("n/a.html", costs());
  await visit(page, doc);
  await page.evaluate("clay.ready.then(() => {})");
  await add(page, "Tea", 5);
  await inRow(page, "Gas").getByText("Delete").click();
  await page.keyboard.press("ControlOrMeta+z");
  await expectShown(page, ["Rent", "Gas", "Tea"], 545);
  await add(page, "Jam", 1);
  await expectShown(page, ["Rent", "Gas", "Tea", "Jam"], 546);
});

test("a list that the page stores a moment later gets no steps", async ({ app, page }) => {
  const first = `items = JSON.parse(localStorage.getItem("items")) ?? items; draw();
    list.addEventListener("click", () => setTimeout(() => localStorage.setItem("items", JSON.stringify(items)), 200))`;
  const doc = await app.open("n/a.html", costs({ first }));
  await visit(page, doc);
  await inRow(page, "Gas").getByRole("checkbox").click();
  await page.waitForFunction("localStorage.items");
  await reload(page, doc);
  await expectShown(page, ["Rent", "Gas"], 500);
  expect(doc.read()).not.toContain("clay-steps");
});

test("an action that waits for the network is not done again, and its row comes back as it is", async ({
  app,
  page,
}) => {
  app.file("n/price.json", "1");
  const source = costs().replace(
    "go.onclick = add",
    'let isBusy; go.onclick = async () => { if (isBusy) return; isBusy = true; await fetch("price.json"); isBusy = false; add() }',
  );
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await add(page, "Tea", 5);
  await reload(page, doc);
  await add(page, "Jam", 1);
  await expectShown(page, ["Rent", "Gas", "Tea", "Jam"], "?");
});

test("a script's rows stay when another writer empties their list in the file", async ({ app, page }) => {
  const doc = await app.open("n/a.html", costs().replace('<ul id="list">', '<ul id="list"><li>Loading</li>'));
  await visit(page, doc);
  const loaded = page.waitForEvent("load");
  doc.replace("<li>Loading</li>", "");
  await loaded;
  await expectShown(page, ["Rent", "Gas"], 540);
});

test("a total that a script keeps in the page's text is not counted twice", async ({ app, page }) => {
  const source = html(`${ways.button.form}<ul id="list"></ul><p id="due">0</p>
<script>let sum = Number(due.textContent); due.textContent = sum;
go.onclick = () => { list.insertAdjacentHTML("beforeend", "<li><b>" + what.value + "</b></li>"); due.textContent = sum += Number(cost.value); what.value = cost.value = "" }</script>`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  for (const [i, name] of ["Tea", "Jam", "Rye"].entries()) {
    await add(page, name, 4);
    await reload(page, doc);
    await expectShown(page, ["Tea", "Jam", "Rye"].slice(0, i + 1), 4 * (i + 1));
  }
  expect(doc.read()).not.toContain("clay-");
});

test("an export has no steps for a row that has never shown", async ({ app }) => {
  const pieces =
    '<template clay-entered>Quinces</template><template clay-steps clay-unseen>{"words":"Quinces"}</template>';
  await app.open("n/a.html", html("<p>Tea</p>", { head: pieces }));
  await app.run("export", "n/a.html");
  expect(readFileSync(join(app.home, "n/a-export.html"), "utf8")).not.toContain("Quinces");
});

test("a row that a timer picks at random comes back as it was", async ({ app, page }) => {
  const more = 'setTimeout(() => { items.push({ name: "Tip", cost: Math.ceil(Math.random() * 1e6) }); draw() }, 20)';
  const doc = await app.open("n/a.html", costs({ more }));
  await visit(page, doc);
  await add(page, "Tea", 5);
  const tip = Number(await inRow(page, "Tip").locator("i").textContent());
  await reload(page, doc);
  await expectShown(page, ["Rent", "Gas", "Tea", "Tip"], 545 + tip);
});

test("a deleted row with a number leaves none of its words, and later rows keep theirs", async ({ app, page }) => {
  page.on("dialog", (dialog) => dialog.accept());
  const source = costs({ seeds: "[]", more: 'note.value = phone.value = ""' })
    .replace('<input id="cost"', '<input id="note"><input id="phone"><input id="cost"')
    .replace(
      "id: Date.now(),",
      'id: "INV-" + (window.count = (window.count ?? 0) + 1), note: note.value, phone: phone.value,',
    )
    .replace('"</b> <i>"', '"</b> <u>" + item.id + "</u> (" + item.note + ") <i>"');
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.fill("#note", "Pays late");
  await page.fill("#phone", "030 5550123");
  await add(page, "Acme", 5);
  await add(page, "Bolt", 7);
  await inRow(page, "Acme").getByText("Delete").click();
  await reload(page, doc);
  expect(doc.read()).not.toMatch(/Acme|Pays|5550123/);
  await expectShown(page, ["Bolt"], 7);
  await expect(page.locator("#list u")).toHaveText("INV-2");
});

test("a search that a row doesn't show stays out of its steps", async ({ app, page }) => {
  const source = costs({ seeds: SEEDS.replace("40", '40, tag: "overdue"'), first: "query.oninput = draw; draw()" })
    .replace("<ul", '<input id="query" type="search"><ul')
    .replace(
      "items.filter(({ paid }) => !paid",
      'items.filter(({ tag = "" }) => tag.includes(query.value)).filter(({ paid }) => !paid',
    );
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.fill("#query", "verd");
  await inRow(page, "Gas").getByRole("checkbox").click();
  await reload(page, doc);
  await expectShown(page, ["Rent", "Gas"], 500);
  expect(doc.read()).not.toContain('"verd"');
});

test("an action that goes to another page doesn't take each load there", async ({ app, page }) => {
  const doc = await app.open("n/a.html", costs({ more: 'if (!event.isTrusted) location.replace("b.html")' }));
  await visit(page, doc);
  await add(page, "Tea", 5);
  await reload(page, doc);
  await add(page, "Jam", 1);
  await expectShown(page, ["Rent", "Gas", "Tea", "Jam"], 546);
});

test("a deleted row that a program puts in the page's data is named", async ({ app, page }) => {
  page.on("dialog", (dialog) => dialog.accept());
  const doc = await app.open("n/a.html", costs());
  await visit(page, doc);
  await inRow(page, "Gas").getByText("Delete").click();
  await reload(page, doc);
  const block = '<script id="data" type="application/json">[{"name": "Gas", "cost": 40}]</script>';
  doc.replace(`<script>(() => { let items = ${SEEDS}`, `${block}<script>(() => { let items = JSON.parse(data.text)`);
  await expect(page.getByText("they show again: Gas")).toBeVisible();
  await expectShown(page, ["Gas"], 40);
});

const others = {
  "has a share of the total": [
    costs({ seeds: "[]" }).replace('+ item.cost + "</i>', '+ 60 / items.length + "</i>'),
    12,
  ],
  "is added beside a stored draft": [
    costs({ seeds: "[]", first: 'localStorage.getItem("draft"); draw()', more: 'localStorage.setItem("draft", "")' }),
    12,
  ],
};
for (const [name, [source, due]] of Object.entries(others)) {
  test(`a row that ${name} comes back once`, async ({ app, page }) => {
    const doc = await app.open("n/a.html", source);
    await visit(page, doc);
    await add(page, "Tea", 5);
    await add(page, "Jam", 7);
    await reload(page, doc);
    await expectShown(page, ["Tea", "Jam"], due);
  });
}

test("a row that an Undo button has taken back stays away", async ({ app, page }) => {
  const source = costs({ first: "back.onclick = () => { items.pop(); draw() }; draw()" }).replace(
    "<ul",
    '<button id="back">Undo</button><ul',
  );
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await add(page, "Tea", 5);
  await add(page, "Jam", 7);
  await page.click("#back");
  await reload(page, doc);
  await expectShown(page, ["Rent", "Gas", "Tea"], 545);
});
