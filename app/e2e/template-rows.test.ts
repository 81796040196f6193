// What the person puts in a row that a library repeats stays with that row's item.
import type { Page } from "@playwright/test";
import { expect, reloadsOf, test, visit } from "./fixtures.ts";
import { GONE, libraries, start, typeIn, vue } from "./template-libraries.ts";

const valuesOf = (page: Page, selector: string) => () =>
  page.locator(selector).evaluateAll((all: HTMLInputElement[]) => all.map(({ value }) => value));

const vue2 = (body: string, data: string) => ({
  ...libraries["Vue 2"],
  body: `<main id="app">${body}</main>`,
  code: `new Vue({ el: "#app", data: ${data} })`,
});

const ROW = `<label>Note <input persist></label><button class="delete" @click="items.splice(i, 1)">×</button>`;
const BUTTONS = `<button id="turn" @click="items.reverse()">Turn</button><button id="next" @click="items = ['Jam', 'Ham']">Next</button>`;
const DATA = `{ items: ["Tea", "Rice", "Figs"] }`;
const LIST = `${BUTTONS}<ul><li v-for="(item, i) in items"><span>Item</span> <b>{{ item }}</b>${ROW}</li></ul>`;

for (const [name, library] of Object.entries({
  "Vue, which reuses nodes": vue(LIST, DATA),
  "Vue with keys": vue(LIST.replace("in items", 'in items" :key="item'), DATA),
  "Vue 2": vue2(LIST, DATA),
  Alpine: {
    ...libraries.Alpine,
    body: `<main x-data='${DATA}'>${BUTTONS}<ul><template x-for="(item, i) in items"><li><b x-text="item"></b>${ROW}</li></template></ul></main>`,
  },
})) {
  test(`a note follows its item through sorting, deleting and paging in ${name}`, async ({ app, page }) => {
    const { doc, saved } = await start(app, page, library);
    const notes = valuesOf(page, "li input");
    await typeIn(page, "li:has-text('Tea') input", "green");
    await typeIn(page, "li:has-text('Rice') input", "brown");
    await page.click("#turn");
    await expect.poll(notes).toEqual(["", "brown", "green"]);
    await page.click("li:has-text('Rice') .delete");
    await expect.poll(notes).toEqual(["", "green"]);
    await page.click("#next");
    await expect.poll(notes).toEqual(["", ""]);
    await typeIn(page, "li:has-text('Ham') input", "smoked");
    expect(await saved()).not.toContain("brown");
    await visit(page, doc);
    await expect.poll(notes).toEqual(["green", "", ""]);
    await page.click("#next");
    await expect.poll(notes).toEqual(["", "smoked"]);
  });
}

test("controls with a model give the library its data back", async ({ app, page }) => {
  const row = `<b>{{ one.name }}</b> for {{ one.n * 2 }}: <input class="n" persist v-model="one.n"><input type="checkbox" persist v-model="one.done">
<select persist v-model="one.size"><option>S</option><option>L</option></select>
<input v-for="way in ['post', 'van']" type="radio" persist :name="one.name" :value="way" v-model="one.way">`;
  const body = `<p v-for="one in items">${row}</p><pre>{{ items.map(Object.values).join(" ") }}</pre>
<button id="clear" @click="items[1].n = 0">None</button>`;
  const item = (name: string) => `{ name: "${name}", n: 1, done: false, size: "S", way: "post" }`;
  const { doc, saved } = await start(app, page, vue(body, `{ items: [${item("Tea")}, ${item("Rice")}] }`));
  for (const expected of ["Tea,15,true,L,van Rice,0,false,S,post", "Tea,155,false,L,van Rice,0,false,S,post"]) {
    await typeIn(page, ".n", "5");
    await page.click("[type=checkbox]");
    await page.locator("select").first().press("End");
    await page.click("[value=van]");
    await page.click("#clear");
    await expect(page.locator("pre")).toHaveText(expected);
    await saved();
    await visit(page, doc);
    await expect(page.locator("pre")).toHaveText(expected);
  }
});

