import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openMarked, pasteInPage } from "./editing.ts";
import { expect, test } from "./fixtures.ts";

const folder = process.env.CLIPBOARDS;

/** `CLIPBOARDS=FOLDER` pastes each `.html` file in it, and writes the result beside it as `.pasted` for reading. */
test("real clipboards keep their words, and leave plain, sound markup", async ({ app, page }) => {
  test.skip(!folder, "Set CLIPBOARDS to a folder of clipboards' HTML.");
  test.setTimeout(600_000);
  const { region } = await openMarked(app, page, "<div editable><p>|<br></p></div>");
  const names = readdirSync(folder as string, { recursive: true, encoding: "utf8" });
  for (const name of names.filter((each) => each.endsWith(".html"))) {
    const path = join(folder as string, name);
    const html = readFileSync(path, "utf8");
    await page.evaluate(pasteInPage, { html });
    const { wanted, letters, markup, reparsed } = await region.evaluate(async (region, html) => {
      const parse = (markup: string) => new DOMParser().parseFromString(markup, "text/html").body;
      const source = parse(html);
      const bullets = 'p[style*="mso-list"] [style*="Ignore" i]';
      for (const unseen of source.querySelectorAll(`style, script, svg, [style*="display:none"], ${bullets}`))
        unseen.remove();
      // Pictures are stored first.
      for (let i = 0; i < 100 && region.innerHTML === "<p><br></p>"; i++) await new Promise((go) => setTimeout(go, 20));
      const [wanted, letters] = [source, region].map(({ textContent }) => textContent.replace(/\s/g, ""));
      return { wanted, letters, markup: region.innerHTML, reparsed: parse(`<body>${region.innerHTML}`).innerHTML };
    }, html);
    writeFileSync(`${path}.pasted`, markup);
    expect.soft(letters, name).toBe(wanted);
    expect.soft(reparsed, name).toBe(markup);
    expect.soft(markup, name).not.toMatch(/<\w+ [^>]*style=|<span|<font|<div|src="(data|file):/);
    await page.keyboard.press("ControlOrMeta+z");
    expect(await region.innerHTML(), name).toBe("<p><br></p>");
  }
});
