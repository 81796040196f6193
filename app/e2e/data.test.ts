import { caretAfter, expect, html, test, visit } from "./fixtures.ts";

const BODY = `<h1 editable>Plan for today</h1>
<ul editable>
  <li>Milk</li>
</ul>
<script type="application/json" data-rules-name="api" data-rules-version="1">{title:"h1",items:"li[]"}</script>`;

test("a write of data shows at once, merges with typing and is undone alone", async ({ app, page }) => {
  const doc = await app.open("site/list.htmlclay", html(BODY, { root: "" }));
  await visit(page, doc);
  const write = (data: object) =>
    page.evaluate(async (data) => {
      const token = document.documentElement.getAttribute("savetoken") ?? "";
      const headers = { "Content-Type": "application/json", "Save-Token": token };
      return (await fetch(`/_/api${location.pathname}`, { method: "POST", headers, body: JSON.stringify(data) }))
        .status;
    }, data);
  await caretAfter(page, "h1");
  await page.keyboard.type(" and");
  expect(await write({ title: "List for today", items: ["Milk", "Tea"] })).toBe(200);
  await expect(page.locator("li")).toHaveText(["Milk", "Tea"]);
  await page.keyboard.type(" more");
  await expect(page.locator("h1")).toHaveText("List for today and more");
  // This page saves only when it is asked to.
  expect(doc.read()).toBe(html(BODY.replace("Plan", "List").replace("</li>", "</li>\n  <li>Tea</li>"), { root: "" }));

  await page.keyboard.press("Control+s");
  await expect.poll(() => doc.read()).toContain("and more");
  await app.run("undo", doc.path);
  await expect(page.locator("li")).toHaveText(["Milk"]);
  expect(doc.read()).toBe(html(BODY.replace("today", "today and more"), { root: "" }));

  // Where both change one word, the person's stays and the other is offered.
  await page.locator("li").selectText();
  await page.keyboard.type("Cream");
  await write({ items: ["Butter"] });
  await expect.poll(async () => JSON.stringify((await app.status()).files[0].choices)).toContain("Butter");
  await expect(page.locator("ul[editable] li")).toHaveText(["Cream"]);
});
