import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { html, visit } from "../fixtures.ts";
import { bench, row, sample, spread, timed } from "./measure.ts";
import { shapes, sized } from "./pages.ts";

bench("Export of a page with a stylesheet, a script and ten images of its own size", async ({ app, page }) => {
  row("", "command", "clay.export()", "the result");
  for (const bytes of [1e5, 1e6]) {
    const images = Array.from({ length: 10 }, (_, i) => `${i}.png`);
    for (const name of images) app.file(`${bytes}/${name}`, randomBytes(bytes));
    app.file(`${bytes}/style.css`, ".note { color: gray; margin: 0 }\n".repeat(bytes / 300));
    app.file(`${bytes}/code.js`, 'document.title = "North ridge";\n'.repeat(bytes / 300));
    const body = images.map((name) => `<img alt="" src="${name}">`).join("\n") + shapes.paragraphs(bytes);
    const head = '<link rel="stylesheet" href="style.css"><script src="code.js"></script>';
    const doc = await app.open(`${bytes}/page.html`, html(body, { head }));
    await visit(page, doc);
    const out = join(app.home, "out.html");
    const command = await sample(10, () => timed(() => app.run("export", doc.path, "--force", "-o", out)));
    const inPage = await sample(10, () => timed(() => page.evaluate("clay.export()")));
    row(sized(bytes), spread(command), spread(inPage), `${(statSync(out).size / 1e6).toFixed(1)} MB`);
  }
});
