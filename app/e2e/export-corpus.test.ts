// Exports real pages, and compares each from disk with the page as it is served. CORPUS is as in corpus.test.ts.
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "@playwright/test";
import { App } from "./app.ts";
import { test as base, expect, stayOnThisMachine } from "./fixtures.ts";

const corpus = process.env.CORPUS ?? "";
const names = corpus ? readFileSync(join(corpus, "pages.txt"), "utf8").trim().split("\n") : [];

const test = base.extend<object, { shared: App }>({
  shared: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const app = new App();
      await app.start();
      await use(app);
      await app.dispose();
    },
    { scope: "worker" },
  ],
});

async function look(browser: Browser, address: string) {
  const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
  await stayOnThisMachine(page.context());
  const errors = new Set<string>();
  const fromDisk: string[] = [];
  const add = (text: string) => errors.add(text.replace(/\b(https?|file|data):\S+/g, "").split("\n")[0]);
  page.on("pageerror", ({ message }) => add(message));
  page.on("console", (said) => said.type() === "error" && !/favicon/.test(said.location().url) && add(said.text()));
  page.on("dialog", (dialog) => dialog.dismiss());
  page.on(
    "request",
    (asked) => asked.url().startsWith("file:") && asked.url() !== address && fromDisk.push(asked.url()),
  );
  await page.goto(address);
  // A loader asks for its modules after the load event. A shared worker's request never seems to end.
  await page.waitForLoadState("networkidle", { timeout: 5000 }).catch(() => {});
  let picture = await shoot(page);
  for (let tries = 0, last = ""; picture !== last && tries < 4; tries++) [last, picture] = [picture, await shoot(page)];
  return { page, errors, fromDisk, picture };
}

const shoot = async (page: Page) => (await page.screenshot({ animations: "disabled" })).toString("base64");

/** The share of pixels that differ. */
const difference = (page: Page, pictures: string[]) =>
  page.evaluate(async (pictures) => {
    const [a, b] = await Promise.all(
      pictures.map(async (picture) => {
        const image = await createImageBitmap(new Blob([Uint8Array.from(atob(picture), (c) => c.charCodeAt(0))]));
        const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
        canvas?.drawImage(image, 0, 0);
        return new Uint32Array(canvas?.getImageData(0, 0, image.width, image.height).data.buffer as ArrayBuffer);
      }),
    );
    return a.filter((pixel, i) => pixel !== b[i]).length / a.length;
  }, pictures);

for (const name of names) {
  test(`${name} is the same from disk`, async ({ shared: app, browser }, info) => {
    const folder = name.split("/")[0];
    if (!existsSync(join(app.home, folder))) cpSync(join(corpus, folder), join(app.home, folder), { recursive: true });
    await app.run("open", "--no-browser", join(app.home, folder));
    // Before any tab has loaded it, which would tell the app of its files.
    const out = join(app.home, `${name.replaceAll("/", "-")}`);
    const report = await app.run("export", name, "-o", out);
    const served = await look(browser, `${(await app.open(name)).url}?editmode=false`);
    await served.page.close();
    const exported = await look(browser, pathToFileURL(out).href);
    const differs =
      served.picture === exported.picture ? 0 : await difference(exported.page, [served.picture, exported.picture]);
    await exported.page.close();
    for (const [kind, { picture }] of Object.entries({ served, exported }))
      if (differs > 0.02) writeFileSync(info.outputPath(`${kind}.png`), picture, "base64");
    expect(
      {
        errors: [...exported.errors].filter((error) => !served.errors.has(error)),
        fromDisk: exported.fromDisk,
        differs: differs > 0.02 && differs,
      },
      report,
    ).toEqual({ errors: [], fromDisk: [], differs: false });
  });
}
