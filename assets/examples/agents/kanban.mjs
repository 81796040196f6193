// An agent for the kanban template:  htmlclay wire serve board.htmlclay -- node kanban.mjs
// It understands "add TITLE" and "move SOME WORDS OF A CARD to COLUMN".
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";

/** @param {string} text */
const escapeHtml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** The words of some markup, still escaped. @param {string} html */
const wordsOf = (html) =>
  html
    .replace(/<[^>]*>/g, "")
    .replace(/(\s|&nbsp;)+/g, " ")
    .trim();

/** @param {string} html @param {string} column @param {string} card */
function append(html, column, card) {
  const end = html.indexOf("</ul>", html.indexOf(`<section id="${column}"`));
  const before = html.slice(0, end).trimEnd();
  return `${before}\n          ${card}${html.slice(before.length)}`;
}

/** @param {string} html @param {string} words */
const mentions = (html, words) => wordsOf(html).toLowerCase().includes(escapeHtml(words).toLowerCase());

/** Edits the source as text, so the rest keeps its formatting. @param {string} page @param {string} said */
function work(page, said) {
  const columns = [...page.matchAll(/<section id="([\w-]+)" class="column">\s*(<h2[\s\S]*?<\/h2>)/g)];
  if (!columns.length) throw new Error("This page has no columns. Was it made from another template?");

  const [, title] = /^add (.+)/is.exec(said) ?? [];
  if (title) {
    const card = `<li data-id="${randomUUID().slice(0, 8)}"><p editable="single-line no-toolbar">${escapeHtml(title)}</p></li>`;
    return { html: append(page, columns[0][1], card), reply: "Added the card." };
  }

  const [, words, target] = /^move (.+)(?<! to) to (.+)/i.exec(said) ?? [];
  if (!words) throw new Error('Say "add TITLE" or "move CARD to COLUMN".');
  const line = page.match(/\s*<li data-id=[\s\S]*?<\/li>/g)?.find((card) => mentions(card, words));
  const column = columns.find(([, , heading]) => mentions(heading, target));
  if (!line) throw new Error(`No card mentions "${words}".`);
  if (!column) throw new Error(`No column is called "${target}".`);
  return { html: append(page.replace(line, ""), column[1], line.trim()), reply: "Moved the card." };
}

const request = await json(process.stdin);
const file = process.env.HTMLCLAY_WIRE_FILE;
try {
  console.log("Reading the page");
  const { html, reply } = work(readFileSync(file, "utf8"), (request.payload?.said ?? request.text ?? "").trim());
  writeFileSync(file, html);
  console.log(JSON.stringify({ redpen: 1, reply }));
} catch (error) {
  // The last line on stderr becomes the failure that the page shows.
  console.error(error.message);
  process.exitCode = 1;
}