test("rows that are only fields, and cells of a grid, are told apart", async ({ app, page }) => {
  const body = `<p v-for="one in items"><input class="name" persist v-model="one.name"></p>
<section v-for="who in ['Ann', 'Bob']"><h2>{{ who }}</h2><span v-for="day in 2"><input class="cell" persist></span></section>`;
  const { doc, saved } = await start(app, page, vue(body, `{ items: [{ name: "" }, { name: "" }, { name: "Tea" }] }`));
  await typeIn(page, ".name >> nth=1", "Teas");
  await typeIn(page, ".name >> nth=0", "Figs");
  await typeIn(page, ".cell >> nth=3", "off");
  const expected = ["Figs", "Teas", "Tea", "", "", "", "off"];
  await expect.poll(valuesOf(page, "input")).toEqual(expected);
  await saved();
  await visit(page, doc);
  await expect.poll(valuesOf(page, "input")).toEqual(expected);
  await expect(page.getByText(GONE)).toBeHidden();
});

test("a row that the page stores under a new name keeps what was typed", async ({ app, page }) => {
  const library = {
    ...vue(`<p v-for="one in items"><input persist v-model="one.name" @input="store"></p>`, ""),
    code: `Vue.createApp({ data: () => ({ items: JSON.parse(localStorage.getItem("items") ?? '[{ "name": "Tea" }]') }),
      methods: { store() { localStorage.setItem("items", JSON.stringify(this.items)) } } }).mount("#app")`,
  };
  const { doc, saved } = await start(app, page, library);
  for (const [key, expected] of [
    ["s", "Teas"],
    ["Backspace", "Tea"],
    ["l", "Teal"],
  ]) {
    await page.locator("input").press("End");
    await page.keyboard.press(key);
    await saved();
    await visit(page, doc);
    await expect(page.locator("input")).toHaveValue(expected);
  }
});

test("another tab and a program see a row's text, and change it, with no reload", async ({ app, page, context }) => {
  const body = `<div v-for="item in items"><b>{{ item }}</b><p editable>Note</p></div>`;
  const { doc, saved } = await start(app, page, vue(body, DATA));
  const other = await context.newPage();
  await visit(other, doc);
  const reloads = [reloadsOf(page), reloadsOf(other)];
  await typeIn(page, "p", " one");
  await expect(other.locator("p")).toHaveText(["Note one", "Note", "Note"]);
  await saved();
  doc.replace(">Note one<", ">A Note one<");
  await expect(page.locator("p").first()).toHaveText("A Note one");
  await page.keyboard.type(" two");
  await expect(other.locator("p")).toHaveText(["A Note one two", "Note", "Note"]);
  await page.keyboard.press("Control+z");
  await expect(other.locator("p").first()).not.toContainText("two");
  expect(reloads.map((count) => count())).toEqual([0, 0]);
});

for (const [seed, library] of [vue, vue2, vue, vue2]
  .map((make, i) => {
    const row = `<b>{{ item.name }}</b><input persist ${i > 1 ? 'v-model="item.note"' : ""}><i editable="no-toolbar">Memo</i>`;
    const buttons = `<button id="turn" @click="items.reverse()">Turn</button><button id="roll" @click="items.push(items.shift())">Roll</button>
<button id="few" @click="from = (from + 1) % 3">Few</button>`;
    const data = `{ from: 0, items: ["Tea", "Rice", "Figs", "Jam"].map((name) => ({ name, note: "" })) }`;
    return make(`${buttons}<ul><li v-for="item in items.slice(from)">${row}</li></ul>`, data);
  })
  .entries()) {
  test(`random use keeps each text with its item, seed ${seed}`, async ({ app, page }) => {
    const { doc, saved } = await start(app, page, library);
    let state = seed + 7;
    const pick = (count: number) => {
      state = (state * 48271) % 2147483647;
      return state % count;
    };
    const texts = new Map(["Tea", "Rice", "Figs", "Jam"].map((name) => [name, ["", "Memo"]]));
    const shown = () =>
      page.$$eval("li", (rows) =>
        rows.map(({ children: [b, input, i] }) => [b.textContent, (input as HTMLInputElement).value, i.textContent]),
      );
    for (let step = 0; step < 30; step++) {
      const [action, names] = [pick(8), await page.locator("li b").allTextContents()];
      const name = names[pick(names.length)];
      if (action < 4) {
        await typeIn(page, `li:has(b:text-is("${name}")) ${action % 2 ? "i" : "input"}`, `w${step}`);
        (texts.get(name) as string[])[action % 2] += `w${step}`;
      } else if (action < 7) {
        await page.click(["#turn", "#roll", "#few"][action - 4]);
      } else {
        await saved();
        await visit(page, doc);
      }
      await expect(async () => {
        for (const [name, ...content] of await shown()) expect(content, name).toEqual(texts.get(name));
      }).toPass({ timeout: 15_000, intervals: [20] });
    }
  });
}

