// An agent for the kanban template:  htmlclay wire serve board.htmlclay -- node kanban.mjs
// It understands "add TITLE" and "move SOME WORDS OF A CARD to COLUMN".
import { randomUUID } from "node:crypto";
import { answer, escapeHtml, within, wordsOf } from "./agent.mjs";

/** @param {string} html @param {string} column @param {string} card */
const append = (html, column, card) => within(html, column, "ul", (cards) => `${cards}\n          ${card}`);

/** @param {string} html @param {string} words */
const mentions = (html, words) => wordsOf(html).toLowerCase().includes(escapeHtml(words).toLowerCase());

await answer((page, said) => {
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
});
