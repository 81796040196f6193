// A page that saves itself saves the person's work, and nothing that scripts or extensions do by themselves.
import type { Page } from "@playwright/test";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";

const note = '<p id="note" editable>Note</p>';
const script = (code: string) => `<script>${code}</script>`;
const ADD = "const add = (text) => list.append(Object.assign(document.createElement('li'), { textContent: text }));";

async function typeAndSave(page: Page, text: string, selector = "#note") {
  await caretAfter(page, selector);
  await page.keyboard.type(text);
  await save(page);
}

const save = async (page: Page) => expect(await page.evaluate("clay.save()")).toMatchObject({ ok: true });

test("rendering of every kind stays out of the file, load after load", async ({ app, page }) => {
  app.file("n/rows.json", '["fetched"]');
  const body = `<ul id="list">
  <li id="pattern">Row</li>
</ul><div x-cloak class="a" data-gramm="false"><lt-card>mine</lt-card><i no-save>kept</i></div><pre id="code">let a</pre>
<b id="clock">0</b><nav id="toc"></nav><input persist id="day">${note}${script(`${ADD}
  document.write("<hr>"); pattern.remove(); add("parsed");
  document.querySelector("[x-cloak]").removeAttribute("x-cloak");
  code.innerHTML = "<em>let</em> a"; day.value = "today";
  document.head.append(document.createElement("style"));
  addEventListener("load", () => requestAnimationFrame(() => setTimeout(() => add("late"), 30)));
  setInterval(() => (clock.textContent = performance.now()), 5);
  setInterval(async () => (document.body.dataset.at = (await (await fetch("rows.json")).json())[0] + Date.now()), 20);
  const count = () => (toc.innerHTML = "<u>" + note.textContent.length + "</u>"); count(); note.oninput = count;
  setInterval(() => { const x = new XMLHttpRequest(); x.open("GET", "rows.json"); x.onload = () => (day.title = Date.now()); x.send() }, 400);
  new ResizeObserver(() => (code.title = note.clientWidth)).observe(note); note.style.display = "inline-block";
  code.onmouseover = () => code.classList.add("hovered");`)}`;
  const doc = await app.open("n/a.html", html(body));
  let typed = "Note";
  for (const word of ["a", "bb", "ccc"]) {
    await visit(page, doc);
    await expect(page.locator("li")).toHaveText(["parsed", "late"]);
    await typeAndSave(page, word);
    await page.locator("#code").hover();
    await save(page);
    typed += word;
    expect(doc.read()).toBe(html(body).replace(">Note<", `>${typed}<`));
  }
});

test("translation and extensions change nothing, also right after typing", async ({ app, page }) => {
  const doc = await app.open("n/a.html", html(`<h1 style="color: red">Hello</h1>${note}`));
  const before = doc.read();
  await visit(page, doc);
  await typeAndSave(page, "!");
  await page.evaluate(() => {
    const heading = document.querySelector("h1");
    heading.style.setProperty("--darkreader-inline-color", "pink");
    heading.setAttribute("data-darkreader-inline-color", "");
    document.body.append(document.createElement("grammarly-desktop-integration"));
  });
  await page.evaluate(() => {
    document.documentElement.lang = "de";
    document.documentElement.classList.add("translated-ltr");
    document.querySelector("h1").innerHTML = '<font style="vertical-align: inherit">Hallo</font>';
    document.title = "Testseite";
  });
  await typeAndSave(page, "?");
  expect(doc.read()).toBe(before.replace(">Note<", ">Note!?<"));
});

