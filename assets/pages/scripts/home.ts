/** The home page: a live view of the status, with its actions. */
import { element } from "../../runtime/ui/dom";
import { act, actAndVisit, type Folder, followStatus, type Result, type Status } from "./api";
import { browse, looksLikePath } from "./browser";
import { type Entry, entriesOf, isActive, KINDS, ORDERS } from "./entries";
import { fileRow, unfolded } from "./file-row";
import { folderCard } from "./folder-card";
import { fromHome, searchFor, startsWith } from "./format";
import { askForNewPage } from "./new-page";
import { useArrowKeys } from "./row-keys";
import { showSettings } from "./settings";
import { byId, keyedList, setShown, setText } from "./view";

const FIRST_ROWS = 20;
const MORE_ROWS = 500;
const ORDER_KEY = "order";

const search = byId<HTMLInputElement>("search");
const order = byId<HTMLSelectElement>("order");
const kinds = byId("kinds");

const pathOf = ({ path }: { path: string }): string => path;
const showActive = keyedList<Entry>(byId("active"), pathOf, (entry) => {
  unfolded.add(entry.path);
  return fileRow(entry);
});
const showFiles = keyedList<Entry>(byId("files"), pathOf, fileRow);
const arrangeFiles = useArrowKeys(byId("files"));
const showFolders = keyedList<Folder>(byId("folders"), pathOf, (folder) => folderCard(folder, status?.home ?? ""));
const showProblems = keyedList<string>(byId("problems"), String, (problem) => ({
  root: element("li", { className: "problem" }, problem),
}));

const folderIn = (url: string): string | null => new URL(url).searchParams.get("folder");

let status: Status | undefined;
let wantedFolder = folderIn(location.href);
let rows = FIRST_ROWS;
let nextTick = 0;

function draw(): void {
  clearTimeout(nextTick);
  byId("gone").hidden = !!status;
  for (const id of ["running", "app"]) byId(id).hidden = !status;
  document.title = status ? "htmlclay" : "htmlclay is not running";
  if (!status) return;

  const isPath = looksLikePath(search.value);
  const matches = searchFor(search.value);
  const entries = entriesOf(status);
  const found = entries.filter(({ name, folder, path }) => matches(`${folder}/${name} ${isPath ? path : ""}`));
  const active = found
    .filter(isActive)
    .sort((a, b) => Number(isRunning(b)) - Number(isRunning(a)) || ORDERS.name(a, b));
  const folders = status.folders
    .map((folder) => ({ ...folder, pages: folder.pages.filter(({ name }) => matches(name)) }))
    .filter(({ pages }) => pages.length > 0 || !search.value);
  setShown(byId("open-path"), isPath);
  showProblems(status.problems);
  showActive(active);
  setShown(byId("happening"), active.length > 0);
  drawFiles(found, entries.length === 0 && folders.length === 0, isPath);
  showFolders(folders);
  setShown(byId("opened-folders"), folders.length > 0);
  setShown(byId("all-files"), found.length > 0 || folders.length === 0);
  showSettings(status);
  goToWantedFolder(folders);
  setText(byId("about"), `Version ${status.version} · process ${status.pid}`);
  // Times move on without news from the app.
  nextTick = setTimeout(draw, active.some(isRunning) ? 1000 : 30_000);
}

/** A folder that has just been opened may be listed far down, below the files. */
function goToWantedFolder(listed: Folder[]): void {
  const card = byId("folders").children[listed.findIndex(({ path }) => path === wantedFolder)];
  if (!card) return;
  wantedFolder = null;
  history.replaceState(null, "", "/");
  card.scrollIntoView({ block: "center" });
  card.querySelector("a")?.focus({ preventScroll: true });
}

async function openPath(path: string, complain?: (message: string) => void): Promise<Result | undefined> {
  const result = await actAndVisit({ verb: "open", path }, complain);
  if (result?.url) wantedFolder = folderIn(result.url);
  // After the dialog has closed, which would take the focus back.
  setTimeout(draw);
  return result;
}

const isRunning = ({ open }: Entry): boolean => !!open?.requests?.length;

function drawFiles(found: Entry[], isFirstUse: boolean, isPath: boolean): void {
  for (const input of kinds.querySelectorAll("input")) {
    const amount = found.filter(KINDS[input.value]).length;
    setText(input.nextElementSibling as Element, amount.toLocaleString());
    if (input.value === "missing") setShown(input.parentElement as HTMLElement, amount > 0 || input.checked);
  }
  const ofKind = found.filter(KINDS[kinds.querySelector<HTMLInputElement>(":checked")?.value ?? "all"]);
  const isMeant = startsWith(search.value);
  const listed = ofKind
    .filter((entry) => !isActive(entry))
    .sort((a, b) => isMeant(b.name) - isMeant(a.name) || ORDERS[order.value](a, b));
  showFiles(listed.slice(0, rows));
  arrangeFiles();
  const rest = listed.length - rows;
  setText(byId("more"), `Show ${Math.min(rest, MORE_ROWS).toLocaleString()} more`);
  setShown(byId("more"), rest > 0);
  setShown(byId("choosing"), !isFirstUse);
  setShown(byId("first-use"), isFirstUse && !search.value);
  setShown(byId("none"), listed.length === 0 && (!isFirstUse || !!search.value));
  const nothing = isPath ? "Press Enter to open this path." : "No file matches.";
  setText(byId("none"), ofKind.length > 0 ? "No others than those above." : search.value ? nothing : "There are none.");
}

function drawFromTop(): void {
  rows = FIRST_ROWS;
  draw();
}

const firstLink = (): HTMLElement | null => document.querySelector(".file h3 a, .pages a");

/** A refused path stays in the field, to be corrected. */
byId("find").onsubmit = async (event) => {
  event.preventDefault();
  if (!looksLikePath(search.value)) return search.value.trim() && firstLink()?.click();
  if (await openPath(search.value)) search.value = "";
};
search.oninput = drawFromTop;
search.onkeydown = (event) => {
  if (event.key !== "ArrowDown") return;
  event.preventDefault();
  firstLink()?.focus();
};
addEventListener("keydown", (event) => {
  if (event.key !== "/" || (event.target as Element).closest("input, select, dialog")) return;
  event.preventDefault();
  search.select();
});
kinds.onchange = drawFromTop;
order.value = localStorage.getItem(ORDER_KEY) ?? order.value;
order.onchange = () => {
  localStorage.setItem(ORDER_KEY, order.value);
  drawFromTop();
};
byId("more").onclick = () => {
  const first = rows;
  rows += MORE_ROWS;
  draw();
  byId("files").children[first]?.querySelector("a")?.focus();
};
byId("new").onclick = () => status && askForNewPage(fromHome(status.pages, status.home));
byId("open").onclick = () =>
  browse({
    title: "Open a page or a folder",
    takeFolder: "Open this folder",
    showsPages: true,
    take: openPath,
  });
byId("quit").onclick = () => act({ verb: "quit" });

followStatus((next) => {
  // The file that was used last starts unfolded, as the likeliest to be wanted.
  const [last] = next && !status && unfolded.size === 0 ? entriesOf(next).sort(ORDERS.recent) : [];
  if (last?.open) unfolded.add(last.path);
  status = next;
  draw();
});
