// What the next load makes again stays out of the file, and what it would not make again goes in.
import type { Page } from "@playwright/test";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";

const script = (code: string) => `<script>${code}</script>`;
const ADD = "const add = (text) => list.append(Object.assign(document.createElement('li'), { textContent: text }));";
const save = async (page: Page) => expect(await page.evaluate("clay.save()")).toMatchObject({ ok: true });

test("a widget that each load builds is not saved when a click changes it", async ({ app, page }) => {
  const source = html(
    `<main id="box"><pre>code</pre></main>${script(`
    box.insertAdjacentHTML("beforeend", '<div><b>0</b><button id="plus">+</button></div>');
    const clicks = box.appendChild(new Text("0"));
    plus.onclick = () => { plus.previousSibling.textContent++; clicks.data++ };
    for (const pre of document.querySelectorAll("pre")) {
      const code = pre.textContent, copy = pre.insertBefore(document.createElement("button"), pre.firstChild);
      copy.textContent = "Copy"; copy.onclick = () => { copy.innerHTML = "<i>Copied</i>"; copy.dataset.done = code };
    }
    document.querySelectorAll("button").forEach((button) => (button.type = "button"))`)}`,
  );
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.getByText("Copy", { exact: true }).click();
  await expect(page.locator("pre i")).toBeVisible();
  await expect(page.getByText("is not saved to the file")).toBeHidden();
  await page.click("#plus");
  await expect(page.getByText("is not saved to the file")).toBeVisible();
  await save(page);
  expect(doc.read()).toBe(source);
});

test("a widget that a load builds only if it is missing keeps its count", async ({ app, page }) => {
  const code = `if (!document.getElementById("likes")) box.insertAdjacentHTML("beforeend", '<button id="likes">0</button>');
    likes.onclick = () => likes.textContent++`;
  const doc = await app.open("n/a.html", html(`<main id="box"></main>${script(code)}`));
  for (const count of ["1", "2"]) {
    await visit(page, doc);
    await page.click("#likes");
    await save(page);
    expect(doc.read()).toContain(`"box"><button id="likes">${count}</button></main>`);
  }
});

test("words that I enter are saved, also in a list that each load builds", async ({ app, page }) => {
  const code = `${ADD} const list = box.appendChild(document.createElement("ul")); field.onchange = () => add(field.value);
    const echo = box.appendChild(document.createElement("p")); field.oninput = () => (echo.textContent = "Hello, " + field.value)`;
  const doc = await app.open("n/a.html", html(`<input id="field"><main id="box"></main>${script(code)}`));
  await visit(page, doc);
  await page.locator("#field").pressSequentially("milk\n");
  await expect.poll(() => doc.read()).toContain('"box"><ul><li>milk</li></ul></main>');
});

for (const [name, isEmpty] of Object.entries({
  "counts its rows": "!list.children.length",
  "looks for one": '!document.querySelector("#list li")',
  "reads its markup": "!list.innerHTML.trim()",
})) {
  test(`first rows, from a script that ${name}, outlive a deleted or an added one`, async ({ app, page }) => {
    const code = `${ADD} if (${isEmpty}) ["one", "two", "ten"].forEach(add);
      list.onclick = ({ target }) => target.remove(); go.onclick = () => add("new")`;
    const source = html(`<ul id="list"></ul><button id="go">Go</button>${script(code)}`);
    for (const [i, [target, rows]] of [
      ["li:nth-child(2)", ["one", "ten"]],
      ["#go", ["one", "two", "ten", "new"]],
    ].entries()) {
      const doc = await app.open(`n/${i}.html`, source);
      await visit(page, doc);
      await page.click(target);
      await save(page);
      await visit(page, doc);
      await expect(page.locator("#list li")).toHaveText(rows);
    }
  });
}

