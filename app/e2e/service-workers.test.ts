// A page's service worker may answer from its cache. The page still follows its files, and saves.
import { expect, html, plain, test, visit } from "./fixtures.ts";
import { typeIn } from "./template-libraries.ts";

const WORKER = `sloppy = true;
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => event.respondWith(event.request.url.endsWith("/made-up.json") ? new Response("From the worker") :
  caches.open("all").then(async (cache) => (await cache.match(event.request)) ?? (await cache.add(event.request), cache.match(event.request)))));`;
const BODY = `<p id="text" editable>One</p><script src="app.js"></script><script>navigator.serviceWorker.register("sw.js")</script>`;

for (const [name, make] of Object.entries({ plain, "self-saving": html })) {
  test(`a ${name} page`, async ({ app, page }) => {
    app.file("n/sw.js", WORKER);
    app.file("n/app.js", "window.version = 1");
    const doc = await app.open("n/a.html", make(BODY));
    await visit(page, doc);
    await page.waitForFunction("navigator.serviceWorker.controller");
    await visit(page, doc);
    expect(await page.evaluate("fetch('made-up.json').then((answer) => answer.text())")).toBe("From the worker");
    doc.replace("One", "Two");
    await expect(page.locator("#text")).toHaveText("Two");
    app.file("n/app.js", "window.version = 2");
    await page.waitForFunction("window.version === 2");
    await expect(page.locator("#text")).toHaveText("Two");
    if (make === plain) return;
    await typeIn(page, "#text", " three");
    await expect.poll(() => doc.read()).toContain(">Two three<");
  });
}
