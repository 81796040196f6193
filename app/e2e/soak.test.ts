import { caretAfter, expect, html, test, visit } from "./fixtures.ts";
import { paragraphs, text } from "./story.ts";

test("two tabs and a program insert unique words, and none is lost or doubled", async ({ app, context }) => {
  const edits = Number(process.env.SOAK_EDITS ?? 90);
  test.setTimeout(90_000 + edits * 500);
  const seeded = (seed) => (below) => {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    return (seed >>> 8) % below;
  };
  const seed = Number(process.env.SOAK_SEED ?? 1);
  const doc = await app.open(
    "n/a.htmlclay",
    html(paragraphs(...Array.from({ length: 4 }, () => "left | near | far | right"))),
  );
  // It reads, thinks and writes back its stale copy. The request's id is the word and its place.
  const program = `open F, $f = $ENV{HTMLCLAY_WIRE_FILE}; local $/; $_ = <F>; ($word, $at) = split /-/, $ENV{HTMLCLAY_WIRE_ID};
    select undef, undef, undef, 0.02; s/\\|/$at-- ? "|" : "| $word"/ge; open G, ">", "$f.new"; print G; close G; rename "$f.new", $f`;
  await app.serve(doc, ["perl", "-e", program]);
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) await visit(tab, doc);

  const words = [];
  const insert = async (writer, name, put) => {
    const random = seeded(seed * 3 + writer);
    for (let i = 0; i < edits / 3; i++) {
      words.push(`${name}${i}x`);
      await put(words.at(-1), random);
    }
  };
  // Letters that two people type at one spot in the same instant may mingle, so each tab has its own spots.
  const type = (tab, spots) => async (word, random) => {
    await caretAfter(tab, `p >> nth=${random(4)}`, spots[random(2)]);
    await tab.keyboard.type(` ${word}`);
    if (random(8) === 0) await tab.keyboard.press("Control+s");
  };
  const ask = async (word, random) =>
    expect(await tabs[0].evaluate((id) => clay.wire.send({}, { id }).done, `${word}-${random(12)}`)).toMatchObject({
      state: "done",
    });
  await Promise.all([
    insert(0, "a", type(tabs[0], ["left", "far"])),
    insert(1, "b", type(tabs[1], ["near", "right"])),
    insert(2, "p", ask),
  ]);

  const found = (content) => content.match(/[abp]\d+x/g).sort();
  await expect.poll(() => found(doc.read())).toEqual(words.sort());
  const saved = () =>
    /<main editable>(.*)<\/main>/s
      .exec(doc.read())[1]
      .replace(/<\/?p>/g, "")
      .replace(/&nbsp;|\u00a0/g, " ");
  for (const tab of tabs) await expect.poll(async () => (await text(tab)) === saved()).toBe(true);
});