const stores = {
  localStorage: `const read = async () => JSON.parse(localStorage.getItem("items") ?? "[]"), write = () => localStorage.setItem("items", JSON.stringify(items));`,
  "a property of localStorage": `const read = async () => JSON.parse(localStorage.items ?? "[]"), write = () => (localStorage.items = JSON.stringify(items));`,
  "a block of data": `const read = async () => JSON.parse(data.textContent), write = () => (data.textContent = JSON.stringify(items));`,
  IndexedDB: `let db; const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const store = () => db.transaction("s", "readwrite").objectStore("s"), write = () => done(store().put(items, 1));
    const read = async () => { const open = indexedDB.open("d"); open.onupgradeneeded = () => open.result.createObjectStore("s");
      db = await done(open); return (await done(store().get(1))) ?? [] };`,
};
for (const [name, store] of Object.entries(stores)) {
  test(`a row that is written to ${name} late is there once`, async ({ app, page }) => {
    const code = `${ADD} ${store} let items, isDue;
      read().then((stored) => { items = stored; if (!list.firstChild) items.forEach(add); document.title = "read" });
      go.onclick = () => { items.push("row" + items.length); add(items.at(-1)) };
      list.onclick = ({ target }) => { items.splice(items.indexOf(target.textContent), 1); target.remove() };
      setInterval(async () => { if (isDue) { isDue = false; await write(); window.isWritten = true } }, 20)`;
    const body = `<ul id="list"></ul><button id="go">Go</button><script type="application/json" id="data">[]</script>`;
    const doc = await app.open("n/a.html", html(body + script(code)));
    for (const [target, rows] of [
      ["#go", []],
      ["#go", ["row0"]],
      ["li:first-child", ["row0", "row1"]],
      ["#go", ["row1"]],
    ]) {
      await visit(page, doc);
      await expect(page).toHaveTitle("read");
      await expect(page.locator("#list li")).toHaveText(rows);
      await page.click(target);
      await save(page);
      await page.evaluate("isDue = true");
      await page.waitForFunction("window.isWritten");
      await expect.poll(() => doc.read()).toContain('<ul id="list"></ul>');
      await save(page);
    }
  });
}