/** Each page has a button whose every click must add one row for good. */
const apps = {
  "at once": `${ADD} go.onclick = () => add("row")`,
  "after a timer and a frame": `${ADD} go.onclick = () => setTimeout(() => requestAnimationFrame(() => add("row")), 50)`,
  "after a fetch, beside a running clock": `${ADD} setInterval(() => (go.title = Date.now()), 1);
    go.onclick = async () => add((await (await fetch(location.href)).text()) && "row")`,
  "after reading a file": `${ADD} go.onclick = () => Object.assign(new FileReader(), { onload: () => add("row") }).readAsText(new Blob(["x"]))`,
  "from a pattern that it took out": `const row = list.appendChild(spare.firstChild); row.remove(); go.onclick = () => list.append(row.cloneNode(true))`,
  "by innerHTML": `go.onclick = () => (list.innerHTML += "<li>row</li>")`,
  "by redrawing what it read from the DOM": `const items = [...list.children].map((li) => li.firstChild.data);
    const draw = () => (list.innerHTML = items.map((item) => "<li>" + item + "<button></button></li>").join("")); draw();
    go.onclick = () => { items.push("row"); draw() }`,
  "to a block of data": `${ADD} const items = JSON.parse(data.textContent); items.forEach(add);
    go.onclick = () => { items.push("row"); data.textContent = JSON.stringify(items); add("row") }`,
  "to data that a timer writes": `${ADD} const items = JSON.parse(data.textContent); items.forEach(add); go.onclick = () => items.push("row");
    setInterval(() => { if (data.textContent === JSON.stringify(items)) return; data.textContent = JSON.stringify(items); add("row") }, 20)`,
  "to storage": `${ADD} const items = JSON.parse(localStorage.getItem("items") ?? "[]"); items.forEach(add);
    go.onclick = () => { items.push("row"); localStorage.setItem("items", JSON.stringify(items)); add("row") }`,
};
for (const [name, code] of Object.entries(apps)) {
  test(`an app that adds a row ${name} has each row once after a reload`, async ({ app, page }) => {
    const body = `<ul id="list"><li>first</li></ul><div id="spare"><li>row</li></div><button id="go">Go</button>
      <script type="application/json" id="data">[]</script>${script(code)}`;
    const doc = await app.open("n/a.html", html(body));
    const shown = ["first"];
    for (const clicks of [2, 1, 0]) {
      await visit(page, doc);
      await expect(page.locator("#list li")).toHaveText(shown);
      for (let click = 0; click < clicks; click++) {
        await page.click("#go");
        shown.push("row");
        await expect(page.locator("#list li")).toHaveText(shown);
      }
      await page.keyboard.press("Control+s");
      await save(page);
    }
  });
}

test("work inside something rendered saves that part, and other tabs show it once", async ({ app, page, context }) => {
  const entry = '<section data-day="today"><h2>Today</h2><p editable="">Dear diary</p></section>';
  const code = `if (!document.querySelector("[data-day]")) days.insertAdjacentHTML("beforeend", '${entry}'); days.after(document.createElement("hr"))`;
  const doc = await app.open("n/a.html", html(`<main id="days"></main>${script(code)}`));
  const before = doc.read();
  const other = await context.newPage();
  for (const tab of [other, page]) await visit(tab, doc);
  await typeAndSave(page, ", hello", "p");
  expect(doc.read()).toBe(before.replace("</main>", `${entry.replace("diary", "diary, hello")}</main>`));
  await expect(other.locator("p")).toHaveText(["Dear diary, hello"]);
});

