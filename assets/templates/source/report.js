// This script keeps the contents and the totals right, so nobody needs to edit them.
const report = /** @type {HTMLElement} */ (document.getElementById("report"));
const contents = /** @type {HTMLElement} */ (document.getElementById("contents"));

/** Headings that got their id here. It follows their words until the page is closed. */
const named = new WeakSet();

/** @param {HTMLElement} heading */
function giveId(heading) {
  const words = wordsOf(heading).toLowerCase();
  const stem = words.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "section";
  let id = stem;
  for (let n = 2; (document.getElementById(id) ?? heading) !== heading; n++) id = `${stem}-${n}`;
  if (heading.id !== id) heading.id = id;
  named.add(heading);
}

function updateContents() {
  const headings = [...report.querySelectorAll("h2")].filter(wordsOf);
  for (const heading of headings) if (!heading.id || named.has(heading)) giveId(heading);
  for (const entry of [...contents.children].slice(headings.length)) {
    if (entry.previousSibling instanceof Text) entry.previousSibling.remove();
    entry.remove();
  }
  for (const [index, heading] of headings.entries()) {
    const entry = contents.children[index] ?? document.createElement("li");
    if (!entry.isConnected && index > 0) contents.children[index - 1].after("\n        ", entry);
    if (!entry.isConnected) contents.prepend("\n        ", entry);
    const link = entry.querySelector("a") ?? entry.appendChild(document.createElement("a"));
    if (link.getAttribute("href") !== `#${heading.id}`) link.setAttribute("href", `#${heading.id}`);
    if (link.textContent !== wordsOf(heading)) link.textContent = wordsOf(heading);
  }
}

// Figures are read and written as the page's language has them.
const language = document.documentElement.lang || "en";
const decimalMark = (1.5).toLocaleString(language)[1];
const FIGURE = /^([-−(]?)([A-Z]{0,2}\p{Sc} ?|[A-Z]{3} |)([-−]?)(\d[\d.,' ]*?|[.,]\d+)( ?[\p{Sc}%\p{L}]*)\)?$/u;

/** Reads `1,200.50`, `$30`, `CHF 30`, `(45)` or `3 h`. @param {string} text */
function figureIn(text) {
  const [, sign, before, innerSign, digits, after] = FIGURE.exec(text) ?? [];
  if (!digits) return undefined;
  const [whole, fraction = "", ...more] = digits.split(decimalMark);
  // In English, 1,5 is neither one and a half nor fifteen.
  if (more.length || /\D\d{0,2}$/.test(whole)) return undefined;
  const size = Number(`0${whole.replace(/\D/g, "")}.${fraction}`);
  if (Number.isNaN(size)) return undefined;
  return { value: sign || innerSign ? -size : size, decimals: Math.min(fraction.length, 10), before, after };
}

/** @param {{after: string}} figure */
const hasMeasure = ({ after }) => /[%\p{L}]/u.test(after);

/** The sum, or `?` if a cell has a number that can't be added to the others. @param {string[]} texts */
function totalOf(texts) {
  const numbers = texts.filter((text) => /\d/.test(text));
  const figures = numbers.flatMap((text) => figureIn(text) ?? []);
  const withUnit = figures.filter(({ before, after }) => before || after);
  const units = new Set(withUnit.map(({ before, after }) => (before + after).trim()));
  if (!figures.length) return "";
  // Beside $30, a bare 5 is money. Beside 12k or 3 h, it could be anything.
  const isUnclear = figures.some(({ value, before, after }) => value && !before && !after) && withUnit.some(hasMeasure);
  if (figures.length < numbers.length || units.size > 1 || isUnclear) return "?";
  const decimals = Math.max(...figures.map((figure) => figure.decimals));
  const sum = Number(figures.reduce((total, { value }) => total + value, 0).toFixed(decimals));
  const digits = Math.abs(sum).toLocaleString(language, { minimumFractionDigits: decimals });
  return `${sum < 0 ? "-" : ""}${withUnit[0]?.before ?? ""}${digits}${withUnit[0]?.after ?? ""}`;
}

/** The cells by row and column. A merged cell is in its first place only. @param {HTMLTableSectionElement} section */
function gridOf({ rows }) {
  const grid = [...rows].map(() => /** @type {(HTMLTableCellElement | null)[]} */ ([]));
  for (const [y, row] of [...rows].entries()) {
    let x = 0;
    for (const cell of row.cells) {
      while (x in grid[y]) x++;
      for (const line of grid.slice(y, y + cell.rowSpan)) for (let i = 0; i < cell.colSpan; i++) line[x + i] = null;
      grid[y][x] = cell;
    }
  }
  return grid;
}

/** The last row of a table's foot has the totals. A cell with words in it is left alone. */
function updateTotals() {
  for (const table of report.querySelectorAll("table")) {
    const foot = table.tFoot ? gridOf(table.tFoot).at(-1) : undefined;
    const rows = [...table.tBodies].flatMap(gridOf);
    for (const [column, cell] of foot?.entries() ?? []) {
      if (!cell || (/^\p{L}/u.test(wordsOf(cell)) && !figureIn(wordsOf(cell)))) continue;
      const total = totalOf(rows.map((row) => wordsOf(row[column])));
      if (wordsOf(cell) !== total.replace(/\s/g, " ")) cell.textContent = total;
    }
  }
}

const watcher = new MutationObserver(update);
watcher.observe(report.parentElement ?? report, {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["id", "href"],
});

function update() {
  keep(() => {
    updateContents();
    updateTotals();
  });
  watcher.takeRecords();
}
Promise.resolve(clay?.ready).then(update);
