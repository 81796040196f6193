// The page is the data: whatever this script leaves in the DOM is saved.
// So its controls are marked no-save, and a drag is drawn with an animation, not a class.
const board = /** @type {HTMLElement} */ (document.getElementById("board"));
const CARD = ".column > ul > li";
const UNSAVED = 'clay="no-save no-snapshot no-watch"';

board.insertAdjacentHTML("afterend", `<p class="aside" role="status" ${UNSAVED}></p>`);
const statusLine = /** @type {Element} */ (board.nextElementSibling);

/** @type {(event: Event, selector: string) => HTMLElement | null} */
const closest = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

/** @type {(card: Element | null, selector: string) => void} */
const focusIn = (card, selector) => /** @type {HTMLElement | null} */ (card?.querySelector(selector))?.focus();

// Every card gets its buttons here, whoever added it.
function addControls() {
  for (const card of board.querySelectorAll(`${CARD}:not(:has(> .move))`)) {
    card.insertAdjacentHTML(
      "beforeend",
      `<button class="move" draggable="true" aria-label="Move card" aria-describedby="help" ${UNSAVED}></button>` +
        `<button class="delete" aria-label="Delete card" ${UNSAVED}></button>`,
    );
  }
}
addControls();
new MutationObserver(addControls).observe(board, { childList: true, subtree: true });

/** Takes a card out, with its line of the source. @param {Element} card */
function lift(card) {
  if (card.previousSibling instanceof Text) card.previousSibling.remove();
  card.remove();
}

/** @type {(column: Element, except?: Element) => Element[]} */
const cardsIn = (column, except) => [...column.querySelectorAll(CARD)].filter((card) => card !== except);

/** @param {Element} card @param {Element} column @param {number} index */
function place(card, column, index) {
  lift(card);
  const above = cardsIn(column).slice(0, index).pop();
  if (above) above.after("\n          ", card);
  else column.querySelector("ul")?.prepend("\n          ", card);
  const position = cardsIn(column).indexOf(card) + 1;
  statusLine.textContent = `“${card.textContent}” is card ${position} in ${column.querySelector("h2")?.textContent}.`;
}

board.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const column = form.closest(".column");
  const title = String(new FormData(form).get("title")).trim();
  form.reset();
  if (!column || !title) return;
  const card = document.createElement("li");
  card.dataset.id = crypto.randomUUID().slice(0, 8);
  const text = card.appendChild(document.createElement("p"));
  text.setAttribute("editable", "single-line no-toolbar");
  text.textContent = title;
  place(card, column, Infinity);
});

board.addEventListener("click", (event) => {
  const card = closest(event, ".delete")?.closest(CARD);
  if (!card) return;
  const neighbour = card.nextElementSibling ?? card.previousElementSibling;
  focusIn(neighbour ?? card.closest(".column"), neighbour ? ".move" : "input");
  lift(card);
  statusLine.textContent = `Deleted “${card.textContent}”. The file's history still has it.`;
});

board.addEventListener("keydown", (event) => {
  const card = closest(event, CARD);
  const column = card?.closest(".column");
  if (!card || !column || event.isComposing) return;
  const index = cardsIn(column).indexOf(card);
  /** @type {Record<string, [Element | null, number]>} */
  const moves = {
    ArrowUp: [column, Math.max(0, index - 1)],
    ArrowDown: [column, index + 1],
    ArrowLeft: [column.previousElementSibling, index],
    ArrowRight: [column.nextElementSibling, index],
  };
  const move = closest(event, ".move") && moves[event.key];
  const doneEditing = closest(event, "[editable]") && ["Enter", "Escape"].includes(event.key);
  if (!move && !doneEditing) return;
  event.preventDefault();
  if (move?.[0]) place(card, move[0], move[1]);
  focusIn(card, ".move");
});

/** @type {Element | undefined} */
let dragged;
/** @type {Animation | undefined} */
let marker;

/** Where the dragged card would land. @param {DragEvent} event */
function landing(event) {
  const column = closest(event, ".column");
  if (!dragged || !column) return undefined;
  const cards = cardsIn(column, dragged);
  const above = cards.filter((card) => card.getBoundingClientRect().top + card.clientHeight / 2 < event.clientY);
  return { card: dragged, column, index: above.length, below: cards[above.length] ?? column.querySelector("form") };
}

board.addEventListener("dragstart", (event) => {
  dragged = closest(event, ".move")?.closest(CARD) ?? undefined;
  if (!dragged) return;
  event.dataTransfer?.setData("application/x-card", "card");
  event.dataTransfer?.setDragImage(dragged, 16, 20);
});

board.addEventListener("dragover", (event) => {
  const spot = landing(event);
  marker?.cancel();
  if (!spot) return;
  event.preventDefault();
  marker = spot.below?.animate({ boxShadow: "0 -6px 0 -2px var(--tint)" }, { fill: "forwards" });
});

board.addEventListener("drop", (event) => {
  const spot = landing(event);
  if (!spot) return;
  event.preventDefault();
  place(spot.card, spot.column, spot.index);
});

board.addEventListener("dragend", () => {
  marker?.cancel();
  dragged = undefined;
});
