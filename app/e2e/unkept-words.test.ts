// Words that a script keeps only in memory are in the file all the same.
import { expect, test, visit } from "./fixtures.ts";
import { libraries, start, typeIn, vue } from "./template-libraries.ts";

const piecesIn = (file: string) => [...file.matchAll(/<template clay-entered[="]*>(.*?)</g)].map(([, text]) => text);

const TODOS = `<input id="word" v-model="word" @keyup.enter="items.push(word); word = ''">
<ul><li v-for="(item, i) in items">{{ item }}<button @click="items.splice(i, 1)">×</button></li></ul>`;
const script = (body: string, code: string) => ({ ...libraries.Mustache, body, code });

for (const [name, library] of Object.entries({
  "a library's list": vue(TODOS, `{ word: "", items: [] }`),
  "an interface that a script builds": {
    ...vue("", ""),
    code: `Vue.createApp({ data: () => ({ word: "", items: [] }), template: \`<section>${TODOS}</section>\` }).mount("#app")`,
  },
})) {
  test(name, async ({ app, page }) => {
    const { doc, saved } = await start(app, page, library);
    await typeIn(page, "#word", "Buy quinces\nA mistake\n");
    await typeIn(page, "#word", "Call <Ann>\n");
    await expect(page.getByText("The file keeps your words")).toBeVisible();
    await page.click("li:has-text('mistake') button");
    await expect.poll(async () => piecesIn(await saved()).join()).toBe("Buy quinces,Call &lt;Ann&gt;");
    await visit(page, doc);
    await expect(page.getByText("doesn't show: Buy quinces; Call <Ann>.")).toBeVisible();
    await page.getByRole("button", { name: "Discard them" }).click();
    expect(piecesIn(await saved())).toEqual([]);
  });
}

test("words that the page stores, or only searches for, are not set aside", async ({ app, page }) => {
  const body = `${TODOS}<input id="sought" v-model="sought"><button id="all" @click="sought = ''">All</button>
<p v-for="one in ['Ripe pears', 'Figs'].filter((one) => one.includes(sought))">{{ one }}</p><input id="secret" type="password" v-model="secret" @keyup.enter="shown = secret; secret = ''"><b>{{ shown }}</b>`;
  const code = `Vue.createApp({ data: () => ({ word: "", sought: "", secret: "", shown: "", items: JSON.parse(localStorage.getItem("items") ?? "[]") }),
    watch: { items: { deep: true, handler(items) { setTimeout(() => localStorage.setItem("items", JSON.stringify(items)), 300) } } } }).mount("#app")`;
  const { source, saved } = await start(app, page, { ...vue(body, ""), code });
  await typeIn(page, "#sought", "pears");
  await page.click("#all");
  await typeIn(page, "#secret", "sesame\n");
  await typeIn(page, "#word", "Buy quinces\n");
  await page.waitForFunction("localStorage.items");
  expect(await saved()).toBe(source);
});

test("of a form's texts, only those are kept that the page shows, and no key", async ({ app, page }) => {
  const fields = ["what", "why", "hidden", "token"]
    .map((name) => `<input id="${name}" v-model="now.${name}">`)
    .join("");
  const body = `<form @submit.prevent="items.push(now); now = {}">${fields}<button>Add</button></form>
<p v-for="item in items" @click="item.isOpen = true">{{ item.what }} {{ item.token }}<b v-if="item.isOpen">{{ item.why }}</b></p>`;
  const { saved } = await start(app, page, vue(body, `{ now: {}, items: [] }`));
  for (const [id, text] of Object.entries({ what: "Quinces", why: "For jam", hidden: "private", token: "sesame\n" }))
    await typeIn(page, `#${id}`, text);
  expect(piecesIn(await saved())).toEqual(["Quinces"]);
  await page.getByText("Quinces").click();
  expect(piecesIn(await saved())).toEqual(["Quinces", "For jam"]);
});

test("what a redraw wipes from a field stays in the file", async ({ app, page }) => {
  const body = `<button id="add">Add</button><div id="out"></div>`;
  const code = `const items = ["Tea"], draw = () => (out.innerHTML = "<ul>" + items.map((item) => "<li>" + item + "<input persist></li>").join("") + "</ul>");
    draw(); add.onclick = () => { items.push("Rice"); draw() }`;
  const { saved } = await start(app, page, script(body, code));
  await typeIn(page, "li input", "green");
  await page.click("#add");
  expect(piecesIn(await saved())).toEqual(["green"]);
});

test("a new row that a search hides is set aside, and one that it shows is saved", async ({ app, page }) => {
  const body = `<input id="word"><button id="add">Add</button><input id="sought"><ul id="list"><li>Pear</li><li>Apple</li></ul>`;
  const code = `const items = [...list.children].map((row) => row.textContent);
    const draw = () => (list.innerHTML = items.filter((item) => item.includes(sought.value)).map((item) => "<li>" + item + "</li>").join(""));
    draw(); sought.oninput = draw; add.onclick = () => { items.push(word.value); word.value = ""; draw() }`;
  const { saved } = await start(app, page, script(body, code));
  await typeIn(page, "#sought", "App");
  for (const word of ["Apple pie", "Plum"]) {
    await typeIn(page, "#word", word);
    await page.click("#add");
  }
  const file = await saved();
  expect(piecesIn(file)).toEqual(["Plum"]);
  expect(file).toContain("<li>Pear</li><li>Apple</li><li>Apple pie</li>");
});
