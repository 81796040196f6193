// A list that a script draws on each load keeps the rows that the person adds, in their place, and nothing twice.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { expect, html, test, visit } from "./fixtures.ts";

const save = async (page: Page) => expect(await page.evaluate("clay.save()")).toMatchObject({ ok: true });
const enter = (page: Page, word: string) => page.locator("#field").pressSequentially(`${word}\n`);
const drop = (page: Page, word: string) => page.locator("#list li", { hasText: word }).getByRole("button").click();
const expectRows = (page: Page, rows: string) =>
  expect(page.locator("#list li span")).toHaveText(rows.split(" ").filter(Boolean));

const app = (items: string[], clear: string) => `const items = ${JSON.stringify(items)}; let wanted = "";
  localStorage.getItem("theme");
  const draw = () => {
    ${clear};
    for (const [i, item] of items.entries())
      if (item.includes(wanted)) list.insertAdjacentHTML("beforeend", \`<li><span>\${item}</span><button value=\${i}>×</button></li>\`);
  };
  draw();
  field.onchange = () => { items.push(field.value); field.value = ""; draw() };
  list.onclick = ({ target }) => { items.splice(target.value, 1); draw() };
  only.onclick = () => { wanted = "Eggs"; draw() }`;
const CONTROLS = '<input id="field"><button id="only">Only eggs</button>';

test("a list from a script file keeps what I add and remove, also past a filter", async ({ app: htmlclay, page }) => {
  htmlclay.file("n/app.js", app(["Eggs", "Ham", "Rye"], 'list.innerHTML = ""'));
  const body = `${CONTROLS}<ul id="list"><li>Loading</li></ul><script src="app.js"></script>`;
  const doc = await htmlclay.open("n/a.html", html(body));
  const reload = async (rows: string) => {
    await save(page);
    await visit(page, doc);
    await expectRows(page, rows);
  };
  await visit(page, doc);
  await enter(page, "milk");
  await page.click("#only");
  await reload("Eggs Ham Rye milk");
  await drop(page, "Ham");
  await enter(page, "tea");
  await reload("Eggs Rye milk tea");
  await enter(page, "jam");
  await expectRows(page, "Eggs Rye milk tea jam");
  await drop(page, "milk");
  await reload("Eggs Rye tea jam");

  doc.replace("</ul>", "<li><span>oil</span></li></ul>");
  await expectRows(page, "Eggs Rye tea jam oil");
  htmlclay.file("n/app.js", app(["Figs", "Ham", "Rye"], 'list.innerHTML = ""'));
  await expectRows(page, "Figs Rye tea jam oil");
  await htmlclay.run("export", "n/a.html");
  await page.goto(pathToFileURL(join(htmlclay.home, "n/a-export.html")).href);
  await expectRows(page, "Figs Rye tea jam oil");
});

const searches = 'list.innerHTML = ""; list.querySelectorAll("button")';
for (const clear of ['list.innerHTML = ""', searches, "while (list.firstChild) list.firstChild.remove()"]) {
  test(`a list that starts empty keeps my rows: ${clear}`, async ({ app: htmlclay, page }) => {
    const doc = await htmlclay.open(
      "n/a.html",
      html(`${CONTROLS}<ul id="list"></ul><script>${app([], clear)}</script>`),
    );
    let rows = "";
    for (const word of ["milk", "tea", "milk"]) {
      await visit(page, doc);
      await expectRows(page, rows);
      await enter(page, word);
      rows += ` ${word}`;
      await expectRows(page, rows);
      await save(page);
    }
    await visit(page, doc);
    await drop(page, "tea");
    await save(page);
    await visit(page, doc);
    await expectRows(page, "milk milk");
  });
}

test("blank rows, appended rows and those of Show more are there once, in order", async ({ app, page }) => {
  const body = `<input id="field"><ul id="list"></ul><button id="more">More</button><div id="form"></div><p id="out"></p>
<script>
  const all = ["Ash", "Elm", "Fir", "Oak", "Yew"], add = (text) => list.insertAdjacentHTML("beforeend", "<li><span>" + text + "</span></li>");
  (more.onclick = () => all.splice(0, 2).forEach(add))();
  out.innerHTML = "<b>Nothing</b>";
  field.onchange = () => { add(field.value); out.innerHTML = "<b>Added " + field.value + "</b>"; field.value = "" };
  for (let i = 0; i < 3; i++) form.insertAdjacentHTML("beforeend", "<p><input persist></p>");
</script>`;
  const doc = await app.open("n/a.html", html(body));
  await visit(page, doc);
  await page.click("#more");
  await page.click("#more");
  await expectRows(page, "Ash Elm Fir Oak Yew");
  await save(page);
  expect.soft(doc.read()).toBe(html(body));
  await visit(page, doc);
  await enter(page, "pine");
  await page.locator("#form input").nth(1).pressSequentially("second");
  await save(page);
  await app.run("export", "n/a.html");
  for (const address of [doc.url, pathToFileURL(join(app.home, "n/a-export.html")).href]) {
    await page.goto(address);
    await expectRows(page, "Ash Elm pine");
    await expect(page.locator("#out")).toHaveText("Nothing");
    const values = () => page.locator("#form input").evaluateAll((fields) => fields.map(({ value }) => value));
    await expect.poll(values).toEqual(["", "second", ""]);
  }
});