const ticksOf = (page: Page) => () => page.locator("li:has(:checked)").allTextContents();

test("a ticked row moves to another list, in a group whose heading counts it", async ({ app, page }) => {
  const list = (test: string) =>
    `<ul><li v-for="one in group.items.filter((one) => ${test})" :key="one.name"><input type="checkbox" persist v-model="one.done">{{ one.name }}</li></ul>`;
  const body = `<section v-for="group in groups"><h2>{{ group.name }} ({{ group.items.filter((one) => one.done).length }}/3)</h2>${list("!one.done")}${list("one.done")}</section>`;
  const data = `{ groups: [{ name: "Clothes", items: ["Socks", "Hat", "Coat"].map((name) => ({ name, done: false })) }] }`;
  const { doc, saved } = await start(app, page, vue(body, data));
  for (const [names, expected] of [
    [
      ["Socks", "Hat"],
      ["Socks", "Hat"],
    ],
    [
      ["Socks", "Coat"],
      ["Hat", "Coat"],
    ],
  ]) {
    for (const name of names) await page.click(`li:has-text("${name}") input`);
    await saved();
    await visit(page, doc);
    await expect.poll(ticksOf(page)).toEqual(expected);
  }
});

const PEOPLE = `<button v-for="name in ['Ann', 'Bob']" @click="who = name">{{ name }}</button><h2>{{ who }}</h2>
<textarea persist v-model="all[who].note" @input="store"></textarea><p v-for="subject in ['Maths']">{{ subject }} <input persist v-model="all[who][subject]" @input="store"></p>`;

for (const [name, store] of Object.entries({
  "in memory": "",
  "in storage": "localStorage.all = JSON.stringify(this.all)",
})) {
  test(`fields that show the picked person's data keep each one's, with that ${name}`, async ({ app, page }) => {
    const code = `Vue.createApp({ data: () => ({ who: "Ann", all: JSON.parse(localStorage.all ?? '{ "Ann": {}, "Bob": {} }') }),
      methods: { store() { ${store} } } }).mount("#app")`;
    const { doc, saved } = await start(app, page, { ...vue(PEOPLE, ""), code });
    const texts = { Ann: ["Likes tea", "90"], Bob: ["Owes five", "40"] };
    for (const [who, [note, grade]] of Object.entries(texts)) {
      await page.getByRole("button", { name: who }).click();
      await typeIn(page, "textarea", note);
      await typeIn(page, "p input", grade);
    }
    await expect.poll(async () => (await saved()).split("<template").length).toBe(store ? 1 : 5);
    await visit(page, doc);
    for (const [who, expected] of Object.entries(texts)) {
      await page.getByRole("button", { name: who }).click();
      await expect.poll(valuesOf(page, "#app :is(textarea, input)")).toEqual(expected);
    }
  });
}

