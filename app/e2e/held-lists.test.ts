// A script reads the file's rows and draws them again. The file gets the difference that each action makes, and no more.
import type { Page } from "@playwright/test";
import { expect, html, test, visit } from "./fixtures.ts";

const BOOKS = { Dune: "new", Emma: "read", "Emma II": "new", Ivanhoe: "new", Kim: "read" };
const row = (name: string, state: string) =>
  `<li><b>${name}</b><i>${state}</i><button>Finish</button><button>Delete</button></li>`;
const pageWith = (controls: string, shows: string, books = BOOKS) =>
  html(`${controls}<button id="wipe">Delete all</button>
<ul id="list">${Object.entries(books)
    .map(([name, state]) => `\n  ${row(name, state)}`)
    .join("")}
</ul>
<script>let from = 0, letter = "", books = [...list.children].map((li) => ({ name: li.firstChild.textContent, state: li.children[1].textContent }));
const shown = () => ${shows};
const draw = () => (list.innerHTML = shown().map(({ name, state }) => '${row("' + name + '", "' + state + '")}').join("") || '<li class="empty">No books</li>');
list.onclick = ({ target }) => { const book = shown()[[...list.children].indexOf(target.parentNode)];
  if (target.textContent === "Delete") books.splice(books.indexOf(book), 1); else book.state = "read"; draw() };
wipe.onclick = () => { const gone = shown(); books = books.filter((book) => !gone.includes(book)); draw() };
draw()</script>`);

const SELECT = `<select id="which" onchange="draw()"><option>All<option>new<option>read</select>`;
const BY_STATE = `books.filter(({ state }) => ["All", state].includes(which.value))`;
const inRow = (page: Page, name: string, label: string) =>
  page.locator(`li:has(b:text-is("${name}"))`).getByText(label).click();

const cases = {
  "a button moves its row out of the filter": {
    parts: [SELECT, BY_STATE],
    steps: async (page) => {
      await page.locator("#which").press("ArrowDown");
      await inRow(page, "Dune", "Finish");
      await expect(page.locator("li b")).toHaveText(["Emma II", "Ivanhoe"]);
      await expect(page.locator("#which")).toHaveValue("new");
    },
    books: { ...BOOKS, Dune: "read" },
  },
  "a button deletes only the rows that show, and leaves a message": {
    parts: [SELECT, BY_STATE],
    steps: async (page) => {
      await page.locator("#which").press("ArrowDown");
      await page.click("#wipe");
      await expect(page.locator("li")).toHaveText("No books");
    },
    books: { Emma: "read", Kim: "read" },
  },
  "a filter that is not known as one hides rows too": {
    parts: [
      `${SELECT}<button onclick="letter = 'E'; draw()">E</button>`,
      `${BY_STATE}.filter(({ name }) => name.startsWith(letter))`,
    ],
    steps: async (page) => {
      await page.locator("#which").press("ArrowDown");
      await page.getByRole("button", { name: "E", exact: true }).click();
      await page.click("#wipe");
    },
    books: { Dune: "new", Emma: "read", Ivanhoe: "new", Kim: "read" },
  },
  "pages keep their order": {
    parts: [`<button onclick="from += 2; draw()">Next</button>`, "books.slice(from, from + 2)"],
    steps: async (page) => {
      await inRow(page, "Dune", "Finish");
      await page.getByText("Next").click();
      await inRow(page, "Ivanhoe", "Delete");
    },
    books: { Dune: "read", Emma: "read", "Emma II": "new", Kim: "read" },
  },
};

for (const [name, { parts, steps, books }] of Object.entries(cases)) {
  test(name, async ({ app, page }) => {
    const doc = await app.open("n/a.html", pageWith(...parts));
    await visit(page, doc);
    await steps(page);
    await page.evaluate("clay.save()");
    expect(doc.read()).toBe(pageWith(...parts, books));
  });
}

for (const hide of ["li.hidden = is", "li.style.display = is ? 'none' : ''", "li.classList.toggle('hidden', is)"]) {
  test(`rows that are hidden by ${hide} are not saved so`, async ({ app, page }) => {
    const source =
      html(`<style>.hidden { display: none }</style><nav><button class="active">All</button><button>Open</button></nav>
<ul id="list"><li><input type="checkbox" persist checked>Tea</li><li><input type="checkbox" persist>Rice</li></ul>
<script>const [all, rest] = document.querySelectorAll("nav button");
const draw = () => { for (const li of list.children) { const is = rest.className !== "" && li.firstChild.checked; ${hide} } };
rest.onclick = () => { [all.className, rest.className] = ["", "active"]; draw() }; list.onchange = draw</script>`);
    const doc = await app.open("n/a.html", source);
    await visit(page, doc);
    await page.getByText("Open", { exact: true }).click();
    await page.getByRole("checkbox").click();
    await page.evaluate("clay.save()");
    expect(doc.read()).toBe(source.replace("persist>Rice", 'persist checked="">Rice'));
  });
}

