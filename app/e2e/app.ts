import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A running htmlclay command, with what it has printed so far. */
export class Running {
  stdout = "";
  stderr = "";
  readonly child: ChildProcess;
  readonly exited: Promise<number | null>;

  constructor(child: ChildProcess) {
    this.child = child;
    child.stdout?.setEncoding("utf8").on("data", (text) => {
      this.stdout += text;
    });
    child.stderr?.setEncoding("utf8").on("data", (text) => {
      this.stderr += text;
    });
    this.exited = once(child, "close").then(([code]) => code);
  }

  /** Waits until it has printed something that matches, on either stream. */
  async printed(pattern: RegExp) {
    while (!pattern.test(this.stdout + this.stderr)) {
      const listening = new AbortController();
      const more = [this.child.stdout, this.child.stderr].map((stream) =>
        once(stream as NodeJS.ReadableStream, "data", listening).then(() => true),
      );
      const alive = await Promise.race([...more, this.exited.then(() => false)]);
      listening.abort();
      await Promise.allSettled(more);
      if (!alive && !pattern.test(this.stdout + this.stderr))
        throw new Error(`exited without printing ${pattern}:\n${this.stdout}${this.stderr}`);
    }
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    this.child.kill(signal);
    return this.exited;
  }
}

/** Sends what a page would: a POST if there is a body. The status is 0 when the app is gone. */
export function asPage(url: string, body?: string | Buffer) {
  const { host, port, pathname, search } = new URL(url);
  const options = {
    host: "127.0.0.1",
    port,
    path: pathname + search,
    method: body === undefined ? "GET" : "POST",
    headers: { host, "sec-fetch-site": "same-origin" },
  };
  return new Promise<{ status?: number; body: string }>((resolve) => {
    request(options, async (response) =>
      resolve({
        status: response.statusCode,
        body: Buffer.concat(await response.toArray().catch(() => [])).toString(),
      }),
    )
      .on("error", () => resolve({ status: 0, body: "" }))
      .end(body);
  });
}

/** A file in the app's home. */
export class Doc {
  readonly path: string;
  url = "";

  constructor(path: string) {
    this.path = path;
  }

  read() {
    return readFileSync(this.path, "utf8");
  }

  /** Writes as most editors do: a temporary file, renamed into place. */
  write(content: string | Buffer) {
    mkdirSync(dirname(this.path), { recursive: true });
    const temporary = join(dirname(this.path), ".written-by-test");
    writeFileSync(temporary, content);
    renameSync(temporary, this.path);
  }

  /** The address of a route that takes a token, for a newly served tab. */
  async route(name: string) {
    const token = /savetoken="(.*?)"/.exec((await asPage(this.url)).body)?.[1];
    return new URL(`/_/${name}/${token}`, this.url).href;
  }

  replace(from: string, to: string) {
    const text = this.read();
    if (!text.includes(from)) throw new Error(`the file has no ${JSON.stringify(from)}:\n${text.slice(0, 2000)}`);
    this.write(text.replace(from, () => to));
  }
}

/** The path of the first of these programs that is installed. */
export const program = (...names: string[]) =>
  names.map((name) => spawnSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).stdout.trim()).find(Boolean);

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** The real binary, in a home folder and on a port of its own. */
export class App {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "clay-")));
  readonly env: NodeJS.ProcessEnv;
  port = 0;
  process!: Running;
  private readonly started: Running[] = [];

  constructor(inherited = process.env) {
    this.env = {
      ...inherited,
      HOME: this.home,
      XDG_CONFIG_HOME: join(this.home, ".config"),
      XDG_DATA_HOME: join(this.home, ".local/share"),
      XDG_STATE_HOME: join(this.home, ".local/state"),
      DBUS_SESSION_BUS_ADDRESS: "unix:path=/nonexistent",
      BROWSER: "true",
      GORACE: "atexit_sleep_ms=0",
      PATH: `${dirname(inherited.HTMLCLAY_BIN ?? "")}:${inherited.PATH}`,
      // So that the app finds none of this machine's real agents.
      HTMLCLAY_AGENT_PATH: join(this.home, "bin"),
    };
  }

  get homeUrl() {
    return `http://localhost:${this.port}/`;
  }

  /** Starts the app, also after `kill`. */
  async start() {
    if (!this.port) {
      this.port = await freePort();
      const config = process.platform === "darwin" ? "Library/Application Support" : ".config";
      this.file(`${config}/htmlclay/config.json`, JSON.stringify({ port: this.port }));
    }
    this.process = this.spawn("--no-tray", "--no-browser");
    await this.process.printed(/http:\/\/localhost:\d+/);
    this.port = Number(/localhost:(\d+)/.exec(this.process.stdout)?.[1]);
  }

  async kill() {
    await this.process.stop("SIGKILL");
  }

  /** Kills the app once a file's history, which is written in the background, is on disk. */
  async killOnceStored(doc: { path: string }) {
    await this.run("history", doc.path);
    await this.kill();
  }

  spawn(...args: string[]) {
    return this.adopt(
      spawn(this.env.HTMLCLAY_BIN as string, args, {
        env: this.env,
        cwd: this.home,
        stdio: ["ignore", "pipe", "pipe"],
      }),
    );
  }

  /** Has a process stopped with the app. */
  adopt(child: ChildProcess) {
    const running = new Running(child);
    this.started.push(running);
    return running;
  }

  /** Runs a command to its end and returns its stdout. It must succeed. */
  async run(...args: string[]) {
    const running = this.spawn(...args);
    if ((await running.exited) !== 0) throw new Error(`htmlclay ${args.join(" ")} failed:\n${running.stderr}`);
    return running.stdout;
  }

  /** Writes a file, named from home. */
  file(name: string, content: string | Buffer) {
    const doc = new Doc(join(this.home, name));
    doc.write(content);
    return doc;
  }

  /** Opens a file, named from home, after writing it if there is content. */
  async open(name: string, content?: string | Buffer) {
    const doc = content === undefined ? new Doc(join(this.home, name)) : this.file(name, content);
    doc.url = (await this.run("open", "--no-browser", doc.path)).trim();
    return doc;
  }

  /** Attaches a handler: a bash script, or a command with its arguments. It runs in home. */
  async serve(doc: Doc, handler: string | string[], ...flags: string[]) {
    const command = typeof handler === "string" ? ["bash", "-c", handler] : handler;
    const running = this.spawn("wire", "serve", doc.path, ...flags, "--", ...command);
    await running.printed(/attached as handler/);
    return running;
  }

  async status() {
    return JSON.parse(await this.run("status", "--json"));
  }

  async history(doc: Doc) {
    return JSON.parse(await this.run("history", "--json", doc.path));
  }

  /** Stops every command, and fails if one of them crashed or raced. */
  async dispose() {
    for (const running of this.started.toReversed()) await running.stop();
    rmSync(this.home, { recursive: true, force: true });
    const crash = this.started.find((running) => /DATA RACE|panic: |fatal error: /.test(running.stderr));
    if (crash) throw new Error(crash.stderr);
  }
}
