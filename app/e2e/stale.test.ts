// A plain page reloads when its scripts have read what changed, and only then.
import { caretAfter, expect, plain, reloadsOf, test, visit } from "./fixtures.ts";

const source = plain(`<p id="prose" title="a">Prose</p><ul id="other"><li>Other</li></ul>
<div id="markdown" hidden>*old*</div><textarea id="area" hidden>first</textarea><a id="link" href="one.html" data-n="1" data-m="1">link</a>
<table id="costs"><tr><td>10</td></tr><tr><td>20</td></tr></table>
<ol id="rows"><li class="row">Ann</li><li class="row">Bob</li><li>Eve</li></ol><dl id="terms"><dt>a</dt></dl>
<output id="out"></output><canvas id="chart"></canvas>
<script>
  for (const row of document.querySelectorAll("#rows .row")) row.addEventListener("click", () => (document.title = row.className));
  let sum = 0, count = 0;
  document.ondblclick = () => document.querySelector("a") && document.documentElement.outerHTML;
  for (const row of costs.rows) sum += Number(row.cells[0].firstChild.data);
  for (let term = terms.firstChild; term; term = term.nextSibling) count++;
  const later = () => [area.value.toUpperCase(), link.getAttribute("data-n"), link.href.split("/").pop(), !!document.getElementById("extra"), link.classList.contains("seen")];
  setTimeout(() => (out.textContent = [markdown.textContent.replaceAll("*", "").toUpperCase(), sum, count, document.querySelectorAll(".row").length, later()]), 50);
</script>`);

test("a change of what scripts have read reloads the page", async ({ app, page }) => {
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  for (const [from, to, shown] of [
    ["*old*", "*new*", "NEW,30,1,2,FIRST,1,one.html,false"],
    [">20<", ">25<", "NEW,35,"],
    ["</table>", "<tr><td>5</td></tr></table>", "NEW,40,"],
    ["<tr><td>10</td></tr>", "", "NEW,30,"],
    ["</dl>", "<dd>b</dd></dl>", ",30,2,"],
    ["<li>Eve", '<li class="row">Eve', ",2,3,"],
    ['<li class="row">Ann</li>', "", ",2,2,"],
    [">first<", ">second<", "SECOND"],
    ['data-n="1"', 'data-n="2"', "SECOND,2"],
    ["one.html", "two.html", "two.html"],
    ["<output", '<hr id="extra"><output', "true"],
    ['id="link"', 'id="link" class="seen"', "true,true"],
    ["</ol>", '<li class="row new">Zoe</li></ol>', ",2,3,"],
  ]) {
    await expect(page.locator("#out")).not.toBeEmpty();
    doc.replace(from, to);
    await expect(page.locator("#out"), to).toContainText(shown);
  }
  await page.getByText("Zoe").click();
  await expect(page).toHaveTitle("row new");
});

test("any other change is patched, also once our own panels have read the page", async ({ app, page }) => {
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  const reloads = reloadsOf(page);
  await page.locator("#prose").dblclick({ position: { x: 9, y: 9 } });
  await page.keyboard.press("Control+j");
  await expect(page.getByRole("dialog", { name: "Ask" })).toContainText("Prose");
  for (const [from, to] of [
    [">Prose", ">Verse"],
    ['title="a"', 'title="b" class="lead"'],
    ["</ul>", "<li>More <button>Go</button></li></ul><h2>New</h2>"],
    ["<li>Other</li>", ""],
    ["Ann", "Amy"],
    ['data-m="1"', 'data-m="2"'],
  ]) {
    doc.replace(from, to);
  }
  await expect(page.locator("#link")).toHaveAttribute("data-m", "2");
  // A reload would wait for the person to pause, and the next change with it.
  await page.waitForTimeout(1000);
  expect(reloads()).toBe(0);
});

test("retyping what a script has read reloads once Edit text is off", async ({ app, page }) => {
  const doc = await app.open("n/a.html", source);
  await visit(page, doc);
  await page.keyboard.press("Control+e");
  await expect(page.getByRole("switch")).toBeChecked();
  await page.locator("td").first().click();
  await caretAfter(page, "#costs", "10");
  await page.keyboard.type("0");
  await page.keyboard.press("Escape");
  await expect(page.locator("#out")).toContainText("OLD,120,");
});

test("so does a change of a size, a style or a field that they have read", async ({ app, page }) => {
  const doc = await app.open(
    "n/a.html",
    plain(`<style>:root { --ink: red } #fold { font: 10px/10px serif }</style><p id="prose">Prose</p><div id="fold">a</div>
<div id="bar" style="width: 40%"></div><form id="form"><input name="n" value="5"></form><canvas id="chart" width="20"></canvas><output id="out"></output>
<script>out.textContent = [getComputedStyle(bar).getPropertyValue("--ink"), fold.scrollHeight, bar.style.width, new FormData(form).get("n"),
  chart.getContext("2d").canvas.width, prose.clientWidth > 0, out.offsetTop > 0, document.body.scrollHeight > 0]</script>`),
  );
  await visit(page, doc);
  const reloads = reloadsOf(page);
  doc.replace("Prose", "Two<br>lines");
  await expect(page.locator("#prose br")).toBeAttached();
  for (const [from, to, shown] of [
    ["red", "blue", "blue,"],
    [">a<", ">a<br>b<br>c<", ",30,"],
    ["40%", "70%", ",70%,"],
    ['"5"', '"7"', ",7,"],
    ['"20"', '"25"', ",25,"],
  ]) {
    doc.replace(from, to);
    await expect(page.locator("#out"), to).toContainText(shown);
  }
  await expect.poll(reloads).toBe(5);
});

test("what a script has drawn from places and colours follows them", async ({ app, page }) => {
  const sheet = app.file(
    "n/style.css",
    "#note { color: rgb(1, 1, 1) } main { position: relative } p { margin: 0; font: 10px/10px serif }",
  );
  const doc = await app.open(
    "n/a.html",
    plain(
      `<p>Intro</p><p id="head">Head</p><div><main><p>Text</p><p id="note">Note</p><svg style="position: absolute"><line id="arrow"/></svg></main></div><b id="out"></b>
<script>arrow.setAttribute("y2", note.offsetTop); arrow.setAttribute("stroke", getComputedStyle(note).color);
  const start = head.offsetTop; (onresize = () => (out.textContent = head.offsetTop - start))()</script>`,
      '<link rel="stylesheet" href="style.css">',
    ),
  );
  await visit(page, doc);
  const reloads = reloadsOf(page);
  doc.replace("Intro", "Two<br>lines");
  await expect.soft(page.locator("#out")).toHaveText("10");
  expect(reloads()).toBe(0);
  doc.replace("Text", "Two<br>more");
  await expect.soft(page.locator("#arrow")).toHaveAttribute("y2", "20");
  await visit(page, doc);
  sheet.replace("1, 1, 1", "2, 2, 2");
  await expect(page.locator("#arrow")).toHaveAttribute("stroke", "rgb(2, 2, 2)");
});
