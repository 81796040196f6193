// A library has the saved values of all its rows after a load, also of those that don't show.
import type { Page } from "@playwright/test";
import { expect, test, visit } from "./fixtures.ts";
import { libraries, start, vue } from "./template-libraries.ts";

const NAMES = `["Tea", "Rice", "Figs", "Jam"]`;
const ITEMS = `${NAMES}.map((name) => ({ name, n: 1 }))`;
const DATA = `{ from: 0, items: ${ITEMS} }`;
const TOTAL = "items.reduce((sum, one) => sum + one.n, 0)";
const PAGE = "items.slice(from, from + 2)";
const NEXT = `<button id="next" @click="from = 2 - from">Next</button>`;
const BODY = `${NEXT}<p v-for="one in ${PAGE}">{{ one.name }} <input persist v-model.number="one.n"></p><output>{{ ${TOTAL} }}</output>`;

const paged = {
  Vue: vue(BODY, DATA),
  "Vue's setup": {
    ...vue(
      `${NEXT}<p v-for="one in shown">{{ one.name }} <input persist type="number" v-model="one.n"></p><output>{{ total }}</output>`,
      "",
    ),
    code: `Vue.createApp({ setup() { const from = Vue.ref(0), items = Vue.reactive(${ITEMS});
      return { from, shown: Vue.computed(() => items.slice(from.value, from.value + 2)), items, total: Vue.computed(() => ${TOTAL}) } } }).mount("#app")`,
  },
  "Vue 2": {
    ...libraries["Vue 2"],
    body: `<main id="app">${BODY}</main>`,
    code: `new Vue({ el: "#app", data: ${DATA} })`,
  },
  "petite-vue": {
    ...libraries["petite-vue"],
    body: `<main v-scope='${DATA}'>${BODY}</main>`,
    code: "PetiteVue.createApp().mount()",
  },
  Alpine: {
    ...libraries.Alpine,
    body: `<main x-data='${DATA}'>${NEXT}<template x-for="one in ${PAGE}"><p><b x-text="one.name"></b><input persist x-model.number="one.n"></p></template><output x-text="${TOTAL}"></output></main>`,
  },
  AngularJS: {
    ...libraries.AngularJS,
    body: `<main ng-app="a" ng-controller="c"><button id="next" ng-click="from = 2 - from">Next</button>
<p ng-repeat="one in ${PAGE}">{{ one.name }} <input persist type="number" ng-model="one.n"></p><output>{{ total() }}</output></main>`,
    code: `angular.module("a", []).controller("c", function ($scope) { const { items } = Object.assign($scope, ${DATA}); $scope.total = () => ${TOTAL} })`,
  },
  Knockout: {
    ...libraries.Knockout,
    body: `<main id="app"><button id="next" data-bind="click: () => from(2 - from())">Next</button>
<div data-bind="foreach: items.slice(from(), from() + 2)"><p><b data-bind="text: name"></b><input persist data-bind="value: n"></p></div><output data-bind="text: total()"></output></main>`,
    code: `const items = ko.observableArray(${NAMES}.map((name) => ({ name, n: ko.observable(1) })));
      ko.applyBindings({ from: ko.observable(0), items, total: () => items().reduce((sum, one) => sum + +one.n(), 0) }, app)`,
  },
  tinybind: {
    ...libraries.tinybind,
    body: `<main id="app"><button id="next">Next</button><p rv-each-one="d.items | page d.from">{ one.name } <input persist rv-value="one.n"></p><output></output></main>`,
    code: `const d = ${DATA}; tinybind.formatters.page = (items, from) => ${PAGE}; tinybind.bind(app, { d }); next.onclick = () => (d.from = 2 - d.from);
      setInterval(() => (app.lastChild.value = d.items.reduce((sum, one) => sum + +one.n, 0)), 20)`,
  },
};

async function enter(page: Page, index: number, text: string) {
  await page.locator("main input").nth(index).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type(text);
}

for (const [name, library] of Object.entries(paged)) {
  test(`a total counts the rows of other pages in ${name}`, async ({ app, page }) => {
    const { doc, saved } = await start(app, page, library);
    await enter(page, 0, "20");
    await page.click("#next");
    await enter(page, 1, "300");
    await page.click("output");
    await expect(page.locator("output")).toHaveText("322");
    const source = await saved();
    for (const query of ["?editmode=false", "?editmode=true"]) {
      await visit(page, doc, query);
      await expect(page.locator("output")).toHaveText("322");
    }
    await page.click("#next");
    await expect(page.locator("main input").last()).toHaveValue("300");
    expect(await saved()).toBe(source);
    await page.click("#next");
    doc.replace(">300<", ">500<");
    await expect(page.locator("output")).toHaveText("522");
  });
}

const shownData = (page: Page) => page.locator("pre");

