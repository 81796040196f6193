// Random work on a list while a filter hides some of its rows. The script's own data says what the file should have.
import type { Page } from "@playwright/test";
import type { App } from "./app.ts";
import { expect, html, test, visit } from "./fixtures.ts";

const NAMES = ["Pear", "Apple", "Fig", "Plum", "Lime", "Date"];
const row = (name: string, done: string) =>
  `<li><input type="checkbox" persist${done}><span>${name}</span><button class="delete">×</button></li>`;
const ROWS = NAMES.map((name, i) => row(name, i % 3 ? "" : " checked")).join("\n");
const MARKUP = `(name, done) => '${row("' + name + '", "' + (done ? ' checked' : '') + '")}'`;

const FROM_OBJECTS = `const nameOf = (one) => one.name, isDone = (one) => one.done, tick = (one, done) => (one.done = done);
const make = (name) => ({ name, done: false }), markup = ${MARKUP};
const draw = () => (list.innerHTML = all.filter(shows).map((one) => markup(one.name, one.done)).join(""));`;
const FROM_NODES = `let all = [...list.children];
const nameOf = (one) => one.children[1].textContent, isDone = (one) => one.firstChild.checked, tick = (one, done) => (one.firstChild.checked = done);
const make = (name) => { const ul = document.createElement("ul"); ul.innerHTML = (${MARKUP})(name, false); return ul.firstChild };`;

const READ = `let all = [...list.children].map((li) => ({ name: li.children[1].textContent, done: li.firstChild.checked }));`;

