import { expect, html, test, visit } from "./fixtures.ts";

/** Runs in the page: makes a few seeded random changes to the main element of `root`. */
function shuffle(root, seed) {
  const random = (below) => {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    return (seed >>> 8) % below;
  };
  const pick = (list) => list[random(list.length)];
  const words = () => pick(["plain words", "a & b < c", "😀 東京", "\nline\n", "x\u00a0y", '"quoted"', "same", "same"]);
  const snippets = [
    "<section>same</section>",
    "<section>same</section>",
    "<span>one <i>two</i> three</span>",
    "<table><tbody><tr><td><section>cell</section></td></tr></tbody></table>",
    '<svg viewBox="0 0 1 1"><linearGradient></linearGradient><use xlink:href="#a"></use></svg>',
    "<template><section>inside</section></template>",
    "<textarea>\n\ntext</textarea>",
    "<!-- note --><br>",
    `<section id="key${seed}">keyed</section>`,
  ];
  const main = root.querySelector("main");
  for (let changes = 1 + random(4); changes > 0; changes--) {
    const boxes = [
      main,
      ...main.querySelectorAll("section"),
      ...[...main.querySelectorAll("template")].map((t) => t.content),
    ];
    const [box, other] = [pick(boxes), pick(boxes)];
    const child = pick([...box.childNodes]);
    const texts = [...box.childNodes].filter((node) => node.nodeType === 3);
    const parsed = document.createElement("template");
    parsed.innerHTML = pick(snippets);
    pick([
      () => box.insertBefore(parsed.content, child ?? null),
      () => box.append(parsed.content),
      () => box.insertBefore(new Text(words()), child ?? null),
      () => child?.remove(),
      () =>
        child &&
        !child.contains(other) &&
        child.localName !== "template" &&
        !child.querySelector?.("template") &&
        other.prepend(child),
      () => pick(texts)?.appendData(words()),
      () => box.setAttribute?.(pick(["class", "title", "data-x"]), words()),
      () => box.removeAttribute?.("class"),
    ])();
  }
}

for (const seed of [1, 2, 3]) {
  test(`whatever scripts or programs do, the page and the file stay the same tree (seed ${seed})`, async ({
    app,
    page,
  }) => {
    const doc = await app.open("n/a.htmlclay", html("<main><section>start</section></main>", { root: "" }));
    await page.addInitScript(`window.shuffle = ${shuffle}`);
    await visit(page, doc);
    const inFile = (source = doc.read()) =>
      page.evaluate(
        (source) => new DOMParser().parseFromString(source, "text/html").querySelector("main").outerHTML,
        source,
      );
    const inPage = () => page.evaluate("document.querySelector('main').outerHTML");
    // The order of attributes is not part of the tree.
    const tree = (markup) =>
      markup.replace(
        /<(\w+)((?: [\w:-]+="[^"]*")+)>/g,
        (_, name, all) =>
          `<${name}${all
            .match(/ [\w:-]+="[^"]*"/g)
            .sort()
            .join("")}>`,
      );
    for (let round = 0; round < 40; round++) {
      await page.evaluate((seed) => shuffle(document, seed) ?? clay.save(), seed * 1000 + round);
      expect(tree(await inFile()), `round ${round}, from the page`).toBe(tree(await inPage()));

      const rewritten = await page.evaluate(
        ([source, seed]) => {
          const copy = new DOMParser().parseFromString(source, "text/html");
          shuffle(copy, seed);
          return `<!DOCTYPE html>${copy.documentElement.outerHTML}`;
        },
        [doc.read(), seed * 1000 + 500 + round],
      );
      doc.write(rewritten);
      // A write that happens to take back the last save reads like one from an older copy.
      await app.history(doc);
      const kept = (await app.status()).files[0].choices?.findLast(({ kind }) => kind !== "dropped");
      if (kept) await app.run("choose", doc.path, kept.id, "other");
      const expected = tree(await inFile(rewritten));
      await expect
        .poll(async () => tree(await inPage()), { message: `round ${round}, from the file`, intervals: [5, 20, 100] })
        .toBe(expected);
    }
  });
}
