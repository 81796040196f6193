// A template in a page's markup outlives the use of what a real library draws from it.
import type { Page } from "@playwright/test";
import { caretAfter, expect, test, visit } from "./fixtures.ts";
import { codeOf, GONE, libraries, start, typeIn, vue } from "./template-libraries.ts";

async function expectFirstState(page: Page) {
  await expect(page.locator("#sum.shut:not(.open)")).toHaveText("Sum: 0 of 1");
  await expect(page.locator("#app li")).toHaveText(["a row"]);
  await expect(page.locator("#shut")).toBeVisible();
}

for (const [name, library] of Object.entries(libraries)) {
  test.describe(name, () => {
    test("using the app saves only the page's own list, and says so", async ({ app, page }) => {
      const { doc, source, saved } = await start(app, page, library);
      await expectFirstState(page);
      for (const id of ["count", "add", "add", "toggle", "pop", "append", "toggle", "toggle"])
        await page.click(`#${id}`);
      await expect(page.locator("#sum.open")).toHaveText("Sum: 1 of 2");
      await expect(page.getByText(GONE)).toBeVisible();
      expect(await saved()).toBe(source.replace("</ol>", "<li>x</li></ol>"));
      await visit(page, doc);
      await expectFirstState(page);
    });

    test("a script's save before any input spares the template", async ({ app, page }) => {
      const { doc, source, saved } = await start(app, page, library);
      const first = await saved();
      expect(first.split("<body>")[1]).toBe(source.split("<body>")[1]);
      await visit(page, doc);
      expect(await saved()).toBe(first);
    });

    test("typing is saved where the file has the text once", async ({ app, page }) => {
      const { doc, source, saved } = await start(app, page, library);
      await page.click("#toggle");
      await typeIn(page, "#note", "s");
      await typeIn(page, "#more", " words");
      await typeIn(page, "#field", "kept");
      for (const id of ["toggle", "toggle"]) await page.click(`#${id}`);
      await expect(page.locator("#note, #more")).toHaveText(["More words", "Notes"]);
      await expect(page.locator("#field")).toHaveValue("kept");
      await typeIn(page, "#more", "!");
      const tidy = (text: string) => text.replace(/\s*(Notes?)\s*/, "$1");
      const typed = tidy(source)
        .replace("Note<", "Notes<")
        .replace("More<", "More words!<")
        .replace("persist", 'persist value="kept"');
      expect(tidy(await saved())).toBe(typed);
      await expect(page.getByText(GONE)).toBeHidden();
      await visit(page, doc);
      await expectFirstState(page);
    });

    test("typing in a repeated row is saved for that row", async ({ app, page }) => {
      const { doc, source, saved } = await start(app, page, library);
      await typeIn(page, "#app li i", "s");
      await page.click("#add");
      await typeIn(page, "#app li:last-of-type i", "dy");
      for (const id of ["pop", "count", "add", "add"]) await page.click(`#${id}`);
      await expect(page.locator("#app li")).toHaveText(["a rows", "b1 rowdy", "b2 row"]);
      const pieces = `<template clay-row="a" clay-field="i">rows</template>\n<template clay-row="b1" clay-field="i">rowdy</template>\n`;
      expect(await saved()).toBe(source.replace("</head>", `${pieces}</head>`));
      await visit(page, doc, "?editmode=false");
      await expect(page.locator("#app li")).toHaveText(["a rows"]);
      await page.click("#add");
      await expect(page.locator("#app li")).toHaveText(["a rows", "b1 rowdy"]);
    });

    for (const query of ["", "?editmode=false"]) {
      test(`an outside edit of the template shows ${query}`, async ({ app, page }) => {
        const { doc } = await start(app, page, library, query);
        doc.replace("Sum: ", "Total: ");
        await expect(page.locator("#sum")).toHaveText("Total: 0 of 1");
        doc.replace(" rows", " lines");
        await expect(page.locator("h2")).toHaveText("1 lines");
        doc.replace("Less", "Fewer");
        await expect(page.locator("#app aside")).toHaveText("Fewer");
        // Only a reload shows this one, so none is still to come.
        doc.replace("row</i>", "row</i>!");
        await expect(page.locator("#app li")).toHaveText(["a row!"]);
        for (const id of ["add", "toggle", "toggle"]) await page.click(`#${id}`);
        await expect(page.locator("#app li, #app aside, #sum")).toHaveText([
          "Total: 0 of 2",
          "Fewer",
          "a row!",
          "b1 row!",
        ]);
      });
    }
  });
}

