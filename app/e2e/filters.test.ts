// A script that takes the file's own rows out may only be filtering them, or may have deleted them.
import { expect, html, test, visit } from "./fixtures.ts";

const LIST = `<ul id="list"><li><input type="checkbox" persist checked>Pear</li><li><input type="checkbox" persist>Apple</li><li><input type="checkbox" persist>Fig</li></ul>`;
const REMEMBERS = `let rows = [...list.children]; const isOpen = (row) => !row.firstChild.checked;`;
const ALL = ["Pear", "Apple", "Fig"];

const cases: Record<string, { code: string; buttons: Record<string, string>; rows: string[] }> = {
  "a category with no rows": {
    code: REMEMBERS,
    buttons: { All: "list.replaceChildren(...rows)", Frozen: "list.replaceChildren()" },
    rows: ALL,
  },
  "a filter that says it found nothing": {
    code: REMEMBERS,
    buttons: { All: "list.replaceChildren(...rows)", Frozen: "list.innerHTML = '<li>None</li>'" },
    rows: ALL,
  },
  "a filter named Cleared": { code: REMEMBERS, buttons: { Cleared: "list.replaceChildren(rows[0])" }, rows: ALL },
  "rows that are read anew and written back": {
    code: REMEMBERS,
    buttons: { Archive: "list.replaceChildren(...[...list.children].filter(isOpen))" },
    rows: ["Apple", "Fig"],
  },
  "rows that no script has remembered": {
    code: "",
    buttons: { Reset: "list.innerHTML = '<li>Pear</li>'" },
    rows: ["Pear"],
  },
  "a list that the load only counts, and a button empties": {
    code: "document.title = list.children.length",
    buttons: { Checkout: "list.innerHTML = ''" },
    rows: [],
  },
  "a row that goes to another list": {
    code: REMEMBERS,
    buttons: { Draw: "won.innerHTML = '<li>Pear</li>'; list.replaceChildren(...rows.slice(1))" },
    rows: ["Apple", "Fig", "Pear"],
  },
  "ticked rows that are cleared while a filter hides them": {
    code: REMEMBERS,
    buttons: {
      Open: "list.replaceChildren(...rows.filter(isOpen))",
      "Clear done": "rows = rows.filter(isOpen); list.replaceChildren(...rows)",
    },
    rows: ["Apple", "Fig"],
  },
};

for (const [name, { code, buttons, rows }] of Object.entries(cases)) {
  test(name, async ({ app, page }) => {
    const controls = Object.entries(buttons).map(([label, run]) => `<button onclick="${run}">${label}</button>`);
    const doc = await app.open(
      "n/a.html",
      html(`${controls.join("")}${LIST}<ol id="won"></ol><script>${code}</script>`),
    );
    await visit(page, doc);
    for (const label of Object.keys(buttons)) await page.getByRole("button", { name: label, exact: true }).click();
    await page.evaluate("clay.save()");
    await visit(page, doc);
    await expect(page.locator("li")).toHaveText(rows);
  });
}

test("the steps of a form that shows one at a time all stay, with what was typed", async ({ app, page }) => {
  const step = (name: string) => `<fieldset><legend>${name}</legend><input persist><button>Next</button></fieldset>`;
  const code = `const steps = [...document.querySelectorAll("fieldset")]; let at = 0; steps[1].remove(); steps[2].remove();
    onclick = ({ target }) => target.matches("button") && steps[at].replaceWith(steps[++at])`;
  const source = html(
    `<main><h1>Trip</h1>${["Who", "Where", "When"].map(step).join("")}</main><script>${code}</script>`,
  );
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  for (const text of ["Ann", "Rome"]) {
    await page.locator("main input").pressSequentially(text);
    await page.getByRole("button", { name: "Next" }).click();
  }
  await page.evaluate("clay.save()");
  expect(doc.read()).toBe(
    source.replace("persist>", 'persist value="Ann">').replace("persist>", 'persist value="Rome">'),
  );
});
