// One small app, written for each library that takes its template from the page's markup.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { App } from "./app.ts";
import { expect, html, visit } from "./fixtures.ts";

const DATA = `{ n: 0, open: false, items: ["a"] }`;
const ADD = `items.push('b' + items.length)`;
const NOTE = `<p id="note" editable>\n    Note\n  </p>`;
const HIDDEN = `<p id="more" editable>More</p>`;
const FIELD = `<input id="field" persist>`;

/** As Vue and its kin spell it. */
const vueLike = (root: string) => `<main id="app" ${root}>
  <button id="count" @click="n++">Count</button><button id="toggle" @click="open = !open">Toggle</button>
  <button id="add" @click="${ADD}">Add</button><button id="pop" @click="items.pop()">Pop</button>
  <p id="sum" :title="n" :class="open ? 'open' : 'shut'">Sum: <b>{{ n }}</b> of {{ items.length }}</p>
  <p id="shut" v-show="!open">Shut</p>
  <section v-if="open">${HIDDEN}</section><aside v-else>Less</aside>
  <div><h2>{{ items.length }} rows</h2>${NOTE}${FIELD}</div>
  <ul><li v-for="item in items">{{ item }} <i editable>row</i></li></ul>
</main>`;

/** For a library that has no events of its own. */
const listeners = (draw: string) => `document.onclick = ({ target: { id } }) => {
  if (id === "count") data.n++; else if (id === "toggle") data.open = !data.open;
  else if (id === "add") data.${ADD.replace("items.length", "data.items.length")}; else if (id === "pop") data.items.pop(); else return;
  ${draw} }`;
const BUTTONS = `<button id="count">Count</button><button id="toggle">Toggle</button><button id="add">Add</button><button id="pop">Pop</button>`;