test("typing beside a placeholder keeps it", async ({ app, page }) => {
  const body = `<main ng-app ng-init="who = 'Ann'"><p editable>Dear {{who}}, hello</p><input ng-model="who"></main>`;
  const { source, saved } = await start(app, page, { ...libraries.AngularJS, body });
  await typeIn(page, "input", "a");
  await caretAfter(page, "p");
  await page.keyboard.type(" there");
  await expect(page.locator("p")).toHaveText("Dear Anna, hello there");
  expect(await saved()).toBe(source.replace("hello", "hello there"));
});

test("a page whose DOM is its data keeps what it does through Alpine", async ({ app, page }) => {
  const row = `<li x-data @click="$el.remove()">x</li>`;
  const body = `<main x-data="{ n: +$el.dataset.n }" data-n="0" :data-n="n"><b x-text="n">0</b><ul x-ref="list">${row}</ul>
<button id="count" @click="n++">Count</button><button id="add" @click="$refs.list.innerHTML += '<li>y</li>'">Add</button></main>`;
  const { source, saved } = await start(app, page, { ...libraries.Alpine, body });
  for (const selector of ["#count", "#add", "text=x"]) await page.click(selector);
  expect(await saved()).toBe(source.replace('"0"', '"1"').replace(">0<", ">1<").replace(row, "<li>y</li>"));
});

test("rows that a script fills in from a pattern with placeholders are saved", async ({ app, page }) => {
  const body = `<ul id="list"><li id="pattern">{{text}}</li></ul><button id="add">Add</button>`;
  const code = `const pattern = document.querySelector("#pattern"); pattern.remove();
    add.onclick = () => list.insertAdjacentHTML("beforeend", "<li>" + Mustache.render(pattern.innerHTML, { text: "tea" }))`;
  const { doc, source, saved } = await start(app, page, { ...libraries.Mustache, body, code });
  await page.click("#add");
  const withoutSteps = (await saved()).replace(/<template clay-steps.*\n| clay-steps="load"/g, "");
  expect(withoutSteps).toBe(source.replace("</li></ul>", '</li><li clay-after="0">tea</li></ul>'));
  await visit(page, doc);
  await expect(page.locator("#list li")).toHaveText(["tea"]);
});

test("a placeholder with braces in it stays", async ({ app, page }) => {
  const body = `<p v-scope="{ n: 1 }" @click="n++">{{ n.toLocaleString("en", { minimumFractionDigits: 2 }) }}</p>`;
  const { source, saved } = await start(app, page, { ...libraries["petite-vue"], body });
  await page.getByText("1.00").click();
  await expect(page.getByText("2.00")).toBeVisible();
  expect(await saved()).toBe(source);
});

test("typed words stay beside a placeholder that is filled in anew, and typed braces stay text", async ({
  app,
  page,
}) => {
  const library = vue(
    `<button id="count" @click="n++">Count</button><p editable>\n  I have {{n}} cats\n</p>`,
    "{ n: 0 }",
  );
  const { doc, saved } = await start(app, page, library);
  await typeIn(page, "p", " now");
  await page.click("#count");
  await typeIn(page, "p", " {{a.b}}");
  await expect(page.locator("p")).toHaveText(/^ ?I have 1 cats now \{.\{a.b}} ?$/);
  expect(await saved()).toContain("I have {{n}} cats now {\u2060{a.b}}");
  await visit(page, doc);
  await expect(page.locator("p")).toContainText("I have 0 cats now");
});

const TABS = `<button id="toggle" @click="open = !open">Toggle</button>`;
const ALIKE = `<textarea v-if="!open" persist></textarea><textarea v-else persist></textarea>`;
for (const [name, library] of Object.entries({
  "their headings": vue(
    `${TABS}<div v-if="!open"><h2>Mon</h2><textarea persist></textarea></div><div v-else><h2>Tue</h2><textarea persist></textarea></div>`,
    "{ open: false }",
  ),
  "nothing but Vue's condition": vue(`${TABS}${ALIKE}`, "{ open: false }"),
  "nothing but Vue 2's, which uses one element for both": {
    ...libraries["Vue 2"],
    body: `<main id="app">${TABS}${ALIKE}</main>`,
  },
  "their attributes": {
    ...libraries.Alpine,
    body: `<main x-data="{ open: false }">${TABS}<template x-if="!open"><textarea persist title="Mon"></textarea></template>
<template x-if="open"><textarea persist title="Tue"></textarea></template></main>`,
  },
})) {
  test(`the fields of two tabs are told apart by ${name}`, async ({ app, page }) => {
    const { source, saved } = await start(app, page, library);
    for (const text of ["one", "two"]) {
      await typeIn(page, "textarea", text);
      await page.click("#toggle");
    }
    await expect(page.locator("textarea")).toHaveValue("one");
    expect(await saved()).toBe(
      source.replace("></textarea", ">one</textarea").replace("></textarea", ">two</textarea"),
    );
  });
}

