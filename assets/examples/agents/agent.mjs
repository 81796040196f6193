// What the three scripted agents share: the request, the file and the reply.
import { readFileSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";

/**
 * Answers one request. `work` gets the page's source and what the person said, and returns
 * the new source and a reply. It edits the source as text, so the rest keeps its formatting.
 * @param {(html: string, said: string) => { html: string, reply: string }} work
 */
export async function answer(work) {
  const request = await json(process.stdin);
  const file = process.env.HTMLCLAY_WIRE_FILE;
  try {
    console.log("Reading the page");
    const before = readFileSync(file, "utf8");
    const { html, reply } = work(before, (request.payload?.said ?? request.text ?? "").trim());
    if (html !== before) writeFileSync(file, html);
    console.log(JSON.stringify({ redpen: 1, reply }));
  } catch (error) {
    // The last line on stderr becomes the failure that the page shows.
    console.error(error.message);
    process.exitCode = 1;
  }
}

/** @param {string} text */
export const escapeHtml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** The words of some markup, still escaped. @param {string} html */
export const wordsOf = (html) =>
  html
    .replace(/<[^>]*>/g, "")
    .replace(/(\s|&nbsp;)+/g, " ")
    .trim();

/**
 * Rewrites the content of the first `tag` element at or after the element with that id.
 * @param {string} html @param {string} id @param {string} tag @param {(content: string) => string} rewrite
 */
export function within(html, id, tag, rewrite) {
  const pattern = new RegExp(`((?=<[^<>]*\\sid="${id}")[\\s\\S]*?<${tag}\\b[^>]*>)([\\s\\S]*?)(\\s*</${tag}>)`);
  if (!pattern.test(html)) throw new Error(`This page has no <${tag}> at #${id}. Was it made from another template?`);
  return html.replace(pattern, (_, open, content, close) => open + rewrite(content) + close);
}
