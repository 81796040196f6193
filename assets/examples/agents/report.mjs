// An agent for the report template:  htmlclay wire serve report.htmlclay -- node report.mjs
// Whatever it is asked, it brings the table of contents and the budget's totals up to date.
import { answer, within, wordsOf } from "./agent.mjs";

/** @param {string} page */
function updateContents(page) {
  const headings = [...page.matchAll(/<h2 id="([^"]+)"[^>]*>([\s\S]*?)<\/h2>/g)];
  const entries = headings.map(([, id, title]) => `\n        <li><a href="#${id}">${wordsOf(title)}</a></li>`);
  return within(page, "contents", "ol", () => entries.join(""));
}

/** @param {string} page */
function updateTotals(page) {
  const totals = [];
  within(page, "budget", "tbody", (rows) => {
    for (const row of rows.split("</tr>")) {
      const [, ...figures] = row.match(/<td[\s\S]*?<\/td>/g) ?? [];
      for (const [column, cell] of figures.entries()) {
        const amount = Number(wordsOf(cell).replaceAll(",", ""));
        if (Number.isNaN(amount)) throw new Error(`"${wordsOf(cell)}" in the budget is not a number.`);
        totals[column] = (totals[column] ?? 0) + amount;
      }
    }
    return rows;
  });
  const cells = totals.map((total) => `<td>${total.toLocaleString("en")}</td>`).join("");
  return within(page, "budget", "tfoot", (row) => row.replace(/(?<=<\/td>)[\s\S]*(?=<\/tr>)/, cells));
}

await answer((page) => {
  const html = updateTotals(updateContents(page));
  return { html, reply: html === page ? "Everything was up to date." : "Updated the contents and the totals." };
});
