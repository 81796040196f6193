// Keys that are typed while the page reloads arrive in their field, in order.
import type { Route } from "@playwright/test";
import { caretAfter, expect, html, plain, test, visit } from "./fixtures.ts";

const places = [
  { name: "a persist field", make: html, body: '<textarea id="text" persist>One</textarea>', isSaved: true },
  { name: "an editable", make: html, body: '<p id="text" editable>One</p>', isSaved: true },
  { name: "a plain page's field", make: plain, body: '<textarea id="text">One</textarea>' },
  { name: "Edit text", make: plain, body: '<p id="text">One</p>', isSaved: true, key: "e" },
  { name: "the ask panel", make: plain, body: "<p>Text</p>", key: "j" },
];

for (const { name, make, body, isSaved, key } of places) {
  test(name, async ({ app, page }) => {
    app.file("n/slow.js", "");
    const scripts = '<script>window.version = 1</script><script src="slow.js"></script>';
    const doc = await app.open("n/a.html", make(body + scripts));
    await visit(page, doc);
    const text = key === "j" ? page.getByPlaceholder("What do you want?") : page.locator("#text");
    if (key) await page.keyboard.press(`Control+${key}`);
    if (key === "e") await expect(page.getByRole("switch", { name: "Edit text" })).toBeChecked();
    if (key === "j") await text.fill("One");
    await text.click();
    if (key === "e") await caretAfter(page, "#text");
    else await page.keyboard.press("End");

    const loading = new Promise<Route>((resolve) => page.route("**/slow.js", resolve));
    doc.replace("version = 1", "version = 2");
    const route = await loading;
    await expect.poll(() => page.evaluate("window.version")).toBe(2);
    await page.keyboard.type(" twx");
    await page.keyboard.press("Backspace");
    await route.continue();
    await page.keyboard.type("o three", { delay: 20 });
    const shown = () => text.evaluate((element: HTMLTextAreaElement) => element.value ?? element.textContent);
    await expect.poll(shown).toBe("One two three");
    if (isSaved) await expect.poll(() => doc.read()).toContain(">One two three<");
  });
}
