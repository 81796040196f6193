/** The foot of the home page: agents, trusted folders and starting at login. */
import { element } from "../../runtime/ui/dom";
import { act, type InstalledAgent, type Result, type Status } from "./api";
import { browseButton } from "./browser";
import { actionButton } from "./file-activity";
import { byId, keyedList } from "./view";

const showTrusted = keyedList<string>(byId("trusted"), String, (path) => ({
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

export function showSettings(status: Status): void {
  login.checked = status.startsAtLogin;
  showTrusted(status.trusted);
  showInstalled(status.installed);
  showAnswerers([
    ...status.agents.map(({ path, title }) => ({ path, title, isAgent: true })),
    ...status.folderHandlers.map(({ path, command }) => ({ path, title: command, isAgent: false })),
  ]);
}

/** A refused path stays in the field, to be corrected. */
function onFolder(form: HTMLFormElement, submit: (path: string) => Promise<Result | undefined>): void {
  const input = form.querySelector("input") as HTMLInputElement;
  input.after(browseButton(input));
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await submit(input.value)) form.reset();
  };
}

onFolder(byId("trust"), (path) => act({ verb: "trust", path }));
onFolder(byId("use"), (path) => act({ verb: "useAgent", path, agent: installed.value }));
login.onchange = () => act({ verb: "login", on: login.checked });