export const libraries = {
  AngularJS: {
    file: "angular/angular.js",
    body: `<main id="app" ng-app ng-init="n = 0; open = false; items = ['a']">
  <button id="count" ng-click="n = n + 1">Count</button><button id="toggle" ng-click="open = !open">Toggle</button>
  <button id="add" ng-click="${ADD}">Add</button><button id="pop" ng-click="items.pop()">Pop</button>
  <p id="sum" title="{{n}}" ng-class="open ? 'open' : 'shut'">Sum: <b ng-bind="n"></b> of {{items.length}}</p>
  <p id="shut" ng-hide="open">Shut</p>
  <section ng-if="open">${HIDDEN}</section><aside ng-if="!open">Less</aside>
  <div><h2><ng-pluralize count="items.length" when="{one: '{} rows', other: '{} rows'}"></ng-pluralize></h2>${NOTE}${FIELD}</div>
  <ul><li ng-repeat="item in items">{{item}} <i editable>row</i></li></ul>
</main>`,
    code: "",
  },
  Vue: {
    file: "vue/dist/vue.global.prod.js",
    body: vueLike(""),
    code: `Vue.createApp({ data: () => (${DATA}) }).mount("#app")`,
  },
  "Vue 2": { file: "vue2/dist/vue.min.js", body: vueLike(""), code: `new Vue({ el: "#app", data: ${DATA} })` },
  "petite-vue": {
    file: "petite-vue/dist/petite-vue.iife.js",
    body: vueLike("v-scope"),
    code: `PetiteVue.createApp(${DATA}).mount()`,
  },
  Alpine: {
    file: "alpinejs/dist/cdn.js",
    body: `<main id="app" x-data='${DATA}'>
  <button id="count" @click="n++">Count</button><button id="toggle" @click="open = !open">Toggle</button>
  <button id="add" @click="${ADD}">Add</button><button id="pop" @click="items.pop()">Pop</button>
  <p id="sum" :title="n" :class="open ? 'open' : 'shut'">Sum: <b x-text="n"></b> of <b x-text="items.length"></b></p>
  <p id="shut" x-show="!open">Shut</p>
  <template x-if="open"><section>${HIDDEN}</section></template><template x-if="!open"><aside>Less</aside></template>
  <div><h2><span x-text="items.length"></span> rows</h2>${NOTE}${FIELD}</div>
  <ul><template x-for="item in items"><li><span x-text="item"></span> <i editable>row</i></li></template></ul>
</main>`,
    code: "",
  },
  Knockout: {
    file: "knockout/build/output/knockout-latest.js",
    body: `<main id="app">
  <button id="count" data-bind="click: () => n(n() + 1)">Count</button><button id="toggle" data-bind="click: () => open(!open())">Toggle</button>
  <button id="add" data-bind="click: () => items.push('b' + items().length)">Add</button><button id="pop" data-bind="click: () => items.pop()">Pop</button>
  <p id="sum" data-bind="attr: { title: n }, css: open() ? 'open' : 'shut'">Sum: <b data-bind="text: n"></b> of <!-- ko text: items().length --><!-- /ko --></p>
  <p id="shut" data-bind="hidden: open">Shut</p>
  <section data-bind="if: open">${HIDDEN}</section><!-- ko ifnot: open --><aside>Less</aside><!-- /ko -->
  <div><h2><span data-bind="text: items().length"></span> rows</h2>${NOTE}${FIELD}</div>
  <ul data-bind="foreach: items"><li><span data-bind="text: $data"></span> <i editable>row</i></li></ul>
</main>`,
    code: `ko.applyBindings({ n: ko.observable(0), open: ko.observable(false), items: ko.observableArray(["a"]) }, app)`,
  },
  tinybind: {
    file: "tinybind/dist/tinybind.js",
    body: `<main id="app">
  ${BUTTONS}
  <p id="sum" rv-title="d.n" rv-class-open="d.open" rv-class-shut="d.open | not">Sum: <b rv-text="d.n"></b> of { d.items | size }</p>
  <p id="shut" rv-hide="d.open">Shut</p>
  <section rv-if="d.open">${HIDDEN}</section><aside rv-if="d.open | not">Less</aside>
  <div><h2>{ d.items | size } rows</h2>${NOTE}${FIELD}</div>
  <ul><li rv-each-item="d.items">{ item } <i editable>row</i></li></ul>
</main>`,
    code: `const data = ${DATA}; tinybind.formatters.size = (list) => list.length; tinybind.bind(app, { d: data }); ${listeners("")}`,
  },
  Mustache: {
    file: "mustache/mustache.js",
    body: `<main id="app">
  ${BUTTONS}
  <p id="sum" title="{{n}}" class="{{#open}}open{{/open}}{{^open}}shut{{/open}}">Sum: <b>{{n}}</b> of {{items.length}}</p>
  {{^open}}<p id="shut">Shut</p><aside>Less</aside>{{/open}}
  {{#open}}<section>${HIDDEN}</section>{{/open}}
  <div><h2>{{items.length}} rows</h2>${NOTE}${FIELD}</div>
  <ul>{{#items}}<li>{{.}} <i editable>row</i></li>{{/items}}</ul>
</main>`,
    code: `const data = ${DATA}, template = app.innerHTML, draw = () => (app.innerHTML = Mustache.render(template, data)); draw(); ${listeners("draw()")}`,
  },
};

export const codeOf = (file: string) => readFileSync(join(import.meta.dirname, "node_modules", file), "utf8");

export const GONE = "will be gone after a reload";
/** Beside the library's part, the page keeps a list in its DOM. */
const OWN_LIST = `<ol id="own"></ol><button id="append" onclick="own.insertAdjacentHTML('beforeend', '<li>x</li>')">Append</button>`;

export async function start(app: App, page: Page, { file, body, code }, query = "") {
  app.file("n/library.js", codeOf(file));
  const source = html(`${body}\n${OWN_LIST}\n<script src="library.js"></script><script>${code}</script>`);
  const doc = await app.open("n/a.html", source);
  await visit(page, doc, query);
  const saved = async () => {
    expect(await page.evaluate("clay.save()")).toMatchObject({ ok: true });
    return doc.read();
  };
  return { doc, source, saved };
}

export async function typeIn(page: Page, selector: string, text: string) {
  await page.click(selector);
  await page.keyboard.press("End");
  await page.keyboard.type(text);
}

export const vue = (body: string, data: string) => ({
  ...libraries.Vue,
  body: `<main id="app">${body}</main>`,
  code: `Vue.createApp({ data: () => (${data}) }).mount("#app")`,
});