const starts = {
  "its own array": 'items = [{ text: "Eggs" }, { text: "Ham" }]',
  "a fetch": 'fetch("rows.json").then((answer) => answer.json()).then((rows) => { items = rows; draw() })',
  "the page": `items = [...document.querySelectorAll("li")].map((row) => ({ text: row.children[1].textContent, done: row.firstChild.checked }))`,
};
for (const [name, start] of Object.entries(starts)) {
  test(`ticks and filtered rows outlive a reload in a list from ${name}`, async ({ app, page }) => {
    app.file("n/rows.json", '[{ "text": "Eggs" }, { "text": "Ham" }]');
    const rows = name === "the page" ? "<li><input><span>Eggs</span></li><li><input><span>Ham</span></li>" : "";
    const body = `<input id="field"><button id="only">Open</button><ul id="list">${rows}</ul>
<script>
  let items = [], showsAll = true; ${start};
  function draw() {
    list.innerHTML = "";
    for (const item of items.filter(({ done }) => showsAll || !done)) {
      const row = document.createElement("li");
      row.innerHTML = \`<input type=checkbox \${item.done ? "checked" : ""}><span>\${item.text}</span><button>×</button>\`;
      row.firstChild.onchange = () => { item.done = !item.done; draw() };
      row.lastChild.onclick = () => { items.splice(items.indexOf(item), 1); draw() };
      list.append(row);
    }
  }
  draw();
  field.onchange = () => { items.push({ text: field.value }); field.value = ""; draw() };
  only.onclick = () => { showsAll = false; draw() };
</script>`;
    const doc = await app.open("n/a.html", html(body));
    const tick = (word: string) => page.locator("li", { hasText: word }).getByRole("checkbox").click();
    const reload = async (rows: string, ticked: string[]) => {
      await save(page);
      await visit(page, doc);
      await expectRows(page, rows);
      await expect(page.locator(":checked + span")).toHaveText(ticked);
    };
    await visit(page, doc);
    await tick("Eggs");
    await reload("Eggs Ham", ["Eggs"]);
    await enter(page, "milk");
    await enter(page, "tea");
    await tick("milk");
    await page.click("#only");
    await enter(page, "jam");
    await reload("Eggs Ham milk tea jam", ["Eggs", "milk"]);
    await drop(page, "tea");
    await tick("jam");
    await reload("Eggs Ham milk jam", ["Eggs", "milk", "jam"]);
  });
}

test("results that replace each other are no rows, and Undo takes back a row or its removal", async ({ app, page }) => {
  const body = `<input id="field"><input id="sought"><ul id="list"></ul><ul id="found"></ul><div id="out"></div>
<script>
  const items = ["Eggs", "Ham"], row = (text) => "<li><span>" + text + "</span><button>×</button></li>";
  const draw = () => (list.innerHTML = items.map(row).join("")); draw();
  field.onchange = () => { items.unshift(field.value); field.value = ""; draw() };
  list.onclick = ({ target }) => { items.splice(items.indexOf(target.previousSibling.textContent), 1); draw() };
  found.innerHTML = out.innerHTML = "";
  sought.onchange = () => { found.innerHTML = "<li>Eggs</li>"; out.innerHTML = "<p>For " + sought.value + "<button>Copy</button></p>" };
</script>`;
  const doc = await app.open("n/a.html", html(body));
  const reload = async () => {
    await save(page);
    await visit(page, doc);
    await page.evaluate("clay.ready.then(() => {})");
  };
  await visit(page, doc);
  await page.locator("#sought").pressSequentially("Eggs\n");
  await enter(page, "milk");
  await reload();
  await expect(page.locator("#found *, #out *")).toHaveCount(0);
  await drop(page, "Eggs");
  await page.keyboard.press("ControlOrMeta+z");
  await reload();
  await enter(page, "tea");
  await expectRows(page, "tea milk Eggs Ham");
  await page.keyboard.press("ControlOrMeta+z");
  await reload();
  await expectRows(page, "milk Eggs Ham");
});
