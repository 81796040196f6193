// The page is the data: whatever this script leaves in the DOM is saved, and Ctrl+Z takes it back.
// So its controls are marked no-save, and a drag is drawn with an animation, not a class.
const board = /** @type {HTMLElement} */ (document.getElementById("board"));
const CARD = ".column > ul > li";
const ITEM = `${CARD}, .column`;
const UNSAVED = 'clay="no-save no-snapshot no-watch"';
const EDITABLE = 'editable="single-line no-toolbar"';

board.insertAdjacentHTML("afterend", `<p class="aside" role="status" ${UNSAVED}></p>`);
const statusLine = /** @type {Element} */ (board.nextElementSibling);

/** @type {(event: Event, selector: string) => HTMLElement | null} */
const closest = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

/** @type {(item: Element | null | undefined, selector: string) => void} */
const focusIn = (item, selector) =>
  /** @type {HTMLElement | null} */ (item?.querySelector(`:scope > ${selector}`))?.focus();

/** @param {Element} item */
const kindOf = (item) => (item.matches(".column") ? "column" : "card");

/** @param {Element} item */
const nameOf = (item) => (item.querySelector("h2") ?? item).textContent;

/** The columns of the board, or the cards of a column. @type {(home: Element, except?: Element) => Element[]} */
const itemsIn = (home, except) =>
  [...home.querySelectorAll(home === board ? ".column" : CARD)].filter((item) => item !== except);

/** @param {Element} item */
const homeOf = (item) => item.parentElement?.closest(".column") ?? board;

/** @param {string} kind */
const formFor = (kind) =>
  `<form ${UNSAVED}><input name="title" aria-label="New ${kind}" placeholder="+ Add a ${kind}" autocomplete="off" required></form>`;

// Every card and column gets its controls here, whoever added it.
function addControls() {
  for (const item of board.querySelectorAll(`:is(${ITEM}):not(:has(> .move))`)) {
    const kind = kindOf(item);
    item.insertAdjacentHTML(
      "beforeend",
      (kind === "column" ? formFor("card") : "") +
        `<button class="move" draggable="true" aria-label="Move ${kind}" aria-describedby="help" ${UNSAVED}></button>` +
        `<button class="delete" aria-label="Delete ${kind}" ${UNSAVED}></button>`,
    );
  }
}
addControls();
board.insertAdjacentHTML("beforeend", formFor("column"));
new MutationObserver(addControls).observe(board, { childList: true, subtree: true });

/** Takes an item out, with its line of the source. @param {Element} item */
function lift(item) {
  const next = item === board.firstElementChild && item.nextElementSibling?.matches(".column");
  const space = next ? item.nextSibling : item.previousSibling;
  if (space instanceof Text) space.remove();
  item.remove();
}

/** @param {Element} item @param {Element} home @param {number} index */
function place(item, home, index) {
  lift(item);
  const items = itemsIn(home);
  const above = items.slice(0, index).pop();
  const newLine = home === board ? "\n\n      " : "\n          ";
  if (above) above.after(newLine, item);
  else if (items.length) items[0].before(item, newLine);
  else (home.querySelector("ul") ?? home).prepend(newLine.replace("\n\n", "\n"), item);
  const where = home === board ? "" : ` in ${nameOf(home)}`;
  statusLine.textContent = `“${nameOf(item)}” is ${kindOf(item)} ${itemsIn(home).indexOf(item) + 1}${where}.`;
}

board.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const title = String(new FormData(form).get("title")).trim();
  form.reset();
  if (!title) return;
  const home = homeOf(form);
  const id = Math.random().toString(36).slice(2, 10);
  const pattern = document.createElement("div");
  pattern.innerHTML =
    home === board
      ? `<section id="column-${id}" class="column">\n        <h2 ${EDITABLE}></h2>\n        <ul>\n        </ul>\n      </section>`
      : `<li data-id="${id}"><p ${EDITABLE}></p></li>`;
  pattern.querySelector("[editable]")?.append(title);
  place(pattern.children[0], home, Infinity);
});

board.addEventListener("click", (event) => {
  const item = closest(event, ".delete")?.closest(ITEM);
  // The second click of a double click would land on the item that has taken this one's place.
  if (!item || event.detail > 1) return;
  const items = itemsIn(homeOf(item));
  const neighbour = items[items.indexOf(item) + 1] ?? items[items.indexOf(item) - 1];
  focusIn(neighbour ?? homeOf(item), neighbour ? ".move" : "form > input");
  lift(item);
  const undo = navigator.platform.startsWith("Mac") ? "Cmd+Z" : "Ctrl+Z";
  statusLine.textContent = `Deleted “${nameOf(item)}”. ${undo} brings it back.`;
});

board.addEventListener("input", () => statusLine.replaceChildren());

board.addEventListener("keydown", (event) => {
  const item = closest(event, ITEM);
  if (!item || event.isComposing) return;
  const home = homeOf(item);
  const index = itemsIn(home).indexOf(item);
  const columns = itemsIn(board);
  /** @type {(step: number) => [Element | undefined, number]} */
  const along = (step) => [home, Math.max(0, index + step)];
  /** @type {typeof along} */
  const across = (step) => (home === board ? along(step) : [columns[columns.indexOf(home) + step], index]);
  const moves = { ArrowUp: along(-1), ArrowDown: along(1), ArrowLeft: across(-1), ArrowRight: across(1) };
  const move = closest(event, ".move") && Reflect.get(moves, event.key);
  const doneEditing = closest(event, "[editable]") && ["Enter", "Escape"].includes(event.key);
  if (!move && !doneEditing) return;
  event.preventDefault();
  if (move?.[0]) place(item, move[0], move[1]);
  focusIn(item, ".move");
});

/** @type {Element | undefined} */
let dragged;
/** @type {Animation | undefined} */
let marker;

/** Where the dragged item would land, and how to show that. @param {DragEvent} event */
function landing(event) {
  const column = closest(event, ".column");
  if (!dragged || !column) return undefined;
  if (kindOf(dragged) === "column") {
    const index = itemsIn(board).indexOf(column);
    const side = index > itemsIn(board).indexOf(dragged) ? 8 : -8;
    return { item: dragged, home: board, index, marked: column, shadow: `${side}px 0 0 -4px` };
  }
  const cards = itemsIn(column, dragged);
  const index = cards.filter((card) => card.getBoundingClientRect().top + card.clientHeight / 2 < event.clientY).length;
  const marked = cards[index] ?? column.querySelector("form");
  return { item: dragged, home: column, index, marked, shadow: "0 -6px 0 -2px" };
}

board.addEventListener("dragstart", (event) => {
  dragged = closest(event, ".move")?.closest(ITEM) ?? undefined;
  if (!dragged) return;
  event.dataTransfer?.setData("application/x-board", kindOf(dragged));
  event.dataTransfer?.setDragImage(dragged, 16, 20);
});

board.addEventListener("dragover", (event) => {
  const spot = landing(event);
  marker?.cancel();
  if (!spot) return;
  event.preventDefault();
  marker = spot.marked?.animate({ boxShadow: `${spot.shadow} var(--tint)` }, { fill: "forwards" });
});

board.addEventListener("drop", (event) => {
  const spot = landing(event);
  if (!spot) return;
  event.preventDefault();
  place(spot.item, spot.home, spot.index);
});

board.addEventListener("dragend", () => {
  marker?.cancel();
  dragged = undefined;
});
