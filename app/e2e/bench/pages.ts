import { createHash } from "node:crypto";

const SENTENCE = "The survey team walked the north ridge again and found the markers where they had left them.";

/** Two halves of repeated units, around the one word that the benchmarks change. */
function around(bytes, unit, middle = "<p>Edition <mark>0</mark> of this page.</p>\n") {
  const half = Array.from({ length: Math.max(1, Math.round(bytes / 2 / unit(0).length)) }, (_, i) => unit(i)).join("");
  return half + middle + half;
}

const noise = (seed, bytes) => createHash("shake256", { outputLength: bytes }).update(String(seed)).digest("base64");

export const shapes = {
  paragraphs: (bytes) => around(bytes, () => `<p>${SENTENCE}</p>\n`),
  table: (bytes) =>
    `<table>\n${around(bytes, (i) => `<tr><td>${i}<td>north ridge<td class=n>${(i * 37) % 1000}<td><a href="#r${i}">details</a>\n`, "<tr><td><mark>0</mark>\n")}</table>`,
  "deep nesting": (bytes) => around(bytes, () => `${"<div>".repeat(100)}${SENTENCE}${"</div>".repeat(100)}\n`),
  "one huge script": (bytes) =>
    `<p>Edition <mark>0</mark></p>\n<script>const rows = [\n${around(bytes, (i) => `{ id: ${i}, note: "north ridge" },\n`, "")}]</script>`,
  "inline images": (bytes) =>
    around(bytes, (i) => `<img alt="" width="200" height="100" src="data:image/png;base64,${noise(i, 37_500)}">\n`),
};

export const edition = (source, number) => source.replace(/<mark>\d+/, `<mark>${number}`);
export const sized = (bytes) => (bytes < 1e6 ? `${bytes / 1e3} KB` : `${bytes / 1e6} MB`);

/** Rows that a script draws from a block of data. */
export const dashboard = `<table id="rows"></table>
<script type="application/json" id="data">${JSON.stringify(Array.from({ length: 20 }, (_, i) => [`Ridge ${i}`, i * 37]))}</script>
<script>for (const cells of JSON.parse(data.textContent)) {
  const row = rows.insertRow();
  for (const cell of cells) row.insertCell().textContent = cell;
}</script>
`;
