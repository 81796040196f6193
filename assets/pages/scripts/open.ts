/** The page to which a refusal leads: here, where no document's script reaches, the person opens a file or a folder. */
import { element } from "../../runtime/ui/dom";
import { type Action, act, address, followStatus, type Status } from "./api";
import { consentButton } from "./consent-button";
import { fileName, moment } from "./format";
import { byId, setShown, setText } from "./view";

const query = new URLSearchParams(location.search);
const path = query.get("file") ?? "";
const name = fileName(path);
const isPage = /\.(htmlclay|html?)$/i.test(name);

function complain(text: string): void {
  setText(byId("problem"), text);
  setShown(byId("problem"), text !== "");
}

/** The tab may have typing for the page, kept at the hostname that it has come from. */
function goTo(url: string): void {
  const from = /^http:\/\/[\w-]+\.localhost:\d+/.exec(query.get("from") ?? document.referrer)?.[0];
  const stops = isPage && from?.endsWith(`:${location.port}`) && from !== new URL(url).origin;
  location.replace(stops ? `${from}/_/carry?${new URLSearchParams({ to: url })}` : url);
}

function offer(heading: string, why: string, label: string, verb: Action["verb"], ...others: HTMLElement[]): void {
  if (byId("heading").textContent === heading) return;
  setText(byId("heading"), heading);
  setText(byId("why"), why);
  const go = async (): Promise<void> => {
    const result = await act({ verb, path }, complain);
    if (!result) return;
    // A tab that a page's notice opened for a folder closes, which leads back to the page. A browser leaves any other open.
    if (!isPage) close();
    if (result.url) goTo(result.url);
    else location.replace("/");
  };
  byId("ways").replaceChildren(consentButton(label, go), ...others, link("/", "Go to the home page"));
}

const link = (href: string, label: string): HTMLElement => element("a", { className: "button", href }, label);

function show(status: Status | undefined): void {
  setShown(byId("offline"), !status);
  if (!status) return;
  const open = status.files?.find((file) => file.path === path);
  const missing = status.missing.find((file) => file.path === path);
  if (query.has("trust")) {
    const why =
      "Its pages can then read every file in it, and a link opens its .htmlclay files for editing. Trust only folders whose pages you would run.";
    offer(`Trust the folder ${name}?`, why, "Trust the folder", "trust");
  } else if (missing) {
    const why = `It was deleted, or moved to where it hasn't been found. History has it as it was at ${moment(missing.saved)}.`;
    offer(
      `${name} is missing`,
      why,
      "Bring it back",
      "bringBack",
      link(address("/history", { file: path }), "History"),
    );
  } else if (open) {
    goTo(open.url);
  } else if (isPage) {
    const why = "The page can then save itself and load the files beside it. Open only pages that you trust.";
    offer(`Open ${name}?`, why, "Open", "open");
  } else {
    const why =
      "Every page in it can then save itself, and read every file in it. Open only folders whose pages you trust.";
    offer(`Open the folder ${name}?`, why, "Open the folder", "open");
  }
}

setText(byId("path"), path);
if (path) followStatus(show);
else location.replace("/");