const item = (name: string, done = false) =>
  `<li><input type="checkbox"${done ? ' checked=""' : ""}><b>${name}</b><button>×</button></li>`;
const GROUPS = `<label><input type="checkbox" id="few">FILTER</label><div id="list">
<section><h2>Clothes</h2><ul>${item("Socks", true)}${item("Shirt")}${item("Hat")}</ul></section>
<section><h2>Papers</h2><ul>${item("Passport")}${item("Tickets", true)}</ul></section></div>
<script>const groups = [...list.children].map((part) => ({ name: part.firstChild.textContent,
  items: [...part.querySelectorAll("li")].map((li) => ({ name: li.children[1].textContent, done: li.firstChild.checked })) }));
const draw = () => (list.innerHTML = groups.map(({ name, items }) => "<section><h2>" + name + "</h2><ul>" + items.filter(({ done }) => !few.checked || !done)
  .map(({ name, done }) => '<li><input type="checkbox"' + (done ? " checked" : "") + "><b>" + name + "</b><button>×</button></li>").join("") + "</ul></section>").join(""));
list.onclick = ({ target }) => { const name = target.parentNode.children[1].textContent;
  for (const group of groups) if (target.type === "checkbox") group.items.forEach((one) => (one.done ||= one.name === name)); else group.items = group.items.filter((one) => one.name !== name);
  draw() };
few.onchange = draw; window.state = () => groups.flatMap(({ items }) => items.map(({ name, done }) => name + (done ? "+" : ""))).join()</script>`;

for (const label of ["Hide done", "Kompakt"]) {
  test(`groups keep the rows that "${label}" hides`, async ({ app, page }) => {
    const doc = await app.open("n/a.html", html(GROUPS.replace("FILTER", label)));
    await visit(page, doc);
    await page.click("#few");
    await page.click("li:has-text('Hat') input");
    await page.click("li:has-text('Passport') button");
    await page.click("li:has-text('Shirt') button");
    if (label === "Kompakt") await page.click("#few");
    await page.evaluate("clay.save()");
    await visit(page, doc);
    expect(await page.evaluate("state()")).toBe("Socks+,Hat+,Tickets+");
  });
}

test("a sort reaches the other pages", async ({ app, page }) => {
  const parts = [
    `<button onclick="books.sort((a, b) => b.name.localeCompare(a.name)); draw()">Sort</button>`,
    "books.slice(0, 2)",
  ];
  const doc = await app.open("n/a.html", pageWith(...parts));
  await visit(page, doc);
  await page.getByText("Sort").click();
  await page.evaluate("clay.save()");
  expect(doc.read()).toBe(pageWith(...parts, Object.fromEntries(Object.entries(BOOKS).reverse())));
});

