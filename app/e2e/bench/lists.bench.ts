import { html } from "../fixtures.ts";
import { bench, ratio, row, sample, spread, timed } from "./measure.ts";

const CODE = `const items = [];
const draw = () => { list.innerHTML = items.map(({ name, cost }) => "<li><b>" + name + "</b> " + cost + "</li>").join(""); total.textContent = items.reduce((sum, { cost }) => sum + cost, 0) };
go.onclick = () => { items.push({ name: what.value, cost: Number(cost.value) }); what.value = cost.value = ""; draw() }; draw()`;
const nameOf = (i) => `Item ${i.toString(36).replace(/\d/g, (digit) => "ABCDEFGHIJ"[digit])}`;

function pageWith(names, hasSteps) {
  const entries = names.map((name, at) => {
    const fill = [
      ["input #what", name],
      ["input #cost", "1"],
    ];
    return `<template clay-steps>${JSON.stringify({ steps: [{ do: "click", on: "button #go", fill, at }], to: [name] })}</template>`;
  });
  const rows = names.map((name) => `<li clay-after="0"><b>${name}</b> 1</li>`).join("");
  const list = hasSteps ? `<ul id="list" clay-steps="load">${rows}</ul>` : '<ul id="list"></ul>';
  const code = hasSteps ? CODE : CODE.replace("[]", JSON.stringify(names.map((name) => ({ name, cost: 1 }))));
  const body = `<input id="what"><input id="cost"><button id="go">Add</button>${list}<p id="total"></p><script>${code}</script>`;
  return html(body, { head: hasSteps ? entries.join("\n") : "" });
}

bench("Lists in memory", async ({ app, page }) => {
  row("rows", "by their steps", "in the script", "longer");
  for (const count of [20, 200, 2000]) {
    const names = Array.from({ length: count }, (_, i) => nameOf(i));
    const times = [];
    for (const hasSteps of [true, false]) {
      const doc = await app.open(`n/${count}-${hasSteps}.html`, pageWith(names, hasSteps));
      const load = async () => {
        await page.goto(doc.url);
        await page.waitForFunction(`total.textContent === "${count}"`, undefined, { timeout: 120_000 });
      };
      times.push(await sample(count > 200 ? 1 : 7, () => timed(load)));
    }
    row(count, ...times.map(spread), ratio(times[0], times[1]));
  }
});
