// HYPER_HTML_API names a folder in which npm has installed hyper-html-api and cheerio.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { bench, median, ratio, row, sample, spread, timed } from "./measure.ts";
import { sized } from "./pages.ts";

const folder = process.env.HYPER_HTML_API;
const RULES = '{title:"h1",items:[".item",{id:"@data-id",name:".name",link:"a@href",price:".price"}]}';

function catalogue(bytes) {
  let rows = "";
  for (let i = 0; rows.length < bytes; i++)
    rows += `
  <li class="item" data-id="p${i}">
    <a class="name" href="/p/${i}">Product ${i}</a>
    <span class="price">${i}.50</span>
    <p>Some words about it, and <b>a few more</b> to fill the line.</p>
  </li>`;
  return `<!DOCTYPE html>\n<html>\n<body>\n<h1>Catalogue</h1>\n<ul>${rows}\n</ul>\n</body>\n</html>\n`;
}

function overHTTP(app, body) {
  const path = `/_/api/shop/page.html?data=${encodeURIComponent(RULES)}`;
  const options = { host: "127.0.0.1", port: app.port, path, method: body ? "POST" : "GET" };
  return new Promise((resolve) => {
    const answer = async (response) => resolve(Buffer.concat(await response.toArray()).toString());
    request({ ...options, headers: { "content-type": "application/json" } }, answer).end(body);
  });
}

async function mcpClient(app) {
  const server = spawn(process.env.HTMLCLAY_BIN, ["mcp"], { env: app.env });
  app.adopt(server);
  const lines = createInterface({ input: server.stdout });
  let id = 0;
  const call = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    return JSON.parse((await once(lines, "line"))[0]).result;
  };
  await call("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "b", version: "1" },
  });
  return async (name, input) => (await call("tools/call", { name, arguments: input })).content[0].text;
}

for (const bytes of [1e5, 1e6])
  bench(`The data API beside hyper-html-api, ${sized(bytes)}`, ({ app }) => compare(app, bytes));

async function compare(app, bytes) {
  bench.skip(!folder, "HYPER_HTML_API is not set");
  const load = (name) => import(pathToFileURL(createRequire(`${folder}/`).resolve(name)).href);
  const [engine, { default: adapter }, cheerio] = await Promise.all(
    ["hyper-html-api/engine", "hyper-html-api/cheerio", "cheerio"].map(load),
  );
  const doc = await app.open("shop/page.html", catalogue(bytes));
  const copy = app.file("copy.html", doc.read());
  const tool = await mcpClient(app);
  const command = (input, verb) =>
    execFileSync(process.env.HTMLCLAY_BIN, ["data", verb, doc.path, RULES], { env: app.env, input }).toString();
  const theirs = (data) => {
    const $ = cheerio.load(readFileSync(copy.path, "utf8"));
    if (data) {
      engine.apply(adapter, $.root(), engine.parseRelaxed(RULES), data);
      writeFileSync(copy.path, $.html());
    }
    return JSON.stringify(engine.extract(adapter, $.root(), engine.parseRelaxed(RULES)));
  };
  const ways = {
    HTTP: (data) => overHTTP(app, data && JSON.stringify(data)),
    Command: (data) => (data ? command(JSON.stringify(data), "set") : command("", "get")),
    MCP: (data) => tool(data ? "set_data" : "get_data", { file: doc.path, rules: RULES, data }),
  };
  let edits = 0;
  const change = () => doc.replace("<h1>", `<!--${++edits}--><h1>`);
  const newTitle = () => ({ title: `Catalogue ${++edits}` });
  const jobs = {
    "read, file just changed": change,
    "read again": () => {},
    "write, file just changed": () => change() ?? newTitle(),
    "write again": newTitle,
  };
  row("", "ours", "theirs", "faster");
  for (const [job, prepare] of Object.entries(jobs)) {
    // Each round times all of them, so that a busy machine slows them alike.
    const rounds = await sample(11, async () => {
      const times = {};
      for (const [name, run] of Object.entries({ ...ways, theirs })) {
        const data = prepare();
        if (job.includes("changed")) await app.history(doc); // the app has taken the change in
        times[name] = await timed(() => run(data));
      }
      return times;
    });
    const of = (name) => rounds.map((times) => times[name]);
    for (const name of Object.keys(ways))
      row(`${name}: ${job}`, spread(of(name)), median(of("theirs")).toFixed(0), ratio(of("theirs"), of(name)));
  }
  for (const run of [ways.HTTP, theirs]) await run({ title: "The same" });
  for (const run of Object.values(ways)) expect(JSON.parse(await run())).toEqual(JSON.parse(theirs()));
}
