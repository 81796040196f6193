// Reads cases from stdin, and prints what hyper-html-api gives for each. It runs in the folder that has the library.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const load = (name) => import(pathToFileURL(createRequire(`${process.cwd()}/`).resolve(name)).href);
const [engine, adapter, cheerio] = await Promise.all(
  ["hyper-html-api/engine", "hyper-html-api/cheerio", "cheerio"].map(load),
);
const results = JSON.parse(readFileSync(0, "utf8")).map(({ page, rules }) =>
  engine.extract(adapter.default, cheerio.load(page).root(), engine.parseRelaxed(rules)),
);
console.log(JSON.stringify(results));
