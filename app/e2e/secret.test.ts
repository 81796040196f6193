import { spawn, spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { App, asPage } from "./app.ts";
import { test as base, caretAfter, expect, html } from "./fixtures.ts";

/** Runs a program that may open no netlink socket, so the system can't tell it who is calling. */
const WITHOUT_NETLINK = `
import ctypes, os, platform, struct, sys
socket = {"x86_64": 41, "aarch64": 198}[platform.machine()]
load, unless, give, netlink, unsupported, allow = 0x20, 0x15, 0x06, 16, 0x50000 + 97, 0x7fff0000
steps = [(load, 0, 0, 0), (unless, 0, 3, socket), (load, 0, 0, 16), (unless, 0, 1, netlink), (give, 0, 0, unsupported), (give, 0, 0, allow)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
no_new_privileges, seccomp = 38, 22
assert prctl(no_new_privileges, word(1), word(0), word(0), word(0)) == 0
assert prctl(seccomp, word(2), struct.pack("HP", len(steps), ctypes.addressof(code))) == 0
os.execv(sys.argv[1], sys.argv[1:])`;

class BlindApp extends App {
  override spawn(...args: string[]) {
    const command = ["-c", WITHOUT_NETLINK, process.env.HTMLCLAY_BIN as string, ...args];
    // Python has its own settings in the real home.
    const python = spawnSync("python3", ["-c", "import sys; print(sys.executable, end='')"]).stdout.toString();
    return this.adopt(spawn(python, command, { env: this.env, cwd: this.home, stdio: ["ignore", "pipe", "pipe"] }));
  }

  /** Runs a command, and gives the address that it hands to the browser. */
  async browse(...args: string[]) {
    const note = this.file("visited", "");
    await this.run(...args);
    await expect.poll(() => note.read()).toContain("\n");
    return note.read().trim();
  }
}

const test = base.extend<{ app: BlindApp }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  app: async ({}, use) => {
    const app = new BlindApp();
    app.env.BROWSER = app.file("browser", '#!/bin/sh\necho "$1" >> "$HOME/visited"\n').path;
    chmodSync(app.env.BROWSER, 0o755);
    await app.start();
    await use(app);
    await app.dispose();
  },
});

test.skip(process.platform !== "linux", "needs Linux's seccomp");

test("where the system can't say who is calling, the app's browser and commands get in, and nobody else", async ({
  app,
  page,
  context,
  browser,
}) => {
  const log = join(app.home, ".local/state/htmlclay/htmlclay.log");
  expect(readFileSync(log, "utf8")).toMatch(/can't say who is calling.*sock_diag/);
  expect(await app.run("doctor")).toMatch(/^note +owner check +this system can't say who is calling/m);
  const key = () => JSON.parse(readFileSync(join(app.home, ".config/htmlclay/secret.json"), "utf8")).key;

  const doc = await app.open("notes/diary.htmlclay", html('<div id="text" editable><p>private</p></div>'));
  const handed = await app.browse("open", doc.path);
  // Other users can read a program's arguments.
  expect(handed).not.toContain(key());
  await page.goto(handed, { waitUntil: "commit" });
  await expect(page).toHaveURL(doc.url);
  const type = async (words: string) => {
    await expect(page.locator("#text")).toHaveAttribute("contenteditable");
    await caretAfter(page, "#text");
    await page.keyboard.type(words);
  };
  await type(" one");
  await expect.poll(() => doc.read()).toContain("private one");

  await app.serve(doc, `sed -i s/private/secret/ "${doc.path}"`);
  await app.run("wire", "ask", doc.path, "go");
  await expect(page.locator("#text")).toHaveText("secret one");

  // Another folder's hostname needs no second opening, and ClayJS saves without cookies.
  const other = await app.open("other/a.html", '<html><script src="clay.js"></script><p>old</p></html>');
  const tab = await context.newPage();
  await tab.goto(other.url);
  await tab.evaluate(() => {
    const token = document.documentElement.getAttribute("savetoken");
    return fetch(`/_/save/${token}`, { method: "POST", credentials: "omit", body: "<html><p>new</p></html>" }).then(
      () => {},
    );
  });
  expect(other.read()).toContain("new");

  const entrance = (key: string) => `${app.homeUrl}.enter?${new URLSearchParams({ key, to: doc.url })}`;
  const oldKey = key();
  const stranger = await browser.newPage();
  for (const url of [doc.url, app.homeUrl, entrance(""), entrance("wrong")]) {
    await stranger.goto(url);
    await expect(stranger.getByRole("heading")).toHaveText("htmlclay can't tell that this browser is yours");
  }
  const wire = new URL(`/_/wire/subscribe?role=handler&file=${doc.path}`, doc.url).href;
  for (const url of [doc.url, wire, `${app.homeUrl}.greet`]) expect((await asPage(url)).status).toBe(403);

  // A cookie that a tab may have shown to another server is worth nothing in the next run.
  await app.run("quit");
  expect(existsSync(join(app.home, ".config/htmlclay/secret.json"))).toBe(false);
  await type(" two");
  await app.start();
  expect((await stranger.goto(entrance(oldKey)))?.status()).toBe(403);
  expect((await tab.goto(app.homeUrl))?.status()).toBe(403);
  await tab.goto(await app.browse(), { waitUntil: "commit" });
  await expect(tab.getByText("diary").first()).toBeVisible();
  await expect.poll(() => doc.read()).toContain("secret one two");
  await stranger.close();
});