test("ticks, choices and texts of hidden rows have their types, and follow a button that sets all", async ({
  app,
  page,
}) => {
  const row = `{{ one.name }} <input class="done" type="checkbox" persist v-model="one.done"><input class="liked" type="checkbox" persist :value="one.name" v-model="liked">
<input v-for="stars in 2" type="radio" persist :name="one.name" :value="stars" v-model="one.stars"><textarea persist v-model="notes[one.name]"></textarea>`;
  const body = `${NEXT}<button id="all" @click="items.forEach((one) => (one.done = true))">All done</button><button id="none" @click="liked = []">Clear likes</button>
<p v-for="one in ${PAGE}">${row}</p><pre>{{ JSON.stringify([items.map((one) => +one.done).join(""), items[2].stars, liked, notes]) }}</pre>`;
  const data = `{ from: 0, liked: [], notes: {}, items: ${NAMES}.map((name) => ({ name, done: false, stars: null })) }`;
  const { doc, saved } = await start(app, page, vue(body, data));
  await page.click("#next");
  for (const selector of [".done", ".liked", "[value='1']", "[value='2']", "textarea"]) await page.click(selector);
  await page.keyboard.type("Dried");
  for (const [button, expected] of [
    ["#next", `["0010",2,["Figs"],{"Figs":"Dried"}]`],
    ["#all", `["1111",2,["Figs"],{"Figs":"Dried"}]`],
    ["#none", `["1111",2,[],{"Figs":"Dried"}]`],
  ]) {
    await page.click(button);
    await expect(shownData(page)).toHaveText(expected);
    await saved();
    await visit(page, doc);
    await expect(shownData(page)).toHaveText(expected);
  }
});

test("a value goes to its own item after a program has changed the list, or to none", async ({ app, page }) => {
  const body = `${NEXT}<p v-for="(one, i) in ${PAGE}">{{ one.name }} <input persist v-model.number="one.n"><input persist v-model="counts[from + i]"></p>
<pre>{{ items.map((one, i) => one.name + one.n + (counts[i] ?? "")).join() }}</pre>`;
  const { doc, saved } = await start(app, page, vue(body, `{ from: 0, counts: [], items: ${ITEMS} }`));
  await page.click("#next");
  await enter(page, 0, "5");
  await enter(page, 1, "x");
  await saved();
  await visit(page, doc);
  await expect(shownData(page)).toHaveText("Tea1,Rice1,Figs5x,Jam1");
  doc.replace('["Tea"', '["Ham", "Tea"');
  await expect(shownData(page)).toContainText("Ham1,Tea1,Rice1,Figs5");
  await page.click("#next");
  await expect(shownData(page)).toHaveText("Ham1,Tea1,Rice1,Figs5x,Jam1");
});

for (const [name, model, pick, expected] of [
  ["their own data", "all[who].n", "", "Ann 0 7"],
  ["a form that each fills anew", "form.n", "; form = { ...all[name] }", "Ann 0 0"],
]) {
  test(`views with ${name} keep their values apart`, async ({ app, page }) => {
    const body = `<button v-for="name in ['Ann', 'Bob']" @click="who = name${pick}">{{ name }}</button><h2>{{ who }}</h2>
<input persist v-model.number="${model}"><pre>{{ who }} {{ ${model} }} {{ all.Bob.n }}</pre>`;
    const { doc, saved } = await start(
      app,
      page,
      vue(body, `{ who: "Ann", form: { n: 0 }, all: { Ann: { n: 0 }, Bob: { n: 0 } } }`),
    );
    await page.getByRole("button", { name: "Bob" }).click();
    await enter(page, 0, "7");
    await saved();
    await visit(page, doc);
    await expect(shownData(page)).toHaveText(expected);
    await page.getByRole("button", { name: "Bob" }).click();
    await expect(page.locator("main input")).toHaveValue("7");
  });
}

const alpine = (body: string) => ({
  ...libraries.Alpine,
  body: `<main x-data='{ from: 0, who: "Ann", names: ${NAMES} }'>${body}</main>`,
});
const valuesOf = (page: Page) => () =>
  page.locator("main input").evaluateAll((all: HTMLInputElement[]) => all.map(({ value }) => value).join());
const TABS = `<button id="next" @click="who = who === 'Ann' ? 'Bob' : 'Ann'">Next</button>`;
const BAG = `<h2>{{ who }}</h2><p v-for="one in items" :key="who + one.name">{{ one.name }} <input persist v-model.number="one.n"></p>`;
const TWO = `${ITEMS}.slice(2)`;

