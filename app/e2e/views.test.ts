// Looking at a page in another way is no work, and what a script works out is not the person's.
import type { Page } from "@playwright/test";
import type { App } from "./app.ts";
import { expect, html, reloadsOf, test, visit } from "./fixtures.ts";

/** `reload` saves first, and gives the file's text. */
async function start(app: App, page: Page, body: string, code: string) {
  const source = html(`${body}<script>${code}</script>`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  const reload = async () => {
    expect(await page.evaluate("clay.save()")).toMatchObject({ ok: true });
    await visit(page, doc);
    return doc.read();
  };
  return { source, reload };
}

async function retype(page: Page, selector: string, text: string) {
  await page.locator(selector).selectText();
  await page.keyboard.type(text);
}

test("a search, a period and the current slide stay out of the file", async ({ app, page }) => {
  const body = `<input id="sought"><ul id="list"><li>Pear</li><li>Fig</li></ul><p id="count"></p>
<select id="period"><option>1</option><option>3</option></select><div id="chart"></div>
<main><section class="on">One</section><section>Two</section></main><button id="next">Next</button>`;
  const code = `sought.oninput = () => {
      for (const row of list.children) row.hidden = !row.textContent.includes(sought.value);
      count.textContent = list.querySelectorAll(":not([hidden])").length + " shown";
    };
    (period.onchange = () => (chart.innerHTML = ["Jan", "Feb", "Mar"].slice(0, period.value).map((m) => "<p>" + m + "</p>").join("")))();
    const slides = document.querySelectorAll("section"); let at = 0;
    const go = (to) => { slides[at].classList.remove("on"); slides[(at = to)].classList.add("on") };
    go(0); next.onclick = () => go(at + 1)`;
  const { source, reload } = await start(app, page, body, code);
  await retype(page, "#sought", "Fig");
  await page.locator("#period").press("ArrowDown");
  await page.click("#next");
  await expect(page.locator("#count, #chart, .on")).toHaveText(["1 shown", "JanFebMar", "Two"]);
  expect(await reload()).toBe(source);
});

test("the rows of a chart or a calculation don't come back as mine", async ({ app, page }) => {
  const row = "<li><b contenteditable>Rent</b><button>×</button></li>";
  const body = `<ul id="list">${row}</ul><button id="add">Add</button><div id="chart"></div>
<input id="years" type="number" value="1" persist><button id="go">Go</button><table id="plan"></table>
<button id="longer">Longer</button><div id="months"></div>`;
  const code = `const draw = () => (chart.innerHTML = [...list.querySelectorAll("b")].map((b) => "<p>" + b.textContent + " 5%</p>").join(""));
    draw(); list.oninput = draw; add.onclick = () => { list.insertAdjacentHTML("beforeend", '${row.replace("Rent", "New")}'); draw() };
    (go.onclick = () => { plan.innerHTML = ""; for (let i = 1; i <= years.value; i++) plan.appendChild(document.createElement("tr")).innerHTML = "<td>Year " + i })();
    let n = 1; (longer.onclick = () => (months.innerHTML = ["Jan", "Feb", "Mar"].slice(0, ++n).map((m) => "<p>" + m + "</p>").join("")))()`;
  const { reload } = await start(app, page, body, code);
  await page.click("#add");
  await retype(page, "li:last-child b", "Gym");
  for (const years of ["2", "1"]) {
    await retype(page, "#years", years);
    await page.click("#go");
  }
  await page.click("#longer");
  await reload();
  await expect(page.locator("#chart, #plan, #months")).toHaveText(["Rent 5%Gym 5%", "Year 1", "JanFeb"]);
});

test("figures that I log and choices that I add are mine", async ({ app, page }) => {
  const body = `<input id="weight" type="number" value="70"><button id="log">Log</button><ul id="added"></ul><ul id="drawn"></ul>
<select id="pick"><option>Tea</option><option>Jam</option></select><ul id="picked"></ul>`;
  const code = `const weights = [69], row = (text) => "<li>" + text + "</li>", draw = () => (drawn.innerHTML = weights.map((kg) => row(kg + " kg")).join(""));
    draw(); added.children.length + picked.children.length;
    log.onclick = () => { added.insertAdjacentHTML("beforeend", row(weight.value)); weights.push(weight.value); draw() };
    pick.onchange = () => (picked.innerHTML += row(pick.value))`;
  const { reload } = await start(app, page, body, code);
  await retype(page, "#weight", "71");
  await page.click("#log");
  await page.locator("#pick").press("ArrowDown");
  await reload();
  await expect(page.locator("#added li, #drawn li, #picked li")).toHaveText(["71", "69 kg", "71 kg", "Jam"]);
});

test("a script's count takes in the ticks that come back", async ({ app, page }) => {
  const code = `list.innerHTML = ["Socks", "Coat"].map((name) => "<label><input type=checkbox persist>" + name + "</label>").join("");
    const tally = () => (count.textContent = list.querySelectorAll(":checked").length); tally();
    list.onchange = ({ target }) => { target.parentNode.classList.toggle("packed"); tally() }`;
  const { reload } = await start(app, page, '<div id="list"></div><p id="count"></p>', code);
  await page.getByLabel("Coat").check();
  await reload();
  await expect(page.locator(".packed, #count")).toHaveText(["Coat", "1"]);
});

test("a list in a script's memory keeps my rows as I left them", async ({ app, page }) => {
  const body = '<input id="field"><button id="rename">Rename</button><ul id="list"></ul>';
  const code = `const items = [["Lunch", 12], ["Taxi", 30]];
    const draw = () => { list.getElementsByTagName("*"); list.innerHTML = items.map(([name, cost], i) => \`<li><b>\${name}</b> <i>\${cost}</i><button value=\${i}>×</button></li>\`).join("") };
    draw();
    field.onkeydown = ({ key }) => { if (key === "Enter") { items.push(field.value.split(" ")); field.value = ""; draw() } };
    list.onclick = ({ target }) => { items.splice(target.value, 1); draw() };
    rename.onclick = () => { items[1][0] = field.value; draw() }`;
  const { reload } = await start(app, page, body, code);
  await retype(page, "#field", "Lunch 9\n");
  await retype(page, "#field", "Train");
  await page.click("#rename");
  await reload();
  await page.locator("li button").first().click();
  await reload();
  await expect(page.locator("#list li")).toHaveText(["Train 30×", "Lunch 9×"]);
});

test("a card in a column that a script keeps in memory comes back", async ({ app, page }) => {
  const code = `const columns = { Todo: ["Paint"], Done: [] };
    const draw = () => (board.innerHTML = Object.entries(columns).map(([name, cards]) => "<div><h2>" + name + "</h2><p>" + cards.join("<p>") + "</div>").join(""));
    draw(); field.onchange = () => { columns.Todo.push(field.value); field.value = ""; draw() }`;
  const { reload } = await start(app, page, '<input id="field"><main id="board"></main>', code);
  await retype(page, "#field", "Nails\n");
  await reload();
  await expect(page.locator("#board div").first()).toHaveText("TodoPaintNails");
});

test("a tick in a grid that each load draws comes back", async ({ app, page }) => {
  const code = `grid.innerHTML = "<p>Read <b>Mon</b></p><p>Run <b>Tue</b></p>";
    grid.onclick = ({ target }) => { target.classList.toggle("done"); score.textContent = "1" }`;
  const { reload } = await start(app, page, '<div id="grid"></div><p id="score">0</p>', code);
  await page.getByText("Tue").click();
  await reload();
  await expect(page.locator("#grid p, .done")).toHaveText(["Read Mon", "Run Tue", "Tue"]);
});

test("a preview by a blob: address leaves the file's own address", async ({ app, page }) => {
  const code = `go.onclick = () => {
    const address = URL.createObjectURL(new Blob(["draft"]));
    [link.href, link.title, tile.style.backgroundImage] = [address, "Seen", \`url(\${address})\`];
  }`;
  const body = '<button id="go">Go</button><a id="link" href="a.txt">File</a><div id="tile">Tile</div>';
  const { source, reload } = await start(app, page, body, code);
  await page.click("#go");
  await expect(page.locator("#link")).toHaveAttribute("href", /^blob:/);
  expect(await reload()).toBe(source.replace('href="a.txt"', 'href="a.txt" title="Seen"'));
});

test("a library that is loaded on first use is not saved, and may replace queueMicrotask", async ({ app, page }) => {
  app.file("n/library.js", "window.isLoaded = true");
  const code = `window.queueMicrotask = (run) => Promise.resolve().then(run); Promise.resolve().then(() => {});
    go.onclick = () => document.body.append(Object.assign(document.createElement("script"), { src: "library.js" }))`;
  const { source, reload } = await start(app, page, '<button id="go">Go</button>', code);
  await page.click("#go");
  await page.waitForFunction("window.isLoaded");
  expect(await reload()).toBe(source);
});

test("a picker that opens when its field gets the focus stays out of the file, and a new note doesn't", async ({
  app,
  page,
}) => {
  const note = '<p style="position: absolute" tabindex="0">Note</p>';
  const code = `field.onfocus = () => document.body.insertAdjacentHTML("beforeend", '<div style="position: absolute">Red</div>');
    pick.onclick = () => field.focus();
    add.onclick = () => { document.body.insertAdjacentHTML("beforeend", '${note}'); document.body.lastChild.focus() }`;
  const body = '<input id="field"><button id="pick">Pick</button><button id="add">Add</button>';
  const { source, reload } = await start(app, page, body, code);
  for (const id of ["field", "pick"]) await page.click(`#${id}`);
  await expect(page.getByText("Red")).toHaveCount(2);
  expect(await reload()).toBe(source);
  await page.click("#add");
  await reload();
  await expect(page.getByText("Note")).toHaveCount(1);
});

test("a button that sets a persist control has it saved", async ({ app, page }) => {
  const body = `<textarea id="note" persist>words</textarea><button onclick="note.value = ''">Clear</button>`;
  const doc = await app.open("n/a.html", html(body));
  await visit(page, doc);
  await page.getByRole("button", { name: "Clear" }).click();
  await expect.poll(() => doc.read()).toBe(html(body.replace("words", "")));
});

for (const query of ["", "?editmode=false"]) {
  test(`a total that a load works out follows an outside edit of its field ${query}`, async ({ app, page }) => {
    const body = `<input id="count" persist value="1"><b id="total"></b>
<script>(count.oninput = () => (total.textContent = count.value * 2))()</script>`;
    const doc = await app.open("n/a.html", html(body));
    await visit(page, doc, query);
    doc.replace('"1"', '"40"');
    await expect(page.locator("#total")).toHaveText("80");
  });
}

const ROW = `<li class="\${stars.has(name) ? "starred" : ""}">\${name} <button>Up</button><button>Star</button></li>`;
for (const [how, answer] of Object.entries({
  "in place": `isUp ? row.previousElementSibling.before(row) : row.classList.toggle("starred")`,
  "by a redraw": `isUp ? names.reverse() : stars.add("Rye"); draw()`,
})) {
  for (const name of ["Up", "Star"]) {
    test(`${name}, ${how}, in a row that a script keeps in memory comes back`, async ({ app, page }) => {
      const code = `const names = ["Ham", "Rye"], stars = new Set();
        const draw = () => (list.innerHTML = names.map((name) => \`${ROW}\`).join("")); draw();
        list.onclick = ({ target }) => { const row = target.closest("li"), isUp = target.textContent === "Up"; ${answer} }`;
      const { reload } = await start(app, page, '<ul id="list"></ul>', code);
      await page.getByRole("button", { name }).last().click();

      await reload();
      await expect(page.locator(name === "Up" ? "li:first-child" : ".starred")).toContainText("Rye");
    });
  }
}

test("in a tab that is in use, that total follows without a reload", async ({ app, page }) => {
  const body = `<input id="count" persist value="1"><b id="total"></b><h1 editable>Plan</h1>
<script>(count.oninput = () => (total.textContent = count.value * 2))()</script>`;
  const doc = await app.open("n/a.html", html(body));
  await visit(page, doc);
  const reloads = reloadsOf(page);
  await page.click("h1");
  doc.replace('"1"', '"40"');
  await expect(page.locator("#total")).toHaveText("80");
  expect(reloads()).toBe(0);
});

test("a script's choice in a select stands, unless it has drawn the options anew", async ({ app, page }) => {
  const body = `<select id="month" persist><option selected>Jan<option>Mar</select>
<select id="size" persist value="S"><option>S<option selected>L</select>
<select id="town" persist><option>Ulm<option selected>Bonn</select>`;
  const code = `month.value = "Mar";
    addEventListener("load", () => town.replaceChildren(new Option("Ulm"), new Option("Bonn")));
    town.onchange = () => (window.isRestored = true)`;
  await start(app, page, body, code);
  await page.waitForFunction("window.isRestored");
  expect(await page.evaluate("[month.value, size.value, town.value]")).toEqual(["Mar", "L", "Bonn"]);
});

test("a form's reset goes back to its author's defaults, also after a load", async ({ app, page }) => {
  const body = `<form><input id="who" persist><textarea persist>Dear</textarea><input id="tick" type="checkbox" persist>
<select persist><option>S</option><option>L</option></select><button type="reset">Clear</button></form>`;
  const { source, reload } = await start(app, page, body, "document.forms[0].onreset = () => window.isSure === true");
  const state = () => page.evaluate("[...document.forms[0]].slice(0, 4).map((one) => one.checked || one.value).join()");
  await retype(page, "#who", "Ann");
  await retype(page, "textarea", "Hello");
  await page.click("#tick");
  await page.locator("select").press("End");
  await reload();
  await page.getByText("Clear").click();
  await reload();
  expect(await state()).toBe("Ann,Hello,true,L");
  await page.evaluate("window.isSure = true");
  await page.getByText("Clear").click();
  expect(await state()).toBe(",Dear,on,S");
  expect((await reload()).replace(/ (value=""|selected=""|clay-default="false"(?=[^>]*>S))/g, "")).toBe(source);
});

test("rows come back in a list that the script empties to get its pattern", async ({ app, page }) => {
  const body = `<input id="field"><ul id="list"><li><span>Pattern</span></li></ul>`;
  const code = `const pattern = list.querySelector("li").cloneNode(true); list.replaceChildren();
    field.onchange = () => { list.appendChild(pattern.cloneNode(true)).firstChild.textContent = field.value; field.value = "" }`;
  const { reload } = await start(app, page, body, code);
  for (const expected of [["Tea"], ["Tea", "Rice"], ["Tea", "Rice", "Figs"]]) {
    await retype(page, "#field", `${expected.at(-1)}\n`);
    await reload();
    await expect(page.locator("li")).toHaveText(expected);
  }
});

test("a template that a script replaces unread stays, with the words that were entered", async ({ app, page }) => {
  const body = `<input id="field"><main id="box"><h1>Shopping</h1><ul><li v-for="item in items">{{ item }}</li></ul></main>`;
  const code = `box.innerHTML = "<h1>Shopping</h1><ul><li>Milk</li></ul>";
    field.onchange = () => { box.querySelector("ul").insertAdjacentHTML("beforeend", "<li>" + field.value); field.value = "" }`;
  const { reload } = await start(app, page, body, code);
  await retype(page, "#field", "Tea\n");
  const file = await reload();
  expect(file).toContain('<li v-for="item in items">{{ item }}</li>');
  expect(file.split(">Tea<")).toHaveLength(2);
});

const PATTERN_LIST = `<input id="field"><ul id="list"><li><span>Sample</span><button>×</button></li></ul>`;
const drawsFromPattern = (
  items: string,
  store: string,
) => `const pattern = list.querySelector("li").cloneNode(true), items = ${items};
  const draw = () => list.replaceChildren(...items.map((item, i) => {
    const row = pattern.cloneNode(true);
    row.firstChild.textContent = item;
    row.lastChild.onclick = () => { items.splice(i, 1); ${store}; draw() };
    return row;
  }));
  draw(); field.onchange = () => { items.push(field.value); field.value = ""; ${store}; draw() }`;

for (const [name, body, code] of [
  ["in memory", "", drawsFromPattern('["Tea"]', "")],
  [
    "in a property of storage",
    "",
    drawsFromPattern(`JSON.parse(localStorage.items ?? '["Tea"]')`, "localStorage.items = JSON.stringify(items)"),
  ],
  [
    "in a hidden element",
    '<div id="data" hidden>["Tea"]</div>',
    drawsFromPattern("JSON.parse(data.textContent)", "data.textContent = JSON.stringify(items)"),
  ],
]) {
  test(`rows from a pattern come back once, with their data ${name}`, async ({ app, page }) => {
    const { reload } = await start(app, page, PATTERN_LIST + body, code);
    await retype(page, "#field", "Figs\nJam\n");
    await reload();
    await expect(page.locator("li span")).toHaveText(["Tea", "Figs", "Jam"]);
    await page.click("li:has-text('Figs') button");
    const file = await reload();
    await expect(page.locator("li span")).toHaveText(["Tea", "Jam"]);
    expect(file.includes("<span>Jam")).toBe(name === "in memory");
  });
}

for (const [name, code] of Object.entries({
  "fills it with the rows that match": "list.replaceChildren(...rows.filter(matches))",
  "takes the others out": "for (const row of rows) matches(row) ? list.append(row) : row.remove()",
})) {
  test(`a search that ${name} leaves all rows in the file`, async ({ app, page }) => {
    const body = `<input id="sought"><ul id="list">\n<li>Pear</li>\n<li editable="no-toolbar">Apple</li>\n<li>Apple pie</li>\n</ul>`;
    const search = `const rows = [...list.children], matches = (row) => row.textContent.includes(sought.value); sought.oninput = () => { ${code} }`;
    const { source, reload } = await start(app, page, body, search);
    await retype(page, "#sought", "Applx");
    await page.keyboard.press("Backspace");
    await expect(page.locator("li")).toHaveText(["Apple", "Apple pie"]);
    await page.locator("[editable]").click();
    await page.keyboard.press("End");
    await page.keyboard.type("s");
    expect(await reload()).toBe(source.replace("Apple<", "Apples<"));
  });
}

test("turning the pages of the file's own rows changes nothing", async ({ app, page }) => {
  const body = `<ul id="list"><li>Pear</li><li>Apple</li><li>Fig</li></ul><button id="next">Next</button>`;
  const code = `const rows = [...list.children]; let from = 0;
    const draw = () => list.replaceChildren(...rows.slice(from, from + 2)); draw(); next.onclick = () => { from += 2; draw() }`;
  const { source, reload } = await start(app, page, body, code);
  await page.click("#next");
  await expect(page.locator("li")).toHaveText(["Fig"]);
  expect(await reload()).toBe(source);
});