const scripts = {
  "holds the rows": `${FROM_NODES} const draw = () => list.replaceChildren(...all.filter(shows));`,
  "reads the rows into objects": `${READ} ${FROM_OBJECTS}`,
  "draws them again at once, with a class": `${READ} ${FROM_OBJECTS.replace("<li>", `<li class="' + (done ? "done" : "") + '">`)} addEventListener("DOMContentLoaded", draw);`,
  "marks what a search has found": `${READ} ${FROM_OBJECTS.replace("markup(one.name", `markup(one.name.replace(document.getElementById("find").value || "§", "<mark>$$&</mark>")`)}`,
  "draws a moment after a search": `${READ} ${FROM_OBJECTS} let timer; addEventListener("DOMContentLoaded", () => (document.getElementById("find").oninput = () => { clearTimeout(timer); timer = setTimeout(() => { timer = 0; draw() }, 30) }));
window.isBusy = () => timer;`,
  "has links for its filters": `${READ} ${FROM_OBJECTS} document.querySelector("nav").innerHTML = ["All", "Open", "Done"].map((name) => '<a role="button" href="#/' + name + '">' + name + "</a> ").join("");
onhashchange = () => { view = location.hash.slice(2) || "All"; draw() }; window.isBusy = () => view !== (location.hash.slice(2) || "All");`,
  "appends the rows one by one": `${FROM_NODES} const draw = () => { list.innerHTML = ""; for (const li of all.filter(shows)) list.append(li) };`,
};

const CONTROLS = `<input id="find" type="search" placeholder="Search"><nav><button>All</button><button>Open</button><button>Done</button></nav>
<form id="form"><input id="text" placeholder="New item"><button>Add</button></form>
<p><button>Sort</button><button>Undo</button><button>Check all</button><button>Uncheck all</button><button>Clear done</button><button>Clear all</button></p>`;
const APP = `let view = "All", undo;
const shows = (one) => nameOf(one).toLowerCase().includes(document.getElementById("find").value) && view !== (isDone(one) ? "Open" : "Done");
const itemAt = (node) => all.find((one) => nameOf(one) === node.closest("li").children[1].textContent);
const actions = {
  Sort: () => all.sort((a, b) => nameOf(a).localeCompare(nameOf(b))),
  Undo: () => { if (undo) all.splice(undo[0], 0, undo[1]); undo = null },
  "Check all": () => all.forEach((one) => tick(one, true)),
  "Uncheck all": () => all.forEach((one) => tick(one, false)),
  "Clear done": () => (all = all.filter((one) => !isDone(one))),
  "Clear all": () => (all = []),
  "×": (target) => { const i = all.indexOf(itemAt(target)); undo = [i, ...all.splice(i, 1)] },
};
document.addEventListener("click", ({ target }) => {
  if (!target.matches("button") || target.form) return;
  if (target.closest("nav")) view = target.textContent; else actions[target.textContent](target);
  draw();
});
list.onchange = ({ target }) => { tick(itemAt(target), target.checked); draw() };
document.getElementById("find").oninput = draw;
form.onsubmit = (event) => { event.preventDefault(); all.push(make(text.value)); text.value = ""; draw() };
window.state = () => all.map((one) => nameOf(one) + (isDone(one) ? "+" : ""));`;

async function open(app: App, page: Page, code: string, rows = ROWS) {
  const doc = await app.open(
    "n/a.html",
    html(`${CONTROLS}<ul id="list">\n${rows}\n</ul><script>${code}\n${APP}</script>`),
  );
  await visit(page, doc);
  return doc;
}

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

for (const [name, code] of Object.entries(scripts)) {
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 3); seed++) {
    test(`a script that ${name}, seed ${seed}`, async ({ app, page }) => {
      const doc = await open(app, page, code);
      let state = seed * 7919;
      const pick = <T>(choices: T[]) => {
        state = (state * 48271) % 2147483647;
        return choices[state % choices.length];
      };
      const steps: string[] = [];
      const look = async (step: string) => {
        if (step.length < 2) for (const key of ["End", step || "Backspace"]) await page.locator("#find").press(key);
        else await press(page, step);
        await page.waitForFunction("!window.isBusy?.()");
      };
      for (let round = 0; round < 3; round++) {
        const filter = pick(["Open", "Done", "p", "e"]);
        steps.push(`[${filter}]`);
        if (seed % 2) await press(page, "All");
        await look(filter);
        for (let count = 0; count < 3; count++) {
          const step = pick([
            "×",
            "×",
            "tick",
            "tick",
            "add",
            "Sort",
            "Undo",
            "Undo",
            "Check all",
            "Uncheck all",
            "Clear done",
            ...(round === 2 ? ["Clear all"] : []),
          ]);
          const shown = pick(await page.locator("li").all());
          steps.push(`${step} ${/×|tick/.test(step) ? await shown?.textContent() : ""}`);
          if (step === "×" || step === "tick") await shown?.locator(step === "×" ? "button" : "input").click();
          else if (step !== "add") await press(page, step);
          else {
            await page.locator("#text").pressSequentially(`${pick(["Peach", "Kiwi"])} ${"abc"[round]}${"xyz"[count]}`);
            await page.keyboard.press("Enter");
          }
        }
        const isLifted = pick([true, false]);
        if (isLifted) await look(filter.length > 1 ? "All" : "");
        steps.push(isLifted ? "[all]" : "[reload]");
        const rows = () => page.evaluate("state().join()");
        const expected = await rows();
        await page.evaluate("clay.save()");
        await visit(page, doc);
        expect(await rows(), steps.join(", ")).toBe(expected);
        expect(
          doc
            .read()
            .split("<script")[0]
            .match(/<template.*|<mark>/g),
          steps.join(", "),
        ).toBeNull();
      }
    });
  }
}

test("a row that is added behind a filter that nothing can turn off is back after a load, and saved once it shows", async ({
  app,
  page,
}) => {
  const later = "const draw = () => Promise.resolve().then(() => list.replaceChildren(...all.filter(shows)));";
  const doc = await open(app, page, `${FROM_NODES} ${later}`);
  await press(page, "Done");
  await page.locator("#text").pressSequentially("Kiwi\n");
  await expect.poll(() => doc.read()).toContain(">Kiwi</template>");
  await visit(page, doc);
  await expect.poll(() => doc.read().match(/Kiwi.{4}/g)).toEqual(["Kiwi</sp"]);
  await visit(page, doc);
  await expect(page.getByText("Kiwi")).toHaveCount(1);
});

test("a filter that hides nothing yet, or the only row, deletes nothing", async ({ app, page }) => {
  const doc = await open(app, page, scripts["reads the rows into objects"], row("Fig", ""));
  await press(page, "Open");
  await page.getByRole("checkbox").click();
  await page.evaluate("clay.save()");
  await visit(page, doc);
  expect(await page.evaluate("state()")).toEqual(["Fig+"]);
});
