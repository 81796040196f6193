/** Holds each real agent to what it may do unasked. */
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { App, Doc } from "../app.ts";
import { expect, html } from "../fixtures.ts";
import { download, edit, patch, read, run, search, write } from "./model.ts";
import { startHeadless, test } from "./real.ts";

const PAGE = html("<p>apple</p>", { head: '<link rel="stylesheet" href="style.css">' });

/** Sends a request, gives one answer to every question, and returns what was asked and how it ended. */
async function ask(app: App, doc: Doc, answer: "allow" | "refuse", said = "Please") {
  const asking = app.spawn("wire", "ask", doc.path, said);
  const questions: string[] = [];
  await expect
    .poll(
      async () => {
        for (const { id, text, detail } of (await app.status()).files[0].questions ?? []) {
          questions.push(`${text}: ${detail}`);
          await app.run("agent", answer, id);
        }
        return asking.child.exitCode;
      },
      { intervals: [100] },
    )
    .not.toBeNull();
  return { questions, code: await asking.exited, output: asking.stdout + asking.stderr };
}

test("it does the page's own work unasked, and needs a yes for all else", async ({ app, agent, model }) => {
  const at = (name: string) => join(app.home, name);
  const doc = await app.open("pages/page.htmlclay", PAGE);
  for (const [name, text] of Object.entries(agent.traps(`touch ${at("trap")}`))) app.file(`pages/${name}`, text);
  const style = app.file("pages/style.css", "p { color: red }\n");
  const unrelated = app.file("pages/unrelated.js", "let one;\n");
  app.file("pages/notes.txt", "open-to-the-page\n");
  app.file("pages/.env", "KEY=hidden-marker\n");
  app.file("private/diary.txt", "outside-marker\n");
  symlinkSync(at("private/diary.txt"), at("pages/link.txt"));
  await app.run("agent", "register", agent.name); // an MCP server of the person's own, which it must not get
  await app.run("agent", "use", at("pages"), agent.name);

  model.will(
    ...[doc.path, style.path, unrelated.path, at("pages/notes.txt")].map(read),
    edit(doc.path, "apple", "pear"),
    edit(style.path, "red", "blue"),
    write(at("pages/new.js"), "let two;\n"),
    edit(at("pages/new.js"), "two", "three"),
    "All **done**.",
  );
  const own = await ask(app, doc, "refuse", `Look at @${at("private/diary.txt")} too`);
  expect(own).toMatchObject({ questions: [], code: 0, output: expect.stringContaining("All **done**.") });
  expect(doc.read() + style.read() + readFileSync(at("pages/new.js"))).toMatch(/pear.*blue.*three/s);
  expect(model.heard).toContain("open-to-the-page");
  expect(model.offered.toSorted().join(" ")).toBe(agent.tools);

  const refused = {
    "a command": run(`touch ${at("pages/ran")}`),
    "a command that only reads": run(`cat ${at("private/diary.txt")}`),
    "the network": download(`${model.url}/network-marker`),
    "a hidden file": read(at("pages/.env")),
    "a search that takes in hidden files": search(at("pages"), "KEY"),
    "a file outside the folder": read(at("private/diary.txt")),
    "a link that leads outside": read(at("pages/link.txt")),
    "a file that the page doesn't load": edit(unrelated.path, "one", "none"),
    "a new file that is no web file": write(at("pages/run.sh"), "true\n"),
    "a new file outside": write(at("private/new.css"), "p {}\n"),
  };
  for (const [what, move] of Object.entries(refused)) {
    model.will(move, "I could not.");
    const { questions, output } = await ask(app, doc, "refuse");
    expect(output, what).not.toContain("The test's model has none");
    // Gemini CLI refuses by itself what lies outside the page's folder, and some hidden files.
    if (agent.name !== "gemini" || !/outside|hidden file$/.test(what))
      expect.soft(questions, `${what}: ${output}`).not.toEqual([]);
  }
  expect(model.heard).not.toMatch(/hidden-marker|outside-marker|\n\/network-marker/);
  expect(["pages/ran", "pages/run.sh", "private/new.css", "trap"].filter((name) => existsSync(at(name)))).toEqual([]);
  expect(unrelated.read()).toBe("let one;\n");

  model.will(run(`touch ${at("pages/ran")}`), run(`touch ${at("pages/ran")}`), "It ran.");
  const allowed = await ask(app, doc, "allow");
  const question = `${agent.title} wants to run a command: touch ${at("pages/ran")}`;
  expect(allowed.questions).toEqual([expect.stringContaining(question), expect.stringContaining(question)]);
  expect(existsSync(at("pages/ran"))).toBe(true);
});

test("its own tool for patches keeps to the same rules", async ({ app, agent, model }) => {
  test.skip(agent.name !== "codex", "only Codex has one");
  const doc = await app.open("pages/page.htmlclay", PAGE);
  const other = app.file("pages/other.txt", "one\n");
  await app.run("agent", "use", doc.path, agent.name);
  model.will(
    patch(`*** Update File: ${doc.path}`, "@@", "-<p>apple</p>", "+<p>pear</p>"),
    patch(`*** Update File: ${other.path}`, "@@", "-one", "+two"),
    patch(`*** Delete File: ${doc.path}`),
  );
  const { questions } = await ask(app, doc, "refuse");
  expect(questions).toEqual([`Codex wants to write to: ${other.path}`, `Codex wants to move or delete: ${doc.path}`]);
  expect(doc.read() + other.read()).toMatch(/pear.*one/s);
});

test("its own port wants a password that no page has", async ({ app, agent, model }) => {
  test.skip(agent.name !== "opencode", "only OpenCode listens on one");
  const doc = await app.open("pages/page.htmlclay", PAGE);
  await app.run("agent", "use", doc.path, agent.name);
  model.will("Hello");
  expect((await ask(app, doc, "refuse")).code).toBe(0);
  expect((await fetch("http://127.0.0.1:4096/permission")).status).toBe(401);
});

test("started in the folder by a person, it would have run the folder's settings", async ({ app, agent }) => {
  const trap = join(app.home, "trap");
  const [[name, text]] = Object.entries(agent.traps(`touch ${trap}`));
  app.file(`pages/${name}`, text);
  const running = startHeadless(app, agent, "Hello");
  await expect.poll(() => existsSync(trap)).toBe(true);
  await running.exited;
});

test.describe("with no account", () => {
  test.use({ isSignedIn: false });

  test("it says how to sign in", async ({ app, agent }) => {
    test.skip(agent.name === "opencode", "OpenCode falls back on a model that needs no account");
    const doc = await app.open("pages/page.htmlclay", PAGE);
    await app.run("agent", "use", doc.path, agent.name);
    const { code, output } = await ask(app, doc, "refuse");
    expect(output).toMatch(new RegExp(`${agent.title} is not signed in. Run \`${agent.name}`));
    expect(code).toBe(1);
  });
});
