/** The home page: a live view of the status, with its actions. */
import { element } from "../../runtime/ui/dom";
import {
  type Action,
  act,
  address,
  type Folder,
  followStatus,
  type InstalledAgent,
  type OpenFile,
  type Result,
  type Status,
} from "./api";
import { actionButton, fileCard } from "./file-card";
import { folderCard } from "./folder-card";
import { fileName } from "./format";
import { byId, keyedList, setText } from "./view";

const itself = (text: string): string => text;

const showFiles = keyedList<OpenFile>(byId("files"), ({ path }) => path, fileCard);

const showFolders = keyedList<Folder>(byId("folders"), ({ path }) => path, folderCard);

const showProblems = keyedList(byId("problems"), itself, (problem) => ({
  root: element("li", { className: "problem" }, problem),
}));

const showRecent = keyedList(byId("recent"), itself, (path) => ({
  root: element(
    "li",
    { className: "bar" },
    element("div", { className: "grow" }, element("p", {}, fileName(path)), element("p", { className: "muted" }, path)),
    element("a", { className: "button", href: address("/history", { file: path }) }, "History"),
    element("button", { onclick: () => openFile(path) }, "Open"),
  ),
}));

const showTrusted = keyedList(byId("trusted"), itself, (path) => ({
  root: element(
    "li",
    { className: "bar" },
    element("p", { className: "grow" }, path),
    actionButton("Stop trusting", { verb: "untrust", path }),
  ),
}));

interface Answerer {
  path: string;
  title: string;
  isAgent: boolean;
}

const showAnswerers = keyedList<Answerer>(byId("agents"), JSON.stringify, ({ path, title, isAgent }) => ({
  root: element(
    "li",
    { className: "bar" },
    element("div", { className: "grow" }, element("p", {}, title), element("p", { className: "muted" }, path)),
    isAgent ? actionButton("Turn off", { verb: "stopAgent", path }) : actionButton("Detach", { verb: "detach", path }),
  ),
}));

const installed = byId<HTMLSelectElement>("installed");
const showInstalled = keyedList<InstalledAgent>(
  installed,
  ({ name }) => name,
  ({ name, title }) => ({ root: element("option", { value: name }, title) }),
);

const login = byId<HTMLInputElement>("login");
let nextTick = 0;

function show(status: Status | undefined): void {
  clearTimeout(nextTick);
  byId("gone").hidden = !!status;
  byId("running").hidden = !status;
  byId("quit").hidden = !status;
  document.title = status ? "htmlclay" : "htmlclay is not running";
  setText(byId("about"), status ? `Version ${status.version} · process ${status.pid}` : "");
  if (!status) return;

  login.checked = status.startsAtLogin;
  showProblems(status.problems);
  showFiles(status.files);
  byId("opened-folders").hidden = status.folders.length === 0;
  showFolders(status.folders);
  showRecent(status.recent);
  showTrusted(status.trusted);
  showInstalled(status.installed);
  showAnswerers([
    ...status.agents.map(({ path, title }) => ({ path, title, isAgent: true })),
    ...status.folderHandlers.map(({ path, command }) => ({ path, title: command, isAgent: false })),
  ]);
  // The elapsed time of a request moves on without news from the app.
  if (status.files?.some((file) => file.requests?.length)) nextTick = setTimeout(() => show(status), 1000);
}

const openFile = (path: string): Promise<Result | undefined> => actAndVisit({ verb: "open", path });

async function actAndVisit(action: Action): Promise<Result | undefined> {
  const result = await act(action);
  // A folder's address is this page.
  if (result?.url && !result.url.startsWith(`${location.origin}/`)) open(result.url, "_blank", "noopener");
  return result;
}

/** A refused path stays in the field, to be corrected. */
function onPath(form: HTMLFormElement, submit: (path: string) => Promise<Result | undefined>): void {
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await submit(String(new FormData(form).get("path")).trim())) form.reset();
  };
}

onPath(byId("open"), openFile);
onPath(byId("trust"), (path) => act({ verb: "trust", path }));
onPath(byId("use"), (path) => act({ verb: "useAgent", path, agent: installed.value }));
byId("new").onclick = () => actAndVisit({ verb: "new" });
login.onchange = () => act({ verb: "login", on: login.checked });
byId("quit").onclick = () => act({ verb: "quit" });
followStatus(show);