for (const query of ["", "?editmode=false"]) {
  test(`a control with a model gets its saved state back ${query}`, async ({ app, page }) => {
    const library = vue(
      `<input persist v-model="n"><textarea persist v-model="note"></textarea><b>{{ n * 2 }}</b>`,
      `{ n: 1, note: "" }`,
    );
    const { doc, saved } = await start(app, page, library);
    await typeIn(page, "input", "5");
    await typeIn(page, "textarea", "words");
    await saved();
    await visit(page, doc, query);
    await expect(page.locator("b")).toHaveText("30");
    await expect(page.locator("textarea")).toHaveValue("words");
  });
}

test("an editor in an interface that a script draws gets its text back, and what doesn't is named", async ({
  app,
  page,
}) => {
  const template = `<section><h1 editable>List</h1><input v-model="word" @keyup.enter="items.push(word); word = ''"><p v-for="item in items">{{ item }}</p><b v-if="!items.length">Empty</b></section>`;
  const code = `Vue.createApp({ data: () => ({ word: "", items: [] }), template: \`${template}\` }).mount("#app")`;
  const { doc, saved } = await start(app, page, { ...vue("", ""), code });
  await typeIn(page, "input", "Quinces\n");
  await typeIn(page, "h1", "s of mine");
  await saved();
  await visit(page, doc);
  await expect(page.locator("h1")).toHaveText("Lists of mine");
  await expect(page.getByText("doesn't show: Quinces")).toBeVisible();
});

test("Alpine's page keeps the classes and rows that it reads from its DOM", async ({ app, page }) => {
  const body = `<p x-data="{ done: $el.classList.contains('done') }" :class="{ done }" @click="done = !done">Milk</p>
<ul x-data="{ n: $el.querySelectorAll('b').length }" @click="$el.insertAdjacentHTML('beforeend', '<li><b>Tea</b></li>'); n++"><template x-if="!n"><li>Nothing yet</li></template></ul>`;
  const { doc, saved } = await start(app, page, { ...libraries.Alpine, body });
  for (const text of ["Milk", "Nothing yet"]) await page.getByText(text).click();
  await saved();
  await visit(page, doc);
  await expect(page.locator("p.done, li")).toHaveText(["Milk", "Tea"]);
});

test("text that only looks like a template is saved as any other", async ({ app, page }) => {
  const body = `<div editable><p id="wiki">See [[Home]]</p><p id="braces">Use {{x}}</p></div>`;
  const code = `wiki.innerHTML = wiki.innerHTML.replace(/\\[\\[(\\w+)]]/, "<i>$1</i>") + " now"`;
  const { saved } = await start(app, page, { ...libraries.Mustache, body, code });
  await typeIn(page, "#wiki", " ok");
  await typeIn(page, "#braces", "");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("} {{y}}");
  expect(await saved()).toMatch(/now ok<.*Use \{\{x}} \{\{y}}</);
});

test("a library hears of an outside edit of its control, and doesn't set that back", async ({ app, page }) => {
  const fields = `<input id="a" persist v-model="a" value="1"><input id="b" persist v-model="b" value="2">`;
  const { doc, source, saved } = await start(app, page, vue(`${fields}<b>{{ a * b }}</b>`, "{ a: 1, b: 2 }"));
  doc.replace('value="1"', 'value="40"');
  await expect(page.locator("b")).toHaveText("80");
  await typeIn(page, "#b", "0");
  await expect(page.locator("b")).toHaveText("800");
  expect(await saved()).toBe(source.replace('"1"', '"40"').replace('"2"', '"20"'));
});

const radio = (value: string) => `<input type="radio" name="r" value="${value}" persist v-model="on">`;
for (const [name, library] of Object.entries({
  "Vue's radio button": vue(`${radio("false")}${radio("true")}<b>{{ on }}</b>`, `{ on: "false" }`),
  "Knockout's checkbox": {
    ...libraries.Knockout,
    body: `<input type="checkbox" persist data-bind="checked: on"><b data-bind="text: on"></b>`,
    code: "ko.applyBindings({ on: ko.observable(false) })",
  },
})) {
  test(`${name} agrees with the library's data after a reload`, async ({ app, page }) => {
    const { doc, saved } = await start(app, page, library);
    await page.locator("input").last().check();
    await saved();
    await visit(page, doc);
    await expect(page.locator("b")).toHaveText("true");
  });
}

