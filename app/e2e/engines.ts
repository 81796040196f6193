/** The least that it takes to load a page, run a script and press real keys in Chromium, Firefox and WebKit. */
import { spawn } from "node:child_process";
import { connect } from "node:net";
import { dirname } from "node:path";
import type { Browser } from "@playwright/test";
import { type App, freePort, program } from "./app.ts";
import { expect, stayOnThisMachine, test } from "./fixtures.ts";

export interface Engine {
  goto(url: string): Promise<unknown>;
  /** Runs a function in the page. Its argument and result pass as JSON. */
  run<A, R>(script: (argument: A) => R, argument?: A): Promise<Awaited<R>>;
  /** Each is a character, or a key such as `Control+Shift+z`. */
  press(keys: string[]): Promise<unknown>;
  /** Moves the pointer there, and clicks that many times. */
  click(x: number, y: number, times?: number): Promise<unknown>;
  close(): Promise<unknown>;
}

/** Each gives undefined if that browser is not installed. Playwright drives only its own builds of the other two. */
const engines = { Chromium: chromium, Firefox: firefox, WebKit: webkit };

/** Declares one test for each engine. A browser is slow to start, so such a test should have many steps. */
export function testInEachEngine(title: string, body: (app: App, engine: Engine) => Promise<void>) {
  for (const [name, start] of Object.entries(engines)) {
    test(`${title} in ${name}`, async ({ app, browser }) => {
      test.slow();
      test.skip(process.platform !== "linux" && name !== "Chromium", "These browsers are driven on Linux.");
      const engine = (await start(app, browser)) as Engine;
      test.skip(!engine && !process.env.CI, `${name} is not installed: run build/setup.sh`);
      expect(engine, `${name} is installed`).toBeDefined();
      try {
        await body(app, engine);
      } finally {
        await engine.close();
      }
    });
  }
}

async function chromium(_: App, browser: Browser): Promise<Engine | undefined> {
  const page = await browser.newPage();
  await stayOnThisMachine(page.context());
  return {
    goto: (url) => page.goto(url),
    run: (script, argument) => page.evaluate(script as never, argument) as never,
    async press(keys) {
      for (const key of keys) await (key.length > 1 ? page.keyboard.press(key) : page.keyboard.type(key));
    },
    click: (x, y, clickCount = 1) => (clickCount ? page.mouse.click(x, y, { clickCount }) : page.mouse.move(x, y)),
    close: () => page.close(),
  };
}

/** WebDriver's codes for the keys that type nothing. */
const CODES: Record<string, number> = {
  Backspace: 3,
  Tab: 4,
  Enter: 6,
  Shift: 8,
  Control: 9,
  Alt: 10,
  Escape: 12,
  End: 16,
  Home: 17,
  ArrowLeft: 18,
  ArrowUp: 19,
  ArrowRight: 20,
  ArrowDown: 21,
  Delete: 23,
};

function keyActions(keys: string[]) {
  const actions = keys.flatMap((key) => {
    const values = (key.length > 1 ? key.split("+") : [key]).map((name) =>
      name in CODES ? String.fromCharCode(0xe000 + CODES[name]) : name,
    );
    return [
      ...values.map((value) => ({ type: "keyDown", value })),
      ...values.toReversed().map((value) => ({ type: "keyUp", value })),
    ];
  });
  return [{ type: "key", id: "keyboard", actions }];
}

function clickActions(x: number, y: number, times = 1) {
  const click = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
  const actions = [{ type: "pointerMove", x, y }, ...Array(times).fill(click).flat()];
  return [{ type: "pointer", id: "mouse", actions }];
}

/** The runtime tells the page's reads by an address in the stack. A test's must have none: Firefox needs a name for that, WebKit a limit. */
const asScript = (script: unknown, argument: unknown) => ({
  script: `const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    try {
      return Promise.resolve((${script})(${JSON.stringify(argument)})).then((result) => JSON.stringify(result ?? null));
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
    }
    //# sourceURL=test
  `,
  args: [],
});

/** Firefox takes WebDriver's commands over Marionette, where a message is `LENGTH:JSON`. */
async function firefox(app: App): Promise<Engine | undefined> {
  const path = program("firefox-esr", "firefox");
  if (!path) return undefined;
  const port = await freePort();
  // Names under localhost need no look-up, so the second setting keeps it on this machine.
  const settings = app.file(
    "firefox/user.js",
    `user_pref("marionette.port", ${port});\nuser_pref("network.dns.disabled", true);`,
  );
  const flags = ["--headless", "--no-remote", "--marionette", "--profile", dirname(settings.path), "about:blank"];
  const browser = app.adopt(spawn(path, flags, { env: app.env }));
  await browser.printed(/Listening on port/);
  const socket = connect(port, "127.0.0.1");
  const chunks = socket[Symbol.asyncIterator]();
  async function receive() {
    let message = Buffer.alloc(0);
    const start = () => message.indexOf(":") + 1;
    while (!start() || message.length < start() + Number.parseInt(message.toString(), 10)) {
      message = Buffer.concat([message, (await chunks.next()).value]);
    }
    return JSON.parse(message.subarray(start()).toString());
  }
  async function send(command: string, parameters: object) {
    const message = JSON.stringify([0, 1, command, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = await receive();
    if (error) throw new Error(JSON.stringify(error));
    return result?.value;
  }
  await receive();
  await send("WebDriver:NewSession", {});
  return {
    goto: (url) => send("WebDriver:Navigate", { url }),
    run: async (script, argument) => JSON.parse(await send("WebDriver:ExecuteScript", asScript(script, argument))),
    press: (keys) => send("WebDriver:PerformActions", { actions: keyActions(keys) }),
    click: (x, y, times) => send("WebDriver:PerformActions", { actions: clickActions(x, y, times) }),
    close: () => send("Marionette:Quit", {}).then(() => browser.exited),
  };
}

async function webkit(app: App): Promise<Engine | undefined> {
  const [path, xvfb] = [program("WebKitWebDriver"), program("Xvfb")];
  if (!path || !xvfb) return undefined;
  const screen = app.adopt(spawn(xvfb, ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1100x800x24"]));
  await screen.printed(/^\d+\n/);
  const env = {
    ...app.env,
    DISPLAY: `:${screen.stdout.trim()}`,
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    LIBGL_ALWAYS_SOFTWARE: "1",
    NO_AT_BRIDGE: "1",
  };
  const port = await freePort();
  app.adopt(spawn(path, [`--port=${port}`], { env, stdio: "ignore" }));
  async function send(route: string, body?: object, method = body ? "POST" : "GET") {
    const response = await fetch(`http://127.0.0.1:${port}/${route}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(JSON.stringify(value));
    return value;
  }
  await expect(() => send("status")).toPass({ intervals: [50] });
  const session = `session/${(await send("session", { capabilities: {} })).sessionId}`;
  return {
    goto: (url) => send(`${session}/url`, { url }),
    run: async (script, argument) => JSON.parse(await send(`${session}/execute/sync`, asScript(script, argument))),
    press: (keys) => send(`${session}/actions`, { actions: keyActions(keys) }),
    click: (x, y, times) => send(`${session}/actions`, { actions: clickActions(x, y, times) }),
    close: () => send(session, undefined, "DELETE"),
  };
}