test("a cell stays under its heading through outside edits, and a renamed row's words are told", async ({
  app,
  page,
}) => {
  const body = `<table><tr><th></th><th v-for="day in days">{{ day }}</th></tr>
<tr v-for="meal in ['Lunch', 'Diner']"><th>{{ meal }}</th><td v-for="day in days"><input persist placeholder="Dish"></td></tr></table>`;
  const { doc, saved } = await start(app, page, vue(body, `{ days: ["Mon", "Tue"] }`));
  await typeIn(page, "input >> nth=0", "Soup");
  await typeIn(page, "input >> nth=3", "Pasta");
  const edited = (await saved())
    .replace('["Mon"', '["Sun", "Mon"')
    .replace('"Dish"', '"Meal"')
    .replace("'Diner'", "'Supper'");
  doc.write(edited);
  await expect(page.getByText("doesn't show: Diner / Tue: Pasta")).toBeVisible();
  await expect.poll(valuesOf(page, "input")).toEqual(["", "Soup", "", "", "", ""]);
});

for (const [name, sign, model] of [
  ["an index, under a heading", "<h2>Day {{ i }}</h2>", "texts[i]"],
  ["a computed item, under its name", "<p>{{ recipe.name }}</p>", "recipe.notes"],
  [
    "an index, with a tab's colour",
    `<nav><a v-for="(tab, k) in ['A', 'B', 'C']" :class="k === i ? 'blue' : 'grey'">{{ tab }}</a></nav>`,
    "texts[i]",
  ],
]) {
  test(`one field keeps a text for each value of ${name}`, async ({ app, page }) => {
    const library = vue(
      `<button id="next" @click="i++">Next</button>${sign}<textarea persist v-model="${model}"></textarea>`,
      "",
    );
    const code = `Vue.createApp({ data: () => ({ i: 0, texts: [], all: [{ name: "Soup" }, { name: "Cake" }] }),
      computed: { recipe() { return this.all[this.i] } } }).mount("#app")`;
    const { doc, saved } = await start(app, page, { ...library, code });
    await typeIn(page, "textarea", "Less salt");
    await page.click("#next");
    await typeIn(page, "textarea", "Bake longer");
    await saved();
    await visit(page, doc);
    await expect(page.locator("textarea")).toHaveValue("Less salt");
    await page.click("#next");
    await expect(page.locator("textarea")).toHaveValue("Bake longer");
  });
}

test("boxes that share a model all come back, though the page stores something else", async ({ app, page }) => {
  const body = `<label v-for="book in ['Dune', 'Emma', 'Ivanhoe']"><input type="checkbox" persist :value="book" v-model="read">{{ book }}</label>
<b>{{ read.join() }}</b><button id="theme" onclick="localStorage.setItem('theme', 'Dune')">Theme</button>`;
  const { doc, saved } = await start(app, page, vue(body, `{ read: [], theme: localStorage.getItem("theme") }`));
  for (const selector of ["[value=Dune]", "[value=Ivanhoe]", "#theme"]) await page.click(selector);
  await saved();
  await visit(page, doc);
  await expect(page.locator("b")).toHaveText("Dune,Ivanhoe");
});

test("an editor in a row from a script's template gets its text back", async ({ app, page }) => {
  const body = `<div id="out"></div><script id="row" type="text/template">{{#all}}<article><h3>{{.}}</h3><p editable>Notes</p></article>{{/all}}</script>`;
  const code = `out.innerHTML = Mustache.render(row.innerHTML, { all: ["Intro", "Method"] })`;
  const { doc, saved } = await start(app, page, { ...libraries.Mustache, body, code });
  await typeIn(page, "p >> nth=1", " on it");
  await saved();
  await visit(page, doc);
  await expect(page.locator("article p")).toHaveText(["Notes", "Notes on it"]);
});

test("with no sign of a view, a field comes back unless it has shown other data", async ({ app, page }) => {
  const body = `<input persist v-model="all[i]"><button id="next" @click="i++">Next</button>`;
  const { doc, saved } = await start(app, page, vue(body, `{ i: 0, all: [] }`));
  await typeIn(page, "input", "Less salt");
  await saved();
  await visit(page, doc);
  await expect(page.locator("input")).toHaveValue("Less salt");
  await page.click("#next");
  await typeIn(page, "input", "Bake longer");
  await saved();
  await visit(page, doc);
  await expect(page.getByText("doesn't show: Less salt; Bake longer")).toBeVisible();
  await expect(page.locator("input")).toHaveValue("");
});