test("a modal that the library moves to the body stays out of the file", async ({ app, page }) => {
  const modal = `<teleport to="body"><div v-if="open"><h2>Help</h2><textarea persist></textarea></div></teleport>`;
  const { source, saved } = await start(app, page, vue(TABS + modal, "{ open: false }"));
  await page.click("#toggle");
  await typeIn(page, "textarea", "words");
  expect(await saved()).toBe(source.replace("></textarea", ">words</textarea"));
});

for (const [name, library] of Object.entries({
  Vue: vue(
    `<select persist v-model="on"><option v-for="one in all">{{ one }}</option></select><b>{{ on }}</b>`,
    `{ on: "tea", all: ["tea", "rice"] }`,
  ),
  AngularJS: {
    ...libraries.AngularJS,
    body: `<p ng-app ng-init="on = 'tea'"><select persist ng-model="on" ng-options="one for one in ['tea', 'rice']"></select><b>{{on}}</b></p>`,
  },
})) {
  test(`a choice among options that ${name} makes comes back`, async ({ app, page }) => {
    const { doc, source, saved } = await start(app, page, library);
    await page.locator("select").press("ArrowDown");
    expect((await saved()).replace(/ value=".*?rice"/, "")).toBe(source);
    await visit(page, doc);
    await expect(page.locator("b")).toHaveText("rice");
  });
}

test("React's controls get their state back, and its interface is in the file once", async ({ app, page }) => {
  app.file("n/react.js", codeOf("react/umd/react.production.min.js"));
  const code = `const e = React.createElement;
    function App() {
      const [[n, setN], [on, setOn]] = [React.useState("1"), React.useState(false)];
      return e("div", null, e("input", { id: "n", persist: "", value: n, onChange: ({ target }) => setN(target.value) }),
        e("input", { id: "on", type: "checkbox", persist: "", checked: on, onChange: ({ target }) => setOn(target.checked) }),
        e("p", { id: "out" }, n * 2 + (on ? " ticked" : " blank")));
    }
    ReactDOM.createRoot(root).render(e(App))`;
  const body = '<div id="root"></div><script src="react.js"></script>';
  const { doc, saved } = await start(app, page, { file: "react-dom/umd/react-dom.production.min.js", body, code });
  for (const [key, result] of [
    ["5", "30 ticked"],
    ["0", "300 blank"],
    ["0", "3000 ticked"],
  ]) {
    await typeIn(page, "#n", key);
    await page.click("#on");
    expect((await saved()).split('<input id="n"')).toHaveLength(2);
    await visit(page, doc);
    await expect(page.locator("#out")).toHaveText(result);
  }
});

test("a choice comes back whose options depend on another", async ({ app, page }) => {
  const selects = `<select id="a" persist v-model="land"><option v-for="(_, one) in towns">{{ one }}</option></select>
<select id="b" persist v-model="town"><option v-for="one in towns[land]">{{ one }}</option></select><b>{{ land }} {{ town }}</b>`;
  const data = `{ land: "FR", town: "Lyon", towns: { FR: ["Lyon"], DE: ["Ulm", "Bonn"] } }`;
  const { doc, saved } = await start(app, page, vue(selects, data));
  await page.locator("#a").press("End");
  await page.locator("#b").press("End");
  await saved();
  await visit(page, doc);
  await expect(page.locator("b")).toHaveText("DE Bonn");
});

test("Alpine's page keeps what it reads from an element and an attribute that start empty", async ({ app, page }) => {
  const body = `<main x-data="{ note: $el.querySelector('p').textContent, n: +($el.dataset.n ?? 0) }" :data-n="n" :data-twice="n * 2">
<input x-model="note"><p x-text="note"></p><b x-text="n"></b><button id="count" @click="n++">Count</button></main>`;
  const { doc, source, saved } = await start(app, page, { ...libraries.Alpine, body });
  await typeIn(page, "input", "Quinces");
  await page.click("#count");
  expect(await saved()).toBe(source.replace("></p>", ">Quinces</p>").replace('* 2"', '* 2" data-n="1"'));
  await visit(page, doc);
  await expect(page.locator("main p, b")).toHaveText(["Quinces", "1"]);
});

test("a field that only shows once another has its state back gets its own too", async ({ app, page }) => {
  const body = `<input id="comes" type="checkbox" persist v-model="comes"><input v-if="comes" id="guest" persist v-model="guest"><b>{{ guest }}</b>`;
  const { doc, saved } = await start(app, page, vue(body, `{ comes: false, guest: "" }`));
  await page.click("#comes");
  await typeIn(page, "#guest", "Bob");
  await saved();
  await visit(page, doc);
  await expect(page.locator("b")).toHaveText("Bob");
});