test("new custom elements are saved without what they draw on each load", async ({ app, page }) => {
  const made = '<x-empty></x-empty><x-name name="Ann Lee">!</x-name><x-copy>a</x-copy><x-frame>b</x-frame>';
  const source = html(
    `<div id="list"></div><button id="go">Go</button><template id="part"><u>Part</u><input></template>${script(`
    const define = (name, draw) => customElements.define(name, class extends HTMLElement { connectedCallback() { draw(this) } });
    customElements.define("x-empty", class extends HTMLElement { connectedCallback() { this.append("★"); this.classList.add("on") } });
    customElements.define("x-name", class extends HTMLElement {
      connectedCallback() { this.insertAdjacentHTML("afterbegin", \`<b>Hello, \${this.getAttribute("name")}</b>\`) }
    });
    define("x-copy", (element) => element.append(part.content.cloneNode(true)));
    customElements.define("x-frame", class extends HTMLElement { connectedCallback() { this.innerHTML = "<q>Frame</q><p>" + this.innerHTML + "</p>" } });
    go.onclick = () => list.insertAdjacentHTML("beforeend", '${made}')`)}`,
  );
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.click("#go");
  await save(page);
  expect(doc.read().replace(' class="on"', "")).toBe(source.replace('"list">', `"list">${made}`));
});

test("what a load draws again after it was saved shows once, unless a script means to copy it", async ({
  app,
  page,
}) => {
  const source = html(
    `<ul id="list"></ul><div id="box"></div><div id="track"><p>one</p><p>two</p></div>${script(`${ADD}
    document.title = list.children.length; ["one", "two", "ten"].forEach(add);
    track.append(...[...track.children].map((slide) => slide.cloneNode(true)));
    const icon = () => "star";
    customElements.define("x-late", class extends HTMLElement { async connectedCallback() { this.append(await icon()) } });
    list.onclick = ({ target }) => { target.remove(); box.append(document.createElement("x-late")) }`)}`,
  );
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.click("li:first-child");
  await save(page);
  const saved = doc.read();
  await visit(page, doc);
  await expect(page.locator("#list li, x-late, #track p")).toHaveText("one two ten star one two one two".split(" "));
  await page.click("#track");
  await save(page);
  expect(doc.read()).toBe(saved);
});

test("what follows a load is told by who began it, however soon after a click", async ({ app, page }) => {
  app.file("n/cached.js", "export {}");
  app.file("n/fresh.js", "export {}");
  app.file("n/draws.js", 'add("drawn")');
  app.file("n/a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  const source = html(
    `<ul id="list"></ul><button id="go">Go</button>${script(`${ADD} import("./cached.js");
    let isDue; go.onclick = () => (isDue = true);
    const timer = setInterval(async () => {
      if (!isDue) return;
      clearInterval(timer);
      await import("./cached.js"); add("cached");
      await import("./fresh.js").then(() => add("fresh"));
      await import("./draws.js");
      const image = new Image(); image.onload = () => add("image"); image.setAttribute("src", "a.svg");
    }, 10)`)}`,
  );
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.click("#go");
  await expect(page.locator("li")).toHaveCount(4);
  await save(page);
  expect(doc.read()).toBe(source);
});

test("a slow answer to a click is saved, also right after a script has loaded by itself", async ({ app, page }) => {
  app.file("n/lazy.js", "motion.finish()");
  const code = `${ADD} var motion;
    go.onclick = async () => { motion = go.animate([], 60000); await motion.finished; await crypto.subtle.digest("SHA-1", new Uint8Array(9)); add("row") };
    const timer = setInterval(() => { if (motion?.currentTime > 1100) { clearInterval(timer); import("./lazy.js") } }, 10)`;
  const doc = await app.open("n/a.html", html(`<ul id="list"></ul><button id="go">Go</button>${script(code)}`));
  await visit(page, doc);
  await page.click("#go");
  await expect(page.locator("li")).toHaveText("row");
  await save(page);
  expect(doc.read()).toContain("<li>row</li>");
});

test("my work in parts that each load draws is there once, and they go on working", async ({ app, page }) => {
  const body = `<input id="field"><div id="box"></div><div id="named"></div><ul id="array"></ul><ul id="rows"><li>Bread</li></ul>
<div id="days"></div><div id="people"></div><select id="pick" persist></select><div id="late"><p id="total">Loading</p></div>`;
  const code = `const row = (text) => "<li>" + text + "</li>", $ = (id) => document.getElementById(id);
    const widget = box.appendChild(document.createElement("section"));
    widget.innerHTML = "<h2>Shop</h2><ul></ul>";
    named.insertAdjacentHTML("beforeend", '<div><h2>Log</h2><ul id="log"><li>Nothing</li></ul></div>');
    const nothing = named.lastChild.lastChild.firstChild;
    const log = $("log"), items = ["Eggs"], draw = () => (array.innerHTML = items.map(row).join(""));
    const decorate = (item) => item.insertAdjacentHTML("beforeend", "<button>×</button>");
    draw();
    rows.querySelectorAll("li").forEach(decorate);
    for (const day of [1, 2]) days.insertAdjacentHTML("beforeend", "<label><input type=checkbox persist>" + day + "</label>");
    people.innerHTML = ["Ann", "Bob"].map((name) => "<p>" + name + ": <i contenteditable>to</i></p>").join("");
    for (const name of "abc") pick.add(new Option(name));
    late.innerHTML = '<p id="total">Sum</p>';
    field.onchange = () => {
      for (const list of [widget.lastChild, log, rows]) list.insertAdjacentHTML("beforeend", row(field.value));
      decorate(rows.lastChild); items.push(field.value); draw(); nothing.remove(); field.value = "";
    }`;
  const doc = await app.open("n/a.html", html(body + script(code), { plugins: "" }));
  for (const [i, word] of ["milk", "tea"].entries()) {
    await visit(page, doc);
    await page.locator("#field").pressSequentially(`${word}\n`);
    await page.locator("#pick").press("ArrowDown");
    await caretAfter(page, "#people p:last-child i");
    await page.keyboard.type(` ${word}`);
    if (i === 1) await page.getByLabel("2").check();
    await save(page);
  }
  const saved = doc.read();
  for (const query of ["?editmode=false", ""]) {
    await page.goto(doc.url + query);
    await expect(page.locator("body > :is(div, ul)")).toHaveText([
      "Shopmilktea",
      "Logmilktea",
      "Eggsmilktea",
      "Bread×milk×tea×",
      "12",
      "Ann: toBob: to milk tea",
      "Sum",
    ]);
    await expect(page.locator("#days :checked")).toHaveCount(1);
    await expect(page.getByLabel("2")).toBeChecked();
    await expect(page.locator("#pick")).toHaveValue("c");
    await expect(page.locator("option")).toHaveText(["a", "b", "c"]);
  }
  await page.click("#total");
  await save(page);
  expect(doc.read()).toBe(saved);
});

test("an entry for another day is not taken for the saved one", async ({ app, page }) => {
  const entry = (day: number, text = "") => `<article><b>2027-01-0${day}</b> Mood: <p editable>${text}</p></article>`;
  const code = `box.insertAdjacentHTML("beforeend", '${entry(2)}')`;
  await visit(
    page,
    await app.open("n/a.html", html(`<main id="box">${entry(1, "So <b>good</b>")}</main>${script(code)}`)),
  );
  await expect(page.locator("article")).toHaveText(["2027-01-01 Mood: So good", "2027-01-02 Mood:"]);
});

test("rows that a filter leaves out stay out, also when the file has them", async ({ app, page }) => {
  const code = `${ADD} const draw = (count) => { list.replaceChildren(); ["one", "two", "ten"].slice(0, count).forEach(add) };
    draw(1); go.onclick = () => draw(3)`;
  const doc = await app.open("n/a.html", html(`<ul id="list"></ul><button id="go">All</button>${script(code)}`));
  for (let load = 0; load < 2; load++) {
    await visit(page, doc);
    await expect(page.locator("li")).toHaveText(["one"]);
    await page.click("#go");
    await save(page);
    await expect(page.locator("li")).toHaveText(["one", "two", "ten"]);
  }
});

test("a row that came back to a script's list can be deleted, and takes no other along", async ({ app, page }) => {
  const code = `const items = ["Eggs"], row = (text, i) => "<li>" + text + "<button value=" + i + ">×</button></li>";
    const draw = () => (list.innerHTML = items.map(row).join("")); draw();
    list.onclick = ({ target }) => { items.splice(target.value, 1); draw() };
    field.onchange = () => { items.push(field.value); draw() }`;
  const doc = await app.open("n/a.html", html(`<input id="field"><ul id="list"></ul>${script(code)}`));
  for (const word of ["milk", "tea"]) {
    await visit(page, doc);
    await page.locator("#field").pressSequentially(`${word}\n`);
    await save(page);
  }
  await page.locator("li", { hasText: "milk" }).getByRole("button").click();
  await save(page);
  await visit(page, doc);
  await expect(page.locator("li")).toHaveText(["Eggs×", "tea×"]);
});

test("a mark on a button that each load builds is said to be unsaved", async ({ app, page }) => {
  const code = `box.innerHTML = "<button>1</button><button>2</button>"; box.onclick = ({ target }) => (target.dataset.done = "yes")`;
  await visit(page, await app.open("n/a.html", html(`<main id="box"></main>${script(code)}`)));
  await page.getByText("2", { exact: true }).click();
  await expect(page.getByText("is not saved to the file")).toBeVisible();
});