test("the parts of a card are replaced, and not kept like a group's rows", async ({ app, page }) => {
  const card = (name: string, state: string) =>
    `<article><h3>${name}</h3><div class="items-center"><span>${state}</span></div><ul><li>Is ${state}</li></ul><button>Finish</button></article>`;
  const source = html(`<input id="q" type="search"><div id="list">${card("Dune", "new")}${card("Emma", "new")}</div>
<script>const books = [...list.children].map((one) => [one.firstChild.textContent, one.children[1].textContent]);
const draw = () => (list.innerHTML = books.filter(([name]) => name.includes(q.value)).map(([name, state]) => '${card("' + name + '", "' + state + '")}').join(""));
q.oninput = draw; list.onclick = () => { books[1][1] = "read"; draw() }</script>`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.locator("#q").pressSequentially("Em");
  await page.getByText("Finish").click();
  await page.evaluate("clay.save()");
  expect(doc.read()).toBe(source.replace(card("Emma", "new"), card("Emma", "read")));
});

for (const [label, action, expected] of [
  ["Import", "names = ['Zed', 'Bo']", "Zed Bo"],
  ["Call next", "names.shift(); names.push('Ed')", "Bo Cy Ed"],
  ["Reset", "names = ['Bo']", "Bo"],
  ["Serve", "served.innerHTML = '<li>' + names.shift() + '</li>'", "Bo Cy Ann"],
  ["Pop", "names.pop()", "Ann Bo"],
]) {
  test(`"${label}" takes rows out of a list that has no filter`, async ({ app, page }) => {
    const doc = await app.open(
      "n/a.html",
      html(`<button id="go">${label}</button><ul id="list"><li>Ann</li><li>Bo</li><li>Cy</li></ul><ul id="served"></ul>
<script>let names = [...list.children].map((li) => li.textContent); const draw = () => (list.innerHTML = names.map((name) => "<li>" + name + "</li>").join(""));
go.onclick = () => { ${action}; draw() }; draw()</script>`),
    );
    await visit(page, doc);
    await page.click("#go");
    if (label === "Pop") await page.getByRole("button", { name: "Delete them" }).click();
    await page.evaluate("clay.save()");
    await visit(page, doc);
    await expect(page.locator("li")).toHaveText(expected.split(" "));
  });
}

const FORM = `<form onsubmit="books.push({ name: first.value, state: second.value }); this.reset(); draw(); return false">
<input id="first"><input id="second"><button>Add</button></form>`;
async function addBook(page: Page) {
  await page.locator("#first").pressSequentially("Middlemarch");
  await page.locator("#second").pressSequentially("lent\n");
}

const turn = (label: string, to: string) => `<button onclick="from = ${to}; draw()">${label}</button>`;
const pagers = {
  "Previous and Next":
    turn("Previous", "Math.max(0, from - 2)") + turn("Next", "from + 2 < books.length ? from + 2 : from"),
  "arrows that go past the ends": turn("‹", "from - 2") + turn("›", "from + 2"),
  numbers: [1, 2, 3].map((number) => turn(`${number}`, `${2 * number - 2}`)).join(""),
};
for (const [name, pager] of Object.entries(pagers)) {
  test(`a row that is added to another page is saved at once, with ${name}`, async ({ app, page }) => {
    const parts = [`${FORM}<nav>${pager}</nav>`, "books.slice(from, from + 2)"];
    const doc = await app.open("n/a.html", pageWith(...parts));
    await visit(page, doc);
    await page.locator("nav button").nth(1).click();
    await addBook(page);
    await expect.poll(() => doc.read()).toBe(pageWith(...parts, { ...BOOKS, Middlemarch: "lent" }));
    await expect(page.locator("li b")).toHaveText(["Emma II", "Ivanhoe"]);
  });
}

test("a row that is added past the end of what shows outlasts loads, and is saved once it shows", async ({
  app,
  page,
}) => {
  const parts = [FORM + turn("Show more", "from + 3"), "books.slice(0, from + 3)"];
  const doc = await app.open("n/a.html", pageWith(...parts));
  await visit(page, doc);
  await addBook(page);
  await expect.poll(() => doc.read()).toContain(">Middlemarch · lent</template>");
  for (let load = 0; load < 2; load++) {
    await visit(page, doc);
    await page.waitForFunction("books.length === 6");
  }
  await page.getByText("Show more").click();
  await expect.poll(() => doc.read()).toBe(pageWith(...parts, { ...BOOKS, Middlemarch: "lent" }));
});

test("a change that takes its row out of a view with no known way back outlasts loads", async ({ app, page }) => {
  const parts = [
    `<button onclick="letter = 'x'; draw()">Everything else</button>`,
    `books.filter(({ state }) => letter || state === "new")`,
  ];
  const doc = await app.open("n/a.html", pageWith(...parts));
  await visit(page, doc);
  await inRow(page, "Dune", "Finish");
  await expect.poll(() => doc.read()).toContain("clay-steps");
  await visit(page, doc);
  await expect(page.locator("li b")).toHaveText(["Emma II", "Ivanhoe"]);
  await page.getByText("Everything else").click();
  await expect.poll(() => doc.read()).toBe(pageWith(...parts, { ...BOOKS, Dune: "read" }));
});

test("a row that a program adds outlasts the script's next drawing, and can be deleted", async ({ app, page }) => {
  const doc = await app.open(
    "n/a.html",
    html(`<button id="more">Add</button><ul id="list"><li>Ann</li><li>Bo</li></ul>
<script>const names = [...list.children].map((li) => li.textContent), draw = () => (list.innerHTML = names.map((name) => "<li>" + name + "</li>").join(""));
more.onclick = () => { names.push("Ed"); draw() }; list.onclick = ({ target }) => target.remove(); draw()</script>`),
  );
  await visit(page, doc);
  doc.replace("<li>Bo</li>", "<li>Bo</li><li>Cy</li><li>Di</li>");
  await page.getByText("Cy").click();
  await page.click("#more");
  await page.evaluate("clay.save()");
  expect(doc.read().match(/(?<=<li>)\w+/g)).toEqual(["Ann", "Bo", "Di", "Ed"]);
});

test("a status line stays while the other pages are looked at", async ({ app, page }) => {
  const controls = `${FORM.replace("draw();", "draw(); said.textContent = 'Added';")}<p id="said"></p><nav>${pagers["Previous and Next"]}</nav>`;
  const doc = await app.open("n/a.html", pageWith(controls, '(said.textContent = "") || books.slice(from, from + 2)'));
  await visit(page, doc);
  await addBook(page);
  await expect.poll(() => doc.read()).toContain("<b>Middlemarch</b>");
  await expect(page.locator("#said")).toHaveText("Added");
});