test("text that a script has split and marked up is neither lost nor doubled", async ({ app, page }) => {
  const code = `const rest = note.firstChild.splitText(note.firstChild.data.indexOf("HERE")); rest.splitText(4);
    const link = document.createElement("u"); rest.replaceWith(link); link.append(rest)`;
  const source = html(`<div id="note" editable>Look HERE for more</div>${script(code)}`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await caretAfter(page, "#note", "Look");
  await page.keyboard.type("ing");
  await typeAndSave(page, "!");
  expect(doc.read()).toBe(source.replace("Look HERE for more", "Looking HERE for more!"));
  await page.keyboard.press("Shift+Enter");
  await typeAndSave(page, "?");
  expect(/editable>(.*?)<\/div>/s.exec(doc.read())?.[1].replace(/<.*?>/g, "")).toBe("Looking HERE for more!?");
});

test("cards that a script has wrapped are moved and deleted without their wrappers", async ({ app, page }) => {
  const code = `for (const card of [...list.children]) {
    const frame = document.createElement("div"); card.replaceWith(frame); frame.append(card);
    frame.onclick = ({ shiftKey }) => (shiftKey ? frame.remove() : list.prepend(frame));
  }
  box.click()`;
  const body = (cards: string) =>
    `<main id="list">${cards}</main><input type="checkbox" id="box" persist>${script(code)}`;
  const doc = await app.open("n/a.html", html(body("<p>one</p><p>two</p><p>three</p>")));
  await visit(page, doc);
  await page.getByText("three", { exact: true }).click();
  await page.getByText("one", { exact: true }).click({ modifiers: ["Shift"] });
  await save(page);
  expect(doc.read()).toBe(html(body("<p>three</p><p>two</p>")));
});

test("an interface that a script builds is not saved beside itself, unless the person says so", async ({
  app,
  page,
}) => {
  const code = `const root = document.createElement("section"); root.innerHTML = "<input><ol></ol>"; mount.append(root);
    root.onchange = ({ target }) => root.lastChild.append(Object.assign(document.createElement("li"), { textContent: target.value }))`;
  const source = html(`<div id="mount"></div>${script(code)}`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.locator("body input").pressSequentially("milk\n");
  await expect(page.getByText("is not saved to the file")).toBeVisible();
  await save(page);
  expect(doc.read()).toBe(source);
  await page.getByRole("button", { name: "Save it anyway" }).click();
  await expect.poll(() => doc.read()).toContain("<section><input><ol><li>milk</li></ol></section>");
});

test("a script's save before any input takes the page as it is", async ({ app, page }) => {
  const code = `${ADD} addEventListener("load", () => list.children.length || (add("seed"), clay.save()))`;
  const doc = await app.open("n/a.html", html(`<ul id="list"></ul>${script(code)}`));
  await visit(page, doc);
  await expect.poll(() => doc.read()).toContain('<ul id="list"><li>seed</li></ul>');
});

test("patches leave selects, dialogs, popovers and script-built trees as they are", async ({ app, page }) => {
  const body = `<select persist><option>a</option><option>b</option></select><p id="box">text</p><h1>one</h1>
    <div popover="manual" id="tip">tip</div><button onclick="ask.showModal(); tip.showPopover()">Open</button>
    <dialog id="ask"><button onclick="ask.close()">Close</button></dialog>
    ${script("box.appendChild(document.createElement('div')).onclick = () => (document.title = 'clicked')")}`;
  const doc = await app.open("n/a.html", html(body));
  await visit(page, doc);
  await page.locator("select").press("b");
  await page.getByText("Open").click();
  await save(page);
  expect(doc.read()).toBe(
    html(body)
      .replace("<option>b", '<option selected="">b')
      .replace(/selected=""/, /selected(="")?/.exec(doc.read())[0]),
  );
  doc.write(doc.read().replace("</select>", "<option>c</option></select>").replace(">one<", ">two<"));
  await expect(page.locator("h1")).toHaveText("two");
  await expect(page.locator("select")).toHaveValue("b");
  await expect(page.locator("dialog:modal, :popover-open")).toHaveCount(2);
  await page.getByText("Close").click();
  await page.locator("#box div").dispatchEvent("click");
  expect(await page.title()).toBe("clicked");
});

test("forms whose fields shadow DOM properties, and declarative shadow roots, work", async ({ app, page }) => {
  const names =
    "attributes remove children firstChild parentNode nextSibling localName matches closest getAttribute textContent isConnected";
  const form = `<form class="a">${names.replace(/(\w+) ?/g, '<input name="$1">')}${note}</form>`;
  const source = html(`${form}<div><template shadowrootmode="open"><i>shadow</i></template></div><h1>one</h1>`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await typeAndSave(page, "!");
  expect(doc.read()).toBe(source.replace(">Note<", ">Note!<"));
  doc.replace('<form class="a">', '<form class="b"><h2>new</h2>');
  await page.waitForFunction(() => document.querySelector(".b h2"));
  doc.write(doc.read().replace(/<form.*<\/form>/, ""));
  await page.waitForFunction(() => !document.querySelector("form"));
  doc.replace(">shadow<", ">shade<");
  await expect(page.locator("body i")).toHaveText("shade");
});

/** Each calls `add("made")` once something has loaded. */
const loaders = {
  "a module": `import("./m.js").then(() => add("made"))`,
  "a module with imports": `import("./outer.js").then(() => add("made"))`,
  "a script": `document.head.append(Object.assign(document.createElement("script"), { src: "add.js" }))`,
  "an image": `Object.assign(new Image(), { onload: () => add("made"), src: "a.svg" })`,
};
for (const [name, load] of Object.entries(loaders)) {
  test(`what follows the load of ${name} is saved only if the person asked for it`, async ({ app, page }) => {
    app.file("n/m.js", "export {}");
    app.file("n/outer.js", 'import "./m.js"');
    app.file("n/add.js", 'add("made")');
    app.file("n/a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
    const source = html(
      `${note}<ul id="list"></ul><button id="go">Go</button>${script(`${ADD}
      const load = () => ${load}; go.onclick = load;
      const timer = setInterval(() => { if (document.activeElement === note) { clearInterval(timer); load() } }, 300)`)}`,
    );
    const doc = await app.open("n/a.html", source);
    await visit(page, doc);
    await page.locator("#note").click();
    await expect(page.locator("li")).toHaveText(["made"]);
    await typeAndSave(page, "!");
    expect(doc.read()).toBe(source.replace(">Note<", ">Note!<"));
    await visit(page, doc);
    await page.locator("#go").click();
    await expect.poll(() => doc.read()).toContain("<li>made</li>");
  });
}

test("splitting and joining a heading leaves out its anchor, until that is changed", async ({ app, page }) => {
  const source = html(
    `<div editable id="text"><h2>Heading</h2></div>${script(`
    for (const h of document.querySelectorAll("h2")) h.insertAdjacentHTML("beforeend", "<a href=#>¶</a>")`)}`,
  );
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.locator("#text").focus();
  await page.evaluate(() => getSelection().collapse(document.querySelector("h2").firstChild, 4));
  await page.keyboard.press("Enter");
  await page.keyboard.type("x");
  await save(page);
  expect(doc.read()).toBe(source.replace("<h2>Heading</h2>", "\n  <h2>Head</h2>\n  <h2>xing</h2>\n"));
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Backspace");
  await save(page);
  expect(doc.read()).toBe(source.replace("<h2>Heading</h2>", "\n  <h2>Heading</h2>\n"));
  await page.evaluate(() => getSelection().selectAllChildren(document.querySelector("h2 a")));
  await page.keyboard.type("§");
  await save(page);
  expect(doc.read()).toContain(">§</a>");
});

test("a new custom element is saved without its fixed markup, and with what it was handed", async ({ app, page }) => {
  const source = html(
    `<div id="list"></div><button id="go">Go</button>${script(`
    customElements.define("x-star", class extends HTMLElement {
      connectedCallback() { this.insertAdjacentHTML("afterbegin", "<b>★</b>") }
    });
    customElements.define("x-task", class extends HTMLElement {
      #text = "";
      set text(text) { this.#text = text }
      connectedCallback() { this.append(this.#text) }
    });
    go.onclick = () => {
      list.insertAdjacentHTML("beforeend", "<x-star>two</x-star>");
      list.append(Object.assign(document.createElement("x-task"), { textContent: "Buy ", text: "milk" }));
    }`)}`,
  );
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.locator("#go").click();
  await save(page);
  expect(doc.read()).toBe(source.replace('"list">', '"list"><x-star>two</x-star><x-task>Buy milk</x-task>'));
  await visit(page, doc);
  await expect(page.locator("#list")).toHaveText("★twoBuy milk");
});