for (const [name, library] of Object.entries({
  "rows with data of their own": alpine(
    `${NEXT}<template x-for="name in names.slice(from, from + 2)" :key="name"><p x-data="{ n: 1 }"><b x-text="name"></b><input persist x-model="n"></p></template>`,
  ),
  "tabs with data of their own": alpine(
    TABS +
      ["Ann", "Bob"]
        .map(
          (who) => `<template x-if="who === '${who}'"><section x-data='{ items: ${TWO} }'><h2>${who}</h2>
<template x-for="one in items"><p><b x-text="one.name"></b><input persist x-model="one.n"></p></template></section></template>`,
        )
        .join(""),
  ),
  "a component for each tab": {
    ...libraries.Vue,
    body: `<main id="app">${TABS}<bag :key="who" :who="who"></bag></main>`,
    code: `Vue.createApp({ data: () => ({ who: "Ann" }), components: { bag: { props: ["who"], data: () => ({ items: ${TWO} }), template: '<div>${BAG}</div>' } } }).mount("#app")`,
  },
  "a list that is made anew for each tab": vue(
    TABS.replace("'Ann'\"", "'Ann'; items = fresh()\"") + BAG,
    `{ who: "Ann", items: ${TWO}, fresh: () => ${TWO} }`,
  ),
})) {
  test(`${name}: each value stays with its own`, async ({ app, page }) => {
    const { doc, saved } = await start(app, page, library);
    await enter(page, 0, "3");
    await page.click("#next");
    await enter(page, 1, "7");
    for (let load = 0; load < 2; load++) {
      if (load === 0) await page.click("#next");
      await expect.poll(valuesOf(page)).toBe("3,1");
      await page.click("#next");
      await expect.poll(valuesOf(page)).toBe("1,7");
      await saved();
      await visit(page, doc);
    }
  });
}

test("a button that ticks all counts, though a filter then hides every row", async ({ app, page }) => {
  const body = `<button id="all" @click="items.forEach((one) => (one.done = true))">Fertig</button><pre>{{ items.filter((one) => one.done).length }}</pre>
<p v-for="one in items.filter((one) => !one.done)"><i>Food</i> {{ one.name }} <input type="checkbox" persist v-model="one.done"></p>`;
  const { doc, saved } = await start(app, page, vue(body, `{ items: ${ITEMS} }`));
  await page.click("#all");
  await saved();
  await visit(page, doc);
  await expect(shownData(page)).toHaveText("4");
});

const PRODUCTS = `${NAMES}.map((name, id) => ({ name, id }))`;
const SUM = "Object.values(counts).reduce((sum, n) => sum + +n, 0)";
const BY_ID = `{ from: 0, items: ${PRODUCTS}, counts: { 0: 1, 1: 1, 2: 1, 3: 1 } }`;
const byId = {
  Vue: vue(
    `${NEXT}<p v-for="one in ${PAGE}" :key="one.id">{{ one.name }} <input persist v-model.number="counts[one.id]"></p><output>{{ ${SUM} }}</output>`,
    BY_ID,
  ),
  "Vue, by position": vue(
    `${NEXT}<p v-for="(one, i) in ${PAGE}">{{ one.name }} <input persist v-model.number="counts[from + i]"></p><output>{{ ${SUM} }}</output>`,
    BY_ID.replace(/counts: .*/, "counts: [1, 1, 1, 1] }"),
  ),
  Alpine: {
    ...libraries.Alpine,
    body: `<main x-data='${BY_ID}'>${NEXT}<template x-for="one in ${PAGE}" :key="one.id"><p><b x-text="one.name"></b><input persist x-model.number="counts[one.id]"></p></template><output x-text="${SUM}"></output></main>`,
  },
  AngularJS: {
    ...libraries.AngularJS,
    body: `<main ng-app="a" ng-controller="c"><button id="next" ng-click="from = 2 - from">Next</button>
<p ng-repeat="one in ${PAGE}">{{ one.name }} <input persist type="number" ng-model="counts[one.id]"></p><output>{{ total() }}</output></main>`,
    code: `angular.module("a", []).controller("c", function ($scope) { const { counts } = Object.assign($scope, ${BY_ID}); $scope.total = () => ${SUM} })`,
  },
};
for (const [name, library] of Object.entries(byId)) {
  test(`a total counts the values that ${name} holds under a number`, async ({ app, page }) => {
    const { doc, saved } = await start(app, page, library);
    await enter(page, 0, "20");
    await page.click("#next");
    await enter(page, 1, "300");
    await page.click("output");
    const source = await saved();
    for (const query of ["?editmode=false", "?editmode=true"]) {
      await visit(page, doc, query);
      await expect(page.locator("output")).toHaveText("322");
      await expect(page.locator("main p")).toHaveText([/Tea/, /Rice/]);
    }
    expect(doc.read()).toBe(source);
    doc.replace(">300<", ">400<");
    await expect(page.locator("output")).toHaveText("422");
    await page.click("#next");
    await expect(page.locator("main input").nth(1)).toHaveValue("400");
  });
}

test("a total is a question mark until the library has a value that only a search finds", async ({ app, page }) => {
  const rows = "items.filter(({ name }) => name.includes(sought)).slice(0, 2)";
  const body = `<input id="sought" v-model="sought"><p v-for="one in ${rows}" :key="one.id">{{ one.name }} <input persist v-model.number="counts[one.id]"></p><output>Sum: {{ ${SUM} }}</output>`;
  const { doc, saved } = await start(app, page, vue(body, BY_ID.replace("from: 0", 'sought: ""')));
  await page.locator("#sought").pressSequentially("Jam");
  await enter(page, 1, "300");
  await page.click("output");
  await saved();
  await visit(page, doc);
  await expect(page.locator("output")).toHaveText("Sum: ?");
  await expect(page.getByRole("alert")).toContainText("Jam: 300");
  await page.locator("#sought").pressSequentially("Jam");
  await expect(page.locator("output")).toHaveText("Sum: 303");
});
